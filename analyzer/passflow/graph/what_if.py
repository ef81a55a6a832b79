"""Judging another order against the tree's own, without editing anything."""

from collections.abc import Iterator
from typing import Literal

from msgspec import structs

from passflow.graph.check import violations
from passflow.graph.constraints import Constraint, constraints, running
from passflow.graph.edits import Candidate, move, strategies_with
from passflow.graph.order import arch_groups, declared_order, effective_order, kept_entries
from passflow.graph.states import is_direct
from passflow.model import STAGES, Fact, Finding, Model, Related

Verdict = Literal["breaks", "risky", "safe"]


class Evidence(Fact, frozen=True):
    """One reason against an order."""

    verdict: Verdict
    kind: Literal["declared", "inferred"]
    message: str
    passes: tuple[str, ...]
    places: tuple[Related, ...]
    states: tuple[str, ...] = ()
    arches: tuple[str, ...] = ()
    """Empty where it holds for every architecture that was judged."""


class Result(Fact, frozen=True):
    label: str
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
    """How many there are, counting the present one."""


class Freedom(Fact, frozen=True):
    """How far one pass can move."""

    name: str
    strategy: str
    safe: Range
    unbroken: Range
    """Where no verdict is worse than risky."""


class Judge:
    """Holds what the tree's own order implies, so that many orders are judged quickly."""

    def __init__(self, model: Model, arch: str | None = None) -> None:
        self._model = model
        self._groups = arch_groups(model, arch)
        self._own = {group: running(model, group[0]) for group in self._groups}
        self._constraints = {group: constraints(model, group[0]) for group in self._groups}
        self._known = {_identity(found) for found in violations(model)}

    def judge(self, candidate: Candidate) -> Result:
        edited, broken = candidate.model, violations(candidate.model)
        by_reason: dict[tuple[str, str], tuple[Evidence, tuple[str, ...]]] = {}
        for group in self._groups:
            for item in self._evidence(group, running(edited, group[0])):
                arches = by_reason.get((item.verdict, item.message), (item, ()))[1]
                by_reason[item.verdict, item.message] = item, arches + group
        every = sum(map(len, self._groups))
        evidence = [
            *(_of_violation(found) for found in broken if _identity(found) not in self._known),
            *(
                item if len(arches) == every else structs.replace(item, arches=arches)
                for item, arches in by_reason.values()
            ),
        ]
        evidence.sort(key=lambda item: item.verdict != "breaks")
        verdict = evidence[0].verdict if evidence else "safe"
        effective = self._effective(edited)
        return Result(candidate.label, verdict, tuple(broken), effective, tuple(evidence))

    def freedom(self, name: str) -> Freedom | None:
        """None for a pass that no strategy lists."""
        if not (strategies := strategies_with(self._model, name)):
            return None
        order = list(dict.fromkeys(declared_order(self._model, strategies[0])))
        at = order.index(name)
        up, down = order[:at][::-1], order[at + 1 :]
        earlier, later = self._verdicts(name, up, False), self._verdicts(name, down, True)

        def within(tolerated: set[str]) -> Range:
            above, below = (_prefix(verdicts, tolerated) for verdicts in (earlier, later))
            return Range(
                next(iter(up[above:]), None), next(iter(down[below:]), None), above + below + 1
            )

        return Freedom(name, strategies[0], within({"safe"}), within({"safe", "risky"}))

    def _verdicts(self, name: str, anchors: list[str], after: bool) -> list[Verdict]:
        verdicts: list[Verdict] = []
        for anchor in anchors:
            moved = move(self._model, name, anchor, after)
            verdicts.append(self.judge(Candidate("", moved)).verdict)
            if verdicts[-1] == "breaks":
                break
        return verdicts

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

    def _evidence(self, group: tuple[str, ...], order: list[str]) -> Iterator[Evidence]:
        position = {name: at for at, name in enumerate(order)}
        by_pair: dict[tuple[str, str], list[Constraint]] = {}
        for constraint in self._constraints[group]:
            if _is_broken(constraint, position):
                by_pair.setdefault((constraint.first, constraint.second), []).append(constraint)
        for broken in by_pair.values():
            yield _of_constraints(broken, position)
        own = self._own[group]
        yield from _crossed_stages(self._model, own, order)
        yield from (_of_absence(self._model, name) for name in own if name not in position)
        yield from (_of_newcomer(self._model, name) for name in order if name not in own)


