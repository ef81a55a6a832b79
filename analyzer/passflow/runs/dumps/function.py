"""One function of a graph, indexed for walking, and its rows as people read them."""

from dataclasses import dataclass, field
from functools import cached_property

import msgspec

from passflow.knowledge import runs as known
from passflow.runs.diff_facts import DumpNode, DumpNodeState, NodeKind
from passflow.runs.dumps.graph import Graph, Row
from passflow.runs.dumps.symbolic import spelt_out

NodeId = tuple[NodeKind, int]

_LONGEST_VALUE = 72
_LONGEST_EXPRESSION = 120
"""One extent of a dynamic view takes some 90 characters."""
_LEAD_IN = 16


@dataclass
class DumpedFunction:
    own: Row
    operations: dict[int, Row] = field(default_factory=dict)
    """In the order of the dump, which in a scheduled leaf is the order of execution."""
    tensors: dict[int, Row] = field(default_factory=dict)
    raw: dict[int, Row] = field(default_factory=dict)

    @cached_property
    def producers(self) -> dict[int, list[int]]:
        return self._users(known.OUTPUTS)

    @cached_property
    def consumers(self) -> dict[int, list[int]]:
        return self._users(known.INPUTS)

    @cached_property
    def opcodes(self) -> set[str]:
        return {row[known.OPCODE] for row in self.operations.values()}

    def rows(self, kind: NodeKind) -> dict[int, Row]:
        return self.operations if kind == "op" else self.tensors

    def row(self, node: NodeId) -> Row | None:
        return self.rows(node[0]).get(node[1])

    def raw_of(self, tensor: Row) -> Row:
        return self.raw.get(tensor.get(known.RAW_TENSOR, -1)) or Row()

    def neighbours(self, node: NodeId) -> list[NodeId]:
        """An operation's results and operands, or a tensor's producers and consumers."""
        kind, magic = node
        if kind == "tensor":
            return [
                ("op", op) for op in self.producers.get(magic, []) + self.consumers.get(magic, [])
            ]
        row = self.operations.get(magic) or Row()
        return [("tensor", t) for t in row.get(known.OUTPUTS, []) + row.get(known.INPUTS, [])]

    def node(self, node: NodeId, state: DumpNodeState = "same") -> DumpNode:
        kind, magic = node
        row = self.rows(kind)[magic]
        if kind == "op":
            inputs, outputs = (tuple(row.get(key, ())) for key in (known.INPUTS, known.OUTPUTS))
            opcode = row[known.OPCODE]
            return DumpNode(kind, magic, opcode, state, opcode, inputs, outputs, script=row.script)
        held = self.raw_of(row) | row
        parts = (shown(key, held[key]) for key in known.TENSOR_LABEL if key in held)
        return DumpNode(kind, magic, " ".join(parts), state)

    def _users(self, key: str) -> dict[int, list[int]]:
        users: dict[int, list[int]] = {}
        for magic, row in self.operations.items():
            for tensor in dict.fromkeys(row.get(key, ())):
                users.setdefault(tensor, []).append(magic)
        return users


def functions_of(graph: Graph) -> dict[int, DumpedFunction]:
    """By magic. The function that the passes were applied to comes first."""
    found: dict[int, DumpedFunction] = {}
    for (owner, table, magic), row in graph.items():
        if table == known.FUNCTION:
            found[owner] = DumpedFunction(row)
        elif table == known.RAW_TENSORS:
            found[owner].raw[magic] = row
        else:
            found[owner].rows("op" if table == known.OPERATIONS else "tensor")[magic] = row
    return found


def shown(key: str, value: object) -> str:
    """A field's value, with an enumerator under its name and a symbolic scalar as an expression."""
    _, names = known.ENUMERATORS.get(key, ("", ()))
    if type(value) is int and 0 <= value < len(names):
        return names[value]
    if isinstance(value, str):
        return value
    return spelt_out(key, value) or msgspec.json.encode(value).decode()


def shown_apart(key: str, *values: object) -> list[str | None]:
    """Values of one field, cut down to where they differ. None stays None."""
    texts = [None if value is None else shown(key, value) for value in values]
    if key == known.OPERATION_ATTRIBUTE and all(texts):
        texts = [*_differing_parts(list(map(str, texts)))]
    is_symbolic = key in (*known.SYMBOLIC_FIELDS, known.OPERATION_ATTRIBUTE)
    longest = _LONGEST_EXPRESSION if is_symbolic else _LONGEST_VALUE
    present = [text for text in texts if text is not None]
    common = next((i for i, at in enumerate(zip(*present, strict=False)) if len(set(at)) > 1), None)
    start = min(map(len, present)) if common is None and len(present) > 1 else common or 0
    start = start - _LEAD_IN if start > longest - _LEAD_IN else 0
    end = start + longest
    return [t and "..." * (start > 0) + t[start:end] + "..." * (len(t) > end) for t in texts]


def _differing_parts(texts: list[str]) -> list[str]:
    """Without the parts that all have, unless nothing would be left of one."""
    parts = [text.split(" ") for text in texts]
    own = [[part for part in each if not all(part in other for other in parts)] for each in parts]
    return list(map(" ".join, own)) if all(own) else texts
