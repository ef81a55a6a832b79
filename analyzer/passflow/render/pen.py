"""Words, names and citations in one language, as Markdown or as plain text.

What a pen returns is markup. Whatever else is put into it is escaped on the way.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, Self

from markupsafe import Markup
from msgspec import Struct, structs

from passflow.model import Lang, Message, Place, Related, Text
from passflow.render import escape
from passflow.render.wording import word, wording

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


class Pen:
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
        self._words = {key: text for book in books for key, text in wording(lang, book).items()}
        self._short = short_names(set(_files_in(about)))
        self._cited: set[str] = set()

    def t(self, key: str, /, **values: object) -> Markup:
        """A phrase. With `n` of 1, its `_one` form if the language has one."""
        phrase = self._words.get(f"{key}_one") if values.get("n") == 1 else None
        filled = {name: self.text(value) for name, value in values.items()}
        return self.markup((phrase or self._words[key]).format_map(filled))

    def text(self, value: object) -> Markup:
        if isinstance(value, Text):
            value = value.say(self.lang)
        elif isinstance(value, Message):
            value = word(value, self.lang)
        return self.markup.escape(f"{value:,}" if type(value) is int else value)

    def code(self, text: str) -> Markup:
        return self.markup(
            escape.line(text) if self.markup is Plain else escape.markdown_code(text)
        )

    def join(self, items: Iterable[object], separator: str = "list", more: int = 0) -> Markup:
        """`separator` is a key of the wording's `join` table. Empty items are left out."""
        joined = self.t(f"join.{separator}").join(self.text(item) for item in items if item)
        return self.t("cut.more", items=joined, n=more) if more else joined

    def name(self, name: str) -> Markup:
        """A pass."""
        return self._linked(self.text(name), self.links.pass_(name))

    def names(self, names: Iterable[str], separator: str = "list", most: int = 0) -> Markup:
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
        return self.t("join.aside", main=claim, aside=where) if where else self.text(claim)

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
        elif isinstance(value, Struct):
            pending += structs.astuple(value)
        elif isinstance(value, tuple | list):
            pending += value
        elif isinstance(value, dict):
            pending += value.values()
