"""Order each leaf function so that few buffers live at once, and turn its allocs into addresses.

A buffer's bytes are used again as soon as its last user is issued. When UB is full, the buffer
that is needed latest is spilled to DDR and loaded again.
"""

from collections import Counter, defaultdict, deque

from msgspec.structs import replace

from passflow.reference.chip import CAPACITY
from passflow.reference.ir import InvalidIRError, Op, Program, Tensor, origin
from passflow.reference.leaves import first_fit, leaves, pipe_of
from passflow.reference.rewriting import producers, reading


def run(program: Program) -> None:
    for index, task in enumerate(leaves(program)):
        allocs = Counter(program.buffer(op.out) for op in task.ops if op.code == "alloc")
        ops = _depth_first(program, [op for op in task.ops if op.code != "alloc"])
        allocator = _Allocator(program, ops, allocs)
        for op in ops:
            pipe_of(program, op)  # refuses what cannot be issued
            allocator.issue(op)
        pointers = (*task.pointers, *allocator.stack.values())
        program.tasks[index] = replace(task, body=tuple(allocator.issued), pointers=pointers)


def _depth_first(program: Program, ops: list[Op]) -> list[Op]:
    """Finish one result before starting on the next. Stores go first, as they free memory."""
    made_by = producers(op for op in ops if program[op.out].linked)
    read = {tensor for op in ops for tensor in op.ins if program[tensor].linked}
    issued: dict[Op, None] = {}

    def issue(op: Op) -> None:
        if op not in issued:
            for tensor in reversed(op.ins):  # a running total before the next factors
                for source in made_by[tensor]:
                    issue(source)
            issued[op] = None

    for op in sorted(ops, key=lambda op: program[op.out].memory != "DDR"):
        if op.out not in read:
            issue(op)
    return list(issued)


class _Allocator:
    """Places the buffers of one leaf function as its operations are issued."""

    def __init__(self, program: Program, ops: list[Op], allocs: Counter[int]) -> None:
        self.program, self.allocs = program, allocs
        self.issued: list[Op] = []
        self.uses: dict[int, deque[int]] = defaultdict(deque)
        for at, op in enumerate(ops):
            for buffer in self.buffers(op):
                self.uses[buffer].append(at)
        self.live: dict[int, tuple[int, int]] = {}
        self.stack: dict[int, int] = {}
        """For each buffer that was ever spilled, its place in DDR."""
        self.reloaded: dict[int, int] = {}
        """For each buffer that was loaded again, the tensor that holds it now."""

    def buffers(self, op: Op) -> list[int]:
        every = dict.fromkeys(map(self.program.buffer, (*op.ins, op.out)))
        return [buffer for buffer in every if self.program[buffer].memory != "DDR"]

    def issue(self, op: Op) -> None:
        buffers = self.buffers(op)
        for buffer in buffers:
            if buffer in self.live:
                continue
            if buffer in self.stack:
                self.reload(buffer, op)
            elif buffer in map(self.program.buffer, op.ins):
                raise InvalidIRError("unwritten", op=op, buffer=buffer)
            elif not self.allocs[buffer]:
                raise InvalidIRError("no_alloc", op=op, memory=self.program[buffer].memory)
            elif self.allocs[buffer] > 1:
                raise InvalidIRError("many_allocs", buffer=buffer, n=self.allocs[buffer])
            else:
                self.program.update(buffer, address=self.reserve(buffer, op))
        if not self.reloaded.keys().isdisjoint(buffers):
            op = self.redirected(op)
        self.issued.append(op)
        for buffer in buffers:
            self.uses[buffer].popleft()
            if not self.uses[buffer]:
                del self.live[buffer]

    def reserve(self, buffer: int, op: Op) -> int:
        memory, size = self.program[buffer].memory, self.program[buffer].bytes
        assert memory
        while True:
            others = [other for other in self.live if self.program[other].memory == memory]
            address = first_fit(size, [self.live[other] for other in others])
            if address + size <= CAPACITY[memory]:
                self.live[buffer] = (address, address + size)
                return address
            idle = [other for other in others if other not in self.buffers(op)]
            if memory != "UB" or not idle:
                raise InvalidIRError("too_large", op=op, memory=memory)
            self.spill(max(idle, key=lambda other: self.uses[other][0]))

    def spill(self, buffer: int) -> None:
        local = self.program[buffer]
        if buffer not in self.stack:
            self.stack[buffer] = self.program.add(Tensor(local.shape, local.dtype, "DDR"))
        source = self.reloaded.get(buffer, buffer)
        self.issued.append(Op("copy_out", (source,), self.stack[buffer], dma=origin(local.shape)))
        del self.live[buffer]

    def reload(self, buffer: int, op: Op) -> None:
        local = replace(self.program[buffer], address=self.reserve(buffer, op))
        target = self.reloaded[buffer] = self.program.add(local)
        self.issued.append(Op("copy_in", (self.stack[buffer],), target, dma=origin(local.shape)))

    def redirected(self, op: Op) -> Op:
        """The operation, on the buffers that were loaded again."""
        instead = {}
        for tensor in dict.fromkeys((*op.ins, op.out)):
            buffer, start = self.program.storage(tensor)
            if buffer in self.reloaded:
                alias = (self.reloaded[buffer], start)
                moved = replace(self.program[tensor], alias=alias, address=None)
                instead[tensor] = self.program.add(moved)
        return replace(reading(op, instead), out=instead.get(op.out, op.out))
