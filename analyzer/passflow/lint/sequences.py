"""Comparing two orders."""

from collections.abc import Iterable, Mapping, Sequence


def out_of_place(names: Sequence[str], position: Mapping[str, int]) -> list[str]:
    """The fewest of `names` that must move for the rest to stand as in `position`."""
    runs: list[list[str]] = []
    for name in names:
        runs.append([*_longest(run for run in runs if position[run[-1]] < position[name]), name])
    steady = set(_longest(runs))
    return [name for name in names if name not in steady]


def _longest(runs: Iterable[list[str]]) -> list[str]:
    return max(runs, key=len, default=[])
