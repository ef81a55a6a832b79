"""Which files and lines differ between two trees."""

from collections.abc import Callable, Iterable
from difflib import SequenceMatcher
from functools import cache
from typing import NamedTuple

from passflow.model import Place
from passflow.source.tree import Tree


class Edited(NamedTuple):
    """Lines of the new text, counted from 1."""

    written: list[int]
    """Those that are new or changed."""
    cuts: list[int]
    """Those before which something was only taken out."""


def changed_files(
    old: Tree, new: Tree, folders: Iterable[str], suffixes: tuple[str, ...]
) -> list[str]:
    """The files of `new` that `old` lacks or has otherwise. Line ends do not count."""
    return [
        path
        for folder in folders
        for path in new.files(folder, suffixes)
        if old.digest(path) != new.digest(path) and old.text(path) != new.text(path)
    ]


def edited_lines(old: str, new: str) -> Edited:
    """Blank lines and the blanks within a line do not count."""
    was, now = _numbered(old), _numbered(new)
    numbers = [*now, max(now, default=0) + 1]
    edited, old_at, new_at = Edited([], []), 0, 0
    for old_start, new_start, length in _alike(list(was.values()), list(now.values())):
        edited.written.extend(numbers[new_at:new_start])
        if new_at == new_start and old_at < old_start:
            edited.cuts.append(numbers[new_start])
        old_at, new_at = old_start + length, new_start + length
    return edited


def line_mover(old: Tree, new: Tree) -> Callable[[Place], Place | None]:
    """Tells where a line of `old` is in `new`, unless it was edited or left its file."""

    @cache
    def lines_of(file: str) -> dict[int, int]:
        was, now = (_numbered(tree.text(file) or "") for tree in (old, new))
        before, after = list(was), list(now)
        runs = _alike(list(was.values()), list(now.values()))
        return {before[a + n]: after[b + n] for a, b, length in runs for n in range(length)}

    def moved(place: Place) -> Place | None:
        if old.digest(place.file) == new.digest(place.file):
            return place
        line = lines_of(place.file).get(place.line)
        return Place(place.file, line) if line else None

    return moved


def _alike(before: list[str], after: list[str]) -> list[tuple[int, int, int]]:
    """The runs of equal lines: where each starts on both sides, and its length."""
    # The matcher is quadratic, and most edits leave most of a file alone.
    head = _shared(before, after)
    tail = _shared(before[head:][::-1], after[head:][::-1])
    old, new = (lines[head : len(lines) - tail] for lines in (before, after))
    inner = SequenceMatcher(None, old, new).get_matching_blocks()[:-1]
    middle = ((head + a, head + b, length) for a, b, length in inner)
    return [(0, 0, head), *middle, (len(before) - tail, len(after) - tail, tail)]


def _numbered(text: str) -> dict[int, str]:
    lines = ("".join(line.split()) for line in text.split("\n"))
    return {number: line for number, line in enumerate(lines, 1) if line}


def _shared(one: list[str], other: list[str]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(one), len(other)))
