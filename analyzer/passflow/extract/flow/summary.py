"""What one function does to the IR, in terms of its parameters."""

from typing import NamedTuple

from passflow.extract.flow.symbols import Function, Named
from passflow.extract.flow.values import NOTHING, Source, Trail, Value, Where
from passflow.model import Effect, Mode, StateKind

# What an event is about.
FIELD, ATTRIBUTE, OPCODE, OPTION, PART, VARIABLE = range(6)


class Event(NamedTuple):
    """An access whose state, or whose effect, may depend on arguments.

    `keys` name the attribute, opcode or option; for a PART they are the object that is read.
    `values` are what a write stores.
    """

    about: int
    state: Source
    mode: Mode
    effect: Effect
    keys: frozenset[Source]
    values: frozenset[Source]


class Site(NamedTuple):
    where: Where | None
    """The innermost place under the passes folder, if one is on the way yet."""
    trail: Trail


AccessKey = tuple[StateKind, Source, Mode, Effect]
"""The state is a name, or for an attribute its Literal."""


class Summary:
    def __init__(self, function: Function) -> None:
        self.function = function
        self.finished = False
        self.accesses: dict[AccessKey, Site] = {}
        self.deferred: dict[Event, Site] = {}
        """Events that each caller completes with its arguments."""
        self.open: dict[Event, Site] = {}
        """Events that depend on what a pass stores in its own variables."""
        self.stores: dict[Source, set[Source]] = {}
        """What the function puts in variables that are not the IR's."""
        self.reads: dict[int, Effect] = {}
        """The parameters that it uses or tests."""
        self.outputs: dict[int, tuple[Source, ...]] = {}
        """The parameters that it writes through, and what it stores there."""
        self.retires: set[int] = set()
        """The parameters whose operation it deletes or gives another opcode."""
        self.returns: Value = NOTHING
        self.calls: dict[Summary, int] = {}
        """Each callee, with the line of its first call."""
        self.overrides: dict[Function, int] = {}
        """Virtual methods that it reaches if a pass builds an object of their class."""
        self.builds: set[Named] = set()
        self.call_count = 0
        self.unresolved: dict[int, str] = {}
