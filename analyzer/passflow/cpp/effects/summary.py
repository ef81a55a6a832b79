"""What one function does, in terms of its parameters. A summary is plain data, and is cached.

Functions are named by id, and lines count from the line of a function's name.
"""

from __future__ import annotations

from collections.abc import Collection
from typing import Literal

from passflow.cpp.effects.symbolic import Expr, Param, Var
from passflow.cpp.facts import Record
from passflow.model import Effect, Mode

Trail = tuple[tuple[int, int], ...]
"""Calls that lead on into a callee: each function, and the line of its call in the one before."""

ALWAYS = 0
"""The guard of a function's body."""
NEVER = -1


class Origin(Record, frozen=True, tag=20):
    """The value of a field, or with a `key` of an attribute."""

    state: str
    key: Expr | None = None


class PartWrite(Record, frozen=True, tag=21):
    """A field was set in a part. That is a write once the part is stored in the IR."""

    state: str
    effect: Effect
    function: int
    """Where a client does it; 0 as long as only the library is involved."""
    line: int


Source = Origin | PartWrite | Param | Var | Literal["computed", "null", "constant"]
"""Where a value comes from. This, and not its `Expr`, tells a copy from something new."""


def only_erases(sources: Collection[Source]) -> bool:
    """Whether to store such a value is only to take something out, if from deep inside."""
    return "null" in sources and all(
        source == "null" or (type(source) is PartWrite and source.effect == "remove")
        for source in sources
    )


class Guard(Record, frozen=True):
    """One test on the way to a line. `parent` is the test before it."""

    parent: int
    kind: Literal["test", "check", "loop"]
    """A check is a test whose failure fails the function: it selects nothing."""
    test: Expr | None = None
    """What is true here."""
    text: str = ""
    holds: bool = True
    """Whether `text` is what is true here, rather than its opposite."""
    function: int = 0
    line: int = 0
    states: tuple[Origin, ...] = ()
    """What the test reads."""
    static: int = ALWAYS
    """The nearest guard, itself included, that options or arguments may decide."""
    on_opcode: int = ALWAYS
    """The nearest that tests an opcode."""
    depth: int = 0
    """How many tests lead here."""


class Event(Record, frozen=True):
    """An access. A read of a `part` counts if `sources` show that the part lies in the IR."""

    about: Literal["field", "attribute", "opcode", "option", "part"]
    state: str
    mode: Mode
    effect: Effect
    guard: int
    line: int
    trail: Trail = ()
    key: Expr | None = None
    """Names the attribute, the option or the opcodes."""
    sources: tuple[Source, ...] = ()
    """Of what is written, or of the opcode or part that is read."""
    holder: Expr | None = None
    value: Expr | None = None
    whole: bool = False
    """A write replaces the value. A read indexes by it or follows it as a pointer."""


class Argument(Record, frozen=True):
    index: int
    expr: Expr | None
    sources: tuple[Source, ...] = ()


class Edge(Record, frozen=True):
    """A call, with the arguments that the callee's summary depends on."""

    callee: int
    guard: int
    line: int
    arguments: tuple[Argument, ...] = ()
    bound: bool = True
    """Whether the caller has taken over the callee's lifted events."""
    needs: str = ""
    """The class that must have been built, or in angle brackets passed for a template's type."""
    ignored: bool = False
    """The call is a statement of its own, or its failure is answered with success."""

    def given(self, index: int) -> Expr | None:
        """What it passes for a parameter."""
        return next((each.expr for each in self.arguments if each.index == index), None)


class Store(Record, frozen=True):
    variable: str
    guard: int
    expr: Expr | None
    sources: tuple[Source, ...]
    kind: Literal["adds", "replaces", "initialises"]
    """A constructor initialises a member, in the place of its default."""


class Failure(Record, frozen=True):
    how: Literal["fails", "asserts", "logs"]
    guard: int
    line: int
    message: str
    error_code: str
    violated: int
    """How many of the guards are the violation itself."""


class Gap(Record, frozen=True):
    """A call that is not followed."""

    why: Literal["unread", "missing", "unknown_class", "table", "macro", "lambda"]
    name: str
    line: int
    guard: int


class Span(Record, frozen=True):
    """Lines that run under a guard. The narrowest span around a line counts."""

    first: int
    last: int
    guard: int
    ends: Literal["", "returns", "refuses"] = ""
    test: int = 0
    """The line of the test that selects it."""
    outer: int = ALWAYS
    """The guard before that test."""


class Piece(Record, frozen=True):
    """A piece of the IR that a function returns. Its caller decides whether that is a read."""

    state: str
    trail: Trail
    holder: Expr | None
    key: Expr | None
    is_attribute: bool
    is_part: bool


class TypeName(Record, frozen=True):
    kind: int
    qualified: str
    file: str
    parts: tuple[TypeName, ...]
    pointer: bool


class Result(Record, frozen=True):
    """A value that leaves a function. An int among its sources and targets is one of `pieces`."""

    expr: Expr | None = None
    sources: tuple[Source | int, ...] = ()
    targets: tuple[Param | Var | int, ...] = ()
    type: TypeName | None = None
    """Only where no declaration tells it."""


class Interface(Record, frozen=True):
    """All that a caller's summary depends on."""

    returns: Result = Result()
    outputs: tuple[tuple[int, Result], ...] = ()
    """The parameters that it writes through, and what it stores there."""
    callbacks: tuple[tuple[int, tuple[Result, ...]], ...] = ()
    """The parameters that it calls, and with what."""
    pieces: tuple[Piece, ...] = ()
    reads: tuple[tuple[int, Effect], ...] = ()
    copies: tuple[tuple[int, str], ...] = ()
    """The parameters that it stores in a field, and that field."""
    lifted: tuple[Event, ...] = ()
    """Events that each caller takes over: an accessor's, and those whose key is passed in."""
    failures: tuple[Failure, ...] = ()
    """Likewise, assertions on an attribute whose key is passed in."""
    guards: tuple[Guard, ...] = ()
    """Those of the lifted events and failures."""
    needs: tuple[int, ...] = ()
    """The parameters whose value the rest of the summary depends on."""
    traced: tuple[int, ...] = ()
    """And those whose sources it depends on."""
    remains: bool = True
    """Whether anything is left once a caller has taken over what is lifted."""
    works: bool = True
    """Whether that includes an event, its callees' too."""


class Summary(Record, frozen=True):
    interface: Interface
    guards: tuple[Guard, ...] = ()
    events: tuple[Event, ...] = ()
    edges: tuple[Edge, ...] = ()
    inlined: tuple[tuple[int, int], ...] = ()
    """The callees of which nothing remains, each with its guard."""
    stores: tuple[Store, ...] = ()
    defaults: tuple[tuple[str, tuple[Expr | None, bool]], ...] = ()
    """Each member that it names: its declared value, and whether outsiders may set it."""
    builds: tuple[tuple[str, int], ...] = ()
    """The derived classes that it makes objects of, each with its guard."""
    failures: tuple[Failure, ...] = ()
    gaps: tuple[Gap, ...] = ()
    spans: tuple[Span, ...] = ()
    calls: int = 0
    """How many call sites were followed."""
