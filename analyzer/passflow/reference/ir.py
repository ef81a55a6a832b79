"""The one IR of every stage. A program is a graph of operations first, and tasks in the end.

Operations and tensors are immutable, so a copy of a program is cheap and two can be compared.
"""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from math import prod
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from passflow.model import message
from passflow.reference.chip import Chip, Memory

Shape = tuple[int, ...]
DType = Literal["fp32", "fp16", "bf16"]
Format = Literal["ND", "FRACTAL_Z"]

ARITHMETIC = frozenset({"add", "sub", "mul", "div", "exp", "rowmax", "rowsum"})
ELEMENTWISE = frozenset({"add", "sub", "mul", "div", "exp", "cast", "copy"})
VECTOR = ARITHMETIC | ELEMENTWISE | {"brcb", "scatter", "trans_data"}
# A view reads the part of its operand at `offset`; an assemble writes that part of its result.
# An assemble_ssa also takes, as a second operand, a view of what it overwrites.
ASSEMBLES = frozenset({"assemble", "assemble_ssa"})
LAYOUT = ASSEMBLES | {"view", "reshape"}
TRANSFERS = frozenset({"copy_in", "move", "copy_out"})
READS_PART = frozenset({"view", "copy_in", "move"})
WRITES_PART = ASSEMBLES | {"copy_out"}


class InvalidIRError(Exception):
    """The IR lacks what a pass, or the machine, needs."""

    def __init__(self, key: str, **about: object) -> None:
        """`key` names a phrase in the `ir` table of the `reference` catalogue."""
        super().__init__(key)
        plain = {name: v if isinstance(v, int) else str(v) for name, v in about.items()}
        self.why = message(f"reference.ir.{key}", **plain)


class Value(Struct, frozen=True, gc=False, cache_hash=True):
    """The base of all that a program is made of."""


class ValidRows(Value, frozen=True):
    """Only the rows before `symbol - first` hold data. The symbol gets its value at launch."""

    symbol: str
    first: int = 0
    known: int | None = None
    """The symbol's value, if every launch passes the same."""


class Tensor(Value, frozen=True):
    shape: Shape
    dtype: DType
    memory: Memory | None = None
    role: Literal["input", "output"] | None = None
    name: str = ""
    valid: ValidRows | None = None
    raw: Shape = ()
    """The shape of the storage in whose corner it lies on chip, if that is larger than itself."""
    format: Format = "ND"
    alias: tuple[int, int] | None = None
    """The tensor whose storage this one shares, and the byte at which it starts there."""
    address: int | None = None
    zeroed: bool = False
    """Cleared before the first task starts."""
    linked: bool = True
    """It knows its producers and consumers. The scheduler finds dependences by nothing else."""

    @property
    def raw_shape(self) -> Shape:
        return self.raw or self.shape

    @property
    def strided(self) -> Shape:
        """Its rows with the gaps between them."""
        return (self.shape[0], *self.raw[1:]) if self.raw else self.shape

    @property
    def item_bytes(self) -> int:
        return 4 if self.dtype == "fp32" else 2

    @property
    def bytes(self) -> int:
        return prod(self.raw_shape) * self.item_bytes


class Op(Value, frozen=True):
    """`ins` and `out` are indices into the program's tensors."""

    code: str
    ins: tuple[int, ...]
    out: int
    offset: Shape = ()
    """Of a view or an assemble."""
    dma: Shape = ()
    """Of a copy: the offset in the descriptor that its pipe is given."""
    tile: Shape = ()
    """The tile shape that the kernel asks for; of a matmul, (m, k, n)."""
    split_k: bool = False
    to: Memory | None = None
    """The memory that a view's result must be in."""
    format: Format = "ND"
    """The format in which a matmul reads its right operand."""
    atomic: bool = False
    fractal: Shape = ()
    """Of a copy out of L0C: the matmul's (m, n), by which it undoes the cube's block layout."""
    subgraph: int | None = None
    last_use: tuple[int, ...] = ()
    """Operands that nothing reads again, so that the vector unit need not keep them."""
    loop: int | None = None
    """Vector operations with the same number run in one loop over their outer axes."""

    @property
    def at(self) -> Shape:
        return self.dma or self.offset

    def __str__(self) -> str:
        return f"%{self.out} = {self.code}"


class Flag(Value, frozen=True):
    """A pipe stops at a wait until another pipe has passed the set with the same number."""

    code: Literal["set", "wait"]
    pipe: str
    number: int


class Task(Value, frozen=True):
    """A leaf function and the root function's call of it."""

    body: tuple[Op | Flag, ...]
    cluster: int
    """Tasks of one cluster share their on-chip memories and flags."""
    after: tuple[int, ...] = ()
    """The tasks that must end before this one starts."""
    scalars: tuple[str, ...] = ()
    pointers: tuple[int, ...] = ()
    """With `scalars`, the leaf's parameters: all that it can reach outside its core."""
    constants: tuple[tuple[str, int], ...] = ()
    """Symbols whose values are compiled in."""

    @property
    def ops(self) -> list[Op]:
        return [item for item in self.body if isinstance(item, Op)]


@dataclass
class Program:
    chip: Chip
    tensors: list[Tensor] = field(default_factory=list)
    ops: list[Op] = field(default_factory=list)
    """The graph, producers before consumers. Its operations move into `tasks` later."""
    tasks: list[Task] = field(default_factory=list)

    def __getitem__(self, tensor: int) -> Tensor:
        return self.tensors[tensor]

    def add(self, tensor: Tensor) -> int:
        self.tensors.append(tensor)
        return len(self.tensors) - 1

    def update(self, tensor: int, **changes: Any) -> None:
        self.tensors[tensor] = replace(self.tensors[tensor], **changes)

    def emit(self, code: str, ins: tuple[int, ...], result: Tensor, **attributes: Any) -> int:
        """Append an operation with a new result, and return that."""
        out = self.add(result)
        self.ops.append(Op(code, ins, out, **attributes))
        return out

    def rewrite(self) -> list[Op]:
        """Empty the graph and return its operations, for a pass that builds it anew."""
        old, self.ops = self.ops, []
        return old

    def storage(self, tensor: int) -> tuple[int, int]:
        """The buffer (a tensor with no alias) that holds this tensor, and its first byte there."""
        start = 0
        while alias := self.tensors[tensor].alias:
            tensor, start = alias[0], start + alias[1]
        return tensor, start

    def buffer(self, tensor: int) -> int:
        return self.storage(tensor)[0]

    def every_op(self) -> Iterator[Op]:
        yield from self.ops
        for task in self.tasks:
            yield from task.ops

    def set_body(self, task: int, body: Iterable[Op | Flag]) -> None:
        self.tasks[task] = replace(self.tasks[task], body=tuple(body))

    def copy(self) -> "Program":
        return Program(self.chip, self.tensors[:], self.ops[:], self.tasks[:])

    def key(self) -> Hashable:
        return self.chip, tuple(self.tensors), tuple(self.ops), tuple(self.tasks)


def origin(shape: Shape) -> Shape:
    return (0,) * len(shape)
