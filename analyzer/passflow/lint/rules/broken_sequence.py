"""Passes that a rule wants back to back, and that are not."""

from collections.abc import Iterator
from itertools import pairwise

from msgspec import structs

from passflow.graph.check import BROKEN_SEQUENCE
from passflow.graph.order import declared_order
from passflow.lint.changes import renamed_fault
from passflow.lint.repairs import Edits, apply, moves, smallest
from passflow.lint.rule import Context, Rule
from passflow.lint.violations import rule_violations
from passflow.model import (
    Finding,
    Model,
    message,
)
from passflow.model.finding import Edit, Repair


def check(context: Context) -> Iterator[Finding]:
    before = rule_violations(context.base.model, BROKEN_SEQUENCE) if context.base else ()
    old = {renamed_fault(fault, context.renamed) for found in before for fault in found.faults}
    for found in rule_violations(context.model, BROKEN_SEQUENCE):
        first, *later = found.faults
        fresh = [fault.split(" ")[-1] for fault in later if fault not in old]
        yield _broken_further(context, found, fresh[0]) if fresh and first in old else found


def _broken_further(context: Context, found: Finding, name: str) -> Finding:
    """The first mismatch is older than the change, so say what the change did."""
    wanted = context.model.passes[found.passes[0]].sequence
    before = wanted[wanted.index(name, 1) - 1]
    said = message("lint.broken-sequence.further", name=name, before=before, old=found.message)
    return structs.replace(found, message=said)


def repair(context: Context, finding: Finding) -> Iterator[Repair]:
    """Only the author knows whether the order or the rule is out of date, so offer both."""
    subject = finding.passes[0]
    wanted = context.model.passes[subject].sequence
    order = declared_order(context.model, finding.strategy)
    onward = order[order.index(subject) :]
    last = max((at for at, name in enumerate(onward) if name in wanted), default=0)
    actual = tuple(onward[: min(last + 1, len(wanted) + 2)])
    if wanted[0] == subject:
        yield from smallest(context, finding, _orders(context.model, finding.strategy, wanted))
    rule = Edit("sequence", subject, actual if len(actual) > 1 else ())
    yield from smallest(context, finding, [(rule,)])


def _orders(model: Model, strategy: str, wanted: tuple[str, ...]) -> Iterator[Edits]:
    def is_kept(edits: Edits) -> bool:
        names = declared_order(apply(model, edits), strategy)
        return tuple(names[names.index(wanted[0]) :][: len(wanted)]) == wanted

    order = declared_order(model, strategy)
    start = order.index(wanted[0])
    # Move only the passes that are not yet behind their predecessor.
    gathered: Edits = ()
    for before, name in pairwise(wanted):
        if before != name and (before, name) not in pairwise(
            declared_order(apply(model, gathered), strategy)
        ):
            gathered += (Edit("after", name, (before,), strategy),)
    if len(gathered) == 1:
        yield gathered
    involved = dict.fromkeys((*wanted, *order[start : start + len(wanted)]))
    yield from filter(is_kept, moves(model, strategy, involved))
    yield gathered


RULE = Rule(BROKEN_SEQUENCE, "error", check, repair)
