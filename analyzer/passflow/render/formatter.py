"""Words, names and citations in one language, as Markdown or as plain text.

What a formatter returns is markup. Whatever else is put into it is escaped on the way.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, Self

from markupsafe import Markup
from msgspec import Struct, structs

from passflow.model import Lang, Message, Place, Related, Text
from passflow.model.message import place_in
from passflow.render import escape
from passflow.render.wording import phrase, pieces, wording

_CODE_SPAN = re.compile(r"`([^`]+)`")
_LEAVES = (str, int, type(None))


class Markdown(Markup):
    """Finished Markdown. Its `format`, `join` and `+` escape plain strings."""

    __slots__ = ()

    @classmethod
    def escape(cls, text: Any, /) -> Self:
        return cls(text if isinstance(text, Markup) else escape.markdown(str(text)))


class Plain(Markup):
    """The same for a terminal."""

    __slots__ = ()

    @classmethod
    def escape(cls, text: Any, /) -> Self:
        return cls(text if isinstance(text, Markup) else escape.line(str(text)))


def _nowhere(_: object) -> None:
    return None


class Links(NamedTuple):
    """Where things lead. A function that gives None leaves its subject unlinked."""

    place: Callable[[Place], str | None] = _nowhere
    pass_: Callable[[str], str | None] = _nowhere
    state: Callable[[str], str | None] = _nowhere
    option: Callable[[str], str | None] = _nowhere


class Formatter:
    """`about` is the data of the page: a file gets the shortest name that is unique in it.

    With `everything`, no phrase shortens a list.
    """

    def __init__(
        self,
        lang: Lang,
        about: object = (),
        links: Links | None = None,
        *,
        plain: bool = False,
        everything: bool = False,
        books: tuple[str, ...] = ("report",),
    ) -> None:
        self.lang = lang
        self.everything = everything
        self.links = links or Links()
        self.markup: type[Markup] = Plain if plain else Markdown
        self._books = books
        self._short = short_names(set(_files_in(about)))
        self._cited: set[str] = set()

    def say(self, id: str, /, **values: object) -> Markup:
        """`message` and `word` in one, for a phrase that is markup and whose values may be."""
        filled = {name: self.text(value) for name, value in values.items()}
        return self.markup(phrase(id, self.lang, values.get("n") == 1).format_map(filled))

    def t(self, key: str, /, **values: object) -> Markup:
        """`say` for an id without its catalogue. It goes when its last caller has moved."""
        if key in ("join.list", "join.clause", "join.sentence", "join.arrow"):
            return self.say(f"common.separator.{key[5:].replace('list', 'comma')}")
        book = next(book for book in reversed(self._books) if key in wording(self.lang, book))
        return self.say(f"{book}.{key}", **values)

    def text(self, value: object) -> Markup:
        """Anything as markup. In a message, a place becomes a citation and `this` becomes code."""
        if isinstance(value, Message):
            return self.markup().join(map(self._piece, pieces(value, self.lang)))
        if isinstance(value, Place):
            return self.place(value)
        if isinstance(value, Text):
            value = value.say(self.lang)
        return self.markup.escape(f"{value:,}" if type(value) is int else value)

    def _piece(self, piece: str | Place) -> Markup:
        if isinstance(piece, Place):
            return self.place(piece)
        if self.markup is Plain:
            return self._spaced(piece)
        parts = enumerate(_CODE_SPAN.split(piece))
        return self.markup().join(self.code(p) if at % 2 else self._spaced(p) for at, p in parts)

    def _spaced(self, text: str) -> Markup:
        """Escaping trims a text, but a piece of a sentence needs the blanks at its ends."""
        before = " " * text[:1].isspace()
        after = " " * (text[-1:].isspace() and not text.isspace())
        return self.markup(f"{before}{self.markup.escape(text)}{after}")

    def code(self, text: str) -> Markup:
        return self.markup(
            escape.line(text) if self.markup is Plain else escape.markdown_code(text)
        )

    def join(self, items: Iterable[object], separator: str = "comma", more: int = 0) -> Markup:
        """`separator` is a key of the common catalogue's table. Empty items are left out."""
        separator = "comma" if separator == "list" else separator
        joined = self.say(f"common.separator.{separator}").join(
            self.text(item) for item in items if item
        )
        return self.say("common.list.more", items=joined, n=more) if more else joined

    def name(self, name: str) -> Markup:
        """A pass."""
        return self._linked(self.text(name), self.links.pass_(name))

    def names(self, names: Iterable[str], separator: str = "comma", most: int = 0) -> Markup:
        every = list(names)
        kept = every[:most] if most and len(every) > most + 1 and not self.everything else every
        return self.join(map(self.name, kept), separator, len(every) - len(kept))

    def state(self, name: str) -> Markup:
        return self._linked(self.code(name.removeprefix("Opcode::")), self.links.state(name))

    def option(self, key: str) -> Markup:
        return self._linked(self.code(key), self.links.option(key))

    def place(self, place: Place | Related) -> Markup:
        self._cited.add(place.file)
        label = self.code(f"{self._short.get(place.file, place.file)}:{place.line}")
        return self._linked(label, self.links.place(Place(place.file, place.line)))

    def file(self, file: str) -> Markup:
        self._cited.add(file)
        label = self.code(self._short.get(file, file))
        return self._linked(label, self.links.place(Place(file, 1)))

    def cited(self, claim: object, *places: Place | Related | None) -> Markup:
        """A claim, followed by those of its places that are known."""
        where = self.join(self.place(place) for place in dict.fromkeys(places) if place)
        return self.say("report.join.aside", main=claim, aside=where) if where else self.text(claim)

    def folders(self) -> dict[str, list[str]]:
        """The base names of the files that were cited so far, by folder."""
        found: dict[str, list[str]] = {}
        for folder, _, name in sorted(file.rpartition("/") for file in self._cited):
            found.setdefault(f"{folder or '.'}/", []).append(name)
        return found

    def _linked(self, label: Markup, url: str | None) -> Markup:
        return self.markup(f"[{label}]({escape.markdown_target(url)})") if url else label


def short_names(files: Iterable[str]) -> dict[str, str]:
    """For each path, its shortest tail that no other of them has."""
    tails = {}
    for file in files:
        parts = file.split("/")
        tails[file] = ["/".join(parts[-count:]) for count in range(1, len(parts) + 1)]
    seen = Counter(tail for each in tails.values() for tail in each)
    return {file: next((t for t in each if seen[t] == 1), file) for file, each in tails.items()}


def _files_in(about: object) -> Iterator[str]:
    pending = [about]
    while pending:
        value = pending.pop()
        if isinstance(value, _LEAVES):
            continue
        if isinstance(value, Place | Related):
            yield value.file
        elif isinstance(value, Message) and (place := place_in(value)):
            yield place.file
        elif isinstance(value, Struct):
            pending += structs.astuple(value)
        elif isinstance(value, tuple | list):
            pending += value
        elif isinstance(value, dict):
            pending += value.values()
