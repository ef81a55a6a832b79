"""The values of the evaluator. Each knows where it was written and under which conditions."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Any, TypeVar

from msgspec import Struct, structs

from passflow import limits
from passflow.cpp.preprocess import all_of, negated
from passflow.errors import PassflowError
from passflow.model import Message, Place, Unresolved, message

When = tuple[str, ...]
"""Conditions that must all hold."""


class Value(Struct, eq=False, kw_only=True):
    place: Place
    when: When = ()


class Unknown(Value, eq=False):
    """What could not be evaluated. In a list it stands for any number of items."""

    what: Message | str
    in_place: bool = False
    """It was written as an item, so it says nothing against the other items of its list."""

    @property
    def report(self) -> Unresolved:
        return Unresolved(self.what, self.place)


class Number(Value, eq=False):
    number: int


class String(Value, eq=False):
    text: str
    literal: Place
    """Where the characters stand; `place` follows the value to where it is used."""


class Member(Value, eq=False):
    """An enumerator. It has no number if its enum lacks it."""

    enum: str
    name: str
    number: int | None


class Items(Value, eq=False):
    """Anything in braces: a list, a set, a pair, a struct, or a map as a list of pairs."""

    items: list[Value]
    keyed: bool = False
    """A map or set."""
    ordered_by_key: bool = False


class Cursor(Value, eq=False):
    """An iterator or pointer into `over`."""

    over: Items
    index: int
    step: int = 1
    """-1 for a reverse iterator, 0 for one that appends."""


class Function(Value, eq=False):
    """A lambda with the frame that it captured, or the definitions of a named function."""

    target: Any
    frame: Any = None


V = TypeVar("V", bound=Value)


def joined(*whens: When) -> When:
    return tuple(dict.fromkeys(condition for when in whens for condition in when))


def under(value: V, when: When) -> V:
    return structs.replace(value, when=joined(value.when, when)) if when else value


def opposite(when: When) -> When:
    return (negated(all_of(*when)),)


def copied(value: Value, depth: int = 0) -> Value:
    if not isinstance(value, Items):
        return value
    if depth > limits.NESTING:
        raise RecursionError
    return structs.replace(value, items=[copied(item, depth + 1) for item in value.items])


def number_of(value: Value) -> int | None:
    return value.number if isinstance(value, Number | Member) else None


def identity(value: Value) -> Hashable:
    """Equal for equal values, wherever they were written. None if that cannot be told."""
    if isinstance(value, Member):
        return (value.enum, value.name)
    if isinstance(value, String):
        return value.text
    if isinstance(value, Number):
        return value.number
    if isinstance(value, Items):
        inner = tuple(map(identity, value.items))
        return None if None in inner else inner
    return None


def key_of(item: Value) -> Value:
    return item.items[0] if isinstance(item, Items) and item.items else item


def as_item(value: Value) -> Value:
    return structs.replace(value, in_place=True) if isinstance(value, Unknown) else value


def unknowns(value: Value) -> Iterator[Unknown]:
    if isinstance(value, Unknown):
        yield value
    elif isinstance(value, Items):
        for item in value.items:
            yield from unknowns(item)


def insert(target: Items, index: int, new: Iterable[Value], when: When) -> None:
    target.items[index:index] = [under(copied(item), when) for item in new]
    check_length(len(target.items), target.place)


def check_length(length: int, place: Place) -> None:
    if length > limits.PASSES:
        raise PassflowError(message("cpp.error.too_long", place=place, most=limits.PASSES))


def merged(first: Value, second: Value) -> Value:
    """One value for two alternatives, each already `under` its condition."""
    when = _either(first.when, second.when)
    if isinstance(first, Items) and isinstance(second, Items):
        return structs.replace(first, items=_interleaved(first, second), when=when)
    if identity(first) is not None and identity(first) == identity(second):
        return structs.replace(first, when=when)
    for value in (first, second):
        if isinstance(value, Unknown):
            return value
    condition = all_of(*(first.when or second.when))
    return Unknown(message("cpp.gap.conditional", when=condition), place=first.place)


def _interleaved(first: Items, second: Items) -> list[Value]:
    """Both lists in one: what they share appears once, the rest under its condition."""
    from difflib import SequenceMatcher

    left, right = ([under(item, side.when) for item in side.items] for side in (first, second))
    ours, theirs = ([identity(item) or id(item) for item in side] for side in (left, right))
    found: list[Value] = []
    for tag, a, a_end, b, b_end in SequenceMatcher(
        None, ours, theirs, autojunk=False
    ).get_opcodes():
        if tag == "equal":
            pairs = zip(left[a:a_end], right[b:b_end], strict=True)
            found += [structs.replace(x, when=_either(x.when, y.when)) for x, y in pairs]
        else:
            found += left[a:a_end] + right[b:b_end]
    check_length(len(found), first.place)
    return found


def _either(first: When, second: When) -> When:
    shared = tuple(condition for condition in first if condition in second)
    a, b = (all_of(*(c for c in when if c not in shared)) for when in (first, second))
    if not a or not b or a == negated(b) or b == negated(a):
        return shared
    return (*shared, f"{a} || {b}")
