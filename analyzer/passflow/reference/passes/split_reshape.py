"""Reshape tile by tile, so that the tiles need not meet in one large tensor first."""

from math import prod

from msgspec.structs import replace

from passflow.reference.ir import Op, Program
from passflow.reference.rewriting import flat_start, producers, remove_dead_ops


def run(program: Program) -> None:
    made_by = producers(program.ops)
    for op in program.rewrite():
        reshape = made_by[op.ins[0]]
        if op.code == "view" and not op.to and reshape and reshape[0].code == "reshape":
            for piece in made_by[reshape[0].ins[0]]:
                if piece.code == "assemble" and _same_elements(program, piece, op):
                    op = replace(op, code="reshape", ins=piece.ins, offset=())
                    break
        program.ops.append(op)
    remove_dead_ops(program)


def _same_elements(program: Program, piece: Op, view: Op) -> bool:
    written, read = program[piece.ins[0]], program[view.out]
    start = flat_start(program[piece.out].shape, piece.offset, written.shape)
    return (
        start is not None
        and start == flat_start(program[view.ins[0]].shape, view.offset, read.shape)
        and (prod(written.shape), written.memory) == (prod(read.shape), read.memory)
    )
