"""What the block graph passes and the machine share: pipes, addresses and task order."""

from collections.abc import Iterable
from itertools import repeat

from msgspec.structs import replace

from passflow.reference.chip import ALIGNMENT, MATMUL_OPERANDS, PIPES, Memory
from passflow.reference.ir import LAYOUT, TRANSFERS, VECTOR, Flag, InvalidIRError, Op, Program, Task

Span = tuple[object, int, int]
"""A memory (in DDR, a buffer), and a range of bytes in it."""


def leaves(program: Program) -> list[Task]:
    if not program.tasks:
        raise InvalidIRError("no_root")
    return program.tasks


def pipe_of(program: Program, item: Op | Flag) -> str:
    """The pipe, named core.unit, that executes an instruction."""
    if isinstance(item, Flag):
        return item.pipe
    if item.code in VECTOR:
        _require_memories(program, item, repeat("UB"), "UB")
        return "vector.compute"
    if item.code == "matmul":
        _require_memories(program, item, MATMUL_OPERANDS, "L0C")
        return "cube.compute"
    if item.code not in TRANSFERS and item.code not in LAYOUT:
        raise InvalidIRError("no_pipe", op=item)
    source, target = program[item.ins[0]].memory, program[item.out].memory
    if source and target and item.code in TRANSFERS and (source, target) in PIPES:
        return PIPES[source, target]
    if source == target == "UB":
        return "vector.compute"
    if source == target == "DDR":
        return "vector.load"
    raise InvalidIRError("not_a_copy", op=item, source=source, target=target)


def _require_memories(program: Program, op: Op, ins: Iterable[Memory], out: Memory) -> None:
    for tensor, needed in (*zip(op.ins, ins, strict=False), (op.out, out)):
        if (memory := program[tensor].memory) != needed:
            raise InvalidIRError("wrong_memory", op=op, tensor=tensor, memory=memory, needed=needed)


def span_of(program: Program, tensor: int) -> Span:
    if program[tensor].memory == "DDR":
        return program.buffer(tensor), 0, 1
    start = address_of(program, tensor)
    return program[tensor].memory, start, start + program[tensor].bytes


def is_vector(item: Op | Flag) -> bool:
    return item.code in VECTOR


def address_of(program: Program, tensor: int) -> int:
    buffer, start = program.storage(tensor)
    address = program[buffer].address
    if address is None:
        memory = program[buffer].memory
        raise InvalidIRError("no_address", tensor=tensor, memory=memory)
    return address + start


def first_fit(size: int, taken: list[tuple[int, int]]) -> int:
    """The lowest aligned address with `size` free bytes, given the (start, end) that are taken."""
    address = 0
    for start, end in sorted(taken):
        if address + size <= start:
            break
        address = max(address, -(-end // ALIGNMENT) * ALIGNMENT)
    return address


def link(program: Program) -> None:
    """Make each task wait for the earlier ones, of other clusters, that write what it reads."""
    writers: dict[int, set[int]] = {}
    for index, task in enumerate(program.tasks):
        ops = task.ops
        sources = {writer for op in ops for tensor in op.ins for writer in writers.get(tensor, ())}
        after = sorted(other for other in sources if program.tasks[other].cluster != task.cluster)
        program.tasks[index] = replace(task, after=tuple(after))
        for op in ops:
            writers.setdefault(op.out, set()).add(index)
