"""Let a view that lies within one tile of a large tensor read that tile.

It then waits for one producer rather than for all, and its data can stay on chip.
"""

from operator import sub

from msgspec.structs import replace

from passflow.reference.ir import Op, Program
from passflow.reference.rewriting import producers, remove_dead_ops


def run(program: Program) -> None:
    made_by = producers(program.ops)
    for op in program.rewrite():
        if op.code == "view":
            for piece in made_by[op.ins[0]]:
                if piece.code == "assemble" and not piece.atomic and _holds(program, piece, op):
                    op = replace(op, ins=piece.ins, offset=tuple(map(sub, op.offset, piece.offset)))
                    break
        program.ops.append(op)
    remove_dead_ops(program)


def _holds(program: Program, piece: Op, view: Op) -> bool:
    written, read = program[piece.ins[0]], program[view.out]
    axes = zip(piece.offset, written.shape, view.offset, read.shape, strict=True)
    return written.memory == read.memory and all(
        start <= at and at + size <= start + length for start, length, at, size in axes
    )
