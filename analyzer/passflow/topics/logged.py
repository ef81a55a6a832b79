"""The passes behind a log line that a question quotes."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from passflow.lookup.log_lines import as_template, read_paste
from passflow.model import Message, Place, message
from passflow.model.diagnostics import VALUE, LogStatement
from passflow.model.words import HAN, words
from passflow.topics.corpus import Corpus, Document
from passflow.topics.selection import Chosen, core, distinct

_LOG_MARKS = re.compile(r"[\[\]!]|\b(?:failed|error|invalid|cannot|nullptr)\b", re.IGNORECASE)
_IN_A_ROW = 3
_FEWEST_WORDS = 4
"""A question on any topic shares fewer with some message."""
_QUOTED_WORDS = 6
"""A question that shares so many words with a message quotes it, whatever else it has."""
_MOST_PASSES = 4
_LONGEST_QUOTE = 100


class Logged(NamedTuple):
    passes: list[Chosen]
    is_log: bool
    """Whether the question is that line, so that its other words are values and no topic."""


def logged_by(question: str, corpus: Corpus) -> Logged:
    text = HAN.sub(" ", question)
    # The code itself is better evidence than a log that the docs quote.
    for field in ("message", "docs"):
        documents = dict(_candidates(text, field, corpus))
        paste = read_paste(text, list(documents)) if documents else None
        fitting = [match.statement for match in paste.found] if paste else []
        if found := [each for each in fitting if _shared(each, text) >= _FEWEST_WORDS]:
            chosen = (
                core(name, _why(each, field), each.source)
                for each in found
                for name in documents[each].passes
            )
            is_log = _shared(found[0], text) >= _QUOTED_WORDS or bool(_LOG_MARKS.search(text))
            return Logged(distinct(chosen)[:_MOST_PASSES], is_log)
    return Logged([], False)


def _candidates(text: str, field: str, corpus: Corpus) -> Iterator[tuple[LogStatement, Document]]:
    """The messages with a few of its words in a row. Most questions have none, and cost little."""
    said = words(text)
    starts = range(len(said) - _IN_A_ROW + 1) if len(said) >= _FEWEST_WORDS else ()
    runs = {f" {' '.join(said[at : at + _IN_A_ROW])} ".encode() for at in starts}
    documents = [each for each in corpus.sources if each.field == field]
    everything = b"".join(each.lines.words for each in documents)
    runs = {run for run in runs if run in everything}
    for document in documents:
        lines = document.lines
        if present := [run for run in runs if run in lines.words]:
            for at, row in enumerate(lines.words.split(b"\n")):
                if any(run in row for run in present) and (field == "message" or b" error " in row):
                    place, template = Place(document.file, lines.numbers[at]), lines.texts[at]
                    yield LogStatement(place, place.line, "text", as_template(template)), document


def _shared(statement: LogStatement, text: str) -> int:
    return (Counter(words(statement.text)) & Counter(words(text))).total()


def _why(statement: LogStatement, field: str) -> Message:
    if field == "docs":
        return message("topics.named.logged_docs")
    quote = statement.text.replace(VALUE, "…")
    quote = quote if len(quote) <= _LONGEST_QUOTE else quote[: _LONGEST_QUOTE - 1] + "…"
    return message("topics.named.logged", text=quote)
