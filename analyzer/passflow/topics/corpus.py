"""All the text about each pass, and how strongly a term shows in it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from passflow.graph.option_readers import option_readers
from passflow.knowledge import layout, report
from passflow.model import Model, Place
from passflow.model.prose import DocProse, Lines, Prose, own_purposes
from passflow.model.words import as_lines, searchable
from passflow.topics.glossary import needles
from passflow.topics.ownership import Ownership, unit

Field = Literal[
    "name", "purpose", "summary", "folder", "file", "option", "docs", "code", "comment", "message"
]

# What one match in a short, deliberate text is worth. Long texts count by frequency instead.
_HEADLINES: dict[Field, float] = {
    "name": 1.0,
    "purpose": 0.72,
    "summary": 0.72,
    "folder": 0.6,
    "file": 0.55,
    "option": 0.45,
}
_DOC_WEIGHTS = {"goal": 4.0, "entry": 0.7, "mention": 1.0, "nearby": 0.7}
_BODY = 0.55
"""The most that frequency alone can give."""
_BODY_BONUS = 0.2
"""How much of it is added to a headline's worth."""
_HALF_WAY = 3.0
"""The count that gives half of it, in a pass of average length."""
_LENGTH_MATTERS = 0.6
"""BM25's `b`: 0 would ignore a pass's length, and 1 would divide by it."""
_MESSAGE_WEIGHT = 0.7
"""Log messages repeat themselves, so one counts less than a name or a comment."""
_CLASS_NAME = re.compile(r"[A-Z][A-Za-z0-9]+")
_OTHERS_WORK = re.compile(report.OTHERS_WORK, re.IGNORECASE)
_MOST_OWNERS = 3
_PHRASE_BYTES = 18
"""How far apart two terms of one phrase may start: room for one short word between them."""


class Document(NamedTuple):
    field: Field
    file: str
    """Empty for passflow's own words."""
    lines: Lines
    passes: Sequence[str]
    weight: float = 1.0


class TermMatch(NamedTuple):
    """How strongly a term shows in one pass, from 0 to a little over 1, and where it shows best."""

    strength: float
    source: Document
    needle: bytes

    @property
    def word(self) -> str:
        """The matching words, as the text has them."""
        text = self.source.lines.words
        start = text.find(self.needle)
        end = start + len(self.needle)
        if self.needle[-1:].isalnum():
            end = text.find(b" ", end)
        return text[start:end].decode().strip()

    @property
    def row(self) -> int:
        text = self.source.lines.words
        return text.count(b"\n", 0, text.find(self.needle))

    @property
    def place(self) -> Place | None:
        file = self.source.file
        return Place(file, self.source.lines.numbers[self.row]) if file else None


