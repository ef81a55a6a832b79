"""An entry that registration drops, because an earlier one has its identifier."""

from collections.abc import Iterator

from passflow.lint.rule import Context, Rule
from passflow.lint.rules.repeated_pass import remove_entry
from passflow.lint.upstream import exclude_each_other
from passflow.model import Entry, Finding, Related, Text


def check(context: Context) -> Iterator[Finding]:
    for name, strategy in context.model.strategies.items():
        earlier: dict[str, list[Entry]] = {}
        for entry in strategy.entries:
            twins = earlier.setdefault(entry.identifier, [])
            if first := next((e for e in twins if not exclude_each_other(e, entry)), None):
                yield RULE.finding(
                    Text(
                        f"this entry of {entry.name} never runs: {name} already has the "
                        f"identifier {entry.identifier}, and only the first is kept",
                        f"{entry.name} 的这个条目不会执行：{name} 中已有标识符 "
                        f"{entry.identifier}，注册时只保留第一个",
                    ),
                    (entry.name, first.name),
                    entry.source,
                    Related.at(first.source, "the entry that is kept", "被保留的条目"),
                    strategy=name,
                    advice=Text("give it an identifier of its own", "给它一个不同的标识符"),
                )
            twins.append(entry)


RULE = Rule(
    "dropped-entry",
    "warning",
    Text("An entry repeats an identifier and is dropped", "标识符重复的条目会被丢弃"),
    "Remove the entry, or give it an identifier of its own if the pass should run twice.",
    check,
    remove_entry,
)
