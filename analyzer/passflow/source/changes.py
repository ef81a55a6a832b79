"""Which files and lines differ between two trees."""

from collections.abc import Iterable
from difflib import SequenceMatcher
from typing import NamedTuple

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
    before, after = list(was.values()), list(now.values())
    # The matcher is quadratic, and most edits leave most of a file alone.
    head = _shared(before, after)
    tail = _shared(before[head:][::-1], after[head:][::-1])
    before, after = (lines[head : len(lines) - tail] for lines in (before, after))
    numbers = [*now, max(now, default=0) + 1][head:]
    edited = Edited([], [])
    for tag, _, _, start, end in SequenceMatcher(None, before, after).get_opcodes():
        if tag == "delete":
            edited.cuts.append(numbers[start])
        elif tag != "equal":
            edited.written.extend(numbers[start:end])
    return edited


def _numbered(text: str) -> dict[int, str]:
    lines = ("".join(line.split()) for line in text.split("\n"))
    return {number: line for number, line in enumerate(lines, 1) if line}


def _shared(one: list[str], other: list[str]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(one), len(other)))
