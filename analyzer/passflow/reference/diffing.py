"""What one pass did: each operation before it, matched with the same one after it."""

from collections import defaultdict
from typing import NamedTuple

from passflow.reference.ir import READS_PART, WRITES_PART, Op, Program
from passflow.reference.results import NodeState

Fields = dict[str, object]


class OpPair(NamedTuple):
    """One side is None for an operation that was created or deleted."""

    before: Op | None
    after: Op | None

    @property
    def sides(self) -> list[Op]:
        return [op for op in self if op]


class ProgramSide:
    """A program, and the fields of its operations and tensors that are worth showing."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.leaf = {op: index for index, task in enumerate(program.tasks) for op in task.ops}

    def op_fields(self, op: Op) -> Fields:
        return {
            "subgraph": op.subgraph,
            "leaf": self.leaf.get(op),
            "offset": list(op.at) or None,
            "atomic": op.atomic or None,
            "fractal": list(op.fractal) or None,
            "last_use": ",".join(f"%{tensor}" for tensor in op.last_use) or None,
            "loop": op.loop,
        }

    def tensor_fields(self, index: int) -> Fields:
        tensor = self.program[index]
        rows = tensor.valid and f"{tensor.valid.symbol}-{tensor.valid.first}".removesuffix("-0")
        return {
            "memory": tensor.memory,
            "raw": list(tensor.raw_shape),
            "buffer": f"%{self.program.buffer(index)}",
            "address": tensor.address,
            "valid_rows": rows,
            "zeroed": tensor.zeroed or None,
        }


class ProgramDiff:
    def __init__(self, before: Program, after: Program) -> None:
        self.before, self.after = ProgramSide(before), ProgramSide(after)
        self.matches = _matches(before, after)
        self.used = [
            {tensor for op in program.every_op() for tensor in (*op.ins, op.out)}
            for program in (before, after)
        ]

    def op_changes(self, match: OpPair) -> list[str]:
        if not (match.before and match.after):
            return []
        return _differing(self.before.op_fields(match.before), self.after.op_fields(match.after))

    def tensor_changes(self, tensor: int) -> list[str]:
        if not all(tensor in used for used in self.used):
            return []
        return _differing(self.before.tensor_fields(tensor), self.after.tensor_fields(tensor))

    def op_state(self, match: OpPair) -> NodeState:
        before, after = match
        if not (before and after):
            return "deleted" if before else "created"
        if before.code != after.code:
            return "converted"
        rewired = (before.ins, before.out) != (after.ins, after.out)
        return "changed" if rewired or self.op_changes(match) else "same"

    def tensor_state(self, tensor: int) -> NodeState:
        was, stays = (tensor in used for used in self.used)
        if not (was and stays):
            return "deleted" if was else "created"
        return "changed" if self.tensor_changes(tensor) else "same"

    def is_edited(self, match: OpPair) -> bool:
        return self.op_state(match) != "same" or bool(self.tensor_changes(match.sides[0].out))


def _differing(before: Fields, after: Fields) -> list[str]:
    return [name for name in before if before[name] != after[name]]


def _matches(before: Program, after: Program) -> list[OpPair]:
    """Operations are the same if they write the same; of the rest, if they do the same."""
    partner: dict[Op, Op] = {}
    for key in (_written, _work):
        taken = set(partner.values())
        free = defaultdict(list)
        for op in after.every_op():
            if op not in taken:
                free[key(after, op)].append(op)
        for op in before.every_op():
            if op not in partner and free[key(before, op)]:
                partner[op] = free[key(before, op)].pop(0)
    taken = set(partner.values())
    created = [OpPair(None, op) for op in after.every_op() if op not in taken]
    return [*(OpPair(op, partner.get(op)) for op in before.every_op()), *created]


def _written(program: Program, op: Op) -> object:
    if op.code in WRITES_PART:
        return "store", op.out, op.at
    return "load" if op.code in READS_PART else op.code, op.out, op.tile


def _work(program: Program, op: Op) -> object:
    if op.code == "alloc" or op.code in READS_PART:
        return op
    return op.code, op.tile, program[op.ins[0]].shape, op.tile or op.ins
