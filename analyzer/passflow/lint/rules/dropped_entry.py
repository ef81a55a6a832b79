"""An entry that registration drops, because an earlier one has its identifier."""

from collections.abc import Iterator

from passflow.lint.rule import Context, Rule
from passflow.lint.rules.repeated_pass import remove_entry
from passflow.lint.violations import exclude_each_other
from passflow.model import (
    Entry,
    Finding,
    Related,
    message,
)


def check(context: Context) -> Iterator[Finding]:
    for name, strategy in context.model.strategies.items():
        earlier: dict[str, list[Entry]] = {}
        for entry in strategy.entries:
            twins = earlier.setdefault(entry.identifier, [])
            if first := next((e for e in twins if not exclude_each_other(e, entry)), None):
                yield RULE.finding(
                    message(
                        "lint.dropped-entry.found",
                        name=entry.name,
                        strategy=name,
                        identifier=entry.identifier,
                    ),
                    (entry.name, first.name),
                    entry.source,
                    Related.at(first.source, message("lint.dropped-entry.kept")),
                    strategy=name,
                    advice=message("lint.dropped-entry.advice"),
                )
            twins.append(entry)


RULE = Rule("dropped-entry", "warning", check, remove_entry)
