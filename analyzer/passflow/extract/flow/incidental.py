"""What general routines do. It is worked out once for each routine, and not for each pass."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from passflow.cpp.effects.evaluation import Defaults
from passflow.cpp.effects.propagation import Boundary, Entry, Propagation, has_constant
from passflow.cpp.effects.summary import Edge
from passflow.cpp.effects.worlds import Worlds
from passflow.extract.flow.gaps import gaps_of
from passflow.extract.flow.reach import AccessKey, Reach
from passflow.extract.flow.survey import Survey
from passflow.knowledge import flow
from passflow.model import Call, Unresolved

Chain = tuple[Call, ...]


class Routine(NamedTuple):
    accesses: dict[AccessKey, tuple[Chain, int, int]]
    """Each with the calls that lead to it, and the function and line that it stands at."""
    others: dict[int, Chain]
    """The general routines that it calls."""
    functions: list[int]
    gaps: list[Unresolved]


def boundary(survey: Survey) -> Boundary:
    """A general routine is entered only if a constant argument may rule a part of it out."""
    general = survey.general

    def stops(caller: int, edge: Edge) -> bool:
        return edge.callee in general and not has_constant(edge, flow.OPCODE_ENUM)

    return stops


class GeneralRoutines:
    def __init__(self, survey: Survey, defaults: Defaults) -> None:
        self._survey, self._defaults = survey, defaults
        self._known: dict[int, Routine] = {}

    def below(self, starts: Iterable[tuple[int, Chain]]) -> Iterator[tuple[int, Chain, Routine]]:
        """These routines and all that they call, each with its start and the calls from there."""
        queue = [(id, id, chain) for id, chain in starts]
        seen = {id for id, _, _ in queue}
        for start, id, chain in queue:
            routine = self._routine(id)
            yield start, chain, routine
            for other, calls in routine.others.items():
                if other not in seen:
                    seen.add(other)
                    queue.append((start, other, chain + calls))

    def _routine(self, id: int) -> Routine:
        if id not in self._known:
            survey = self._survey
            worlds = Worlds(survey.model.arches)
            run = Propagation(
                survey.summaries, worlds, self._defaults, [Entry(id)], None, boundary(survey)
            )
            reach, routine = Reach(survey, run), Routine({}, {}, [], [])
            chains: dict[int, Chain] = {}
            for function, way in reach.tree([id], worlds.all, general=True).items():
                chain = chains[function] = (
                    () if way is None else (*chains[way.caller], reach.call(way))
                )
                if function not in run.reach:
                    routine.others[function] = chain
                    continue
                routine.functions.append(function)
                routine.gaps.extend(gaps_of(reach, function))
                for hit in reach.hits(function, lifted=function != id):
                    if hit.key[3] != "test" and hit.key not in routine.accesses:
                        calls = (*chain, *reach.trail(function, hit.event.trail))
                        routine.accesses[hit.key] = calls, function, hit.event.line
            self._known[id] = routine
        return self._known[id]
