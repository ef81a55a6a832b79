"""The statement behind a pasted log line, or behind a piece of one."""

import re
from collections.abc import Iterable, Sequence
from posixpath import basename
from typing import Literal, NamedTuple

from passflow.knowledge import diagnostics as known
from passflow.model import Place
from passflow.model.diagnostics import VALUE, LogStatement

Fit = Literal["words", "values", "similar", "place"]
"""The line has the statement's words and no others; has them with values filled in; has most of
them; or only names its place."""

_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")
_TOKEN = re.compile(rf"{re.escape(VALUE)}|[a-z]+|\d+|[\u4e00-\u9fff]")
_FORMAT = re.compile(known.VALUE)
_PLAIN_WORD = re.compile(r"(?<![\w\[])[A-Za-z]+(?!\w)", re.ASCII)
_BRACKETED = re.compile(r"\[\w+\]|<\w+>")
_PREFIXES = [re.compile(pattern) for pattern in known.PREFIXES]
_LONGEST_LINE = 1000
_MOST_TRIED = 25
"""How many lines of a paste are looked up, from its first error on and from its end back."""
_MOST_TOKENS = 100
_MOST_CANDIDATES = 300
_MUCH_MORE = 1.6
"""A statement that is only similar needs so many times the letters of one that fits."""
_SURE = 5
"""So many words of a statement are no coincidence, whatever else the line has."""
_FEWEST_SHARED = 3
_MOST_OF_IT = 0.7
"""A reworded message keeps this share of its words, and more than the fewest."""


class LogLine(NamedTuple):
    """One line of a log."""

    text: str
    """Its message, without what the logger puts around it."""
    place: Place | None
    """The file's base name and the line, as the log gives them."""
    is_marked: bool
    """Whether it has any part that only a log has."""
    whole: str


class LogMatch(NamedTuple):
    statement: LogStatement
    fit: Fit
    letters: int


class Paste(NamedTuple):
    """Pasted text, and the line of it that says most."""

    text: str
    record: LogLine
    found: list[LogMatch]


def read_paste(text: str, statements: Sequence[LogStatement]) -> Paste | None:
    """The first error causes the rest. Without any, the last line says where it stopped."""
    lines = [line for line in text.splitlines() if line.strip()]
    start = next((at for at, line in enumerate(lines) if re.search(known.FAILURE, line)), None)
    errors = [] if start is None else lines[start : start + _MOST_TRIED]
    tried = (
        Paste(text, record, matches(record, statements))
        for record in map(read_line, (*errors, *reversed(lines[-_MOST_TRIED:])))
        if not (lines[1:] and re.match(known.TRACEBACK, record.whole))
    )
    return next((paste for paste in tried if paste.found), None)


def read_line(line: str) -> LogLine:
    whole = text = _COLOUR.sub("", line[:_LONGEST_LINE]).strip()
    for prefix in _PREFIXES:
        text = prefix.sub("", text, count=1)
    named = re.search(known.PLACE, whole)
    place = Place(named["file"], int(named["line"])) if named else None
    is_marked = text != whole or bool(_BRACKETED.search(text))
    return LogLine(text.strip(), place, is_marked, whole)


def matches(record: LogLine, statements: Sequence[LogStatement]) -> list[LogMatch]:
    """Those that fit best, the likeliest first."""
    asked = _tokens(_FORMAT.sub(" ", record.text))[:_MOST_TOKENS]
    words = [token for token in asked if not token.isdigit()]
    candidates = _candidates(words, statements)
    plain = len(_PLAIN_WORD.findall(record.text))
    found = [m for s in candidates if (m := _aligned(asked, plain, s, record))]
    # "Run pass <%s> failed" leaves nothing of its line unexplained, and "Name failed" does.
    whole = [m for m in found if _overlap(asked, _tokens(m.statement.text), whole=True)[1] > 2]
    found = whole or found
    if not any(_is_sure(match, record) for match in found):
        least = _MUCH_MORE * max((match.letters for match in found), default=0)
        found += [m for s in candidates if (m := _similar(words, s)) and m.letters > least]
    if not found and record.place:
        here = [s for s in statements if is_at(s, record.place) and s.level != "text"]
        found = [
            LogMatch(s, "place", 0) for s in here if not words or can_print(s.text, record.text)
        ]
    if record.place and (in_file := [m for m in found if _in_file(m.statement, record.place)]):
        found = in_file if any(_is_sure(match, record) for match in in_file) else found
    most = max((match.letters for match in found), default=0)
    best = sorted((m for m in found if m.letters == most), key=lambda m: _rank(m, record))
    return [m for m in best if record.place and is_at(m.statement, record.place)] or best


