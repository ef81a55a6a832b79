"""Words, names and citations in one language, as Markdown or as plain text.

What a formatter returns is markup. Whatever else is put into it is escaped on the way.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from textwrap import indent
from typing import Any, NamedTuple, Self, TypeVar

from markupsafe import Markup
from msgspec import Struct, structs

from passflow.model import Lang, Message, Place, Related, Text
from passflow.model.message import place_in
from passflow.render import escape
from passflow.report.ranked import Ranked
from passflow.report.vocabulary import meaning
from passflow.wording import phrase, pieces

T = TypeVar("T")

_CODE_SPAN = re.compile(r"`([^`]+)`")
_HAN, _STOPS = "\u4e00-\u9fff", "，。；：、（）“”"
_NEEDLESS_BLANK = re.compile(f"(?<=[{_HAN}])\0(?=[{_HAN}])|(?<=[{_STOPS}])\0|\0(?=[{_STOPS}])")
_MOST_OPCODES = 4
_WIDEST_PADDED = 32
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

    With `everything`, no phrase shortens a list. With `footnotes`, a citation is a number.
    With `unfolds`, a list that a phrase shortens keeps its rest for a script to show.
    A path is shortened only so far that no other file of `about` or of `among` ends alike.
    """

    def __init__(
        self,
        lang: Lang,
        about: object = (),
        links: Links | None = None,
        *,
        plain: bool = False,
        everything: bool = False,
        footnotes: bool = False,
        unfolds: bool = False,
        among: Iterable[str] = (),
    ) -> None:
        self.lang = lang
        self.everything = everything
        self.links = links or Links()
        self.markup: type[Markup] = Plain if plain else Markdown
        self._short = short_names({*_files_in(about), *among})
        self.is_plain = plain
        self.unfolds = unfolds
        self._cited: set[str] = set()
        self._introduced: set[str] = set()
        self._footnotes: dict[Place, int] | None = {} if footnotes else None

    def say(self, id: str, /, **values: object) -> Markup:
        """`message` and `word` in one, for a phrase that is markup and whose values may be."""
        filled = {name: self.text(value) for name, value in values.items()}
        text = phrase(id, self.lang, values.get("n") == 1)
        if self.lang != "zh" or not filled:
            return self.markup(text.format_map(filled))
        # Chinese has a blank beside a Latin word, and a value may or may not be one.
        text = text.replace(" {", "\0{").replace("} ", "}\0").format_map(filled)
        return self.markup(_NEEDLESS_BLANK.sub("", text).replace("\0", " "))

    def text(self, value: object) -> Markup:
        """Anything as markup. In a message, a place becomes a citation and `this` becomes code."""
        if isinstance(value, Message):
            return self.markup().join(map(self._piece, pieces(value, self.lang)))
        if isinstance(value, Place):
            return self.place(value)
        if isinstance(value, Text):
            value = value.say(self.lang)
        return self.markup.escape(f"{value:,}" if type(value) is int else value)

    def prose(self, text: Text) -> Markup:
        """Words of ours, in which `this` is code."""
        return self._piece(text.say(self.lang))

    def _piece(self, piece: str | Place) -> Markup:
        if isinstance(piece, Place):
            return self.place(piece)
        if self.is_plain:
            return self._spaced(piece)
        parts = enumerate(_CODE_SPAN.split(piece))
        return self.markup().join(self.code(p) if at % 2 else self._spaced(p) for at, p in parts)

    def _spaced(self, text: str) -> Markup:
        """Escaping trims a text, but a piece of a sentence needs the blanks at its ends."""
        before = " " * text[:1].isspace()
        after = " " * (text[-1:].isspace() and not text.isspace())
        return self.markup(f"{before}{self.markup.escape(text)}{after}")

    def code(self, text: str) -> Markup:
        return self.markup(escape.line(text) if self.is_plain else escape.markdown_code(text))

    def join(self, items: Iterable[object], separator: str = "comma", more: int = 0) -> Markup:
        """`separator` is a key of the common catalogue's table. Empty items are left out."""
        joined = self.say(f"common.separator.{separator}").join(
            self.text(item) for item in items if item
        )
        return self.say("common.list.more", items=joined, n=more) if more else joined

    def clipped(self, items: Iterable[T], most: int) -> Ranked[T]:
        """As many as a phrase has room for."""
        return Ranked.of(items, None if self.everything else most, self.unfolds)

    def opcodes(self, opcodes: Sequence[str]) -> Markup:
        most = _MOST_OPCODES - (len(opcodes) > _MOST_OPCODES)
        return self.some(self.clipped(opcodes, most), self.state)

    def some(
        self, ranked: Ranked[T], each: Callable[[T], object], separator: str = "comma"
    ) -> Markup:
        """A cut list within a sentence. Where it has kept its rest, a script can unfold that."""
        if not ranked.rest:
            if not ranked.items and ranked.more:
                return self.say("report.cut.aside", n=ranked.more)
            return self.join(map(each, ranked.items), separator, ranked.more)
        shown = self.join(map(each, ranked.items), separator)
        with self._out_of_sight():
            rest = self.join(map(each, ranked.rest), separator)
        gap = self.say(f"common.separator.{separator}") if shown else ""
        return self.markup(f'{shown}<span class="rest" data-n="{ranked.more}">{gap}{rest}</span>')

    def block(
        self, ranked: Ranked[T], whole: Callable[[Sequence[T]], object], of: str = "folded"
    ) -> Markup:
        """A cut list as a block of Markdown, which `whole` lays out, and its rest.

        `of` is the key of `report.cut` that counts the rest, where "more" alone would be unclear.
        """
        count = self.say(f"report.cut.{of}", n=ranked.more)
        shown = self.text(whole(ranked.items)) if ranked.items else ""
        if ranked.rest:
            with self._out_of_sight():
                body = whole(ranked.rest)
            rest = self.details(count, body)
        else:
            key = "all_plain" if self.is_plain else "all"
            rest = self.say(f"report.cut.{key}", count=count) if ranked.more else self.markup()
        return self.paragraphs([shown, rest])

    @contextmanager
    def _out_of_sight(self) -> Iterator[None]:
        """A name that is introduced in a folded part is still new to the reader."""
        seen = set(self._introduced)
        yield
        self._introduced = seen

    def paragraphs(self, blocks: Iterable[object]) -> Markup:
        gap = self.markup("\n" if self.is_plain else "\n\n")
        return gap.join(self.text(block) for block in blocks if block)

    def bold(self, text: object) -> Markup:
        return self.text(text) if self.is_plain else self.say("report.join.bold", text=text)

    def labelled(self, label: Markup, body: Markup) -> Markup:
        """A block under a small heading."""
        if self.is_plain:
            return self.markup(f"{label}\n{indent(body, '  ')}")
        return self.paragraphs([self.bold(label), body])

    def table(self, head: Markup, rows: Iterable[Sequence[object]]) -> Markup:
        """`head` has its cells between `|`. Empty columns go. A terminal gets plain lines."""
        cells = [[self.text(cell) for cell in row] for row in rows]
        if self.is_plain:
            return self.bullets(self.say("report.join.colon").join(row) for row in cells)
        columns = zip(head.split("|"), *cells, strict=True)
        filled = ([cell or "–" for cell in column] for column in columns if any(column[1:]))
        return aligned(list(zip(*filled, strict=True)))

    def bullets(self, items: Iterable[object]) -> Markup:
        return self.markup("\n".join(f"- {self.text(item)}" for item in items if item))

    def listing(self, ranked: Ranked[T], each: Callable[[T], object]) -> Markup:
        return self.block(ranked, lambda items: self.bullets(map(each, items)))

    def details(self, summary: Markup, body: object) -> Markup:
        """`summary` is HTML, in which Markdown's escapes do not hold: give it our words only."""
        if self.is_plain:
            return self.labelled(summary, self.text(body))
        return self.markup(
            f"<details markdown>\n<summary>{summary}</summary>\n\n{self.text(body)}\n\n</details>"
        )

    def name(self, name: str) -> Markup:
        """A pass."""
        return self._linked(self.text(name), self.links.pass_(name))

    def names(self, names: Iterable[str], separator: str = "comma", most: int = 0) -> Markup:
        every = list(names)
        kept = every[:most] if most and len(every) > most + 1 and not self.everything else every
        return self.join(map(self.name, kept), separator, len(every) - len(kept))

    def state(self, name: str) -> Markup:
        return self._linked(self.code(name.removeprefix("Opcode::")), self.links.state(name))

    def noun(self, state: str, again: bool = False) -> Markup:
        """A state by what it means. Its C++ name follows the first time, or `again`."""
        if (words := meaning(state)) is None:
            return self.state(state)
        if state in self._introduced and not again:
            return self._linked(self.text(words), self.links.state(state))
        self._introduced.add(state)
        return self.say("report.join.aside", main=words, aside=self.state(state))

    def option(self, key: str) -> Markup:
        return self._linked(self.code(key), self.links.option(key))

    def place(self, place: Place | Related) -> Markup:
        self._cited.add(place.file)
        label = self.code(f"{self._short.get(place.file, place.file)}:{place.line}")
        if self._footnotes is not None:
            return label + self._footnote(place)
        return self._linked(label, self.links.place(Place(place.file, place.line)))

    def file(self, file: str) -> Markup:
        self._cited.add(file)
        label = self.code(self._short.get(file, file))
        return self._linked(label, self.links.place(Place(file, 1)))

    def cited(self, claim: object, *places: Place | Related | None) -> Markup:
        """A claim, followed by those of its places that are known."""
        if self._footnotes is not None:
            marks = (self._footnote(place) for place in dict.fromkeys(places) if place)
            return self.text(claim) + self.markup().join(marks)
        where = self.join(self.place(place) for place in dict.fromkeys(places) if place)
        return self.say("report.join.aside", main=claim, aside=where) if where else self.text(claim)

    def _footnote(self, place: Place | Related) -> Markup:
        numbers = self._footnotes if self._footnotes is not None else {}
        number = numbers.setdefault(Place(place.file, place.line), len(numbers) + 1)
        return self.markup(f"[^{number}]")

    def footnotes(self) -> Markup:
        """The definitions of the footnotes so far, each a full path."""
        return self.markup("\n").join(
            self.markup(f"[^{number}]: ")
            + self._linked(self.code(str(place)), self.links.place(place))
            for place, number in (self._footnotes or {}).items()
        )

    def folders(self) -> dict[str, list[str]]:
        """The base names of the files that were cited so far, by folder."""
        found: dict[str, list[str]] = {}
        for folder, _, name in sorted(file.rpartition("/") for file in self._cited):
            found.setdefault(f"{folder or '.'}/", []).append(name)
        return found

    def _linked(self, label: Markup, url: str | None) -> Markup:
        return self.markup(f"[{label}]({escape.markdown_target(url)})") if url else label


def aligned(rows: Sequence[Sequence[str]]) -> Markdown:
    """Finished cells, the first row the head, as a table that lines up in a terminal too."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [min(max(map(escape.width, c)), _WIDEST_PADDED) for c in zip(*cells, strict=True)]
    widths[-1] = 0  # the longest cells come last, where padding would only make lines wrap
    cells.insert(1, ["-" * max(width, 3) for width in widths])

    def padded(row: list[str]) -> str:
        filled = (c + " " * (w - escape.width(c)) for c, w in zip(row, widths, strict=True))
        return f"| {' | '.join(filled)} |"

    return Markdown("\n".join(map(padded, cells)))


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
