"""A question's plain words as terms to search for."""

import re
from collections.abc import Callable
from typing import Literal, NamedTuple

from passflow import spelling
from passflow.model.words import HAN
from passflow.topics.glossary import Glossary, GlossaryEntry, stem, units

_CLAUSE_END = re.compile(r"[,;、。+&]")
_MOST_UNITS = 120
_MOST_TERMS = 14
_LONE_CHARACTER = 0.5
"""Of a word: most Chinese words have two."""
_ACRONYM_LETTERS = 3
_LONGEST_CHINESE_TERM = 5
_NO_TYPO = 3
"""A word that the tree has so often is meant as it is spelt."""


class Keyword(NamedTuple):
    said: str
    """As the question has it."""
    forms: tuple[str, ...]
    kind: Literal["jargon", "everyday", "other"]
    """Other: not in the glossary, but in the tree."""


class Query(NamedTuple):
    terms: list[Keyword]
    parts: list[list[Keyword]]
    """Runs of terms that may be topics of their own: clauses, and shorthand spelt out."""
    foreign: float
    """How many words neither the glossary nor the tree knows."""
    in_setting: bool
    """Whether it speaks of passes or compiling at all."""
    is_chinese: bool
    is_list: bool
    """Whether it joins its parts with a word such as "and", and has hardly a stray word."""
    mended: dict[str, str]


class QueryReader:
    """Reads questions with one glossary. `occurrences` counts a term in the tree's text."""

    def __init__(
        self, glossary: Glossary, occurrences: Callable[[str], int], names: list[str]
    ) -> None:
        self._glossary = glossary
        self._occurrences = occurrences
        self._names = names

    def read(self, text: str) -> Query:
        clauses: list[list[Keyword]] = []
        shorthand: list[list[Keyword]] = []
        mended: dict[str, str] = {}
        kinds: set[str] = set()
        foreign, left = 0.0, _MOST_UNITS
        for piece in _CLAUSE_END.split(text):
            clauses.append([])
            rest = units(piece)[:left]
            left -= len(rest)
            while rest:
                size, entry = self._glossary.longest(rest)
                if size < 2 and (typo := self._typo(rest, entry)):
                    wrong, right = typo
                    mended[_spell(rest[:wrong])] = right
                    rest[:wrong] = units(right)
                    size, entry = self._glossary.longest(rest)
                if entry is None:
                    # Chinese outside the glossary is tried two characters at a time.
                    following, next_entry = self._glossary.longest(rest[1:])
                    is_free = not next_entry or (following == 1 and next_entry.kind == "filler")
                    size = 2 if _is_chinese(rest[:2]) and is_free else 1
                    said = _spell(rest[:size])
                    if len(said) > 1 and self._occurrences(said):
                        clauses[-1].append(Keyword(said, (said,), "other"))
                    else:
                        size = 1
                        foreign += _LONE_CHARACTER if len(rest[0]) == 1 else 1
                elif entry.kind in ("jargon", "everyday"):
                    clauses[-1].append(
                        _term(_spell(rest[:size]), entry.forms, entry.kind == "jargon")
                    )
                elif entry.kind == "shorthand":
                    for topic in entry.forms[0].split(", "):
                        shorthand.append(self._spelt_out(_spell(rest[:size]), topic))
                        clauses[-1] += shorthand[-1]
                elif entry.kind == "joiner":
                    clauses.append([])
                kinds.add(entry.kind if entry else "")
                rest = rest[size:]

        terms = _distinct([term for clause in clauses for term in clause])
        parts = [part for run in clauses + shorthand if (part := _distinct(run)) and part != terms]
        kept = {frozenset(term.forms) for term in terms}
        parts = [part for part in parts if all(frozenset(term.forms) in kept for term in part)]
        is_list = ("joiner" in kinds or "、" in text) and foreign <= 1
        is_chinese = bool(HAN.search(text))
        return Query(terms, parts, foreign, "setting" in kinds, is_chinese, is_list, mended)

    def _spelt_out(self, said: str, meaning: str) -> list[Keyword]:
        # 切图 and CSE are jargon although the words that they stand for are not.
        is_jargon = bool(HAN.match(said)) or len(said) == _ACRONYM_LETTERS
        entries = (self._glossary.entries[(stem(word),)] for word in meaning.split())
        return [_term(said, entry.forms, is_jargon) for entry in entries]

    def _typo(self, rest: list[str], entry: GlossaryEntry | None) -> tuple[int, str] | None:
        """How many units are misspelt, and the term that they should be."""
        if _is_chinese(rest[:2]):
            if self._glossary.longest(rest[1:])[0] > 1:
                return None
            right = spelling.chinese(
                "".join(rest[:_LONGEST_CHINESE_TERM]), self._glossary.spellings
            )
            if right and not self._occurrences("".join(rest[: len(right)])):
                return len(right), right
        elif entry is None and not HAN.match(rest[0]) and self._occurrences(rest[0]) < _NO_TYPO:
            known = [
                form for form in self._glossary.spellings if form.isascii() and " " not in form
            ]
            if right := spelling.english(rest[0], [*known, *self._names]):
                return 1, right
        return None


def _term(said: str, forms: tuple[str, ...], is_jargon: bool) -> Keyword:
    """Forms in the question's own script come first, so that reasons quote those."""
    ordered = sorted(forms, key=lambda form: form.isascii() != said.isascii())
    return Keyword(said, tuple(ordered), "jargon" if is_jargon else "everyday")


def _is_chinese(pair: list[str]) -> bool:
    return len(pair) == 2 and all(map(HAN.match, pair))


def _spell(run: list[str]) -> str:
    return ("" if any(map(HAN.match, run)) else " ").join(run)


def _distinct(terms: list[Keyword]) -> list[Keyword]:
    by_forms: dict[frozenset[str], Keyword] = {}
    for term in terms:
        by_forms.setdefault(frozenset(term.forms), term)
    known_first = sorted(by_forms.values(), key=lambda term: term.kind == "other")
    return known_first[:_MOST_TERMS]
