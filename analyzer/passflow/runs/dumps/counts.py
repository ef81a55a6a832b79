"""What differs between the dumps before and after a pass, counted by opcode and field."""

from collections import Counter
from collections.abc import Iterator

from passflow.knowledge import runs as known
from passflow.runs.dumps.graph import Graph, Row, RowKey
from passflow.runs.facts import ChangeKind

ChangeCounts = Counter[tuple[ChangeKind, str]]


def opcodes(graph: Graph) -> set[str]:
    return {row[known.OPCODE] for row in graph.values() if known.OPCODE in row}


def count_changes(before: Graph, after: Graph) -> ChangeCounts:
    """How many rows each change concerns."""
    seen: ChangeCounts = Counter()
    if before is after:
        return seen
    for (_, table, _), row, old in _paired(before, after):
        if table == known.OPERATIONS and old is None:
            seen["removed", row[known.OPCODE]] += 1
    were_set = {name for row in before.values() for name in row} | {known.OPCODE}
    # A leaf shares its operations and tensors with the function that it came from.
    touched: set[tuple[ChangeKind, str, int]] = set()
    for (_, table, magic), row, old in _paired(after, before):
        if table == known.OPERATIONS and old is None:
            seen["added", row[known.OPCODE]] += 1
        if row is old or row == old:
            continue
        touched.update(("first-set", name, magic) for name in row.keys() - were_set)
        if old is not None:
            changed = (n for n in (row.keys() | old.keys()) & were_set if row.get(n) != old.get(n))
            touched.update(("changed", name, magic) for name in changed)
    seen.update((kind, name) for kind, name, _ in touched)
    return seen


def _paired(graph: Graph, other: Graph) -> Iterator[tuple[RowKey, Row, Row | None]]:
    """Each row with its counterpart. An operation whose opcode differs is another operation."""
    owners = {owner for owner, _, _ in other}
    anywhere = {
        (table, magic, row.get(known.OPCODE)): row for (_, table, magic), row in other.items()
    }
    for key, row in graph.items():
        owner, table, magic = key
        if owner in owners:
            twin = other.get(key)
            yield (
                key,
                row,
                twin if twin is None or twin.get(known.OPCODE) == row.get(known.OPCODE) else None,
            )
        else:
            # The function is on this side only, so its rows may have moved from another.
            yield key, row, anywhere.get((table, magic, row.get(known.OPCODE)))
