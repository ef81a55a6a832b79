"""The answer to a question."""

from collections.abc import Iterable
from typing import Literal

from passflow.model import Fact, Lang, Message, Place

MOST_CORE = 10


class Chosen(Fact, frozen=True):
    """A pass, and why it belongs to the answer."""

    name: str
    role: Literal["core", "context"]
    """A core pass comes from the question, a context pass from the dependencies of core passes."""
    why: Message
    source: Place | None = None
    """The evidence for `why`. None where that is passflow's own summary of the pass."""


class Selection(Fact, frozen=True):
    question: str
    lang: Lang
    passes: tuple[Chosen, ...] = ()
    """Core passes, best first, then context passes. Empty if nothing matches."""
    options: tuple[str, ...] = ()
    """The keys of `Model.options` that the question names."""
    states: tuple[str, ...] = ()
    """The states that the question names, spelt as in `Access.state`."""
    notes: tuple[Message, ...] = ()
    """What the reader should know of how it was read: a mended typo, a pass that never runs."""
    suggestions: tuple[str, ...] = ()
    """Questions to try instead, if nothing matches."""
    arch: str | None = None
    """The architecture that was chosen, or else the one chip that the question names."""

    @property
    def core(self) -> tuple[str, ...]:
        return tuple(chosen.name for chosen in self.passes if chosen.role == "core")

    @property
    def context(self) -> tuple[str, ...]:
        return tuple(chosen.name for chosen in self.passes if chosen.role == "context")


def core(name: str, why: Message, source: Place | None) -> Chosen:
    return Chosen(name, "core", why, source)


def distinct(found: Iterable[Chosen]) -> list[Chosen]:
    """Each pass with its first reason."""
    first: dict[str, Chosen] = {}
    for chosen in found:
        first.setdefault(chosen.name, chosen)
    return list(first.values())