class Corpus:
    def __init__(self, model: Model, prose: Prose) -> None:
        self.model = model
        self.prose = prose
        self.passes = [name for name, found in model.passes.items() if found.registered]
        self.ownership = Ownership(model, prose.code)
        self.readers = option_readers(model)
        self._matches: dict[tuple[str, ...], dict[str, TermMatch]] = {}

    def occurrences(self, form: str) -> int:
        return sum(map(self._everything.count, needles(form)))

    def matches(self, forms: tuple[str, ...]) -> dict[str, TermMatch]:
        """The passes whose text has any of these forms of one term."""
        if forms not in self._matches:
            self._matches[forms] = self._search(_wanted(forms))
        return self._matches[forms]

    def has_phrase(self, name: str, terms: Sequence[tuple[str, ...]]) -> bool:
        """Whether a purpose of the pass has a form of each term, all close together."""
        patterns = [re.compile(b"|".join(map(re.escape, _wanted(forms)))) for forms in terms]
        reach = _PHRASE_BYTES * (len(terms) - 1)
        for source in self.sources:
            if source.field in ("purpose", "summary") and name in source.passes:
                starts = [[m.start() for m in p.finditer(source.lines.words)] for p in patterns]
                for first in (start for found in starts for start in found):
                    if all(any(0 <= at - first <= reach for at in found) for found in starts):
                        return True
        return False

    def documented(self, option: str) -> dict[str, Place]:
        """The passes that the docs name beside an option and no other, by its key's last part."""
        return {
            name: Place(passage.file, passage.lines.numbers[0])
            for passage in self.prose.passages
            if passage.tie == "mention" and passage.options == (option,)
            for name in passage.passes
            if name in self.passes
        }

    def subjects(self, passage: DocProse) -> list[str]:
        """The registered passes that a passage of the docs is about."""
        if passage.sources:
            files = (f for name in passage.sources for f in self.files_named.get(name, ()))
            return next((o for file in files if len(o := self.ownership.owners(file)) == 1), [])
        named = [name for name in passage.passes if name in self.passes]
        return named or [n for option in passage.options for n in self._readers_of.get(option, ())]

    @cached_property
    def files_named(self) -> dict[str, list[str]]:
        """The files of pass code under each base name."""
        named: dict[str, list[str]] = {}
        classes = (found.source.file for found in self.model.passes.values() if found.class_name)
        for file in dict.fromkeys([*(code.file for code in self.prose.code), *classes]):
            named.setdefault(file.rpartition("/")[2], []).append(file)
        return named

    @cached_property
    def sources(self) -> list[Document]:
        every = (*self._headlines(), *self._code(), *self._docs())
        return [s for s in every if s.lines.words and 0 < len(s.passes) <= _MOST_OWNERS]

    @cached_property
    def _readers_of(self) -> dict[str, list[str]]:
        """The readers of each option; of many, those that the docs single out."""
        readers = {key.rpartition(".")[2]: list(names) for key, names in self.readers.items()}
        return {
            option: names if len(names) <= _MOST_OWNERS else list(self.documented(option))
            for option, names in readers.items()
        }

    @cached_property
    def _everything(self) -> bytes:
        return b"\n".join(source.lines.words for source in self.sources)

    @cached_property
    def _half_way(self) -> dict[str, float]:
        """A long pass needs more mentions than a short one, as in BM25."""
        sizes = dict.fromkeys(self.passes, 0.0)
        for source in self.sources:
            for name in source.passes:
                sizes[name] += len(source.lines.words) / len(source.passes)
        average = sum(sizes.values()) / max(1, len(sizes)) or 1
        return {
            name: _HALF_WAY * (1 + _LENGTH_MATTERS * (size / average - 1))
            for name, size in sizes.items()
        }

    def _search(self, wanted: list[bytes]) -> dict[str, TermMatch]:
        headline: dict[str, TermMatch] = {}
        body: dict[str, TermMatch] = {}
        counts: dict[str, float] = {}
        for needle in wanted:
            for source in self.sources:
                if not (count := source.lines.words.count(needle)):
                    continue
                worth = _HEADLINES.get(source.field)
                amount = count * source.weight / len(source.passes)
                best, match = (headline, worth) if worth else (body, amount)
                for name in source.passes:
                    counts[name] = counts.get(name, 0) + (0 if worth else amount)
                    if name not in best or match > best[name].strength:
                        best[name] = TermMatch(match, source, needle)

        found = {}
        for name, amount in counts.items():
            frequency = amount / (amount + self._half_way[name])
            if name in headline:
                strength = headline[name].strength + _BODY_BONUS * _BODY * frequency
                found[name] = headline[name]._replace(strength=strength)
            else:
                found[name] = body[name]._replace(strength=_BODY * frequency)
        return found

    def _headlines(self) -> Iterator[Document]:
        for name in self.passes:
            found = self.model.passes[name]
            yield _one("name", found.source, name, [name])
            for purpose in found.purposes or own_purposes(name):
                field: Field = "purpose" if purpose.source else "summary"
                # "Prepares for X" does not make a pass an answer to questions on X.
                said = _CLASS_NAME.sub(
                    lambda word: "" if word[0] in self.model.passes else word[0],
                    _OTHERS_WORK.sub("", f"{purpose.text.en} {purpose.text.zh}"),
                )
                yield _one(field, purpose.source, said, [name])
            if found.class_name:
                *folders, base = unit(found.source.file).removeprefix(layout.PASSES).split("/")
                yield _one("file", found.source, base, [name])
                for folder in folders:
                    if folder not in layout.STAGE_FOLDERS:
                        yield _one("folder", found.source, folder, [name])
        for key, passes in self.readers.items():
            option = self.model.options[key]
            said = f"{option.description.en} {option.description.zh}" if option.description else ""
            text = searchable(f"{key.rpartition('.')[2]} {said}".replace("\n", " "))
            lines = Lines((option.source.line,), (key,), text)
            yield Document("option", option.source.file, lines, list(passes))

    def _code(self) -> Iterator[Document]:
        for code in self.prose.code:
            owners = self.ownership.owners(code.file)
            if len(owners) == 1 and not self.ownership.is_home(code.file):
                yield _one("file", Place(code.file, 1), unit(code.file).rpartition("/")[2], owners)
            yield Document("code", code.file, code.names, owners)
            yield Document("comment", code.file, code.comments, owners)
            yield Document("message", code.file, code.messages, owners, _MESSAGE_WEIGHT)

    def _docs(self) -> Iterator[Document]:
        for passage in self.prose.passages:
            subjects = list(dict.fromkeys(self.subjects(passage)))
            yield Document("docs", passage.file, passage.lines, subjects, _DOC_WEIGHTS[passage.tie])


def _one(field: Field, place: Place | None, text: str, passes: Sequence[str]) -> Document:
    return Document(
        field, place.file if place else "", as_lines([(place.line if place else 0, text)]), passes
    )


def _wanted(forms: Iterable[str]) -> list[bytes]:
    """What finds these forms, each once. One Chinese character would find too many other words."""
    distinct = list(dict.fromkeys(n for form in forms if len(form) > 1 for n in needles(form)))
    return [n for n in distinct if not any(other != n and other in n for other in distinct)]
