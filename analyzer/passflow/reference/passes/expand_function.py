"""Tensor graph to tile graph: repeat each operation for every tile of its result.

A tile's operands are views of the whole tensors, and its result is assembled into the whole.
Where the producer made exactly the tile that is wanted, that is used directly. A vector
tile lies in the storage of its whole tensor, until a later pass gives it its own.
"""

from collections.abc import Iterator
from itertools import product

from passflow.reference.chip import Memory
from passflow.reference.ir import Op, Program, Shape, Tensor
from passflow.reference.rewriting import remove_dead_ops

Tiles = dict[tuple[int, Shape, Shape], int]
"""The tile that holds (tensor, offset, shape)."""


def run(program: Program) -> None:
    tiles: Tiles = {}
    for op in program.rewrite():
        if not op.tile:
            program.ops.append(op)
        elif op.code != "matmul":
            _vector(program, op, tiles)
        elif op.split_k:
            _split_matmul(program, op)
        else:
            _matmul(program, op, op.out, _k_steps(program, op), tiles)
    remove_dead_ops(program)


def _grid(shape: Shape, tile: Shape) -> Iterator[tuple[Shape, Shape]]:
    """The offset and shape of each tile. Those at the far edges may be smaller."""
    axes = list(zip(shape, tile, strict=True))
    for offset in product(*(range(0, size, step) for size, step in axes)):
        yield (
            offset,
            tuple(min(step, size - at) for (size, step), at in zip(axes, offset, strict=True)),
        )


def _vector(program: Program, op: Op, tiles: Tiles) -> None:
    whole = program[op.out]
    for offset, shape in _grid(whole.shape, op.tile):
        ins = []
        for tensor in op.ins:
            # An axis that is broadcast or reduced is taken whole.
            axes = zip(program[tensor].shape, whole.shape, offset, shape, strict=True)
            at, size = zip(*((o, s) if a == b else (0, a) for a, b, o, s in axes), strict=True)
            if (tensor, at, size) not in tiles:
                tiles[tensor, at, size] = _view(program, tensor, at, size)
            ins.append(tiles[tensor, at, size])
        raw = () if shape == whole.shape else whole.shape
        tile = program.emit(op.code, tuple(ins), Tensor(shape, whole.dtype, raw=raw))
        program.ops.append(Op("assemble", (tile,), op.out, offset))
        tiles[op.out, offset, shape] = tile


def _k_steps(program: Program, op: Op) -> list[tuple[Shape, Shape]]:
    return list(_grid(program[op.ins[1]].shape[:1], op.tile[1:2]))


def _matmul(
    program: Program, op: Op, out: int, steps: list[tuple[Shape, Shape]], tiles: Tiles
) -> None:
    """Each tile of `out` accumulates one product for each step along k."""
    for (row, column), (m, n) in _grid(program[out].shape, op.tile[::2]):
        total: tuple[int, ...] = ()
        for (at,), (k,) in steps:
            a = _view(program, op.ins[0], (row, at), (m, k), "L1")
            b = _view(program, op.ins[1], (at, column), (k, n), "L1")
            a = _view(program, a, (0, 0), (m, k), "L0A")
            b = _view(program, b, (0, 0), (k, n), "L0B")
            total = (program.emit("matmul", (a, b, *total), Tensor((m, n), "fp32")),)
        program.ops.append(Op("assemble", total, out, (row, column)))
        tiles[out, (row, column), (m, n)] = total[0]


def _split_matmul(program: Program, op: Op) -> None:
    """Each step along k is a product of its own, so that cores can share the work."""
    partial = []
    for step in _k_steps(program, op):
        partial.append(program.add(Tensor(program[op.out].shape, "fp32")))
        _matmul(program, op, partial[-1], [step], {})
    program.ops.append(Op("reduce_acc", tuple(partial), op.out))


def _view(program: Program, of: int, at: Shape, shape: Shape, to: Memory | None = None) -> int:
    return program.emit("view", (of,), Tensor(shape, program[of].dtype), offset=at, to=to)