def _prefix(verdicts: list[Verdict], tolerated: set[str]) -> int:
    return next((at for at, v in enumerate(verdicts) if v not in tolerated), len(verdicts))


def _identity(violation: Finding) -> tuple[object, ...]:
    return violation.rule, violation.passes


def _is_broken(constraint: Constraint, position: dict[str, int]) -> bool:
    first, second = position.get(constraint.first), position.get(constraint.second)
    if first is None or second is None:
        return constraint.cause == "lost" and second is not None
    if constraint.cause == "removed" and second < position.get(constraint.origin or "", -1):
        return False
    return second < first


def _of_violation(violation: Finding) -> Evidence:
    places = (Related.at(violation.source, "the entry"), *violation.related)
    return Evidence("risky", "declared", violation.message, violation.passes, places)


_DOES = {"originate": "sets", "remove": "removes", "use": "reads", "test": "tests for"}


def _of_constraints(broken: list[Constraint], position: dict[str, int]) -> Evidence:
    """The strongest of one pair's broken constraints speaks for them all."""
    top = broken[0]
    first, second, state = top.first, top.second, top.state
    if top.cause == "lost":
        when = "would run after it" if first in position else "would not run"
        verb = "needs" if top.breaking else "uses"
        message = f"{second} {verb} {state} from {first}, which {when}"
    elif top.cause == "shared":
        message = f"{first} and {second} share {state}, and would change places"
    else:
        verb = "remove" if top.cause == "removed" else "rewrite"
        message = f"{second} would {verb} {state} before {first} reads it"
    places = tuple(
        Related.at(access.source, f"{name} {_DOES[access.effect]} it")
        for name, access in ((first, top.first_access), (second, top.second_access))
    )
    states = tuple(dict.fromkeys(constraint.state for constraint in broken))
    verdict: Verdict = "breaks" if top.breaking else "risky"
    return Evidence(verdict, "inferred", message, (first, second), places, states)


def _crossed_stages(model: Model, own: list[str], order: list[str]) -> Iterator[Evidence]:
    """The first pass that would newly come after one of a later stage."""
    was = {name: at for at, name in enumerate(own)}
    rank = {name: STAGES.index(s) for name in own if (s := model.passes[name].stage) is not None}
    latest: dict[int, str] = {}
    for name in filter(rank.__contains__, order):
        for stage, other in latest.items():
            if stage > rank[name] and was[other] > was[name]:
                pair = (name, other)
                places = tuple(Related.at(model.passes[p].source, STAGES[rank[p]]) for p in pair)
                message = f"{name} would run after {other}, which belongs to a later stage"
                yield Evidence("risky", "declared", message, pair, places)
                return
        latest[rank[name]] = name


def _of_absence(model: Model, name: str) -> Evidence:
    found = model.passes[name]
    made = [a.state for a in found.accesses if is_direct(a) and a.effect == "originate"]
    message = f"{name} would not run, and code generation or performance may rely on its work"
    places = (Related.at(found.entry_point or found.source, "its work"),)
    return Evidence("risky", "inferred" if made else "declared", message, (name,), places)


def _of_newcomer(model: Model, name: str) -> Evidence:
    message = f"{name} does not run in the tree's own order, so nothing shows where it is safe"
    places = (Related.at(model.passes[name].source, "the pass"),)
    return Evidence("risky", "declared", message, (name,), places)
