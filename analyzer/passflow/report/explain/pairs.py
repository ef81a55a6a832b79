"""The answer for two passes: why one runs before the other."""

from itertools import pairwise
from typing import Literal

from msgspec import structs

from passflow.errors import PassflowError
from passflow.graph.anti_dependencies import AntiDependency
from passflow.graph.edges import DeclaredDependency, rule_graph, rule_path
from passflow.graph.flows import Flow
from passflow.graph.states import front_end_passes
from passflow.model import (
    message,
)
from passflow.report.explain.answers import Answer
from passflow.report.facts import (
    Embedded,
    PassDependency,
    Profile,
    Ranked,
)
from passflow.report.profile import profile
from passflow.report.state_flows import is_common
from passflow.report.view import PipelineView

_MOST_FLOWS = 4


PairVerdict = Literal[
    "both", "declared", "inferred", "nothing", "hazard", "contrary", "declared_only", "no_rule"
]
"""What holds the order. The last two are for a model of declared facts."""


class PairAnswer(Answer, frozen=True, tag="pair"):
    """Why `first` runs before `second`. They stand in the order of the compile."""

    first: Profile
    second: Profile
    together: bool
    """Whether one compile runs both."""
    swapped: bool
    """They were asked for the other way round."""
    path: tuple[DeclaredDependency, ...]
    """Declared: a shortest chain of rules from `first` to `second`."""
    contrary: tuple[DeclaredDependency, ...]
    """Declared: a chain of rules that wants the opposite order."""
    flows: Ranked[Flow]
    """Inferred: what `first` hands to `second`."""
    hazard: AntiDependency | None
    """Inferred: what `second` changes after `first` has read it."""
    relay: tuple[PassDependency, ...]
    """Inferred: where it hands over nothing, a chain of needs through other passes."""
    embedded: tuple[Embedded, ...]
    verdict: PairVerdict = "nothing"


def about_pair(view: PipelineView, one: str, other: str) -> PairAnswer:
    if one == other:
        raise PassflowError(message("explain.error.same", name=one))
    first, second = sorted((one, other), key=view.time)
    rules = rule_graph(view.model)
    direct = [d for d in view.dependencies if (d.producer, d.consumer) == (first, second)]
    flows = [flow for dependency in direct for flow in dependency.flows]
    flows.sort(key=lambda flow: (not flow.needed, -view.worth(flow)))
    flows += _overwritten(view, first, second, {flow.state for flow in flows})
    found = PairAnswer(
        profile(view, first),
        profile(view, second),
        together=view.precedes(first, second),
        swapped=first != one,
        path=tuple(rule_path(rules, first, second)),
        contrary=tuple(rule_path(rules, second, first)),
        flows=view.cut(flows, _MOST_FLOWS),
        hazard=next((h for h in view.hazards if (h.first, h.second) == (first, second)), None),
        relay=() if flows else _relay(view, first, second),
        embedded=tuple(e for e in view.embedded if {e.host, e.guest} == {first, second}),
    )
    return structs.replace(found, verdict=_verdict(found, view.model.declared_only))


def _verdict(found: PairAnswer, declared_only: bool) -> PairVerdict:
    inferred = found.flows or found.relay
    if found.path:
        return "declared_only" if declared_only else "both" if inferred else "declared"
    if found.contrary:
        return "contrary"
    if declared_only:
        return "no_rule"
    return "hazard" if found.hazard else "inferred" if inferred else "nothing"


def _overwritten(view: PipelineView, first: str, second: str, known: set[str]) -> list[Flow]:
    """What `first` writes and `second` reads, though a pass between them may write it again."""
    return [
        Flow(state, first, second, use.originators[first], use.readers[second], False, use.weight)
        for state, use in sorted(view.uses.items(), key=lambda pair: -pair[1].weight)
        if first in use.originators and second in use.readers and view.precedes(first, second)
        if state not in known and use.state.kind != "config" and not is_common(use)
        if first not in front_end_passes(view.model)
    ]


def _relay(view: PipelineView, first: str, second: str) -> tuple[PassDependency, ...]:
    import networkx as nx

    needs = {(d.producer, d.consumer): d for d in view.dependencies if d.strength == "needs"}
    try:
        names = nx.shortest_path(nx.DiGraph(list(needs)), first, second)
    except (nx.NetworkXNoPath, nx.NodeNotFound):
        return ()
    return tuple(view.dependency(needs[pair]) for pair in pairwise(names))
