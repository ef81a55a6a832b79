"""Verdicts on other orders, for a terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from passflow.graph.evidence import Evidence, Verdict
from passflow.graph.what_if import Freedom, Range, Result
from passflow.model import Lang, Text, Unresolved
from passflow.render.wording import word, word_gap

_MOST_REASONS = 5
_VERDICTS: tuple[Verdict, ...] = ("breaks", "risky", "safe")
_WORDS = {
    "breaks": Text("breaks", "会出错"),
    "risky": Text("risky", "有风险"),
    "safe": Text("safe", "安全"),
    "declared": Text("declared", "声明"),
    "inferred": Text("inferred", "推断"),
    "colon": Text("{}: {}", "{}：{}"),
    "comma": Text(", ", "、"),
    "means risky": Text(
        "Nothing shows that it must fail. `passflow verify` runs it on a model.",
        "没有证据表明一定会出错。可用 `passflow verify` 在参考模型上试运行。",
    ),
    "means safe": Text(
        "No rule is newly broken, and the passes that change places share only state that "
        "nearly all passes touch. That is evidence, not proof.",
        "没有新违反的规则；互换位置的 Pass 之间，只共用几乎所有 Pass 都会访问的状态。"
        "此结论来自静态分析，不构成证明。",
    ),
    "sample": Text(
        "This is passflow's bundled sample, not a PyPTO checkout.",
        "这是 passflow 的内置示例，不是 PyPTO 代码仓。",
    ),
    "declared only": Text(
        "Only the declared rules were checked; without --declared, shared state is too.",
        "只检查了声明的规则；去掉 --declared 还会检查共用的状态。",
    ),
    "unresolved": Text(
        "This holds only for what could be evaluated. Left out:",
        "以上结论只适用于能够求值的部分，未计入：",
    ),
    "total": Text("{} orders: {}", "共 {} 种顺序：{}"),
    "count": Text("{} {}", "{} 种{}"),
    "hidden": Text("and {} more; --all shows them", "另有 {} 条，加上 --all 可查看"),
    "on": Text(" (on {})", "（仅 {}）"),
    "also": Text("also {}", "还涉及 {}"),
    "more": Text(" and {} more", " 及另外 {} 项"),
    "where": Text("Where {} can stand in {}:", "{} 在 {} 中可放置的位置："),
    "safe range": Text("safe            {}", "安全        {}"),
    "unbroken range": Text("at worst risky  {}", "至多有风险  {}"),
    "idle": Text(
        "It does not run here, so only the declared rules limit it.",
        "它在所选架构和当前配置下不执行，因此只受声明的规则限制。",
    ),
    "range": Text("{}, {} ({})", "{}，{}（{}）"),
    "after": Text("after {}", "{} 之后"),
    "before": Text("before {}", "{} 之前"),
    "start": Text("from the start", "从开头起"),
    "end": Text("to the end", "直到末尾"),
    "one place": Text("only where it is", "仅当前位置"),
    "places": Text("{} places", "{} 个位置"),
}


class View(NamedTuple):
    """What was asked for."""

    lang: Lang
    whole: bool
    declared: bool
    is_sample: bool

    def say(self, key: str, *values: object) -> str:
        return _WORDS[key].say(self.lang).format(*values)

    def join(self, items: Sequence[str]) -> str:
        return self.say("comma").join(items)

    def label(self, result: Result) -> str:
        return Text(result.label, result.label_zh).say(self.lang)


def what_if_text(
    results: Sequence[Result], freedom: Freedom | None, unresolved: Sequence[Unresolved], view: View
) -> str:
    """One order in full, or many with a line for each."""
    blocks = [view.say("sample")] if view.is_sample else []
    if len(results) == 1 or view.whole:
        blocks += ["\n".join(_in_full(result, view)) for result in results]
    elif results:
        blocks.append("\n".join(_in_brief(result, view) for result in results))
    if len(results) > 1:
        counts = Counter(result.verdict for result in results)
        each = [view.say("count", counts[verdict], view.say(verdict)) for verdict in _VERDICTS]
        blocks.append(view.say("total", len(results), view.join(each)))
    if freedom is not None:
        blocks.append("\n".join(_freedom(freedom, view)))
    if unresolved:
        gaps = (f"  {gap.source}  {word_gap(gap.what, view.lang)}" for gap in unresolved)
        blocks.append("\n".join((view.say("unresolved"), *gaps)))
    return "\n\n".join([*blocks, view.say("declared only")] if view.declared else blocks)


def _in_brief(result: Result, view: View) -> str:
    said = view.label(result)
    if result.evidence:
        said = view.say("colon", said, word(result.evidence[0].message, view.lang))
    verdict = view.say(result.verdict)
    width = len(verdict) * (1 if verdict.isascii() else 2)
    return f"{verdict}{' ' * (8 - width)}{said}"


def _in_full(result: Result, view: View) -> Iterator[str]:
    yield view.say("colon", view.say(result.verdict), view.label(result))
    shown = [
        item
        for at, item in enumerate(result.evidence)
        if view.whole or at < _MOST_REASONS or item.kind == "declared"
    ]
    for item in shown:
        yield ""
        yield from _reason(item, view)
    if hidden := len(result.evidence) - len(shown):
        yield f"\n  {view.say('hidden', hidden)}"
    if result.verdict != "breaks" and not view.declared:
        yield "\n" + view.say(f"means {result.verdict}")


def _reason(item: Evidence, view: View) -> Iterator[str]:
    only = view.say("on", view.join(item.arches)) if item.arches else ""
    said = word(item.message, view.lang)
    yield f"  {view.say(item.verdict)} [{view.say(item.kind)}] {said}{only}"
    for related in item.places:
        yield f"      {related.place}  {word(related.label, view.lang)}"
    if others := item.states[1:]:
        more = view.say("more", len(others) - 3) if others[3:] else ""
        yield f"      {view.say('also', view.join(others[:3]))}{more}"


def _freedom(freedom: Freedom, view: View) -> Iterator[str]:
    yield view.say("where", freedom.name, freedom.strategy)
    yield f"  {view.say('safe range', _range(freedom.safe, view))}"
    if freedom.unbroken != freedom.safe and not view.declared:
        yield f"  {view.say('unbroken range', _range(freedom.unbroken, view))}"
    if not freedom.runs:
        yield f"  {view.say('idle')}"


def _range(span: Range, view: View) -> str:
    start = view.say("after", span.after) if span.after else view.say("start")
    end = view.say("before", span.before) if span.before else view.say("end")
    count = view.say("one place") if span.places == 1 else view.say("places", span.places)
    return view.say("range", start, end, count)
