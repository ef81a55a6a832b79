"""Bring vector operations together, so that they can be fused.

What stands between two of them moves before both, unless it touches the same bytes. Which bytes
an operation touches is known only from its addresses.
"""

from passflow.reference.ir import Flag, Op, Program
from passflow.reference.leaves import Span, is_vector, leaves, span_of

_Footprint = tuple[list[Span], Span]
"""What an operation reads, and what it writes."""


def run(program: Program) -> None:
    for index, task in enumerate(leaves(program)):
        # Flags fix the order of the operations that they stand between.
        if any(map(is_vector, task.body)) and not any(isinstance(i, Flag) for i in task.body):
            program.set_body(index, _gathered(program, task.ops))


def _gathered(program: Program, ops: list[Op]) -> list[Op]:
    touches = {op: ([span_of(program, t) for t in op.ins], span_of(program, op.out)) for op in ops}
    done: list[Op] = []
    group: list[Op] = []
    between: list[Op] = []
    for op in ops:
        if not is_vector(op):
            between.append(op)
            continue
        if any(_conflict(touches[a], touches[b]) for a in group for b in between):
            done, group = done + group, []
        done, group, between = done + between, [*group, op], []
    return done + group + between


def _conflict(first: _Footprint, second: _Footprint) -> bool:
    return any(
        memory == other and start < their_end and their_start < end
        for (_, (memory, start, end)), (reads, write) in ((first, second), (second, first))
        for other, their_start, their_end in (*reads, write)
    )
