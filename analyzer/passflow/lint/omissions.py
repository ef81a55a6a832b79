"""Which omissions of a tree its base has too, though code is edited, renamed and moved."""

from collections.abc import Callable, Iterable, Sequence
from difflib import SequenceMatcher
from functools import cache
from typing import NamedTuple

from passflow.model.invariant import Omission
from passflow.source.tree import Tree

_STATEMENT_LINES = 6


class Quoted(NamedTuple):
    omission: Omission
    code: str
    """Its statement, without blanks."""

    @property
    def key(self) -> str:
        """What tells it from the others, without a line number."""
        return f"{self.omission.function} {self.code}"


def quoted(omissions: Iterable[Omission], tree: Tree) -> list[Quoted]:
    @cache
    def lines(file: str) -> list[str]:
        return (tree.text(file) or "").split("\n")

    def statement(omission: Omission) -> str:
        file, first = omission.source.file, omission.source.line - 1
        text = "".join("".join(lines(file)[first : first + _STATEMENT_LINES]).split())
        return text.partition(";")[0]

    return [Quoted(omission, statement(omission)) for omission in omissions]


def counterparts(now: Sequence[Quoted], before: Sequence[Quoted]) -> dict[Quoted, Quoted]:
    """For each omission that is not new, the base's. Each of those stands for one only."""
    found: dict[Quoted, Quoted] = {}
    for is_same in _STAGES:
        left = [old for old in before if old not in found.values()]
        pairs = [(new, old) for new in now if new not in found for old in left if is_same(new, old)]
        for new, old in sorted(pairs, key=_likeness, reverse=True):
            if new not in found and old in left:
                found[new] = old
                left.remove(old)
    return found


def new_omissions(
    now: Iterable[Omission], tree: Tree, before: Iterable[Omission], base: Tree
) -> list[Omission]:
    every = quoted(now, tree)
    known = counterparts(every, quoted(before, base))
    return [each.omission for each in every if each not in known]


def _likeness(pair: tuple[Quoted, Quoted]) -> float:
    return SequenceMatcher(None, pair[0].code, pair[1].code, autojunk=False).ratio()


def _is_edited(new: Quoted, old: Quoted) -> bool:
    one, other = new.omission, old.omission
    return (one.function, one.trigger) == (other.function, other.trigger)


def _is_extracted(new: Quoted, old: Quoted) -> bool:
    """It stands in a helper on one side, and in a caller of that helper on the other."""
    one, other = new.omission, old.omission
    return one.trigger == other.trigger and (
        one.function in other.callers or other.function in one.callers
    )


_STAGES: tuple[Callable[[Quoted, Quoted], bool], ...] = (
    lambda new, old: new.key == old.key,
    lambda new, old: new.code == old.code,  # moved, or its function was renamed
    _is_edited,
    _is_extracted,
)
