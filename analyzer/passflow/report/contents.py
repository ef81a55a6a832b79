"""All that a report says."""

from passflow.graph.edges import Edge
from passflow.graph.hazards import Hazard
from passflow.model import Fact, Lang, Message, Option, Place, Text
from passflow.report.description import Description
from passflow.report.facts import (
    Caveats,
    DefUse,
    FlowNode,
    Handover,
    Link,
    Member,
    Observed,
    OptionUse,
    Origin,
    Quote,
    Rule,
    Stop,
    Trial,
)
from passflow.report.ordering import Reason
from passflow.report.pictures import Picture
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
    rules: tuple[Rule, ...]
    edges: tuple[Edge, ...]
    broken_edges: tuple[Edge, ...]
    """Those of `edges` that a strategy does not keep."""
    links: Ranked[Link]
    hazards: Ranked[Hazard]
    """Those of core passes that no rule guards against."""
    data_flow: Ranked[Handover]
    states: Ranked[DefUse]
    value: Ranked[Quote]
    uses: Ranked[Quote]
    dump_options: tuple[Option, ...]
    stops: tuple[Stop, ...]
    caveats: Caveats
    verification: Trial | None
    run: Observed | None
    files: dict[str, Ranked[Place]]
    """For each core pass, the files that hold most of its code."""
    settings: tuple[Option, ...]
    """The options that the user set. Their `default` is the value that was given."""
    terms: dict[str, Text]
    """The terms of art in the core passes' purposes, in passflow's own words."""
    reasons: Ranked[Reason]
    untraced: Ranked[Handover]
    """The data flow without what `states` traces."""
    descriptions: dict[str, Description]
    """Of the core passes that run on a chosen chip; none with declared facts only."""
    pictures: dict[str, Picture]

    @property
    def core(self) -> tuple[Member, ...]:
        return tuple(member for member in self.passes if member.role == "core")

    @property
    def context(self) -> tuple[Member, ...]:
        return tuple(member for member in self.passes if member.role == "context")
