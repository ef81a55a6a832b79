"""What general routines do. It is worked out once for each routine, and not for each pass."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from passflow.cpp.effects.evaluation import Defaults
from passflow.cpp.effects.possible import Possible, are_created
from passflow.cpp.effects.propagation import Boundary, EntryPoint, Propagation, has_constant
from passflow.cpp.effects.summary import Edge
from passflow.cpp.effects.symbolic import Const, Param
from passflow.cpp.effects.worlds import Worlds
from passflow.extract.flow.gaps import gaps_of
from passflow.extract.flow.hits import AccessKey, Hit
from passflow.extract.flow.reach import Reach
from passflow.extract.flow.survey import Survey
from passflow.knowledge import flow
from passflow.model import Call, Unresolved

Chain = tuple[Call, ...]


class RoutineAccess(NamedTuple):
    chain: Chain
    function: int
    line: int
    created: bool


class GeneralRoutine(NamedTuple):
    accesses: dict[AccessKey, RoutineAccess]
    """What it does by default, and to any kind of object."""
    others: dict[EntryPoint, tuple[Chain, bool]]
    """The general routines that it calls, and whether it does so in the same way."""
    functions: list[int]
    gaps: list[Unresolved]


class Below(NamedTuple):
    start: EntryPoint
    chain: Chain
    """The calls from `start` to the routine."""
    routine: GeneralRoutine


def boundary(survey: Survey) -> Boundary:
    """A general routine is entered only if a constant argument may rule a part of it out."""
    general = survey.general

    def stops(caller: int, edge: Edge) -> bool:
        return edge.callee in general and not has_constant(edge, flow.OPCODE_ENUM)

    return stops


def is_usual(reach: Reach, hit: Hit) -> bool:
    """What the IR asserts, or does only for some kinds of object, may not concern this caller."""
    if hit.key[3] == "test" or reach.is_for_some_kinds(hit.function, hit.rows, hit.event.guard):
        return False
    return not any(reach.is_of_one_class(id) for id, _ in hit.event.trail)


def entries_into(run: Propagation, function: int) -> list[EntryPoint]:
    """How a general routine is called where it is not entered: once for each mode."""
    given: dict[int, Possible] = {}
    for way in run.stopped_calls(function):
        for argument in way.edge.arguments:
            if argument.index < 0 or type(argument.expr) is Param:
                given.setdefault(argument.index, {}).update(run.values(argument.expr, way.caller))
            else:
                given.setdefault(argument.index, {})[None] = way.worlds
    entry = EntryPoint(function, on_new=are_created(given.pop(-1, {})))
    for index, values in given.items():
        modes = [value for value in values if type(value) is Const and _is_mode(value)]
        if modes and len(modes) == len(values):
            return [entry._replace(modes=((index, mode),)) for mode in modes]
    return [entry]


def _is_mode(value: Const) -> bool:
    return value.kind == "enumerator" and not str(value.value).startswith(flow.OPCODE_ENUM)


class GeneralRoutines:
    def __init__(self, survey: Survey, defaults: Defaults) -> None:
        self._survey, self._defaults = survey, defaults
        self._known: dict[EntryPoint, GeneralRoutine] = {}

    def below(self, starts: Iterable[tuple[EntryPoint, bool]]) -> Iterator[Below]:
        """These routines and all that they call. Each start says whether it is called as a rule."""
        seen: set[tuple[EntryPoint, bool]] = set()
        for start, is_usual_start in starts:
            queue: list[tuple[EntryPoint, Chain, bool]] = [(start, (), is_usual_start)]
            for entry, chain, usual in queue:
                if (entry, True) in seen or (entry, usual) in seen:
                    continue
                seen.add((entry, usual))
                if entry not in self._known:
                    self._known[entry] = self._evaluate(entry)
                routine = self._known[entry]
                yield Below(start, chain, routine if usual else routine._replace(accesses={}))
                for other, (calls, always) in routine.others.items():
                    queue.append((other, chain + calls, usual and always))

    def _evaluate(self, entry: EntryPoint) -> GeneralRoutine:
        survey, entries = self._survey, [entry.function]
        worlds = Worlds(survey.model.arches)
        run = Propagation(survey.summaries, worlds, self._defaults, [entry], None, boundary(survey))
        reach, routine = Reach(survey, run), GeneralRoutine({}, {}, [], [])
        usual = reach.tree(entries, worlds.default, general=True, usual=True)
        for function in reach.tree(entries, worlds.all, general=True):
            for other in entries_into(run, function) if run.stopped_calls(function) else ():
                if ways := reach.ways_to_boundary(other, entries):
                    routine.others[other] = tuple(map(reach.call, ways)), function in usual
            if function not in run.reach:
                continue
            routine.functions.append(function)
            routine.gaps.extend(gaps_of(reach, function))
            for hit in (
                reach.hits.of(function, function != entry.function) if function in usual else ()
            ):
                if hit.worlds & worlds.default and is_usual(reach, hit):
                    _note(reach, routine.accesses, hit)
        return routine


def _note(reach: Reach, accesses: dict[AccessKey, RoutineAccess], hit: Hit) -> None:
    """Keep the first place of an access; rather, the first on an object that was there."""
    known = accesses.get(hit.key)
    if known is None or known.created > hit.created:
        ways = reach.ways_to_hit(hit, list(reach.run.entries), True)
        if ways is not None:
            calls = (*map(reach.call, ways), *reach.trail(hit.function, hit.event.trail))
            accesses[hit.key] = RoutineAccess(calls, hit.function, hit.event.line, hit.created)
