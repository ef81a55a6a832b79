"""A declaration that could not be evaluated, so that a clean result says less than it seems to."""

from collections.abc import Iterator

from passflow.graph.unresolved import unresolved_declarations
from passflow.knowledge.gaps import in_chinese
from passflow.lint.rule import Context, Rule
from passflow.model import Finding, Text


def check(context: Context) -> Iterator[Finding]:
    for gap in unresolved_declarations(context.model):
        lists = [name for name, s in context.model.strategies.items() if gap in s.unresolved]
        yield RULE.finding(
            Text(
                f"{', '.join(lists) or 'the pipeline'} is only partly checked; "
                f"could not evaluate: {gap.what}",
                f"{'、'.join(lists) or '流水线'} 只检查了一部分；无法求值：{in_chinese(gap.what)}",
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
