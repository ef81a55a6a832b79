"""A trace against the tree: which strategy, architecture and stage, and where they part."""

from collections.abc import Sequence
from typing import NamedTuple

from passflow.graph.order import Slot, chosen_arches, effective_order, strategy_order
from passflow.model import Model, Text
from passflow.runs import wording
from passflow.runs.facts import Difference, Order
from passflow.runs.trace import Homes, Trace

# With more gaps than this share, someone chose the passes to dump; they were not disabled.
_MOST_GAPS = 0.25


class _Fit(NamedTuple):
    strategy: str
    arch: str
    slots: list[Slot]
    ran: dict[int, str]
    """The trace's passes by index, with the pass at which it was stopped."""
    differs_at: int | None
    score: tuple[int, ...]


def homes_of(model: Model) -> Homes:
    homes: dict[str, frozenset[str]] = {}
    for name, strategy in model.strategies.items():
        for entry in strategy.entries:
            homes[entry.identifier] = homes.get(entry.identifier, frozenset()) | {name}
    return homes


def pass_of(model: Model, identifier: str) -> str:
    entries = (entry for strategy in model.strategies.values() for entry in strategy.entries)
    return next((entry.name for entry in entries if entry.identifier == identifier), identifier)


def judge(model: Model, trace: Trace, arch: str | None) -> Order:
    strategies = list(dict.fromkeys((*strategy_order(model), *model.strategies)))
    if trace.strategy in model.strategies:
        strategies = [trace.strategy]
    fits = [_fit(model, trace, s, a) for s in strategies for a in chosen_arches(model, arch)]
    best = max(fits, key=lambda fit: (fit.score, fit.strategy == model.default_strategy))
    equal = [fit for fit in fits if (fit.strategy, fit.score) == (best.strategy, best.score)]
    best = min(equal, key=lambda fit: len(fit.slots))
    expected = [slot.identifier for slot in best.slots]

    last = trace.passes[-1]
    ending, stage = trace.ending, None
    if ending == "cut" and expected[-1:] == [last]:
        ending = "complete"
    elif ending not in ("failed", "crashed"):
        stage = _stage(model, trace, expected)
        ending = "stopped" if stage is not None else ending
    gaps = _disabled_gaps(trace, expected) if best.differs_at is None else ()
    return Order(
        best.strategy,
        trace.functions,
        trace.count,
        trace.passes,
        tuple(expected),
        tuple(fit.arch for fit in equal),
        ending,
        trace.source,
        stage,
        trace.skipped or gaps,
        trace.errors,
        _difference(model, best),
        tuple(_notes(model, trace, best, gaps)),
        min(best.ran) if trace.headless else 0,
    )


def _fit(model: Model, trace: Trace, strategy: str, arch: str) -> _Fit:
    named = {*trace.passes, *trace.planned, trace.stopped_at}
    # An entry under a condition may be missing from the build.
    slots = [
        slot
        for slot in effective_order(model, strategy, arch)
        if not slot.condition or slot.identifier in named
    ]
    expected = [slot.identifier for slot in slots]
    first = expected.index(trace.passes[0]) if trace.headless and trace.passes[0] in expected else 0
    indices = trace.indices or range(first, first + len(trace.passes))
    ran = dict(zip(indices, trace.passes, strict=True))
    if trace.stopped_at and trace.stopped_at not in trace.passes:
        ran[max(ran) + 1] = trace.stopped_at
    differs_at = next((i for i, name in ran.items() if expected[i : i + 1] != [name]), None)
    ends_early = trace.ending == "complete" and max(ran) + 1 < len(expected)
    if (
        differs_at is None
        and ends_early
        and (trace.planned or _stage(model, trace, expected) is None)
    ):
        differs_at = max(ran) + 1
    score = (
        differs_at is None,
        len(set(trace.passes).intersection(expected)),
        -len(set(trace.planned).symmetric_difference(expected)) if trace.planned else 0,
        differs_at or 0,
    )
    return _Fit(strategy, arch, slots, ran, differs_at, score)


def _stage(model: Model, trace: Trace, expected: Sequence[str]) -> int | None:
    """The `compile_stage` that the log names, or else that would end the list just there."""
    last = trace.passes[-1]
    following = expected[expected.index(last) + 1 :][:1] if last in expected else []
    for stop in model.stage_stops:
        if trace.stopped_at:
            if stop.identifier == trace.stopped_at:
                return stop.stage
        elif not trace.planned and stop.identifier in (following if stop.before else [last]):
            return stop.stage
    return None


def _disabled_gaps(trace: Trace, expected: Sequence[str]) -> tuple[str, ...]:
    """A disabled pass keeps its index, leaves no dump, and leaves the graph as it was."""
    if not trace.indices:
        return ()
    span = trace.indices[-1] + 1
    if span - len(trace.indices) > span * _MOST_GAPS:
        return ()
    return tuple(expected[index] for index in trace.idle)


def _difference(model: Model, fit: _Fit) -> Difference | None:
    index = fit.differs_at
    if index is None:
        return None
    slot = fit.slots[index] if index < len(fit.slots) else None
    expected, found = slot.identifier if slot else None, fit.ran.get(index)
    source = slot.source if slot else model.strategies[fit.strategy].source
    return Difference(index, expected, found, source, wording.difference(index, expected, found))


def _notes(model: Model, trace: Trace, fit: _Fit, gaps: tuple[str, ...]) -> list[Text]:
    notes = []
    expected = tuple(slot.identifier for slot in fit.slots)
    if trace.strategy and trace.strategy != fit.strategy:
        notes.append(wording.unknown_strategy(trace.strategy, fit.strategy))
    if trace.headless and min(fit.ran) > 0:
        notes.append(wording.starts_late(trace.passes[0]))
    if gaps:
        notes.append(wording.taken_as_disabled(gaps))
    elif trace.indices and len(trace.indices) <= trace.indices[-1]:
        notes.append(wording.partly_dumped(len(trace.indices)))
    # A log that is cut short may end within the announcement, but then no pass follows it.
    if fit.differs_at is None and trace.planned and trace.planned != expected:
        notes.append(wording.other_plan(fit.strategy))
    if fit.differs_at is not None:
        if unresolved := model.strategies[fit.strategy].unresolved:
            notes.append(wording.unresolved_list(fit.strategy, unresolved[0].source))
        if foreign := [name for name in trace.passes if pass_of(model, name) not in model.passes]:
            notes.append(wording.foreign_passes(foreign))
    return notes
