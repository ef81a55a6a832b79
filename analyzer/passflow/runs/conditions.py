"""A line's condition, tried on a dump: several lines may make the same change."""

import re
from collections.abc import Sequence
from functools import cache

from passflow.knowledge import runs as known
from passflow.model.condition import Condition, Term
from passflow.runs.dumps.function import DumpedFunction, NodeId, shown


class ChangedNode:
    """An operation or tensor that a pass changed. The line ran somewhere between the two sides."""

    def __init__(self, node: NodeId, before: DumpedFunction, after: DumpedFunction) -> None:
        self._node, self._sides = node, (before, after)

    def fit(self, when: Condition, is_new: bool = False) -> int | None:
        """How many of the tests it is seen to pass, or None if it fails one."""
        tried = [self._own(t) if t.own and not is_new else self._other(t) for t in when.terms]
        return None if False in tried else tried.count(True)

    def is_far(self, when: Condition) -> bool:
        """Whether the line is for an opcode that the function has only somewhere else."""
        tests = (t for t in when.terms if t.kind == "opcode" and t.relation == "in" and t.values)
        return any(self._other(term) is None for term in tests if not term.own)

    def may_get(self, key: str, constant: str) -> bool:
        """Whether a line that writes this constant can have given the field its new value."""
        row = self._sides[1].row(self._node)
        prefix, names = known.ENUMERATORS.get(key, ("", ()))
        if row is None or key not in row:
            return True
        if (name := shown(key, row[key])) in names and prefix in constant:
            return folded(prefix + name) == folded(constant)
        is_number = isinstance(row[key], int) and constant.lstrip("-").isdecimal()
        return not is_number or int(constant) == row[key]

    def _own(self, term: Term) -> bool | None:
        if term.relation not in ("in", "not-in") or not term.values:
            return None
        values = {
            _value(term, node, side)
            for side in self._sides
            for node in _reached(term.path, self._node, side)
        }
        if not values or None in values:
            return None
        listed = {folded(value) for value in term.values}
        return any((value in listed) == (term.relation == "in") for value in values)

    def _other(self, term: Term) -> bool | None:
        """A test of some operation: the function must have one, likeliest this or one beside it."""
        if term.kind != "opcode" or term.relation != "in" or not term.values:
            return None
        listed = {folded(value) for value in term.values}
        if not any(opcode_state(name) in listed for side in self._sides for name in side.opcodes):
            return False
        after = self._sides[1]
        near = [self._node] if self._node[0] == "op" else after.neighbours(self._node)
        rows = filter(None, map(after.row, near))
        return any(opcode_state(row[known.OPCODE]) in listed for row in rows) or None


@cache
def opcode_state(opcode: str) -> str:
    """An opcode of a dump, folded as its enumerator would be."""
    return folded(known.OPCODE_PREFIX + known.OPCODE_SPELLINGS.get(opcode, opcode))


@cache
def folded(enumerator: str) -> str:
    return re.sub(r"[^A-Z0-9]", "", enumerator.rpartition("::")[2].upper())


def _reached(path: Sequence[str], start: NodeId, function: DumpedFunction) -> list[NodeId]:
    """All that the fields lead to, as the path does not say which operand is meant."""
    nodes: list[NodeId] = [] if function.row(start) is None else [start]
    for field in path:
        following: list[NodeId] = []
        for kind, magic in nodes:
            if kind == "op" and field in known.OPERAND_MEMBERS:
                tensors = function.operations[magic].get(known.OPERAND_MEMBERS[field], ())
                following += (("tensor", t) for t in tensors if t in function.tensors)
            elif kind == "tensor" and field in (known.PRODUCERS_MEMBER, known.CONSUMERS_MEMBER):
                users = (
                    function.producers if field == known.PRODUCERS_MEMBER else function.consumers
                )
                following += (("op", op) for op in users.get(magic, ()))
        nodes = following
    return nodes


def _value(term: Term, node: NodeId, function: DumpedFunction) -> str | None:
    row = function.rows(node[0])[node[1]]
    if term.kind == "opcode":
        return opcode_state(row[known.OPCODE]) if node[0] == "op" else None
    for key, (prefix, names) in known.ENUMERATORS.items():
        if term.state in known.FIELDS[key] and (name := shown(key, row.get(key))) in names:
            return folded(prefix + name)
    return None
