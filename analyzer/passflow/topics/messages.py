"""The pass behind a pasted log line."""

from typing import NamedTuple

from passflow.model import Place, message
from passflow.model.words import words
from passflow.topics.corpus import Corpus, Document
from passflow.topics.selection import Chosen, core

_RUN = 3
"""So many words in a row make a message a candidate."""
_FEWEST_SHARED = 4
_MOST_WORDS = 80
_MOST_CANDIDATES = 12
_MOST_PASSES = 4
_LONGEST_QUOTE = 100


class _Found(NamedTuple):
    shared: int
    coverage: float
    source: Document
    row: int


def logged_by(question: str, corpus: Corpus) -> tuple[list[Chosen], int]:
    """The passes with a message that the question quotes, and how many words they share."""
    asked = [word for word in words(question) if word.isascii()][:_MOST_WORDS]
    if len(asked) < _FEWEST_SHARED:
        return [], 0
    runs = {" ".join(asked[i : i + _RUN]) for i in range(len(asked) - _RUN + 1)}
    found = []
    for source, row in _candidates([f" {run} ".encode() for run in sorted(runs)], corpus):
        logged = words(source.lines.texts[row])
        shared = _shared(asked, logged)
        coverage = shared / len(logged)
        if shared >= _FEWEST_SHARED and (coverage >= 0.7 or shared >= 0.8 * len(asked)):
            found.append(_Found(shared, coverage, source, row))
    if not found:
        return [], 0

    # The code itself is better evidence than a log that the docs quote.
    found.sort(key=lambda f: (f.source.field != "message", -f.shared, -f.coverage))
    best = [
        f for f in found if (f.shared, f.source.field) == (found[0].shared, found[0].source.field)
    ]
    chosen = [_reason(name, f) for f in best for name in f.source.passes]
    return list({c.name: c for c in reversed(chosen)}.values())[::-1][:_MOST_PASSES], best[0].shared


def _shared(asked: list[str], logged: list[str]) -> int:
    """How many words both have in the same order."""
    from difflib import SequenceMatcher

    blocks = SequenceMatcher(None, asked, logged, autojunk=False).get_matching_blocks()
    return sum(block.size for block in blocks)


def _candidates(runs: list[bytes], corpus: Corpus) -> list[tuple[Document, int]]:
    """The messages that have the most of these runs of words."""
    sources = [s for s in corpus.sources if s.field in ("message", "docs")]
    everything = b"".join(source.lines.words for source in sources)
    runs = [run for run in runs if run in everything]
    rows: list[tuple[int, int, int, Document, int]] = []
    for source in sources:
        if present := [run for run in runs if run in source.lines.words]:
            for row, text in enumerate(source.lines.words.split(b"\n")):
                if (count := sum(run in text for run in present)) and (
                    source.field == "message" or b" error " in text
                ):
                    rows.append((-count, len(text), len(rows), source, row))
    return [(source, row) for *_, source, row in sorted(rows)[:_MOST_CANDIDATES]]


def _reason(name: str, found: _Found) -> Chosen:
    lines = found.source.lines
    place = Place(found.source.file, lines.numbers[found.row])
    if found.source.field == "docs":
        return core(name, message("topics.named.logged_docs"), place)
    quote = lines.texts[found.row]
    quote = quote if len(quote) <= _LONGEST_QUOTE else quote[: _LONGEST_QUOTE - 1] + "…"
    return core(name, message("topics.named.logged", text=quote), place)
