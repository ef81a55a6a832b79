"""Each declared entry with its fate on each architecture: what `passflow order` shows."""

from typing import Literal

from passflow.graph.order import (
    Slot,
    arch_groups,
    compile_order,
    effective_order,
    is_disabled,
    stage_stop,
    strategy_order,
)
from passflow.model import Entry, Fact, Model, Place, Stage, StageStop, Unresolved

Dropped = Literal["repeated", "unregistered", "architecture", "stage"]


class LineupRow(Fact, frozen=True):
    entry: Entry
    stage: Stage | None
    indices: dict[str, int]
    """The dump index on each architecture where the entry runs."""
    arches: tuple[str, ...]
    """The architectures that the pass supports; empty means all."""
    disabled: bool
    dropped: Dropped | None
    """Why it runs on none of the chosen architectures."""


class StrategyLineup(Fact, frozen=True):
    name: str
    source: Place
    rows: tuple[LineupRow, ...]
    reached: bool
    """False if the compile stage ends the compile before this strategy."""
    unresolved: tuple[Unresolved, ...]


class Lineup(Fact, frozen=True):
    arch_groups: tuple[tuple[str, ...], ...]
    """The chosen architectures, grouped by the passes that they run."""
    compile_stage: int
    stop: StageStop | None
    strategies: tuple[StrategyLineup, ...]
    other_strategies: tuple[str, ...]
    """Registered, but not shown."""
    effective: dict[str, list[Slot]]
    unresolved: tuple[Unresolved, ...]


def lineup(model: Model, strategy: str | None, arch: str | None, stage: int) -> Lineup:
    """One strategy, or else those of a whole compile, up to that `compile_stage` (0: all)."""
    groups = tuple(arch_groups(model, arch))
    effective = {name: compile_order(model, name, stage) for group in groups for name in group}
    shown = [strategy] if strategy else strategy_order(model)
    reached = strategy_order(model, stage)
    if strategy:
        effective = {name: effective_order(model, strategy, name, stage) for name in effective}
        reached = shown
    stop = stage_stop(model, stage)
    return Lineup(
        groups,
        stage,
        stop,
        tuple(_strategy(model, name, effective, stop, name in reached) for name in shown),
        tuple(name for name in model.strategies if name not in shown),
        effective,
        model.unresolved,
    )


def _strategy(
    model: Model, name: str, effective: dict[str, list[Slot]], stop: StageStop | None, reached: bool
) -> StrategyLineup:
    strategy = model.strategies[name]
    indices: dict[str, dict[str, int]] = {}
    for arch, slots in effective.items():
        for slot in slots:
            if slot.strategy == name:
                indices.setdefault(slot.identifier, {})[arch] = slot.index
    rows, seen = [], set()
    stop_at = next((e for e in strategy.entries if stop and e.identifier == stop.identifier), None)
    is_past_stop = not reached
    for entry in strategy.entries:
        found = model.passes[entry.name]
        dropped: Dropped | None = None
        if is_past_stop and entry.identifier not in indices:
            dropped = "stage"
        elif entry.identifier in seen:
            dropped = "repeated"
        elif not found.registered:
            dropped = "unregistered"
        elif found.arches and effective.keys().isdisjoint(found.arches):
            dropped = "architecture"
        elif entry.identifier not in indices:
            dropped = "stage"
        seen.add(entry.identifier)
        is_past_stop |= entry is stop_at and dropped in (None, "stage")
        own = {} if dropped else indices[entry.identifier]
        disabled = is_disabled(model, name, entry.identifier)
        rows.append(LineupRow(entry, found.stage, own, found.arches, disabled, dropped))
    return StrategyLineup(name, strategy.source, tuple(rows), reached, strategy.unresolved)
