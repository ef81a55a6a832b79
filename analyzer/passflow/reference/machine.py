"""Run a program's tasks on bytes, as a chip with independent cores and pipes may.

Of the instructions that could go next, the machine takes the one that stands last. That is a legal
order, and the one in which a missing flag does harm. Of the tasks that could go next it takes the
first or the last, as it is told: a right program does not care.
"""

from collections import defaultdict, deque
from math import prod

import numpy as np

from passflow.reference.arithmetic import STORED, Array, apply, decode, encode
from passflow.reference.chip import ALIGNMENT, CAPACITY
from passflow.reference.ir import (
    ARITHMETIC,
    TRANSFERS,
    Flag,
    InvalidIRError,
    Op,
    Program,
    Task,
    Tensor,
)
from passflow.reference.leaves import address_of, leaves, pipe_of

_GARBAGE = 0xFF  # not a number, in every type

Pipe = deque[tuple[int, Op | Flag]]


def execute(
    program: Program, inputs: dict[str, Array], sizes: dict[str, int], last_task_first: bool
) -> dict[str, Array]:
    """The program's outputs. `sizes` holds the values of its symbols."""
    machine = _Machine(program, sizes)
    named = [(index, tensor) for index, tensor in enumerate(program.tensors) if tensor.role]
    for index, tensor in named:
        if tensor.role == "input":
            machine.array(index)[...] = encode(inputs[tensor.name], tensor.dtype)
    machine.run(last_task_first)
    return {t.name: decode(machine.array(index)) for index, t in named if t.role == "output"}


def evaluate(program: Program, inputs: dict[str, Array]) -> dict[str, Array]:
    """The outputs of a graph that is not lowered yet: every tensor is an array of its own."""
    arrays = [
        encode(inputs[t.name], t.dtype) if t.role == "input" else _view(_fresh(t), t, 0)
        for t in program.tensors
    ]
    for op in program.ops:
        if op.code == "scatter":
            arrays[op.out][...] = arrays[op.ins[0]]
        apply(op, [arrays[tensor] for tensor in op.ins], arrays[op.out], program[op.out].dtype)
    named = zip(program.tensors, arrays, strict=True)
    return {tensor.name: decode(array) for tensor, array in named if tensor.role == "output"}


def _fresh(tensor: Tensor) -> Array:
    return np.full(tensor.bytes, 0 if tensor.zeroed else _GARBAGE, np.uint8)


def _view(memory: Array, tensor: Tensor, address: int) -> Array:
    rows = np.ndarray(tensor.strided, STORED[tensor.dtype], memory, address)
    return rows[tuple(map(slice, tensor.shape))] if tensor.raw else rows


def _rows_are_aligned(tensor: Tensor) -> bool:
    """A single row or a packed column is one run, and has no second start to align."""
    width = tensor.raw_shape[-1]
    one_run = width == 1 or prod(tensor.shape[:-1]) == 1
    return one_run or width * tensor.item_bytes % ALIGNMENT == 0


