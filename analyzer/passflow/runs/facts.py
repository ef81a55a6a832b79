"""What a real compile did, set against the model."""

from typing import Literal

from passflow.model import Fact, Message, Place
from passflow.model.flow import Refusal

Ending = Literal["complete", "stopped", "failed", "crashed", "cut"]
"""*stopped* is a stage stop. *cut* means that the record ends without saying why."""
ChangeKind = Literal["added", "removed", "first-set", "changed"]
MatchKind = Literal["exact", "general", "none"]
"""How the state flow foresaw a change: by a write to that very state, by a write that names no
state (the pass deletes or copies whatever it meets, or a general IR routine does it), or not."""


class Difference(Fact, frozen=True):
    """Where a run first leaves the tree's order. None stands for the end of the list."""

    index: int
    expected: str | None
    found: str | None
    source: Place
    text: Message


class Order(Fact, frozen=True):
    """A recorded order, set against the effective order that fits it best."""

    strategy: str
    functions: tuple[str, ...]
    count: int
    passes: tuple[str, ...]
    expected: tuple[str, ...]
    arches: tuple[str, ...]
    """Every architecture that fits as well."""
    ending: Ending
    record: Place
    stage: int | None = None
    skipped: tuple[str, ...] = ()
    errors: tuple[str, ...] = ()
    difference: Difference | None = None
    notes: tuple[Message, ...] = ()
    unseen: int = 0
    """How many of `expected` came before the start of the record."""


class Cause(Fact, frozen=True):
    """A pass whose work was missing when another failed."""

    missing: str
    needed_by: str
    """The failed pass, a pass before it, or empty if no dependency is known."""
    evidence: Literal["declared", "inferred", "order"]
    text: Message
    places: tuple[Place, ...] = ()
    states: tuple[str, ...] = ()


class NamedId(Fact, frozen=True):
    """An operation or tensor that an error names, and that the dump before the pass has."""

    kind: Literal["op", "tensor"]
    id: int
    label: str
    written: int | None = None
    """The tensor's memory id, where the error calls it by that."""


class Failure(Fact, frozen=True):
    name: str
    function: str
    """Empty if the log holds errors only."""
    text: Message
    record: Place
    errors: tuple[str, ...]
    causes: tuple[Cause, ...]
    """Likeliest first."""
    refusal: Refusal | None = None
    """The place in the tree that logged the error."""
    ids: tuple[NamedId, ...] = ()


class PassTime(Fact, frozen=True):
    """A pass's time, summed over `runs` functions."""

    name: str
    microseconds: int
    runs: int


class DumpChange(Fact, frozen=True):
    """What the dumps before and after a pass differ in, over all functions."""

    kind: ChangeKind
    subject: str
    """An opcode, or a key such as `tensor.mem_id` or `op.op_attr.IS_CUBE`."""
    count: int
    """How many operations or tensors it concerns."""
    match: MatchKind = "none"
    state: str = ""
    source: Place | None = None
    """The write that foresaw it."""
    lines: int = 0
    """How many lines of the pass make such a write."""
    others: tuple[Place, ...] = ()
    """Those besides `source`."""


class RealRun(Fact, frozen=True):
    """A real compile, read against one tree."""

    agrees: bool
    """Whether the order is the tree's, as far as the record goes."""
    complete: bool
    """Whether the record shows how every compile in it ended."""
    failed_in: str | None
    skipped: tuple[str, ...]
    summary: Message
    arches: tuple[str, ...]
    stage: int | None
    logs: tuple[str, ...]
    dumps: int
    """How many pairs of dumps, before and after a pass, were compared."""
    orders: tuple[Order, ...]
    failures: tuple[Failure, ...]
    times: tuple[PassTime, ...]
    """In order of execution, as are `changes`."""
    changes: dict[str, tuple[DumpChange, ...]]
    """By pass. A pass that was dumped and changed nothing has an empty entry."""
    prediction: Message | None
    """How many of the changes the state flow foresaw."""
    unreadable: tuple[Message, ...]
    """The dumps that were skipped, each with the reason."""
    notes: tuple[Message, ...]
