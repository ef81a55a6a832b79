"""A declaration that could not be evaluated, so that a clean result says less than it seems to."""

from collections.abc import Iterator

from passflow.graph.unresolved import unresolved_declarations
from passflow.lint.rule import Context, Rule
from passflow.model import Finding, Text
from passflow.render.wording import word_gap


def check(context: Context) -> Iterator[Finding]:
    for gap in unresolved_declarations(context.model):
        lists = [name for name, s in context.model.strategies.items() if gap in s.unresolved]
        en, zh = word_gap(gap.what, "en"), word_gap(gap.what, "zh")
        yield RULE.finding(
            Text(
                f"{', '.join(lists) or 'the pipeline'} is only partly checked; "
                f"could not evaluate: {en}",
                f"{'、'.join(lists) or '流水线'} 只检查了一部分；无法求值：{zh}",
            ),
            (),
            gap.source,
            faults=[en],
        )


RULE = Rule(
    "unresolved",
    "warning",
    Text("A declaration could not be evaluated", "有声明无法求值"),
    "Check this part by hand, or write it with constants that can be read without running it.",
    check,
)
