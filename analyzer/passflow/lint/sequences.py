"""Comparing two orders."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

T = TypeVar("T")


def out_of_place(names: Sequence[T], position: Mapping[T, int]) -> list[T]:
    """The fewest of `names` that must move for the rest to stand as in `position`."""
    runs: list[list[T]] = []
    for name in names:
        runs.append([*_longest(run for run in runs if position[run[-1]] < position[name]), name])
    steady = set(_longest(runs))
    return [name for name in names if name not in steady]


def _longest(runs: Iterable[list[T]]) -> list[T]:
    return max(runs, key=len, default=[])
