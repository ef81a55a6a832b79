"""The source line of each place, with the word that a finding is about."""

import re
from collections.abc import Iterable
from functools import cache

from msgspec import structs

from passflow.model import Finding, Message, Model, Place
from passflow.model.finding import Excerpt
from passflow.model.message import names_in
from passflow.source.tree import Tree

_WIDEST = 160
_MARGIN = 50
_WORD = re.compile(r"[A-Za-z_]\w+", re.ASCII)


def with_excerpts(findings: Iterable[Finding], tree: Tree, model: Model) -> list[Finding]:
    enumerator = {e.name: key for key, e in model.enumerators.items() if e.name}

    @cache
    def lines(file: str) -> list[str]:
        return (tree.text(file) or "").split("\n")

    def excerpt(place: Place, passes: Iterable[str], *said: Message) -> Excerpt | None:
        if not 0 < place.line <= len(lines(place.file)):
            return None
        named = " ".join(name for part in said for name in names_in(part))
        names = [word for word in _WORD.findall(named) if not word.islower() or "_" in word]
        words = [w for name in (*passes, *names) for w in (enumerator.get(name), name) if w]
        return mark(lines(place.file)[place.line - 1], words)

    return [
        structs.replace(
            found,
            excerpt=excerpt(found.source, found.passes[:1], found.message),
            related=tuple(
                structs.replace(r, excerpt=excerpt(r.place, (), r.label, found.message))
                for r in found.related
            ),
        )
        for found in findings
    ]


def mark(line: str, words: Iterable[str]) -> Excerpt | None:
    """The first of `words` that the line has, or else all of it. A long line is cut around it."""
    line = line.rstrip()
    if not line:
        return None
    hits = (
        re.search(rf"(?:Pass\\?_\d+\\?_|(?<![A-Za-z0-9])){re.escape(word)}(?![A-Za-z0-9])", line)
        for word in words
        if word in line
    )
    hit = next(filter(None, hits), None)
    start, end = hit.span() if hit else (len(line) - len(line.lstrip()), len(line))
    if len(line) > _WIDEST:
        end = min(end, start + _WIDEST - _MARGIN)
        if len(line) > end + _MARGIN:
            line = line[: end + _MARGIN] + "..."
        if start > _MARGIN:
            cut = start - _MARGIN
            line, start, end = "..." + line[cut:], start - cut + 3, end - cut + 3
    return Excerpt(line, start, end)
