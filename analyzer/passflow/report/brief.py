"""A report cut down to what fits on one screen."""

from passflow.graph.anti_dependencies import AntiDependency
from passflow.model import Fact, Finding
from passflow.model.flow import Refusal
from passflow.report.contents import Report
from passflow.report.description import Description
from passflow.report.facts import DependencyRule, Member
from passflow.report.ordering import OrderReason
from passflow.report.ranked import Ranked, in_turn
from passflow.report.transforms import Transform
from passflow.report.triggers import OptionPath

_DETAIL_LINES = 24
"""What the core passes share, beyond the two lines that each has for its name and purpose."""
_MOST_REASONS = 5
_MOST_DECLARED = 2

Detail = OptionPath | Transform | Refusal


class BriefPass(Fact, frozen=True):
    member: Member
    description: Description | None
    paths: tuple[OptionPath, ...]
    rules: Ranked[Transform]
    refusals: tuple[Refusal, ...]


class Brief(Fact, frozen=True):
    report: Report
    passes: tuple[BriefPass, ...]
    declared: Ranked[DependencyRule]
    """The prerequisites of core passes."""
    reasons: Ranked[OrderReason]
    hazards: Ranked[AntiDependency]
    violations: Ranked[Finding]


def brief(report: Report) -> Brief:
    lines = max(_DETAIL_LINES // len(report.core) - 2, 0)
    passes = (_pass(m, report.descriptions.get(m.name), lines) for m in report.core)
    core = [member.name for member in report.core]
    declared = (r for r in report.rules if r.kind == "prerequisite" and r.owner in core)
    return Brief(
        report,
        tuple(passes),
        Ranked.of(declared, _MOST_DECLARED),
        report.reasons.first(_MOST_REASONS),
        report.hazards.first(1),
        Ranked.of(report.caveats.violations, _MOST_DECLARED),
    )


def _pass(member: Member, found: Description | None, lines: int) -> BriefPass:
    if found is None:
        return BriefPass(member, None, (), Ranked(), ())
    # A path on which the pass does nothing is the first thing to know of it.
    paths = sorted(
        (*found.paths.items, *found.other_paths.items), key=lambda path: path.outcome != "idle"
    )
    details: list[list[Detail]] = [[*found.rules.items], [*paths], [*found.refuses.items[:1]]]
    kept = in_turn(details)[:lines]
    rules = tuple(rule for rule in found.rules.items if rule in kept)
    return BriefPass(
        member,
        found,
        tuple(path for path in paths if path in kept),
        Ranked(rules, found.rules.total - len(rules)),
        tuple(refusal for refusal in found.refuses.items if refusal in kept),
    )