def is_at(statement: LogStatement, place: Place) -> bool:
    return _in_file(statement, place) and statement.source.line <= place.line <= statement.last


def _in_file(statement: LogStatement, place: Place) -> bool:
    return basename(statement.source.file) == basename(place.file)


def can_print(template: str, text: str) -> bool:
    """Whether `text` has all of a message's words: in order, in their case, with their marks."""
    at, pieces = 0, (piece.strip() for piece in _FORMAT.split(template))
    return all((at := text.find(piece, at)) >= 0 for piece in pieces)


def as_template(written: str) -> str:
    """A message with `VALUE` for whatever is filled in."""
    return _FORMAT.sub(VALUE, written)


def _is_sure(match: LogMatch, record: LogLine) -> bool:
    in_file = record.place is not None and _in_file(match.statement, record.place)
    return match.fit == "words" or (match.fit == "values" and in_file)


def _rank(match: LogMatch, record: LogLine) -> tuple[object, ...]:
    statement, place = match.statement, record.place
    same_file = place is not None and _in_file(statement, place)
    return (
        match.fit == "similar",
        not same_file,
        abs(statement.source.line - place.line) if place and same_file else 0,
        not can_print(statement.text, record.text),
        not (statement.code and statement.code in record.whole),
        len(statement.text) > 2 * len(record.text) and record.is_marked,
        statement.level not in ("error", "assertion"),
        sum(map(len, _tokens(statement.text.replace(VALUE, " ")))) > match.letters,
        not statement.source.file.startswith(known.FIRST_SUSPECTS),
    )


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.lower())


def _candidates(words: Iterable[str], statements: Sequence[LogStatement]) -> list[LogStatement]:
    """The statements whose text has the most of these words, for its length and for theirs."""
    distinct = set(words)
    scored = []
    for at, statement in enumerate(statements):
        text = statement.text.lower()
        if shared := sum(len(word) for word in distinct if word in text):
            scored.append((-shared * (1 + shared / len(text)), at))
    return [statements[at] for _, at in sorted(scored)[:_MOST_CANDIDATES]]


def _aligned(
    asked: list[str], plain: int, statement: LogStatement, record: LogLine
) -> LogMatch | None:
    """`plain` counts the line's words that do not look like values."""
    logged = _tokens(statement.text)
    letters, count = _overlap(asked, logged)
    own = sum(token != VALUE and not token.isdigit() for token in logged)
    if count == sum(not token.isdigit() for token in asked) and (count > 1 or count == own):
        return LogMatch(statement, "words", letters)
    in_file = record.place is not None and _in_file(statement, record.place)
    is_whole = count == own and (in_file or (count > 1 and 2 * count >= plain))
    is_most = count > 2 and 3 * count >= 2 * plain
    fits = count and (is_whole or is_most or count >= _SURE)
    return LogMatch(statement, "values", letters) if fits else None


def _overlap(asked: list[str], logged: list[str], whole: bool = False) -> tuple[int, int]:
    """The most letters, and their words, that two texts share when one is laid over the other.

    Either may start or end first. Where they overlap they agree, but that a value is anything.
    With `whole`, all of `asked` lies within the overlap.
    """
    none = (-1, 0)
    row, best = [(0, 0), *[none if whole else (0, 0)] * len(asked)], (0, 0)
    for token in logged:
        previous, row = row, [(0, 0)]
        size, is_word = len(token), not token.isdigit()
        for at, word in enumerate(asked):
            if token == VALUE:
                row.append(max(previous[at + 1], row[at]))
            elif token == word and previous[at] != none:
                row.append((previous[at][0] + size, previous[at][1] + is_word))
            else:
                row.append(none)
        best = max(best, row[-1])
    return best if whole else max(best, *row)


def _similar(words: list[str], statement: LogStatement) -> LogMatch | None:
    """For a message that has been reworded since, or that stands within a question."""
    from difflib import SequenceMatcher

    logged = [t for t in _tokens(statement.text) if t != VALUE and not t.isdigit()]
    if len(set(words) & set(logged)) < _FEWEST_SHARED:
        return None
    blocks = SequenceMatcher(None, words, logged, autojunk=False).get_matching_blocks()
    shared = [word for block in blocks for word in words[block.a : block.a + block.size]]
    in_a_row = max(block.size for block in blocks)
    latin = sum(word.isascii() for word in words)
    is_most = len(shared) >= _MOST_OF_IT * min(len(logged), latin) and len(shared) > _FEWEST_SHARED
    if in_a_row >= _SURE or (in_a_row > 1 and is_most) or in_a_row == latin > 2:
        return LogMatch(statement, "similar", sum(map(len, shared)))
    return None
