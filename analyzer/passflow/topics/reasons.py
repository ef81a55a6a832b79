"""Why a pass matches a question's words."""

import re
from typing import get_args

from passflow.model import Message, Model, joined, message
from passflow.topics.corpus import Field, TermMatch
from passflow.topics.keywords import Keyword
from passflow.topics.selection import Chosen, core

_MOST_TERMS = 4
_WEAKEST = 0.3
"""A term with less of the best one's strength did not decide, and is no reason."""


def ranked_reason(name: str, matches: list[tuple[Keyword, TermMatch]], model: Model) -> Chosen:
    """Says where the strongest terms show, and cites the best place other than the name."""
    best = sorted(matches, key=lambda pair: -pair[1].strength)[:_MOST_TERMS]
    best = [pair for pair in best if pair[1].strength >= _WEAKEST * best[0][1].strength]
    shown = [pair for pair in matches if pair in best]  # in the question's order

    by_place: dict[tuple[Field, str], list[Message]] = {}
    for _, match in sorted(shown, key=lambda pair: get_args(Field).index(pair[1].source.field)):
        where = match.source.field, _subject(match)
        by_place.setdefault(where, []).append(_quoted(_as_spelt(match)))
    places = (
        message(f"topics.match.{field}", subject=subject, words=joined(said))
        for (field, subject), said in by_place.items()
    )
    why = message("topics.match.reason", places=joined(places))

    cited = [match.place for _, match in best if match.source.field != "name" and match.place]
    named = any(match.source.field == "name" for _, match in best)
    source = cited[0] if cited else model.passes[name].source if named else None
    return core(name, why, source)


def _subject(match: TermMatch) -> str:
    """The folder, file, option or identifier that has the term."""
    if match.source.field == "file":
        return match.source.file.rpartition("/")[2]
    named = match.source.field in ("folder", "option", "code")
    return match.source.lines.texts[match.row] if named else ""


def _quoted(text: str) -> Message:
    return message("topics.match.term", text=text)


def _as_spelt(match: TermMatch) -> str:
    spaced = r"[\W_]*".join(map(re.escape, match.word.split()))
    spelt = re.search(spaced, match.source.lines.texts[match.row], re.IGNORECASE)
    return spelt[0] if spelt else match.word
