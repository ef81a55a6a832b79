"""A recorded order against the tree: its strategy, architecture and stage, and where they part."""

from collections.abc import Sequence
from typing import NamedTuple

from passflow.graph.order import Slot, chosen_arches, effective_order, strategy_order
from passflow.lookup.names import pass_of
from passflow.model import Message, Model, listed, message
from passflow.runs.facts import Difference, Order
from passflow.runs.recorded import Listings, RecordedOrder

# With more gaps than this share, someone chose the passes to dump; they were not disabled.
_MOST_GAPS = 0.25
_PASSES_NAMED = 7


class _Fit(NamedTuple):
    strategy: str
    arch: str
    slots: list[Slot]
    ran: dict[int, str]
    """The recorded passes by index, with the pass at which it was stopped."""
    differs_at: int | None
    score: tuple[int, ...]


def listings_of(model: Model) -> Listings:
    listings: dict[str, frozenset[str]] = {}
    for name, strategy in model.strategies.items():
        for entry in strategy.entries:
            listings[entry.identifier] = listings.get(entry.identifier, frozenset()) | {name}
    return listings


def match_order(model: Model, recorded: RecordedOrder, arch: str | None) -> Order:
    strategies = list(dict.fromkeys((*strategy_order(model), *model.strategies)))
    if recorded.strategy in model.strategies:
        strategies = [recorded.strategy]
    fits = [_fit(model, recorded, s, a) for s in strategies for a in chosen_arches(model, arch)]
    best = max(fits, key=lambda fit: (fit.score, fit.strategy == model.default_strategy))
    equal = [fit for fit in fits if (fit.strategy, fit.score) == (best.strategy, best.score)]
    best = min(equal, key=lambda fit: len(fit.slots))
    expected = [slot.identifier for slot in best.slots]

    last = recorded.passes[-1]
    ending, stage = recorded.ending, None
    if ending == "cut" and expected[-1:] == [last]:
        ending = "complete"
    elif ending not in ("failed", "crashed"):
        stage = _stage(model, recorded, expected)
        ending = "stopped" if stage is not None else ending
    gaps = _disabled_gaps(recorded, expected) if best.differs_at is None else ()
    return Order(
        best.strategy,
        recorded.functions,
        recorded.count,
        recorded.passes,
        tuple(expected),
        tuple(fit.arch for fit in equal),
        ending,
        recorded.source,
        stage,
        recorded.skipped or gaps,
        recorded.errors,
        _difference(model, best),
        tuple(_notes(model, recorded, best, gaps)),
        min(best.ran) if recorded.lost_start else 0,
    )


def _fit(model: Model, recorded: RecordedOrder, strategy: str, arch: str) -> _Fit:
    named = {*recorded.passes, *recorded.planned, recorded.stopped_at}
    # An entry under a condition may be missing from the build.
    slots = [
        slot
        for slot in effective_order(model, strategy, arch)
        if not slot.condition or slot.identifier in named
    ]
    expected = [slot.identifier for slot in slots]
    first = (
        expected.index(recorded.passes[0])
        if recorded.lost_start and recorded.passes[0] in expected
        else 0
    )
    indices = recorded.indices or range(first, first + len(recorded.passes))
    ran = dict(zip(indices, recorded.passes, strict=True))
    if recorded.stopped_at and recorded.stopped_at not in recorded.passes:
        ran[max(ran) + 1] = recorded.stopped_at
    differs_at = next((i for i, name in ran.items() if expected[i : i + 1] != [name]), None)
    ends_early = recorded.ending == "complete" and max(ran) + 1 < len(expected)
    if (
        differs_at is None
        and ends_early
        and (recorded.planned or _stage(model, recorded, expected) is None)
    ):
        differs_at = max(ran) + 1
    score = (
        differs_at is None,
        len(set(recorded.passes).intersection(expected)),
        -len(set(recorded.planned).symmetric_difference(expected)) if recorded.planned else 0,
        differs_at or 0,
    )
    return _Fit(strategy, arch, slots, ran, differs_at, score)


def _stage(model: Model, recorded: RecordedOrder, expected: Sequence[str]) -> int | None:
    """The `compile_stage` that the log names, or else that would end the list just there."""
    last = recorded.passes[-1]
    following = expected[expected.index(last) + 1 :][:1] if last in expected else []
    for stop in model.stage_stops:
        if recorded.stopped_at:
            if stop.identifier == recorded.stopped_at:
                return stop.stage
        elif not recorded.planned and stop.identifier in (following if stop.before else [last]):
            return stop.stage
    return None


def _disabled_gaps(recorded: RecordedOrder, expected: Sequence[str]) -> tuple[str, ...]:
    """A disabled pass keeps its index, leaves no dump, and leaves the graph as it was."""
    if not recorded.indices:
        return ()
    span = recorded.indices[-1] + 1
    if span - len(recorded.indices) > span * _MOST_GAPS:
        return ()
    return tuple(expected[index] for index in recorded.idle)


def _difference(model: Model, fit: _Fit) -> Difference | None:
    index = fit.differs_at
    if index is None:
        return None
    slot = fit.slots[index] if index < len(fit.slots) else None
    expected, found = slot.identifier if slot else None, fit.ran.get(index)
    source = slot.source if slot else model.strategies[fit.strategy].source
    tree = message(
        "runs.difference.tree" if expected else "runs.difference.tree_ended", name=expected or ""
    )
    run = message("runs.difference.run" if found else "runs.difference.run_ended", name=found or "")
    text = message("runs.difference.at", index=index, tree=tree, run=run)
    return Difference(index, expected, found, source, text)


def _notes(
    model: Model, recorded: RecordedOrder, fit: _Fit, gaps: tuple[str, ...]
) -> list[Message]:
    notes = []
    expected = tuple(slot.identifier for slot in fit.slots)
    if recorded.strategy and recorded.strategy != fit.strategy:
        notes.append(
            message("runs.note.unknown_strategy", name=recorded.strategy, nearest=fit.strategy)
        )
    if recorded.lost_start and min(fit.ran) > 0:
        notes.append(message("runs.note.starts_late", name=recorded.passes[0]))
    if gaps:
        notes.append(message("runs.note.taken_as_disabled", names=listed(gaps, _PASSES_NAMED)))
    elif recorded.indices and len(recorded.indices) <= recorded.indices[-1]:
        notes.append(message("runs.note.partly_dumped", n=len(recorded.indices)))
    # A log that is cut short may end within the announcement, but then no pass follows it.
    if fit.differs_at is None and recorded.planned and recorded.planned != expected:
        notes.append(message("runs.note.other_plan", strategy=fit.strategy))
    if fit.differs_at is not None:
        if unresolved := model.strategies[fit.strategy].unresolved:
            notes.append(
                message("runs.note.unresolved", strategy=fit.strategy, place=unresolved[0].source)
            )
        if foreign := [
            name for name in recorded.passes if pass_of(model, name) not in model.passes
        ]:
            notes.append(message("runs.note.foreign", names=listed(foreign, _PASSES_NAMED)))
    return notes
