"""A declaration that could not be evaluated, so that a clean result says less than it seems to."""

from collections.abc import Iterator

from passflow.lint.rule import Context, Rule
from passflow.model import Finding, Model, Text, Unresolved


def gaps(model: Model) -> list[Unresolved]:
    in_lists = (gap for strategy in model.strategies.values() for gap in strategy.unresolved)
    return list(dict.fromkeys((*in_lists, *model.unresolved)))


def check(context: Context) -> Iterator[Finding]:
    for gap in gaps(context.model):
        lists = [name for name, s in context.model.strategies.items() if gap in s.unresolved]
        yield RULE.finding(
            Text(
                f"{', '.join(lists) or 'the pipeline'} is only partly checked; "
                f"could not evaluate: {gap.what}",
                f"{'、'.join(lists) or '流水线'} 只检查了一部分；无法求值：{gap.what}",
            ),
            (),
            gap.source,
            faults=[gap.what],
        )


RULE = Rule(
    "unresolved",
    "warning",
    Text("A declaration could not be evaluated", "有声明无法求值"),
    "Check this part by hand, or write it with constants that can be read without running it.",
    check,
)
