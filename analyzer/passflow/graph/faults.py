"""A requirement that an order leaves unmet, and the passes that are to blame."""

from typing import Literal, NamedTuple

from passflow.graph.schedule import Occurrence
from passflow.model import Access, Place
from passflow.model.flow import Refusal, Rewrite

FaultKind = Literal[
    "unset",
    "stale",
    "rebuilt",
    "removed",
    "unlowered",
    "revived",
    "refused",
    "orphaned",
    "stranded",
]


class PassLine(NamedTuple):
    """A line of a pass."""

    name: str
    site: Access | Rewrite

    @property
    def state(self) -> str:
        return self.site.opcode if isinstance(self.site, Rewrite) else self.site.state


class Fault(NamedTuple):
    """A requirement of `run` that the graph does not meet.

    unset: `provider` has not set the state, or made the opcode. stale, rebuilt: it has, but then
    `culprit` added operations without it, or built the graph anew. removed: `culprit` took it away.
    unlowered: `provider` has not converted the opcode that is refused. revived: it has, but
    `culprit` made more of them. refused: `culprit` made an opcode that is refused.
    orphaned: `culprit` erased operations which `provider` had given to the leaf functions.
    stranded: `culprit` added operations after that, so that no leaf function has them.
    """

    cause: FaultKind
    run: Occurrence
    site: Refusal | Access
    state: str
    provider: PassLine | None = None
    culprit: PassLine | None = None
    certain: bool = True
    """False if a pass in between may have mended it, or the reader may cope."""

    @property
    def key(self) -> tuple[object, ...]:
        """What makes it the same fault in another order."""
        acts = (act and act.name for act in (self.provider, self.culprit))
        return self.cause, self.run, *acts, self.state

    @property
    def is_partial(self) -> bool:
        return self.cause in ("stale", "revived", "stranded")

    @property
    def is_in_check(self) -> bool:
        return isinstance(self.site, Refusal) and bool(self.site.check)

    @property
    def line(self) -> tuple[str, Place]:
        return self.run.name, self.site.source
