"""Inferred facts: what each pass's code does to the shared IR, and when."""

from typing import Literal

from passflow.model.basics import Fact, Place
from passflow.model.condition import ALWAYS, Condition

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


class Site(Fact, frozen=True):
    """A further place of an access. Only the conditions of the best few writes list terms."""

    source: Place
    when: Condition = ALWAYS
    created: bool = False
    function: str = ""
    value: str = ""
    """The constant that this line writes, if it is one."""


class Access(Fact, frozen=True):
    """The best of the `sites` where a pass has this effect on this state: one that runs by
    default if there is one, on an object that the pass found if there is one, and the most direct.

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
    when: Condition = ALWAYS
    """The condition of `source`."""
    created: bool = False
    """It happens only to objects that the pass has just created. That rewrites nothing."""
    overwrites: bool = False
    """It replaces the value in objects that the pass found, under no test of the graph."""
    function: str = ""
    """The one that `source` lies in."""
    value: str = ""
    """The constant that `source` writes, if it is one."""
    values: tuple[str, ...] = ()
    """The constants that it writes, if it writes nothing else."""
    opcodes: tuple[str, ...] = ()
    """It happens only under a test for one of these. Empty if some place has no such test."""
    dereferenced: bool = False
    """Somewhere it takes the value as a pointer or an index, where an unset one would crash."""
    others: tuple[Site, ...] = ()
    """The other places, best first. Of a field's reads only a few for each condition."""

    def site_on(self, arch: str | None) -> Site | None:
        """The best place that runs there by default; with no `arch`, anywhere."""
        sites = (
            Site(self.source, self.when, self.created, self.function, self.value),
            *self.others,
        )
        return next((site for site in sites if site.when.is_default(arch)), None)


class Rewrite(Fact, frozen=True):
    """One line's change to which operations the graph holds.

    creates: a new operation with `opcode`. converts: an existing one gets `opcode`.
    deletes: one that the code has tested to have `opcode`; removing dead code is no rewrite.
    """

    action: Literal["creates", "converts", "deletes"]
    opcode: str
    source: Place
    """The line that names the opcode, or that deletes. It may lie outside the passes folder."""
    replaces: tuple[str, ...] = ()
    """For a conversion, the old opcodes, as far as the code tests for them."""
    when: Condition = ALWAYS
    chain: tuple[Call, ...] = ()
    function: str = ""
    """The one that `source` lies in."""
    copied: bool = False
    """The opcode is taken over from an operation that is there already."""


class Refusal(Fact, frozen=True):
    """A place where a pass gives up. Passing on a callee's failure is none."""

    how: Literal["fails", "asserts", "logs"]
    """It returns the failing status; an assertion fails or it throws; or a helper logs an error
    and returns, which its caller may not take for a failure, or is seen to ignore."""
    source: Place
    function: str
    message: str = ""
    """The tree's own words, with their `%s`. A value that is streamed in stands as `{}`."""
    code: str = ""
    """The enumerator of its error code."""
    when: Condition = ALWAYS
    """Its last terms are the violation itself."""
    states: tuple[str, ...] = ()
    """The states that the violated test reads."""
    check: str = ""
    """The pre- or post-check that it belongs to, if the pass's work does not reach it."""
    passes: tuple[str, ...] = ()
    """For a refusal in a general routine, the passes that run it."""


class Branch(Fact, frozen=True):
    """Code that options or the architecture select. Its condition lists no terms.

    If `when.more` is above 0, its own test asks something of the graph too.
    """

    source: Place
    """The test. The branches of one `if` share it."""
    function: str
    first: int
    """The branch's first line."""
    when: Condition
    calls: tuple[Call, ...] = ()
    """The pass's own functions that it calls."""
    ends: Literal["", "returns", "refuses"] = ""
    writes: tuple[str, ...] = ()
    """What it writes, calls included."""
    depth: int = 0
    """How many calls lie between the entry point and `function`."""
    weight: int = 0
    """How many of the pass's own functions it can run."""


class Step(Call, frozen=True):
    """A call that carries a part of a pass's work."""

    definition: Place | None = None
    depth: int = 0
    """How many steps it lies within."""
    when: Condition = ALWAYS
    writes: tuple[str, ...] = ()
    """The states that it writes in objects that were there, opcodes apart."""
    rewrites: tuple[int, ...] = ()
    """Indices into the pass's rewrites."""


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
    """Where the front end originates this state, before any pass."""
    nested: bool = False
    """Whether it is a field of a structure that lies inside another field."""
    back_end: Place | None = None
    """Where code generation reads it, after every pass."""
    aliases: tuple[str, ...] = ()
    """The other constants that hold an attribute's key."""
    holders: tuple[str, ...] = ()
    """For a nested field, the fields that hold its structure, directly or not; nearest first."""


class Embedding(Fact, frozen=True):
    """The work of pass `of` also runs inside another pass, through `call`."""

    of: str
    call: Call
