"""Reading dumps. Most files equal one of the pass before, and are not parsed again."""

import hashlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec

from passflow.errors import system_reason
from passflow.knowledge import runs as known
from passflow.model import Message, Place, message
from passflow.runs.files import UNPACK_ERRORS, unpacked
from passflow.source.text import decode

DUMP_MIB = 128


class Row(dict[str, Any]):
    """An operation, tensor or function, under keys such as `tensor.mem_id`, less what is unset."""

    __slots__ = ("name", "script")
    name: str
    """A function's name."""
    script: Place | None
    """The line of the user's kernel that an operation comes from."""


RowKey = tuple[int, str, int]
"""A row's function's magic, its table and its own magic."""
Graph = dict[RowKey, Row]
"""A function's dump; from the pass that makes subgraphs on, then those of its leaves and root."""

_NOT_FIELDS = known.NOT_STATE | {*known.TABLES, *known.TABLES.values(), known.FUNCTION_ID}


class UnreadableDumpError(Exception):
    def __init__(self, path: Path, why: Message) -> None:
        self.path, self.why = path, why


class DumpReader:
    """Holds the files of the graph that it read last, and no others."""

    def __init__(self) -> None:
        self._files: dict[bytes, Graph] = {}
        self._graph: Graph = {}

    def read(self, paths: list[Path]) -> Graph:
        """The very same object as last time, if the files hold the same bytes."""
        files: dict[bytes, Graph] = {}
        for path in paths:
            data = _read(path)
            digest = hashlib.sha1(data, usedforsecurity=False).digest()
            files[digest] = self._files.get(digest) or _parse(path, data)
        if list(files) != list(self._files):
            self._files = files
            self._graph = {key: row for rows in files.values() for key, row in rows.items()}
        return self._graph


def _read(path: Path) -> bytes:
    try:
        with unpacked(path) as file:
            data = b"".join(islice(iter(lambda: file.read(1 << 20), b""), DUMP_MIB + 1))
    except UNPACK_ERRORS:
        raise UnreadableDumpError(path, message("runs.dump.damaged")) from None
    except OSError as error:
        why = message("runs.dump.cannot_read", why=system_reason(error))
        raise UnreadableDumpError(path, why) from None
    if len(data) > DUMP_MIB << 20:
        raise UnreadableDumpError(path, message("runs.dump.large", n=DUMP_MIB))
    return data


def _parse(path: Path, data: bytes) -> Graph:
    try:
        return dict(_rows(msgspec.json.decode(decode(data))))
    except (msgspec.DecodeError, RecursionError):
        raise UnreadableDumpError(path, message("runs.dump.damaged")) from None
    except (KeyError, TypeError, AttributeError, ValueError, OverflowError):
        raise UnreadableDumpError(path, message("runs.dump.foreign")) from None


def _rows(document: Any) -> Iterator[tuple[RowKey, Row]]:
    for position, function in enumerate(document["functions"]):
        owner = int(function.get(known.FUNCTION_ID, position))
        yield (owner, known.FUNCTION, owner), _row(known.FUNCTION, function)
        for table, identity in known.TABLES.items():
            for item in function.get(table) or ():
                row = _row(table, item)
                if table == known.OPERATIONS and not isinstance(row[known.OPCODE], str):
                    raise TypeError
                yield (owner, table, int(item[identity])), row


def _row(table: str, item: dict[str, Any]) -> Row:
    row, prefix = Row(), known.ROW_NAMES[table]
    for key, value in item.items():
        if key in _NOT_FIELDS or value is None or value == []:
            continue
        name = f"{prefix}.{key}"
        if name in known.REFERENCES and not _is_magics(value, known.REFERENCES[name]):
            raise TypeError
        if isinstance(value, dict) and key in known.NESTED:
            row.update({f"{name}.{inner}": held for inner, held in value.items()})
        elif value != known.UNSET.get(name):
            row[name] = value
    row.name = str(item.get(known.FUNCTION_NAME, ""))
    file, line = item.get("file"), item.get("line")
    row.script = Place(file, line) if isinstance(file, str) and isinstance(line, int) else None
    return row


def _is_magics(value: object, table: str) -> bool:
    if table == known.TENSORS:
        return isinstance(value, list) and all(isinstance(magic, int) for magic in value)
    return isinstance(value, int)
