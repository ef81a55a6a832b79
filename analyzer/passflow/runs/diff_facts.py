"""What one pass did to one function's graph."""

from typing import Literal

from passflow.model import Fact, Message, Place
from passflow.model.flow import Rewrite
from passflow.runs.facts import DumpChange, MatchKind

NodeKind = Literal["op", "tensor"]
EditKind = Literal["created", "deleted", "converted", "changed"]
"""*converted*: an operation keeps its id and gets another opcode. *changed*: only fields differ."""
DumpNodeState = EditKind | Literal["same"]
PassStatus = Literal["changed", "idle", "skipped", "failed", "unreadable"]


class DumpNode(Fact, frozen=True, omit_defaults=True):
    """An operation or a tensor, on one side of a pass."""

    kind: NodeKind
    id: int
    """Its magic, as logs print it."""
    label: str
    """An opcode, or a tensor's name, type, shape and memory: `x BF16 [32,128] DEVICE_DDR`."""
    state: DumpNodeState = "same"
    opcode: str = ""
    inputs: tuple[int, ...] = ()
    """Tensors. In a hunk, only those that are on the same side of it."""
    outputs: tuple[int, ...] = ()
    hidden: int = 0
    """How many more operands it has."""
    follows: int | None = None
    """The operation just before it in the list, where either of the two has no operands."""
    script: Place | None = None
    """The line of the user's kernel that it comes from. This is no place in the tree."""


class FieldChange(Fact, frozen=True, omit_defaults=True):
    """None stands for unset. A long value is cut down to where the two differ."""

    name: str
    before: str | None
    after: str | None
    source: Place | None = None
    """A line of the pass that can write this field."""
    match: MatchKind = "none"
    lines: int = 0
    """How many of its lines can, `source` being the likeliest."""
    others: tuple[Place, ...] = ()
    """The rest of them."""


class NodeEdit(Fact, frozen=True, omit_defaults=True):
    """What a pass did to one operation or tensor."""

    action: EditKind
    kind: NodeKind
    id: int
    opcode: str = ""
    was: str = ""
    """The opcode before a conversion."""
    fields: tuple[FieldChange, ...] = ()
    source: Place | None = None
    """A line that can create, delete or convert such an operation. Dumps do not say which did."""
    match: MatchKind = "none"
    rule: Rewrite | None = None
    """The rewrite at `source`. Where others fit as well, with only the tests that they share."""
    lines: int = 0
    others: tuple[Place, ...] = ()


class Hunk(Fact, frozen=True):
    """A few connected edits with their surroundings, small enough to draw."""

    function: str
    """The function itself, or its root or one of its leaves."""
    before: tuple[DumpNode, ...]
    after: tuple[DumpNode, ...]
    edits: tuple[NodeEdit, ...]
    alike: int = 1
    """How many hunks of the pass make the same kinds of edit. 0 in all but the first of them."""


class PassDiff(Fact, frozen=True):
    name: str
    index: int
    function: str
    status: PassStatus
    microseconds: int | None = None
    operations: tuple[int, int] = (0, 0)
    """How many there are before and after: in the leaves, once there are leaves."""
    changes: tuple[DumpChange, ...] = ()
    """The edits, counted by opcode and field."""
    reordered: int = 0
    """How many operations have moved in their function's list."""
    hunks: tuple[Hunk, ...] = ()
    """The most telling first. Every edit is in exactly one."""
    problem: Message | None = None
    """Which dump is unreadable, and why."""
