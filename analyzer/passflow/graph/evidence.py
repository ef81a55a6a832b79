"""The reasons against an order, each with its places."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from passflow.graph.check import BROKEN_RULE
from passflow.graph.constraints import Constraint
from passflow.graph.schedule import Occurrence, Schedule
from passflow.model import STAGES, Access, Fact, Finding, Message, Model, Related, message

Verdict = Literal["breaks", "risky", "safe"]
VERDICTS: tuple[Verdict, ...] = ("breaks", "risky", "safe")


class Evidence(Fact, frozen=True):
    """One reason against an order."""

    verdict: Verdict
    kind: Literal["declared", "inferred"]
    message: Message
    passes: tuple[str, ...]
    places: tuple[Related, ...]
    states: tuple[str, ...] = ()
    arches: tuple[str, ...] = ()
    """Empty where it holds for every architecture that was judged."""


def where_it_acts(name: str, access: Access) -> Related:
    return Related.at(access.source, message(f"what_if.place.{access.effect}", name=name))


def of_violation(found: Finding) -> Evidence:
    places = (Related.at(found.source, message("what_if.place.entry")), *found.related)
    return Evidence("risky", "declared", found.message, found.passes, places)


def of_link(model: Model, subject: str, before: str, name: str) -> Evidence:
    rules = model.passes[subject]
    return Evidence(
        "risky",
        "declared",
        message("what_if.reason.sequence", name=name, before=before, subject=subject),
        tuple(dict.fromkeys((subject, name, before))),
        (Related.at(rules.sequence_source or rules.source, BROKEN_RULE),),
    )


def of_constraints(broken: Sequence[Constraint], position: Mapping[str, int]) -> Evidence:
    """The strongest of one pair's broken constraints speaks for them all."""
    top = broken[0]
    first, second = top.first, top.second
    key = top.cause if top.cause != "lost" else "needs" if top.breaking else "uses"
    when = message("what_if.when.later" if first in position else "what_if.when.never")
    said = message(f"what_if.reason.{key}", first=first, second=second, state=top.state, when=when)
    places = where_it_acts(first, top.first_access), where_it_acts(second, top.second_access)
    states = tuple(dict.fromkeys(constraint.state for constraint in broken))
    verdict: Verdict = "breaks" if top.breaking else "risky"
    return Evidence(verdict, "inferred", said, (first, second), places, states)


def of_crossed_stages(model: Model, own: Schedule, order: Schedule) -> Iterator[Evidence]:
    """The first pass that would newly come after one of a later stage."""
    stages = {run: stage for run in own if (stage := model.passes[run.name].stage)}
    latest: dict[int, Occurrence] = {}
    for run in filter(stages.__contains__, order):
        rank = STAGES.index(stages[run])
        for later, other in latest.items():
            if later > rank and own.position[other] > own.position[run]:
                places = (
                    Related.at(
                        model.passes[each.name].source,
                        message("what_if.place.stage", name=each.name, stage=stages[each]),
                    )
                    for each in (run, other)
                )
                said = message("what_if.reason.stage", name=run.name, other=other.name)
                yield Evidence("risky", "inferred", said, (run.name, other.name), tuple(places))
                return
        latest[rank] = run


def of_absence(model: Model, name: str) -> Evidence:
    found = model.passes[name]
    place = Related.at(found.entry_point or found.source, message("what_if.place.work"))
    said = message("what_if.reason.absent", name=name)
    return Evidence("risky", "inferred", said, (name,), (place,))


def of_newcomer(model: Model, name: str) -> Evidence:
    place = Related.at(model.passes[name].source, message("what_if.place.pass"))
    said = message("what_if.reason.newcomer", name=name)
    return Evidence("risky", "inferred", said, (name,), (place,))
