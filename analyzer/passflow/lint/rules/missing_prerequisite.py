"""A pass whose prerequisite is not earlier in its strategy."""

from collections.abc import Iterator

from passflow.graph.check import MISSING_PREREQUISITE
from passflow.graph.order import declared_order
from passflow.lint.repairs import Edits, moves, smallest
from passflow.lint.rule import Context, Rule
from passflow.lint.violations import rule_violations
from passflow.model import (
    Finding,
    Model,
)
from passflow.model.finding import Edit, Repair


def check(context: Context) -> Iterator[Finding]:
    return rule_violations(context.model, MISSING_PREREQUISITE)


def repair(context: Context, finding: Finding) -> Iterator[Repair]:
    model, (subject, *missing) = context.model, finding.passes
    if found := list(smallest(context, finding, _orders(model, finding))):
        yield from found
    else:
        rest = tuple(name for name in model.passes[subject].requires if name not in missing)
        yield from smallest(context, finding, [(Edit("requires", subject, rest),)])


def _orders(model: Model, finding: Finding) -> Iterator[Edits]:
    strategy, (subject, *missing) = finding.strategy, finding.passes
    order = declared_order(model, strategy)
    at = order.index(subject)
    if all(name in order for name in missing):
        last = max(order.index(name) for name in missing)
        for edits in moves(model, strategy, finding.passes if len(missing) == 1 else [subject]):
            to = order.index(edits[0].passes[0])
            if to >= last if edits[0].name == subject else to <= at:
                yield edits
    # Bring along whatever the missing passes need in turn.
    wanted: list[str] = []
    pending = list(missing)
    while pending:
        name = pending.pop()
        if name not in (*order[: at + 1], *wanted):
            wanted.insert(0, name)
            pending += model.passes[name].requires
    for anchor in reversed(order[: at + 1]):
        yield tuple(Edit("before", name, (anchor,), strategy) for name in wanted if name != anchor)


RULE = Rule(MISSING_PREREQUISITE, "error", check, repair)
