"""The configurations that code is evaluated for, all at once: each is one bit of an integer.

For every architecture there is the world of the defaults, and one in which every option is free.
For every value that the code compares an option with there are two more: with the other options
at their defaults, and with them free.
"""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from passflow.cpp.effects.symbolic import ORDERINGS, Const
from passflow.model import Condition, OptionTest
from passflow.model.condition import ALWAYS

FREE = "free"
OTHER = "other"
"""A value that is none of those which the code names."""


class Setting(NamedTuple):
    """An option's value as JSON, or with `length` the size of that."""

    option: str
    value: str
    length: bool = False


class Default(NamedTuple):
    option: str
    value: str
    """As JSON."""
    may_be_overruled: bool = False
    """Code sets it under other options, so none of its own values is ever necessary."""


class Worlds:
    def __init__(
        self, arches: Sequence[str], candidates: Mapping[str, Sequence[str]] | None = None
    ) -> None:
        """`candidates` holds the values that matter of each option, its default first."""
        self.arches = arches
        self.asked: dict[str, dict[str, None]] = {}
        """The values that options have been compared with: the next evaluation's candidates."""
        width = max(len(arches), 1)
        self.default = (1 << width) - 1
        self._usual, self._free = self.default, self.default << width
        self._blocks: dict[str, dict[str, tuple[int, int]]] = {}
        shift = 2 * width
        for option, values in (candidates or {}).items():
            for value in _samples(values):
                alone, pinned = self.default << shift, self.default << shift + width
                self._blocks.setdefault(option, {})[value] = alone, pinned
                self._usual, self._free = self._usual | alone, self._free | pinned
                shift += 2 * width
        self.all = (1 << shift) - 1
        column = sum(1 << at for at in range(0, shift, width))
        self.of_arch = {arch: column << at for at, arch in enumerate(arches)}
        self._defaults: dict[str, str] = {}
        self._conditions = {self.all: ALWAYS}

    def values_of(self, option: str, default: str, may_be_overruled: bool) -> dict[Setting, int]:
        self._defaults[option] = default
        blocks = self._blocks.get(option, {})
        own = {Setting(option, value): alone | pinned for value, (alone, pinned) in blocks.items()}
        others = ~sum(own.values())
        usual = Setting(option, default)
        own[usual] = own.get(usual, 0) | self._usual & others
        return own | {Setting(option, FREE): self._free & (-1 if may_be_overruled else others)}

    def compare(self, relation: str, setting: Setting, constant: Const) -> bool | None:
        """None if it cannot be told."""
        default = self._defaults[setting.option]
        named = _as_value(constant, _parsed(default), setting.length)
        if named is not None:
            self.asked.setdefault(setting.option, {default: None})[named] = None
        if setting.value in (FREE, OTHER):
            is_excluded = setting.value == OTHER and named in self._blocks[setting.option]
            if is_excluded and setting.length and relation in (">", "<="):
                return relation == ">"
            return False if is_excluded and relation == "==" else None
        value = _parsed(setting.value)
        if setting.length:
            value = len(value) if isinstance(value, str | list | dict) else None
        if isinstance(value, str) and constant.kind == "text":
            return value == constant.value if relation == "==" else None
        if isinstance(value, int) and constant.kind == "number" and isinstance(constant.value, int):
            return (ORDERINGS.get(relation) or int.__eq__)(int(value), constant.value)
        return None

    def preferred(self, worlds: int) -> int:
        """Those of them that say most of how code is reached: the defaults, if they are there."""
        return worlds & self.default or worlds & self._usual or worlds

    def condition(self, worlds: int) -> Condition:
        if worlds not in self._conditions:
            self._conditions[worlds] = self._condition(worlds)
        return self._conditions[worlds]

    def _condition(self, worlds: int) -> Condition:
        off = [arch for arch, own in self.of_arch.items() if not worlds & own & self.default]
        never = [arch for arch in off if not worlds & self.of_arch[arch]]
        where_off = sum(self.of_arch[arch] for arch in off)
        needed: list[OptionTest] = []
        enabling: list[OptionTest] = []
        for option, blocks in self._blocks.items():
            allowed = [value for value, (_, pinned) in blocks.items() if worlds & pinned]
            if 0 < len(allowed) < len(blocks):
                needed += _tests(option, allowed, list(blocks))
            if turns_on := [v for v, (alone, _) in blocks.items() if worlds & alone & where_off]:
                tests = _tests(option, turns_on, list(blocks))
                enabling += tests if len(tests) == 1 else ()
        by_default = bool(worlds & self.default)
        return Condition(by_default, tuple(off), tuple(never), tuple(needed), tuple(enabling))


def _samples(named: Sequence[str]) -> list[str]:
    """Values that between them come out of every comparison with the named ones in every way."""
    if named[0] in ("true", "false"):
        return ["false", "true"]
    if type(_parsed(named[0])) is int:
        return [
            str(n) for n in sorted({int(value) + step for value in named for step in (-1, 0, 1)})
        ]
    return [*named, OTHER]


def _tests(option: str, values: Sequence[str], every: Sequence[str]) -> list[OptionTest]:
    """What says that an option has one of these of its samples. All of them must hold."""
    others = tuple(value for value in every if value not in values)
    if OTHER in every or every[0] == "false":
        return [
            OptionTest(option, others, True)
            if OTHER in values
            else OptionTest(option, tuple(values))
        ]
    inside = every[every.index(values[0]) : every.index(values[-1]) + 1]
    tests = (
        [OptionTest(option, holes, True)]
        if (holes := tuple(v for v in inside if v in others))
        else []
    )
    is_bounded = values[0] != every[0] and values[-1] != every[-1]
    if is_bounded and int(values[-1]) - int(values[0]) < len(inside):
        return [OptionTest(option, tuple(values))]
    if values[0] != every[0]:
        tests.append(OptionTest(option, (values[0],), bound="at_least"))
    if values[-1] != every[-1]:
        tests.append(OptionTest(option, (values[-1],), bound="at_most"))
    return tests


@cache
def _parsed(value: str) -> object:
    return json.loads(value)


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _as_value(constant: Const, default: object, length: bool) -> str | None:
    """The option's value that a comparison with a constant singles out."""
    if length:
        is_sized = isinstance(default, str | list | dict)
        return as_json(type(default)()) if is_sized and constant.value == 0 else None
    if constant.kind == "number" and isinstance(default, int):
        return as_json(bool(constant.value) if isinstance(default, bool) else constant.value)
    return as_json(constant.value) if constant.kind == "text" and isinstance(default, str) else None
