"""What really runs: the pass manager's filters, applied to a declared list."""

from collections.abc import Iterable, Sequence

from msgspec import structs

from passflow.errors import PassflowError, choose
from passflow.knowledge import declared, layout
from passflow.model import Entry, Fact, Model, Override, Place, StageStop, message

ANY_ARCH = "any"
"""Stands in for the architectures of a tree that declares none."""


class Slot(Fact, frozen=True):
    """An entry that survives the filters, with the index that its dump folder gets."""

    strategy: str
    index: int
    name: str
    identifier: str
    source: Place
    disabled: bool = False
    """A disabled pass keeps its index and does nothing."""
    condition: str = ""

    @property
    def dump_folder(self) -> str:
        return f"Pass_{self.index:02d}_{self.name}"


def strategy_order(model: Model, stage: int = 0) -> list[str]:
    """The strategies that one compile reaches with that `compile_stage`, in order."""
    after = () if 0 < stage <= layout.LAST_STAGE_BEFORE_EXECUTE else layout.STRATEGIES_AFTER
    names = (*layout.STRATEGIES_BEFORE, model.default_strategy, *after)
    return [name for name in dict.fromkeys(names) if name in model.strategies]


def declared_order(model: Model, strategy: str) -> list[str]:
    return [entry.name for entry in model.strategies[strategy].entries]


def chosen_arches(model: Model, arch: str | None = None) -> tuple[str, ...]:
    """The architecture that the user named (`3510` or a chip will do), or else all of them."""
    arches = model.arches or (ANY_ARCH,)
    if arch is None:
        return arches
    chip = arch.upper().strip().removeprefix("ASCEND").strip(" _-")
    number = declared.CHIPS.get(chip, chip)
    by_number = [name for name in arches if name.rpartition("_")[2] == number]
    return (by_number[0] if len(by_number) == 1 else choose("architecture", arch, arches),)


def named_arch(model: Model, arch: str | None) -> str | None:
    """The one that the user named, as the tree spells it; None if they named none."""
    return chosen_arches(model, arch)[0] if arch else None


def arch_groups(model: Model, arch: str | None = None) -> list[tuple[str, ...]]:
    """The chosen architectures, grouped by the passes that they run; most passes first."""
    scheduled = {e.name for strategy in model.strategies.values() for e in strategy.entries}
    groups: dict[frozenset[str], list[str]] = {}
    for name in chosen_arches(model, arch):
        running = frozenset(p for p in scheduled if runs_on(model, p, name))
        groups.setdefault(running, []).append(name)
    return [tuple(groups[running]) for running in sorted(groups, key=len, reverse=True)]


def runs_on(model: Model, name: str, arch: str) -> bool:
    found = model.passes.get(name)
    return found is not None and found.registered and (not found.arches or arch in found.arches)


def switch(model: Model, strategy: str, identifier: str, key: str) -> bool:
    """A per-pass switch of the configuration, such as `pre_check`, for one entry."""
    for override in reversed(model.overrides):
        if (override.strategy, override.identifier) == (strategy, identifier) and (
            key in override.settings
        ):
            return override.settings[key]
    return model.pass_defaults.get(key, False)


def is_disabled(model: Model, strategy: str, identifier: str) -> bool:
    return switch(model, strategy, identifier, declared.DISABLE_KEY)


def kept_entries(entries: Iterable[Entry]) -> list[Entry]:
    """The entries that registration keeps: the first with each identifier."""
    kept: dict[str, Entry] = {}
    for entry in entries:
        kept.setdefault(entry.identifier, entry)
    return list(kept.values())


def stage_stop(model: Model, stage: int) -> StageStop | None:
    return next((stop for stop in model.stage_stops if stop.stage == stage), None)


def effective_order(model: Model, strategy: str, arch: str, stage: int = 0) -> list[Slot]:
    """What `strategy` runs on `arch`, disabled passes included, up to `compile_stage`'s stop."""
    stop = stage_stop(model, stage)
    slots: list[Slot] = []
    for entry in kept_entries(model.strategies[strategy].entries):
        if not runs_on(model, entry.name, arch):
            continue
        stops_here = stop is not None and stop.identifier == entry.identifier
        if stop and stops_here and stop.before:
            break
        disabled = is_disabled(model, strategy, entry.identifier)
        slots.append(
            Slot(
                strategy,
                len(slots),
                entry.name,
                entry.identifier,
                entry.source,
                disabled,
                entry.condition,
            )
        )
        if stops_here:
            break
    return slots


def compile_order(model: Model, arch: str, stage: int = 0) -> list[Slot]:
    """One whole compile on `arch`: every strategy that it reaches, in order."""
    if not 0 <= stage <= layout.LAST_COMPILE_STAGE:
        raise PassflowError(message("order.error.stage", last=layout.LAST_COMPILE_STAGE))
    reached = strategy_order(model, stage)
    return [slot for name in reached for slot in effective_order(model, name, arch, stage)]


def timeline(model: Model) -> list[str]:
    """Every registered pass of one compile in declared order, whatever the architecture."""
    names = (name for s in strategy_order(model) for name in declared_order(model, s))
    return [n for n in dict.fromkeys(names) if n in model.passes and model.passes[n].registered]


def with_order(model: Model, strategy: str, names: Sequence[str]) -> Model:
    """The model with these passes or identifiers as that strategy's list.

    An entry keeps its identifier and its place in the source, if it had them.
    """
    old = model.strategies[strategy]
    aliases = {
        entry.identifier: entry
        for found in (*model.strategies.values(), old)
        for entry in found.entries
        if entry.identifier not in model.passes and entry.identifier in names
    }
    unused: dict[str, list[Entry]] = {}
    for entry in old.entries:
        if entry.identifier not in aliases:
            unused.setdefault(entry.name, []).append(entry)
    entries = (
        unused[name].pop(0)
        if unused.get(name)
        else aliases.get(name, Entry(name, name, old.source))
        for name in names
    )
    return with_entries(model, strategy, entries)


def with_entries(model: Model, strategy: str, entries: Iterable[Entry]) -> Model:
    edited = structs.replace(model.strategies[strategy], entries=tuple(entries))
    return structs.replace(model, strategies=model.strategies | {strategy: edited})


def with_disabled(model: Model, names: Iterable[str]) -> Model:
    """The model with these passes, or identifiers, switched off wherever they are scheduled."""
    off = set(names)
    added = tuple(
        Override(name, entry.identifier, entry.source, {declared.DISABLE_KEY: True})
        for name, strategy in model.strategies.items()
        for entry in strategy.entries
        if entry.name in off or entry.identifier in off
    )
    return structs.replace(model, overrides=model.overrides + added)
