"""What differs between the graphs before and after a pass, operation by operation."""

from bisect import bisect_left
from collections.abc import Iterator

from passflow.knowledge import runs as known
from passflow.runs.diff_facts import FieldChange, NodeEdit
from passflow.runs.dumps.function import DumpedFunction, NodeId, shown_apart
from passflow.runs.dumps.graph import Row

Functions = dict[int, DumpedFunction]


def edits_between(before: Functions, after: Functions) -> dict[int, list[NodeEdit]]:
    """By function. Leaves share rows with the function that they came from: each counts once."""
    whole = next(iter(after.values()), None)
    found: dict[int, list[NodeEdit]] = {}
    told: set[NodeEdit] = set()
    for owner in sorted({**before, **after}, key=lambda owner: after.get(owner) is whole):
        old, new = (
            before.get(owner) or DumpedFunction(Row()),
            after.get(owner) or DumpedFunction(Row()),
        )
        nodes: list[NodeId] = [
            *(("op", magic) for magic in {**old.operations, **new.operations}),
            *(("tensor", magic) for magic in {**old.tensors, **new.tensors}),
        ]
        if whole and not (owner in before and owner in after):  # what only moved is no edit
            either = after.get(owner) or old
            nodes = [node for node in nodes if not is_shared(node, either, whole)]
        edits = filter(None, (edit_of(node, old, new) for node in nodes))
        # Each leaf numbers its new operations for itself, so equal ones are not the same.
        own = [e for e in edits if e not in told or (e.kind == "op" and new is not whole)]
        told.update(own)
        if own:
            found[owner] = own
    return found


def is_shared(node: NodeId, one: DumpedFunction, other: DumpedFunction) -> bool:
    here, there = one.row(node), other.row(node)
    if here is None or there is None:
        return False
    return here.get(known.OPCODE) == there.get(known.OPCODE)


def edit_of(node: NodeId, before: DumpedFunction, after: DumpedFunction) -> NodeEdit | None:
    old, new = before.row(node), after.row(node)
    if old is None or new is None:
        row = new if old is None else old
        action = "created" if old is None else "deleted"
        return None if row is None else NodeEdit(action, *node, row.get(known.OPCODE, ""))  # type: ignore[arg-type]
    fields = list(_changed_fields(old, new))
    if node[0] == "tensor" and old.get(known.RAW_TENSOR) == new.get(known.RAW_TENSOR):
        fields += _changed_fields(before.raw_of(old), after.raw_of(new))
    was, opcode = old.get(known.OPCODE, ""), new.get(known.OPCODE, "")
    if was != opcode:
        return NodeEdit("converted", *node, opcode, was, tuple(fields))
    return NodeEdit("changed", *node, opcode, fields=tuple(fields)) if fields else None


def _changed_fields(old: Row, new: Row) -> Iterator[FieldChange]:
    if old is not new and old != new:
        for name in sorted(old.keys() | new.keys()):
            if name != known.OPCODE and old.get(name) != new.get(name):
                before, after = shown_apart(name, old.get(name), new.get(name))
                yield FieldChange(name, before, after)


def reordered(before: Functions, after: Functions) -> int:
    """The fewest operations that must have moved: all but the longest run that kept its order."""
    moved = 0
    for owner in before.keys() & after.keys():
        position = {magic: at for at, magic in enumerate(before[owner].operations)}
        order = [position[magic] for magic in after[owner].operations if magic in position]
        tails: list[int] = []
        for at in order:
            length = bisect_left(tails, at)
            tails[length : length + 1] = [at]
        moved += len(order) - len(tails)
    return moved
