"""Many facts as few bytes: each distinct value is stored once, and facts by column.

A pass's facts share most of their places, calls and conditions. Unpacked they share them again,
and building a whole column at a time is several times faster than decoding each fact.
"""

from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec import Struct, structs

_TUPLE, _DICT = "tuple", "dict"
_Batch = tuple[str, list[int], list[list[int]]]
"""The values of one kind and depth: their numbers, and for each the numbers of its parts."""


def pack(value: object) -> bytes:
    scalars: list[object] = []
    numbers: dict[tuple[object, ...], int] = {}
    depths: list[int] = []
    batches: dict[tuple[int, str], _Batch] = {}
    seen: dict[int, int] = {}

    def number(value: object) -> int:
        if (known := seen.get(id(value))) is not None:
            return known
        if isinstance(value, Struct):
            kind, parts = type(value).__name__, structs.astuple(value)
        elif isinstance(value, tuple):
            kind, parts = _TUPLE, value
        elif isinstance(value, dict):
            kind, parts = _DICT, (*value, *value.values())
        else:
            kind, parts = "", ()
        row = [seen.get(id(part)) or number(part) for part in parts]
        key = (kind, *row) if kind else (type(value), value)
        if (known := numbers.get(key)) is None:
            known = numbers[key] = len(depths)
            depths.append(max(map(depths.__getitem__, row), default=0) + 1 if kind else 0)
            scalars.append(None if kind else value)
            if kind:
                batch = batches.setdefault((depths[known], kind), (kind, [], []))
                batch[1].append(known)
                batch[2].append(row)
        seen[id(value)] = known  # `value` outlives this table, so its id is not used again
        return known

    root = number(value)
    return msgspec.msgpack.encode((root, scalars, [batches[key] for key in sorted(batches)]))


def unpack(data: bytes, classes: Iterable[type[Struct]]) -> Any:
    """What was packed, which may hold facts of these classes only."""
    by_name = {cls.__name__: cls for cls in classes}
    root, values, batches = msgspec.msgpack.decode(data)
    value = values.__getitem__
    for kind, numbers, rows in batches:
        made: Iterable[object]
        if kind == _TUPLE:
            made = [tuple(map(value, row)) for row in rows]
        elif kind == _DICT:
            parts = ([*map(value, row)] for row in rows)
            made = [dict(zip(p, p[len(p) // 2 :], strict=False)) for p in parts]
        else:
            made = map(by_name[kind], *(map(value, column) for column in zip(*rows, strict=True)))
        for at, each in zip(numbers, made, strict=True):
            values[at] = each
    return values[root]
