"""Judging another order against the tree's own, without editing anything."""

from collections.abc import Collection, Iterable, Iterator

from msgspec import structs

from passflow.graph import evidence as reasons
from passflow.graph.check import BROKEN_SEQUENCE, MISSING_PREREQUISITE, violations
from passflow.graph.edits import Candidate, entry_named, move, strategies_with
from passflow.graph.evidence import VERDICTS, Evidence, Verdict
from passflow.graph.links import broken_links
from passflow.graph.order import declared_order, effective_order, kept_entries, runs_on
from passflow.graph.pipeline import arch_classes
from passflow.graph.reasons import Reasons
from passflow.graph.schedule import schedule
from passflow.model import Fact, Finding, Message, Model


class Result(Fact, frozen=True):
    label: Message | str
    verdict: Verdict
    violations: tuple[Finding, ...]
    """Of the declared rules: all of them, the tree's own too."""
    effective: tuple[str, ...]
    """The passes of the default strategy that would run, on any of the architectures."""
    evidence: tuple[Evidence, ...]


class Range(Fact, frozen=True):
    """The places of a pass in its strategy: after `after` and before `before`; None is an end."""

    after: str | None
    before: str | None
    places: int
    """How many there are."""


class MoveRange(Fact, frozen=True):
    """How far one pass can move."""

    name: str
    strategy: str
    safe: Range
    unbroken: Range
    """Where no verdict is worse than risky."""
    runs: bool = True
    """False if it is disabled, or runs on none of the architectures that were judged."""


class Judge:
    """Holds what the tree's own order implies, so that many orders are judged quickly."""

    def __init__(self, model: Model, arch: str | None = None) -> None:
        self._model = model
        self._groups = {group: Reasons(model, group[0]) for group in arch_classes(model, arch)}
        self._known = {_identity(found) for found in violations(model)}
        self._known_links = set(_broken_links(model))

    def judge(self, candidate: Candidate) -> Result:
        edited, broken = candidate.model, violations(candidate.model)
        by_reason: dict[tuple[str, Message], tuple[Evidence, tuple[str, ...]]] = {}
        for group, inferred in self._groups.items():
            for item in inferred.against(schedule(edited, group[0])):
                arches = by_reason.get((item.verdict, item.message), (item, ()))[1]
                by_reason[item.verdict, item.message] = item, arches + group
        every = sum(map(len, self._groups))
        evidence = [
            *self._newly_broken(edited, broken),
            *(
                item
                if len(arches) == every
                else structs.replace(item, arches=tuple(sorted(arches)))
                for item, arches in by_reason.values()
            ),
        ]
        evidence.sort(key=lambda item: VERDICTS.index(item.verdict))
        verdict = evidence[0].verdict if evidence else "safe"
        effective = self._effective(edited)
        return Result(candidate.label, verdict, tuple(broken), effective, tuple(evidence))

    def freedom(self, name: str) -> MoveRange | None:
        """None for a pass that no strategy lists."""
        if not (strategies := strategies_with(self._model, name)):
            return None
        order = [e.identifier for e in kept_entries(self._model.strategies[strategies[0]].entries)]
        entry = entry_named(self._model, strategies[0], name)
        name = entry.identifier
        at = order.index(name)
        up, down = order[:at][::-1], order[at + 1 :]
        earlier, later = self._verdicts(name, up, False), self._verdicts(name, down, True)

        def within(tolerated: set[str]) -> Range:
            above, below = (_prefix(verdicts, tolerated) for verdicts in (earlier, later))
            return Range(
                next(iter(up[above:]), None), next(iter(down[below:]), None), above + below + 1
            )

        runs = any(entry.name in each.own for each in self._groups.values())
        return MoveRange(name, strategies[0], within({"safe"}), within({"safe", "risky"}), runs)

    def _newly_broken(self, edited: Model, broken: list[Finding]) -> Iterator[Evidence]:
        new = [found for found in broken if _identity(found) not in self._known]
        told = {found.passes[0] for found in new if found.rule == BROKEN_SEQUENCE}
        links = [link for link in _broken_links(edited) if link not in self._known_links]
        # A rule stands even where no shared state was found: its author may know of more. It
        # gives way only to passes that do nothing here, for the compiler merely warns of it.
        idle = self._idle(edited) if new or links else set()
        harmed = set(_broken_links(edited, idle)) - set(_broken_links(self._model, idle))
        is_intact = bool(idle) and not harmed
        for found in new:
            if found.rule == MISSING_PREREQUISITE:
                is_moot = found.passes[0] in idle or idle.issuperset(found.passes[1:])
            else:
                is_moot = found.rule == BROKEN_SEQUENCE and is_intact
            yield reasons.of_violation(found, is_moot)
        for link in links:
            if link[0] not in told:
                yield reasons.of_sequence(edited, *link, is_moot=is_intact)

    def _idle(self, edited: Model) -> set[str]:
        """The passes that by default do nothing on any of the architectures that are judged."""
        if self._model.declared_only:
            return set()
        return {
            name
            for name in self._model.passes.keys() & edited.passes.keys()
            if all(
                not runs_on(edited, name, each.arch) or each.is_idle(name)
                for each in self._groups.values()
            )
        }

    def _verdicts(self, name: str, anchors: list[str], after: bool) -> list[Verdict]:
        verdicts: list[Verdict] = []
        for anchor in anchors:
            moved = move(self._model, name, anchor, after)
            verdicts.append(self._verdict(moved, is_risky="risky" in verdicts))
            if verdicts[-1] == "breaks":
                break
        return verdicts

    def _verdict(self, edited: Model, is_risky: bool) -> Verdict:
        """With `is_risky`, the pass has left its safe range, and only a break would be news."""
        if not is_risky:
            result = self.judge(Candidate("", edited))
            # A range invites a move, so it ends at every rule that `lint` would enforce.
            breaks_a_rule = any(each.kind == "declared" for each in result.evidence)
            return "risky" if result.verdict == "safe" and breaks_a_rule else result.verdict
        inferred = self._groups.values()
        return (
            "breaks"
            if any(each.breaks(schedule(edited, each.arch)) for each in inferred)
            else "risky"
        )

    def _effective(self, edited: Model) -> tuple[str, ...]:
        strategy = edited.default_strategy
        run = {
            slot.identifier
            for group in self._groups
            for slot in effective_order(edited, strategy, group[0])
            if not slot.disabled
        }
        entries = kept_entries(edited.strategies[strategy].entries)
        return tuple(entry.name for entry in entries if entry.identifier in run)


def _prefix(verdicts: list[Verdict], tolerated: set[str]) -> int:
    return next((at for at, v in enumerate(verdicts) if v not in tolerated), len(verdicts))


def _identity(violation: Finding) -> tuple[object, ...]:
    return violation.rule, violation.passes


def _broken_links(model: Model, without: Collection[str] = ()) -> list[tuple[str, str, str]]:
    """Each with the pass whose sequence rule it belongs to, as if `without` did not exist."""

    def kept(names: Iterable[str]) -> list[str]:
        return [name for name in names if name not in without]

    orders = (declared_order(model, strategy) for strategy in model.strategies)
    return [
        (subject, *link)
        for order in orders
        for subject in dict.fromkeys(order)
        if subject in model.passes and (sequence := model.passes[subject].sequence)
        for link in broken_links(kept(sequence), kept(order))
    ]
