"""Many facts as few bytes: each distinct value is stored once, and facts by column.

A pass's facts share most of their places, calls and conditions. Unpacked they share them again,
and building a whole column at a time is several times faster than decoding each fact.
"""

from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec import Struct, structs

_TUPLE, _DICT = "tuple", "dict"


def pack(value: object) -> bytes:
    scalars: dict[int, object] = {}
    batches: dict[tuple[int, str], dict[int, list[int]]] = {}
    """The values of each depth and kind, each with the numbers of its parts."""
    numbers: dict[tuple[object, ...], int] = {}
    depths: list[int] = []
    seen: dict[int, int] = {}

    def number(value: object) -> int:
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
            if kind:
                batches.setdefault((depths[known], kind), {})[known] = row
            else:
                scalars[known] = value
        seen[id(value)] = known  # `value` outlives this table, so its id is not used again
        return known

    root = number(value)
    del number  # it refers to itself, and nothing collects cycles
    ordered = sorted(batches.items())
    in_turn = (*scalars, *(known for _, batch in ordered for known in batch))
    position = {known: at for at, known in enumerate(in_turn)}.__getitem__
    packed = []
    for (_, kind), batch in ordered:
        rows = batch.values() if kind in (_TUPLE, _DICT) else zip(*batch.values(), strict=True)
        packed.append((kind, [list(map(position, row)) for row in rows]))
    return msgspec.msgpack.encode((position(root), list(scalars.values()), packed))


def unpack(data: bytes, classes: Iterable[type[Struct]]) -> Any:
    """What was packed, which may hold facts of these classes only."""
    by_name = {cls.__name__: cls for cls in classes}
    root, values, batches = msgspec.msgpack.decode(data)
    value = values.__getitem__
    for kind, rows in batches:
        if kind == _TUPLE:
            values += [tuple(map(value, row)) for row in rows]
        elif kind == _DICT:
            parts = ([*map(value, row)] for row in rows)
            values += [dict(zip(p, p[len(p) // 2 :], strict=False)) for p in parts]
        else:
            values += list(map(by_name[kind], *(map(value, column) for column in rows)))
    return values[root]
