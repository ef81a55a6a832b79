"""The front end: a kernel describes its tensor graph through a Builder."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from passflow.reference.arithmetic import Array, decode, encode
from passflow.reference.chip import Chip
from passflow.reference.ir import DType, Op, Program, Rows, Shape, Tensor


class Builder:
    def __init__(self, chip: Chip) -> None:
        self.program = Program(chip)
        self.sizes: dict[str, int] = {}
        self.vector_tile: Shape = ()
        self.cube_tile: Shape = ()

    def input(self, name: str, shape: Shape, dtype: DType = "fp32", rows: int | None = None) -> int:
        """With `rows`, only so many hold data, and the compiler is not told how many."""
        valid = None
        if rows is not None:
            valid = Rows(f"{name}_rows")
            self.sizes[valid.symbol] = rows
        return self.program.add(Tensor(shape, dtype, "DDR", "input", name, valid))

    def output(self, name: str, tensor: int) -> None:
        self.program.update(tensor, memory="DDR", role="output", name=name)

    def vector(self, code: str, *ins: int, dtype: DType | None = None) -> int:
        shape = np.broadcast_shapes(*(self.program[tensor].shape for tensor in ins))
        if code in ("rowmax", "rowsum"):
            shape = (*shape[:-1], 1)
        result = Tensor(shape, dtype or self.program[ins[0]].dtype)
        return self.program.emit(code, ins, result, tile=self.vector_tile)

    def matmul(self, a: int, b: int, split_k: bool = False) -> int:
        result = Tensor((self.program[a].shape[0], self.program[b].shape[1]), "fp32")
        return self.program.emit("matmul", (a, b), result, tile=self.cube_tile, split_k=split_k)

    def reshape(self, tensor: int, shape: Shape) -> int:
        return self.program.emit("reshape", (tensor,), Tensor(shape, self.program[tensor].dtype))

    def view(self, tensor: int, offset: Shape, shape: Shape) -> int:
        result = Tensor(shape, self.program[tensor].dtype)
        return self.program.emit("view", (tensor,), result, offset=offset)

    def stack(self, upper: int, lower: int) -> int:
        """One matrix above another of the same shape."""
        rows, columns = self.program[upper].shape
        both = self.program.add(Tensor((2 * rows, columns), self.program[upper].dtype))
        self.program.ops.append(Op("assemble", (upper,), both, (0, 0)))
        self.program.ops.append(Op("assemble", (lower,), both, (rows, 0)))
        return both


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
    }
    return Case(builder.program, inputs, builder.sizes, formula(**inputs))
