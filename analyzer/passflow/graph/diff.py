"""What changed in the pipeline between two models. A pass goes by its newest name throughout."""

from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import structs

from passflow.graph.check import MISSING_PREREQUISITE, violations
from passflow.graph.diff_behaviours import behaviour_changes
from passflow.graph.diff_facts import MARKED, Diff, PipelineChange, Size, TreeSide
from passflow.graph.diff_inferred import OptionReaders, flow_changes, option_changes
from passflow.graph.diff_order import order_changes
from passflow.graph.order import chosen_arches, effective_order, is_disabled, kept_entries, runs_on
from passflow.graph.renames import renames
from passflow.graph.site_pairs import Moved, unknown
from passflow.graph.unresolved import unresolved_declarations
from passflow.model import Finding, Model, Pass

__all__ = ["Diff", "PipelineChange", "Size", "compare", "renamed", "violation_keys"]

ViolationKey = tuple[str, ...]

_NEWEST_FIRST: tuple[TreeSide, TreeSide] = ("new", "old")


def compare(
    old: Model,
    new: Model,
    arch: str | None = None,
    option_readers: OptionReaders = lambda _: {},
    moved: Moved = unknown,
) -> Diff:
    """Options and state flow are compared only if both models have them.

    An option that comes or goes counts only if `option_readers` names a pass that reads it.
    """
    if arch is not None:
        arch = chosen_arches(structs.replace(new, arches=_union(new.arches, old.arches)), arch)[0]
    names = renames(old, new)
    old = renamed(old, names)
    idle = {
        name
        for name in _union(old.passes, new.passes)
        if arch and not runs_on(old, name, arch) and not runs_on(new, name, arch)
    }
    changes = [
        PipelineChange("renamed", now, new.passes[now].source, before=(was,), after=(now,))
        for was, now in names.items()
    ]
    moves, steps = order_changes(old, new, idle)
    changes += [*moves, *_setup_changes(old, new), *_pass_changes(old, new, arch)]
    changes += _switch_changes(old, new)
    declared_only = old.declared_only or new.declared_only
    if not declared_only:
        changes += [*option_changes(old, new, option_readers), *flow_changes(old, new, arch)]
    marked = {change.subject for change in changes if change.kind in MARKED}
    gained, mended = _unmatched(new, old), _unmatched(old, new)
    unresolved = (*unresolved_declarations(old), *unresolved_declarations(new))
    return Diff(
        tuple(c for c in changes if c.subject not in idle),
        gained,
        mended,
        {
            name: rows
            for name, rows in steps.items()
            if any(step.fate != "kept" or step.name in marked for step in rows)
        },
        _sizes(old, new, arch),
        arch,
        declared_only,
        tuple(dict.fromkeys(unresolved)),
        () if declared_only else tuple(behaviour_changes(old, new, arch, moved)),
    )


def renamed(model: Model, names: dict[str, str]) -> Model:
    """The model with its passes under these other names."""
    if not names:
        return model

    def now(name: str) -> str:
        return names.get(name, name)

    replace = structs.replace
    passes = {
        now(name): replace(
            p, requires=tuple(map(now, p.requires)), sequence=tuple(map(now, p.sequence))
        )
        for name, p in model.passes.items()
    }
    strategies = {
        key: replace(
            s,
            entries=tuple(
                replace(e, name=now(e.name), identifier=now(e.identifier)) for e in s.entries
            ),
        )
        for key, s in model.strategies.items()
    }
    return replace(
        model,
        passes=passes,
        strategies=strategies,
        overrides=tuple(replace(o, identifier=now(o.identifier)) for o in model.overrides),
        stage_stops=tuple(replace(s, identifier=now(s.identifier)) for s in model.stage_stops),
    )


def violation_keys(model: Model, finding: Finding) -> set[ViolationKey]:
    """What makes a violation the same one when lines shift or other passes come and go."""
    owners = (
        n
        for n, s in model.strategies.items()
        if any(e.source == finding.source and e.name == finding.passes[0] for e in s.entries)
    )
    start = (finding.rule, next(owners, ""), finding.passes[0])
    if finding.rule == MISSING_PREREQUISITE:
        return {(*start, missing) for missing in finding.passes[1:]}
    return {start}


def _unmatched(model: Model, other: Model) -> tuple[Finding, ...]:
    known = {key for found in violations(other) for key in violation_keys(other, found)}
    return tuple(f for f in violations(model) if not violation_keys(model, f) <= known)


