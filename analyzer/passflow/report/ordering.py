"""Why the passes of a report must run in their order, each reason once."""

from collections.abc import Iterable, Sequence

from passflow.graph.flows import Dependency
from passflow.model import Fact, Place
from passflow.report.facts import Link
from passflow.report.ranked import Ranked, in_turn
from passflow.report.view import PipelineView

_MOST_REASONS = 5
_MOST_CONSUMERS = 4


class Reason(Fact, frozen=True):
    """Inferred: one state that `producer` sets, and the dependencies that rest on it."""

    producer: str
    state: str
    write: Place
    needed: bool
    links: Ranked[Link]


def reasons(view: PipelineView, ranked: Iterable[Dependency]) -> Ranked[Reason]:
    groups: dict[tuple[str, str, bool], list[Link]] = {}
    for link in map(view.link, ranked):
        key = link.producer, link.states[0], link.strength == "needs"
        groups.setdefault(key, []).append(link)
    found = (
        Reason(
            producer,
            state,
            links[0].write,
            needed,
            view.cut(links, _MOST_CONSUMERS).sorted(lambda link: view.time(link.consumer)),
        )
        for (producer, state, needed), links in groups.items()
    )
    return view.cut(found, _MOST_REASONS).sorted(lambda reason: view.time(reason.producer))


def dependencies(view: PipelineView, core: Sequence[str], names: Sequence[str]) -> list[Dependency]:
    """Those within the report first. Each core pass gets its turn."""
    lists = []
    for at, name in enumerate(core):
        own = [
            found
            for found in view.dependencies
            if name in (pair := {found.producer, found.consumer})
            and pair.isdisjoint(core[:at])
            and view.is_telling(found)
        ]
        own.sort(key=lambda d: -max(map(view.worth, d.flows)) * _closeness(d, core, names))
        # What a pass needs matters as much as the eighth pass that needs it.
        needs = [found for found in own if found.consumer == name and found.strength == "needs"]
        lists.append(sorted(own, key=lambda found: found not in (*own[:1], *needs[:1])))
    return in_turn(lists)


def _closeness(found: Dependency, core: Sequence[str], names: Sequence[str]) -> float:
    ends = (found.producer, found.consumer)
    within = 6 if all(n in core for n in ends) else 3 if all(n in names for n in ends) else 1
    return within * (2 if found.strength == "needs" else 1)
