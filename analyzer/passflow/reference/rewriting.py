"""Questions about the graph, and edits to it, that several passes share."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from math import prod

from msgspec.structs import replace

from passflow.reference.chip import Memory
from passflow.reference.ir import WRITES_PART, Op, Program, Shape, Tensor, origin


def producers(ops: Iterable[Op]) -> defaultdict[int, list[Op]]:
    found = defaultdict(list)
    for op in ops:
        found[op.out].append(op)
    return found


def consumers(ops: Iterable[Op]) -> defaultdict[int, list[Op]]:
    found = defaultdict(list)
    for op in ops:
        for tensor in dict.fromkeys(op.ins):
            found[tensor].append(op)
    return found


def reading(op: Op, instead: dict[int, int]) -> Op:
    """The operation with some of its operands exchanged."""
    if instead.keys().isdisjoint(op.ins):
        return op
    return replace(op, ins=tuple(instead.get(tensor, tensor) for tensor in op.ins))


def remove_dead_ops(program: Program) -> None:
    """Delete the operations that no output depends on.

    The search stays in this function. Operations that have moved into leaf functions so look
    dead, and their tensors forget them.
    """
    for task in program.tasks:
        for op in task.ops:
            program.update(op.out, linked=False)
    needed: set[int] = set()
    for op in reversed(program.rewrite()):
        if op.out in needed or program[op.out].role == "output":
            needed.update(op.ins)
            program.ops.append(op)
    program.ops.reverse()


def merge_equal(program: Program, wanted: Callable[[Op], bool]) -> None:
    """Of the wanted operations that compute the same in one subgraph, keep the first."""
    first: dict[object, int] = {}
    instead: dict[int, int] = {}
    for op in program.rewrite():
        op = reading(op, instead)
        if wanted(op) and op.code not in WRITES_PART and not program[op.out].role:
            kept = first.setdefault((replace(op, out=-1), program[op.out]), op.out)
            if kept != op.out:
                instead[op.out] = kept
                continue
        program.ops.append(op)


def through(program: Program, op: Op, *memories: Memory) -> Op:
    """The operation, reading a copy of its first operand that went through these memories."""
    tensor = op.ins[0]
    shape, dtype = program[tensor].shape, program[tensor].dtype
    for memory in memories:
        code = "assemble" if memory == "DDR" else "view"
        copy = Tensor(shape, dtype, memory)
        tensor = program.emit(code, (tensor,), copy, offset=origin(shape), subgraph=op.subgraph)
    return reading(op, {op.ins[0]: tensor})


def flat_start(whole: Shape, offset: Shape, part: Shape) -> int | None:
    """The element at which a part starts, if it lies in one unbroken run of the whole."""
    first_long = next((axis for axis, size in enumerate(part) if size > 1), len(part))
    if part[first_long + 1 :] != whole[first_long + 1 :]:
        return None
    return sum(at * prod(whole[axis + 1 :]) for axis, at in enumerate(offset))
