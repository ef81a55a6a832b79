"""What differs between the dumps before and after a pass."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec

from passflow.knowledge import runs as known
from passflow.model import Message, message
from passflow.runs.facts import ChangeKind
from passflow.runs.files import UNPACK_ERRORS, unpacked
from passflow.source.text import decode

DUMP_MIB = 128

Row = dict[str, Any]
"""An operation, tensor or function, under keys such as `tensor.mem_id`, without what is unset."""
Graph = dict[tuple[int, str, int], Row]
"""Rows by their function's magic, their table and their own magic."""
ChangeCounts = Counter[tuple[ChangeKind, str]]

_OPCODE = f"{known.ROW_NAMES[known.OPERATIONS]}.{known.OPCODE}"
_NOT_FIELDS = known.NOT_STATE | {*known.TABLES, *known.TABLES.values(), known.FUNCTION_ID}


class UnreadableDumpError(Exception):
    def __init__(self, path: Path, why: Message) -> None:
        self.path, self.why = path, why


def read_graph(paths: list[Path]) -> Graph:
    graph: Graph = {}
    for path in paths:
        try:
            graph.update(_rows(_read_json(path)))
        except (KeyError, TypeError, AttributeError, ValueError, OverflowError):
            raise UnreadableDumpError(path, message("runs.dump.foreign")) from None
    return graph


def _read_json(path: Path) -> Any:
    try:
        with unpacked(path) as file:
            data = b"".join(islice(iter(lambda: file.read(1 << 20), b""), DUMP_MIB + 1))
        if len(data) > DUMP_MIB << 20:
            raise UnreadableDumpError(path, message("runs.dump.large", n=DUMP_MIB))
        return msgspec.json.decode(decode(data))
    except (msgspec.DecodeError, RecursionError, *UNPACK_ERRORS):
        raise UnreadableDumpError(path, message("runs.dump.damaged")) from None
    except OSError as error:
        why = message("runs.dump.cannot_read", why=str(error.strerror))
        raise UnreadableDumpError(path, why) from None


def _rows(document: Any) -> Iterator[tuple[tuple[int, str, int], Row]]:
    for position, function in enumerate(document["functions"]):
        owner = int(function.get(known.FUNCTION_ID, position))
        yield (owner, known.FUNCTION, owner), _fields(known.FUNCTION, function)
        for table, identity in known.TABLES.items():
            for item in function.get(table) or ():
                row = _fields(table, item)
                if table == known.OPERATIONS and not isinstance(row[_OPCODE], str):
                    raise TypeError
                yield (owner, table, int(item[identity])), row


def _fields(table: str, item: dict[str, Any]) -> Row:
    row: Row = {}
    for key, value in item.items():
        name = f"{known.ROW_NAMES[table]}.{key}"
        if key in _NOT_FIELDS or value in (None, []) or value == known.UNSET.get(name):
            continue
        if isinstance(value, dict) and (key == known.ATTRIBUTES or key in known.NESTED):
            row.update({f"{name}.{inner}": held for inner, held in value.items()})
        else:
            row[name] = value
    return row


def opcodes(graph: Graph) -> set[str]:
    return {row[_OPCODE] for row in graph.values() if _OPCODE in row}


def compare(before: Graph, after: Graph) -> ChangeCounts:
    """How many rows each change concerns."""
    seen: ChangeCounts = Counter()
    for (_, table, _), row, old in _paired(before, after):
        if table == known.OPERATIONS and old is None:
            seen["removed", row[_OPCODE]] += 1
    were_set = {name for row in before.values() for name in row} | {_OPCODE}
    # A leaf shares its operations and tensors with the function that it came from.
    touched: set[tuple[ChangeKind, str, int]] = set()
    for (_, table, magic), row, old in _paired(after, before):
        if table == known.OPERATIONS and old is None:
            seen["added", row[_OPCODE]] += 1
        if row == old:
            continue
        touched.update(("first-set", name, magic) for name in row.keys() - were_set)
        if old is not None:
            changed = (n for n in (row.keys() | old.keys()) & were_set if row.get(n) != old.get(n))
            touched.update(("changed", name, magic) for name in changed)
    seen.update((kind, name) for kind, name, _ in touched)
    return seen


def _paired(graph: Graph, other: Graph) -> Iterator[tuple[tuple[int, str, int], Row, Row | None]]:
    """Each row with its counterpart. An operation whose opcode differs is another operation."""
    owners = {owner for owner, _, _ in other}
    anywhere = {(table, magic, row.get(_OPCODE)): row for (_, table, magic), row in other.items()}
    for key, row in graph.items():
        owner, table, magic = key
        if owner in owners:
            twin = other.get(key)
            yield key, row, twin if twin is None or twin.get(_OPCODE) == row.get(_OPCODE) else None
        else:
            # The function is on this side only, so its rows may have moved from another.
            yield key, row, anywhere.get((table, magic, row.get(_OPCODE)))