class _Machine:
    def __init__(self, program: Program, sizes: dict[str, int]) -> None:
        self.program, self.sizes = program, sizes
        self.flags: set[tuple[int, int]] = set()
        self.memories: dict[object, Array] = {}
        self.arrays: dict[tuple[int, int], Array] = {}
        placed = [(t.address, t) for t in program.tensors if t.memory == "DDR"]
        spans = [(at, at + t.bytes, t.zeroed) for at, t in placed if at is not None]
        self.workspace = np.full(max((end for _, end, _ in spans), default=0), _GARBAGE, np.uint8)
        for start, end, zeroed in spans:
            if zeroed:
                self.workspace[start:end] = 0

    def array(self, index: int, cluster: int = 0) -> Array:
        if (index, cluster) not in self.arrays:
            self.arrays[index, cluster] = _view(*self.locate(index, cluster))
        return self.arrays[index, cluster]

    def locate(self, index: int, cluster: int) -> tuple[Array, Tensor, int]:
        """The memory that holds a tensor, the tensor, and its first byte there."""
        tensor = self.program[index]
        if tensor.memory and tensor.memory != "DDR":
            key = (cluster, tensor.memory)
            if key not in self.memories:
                self.memories[key] = np.full(CAPACITY[tensor.memory], _GARBAGE, np.uint8)
            start = address_of(self.program, index)
            if start + prod(tensor.strided) * tensor.item_bytes > CAPACITY[tensor.memory]:
                raise InvalidIRError("out_of_bounds", tensor=index, memory=tensor.memory)
            if tensor.memory == "UB" and not _rows_are_aligned(tensor):
                raise InvalidIRError("unaligned", tensor=index, bytes=ALIGNMENT)
            return self.memories[key], tensor, start
        buffer, start = self.program.storage(index)
        if self.program[buffer].address is not None:
            return self.workspace, tensor, address_of(self.program, index)
        if buffer not in self.memories:
            self.memories[buffer] = _fresh(self.program[buffer])
        return self.memories[buffer], tensor, start

    def run(self, last_task_first: bool) -> None:
        tasks = leaves(self.program)
        waiting = {index: self.dispatch(task) for index, task in enumerate(tasks)}
        while waiting:
            for index in sorted(waiting, reverse=last_task_first):
                task, pipes = tasks[index], waiting[index]
                if waiting.keys().isdisjoint(task.after) and self.advance(task, pipes):
                    if not any(pipes):
                        del waiting[index]
                    break
            else:
                raise InvalidIRError("deadlock")

    def dispatch(self, task: Task) -> list[Pipe]:
        pipes: dict[str, Pipe] = defaultdict(deque)
        for position, item in enumerate(task.body):
            pipes[pipe_of(self.program, item)].append((position, item))
        if len({name.partition(".")[0] for name in pipes}) > 1:
            raise InvalidIRError("mixed_leaf", leaf=task.cluster)
        return list(pipes.values())

    def advance(self, task: Task, pipes: list[Pipe]) -> bool:
        """Run a task until it ends or all its pipes wait. False if nothing could run."""
        moved = False
        while ready := [pipe for pipe in pipes if pipe and self.may_pass(task, pipe[0][1])]:
            _, item = max(ready, key=lambda pipe: pipe[0][0]).popleft()
            if isinstance(item, Op):
                self.step(task, item)
            elif item.code == "set":
                self.flags.add((task.cluster, item.number))
            moved = True
        return moved

    def may_pass(self, task: Task, item: Op | Flag) -> bool:
        return (
            isinstance(item, Op) or item.code == "set" or (task.cluster, item.number) in self.flags
        )

    def step(self, task: Task, op: Op) -> None:
        dtype = self.program[op.out].dtype
        if dtype == "bf16" and op.code in ARITHMETIC:
            raise InvalidIRError("no_bf16", opcode=op.code)
        if op.code in TRANSFERS and self.program[op.ins[0]].memory == "L0C" and not op.fractal:
            raise InvalidIRError("no_fractal", op=op)
        *ins, out = (self.operand(task, tensor) for tensor in (*op.ins, op.out))
        if op.code == "reshape":
            self.relabel(op, task.cluster)
            return
        operands = [each.copy() for each in ins] if op.last_use else ins
        for tensor, stored in zip(op.ins, ins, strict=True):
            if tensor in op.last_use:
                stored[...] = encode(np.full(1, np.nan, np.float32), self.program[tensor].dtype)
        apply(op, operands, out, dtype, self.valid_rows(task, op))

    def relabel(self, op: Op, cluster: int) -> None:
        """A reshape gives the same bytes another shape, with whatever gaps are among them."""
        (source, read, start), (target, written, to) = (
            self.locate(tensor, cluster) for tensor in (op.ins[0], op.out)
        )
        size = min(prod(read.strided), prod(written.strided)) * read.item_bytes
        target[to : to + size] = source[start : start + size]

    def operand(self, task: Task, tensor: int) -> Array:
        if self.program[tensor].memory == "DDR" and tensor not in task.pointers:
            raise InvalidIRError("no_pointer", leaf=task.cluster, tensor=tensor)
        return self.array(tensor, task.cluster)

    def valid_rows(self, task: Task, op: Op) -> int | None:
        """A store leaves alone what lies beyond the rows that hold data."""
        valid = self.program[op.ins[0]].valid
        if op.code != "copy_out" or valid is None:
            return None
        known = {symbol: self.sizes[symbol] for symbol in task.scalars} | dict(task.constants)
        if valid.symbol not in known:
            raise InvalidIRError("no_scalar", leaf=task.cluster, symbol=valid.symbol)
        return max(0, known[valid.symbol] - valid.first)
