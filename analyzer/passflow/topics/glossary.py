"""The glossary: which words of a question mean the same, and which mean nothing."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from passflow.knowledge import prose
from passflow.model.words import HAN, words

TermKey = tuple[str, ...]
"""A term as it is looked up: a stem for each English word, and each Chinese character."""

_SUFFIX = re.compile(r"(?:(?:ation|ion|ment)(?:s|ing|ed|ers?)?|ing|ers?|ed|es|(?<!s)s|e|ly|y)$")
_DOUBLED = re.compile(r"([bdgmnpt])\1$")
_SHORTEST_STEM = 4


class GlossaryEntry(NamedTuple):
    kind: Literal["jargon", "everyday", "setting", "joiner", "filler", "shorthand"]
    forms: tuple[str, ...] = ()
    """The terms of the same meaning; for shorthand, the one phrase that it stands for."""


class Glossary:
    """passflow's glossary, with the user's groups of terms on top."""

    def __init__(self, extra: Iterable[Sequence[str]] = ()) -> None:
        data = prose.table("glossary")
        self.entries: dict[TermKey, GlossaryEntry] = {}
        self._add(data["filler"].split(), GlossaryEntry("filler"))
        self._add(data["joiners"], GlossaryEntry("joiner"))
        self._add(data["setting"], GlossaryEntry("setting"))
        for group in data["everyday"]:
            self._join(group, GlossaryEntry("everyday", tuple(group)))
        for group in data["jargon"]:
            self._join(group, GlossaryEntry("jargon", tuple(group)))
        for short, meaning in data["means"].items():
            # "tiling" has a meaning of its own, which must not take the place of "tile".
            key = key_of(short)
            is_taken = key in self.entries and self.entries[key].kind != "filler"
            self.entries[tuple(units(short)) if is_taken else key] = GlossaryEntry(
                "shorthand", (meaning,)
            )
        for group in extra:
            forms = [unicodedata.normalize("NFKC", form) for form in group if words(form)]
            self._add(forms, self._users_entry(forms))
        self._most_units = max(map(len, self.entries))

    def longest(self, rest: list[str]) -> tuple[int, GlossaryEntry | None]:
        """The longest term that these units start with, and how many of them it takes."""
        head = rest[: self._most_units]
        stems = tuple(map(stem, head))
        for size in range(len(head), 0, -1):
            if entry := self.entries.get(tuple(head[:size])) or self.entries.get(stems[:size]):
                return size, entry
        return 0, None

    @cached_property
    def spellings(self) -> list[str]:
        """Every term that carries a topic."""
        data = prose.table("glossary")
        groups = {e.forms for e in self.entries.values() if e.kind in ("jargon", "everyday")}
        return sorted({*data["means"], *(form for group in groups for form in group)})

    def _add(self, forms: Iterable[str], entry: GlossaryEntry) -> None:
        self.entries.update((key_of(form), entry) for form in forms)

    def _join(self, forms: Iterable[str], entry: GlossaryEntry) -> None:
        """A term that stands in two groups, as 分配 does, finds the terms of both."""
        for key in map(key_of, forms):
            earlier = self.entries.get(key, entry).forms
            self.entries[key] = entry._replace(forms=tuple(dict.fromkeys(earlier + entry.forms)))

    def _users_entry(self, forms: list[str]) -> GlossaryEntry:
        known = [self.entries[key] for key in map(key_of, forms) if key in self.entries]
        if shorthand := [entry for entry in known if entry.kind == "shorthand"]:
            return shorthand[0]
        every = (*forms, *(form for entry in known for form in entry.forms))
        return GlossaryEntry("jargon", tuple(dict.fromkeys(every)))


def units(text: str) -> list[str]:
    """English words in lower case, and Chinese characters one by one."""
    return [unit for word in words(text) for unit in (word if HAN.match(word) else (word,))]


def key_of(text: str) -> TermKey:
    return tuple(map(stem, units(text)))


def stem(word: str) -> str:
    """The start that a word shares with its inflections: `merg` for merging, merges and merge."""
    if len(word) <= _SHORTEST_STEM:
        return word[:-1] if word == "ops" else word
    if word.endswith(("ies", "ied")):
        return stem(word[:-3] + "y")
    cut = _DOUBLED.sub(r"\1", _SUFFIX.sub("", word))
    if len(cut) > _SHORTEST_STEM + 1 and cut.endswith("at"):  # eliminate, elimination
        return cut[:-2]
    if len(cut) >= _SHORTEST_STEM:
        return cut
    # Too little is left of "moving" and "fused", so they go with "move" and "fuse".
    lost_e = word[len(cut) :] in ("es", "ed", "ing") and len(cut) == _SHORTEST_STEM - 1
    return cut + "e" if lost_e else word.removesuffix("s")


def needles(form: str) -> list[bytes]:
    """What to look for in searchable text. A stem matches the start of a word."""
    *before, last = words(form)
    lead = "" if HAN.match((*before, last)[0]) else " "
    head = lead + "".join(f"{word} " for word in before)
    if HAN.match(last):
        return [(head + last).encode()]
    if len(last) < _SHORTEST_STEM:
        return [f"{head}{last} ".encode(), f"{head}{last}s ".encode()]
    start = stem(last)
    return [(head + (start if last.startswith(start) else last)).encode()]
