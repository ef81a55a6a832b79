"""The front end: a kernel describes its tensor graph through a Builder."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from passflow.reference.arithmetic import Array, decode, encode
from passflow.reference.chip import Chip
from passflow.reference.ir import DType, Op, Program, Shape, Tensor, ValidRows, origin


class Builder:
    def __init__(self, chip: Chip) -> None:
        self.program = Program(chip)
        self.sizes: dict[str, int] = {}
        self.values: dict[str, Array] = {}
        self.vector_tile: Shape = ()
        self.cube_tile: Shape = ()

    def input(
        self, name: str, shape: Shape, dtype: DType = "fp32", valid: ValidRows | None = None
    ) -> int:
        """A view of the caller's tensor: as in PyPTO, nothing else reads that."""
        given = self.program.add(Tensor(shape, dtype, None, "input", name, valid))
        return self.view(given, origin(shape), shape)

    def valid_rows(self, symbol: str, rows: int, constant: bool = False) -> ValidRows:
        """A row count that arrives at launch. A `constant` one is the same at every launch."""
        self.sizes[symbol] = rows
        return ValidRows(symbol, known=rows if constant else None)

    def indices(self, name: str, rows: Sequence[int]) -> int:
        self.values[name] = np.array(rows, np.float32)[:, None]
        return self.input(name, (len(rows), 1))

    def output(self, name: str, tensor: int) -> None:
        self.program.update(tensor, role="output", name=name)

    def vector(self, code: str, *ins: int, dtype: DType | None = None) -> int:
        shape = np.broadcast_shapes(*(self.program[tensor].shape for tensor in ins))
        if code in ("rowmax", "rowsum"):
            shape = (*shape[:-1], 1)
        result = Tensor(shape, dtype or self.program[ins[0]].dtype)
        return self.program.emit(code, ins, result, tile=self.vector_tile)

    def matmul(self, a: int, b: int, split_k: bool = False) -> int:
        result = Tensor((self.program[a].shape[0], self.program[b].shape[1]), "fp32")
        return self.program.emit("matmul", (a, b), result, tile=self.cube_tile, split_k=split_k)

    def conv(self, pixels: int, weights: int) -> int:
        """A 1x1 convolution: a matmul that needs its square weights in the cube's format."""
        result = Tensor(self.program[pixels].shape, "fp32")
        ins = (pixels, weights)
        return self.program.emit("matmul", ins, result, tile=self.cube_tile, format="FRACTAL_Z")

    def scatter(self, into: int, indices: int, rows: int) -> int:
        """`into`, with the rows at `indices` replaced in place."""
        result = Tensor(self.program[into].shape, self.program[into].dtype)
        return self.program.emit("scatter", (into, indices, rows), result, tile=result.shape)

    def reshape(self, tensor: int, shape: Shape) -> int:
        return self.program.emit("reshape", (tensor,), Tensor(shape, self.program[tensor].dtype))

    def view(self, tensor: int, offset: Shape, shape: Shape) -> int:
        result = Tensor(shape, self.program[tensor].dtype)
        return self.program.emit("view", (tensor,), result, offset=offset)

    def stack(self, *parts: int) -> int:
        """Matrices of one width, one above another."""
        shapes = [self.program[part].shape for part in parts]
        whole = Tensor(
            (sum(rows for rows, _ in shapes), shapes[0][1]), self.program[parts[0]].dtype
        )
        out, row = self.program.add(whole), 0
        for part, (rows, _) in zip(parts, shapes, strict=True):
            self.program.ops.append(Op("assemble", (part,), out, (row, 0)))
            row += rows
        return out

    def concat(self, left: int, right: int) -> int:
        """Two matrices side by side. Each is copied tile by tile, as the front end does it."""
        (rows, first), (_, second) = self.program[left].shape, self.program[right].shape
        out = self.program.add(Tensor((rows, first + second), self.program[left].dtype))
        for part, column in ((left, 0), (right, first)):
            self.program.ops.append(Op("assemble", (self.vector("copy", part),), out, (0, column)))
        return out

    def write(self, parts: dict[Shape, int], shape: Shape) -> int:
        """A new tensor, written at each offset by an assemble that names what it overwrites."""
        blank = Tensor(shape, "fp32")
        old, new = self.program.add(blank), self.program.add(blank)
        for offset, part in parts.items():
            overwritten = self.view(old, offset, self.program[part].shape)
            self.program.ops.append(Op("assemble_ssa", (part, overwritten), new, offset))
        return new


Formula = Callable[..., dict[str, Array]]
"""From a kernel's inputs to its outputs, in NumPy."""


@dataclass(frozen=True)
class Case:
    """A kernel's tensor graph, seeded inputs for it, and what NumPy makes of them."""

    program: Program
    inputs: dict[str, Array]
    sizes: dict[str, int]
    expected: dict[str, Array]


def build(kernel: Callable[..., Formula], chip: Chip, **shape: int) -> Case:
    builder = Builder(chip)
    formula = kernel(builder, **shape)
    random = np.random.default_rng(0)
    inputs = {
        t.name: decode(encode(random.uniform(-0.5, 0.5, t.shape).astype(np.float32), t.dtype))
        for t in builder.program.tensors
        if t.role == "input"
    } | builder.values
    return Case(builder.program, inputs, builder.sizes, formula(**inputs))
