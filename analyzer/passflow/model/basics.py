"""The small values that every other fact is made of."""

from typing import Literal

from msgspec import Struct

Lang = Literal["en", "zh"]


class Fact(Struct, frozen=True, gc=False):
    """The base of all facts. They hold no cycles, so the garbage collector can skip them."""


class Place(Fact, frozen=True, order=True):
    """A path from the tree's root, and a line counted from 1."""

    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Text(Fact, frozen=True):
    """One statement in both languages. Either may be empty when the tree has only the other."""

    en: str
    zh: str = ""

    def say(self, lang: Lang) -> str:
        return (self.zh or self.en) if lang == "zh" else (self.en or self.zh)


class Message(Fact, frozen=True):
    """`id` is `catalogue.table.key`, a phrase of `report_templates/wording/catalogue.*.toml`."""

    id: str
    args: tuple[tuple[str, "str | int | Message | tuple[str | Message, ...]"], ...] = ()


GapPart = Literal["", "default", "rules", "names", "registrations", "body"]
"""What a gap leaves in doubt: which strategy is the default, the dependency rules, the names of
the passes, which passes are registered, or a pass's own code, which is missing or damaged."""


class Unresolved(Fact, frozen=True, omit_defaults=True):
    """Something that passflow could not evaluate, and so makes no claim about."""

    what: Message | str
    """The Python API hands it out worded in English."""
    source: Place
    part: GapPart = ""
    rule: tuple[str, ...] = ()
    """A pass, then those of its prerequisites that may not hold; alone, its sequence may not."""
    positions: tuple[int, ...] = ()
    """If it only stands for more entries of a strategy: how many known ones come before them."""
