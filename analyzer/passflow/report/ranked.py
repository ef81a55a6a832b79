"""A list that has been ranked and cut."""

from collections.abc import Callable, Iterable, Sequence
from itertools import zip_longest
from typing import Any, Generic, TypeVar

from msgspec import UNSET, UnsetType

from passflow.model import Fact

T = TypeVar("T")
U = TypeVar("U")


class Ranked(Fact, Generic[T], frozen=True):
    """The best of a list, and how many `more` were left out."""

    items: tuple[T, ...] = ()
    more: int = 0
    rest: tuple[T, ...] | UnsetType = UNSET
    """What was left out, for a page on which it can unfold."""

    @classmethod
    def of(cls, ranked: Iterable[T], most: int | None, keep: bool = False) -> "Ranked[T]":
        """The first `most`; all of them for None. With `keep`, the others go into `rest`."""
        every = tuple(ranked)
        kept = every[:most]
        return cls(kept, len(every) - len(kept), every[len(kept) :] if keep else UNSET)

    @classmethod
    def chained(cls, parts: "Iterable[Ranked[T]]") -> "Ranked[T]":
        """The best of each, one after another."""
        every = list(parts)
        rest = tuple(item for part in every for item in part.rest or ())
        items = tuple(item for part in every for item in part.items)
        return cls(items, sum(part.more for part in every), rest or UNSET)

    def first(self, most: int) -> "Ranked[T]":
        """The same, cut shorter."""
        return Ranked(self.items[:most], self.total - len(self.items[:most]))

    def map(self, change: Callable[[T], U]) -> "Ranked[U]":
        rest = tuple(map(change, self.rest)) if self.rest else UNSET
        return Ranked(tuple(map(change, self.items)), self.more, rest)

    def sorted(self, key: Callable[[T], Any]) -> "Ranked[T]":
        """The same choice in another order."""
        rest = tuple(sorted(self.rest, key=key)) if self.rest else UNSET
        return Ranked(tuple(sorted(self.items, key=key)), self.more, rest)

    @property
    def total(self) -> int:
        return len(self.items) + self.more

    def __bool__(self) -> bool:
        return self.total > 0


def in_turn(lists: Sequence[Sequence[T]]) -> list[T]:
    """The first of each list, then the second of each, so that every pass gets its say."""
    return [item for row in zip_longest(*lists) for item in row if item is not None]
