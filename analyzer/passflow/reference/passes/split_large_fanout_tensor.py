"""Let a view of a large tensor read only the tiles that it covers.

It then waits for those producers rather than for all. If it lies within one tile, its data can
stay on chip; several tiles are assembled into a smaller tensor.
"""

from math import prod
from operator import sub

from msgspec.structs import replace

from passflow.reference.ir import Op, Program, Shape, Tensor, origin
from passflow.reference.rewriting import producers, remove_dead_ops

_Box = tuple[Shape, Shape]
"""An offset and a shape."""


def run(program: Program) -> None:
    made_by = producers(program.ops)
    regrouped: dict[tuple[int, _Box], int] = {}
    for op in program.rewrite():
        pieces = made_by[op.ins[0]]
        if op.code == "view" and all(
            each.code == "assemble" and not each.atomic for each in pieces
        ):
            op = _narrowed(program, op, pieces, regrouped)
        program.ops.append(op)
    remove_dead_ops(program)


def _narrowed(
    program: Program, view: Op, pieces: list[Op], regrouped: dict[tuple[int, _Box], int]
) -> Op:
    read = program[view.out]
    wanted, covered = (view.offset, read.shape), []
    for piece in pieces:
        written = program[piece.ins[0]]
        if _within(wanted, (piece.offset, written.shape)) and written.memory == read.memory:
            return replace(view, ins=piece.ins, offset=_relative(view, piece))
        if _within((piece.offset, written.shape), wanted):
            covered.append(piece)
    filled = sum(prod(program[piece.ins[0]].shape) for piece in covered)
    if not 1 < len(covered) < len(pieces) or filled != prod(read.shape):
        return view
    if (key := (view.ins[0], wanted)) not in regrouped:
        smaller = regrouped[key] = program.add(Tensor(read.shape, read.dtype))
        program.ops += (
            Op("assemble", each.ins, smaller, _relative(each, view)) for each in covered
        )
    return replace(view, ins=(regrouped[key],), offset=origin(read.shape))


def _within(inner: _Box, outer: _Box) -> bool:
    axes = zip(*inner, *outer, strict=True)
    return all(start <= at and at + size <= start + length for at, size, start, length in axes)


def _relative(op: Op, to: Op) -> Shape:
    return tuple(map(sub, op.offset, to.offset))
