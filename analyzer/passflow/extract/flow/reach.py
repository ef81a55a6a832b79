"""From function summaries to one pass: everything that its entry points can reach."""

from collections.abc import Iterable, Iterator, Set
from typing import NamedTuple

from passflow.extract.flow import summary as s
from passflow.extract.flow.frame import accesses_of, depends_on_arguments
from passflow.extract.flow.program import Program
from passflow.extract.flow.summary import AccessKey, Event, Site, Summary
from passflow.extract.flow.symbols import Function, Named, Variable
from passflow.extract.flow.values import FRESH, Source


class Reach(NamedTuple):
    callers: dict[Summary, tuple[Summary, int] | None]
    """Each summary, nearest first, with the caller and line through which it is first reached."""
    uncalled: set[Summary]
    """Those that no summary has bound its arguments to: entry points and overrides."""


def reach(
    program: Program, cls: Named, entries: Iterable[Function], shunned: Set[Function] = frozenset()
) -> Reach:
    """Breadth first from `entries`, without entering the `shunned` functions."""
    queue = [program.summary(entry) for entry in entries]
    found = Reach(dict.fromkeys(queue), set(queue))
    callers, built = found.callers, set(cls.lineage)
    waiting: list[tuple[Function, Summary, int]] = []
    done = 0
    while done < len(queue):
        summary = queue[done]
        done += 1
        for callee, line in summary.calls.items():
            if callee not in callers and callee.function not in shunned:
                callers[callee] = (summary, line)
                queue.append(callee)
        for made in summary.builds:
            built.update(made.lineage)
        if summary.overrides:
            waiting += [(override, summary, line) for override, line in summary.overrides.items()]
        if done == len(queue):
            for override, caller, line in waiting:
                if override.owner in built and (callee := program.summary(override)) not in callers:
                    callers[callee] = (caller, line)
                    found.uncalled.add(callee)
                    queue.append(callee)
    return found


def accesses(reached: Reach) -> Iterator[tuple[AccessKey, Summary, Site]]:
    """Every access, with the function that has it."""
    stores: dict[Source, list[set[Source]]] = {}
    for summary in reached.callers:
        for variable, stored in summary.stores.items():
            stores.setdefault(variable, []).append(stored)
    for summary in reached.callers:
        for key, site in summary.accesses.items():
            yield key, summary, site
        events = summary.open | summary.deferred if summary in reached.uncalled else summary.open
        for event, site in events.items():
            if event.about not in (s.VARIABLE, s.PART):
                for key, found in sorted(accesses_of(_closed(event, stores), site), key=_by_state):
                    yield key, summary, found


def _by_state(access: tuple[AccessKey, Site]) -> tuple[object, ...]:
    return str(access[0][1]), access[1].where or ("", 0)


def _closed(event: Event, stores: dict[Source, list[set[Source]]]) -> Event:
    return event._replace(keys=_traced(event.keys, stores), values=_traced(event.values, stores))


def _traced(atoms: frozenset[Source], stores: dict[Source, list[set[Source]]]) -> frozenset[Source]:
    """The atoms, with all that the pass stores in the variables among them."""
    found = set(atoms)
    pending = [atom for atom in atoms if type(atom) is Variable]
    while pending:
        for stored in stores.get(pending.pop(), ()):
            pending += [atom for atom in stored - found if type(atom) is Variable]
            found |= stored
    if any(map(depends_on_arguments, found)):
        found.add(FRESH)
    return frozenset(found)
