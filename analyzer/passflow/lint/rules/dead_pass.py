"""A pass class that is never registered, or never scheduled."""

from collections.abc import Iterator

from passflow.graph.unresolved import has_incomplete_strategy
from passflow.lint.rule import Context, Rule
from passflow.model import (
    Finding,
    message,
)


def check(context: Context) -> Iterator[Finding]:
    model = context.model
    if has_incomplete_strategy(model):
        return
    scheduled = {e.name for strategy in model.strategies.values() for e in strategy.entries}
    for name, found in model.passes.items():
        if name in scheduled or not found.class_name:
            continue
        said = message("lint.dead-pass.unregistered", name=name)
        if found.registered:
            said = message("lint.dead-pass.unscheduled", name=name)
        yield RULE.finding(said, [name], found.source, advice=message("lint.dead-pass.advice"))


RULE = Rule("dead-pass", "note", check)
