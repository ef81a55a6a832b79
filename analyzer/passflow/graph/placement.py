"""Where a pass may stand, from what it needs and changes alone. Its present place is no premise."""

from collections.abc import Iterator
from itertools import chain, groupby, pairwise

from passflow.graph.edges import declared_predecessors
from passflow.graph.edits import entry_named, strategies_with
from passflow.graph.evidence import VERDICTS, Evidence, Verdict, unsettled
from passflow.graph.faults import Fault, PassLine
from passflow.graph.order import kept_entries, with_entries
from passflow.graph.pipeline import Pipeline, arch_classes
from passflow.graph.reasons import Reasons
from passflow.graph.schedule import Schedule, schedule
from passflow.graph.walk import walk
from passflow.graph.what_if import Range
from passflow.model import STAGES, Entry, Fact, Model


class Placement(Fact, frozen=True):
    name: str
    strategy: str
    allowed: tuple[Range, ...]
    """Where in its stage nothing breaks, neither the pass nor another one."""
    fits: tuple[Range, ...]
    """Those of the places where nothing is in doubt either, and the declared rules hold."""
    present: Range | None
    """None if it is not scheduled."""
    against_present: tuple[Evidence, ...]
    requires: dict[str, Evidence]
    """The passes that it must follow, each with the reason."""
    required_by: dict[str, Evidence]
    """The passes that it must precede."""
    rules: dict[str, tuple[str, ...]]
    """The prerequisite rules that would protect this and that the tree lacks, each in full."""
    is_idle: bool = False
    """It does nothing on these architectures with the default options."""
    against_stage: tuple[Evidence, ...] = ()
    """If every place in its own stage breaks, why the best of them does. Then no place fits."""

    @property
    def verdict(self) -> Verdict:
        """Of its present place, where `safe` means only that no requirement is unmet."""
        return self.against_present[0].verdict if self.against_present else "safe"


def placement(model: Model, name: str, arch: str | None = None) -> Placement:
    """Try every place in the pass's strategy, or in the default one if none lists it."""
    homes = strategies_with(model, name)
    strategy = homes[0] if homes else model.default_strategy
    listed = kept_entries(model.strategies[strategy].entries)
    source = model.strategies[strategy].source
    entry = entry_named(model, strategy, name) if homes else Entry(name, name, source)
    others = [each for each in listed if each != entry]
    orders = [
        with_entries(model, strategy, (*others[:at], entry, *others[at:]))
        for at in range(len(others) + 1)
    ]
    present = listed.index(entry) if homes else None
    # Who provides a state is read from one order, in which this pass displaces no other.
    premise = orders[-1] if present is None else model
    judges = [Reasons(premise, each[0]) for each in arch_classes(premise, arch)]
    found: list[list[Evidence]] = [[] for _ in orders]
    for judge in judges:
        for at, reasons in enumerate(_reasons(judge, entry.name, orders)):
            told = {each.message for each in found[at]}
            found[at] += [each for each in reasons if each.message not in told]
    return _summary(model, entry, strategy, others, present, found, judges)


def _summary(
    model: Model,
    entry: Entry,
    strategy: str,
    others: list[Entry],
    present: int | None,
    found: list[list[Evidence]],
    judges: list[Reasons],
) -> Placement:
    name, names = entry.name, [each.name for each in others]
    unbroken = [at for at, reasons in enumerate(found) if not _breaks(reasons)]
    # Past its own stage nothing may be left to refuse the pass's work, and nothing uses it.
    last = min(_last_place(judge.passes, name, names) for judge in judges)
    in_stage = [at for at in range(last + 1) if _is_in_stage(model, name, names, at)]
    allowed = [at for at in unbroken if at in in_stage] or unbroken
    against_stage = min((_breaks(found[at]) for at in in_stage), key=len, default=())
    # A doubt that every such place has cannot be avoided, and bounds nothing.
    unavoidable = set.intersection(*(set(found[at]) for at in allowed)) if allowed else set()
    found = [[each for each in reasons if each not in unavoidable] for reasons in found]
    clear = [at for at in allowed if not found[at]]
    requires, required_by = _bounds(name, found, names, clear or allowed)
    identifiers = [each.identifier for each in others]
    return Placement(
        entry.identifier,
        strategy,
        _ranges(allowed, identifiers),
        () if against_stage else _ranges(_lawful(model, name, names, clear), identifiers),
        None if present is None else _ranges([present], identifiers)[0],
        () if present is None else tuple(sorted(found[present], key=_weight)),
        requires,
        required_by,
        _missing_rules(model, name, requires, required_by),
        all(judge.passes.footprint(name).is_idle for judge in judges),
        against_stage if allowed else (),
    )


def _breaks(reasons: list[Evidence]) -> tuple[Evidence, ...]:
    return tuple(each for each in reasons if each.verdict == "breaks")


def _weight(reason: Evidence) -> int:
    return VERDICTS.index(reason.verdict)


