"""Why the passes of a report must run in their order, each reason once."""

from collections.abc import Collection, Sequence

from passflow.graph.anti_dependencies import AntiDependency
from passflow.graph.flows import Flow
from passflow.knowledge.report import STRUCTURAL_WRITES
from passflow.model import Fact, Place
from passflow.report import dataflow
from passflow.report.facts import DependencyRule, PassDependency
from passflow.report.ranked import Ranked, in_turn
from passflow.report.transforms import is_its_work
from passflow.report.view import PipelineView
from passflow.report.vocabulary import field_of, is_opcode, meaning

_MOST_REASONS = 5
_MOST_CONSUMERS = 4
_MOST_HAZARDS = 2
_WITHIN_CORE, _WITHIN_REPORT = 6, 2
"""The worth of a link whose two passes the reader has met."""


class OrderReason(Fact, frozen=True):
    """Inferred: one state that `producer` sets, and the dependencies that rest on it."""

    producer: str
    state: str
    write: Place
    needed: bool
    links: Ranked[PassDependency]
    unguarded: tuple[str, ...]
    """Those of the consumers shown that one edit could move before it, with no rule to object."""
    later: tuple[str, ...]
    """Those that a later strategy runs, so that they follow it without any rule."""


def links(view: PipelineView, core: Sequence[str], names: Sequence[str]) -> list[PassDependency]:
    """One for each pair of passes, those within the report first. Each core pass gets its turn."""
    by_pair: dict[tuple[str, str], list[Flow]] = {}
    for flow in dataflow.telling(view, core):
        by_pair.setdefault((flow.producer, flow.consumer), []).append(flow)

    def worth(pair: tuple[str, str]) -> float:
        both = set(pair).issubset
        within = _WITHIN_CORE if both(core) else _WITHIN_REPORT if both(names) else 1
        return within * dataflow.worth(view, by_pair[pair][0])

    lists = []
    for at, name in enumerate(core):
        own = [pair for pair in by_pair if name in pair and set(pair).isdisjoint(core[:at])]
        own.sort(key=worth, reverse=True)
        # What a pass needs matters as much as the eighth pass that needs it.
        lists.append(in_turn([[p for p in own if p[end] == name] for end in (1, 0)]))
    return [view.link_of(by_pair[pair]) for pair in in_turn(lists)]


def reasons(
    view: PipelineView, ranked: Sequence[PassDependency], core: Sequence[str]
) -> Ranked[OrderReason]:
    """What a pass needs, and what later passes read of a core pass's work."""
    groups: dict[tuple[str, str], list[PassDependency]] = {}
    for link in ranked:
        state, is_ours = link.states[0], link.producer in core
        is_its_own = is_ours and (
            is_opcode(state) or not _is_side_effect(view, link.producer, state)
        )
        if link.strength == "needs" or is_its_own or view.everything:
            groups.setdefault((link.producer, state), []).append(link)
    found: list[OrderReason] = []
    for same in groups.values():
        needing = [link for link in same if link.strength == "needs"]
        # Between two core passes, a mere read is worth telling beside the needs of others.
        ours = [x for x in same if x not in needing and (not needing or x.consumer in core)]
        found += [_reason(view, some) for some in (needing, ours) if some]
    # That a later writer's value is read says little once the first writer's has been named.
    firsts = {reason.state: reason for reason in sorted(found, key=lambda r: r.needed)}
    found.sort(key=lambda r: firsts[r.state].needed and firsts[r.state].producer != r.producer)
    return view.cut(found, _MOST_REASONS).sorted(lambda reason: view.time(reason.producer))


def _reason(view: PipelineView, same: Sequence[PassDependency]) -> OrderReason:
    first = same[0]
    best = view.cut(same, _MOST_CONSUMERS).sorted(lambda link: view.time(link.consumer))
    movable = (x for x in best.items if view.share_a_strategy(x.producer, x.consumer))
    unguarded = tuple(link.consumer for link in movable if not link.declared)
    needed = first.strength == "needs"
    consumers = (link.consumer for link in best.items if not link.declared)
    later = tuple(name for name in consumers if name not in unguarded)
    return OrderReason(first.producer, first.states[0], first.write, needed, best, unguarded, later)


def _is_side_effect(view: PipelineView, name: str, state: str) -> bool:
    return not (is_its_work(view, name, state) or field_of(state) in STRUCTURAL_WRITES)


def split_rules(
    rules: Sequence[DependencyRule], core: Collection[str]
) -> tuple[list[DependencyRule], list[DependencyRule]]:
    """Those to tell in full, and those that only say who else requires a core pass."""
    in_full = [r for r in rules if r.owner in core or r.kind == "sequence" or r.broken]
    return in_full, [rule for rule in rules if rule not in in_full]


def hazards(view: PipelineView, core: Sequence[str]) -> Ranked[AntiDependency]:
    """Those that an edit of one strategy can run into without a warning."""

    def tells(found: AntiDependency) -> bool:
        return found.particular and (is_opcode(found.states[0]) or bool(meaning(found.states[0])))

    unguarded = [
        found
        for found in view.hazards
        if (found.first in core or found.second in core)
        and view.share_a_strategy(found.first, found.second)
        and found.second not in view.ruled_after(found.first)
        # Where the rules want the opposite order, it cannot be one that must be kept.
        and found.first not in view.ruled_after(found.second)
    ]
    unguarded.sort(key=lambda found: not tells(found))
    return view.cut(unguarded, min(_MOST_HAZARDS, sum(map(tells, unguarded))))
