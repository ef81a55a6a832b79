"""Fold a view of a view, and an assemble of assembled tiles, into one step."""

from operator import add

from msgspec.structs import replace

from passflow.reference.ir import Op, Program
from passflow.reference.rewriting import producers, remove_dead_ops


def run(program: Program) -> None:
    made_by = producers([])
    for op in program.rewrite():
        for folded in _fold(program, op, made_by[op.ins[0]]):
            made_by[folded.out].append(folded)
            program.ops.append(folded)
    remove_dead_ops(program)


def _fold(program: Program, op: Op, inner: list[Op]) -> list[Op]:
    if op.code not in ("view", "assemble") or {each.code for each in inner} != {op.code}:
        return [op]
    # The step that goes must not be the one that changes memory.
    far_end = op.out if op.code == "assemble" else inner[0].ins[0]
    if inner[0].to or program[op.ins[0]].memory not in (None, program[far_end].memory):
        return [op]
    return [
        replace(
            op,
            ins=each.ins,
            offset=tuple(map(add, each.offset, op.offset)),
            subgraph=each.subgraph if op.code == "assemble" else op.subgraph,
        )
        for each in inner
    ]
