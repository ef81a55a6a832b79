"""Where a pass may stand, for a terminal."""

from collections.abc import Iterator, Mapping

from passflow.graph.evidence import Evidence
from passflow.graph.placement import Placement
from passflow.graph.what_if import Range
from passflow.model import Message, joined, listed, message
from passflow.render.what_if import View, between, places, reason

_MOST_NAMED = 4


def placement_blocks(found: Placement, code: Mapping[str, str], view: View) -> list[str]:
    """`code` has the line that declares each of the rules, where one could be written."""
    blocks = [
        _stretches(found, view),
        _bound("follow", found.requires, view),
        _bound("precede", found.required_by, view),
        _present(found, view),
        _rules(found, code, view),
    ]
    return [*filter(None, map("\n".join, blocks)), view.say("what_if.placement.limit")]


def _stretches(found: Placement, view: View) -> Iterator[str]:
    yield view.say("what_if.placement.title", name=found.name, strategy=found.strategy)
    for each in found.fits:
        yield "  " + view.say("what_if.placement.best", range=_counted(each))
    for each in found.allowed if found.fits != found.allowed else ():
        yield "  " + view.say("what_if.placement.allowed", range=_counted(each))
    if not found.allowed:
        yield "  " + view.say("what_if.placement.nowhere")
    if found.against_stage:
        yield view.say("what_if.placement.outside")
        yield from reason(found.against_stage[0], view)
    if found.is_idle:
        yield "  " + view.say("what_if.placement.idle")


def _counted(span: Range) -> Message:
    count = message("what_if.placement.places", n=span.places)
    return message("what_if.range.counted", range=between(span), count=count)


def _bound(side: str, others: Mapping[str, Evidence], view: View) -> Iterator[str]:
    shown = list(others)[: None if view.whole else 1]
    for other in shown:
        key = side if others[other].verdict == "breaks" else f"should_{side}"
        yield view.say(f"what_if.placement.{key}", other=other, reason=others[other].message)
        yield from places(others[other], view)
    if rest := list(others)[len(shown) :]:
        yield view.say(f"what_if.placement.also_{side}", names=listed(rest, _MOST_NAMED))


def _present(found: Placement, view: View) -> Iterator[str]:
    if found.present is None:
        yield view.say("what_if.placement.unscheduled")
        return
    yield view.say(f"what_if.placement.{found.verdict}", place=between(found.present))
    for each in found.against_present[: None if view.whole else 1]:
        yield from reason(each, view)


def _rules(found: Placement, code: Mapping[str, str], view: View) -> Iterator[str]:
    if found.rules:
        yield view.say("what_if.placement.declare")
    for name, needed in found.rules.items():
        said = view.say("what_if.placement.rule", name=name, needed=joined(needed))
        yield f"  {code.get(name) or said}"
