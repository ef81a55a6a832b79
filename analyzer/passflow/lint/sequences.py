"""Comparing two orders."""

from collections.abc import Mapping, Sequence


def out_of_place(names: Sequence[str], position: Mapping[str, int]) -> list[str]:
    """The fewest of `names` that must move for the rest to stand as in `position`."""
    runs: list[list[str]] = []
    for name in names:
        before = (run for run in runs if position[run[-1]] < position[name])
        longest: list[str] = max(before, key=len, default=[])
        runs.append([*longest, name])
    steady = set(max(runs, key=len, default=[]))
    return [name for name in names if name not in steady]
