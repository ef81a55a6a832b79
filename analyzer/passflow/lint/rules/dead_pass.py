"""A pass class that is never registered, or never scheduled."""

from collections.abc import Iterator

from passflow.graph.unresolved import has_incomplete_strategy
from passflow.lint.rule import Context, Rule
from passflow.model import Finding, Text


def check(context: Context) -> Iterator[Finding]:
    model = context.model
    if has_incomplete_strategy(model):
        return
    scheduled = {e.name for strategy in model.strategies.values() for e in strategy.entries}
    for name, found in model.passes.items():
        if name in scheduled or not found.class_name:
            continue
        message = Text(f"{name} is never registered", f"{name} 从未注册")
        if found.registered:
            message = Text(
                f"{name} is registered, but in no strategy", f"{name} 已注册，但不在任何策略中"
            )
        advice = Text(
            "schedule it, or delete it if no other code uses the class",
            "把它加入策略；若没有其他代码使用这个类，也可以删除",
        )
        yield RULE.finding(message, [name], found.source, advice=advice)


RULE = Rule(
    "dead-pass",
    "note",
    Text("A pass is never registered or scheduled", "pass 从未注册或从未被调度"),
    "Schedule the pass, or delete it if no other code uses the class.",
    check,
)
