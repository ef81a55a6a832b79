"""A report cut down to what fits on one screen."""

from passflow.graph.anti_dependencies import AntiDependency
from passflow.model import Fact, Finding
from passflow.model.flow import Refusal
from passflow.report.contents import Report
from passflow.report.description import Description
from passflow.report.facts import DependencyRule, Member, Note
from passflow.report.ordering import OrderReason
from passflow.report.ranked import Ranked, in_turn
from passflow.report.transforms import Transform
from passflow.report.triggers import OptionPath

_DETAIL_LINES = 24
"""What the core passes share, beyond the two lines that each has for its name and purpose."""
_RULES_BESIDE_NOTES = 2
_MOST_REASONS = 5
_MOST_ORDER_NOTES = 3
_MOST_DECLARED = 2

Detail = OptionPath | Transform | Refusal | Note


class BriefPass(Fact, frozen=True):
    member: Member
    description: Description | None
    paths: tuple[OptionPath, ...]
    rules: Ranked[Transform]
    refusals: tuple[Refusal, ...]
    notes: tuple[Note, ...] = ()


class Brief(Fact, frozen=True):
    report: Report
    passes: tuple[BriefPass, ...]
    declared: Ranked[DependencyRule]
    """The prerequisites of core passes."""
    order_notes: Ranked[Note]
    reasons: Ranked[OrderReason]
    hazards: Ranked[AntiDependency]
    violations: Ranked[Finding]


def brief(report: Report) -> Brief:
    lines = max(_DETAIL_LINES // len(report.core) - 2, 0)
    passes = (_pass(m, report.descriptions.get(m.name), lines) for m in report.core)
    core = [member.name for member in report.core]
    declared = (r for r in report.rules if r.kind == "prerequisite" and r.owner in core)
    order_notes = Ranked.of(report.order_notes, _MOST_ORDER_NOTES)
    return Brief(
        report,
        tuple(passes),
        Ranked.of(declared, _MOST_DECLARED),
        order_notes,
        report.reasons.first(_MOST_REASONS - len(order_notes.items)),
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
    notes = (*found.occasions[:1], *found.notes) if not found.idle else ()
    best_rules = found.rules.items[: _RULES_BESIDE_NOTES if notes else None]
    details: list[list[Detail]] = [[*notes], [*best_rules], [*paths], [*found.refuses.items[:1]]]
    kept = in_turn(details)[:lines]
    rules = tuple(rule for rule in found.rules.items if rule in kept)
    return BriefPass(
        member,
        found,
        tuple(path for path in paths if path in kept),
        Ranked(rules, found.rules.total - len(rules)),
        tuple(refusal for refusal in found.refuses.items if refusal in kept),
        tuple(note for note in notes if note in kept),
    )