def _setup_changes(old: Model, new: Model) -> Iterator[PipelineChange]:
    if old.default_strategy != new.default_strategy:
        place = new.default_strategy_source or new.strategies[new.default_strategy].source
        was, now = (old.default_strategy,), (new.default_strategy,)
        yield PipelineChange("default-strategy", "", place, before=was, after=now)
    if set(old.arches) != set(new.arches):
        yield PipelineChange("platforms", "", None, before=old.arches, after=new.arches)
    stops = [{stop.stage: stop for stop in model.stage_stops} for model in (old, new)]
    for stage in sorted(stops[0] | stops[1]):
        before, after = (
            ("before" if s[stage].before else "after", s[stage].identifier) if stage in s else ()
            for s in stops
        )
        if before != after:
            place = stops[bool(after)][stage].source
            side: TreeSide = "new" if after else "old"
            yield PipelineChange("stage-stop", str(stage), place, side, before=before, after=after)


def _pass_changes(old: Model, new: Model, arch: str | None) -> Iterator[PipelineChange]:
    listed = {e.name for m in (old, new) for s in m.strategies.values() for e in s.entries}
    for name in _union(new.passes, old.passes):
        was, now = old.passes.get(name), new.passes.get(name)
        # For a pass that enters or leaves a strategy, the registration goes without saying.
        if (was and now) or name not in listed:
            if now and now.registered and not (was and was.registered):
                yield PipelineChange("registered", name, now.registered_at or now.source)
            elif was and was.registered and not (now and now.registered):
                yield PipelineChange("unregistered", name, was.registered_at or was.source, "old")
        if now is None:
            continue
        if was and was.stage and now.stage and was.stage != now.stage:
            yield PipelineChange("stage", name, now.source, before=(was.stage,), after=(now.stage,))
        was = was or Pass(False, now.source)
        if arch is None or (
            was.registered and runs_on(old, name, arch) != runs_on(new, name, arch)
        ):
            real = tuple(each for each in now.arches if each in new.arches)
            yield from (structs.replace(c, others=real) for c in _edited("arches", name, was, now))
        yield from _edited("requires", name, was, now)
        yield from _edited("sequence", name, was, now)


def _edited(
    kind: Literal["arches", "requires", "sequence"], name: str, was: Pass, now: Pass
) -> Iterator[PipelineChange]:
    before, after = getattr(was, kind), getattr(now, kind)
    if before != after if kind == "sequence" else set(before) != set(after):
        owner = now if after else was
        place = getattr(owner, f"{kind}_source") or owner.source
        yield PipelineChange(
            kind, name, place, "new" if after else "old", before=before, after=after
        )


def _switch_changes(old: Model, new: Model) -> Iterator[PipelineChange]:
    for name, strategy in new.strategies.items():
        earlier = old.strategies[name].entries if name in old.strategies else ()
        had = {entry.identifier for entry in earlier}
        for entry in kept_entries(strategy.entries):
            key = entry.identifier
            is_off = is_disabled(new, name, key)
            if is_off == (key in had and is_disabled(old, name, key)):
                continue
            sections = (
                (o.source, side)
                for side, model in zip(_NEWEST_FIRST, (new, old), strict=True)
                for o in model.overrides
                if (o.strategy, o.identifier) == (name, key)
            )
            place, side = next(sections, (entry.source, _NEWEST_FIRST[0]))
            yield PipelineChange("disabled" if is_off else "enabled", entry.name, place, side, name)


def _sizes(old: Model, new: Model, arch: str | None) -> tuple[Size, ...]:
    """For the default strategy, on each group of architectures that fare alike."""
    strategy = new.default_strategy
    if strategy not in old.strategies or strategy not in new.strategies:
        return ()
    groups: dict[tuple[int, int, int], list[str]] = {}
    for name in (arch,) if arch else chosen_arches(new):
        was, now = (
            {s.identifier: s.index for s in effective_order(m, strategy, name)} for m in (old, new)
        )
        shifted = sum(was.get(key, index) != index for key, index in now.items())
        groups.setdefault((len(was), len(now), shifted), []).append(name)
    return tuple(Size(strategy, tuple(names), *counts) for counts, names in groups.items())


def _union(first: Iterable[str], second: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*first, *second)))
