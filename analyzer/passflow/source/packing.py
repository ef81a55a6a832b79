"""Many facts as few bytes: each distinct value is stored once, and facts by column.

A pass's facts share most of their places, calls and conditions. Unpacked they share them again,
and building a whole column at a time is several times faster than decoding each fact.
"""

from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec import Struct, structs

_TUPLE, _DICT = "tuple", "dict"


class _Numbering:
    """Equal values get one number."""

    def __init__(self) -> None:
        self.scalars: dict[int, object] = {}
        self.batches: dict[tuple[int, str], dict[int, list[int]]] = {}
        """The values of each depth and kind, each with the numbers of its parts."""
        self._numbers: dict[tuple[object, ...], int] = {}
        self._depths = [0]  # no value has the number 0, so that each number is true
        self._seen: dict[int, int] = {}

    def number(self, value: object) -> int:
        if isinstance(value, Struct):
            known = self._composite(type(value).__name__, structs.astuple(value))
        elif isinstance(value, tuple):
            known = self._composite(_TUPLE, value)
        elif isinstance(value, dict):
            known = self._composite(_DICT, (*value, *value.values()))
        elif (known := self._numbers.get((type(value), value), 0)) == 0:
            known = self._numbers[type(value), value] = len(self._depths)
            self._depths.append(0)
            self.scalars[known] = value
        self._seen[id(value)] = known  # `value` outlives this table, so its id is not used again
        return known

    def _composite(self, kind: str, parts: tuple[object, ...]) -> int:
        seen, depths = self._seen.get, self._depths
        row = [seen(id(part)) or self.number(part) for part in parts]
        known = self._numbers.setdefault((kind, *row), len(depths))
        if known == len(depths):
            depths.append(max(map(depths.__getitem__, row), default=0) + 1)
            self.batches.setdefault((depths[known], kind), {})[known] = row
        return known


def pack(value: object) -> bytes:
    numbering = _Numbering()
    root, scalars = numbering.number(value), numbering.scalars
    ordered = sorted(numbering.batches.items())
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
