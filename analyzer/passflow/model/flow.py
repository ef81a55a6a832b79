"""Inferred facts: what each pass's code reads and writes of the shared IR."""

from typing import Literal

from passflow.model.basics import Fact, Place

StateKind = Literal["field", "attribute", "opcode", "config"]
Mode = Literal["read", "write"]
Effect = Literal["originate", "copy", "remove", "use", "test"]
"""What an access does.

A write *originates* a value, *copies* the same state from another object, or *removes* it.
A read *uses* the value, only *tests* for its presence, or takes it only to *copy* it.
"""


class Call(Fact, frozen=True):
    """A call of `function`, made at `source`."""

    function: str
    source: Place


class Access(Fact, frozen=True):
    """The most direct of the `sites` where a pass has this effect on this state.

    `source` is the innermost place under the passes folder. `chain` holds the calls that lead
    from the pass's entry point to the access, into the IR's own accessors too.
    """

    state: str
    kind: StateKind
    mode: Mode
    effect: Effect
    source: Place
    chain: tuple[Call, ...] = ()
    sites: int = 1
    incidental: bool = False
    """Only a general IR routine does it (adding an operation, sorting); the pass never asks."""
    in_check: bool = False
    """Only the pass's pre- or post-check does it."""
    guarded: bool = False
    """The pass uses an attribute, but also tests whether it is there."""


class State(Fact, frozen=True):
    """A piece of shared state, under its C++ name."""

    name: str
    kind: StateKind
    source: Place | None = None
    key: str = ""
    """The string behind an attribute key or option, as dumps and configuration spell it."""
    initial: str = ""
    """A field's initialiser, as written."""
    front_end: Place | None = None
    """A place outside every pass that originates this state."""
    nested: bool = False
    """Whether it is a field of a structure that lies inside another field."""


class Embedding(Fact, frozen=True):
    """The work of pass `of` also runs inside another pass, through `call`."""

    of: str
    call: Call
