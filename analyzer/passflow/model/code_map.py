"""Facts about single functions and lines. Too many for the model, they are asked for."""

from collections.abc import Sequence
from typing import Protocol

from passflow.model.basics import Fact, Place
from passflow.model.condition import Condition
from passflow.model.flow import Call
from passflow.model.invariant import Invariant, Omission


class Routine(Fact, frozen=True):
    """A function's definition."""

    name: str
    """With its class, without namespaces."""
    source: Place
    first: int
    last: int


class Declared(Fact, frozen=True):
    """A type, an enumerator, a variable or a function's prototype."""

    name: str
    """With its class or its innermost namespace."""
    line: int
    is_function: bool = False


class Reached(Fact, frozen=True):
    """A pass can run a line."""

    name: str
    when: Condition
    """It lists no terms."""
    arches: tuple[str, ...]
    """Those that the pass supports and the condition does not rule out."""
    chain: tuple[Call, ...] = ()
    in_check: bool = False


class CodeMap(Protocol):
    def routine_at(self, place: Place) -> Routine | None: ...

    def routines(self) -> list[Routine]:
        """All that were read: of the passes, the IR, the front end and code generation."""

    def reached(self, places: Sequence[Place], arch: str | None = None) -> list[list[Reached]]:
        """For each line, the passes that can run it. A line in no function stands for its file."""

    def omissions(self, invariant: Invariant, verify: bool = True) -> list[Omission]:
        """The lines that break it. A name that the tree lacks is an error only with `verify`."""
