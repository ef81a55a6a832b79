"""What breaks if a pass moves: the judgement from the source, and the reference pipeline's."""

from collections.abc import Iterable
from typing import Literal

from passflow.graph.edits import Candidate, disable, move
from passflow.graph.evidence import Evidence, Verdict
from passflow.graph.what_if import Judge, MoveRange
from passflow.model import Fact, Model
from passflow.reference.results import Experiment
from passflow.report.ranked import Ranked

_MOST_EXPERIMENTS = 10
_WORST_FIRST: tuple[Verdict, ...] = ("breaks", "risky", "safe")
_FAILURES = ("wrong-result", "fails")
_OUTCOMES = (*_FAILURES, "costlier", "no-effect", "indirect", "not-modelled")


class NearestMove(Fact, frozen=True):
    """The nearest move in one direction that has this verdict, or switching the pass off."""

    action: Literal["before", "after", "disable"]
    anchor: str
    verdict: Verdict
    evidence: Ranked[Evidence]
    """The reasons for that verdict, without the milder ones."""


class Limits(Fact, frozen=True):
    freedom: MoveRange
    changes: tuple[NearestMove, ...]
    """The worst first."""


class OutcomeGroup(Fact, frozen=True):
    """The experiments that ended alike. Their number is the tally, so the two cannot differ."""

    outcome: str
    is_failure: bool
    experiments: Ranked[Experiment]


def limits(model: Model, judge: Judge, name: str) -> Limits | None:
    """None for a pass that no strategy lists."""
    if (freedom := judge.freedom(name)) is None:
        return None

    def judged(
        action: Literal["before", "after", "disable"], anchor: str, edited: Model
    ) -> NearestMove:
        result = judge.judge(Candidate("", edited))
        reasons = (item for item in result.evidence if item.verdict == result.verdict)
        return NearestMove(action, anchor, result.verdict, Ranked.of(reasons, 1, keep=True))

    ranges = (freedom.unbroken, freedom.safe)
    changes = [
        judged("before", anchor, move(model, name, anchor, after=False))
        for anchor in dict.fromkeys(each.after for each in ranges)
        if anchor
    ]
    changes += [
        judged("after", anchor, move(model, name, anchor, after=True))
        for anchor in dict.fromkeys(each.before for each in ranges)
        if anchor
    ]
    if freedom.runs:
        changes.append(judged("disable", "", disable(model, name)))
    return Limits(freedom, tuple(sorted(changes, key=lambda c: _WORST_FIRST.index(c.verdict))))


def outcomes(
    experiments: Iterable[Experiment], most: int = _MOST_EXPERIMENTS
) -> list[OutcomeGroup]:
    """Failures first, and within an outcome those that no other dependency can be blamed for."""
    by_outcome: dict[str, list[Experiment]] = {outcome: [] for outcome in _OUTCOMES}
    for tried in sorted(experiments, key=lambda t: (bool(t.also_breaks), not t.declared)):
        by_outcome.setdefault(tried.outcome, []).append(tried)
    return [
        OutcomeGroup(key, key in _FAILURES, Ranked.of(same, most, keep=True))
        for key, same in by_outcome.items()
        if same
    ]
