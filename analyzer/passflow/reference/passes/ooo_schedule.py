"""Order each leaf function so that few buffers live at once, and turn its allocs into addresses.

A buffer's bytes are used again as soon as its last user is issued. Nothing is spilled.
"""

from collections import Counter

from msgspec.structs import replace

from passflow.reference.chip import CAPACITY
from passflow.reference.ir import InvalidIRError, Op, Program
from passflow.reference.leaves import first_fit, leaves, pipe_of
from passflow.reference.rewriting import producers


def run(program: Program) -> None:
    for index, task in enumerate(leaves(program)):
        allocs = Counter(program.buffer(op.out) for op in task.ops if op.code == "alloc")
        ops = _depth_first([op for op in task.ops if op.code != "alloc"])
        for op in ops:
            pipe_of(program, op)  # refuses what cannot be issued
        _place(program, ops, allocs)
        program.tasks[index] = replace(task, body=tuple(ops))


def _depth_first(ops: list[Op]) -> list[Op]:
    """Finish one result before starting on the next."""
    made_by = producers(ops)
    read = {tensor for op in ops for tensor in op.ins}
    issued: dict[Op, None] = {}

    def issue(op: Op) -> None:
        if op not in issued:
            for tensor in reversed(op.ins):  # a running total before the next factors
                for source in made_by[tensor]:
                    issue(source)
            issued[op] = None

    for op in ops:
        if op.out not in read:
            issue(op)
    return list(issued)


def _place(program: Program, ops: list[Op], allocs: Counter[int]) -> None:
    last_use = {program.buffer(t): at for at, op in enumerate(ops) for t in (*op.ins, op.out)}
    placed: dict[int, tuple[int, int]] = {}
    for at, op in enumerate(ops):
        buffer = program.buffer(op.out)
        memory, size = program[buffer].memory, program[buffer].bytes
        if memory is None or memory == "DDR" or buffer in placed:
            continue
        if not allocs[buffer]:
            raise InvalidIRError("no_alloc", op=op, memory=memory)
        if allocs[buffer] > 1:
            raise InvalidIRError("many_allocs", buffer=buffer, n=allocs[buffer])
        live = [s for b, s in placed.items() if last_use[b] >= at and program[b].memory == memory]
        address = first_fit(size, live)
        if address + size > CAPACITY[memory]:
            raise InvalidIRError("too_large", op=op, memory=memory)
        placed[buffer] = (address, address + size)
        program.update(buffer, address=address)