def _is_in_stage(model: Model, name: str, others: list[str], at: int) -> bool:
    """Whether a neighbour at this place is of the pass's own stage, or the stages meet there."""
    own = model.passes[name].stage
    before, after = ([model.passes[p].stage for p in side] for side in (others[:at], others[at:]))
    earliest = STAGES.index(before[-1]) if before and before[-1] else 0
    latest = STAGES.index(after[0]) if after and after[0] else len(STAGES)
    return own is None or min(earliest, latest) <= STAGES.index(own) <= max(earliest, latest)


def _last_place(passes: Pipeline, name: str, others: list[str]) -> int:
    """Outlining ends its stage for a pass that works on the whole graph, and not on the leaves."""
    stage = passes.model.passes[name].stage
    if stage and not passes.footprint(name).works_on_leaves:
        for at, other in enumerate(others):
            if passes.model.passes[other].stage == stage and passes.footprint(other).outlines:
                return at
    return len(others)


def _reasons(judge: Reasons, name: str, orders: list[Model]) -> Iterator[list[Evidence]]:
    """For each order, the unmet requirements that the place of this pass has to do with."""
    schedules = [schedule(order, judge.arch) for order in orders]
    walks = [walk(judge.passes, each) for each in schedules]
    # What goes wrong at another pass's line in the tree's own order, whoever is blamed, or what
    # goes wrong at every place, says nothing about the place.
    misread = {f.line for f in judge.baseline.faults if not _involves(f, name)}
    everywhere = set.intersection(*({f.key for f in faults} for faults in walks))
    for order, faults in zip(schedules, walks, strict=True):
        telling = [f for f in faults if f.key not in everywhere]
        own = (f for f in telling if _involves(f, name) and f.line not in misread)
        others = [f for f in telling if not _involves(f, name)]
        yield [*judge.of_faults(own, order), *_left_unsettled(judge, name, others, order)]


def _left_unsettled(
    judge: Reasons, name: str, faults: list[Fault], order: Schedule
) -> Iterator[Evidence]:
    """What goes wrong between two other passes, and would not with this one between them."""
    for fault in faults:
        if fault.culprit and (remedy := _remedy(judge.passes, name, fault)):
            [found] = judge.of_faults([fault], order)
            yield unsettled(found, fault, remedy, order.precedes(name, fault.culprit.name))


def _remedy(passes: Pipeline, name: str, fault: Fault) -> PassLine | None:
    """Where the pass deletes all of the opcode that is refused, or sets the lacking state anew."""
    step = passes.transfer(name)
    if fault.cause in ("refused", "revived"):
        return step.deletes.get(fault.state)
    write = passes.footprint(name).writes.get(fault.state)
    return PassLine(name, write) if write and fault.state in step.decides else None


def _involves(fault: Fault, name: str) -> bool:
    return name in (fault.run.name, *(act.name for act in (fault.provider, fault.culprit) if act))


def _bounds(
    name: str, found: list[list[Evidence]], others: list[str], good: list[int]
) -> tuple[dict[str, Evidence], dict[str, Evidence]]:
    """The passes that it must follow and precede to be in a `good` place, the nearest first."""
    reasons: dict[tuple[str, ...], Evidence] = {}
    for reason in sorted(chain(*found), key=_weight):
        reasons.setdefault(reason.passes[:2], reason)
    ahead, behind = (others[: good[0]], others[good[-1] :]) if good else (others, others)
    return (
        {other: reasons[other, name] for other in reversed(ahead) if (other, name) in reasons},
        {other: reasons[name, other] for other in behind if (name, other) in reasons},
    )


def _lawful(model: Model, name: str, others: list[str], places: list[int]) -> list[int]:
    """Those of the places that keep the order which the rules give, and part no sequence."""
    ahead = declared_predecessors(model)
    joined = {pair for found in model.passes.values() for pair in pairwise(found.sequence)}
    return [
        at
        for at in places
        if not any(name in ahead[other] for other in others[:at])
        and ahead[name].isdisjoint(others[at:])
        and tuple(others[max(at - 1, 0) : at + 1]) not in joined
    ]


def _missing_rules(
    model: Model, name: str, requires: dict[str, Evidence], required_by: dict[str, Evidence]
) -> dict[str, tuple[str, ...]]:
    """Only for the nearest bound on each side: a rule for each would repeat the order."""
    ahead = declared_predecessors(model)
    wanted = [(before, name) for before in list(requires)[:1]]
    wanted += [(name, after) for after in list(required_by)[:1]]
    return {
        after: (*model.passes[after].requires, before)
        for before, after in wanted
        if before not in ahead[after] and after not in ahead[before]
    }


def _ranges(places: list[int], names: list[str]) -> tuple[Range, ...]:
    """Place `n` lies before `names[n]`."""
    ends: list[str | None] = [None, *names, None]
    runs = groupby(enumerate(places), key=lambda pair: pair[1] - pair[0])
    adjacent = ([at for _, at in run] for _, run in runs)
    return tuple(Range(ends[run[0]], ends[run[-1] + 1], len(run)) for run in adjacent)
