"""A line's condition, tried on an operation of a dump: several lines may make the same change."""

import re
from collections.abc import Sequence

from passflow.knowledge import runs as known
from passflow.model.condition import Term
from passflow.runs.dumps.function import Function, NodeId, shown


def holds(term: Term, operation: int, sides: Sequence[Function]) -> bool | None:
    """None where the dump cannot tell. The line ran somewhere between the two `sides`."""
    if not term.own or term.relation not in ("in", "not-in") or not term.values:
        return None
    values = {
        _value(term, node, side) for side in sides for node in _reached(term.path, operation, side)
    }
    if not values or None in values:
        return None
    listed = {folded(value) for value in term.values}
    return any((value in listed) == (term.relation == "in") for value in values)


def opcode_state(opcode: str) -> str:
    """An opcode of a dump, folded as its enumerator would be."""
    return folded(known.OPCODE_PREFIX + known.OPCODE_SPELLINGS.get(opcode, opcode))


def folded(enumerator: str) -> str:
    return re.sub(r"[^A-Z0-9]", "", enumerator.rpartition("::")[2].upper())


def _reached(path: Sequence[str], operation: int, function: Function) -> list[NodeId]:
    """All that the fields lead to, as the path does not say which operand is meant."""
    nodes: list[NodeId] = [("op", operation)] if operation in function.operations else []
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


def _value(term: Term, node: NodeId, function: Function) -> str | None:
    row = function.rows(node[0])[node[1]]
    if term.kind == "opcode":
        return opcode_state(row[known.OPCODE]) if node[0] == "op" else None
    for key, (prefix, names) in known.ENUMERATORS.items():
        if term.state in known.FIELDS[key] and (name := shown(key, row.get(key))) in names:
            return folded(prefix + name)
    return None
