"""A pass directly after itself."""

from collections.abc import Iterator

from passflow.graph.check import REPEATED_PASS
from passflow.lint.repairs import smallest
from passflow.lint.rule import Context, Rule
from passflow.lint.violations import rule_violations
from passflow.model import (
    Finding,
)
from passflow.model.finding import Edit, Repair


def check(context: Context) -> Iterator[Finding]:
    return rule_violations(context.model, REPEATED_PASS)


def remove_entry(context: Context, finding: Finding) -> Iterator[Repair]:
    """Delete the entry that the finding points at. Several entries may share its line."""
    entries = list(enumerate(context.model.strategies[finding.strategy].entries))
    removals = [
        (Edit("remove", entry.name, strategy=finding.strategy, index=at),)
        for at, entry in reversed(entries)
        if (entry.name, entry.source) == (finding.passes[0], finding.source)
    ]
    return smallest(context, finding, removals)


RULE = Rule(REPEATED_PASS, "error", check, remove_entry)
