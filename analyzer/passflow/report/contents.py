"""All that a report says."""

from passflow.graph.anti_dependencies import AntiDependency
from passflow.graph.edges import DeclaredDependency
from passflow.model import Fact, Lang, Message, Option, Place, Text
from passflow.report.description import Description
from passflow.report.facts import (
    Caveats,
    DefUse,
    DependencyRule,
    FanOut,
    FlowNode,
    Member,
    ModelCheck,
    Note,
    Observed,
    OptionUse,
    Origin,
    PassDependency,
    Quote,
    StateFlow,
    Stop,
)
from passflow.report.ordering import OrderReason
from passflow.report.pictures import GraphPicture
from passflow.report.ranked import Ranked


class Report(Fact, frozen=True):
    question: str
    lang: Lang
    origin: Origin
    declared_only: bool
    everything: bool
    """No list was cut."""
    notes: tuple[Message, ...]
    arch_groups: tuple[tuple[str, ...], ...]
    """The chosen architectures, grouped by the passes that they run."""
    scheduled: int
    """How many passes a whole compile has on any of them."""
    lead: str
    """The pass that fits the question best."""
    passes: tuple[Member, ...]
    """In the order of the compile."""
    options: Ranked[OptionUse]
    flow: tuple[FlowNode, ...]
    rules: tuple[DependencyRule, ...]
    edges: tuple[DeclaredDependency, ...]
    broken_edges: tuple[DeclaredDependency, ...]
    """Those of `edges` that a strategy does not keep."""
    links: Ranked[PassDependency]
    hazards: Ranked[AntiDependency]
    """Those of core passes that no rule guards against."""
    data_flow: Ranked[StateFlow]
    states: Ranked[DefUse]
    value: Ranked[Quote]
    uses: Ranked[Quote]
    dump_options: tuple[Option, ...]
    stops: tuple[Stop, ...]
    caveats: Caveats
    verification: ModelCheck | None
    run: Observed | None
    files: dict[str, Ranked[Place]]
    """For each core pass, the files that hold most of its code."""
    settings: tuple[Option, ...]
    """The options that the user set. Their `default` is the value that was given."""
    terms: dict[str, Text]
    """The terms of art in the core passes' purposes and notes, in passflow's own words."""
    reasons: Ranked[OrderReason]
    order_notes: tuple[Note, ...]
    outdated: tuple[str, ...]
    """The core passes that have notes which were written for other code."""
    untraced: Ranked[FanOut]
    """The data flow without what `states` traces."""
    descriptions: dict[str, Description]
    """Of the core passes that run on a chosen chip; none with declared facts only."""
    pictures: dict[str, GraphPicture]

    @property
    def core(self) -> tuple[Member, ...]:
        return tuple(member for member in self.passes if member.role == "core")

    @property
    def last_stop(self) -> Stop | None:
        """The one to tell of: whoever stops earlier misses those passes too."""
        return self.stops[-1] if self.stops else None

    @property
    def pressing_hazards(self) -> tuple[AntiDependency, ...]:
        """Those that deserve the first screen."""
        return tuple(found for found in self.hazards.items if found.particular)

    @property
    def context(self) -> tuple[Member, ...]:
        return tuple(member for member in self.passes if member.role == "context")
