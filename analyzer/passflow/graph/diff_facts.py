"""The result of comparing two models."""

from typing import Literal

from passflow.graph.diff_behaviours import BehaviourChange
from passflow.model import Fact, Finding, Place, Stage, Unresolved

TreeSide = Literal["old", "new"]

DiffKind = Literal[
    "renamed",
    "added",
    "removed",
    "moved",
    "registered",
    "unregistered",
    "stage",
    "strategy-added",
    "strategy-removed",
    "default-strategy",
    "stage-stop",
    "requires",
    "sequence",
    "platforms",
    "arches",
    "disabled",
    "enabled",
    "option-default",
    "option-added",
    "option-removed",
    "flow-reversed",
    "flow-gained",
    "flow-lost",
]

MARKED: tuple[DiffKind, ...] = ("renamed", "stage", "arches", "disabled", "enabled")
"""Changes to a pass that stays where it is."""


class PipelineChange(Fact, frozen=True):
    """One difference. `subject` is a pass, or else the strategy, stage or option of its kind."""

    kind: DiffKind
    subject: str
    source: Place | None
    """None for the list of architectures, whose place the model does not keep."""
    side: TreeSide = "new"
    """The tree that `source` is in: what is gone has a place only in the old one."""
    strategy: str = ""
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    """The values. For an entry: the pass that it follows, if any. For a flow: the states."""
    from_strategy: str = ""
    """The strategy that a moved pass left, if it is another."""
    others: tuple[str, ...] = ()
    """The passes that a move crosses, that read an option, or that consume a flow; for a pass's
    architectures, the tree's real ones among them."""
    earlier: bool = False
    """A move within one strategy goes towards its start."""
    needed: bool = False
    """The consumer of a flow cannot do without it."""


class DiffRow(Fact, frozen=True):
    """One row of a strategy's two lists, laid side by side."""

    name: str
    fate: Literal["kept", "added", "removed", "arrived", "left"]
    stage: Stage | None


class Size(Fact, frozen=True):
    """How many passes a strategy runs, and how many of them have another dump index now."""

    strategy: str
    arches: tuple[str, ...]
    before: int
    after: int
    renumbered: int


class Diff(Fact, frozen=True):
    changes: tuple[PipelineChange, ...]
    """Options and flows are ranked, the most telling first."""
    violations_gained: tuple[Finding, ...]
    violations_mended: tuple[Finding, ...]
    """Their places are in the old tree."""
    steps: dict[str, tuple[DiffRow, ...]]
    """For each strategy whose list, or a pass in it, changed."""
    sizes: tuple[Size, ...]
    arch: str | None
    declared_only: bool
    unresolved: tuple[Unresolved, ...]
    behaviours: tuple[BehaviourChange, ...] = ()
    """What the passes do differently, the most telling first."""

    @property
    def is_empty(self) -> bool:
        return not any(
            (self.changes, self.violations_gained, self.violations_mended, self.behaviours)
        )
