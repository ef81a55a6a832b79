"""Verdicts on other orders, for a terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from passflow.graph.evidence import VERDICTS, Evidence
from passflow.graph.what_if import MoveRange, Range, Result
from passflow.model import Lang, Message, Unresolved, joined, listed, message
from passflow.render.terminal import padding, wrap
from passflow.report.what_if import Execution
from passflow.wording import word

_MOST_REASONS = 5
_MOST_STATES = 4
_VERDICT_WIDTH = 8

Judged = tuple[Result, Execution | None]


class View(NamedTuple):
    """What was asked for."""

    lang: Lang
    whole: bool
    declared: bool
    is_sample: bool

    def say(self, id: str, /, **args: str | int | Message) -> str:
        return word(message(id, **args), self.lang)


def what_if_text(
    results: Sequence[Judged],
    freedom: MoveRange | None,
    unresolved: Sequence[Unresolved],
    view: View,
) -> str:
    """One order in full, or many with a line for each."""
    blocks = []
    if len(results) == 1 or view.whole:
        blocks += ["\n".join(_in_full(*each, view)) for each in results]
    elif results:
        blocks.append("\n".join(_in_brief(*each, view) for each in results))
    if len(results) > 1:
        counts = Counter(result.verdict for result, _ in results)
        each = (message("what_if.text.count", n=counts[v], verdict=_verdict(v)) for v in VERDICTS)
        blocks.append(view.say("what_if.text.total", n=len(results), counts=joined(each)))
    if freedom is not None:
        blocks.append("\n".join(_freedom(freedom, view)))
    return framed(blocks, unresolved, view)


def framed(blocks: list[str], unresolved: Sequence[Unresolved], view: View) -> str:
    """The blocks, with what limits them."""
    blocks = [view.say("order.legend.sample"), *blocks] if view.is_sample else [*blocks]
    if unresolved:
        gaps = (f"  {gap.source}  {word(gap.what, view.lang)}" for gap in unresolved)
        blocks.append("\n".join((view.say("what_if.text.unresolved"), *gaps)))
    if view.declared:
        blocks.append(view.say("what_if.text.declared_only"))
    return "\n\n".join(blocks)


def _verdict(verdict: str) -> Message:
    return message(f"what_if.verdict.{verdict}")


def _in_brief(result: Result, ran: Execution | None, view: View) -> str:
    said = result.label
    if result.evidence:
        said = message("what_if.text.colon", label=said, text=result.evidence[0].message)
    if ran:
        said = message("what_if.executed.brief", text=said, outcome=_outcome(ran))
    verdict = word(_verdict(result.verdict), view.lang)
    return verdict + padding(verdict, _VERDICT_WIDTH) + word(said, view.lang)


def _in_full(result: Result, ran: Execution | None, view: View) -> Iterator[str]:
    yield view.say("what_if.text.colon", label=_verdict(result.verdict), text=result.label)
    shown = [
        item
        for at, item in enumerate(result.evidence)
        if view.whole or at < _MOST_REASONS or item.kind == "declared"
    ]
    for item in shown:
        yield ""
        yield from reason(item, view)
    if hidden := len(result.evidence) - len(shown):
        yield "\n  " + view.say("what_if.text.hidden", n=hidden)
    if ran:
        yield ""
        yield from _execution(ran, view)
    if result.verdict != "breaks" and ran and ran.is_failure:
        yield "\n" + view.say("what_if.meaning.disputed")
    elif result.verdict != "breaks" and not view.declared:
        yield "\n" + view.say(f"what_if.meaning.{result.verdict}")


def _outcome(ran: Execution) -> Message:
    return message(f"reference.outcome.{ran.outcome}")


def _execution(ran: Execution, view: View) -> Iterator[str]:
    yield "  " + view.say("what_if.executed.title", outcome=_outcome(ran))
    if ran.message and ran.kernel:
        said = view.say("what_if.executed.kernel", kernel=ran.kernel, text=ran.message)
        yield from wrap(said, " " * 6)


def reason(item: Evidence, view: View) -> Iterator[str]:
    said = item.message
    if item.arches:
        said = message("what_if.text.on", text=said, arches=joined(item.arches))
    kind = view.say(f"what_if.kind.{item.kind}")
    yield f"  {word(_verdict(item.verdict), view.lang)} [{kind}] {word(said, view.lang)}"
    yield from places(item, view)
    if others := [state.removeprefix("Opcode::") for state in item.states[1:]]:
        yield "      " + view.say("what_if.text.also", states=listed(others, _MOST_STATES))


def places(item: Evidence, view: View) -> Iterator[str]:
    return (f"      {each.place}  {word(each.label, view.lang)}" for each in item.places)


def _freedom(freedom: MoveRange, view: View) -> Iterator[str]:
    yield view.say("what_if.range.title", name=freedom.name, strategy=freedom.strategy)
    yield "  " + view.say("what_if.range.safe", range=_range(freedom.safe))
    if freedom.unbroken != freedom.safe and not view.declared:
        yield "  " + view.say("what_if.range.unbroken", range=_range(freedom.unbroken))
    if not freedom.runs:
        yield "  " + view.say("what_if.range.idle")


def _range(span: Range) -> Message:
    count = message("what_if.range.places", n=span.places)
    return message("what_if.range.counted", range=between(span), count=count)


def between(span: Range) -> Message:
    start, end = message("what_if.range.start"), message("what_if.range.end")
    return message(
        "what_if.range.span",
        start=message("what_if.range.after", name=span.after) if span.after else start,
        end=message("what_if.range.before", name=span.before) if span.before else end,
    )
