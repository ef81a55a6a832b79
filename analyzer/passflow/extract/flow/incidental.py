"""What general routines do. It is worked out once for each routine, and not for each pass."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from passflow.cpp.effects.evaluation import Defaults
from passflow.cpp.effects.propagation import Boundary, Entry, Propagation, has_constant
from passflow.cpp.effects.summary import Edge
from passflow.cpp.effects.worlds import Worlds
from passflow.extract.flow.gaps import gaps_of
from passflow.extract.flow.reach import AccessKey, Hit, Reach
from passflow.extract.flow.survey import Survey
from passflow.knowledge import flow
from passflow.model import Call, Unresolved

Chain = tuple[Call, ...]


class Routine(NamedTuple):
    accesses: dict[AccessKey, tuple[Chain, int, int]]
    """Each with the calls that lead to it, and the function and line that it stands at."""
    others: dict[int, tuple[Chain, bool]]
    """The general routines that it calls, and whether it does so for any operation."""
    functions: list[int]
    gaps: list[Unresolved]


class Below(NamedTuple):
    start: int
    chain: Chain
    """The calls from `start` to the routine."""
    routine: Routine


def boundary(survey: Survey) -> Boundary:
    """A general routine is entered only if a constant argument may rule a part of it out."""
    general = survey.general

    def stops(caller: int, edge: Edge) -> bool:
        return edge.callee in general and not has_constant(edge, flow.OPCODE_ENUM)

    return stops


def is_usual(reach: Reach, hit: Hit) -> bool:
    """What the IR asserts, or does only for some operations, may well not concern this caller."""
    if hit.key[3] == "test":
        return False
    is_special = hit.is_for_some_opcodes() and not reach.is_client(hit.function)
    return not is_special and not any(reach.is_of_one_class(id) for id, _ in hit.event.trail)


class GeneralRoutines:
    def __init__(self, survey: Survey, defaults: Defaults) -> None:
        self._survey, self._defaults = survey, defaults
        self._known: dict[int, Routine] = {}

    def below(self, starts: Iterable[tuple[int, bool]]) -> Iterator[Below]:
        """These routines and all that they call. Each start says whether it is called as a rule."""
        seen: set[tuple[int, bool]] = set()
        queue: list[tuple[int, int, Chain, bool]] = [(id, id, (), usual) for id, usual in starts]
        for start, id, chain, usual in queue:
            if (id, True) not in seen and (id, usual) not in seen:
                seen.add((id, usual))
                routine = self._routine(id)
                yield Below(start, chain, routine if usual else routine._replace(accesses={}))
                for other, (calls, always) in routine.others.items():
                    queue.append((start, other, chain + calls, usual and always))

    def _routine(self, id: int) -> Routine:
        if id not in self._known:
            survey = self._survey
            worlds = Worlds(survey.model.arches)
            run = Propagation(
                survey.summaries, worlds, self._defaults, [Entry(id)], None, boundary(survey)
            )
            reach, routine = Reach(survey, run), Routine({}, {}, [], [])
            usual = reach.tree([id], worlds.all, general=True, usual=True)
            chains: dict[int, Chain] = {}
            for function, way in reach.tree([id], worlds.all, general=True).items():
                chain = chains[function] = (
                    () if way is None else (*chains[way.caller], reach.call(way))
                )
                if function not in run.reach:
                    routine.others[function] = chain, function in usual
                    continue
                routine.functions.append(function)
                routine.gaps.extend(gaps_of(reach, function))
                for hit in reach.hits(function, lifted=function != id):
                    if (
                        function in usual
                        and is_usual(reach, hit)
                        and hit.key not in routine.accesses
                    ):
                        calls = (*chain, *reach.trail(function, hit.event.trail))
                        routine.accesses[hit.key] = calls, function, hit.event.line
            self._known[id] = routine
        return self._known[id]
