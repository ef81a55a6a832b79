"""What is known of an expression: its type, where its value comes from, and what it aliases.

A value is `(type, sources, targets)`. Assigning to the expression writes its targets.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from passflow.extract.flow.symbols import Function
from passflow.extract.flow.types import A_NUMBER, UNKNOWN, Type
from passflow.model import Effect

Source = Any
"""A Cell, or one of the atoms below, or a Variable: whatever a pass stores in that variable."""
Target = Any
"""A Cell, a Param, a Variable, or a local's slot."""
Value = tuple[Type, tuple[Source, ...], tuple[Target, ...]]

Where = tuple[str, int]
Trail = tuple[tuple[Function, str, int], ...]
"""Calls that lead on into a callee: the function, and the file and line of its call."""

SELF = -1
"""The parameter index of `this`."""


class Cell:
    """A piece of the IR that an expression denotes.

    Whether that is a read, and of what kind, is known only when the value is consumed.
    """

    __slots__ = ("consumed", "is_part", "keys", "line", "owner", "state", "trail")

    def __init__(
        self,
        state: str,
        line: int,
        owner: tuple[Target, ...] = (),
        trail: Trail = (),
        keys: frozenset[Source] | None = None,
        is_part: bool = False,
    ) -> None:
        self.state = state
        self.line = line
        self.owner = owner
        """The variables that hold the entity."""
        self.trail = trail
        self.keys = keys
        """For an entry of an attribute map, the sources of its key."""
        self.is_part = is_part
        self.consumed = False


# Atoms are tuples for speed. `tag` keeps those of different classes unequal.
class Param(NamedTuple):
    position: int
    tag: str = "parameter"


class Opcode(NamedTuple):
    state: str
    tag: str = "opcode"


class Mode(NamedTuple):
    """A member of one of `Symbols.modes`."""

    member: str
    tag: str = "mode"


class Literal(NamedTuple):
    """A string, and the constant that holds it."""

    text: str
    constant: str = ""
    tag: str = "string"


class Origin(NamedTuple):
    """The value of a state, already counted as read. For an attribute, `state` is its key."""

    state: Source
    tag: str = "origin"


class PartWrite(NamedTuple):
    """A field was set in a part. That is a write once the part is stored in the IR."""

    state: str
    effect: Effect
    where: Where | None
    tag: str = "part"


class Is(NamedTuple):
    """A truth value that tells whether the operation in `owner` has one of these opcodes."""

    owner: tuple[Target, ...]
    opcodes: tuple[str, ...]
    when: bool
    tag: str = "is"


class Closure:
    """A lambda. It runs where it is called or handed on."""

    __slots__ = ("ran", "run")

    def __init__(self, run: Callable[[Sequence[Value]], Value]) -> None:
        self.run = run
        self.ran = False


FRESH = "computed"
TRUE, FALSE, NULL = "true", "false", "null"

NOTHING: Value = (A_NUMBER, (), ())
COMPUTED: Value = (A_NUMBER, (FRESH,), ())
OPAQUE: Value = (UNKNOWN, (FRESH,), ())


def merged(first: tuple[Source, ...], second: tuple[Source, ...]) -> tuple[Source, ...]:
    return tuple(dict.fromkeys(first + second)) if first and second else first or second
