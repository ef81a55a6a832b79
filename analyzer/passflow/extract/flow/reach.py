"""The code that some entry points can run, and the calls that lead to each function."""

from collections.abc import Iterator, Sequence, Set
from functools import cached_property, partial

from passflow.cpp.effects import symbolic
from passflow.cpp.effects.evaluation import Evaluator
from passflow.cpp.effects.feasibility import Chains, Goal, argument_tests, worlds_under
from passflow.cpp.effects.guards import chain
from passflow.cpp.effects.propagation import EntryPoint, Propagation, Way
from passflow.cpp.effects.summary import Guard, Trail
from passflow.extract.flow.hits import Hit, Hits
from passflow.extract.flow.survey import Survey
from passflow.model import Call, Place

CallTree = dict[int, Way | None]
"""Each function, nearest first, with the call through which it is first reached."""


class Reach:
    def __init__(self, survey: Survey, run: Propagation) -> None:
        self.survey, self.run = survey, run
        self.hits, self._feasible = Hits(survey, run), Chains(run)
        self.general: Set[int] = survey.general
        self.program, self.functions = survey.program, survey.program.functions
        self._trees: dict[tuple[tuple[int, ...], bool, bool, int], CallTree] = {}
        self._chains: dict[tuple[object, ...], list[Way] | None] = {}

    def tree(
        self, entries: Sequence[int], worlds: int, general: bool = False, usual: bool = False
    ) -> CallTree:
        """Breadth first, and only with `general` into general routines.

        With `usual`, without the calls that the library makes only for some kinds of object.
        """
        key = tuple(entries), general, usual, worlds
        if key not in self._trees:
            shunned: Set[int] = frozenset() if general else self.general
            found: CallTree = {id: None for id in entries if self.run.reach.get(id, 0) & worlds}
            queue = list(found)
            for function in queue:
                for way in self.run.calls_of(function):
                    callee = way.edge.callee
                    if (
                        way.worlds & worlds
                        and callee not in found
                        and callee not in shunned
                        and not (usual and self.is_special(way))
                    ):
                        found[callee] = way
                        queue.append(callee)
            self._trees[key] = found
        return self._trees[key]

    def is_of_one_class(self, function: int) -> bool:
        """Whether it is an override in the IR, such as a clone. Which one runs is unknown."""
        return function in self.survey.overrides

    def is_special(self, way: Way) -> bool:
        """Whether the library makes a call only for some kinds, or for one class of several."""
        rows = self.run.summaries[way.caller].guards
        return self.is_of_one_class(way.edge.callee) or self.is_for_some_kinds(
            way.caller, rows, way.edge.guard
        )

    def is_for_some_kinds(self, function: int, rows: Sequence[Guard], guard: int) -> bool:
        """Whether it is the library's code under a test of an opcode, a graph's type or such."""
        kinds = self.program.ir.kind_fields
        return not self.is_client(function) and any(
            (each.test is not None and each.test.flags & symbolic.OPCODE)
            or any(origin.state in kinds for origin in each.states)
            for each in chain(rows, guard)
            if each.kind == "test"
        )

    @cached_property
    def heard(self) -> Set[int]:
        """The functions whose failing status can reach an entry point."""
        found = list(self.run.entries)
        seen = set(found)
        for function in found:
            for way in self.run.calls_of(function):
                if not way.edge.ignored and way.edge.callee not in seen:
                    seen.add(way.edge.callee)
                    found.append(way.edge.callee)
        return seen

    def shun(self, more: Set[int]) -> None:
        """Take these for general routines too."""
        self.general = {*self.general, *more}
        self._trees.clear()
        self._chains.clear()

    def ways_to(
        self,
        function: int,
        worlds: int,
        entries: Sequence[int],
        general: bool,
        goal: Goal | None = None,
    ) -> list[Way] | None:
        """The shortest chain of calls in one of these worlds, by default if it can.

        None if each chain passes an argument that rules the function, or the `goal`, out.
        """
        key = function, worlds, tuple(entries), general
        if goal is None and key in self._chains:
            return self._chains[key]
        run = self.run
        shortest = partial(self._shortest, worlds=worlds, entries=entries, general=general)
        callers = self.tree(entries, run.worlds.all, general)
        ways = self._feasible.find(function, goal, run.worlds.preferred(worlds), shortest, callers)
        if goal is None:
            self._chains[key] = ways
        return ways

    def ways_to_hit(self, hit: Hit, entries: Sequence[int], general: bool) -> list[Way] | None:
        name = hit.passed_name()
        if name is None and not argument_tests(hit.rows, hit.event.guard):
            return self.ways_to(hit.function, hit.worlds, entries, general)
        key = hit.function, hit.worlds, tuple(entries), general, hit.key, hit.event.guard, name
        if key not in self._chains:
            goal = partial(self.hits.worlds_of, hit)
            self._chains[key] = self.ways_to(hit.function, hit.worlds, entries, general, goal)
        return self._chains[key]

    def leads_to(self, first: Way, hit: Hit, worlds: int) -> bool:
        """Whether a call can get to a hit in one of these worlds, without general routines."""
        below = self.tree([first.edge.callee], worlds)
        if hit.function not in below or not hit.worlds & worlds:
            return False
        goal, worlds = partial(self.hits.worlds_of, hit), hit.worlds & worlds
        ways = self._feasible.find(
            hit.function, goal, worlds, lambda to: [first, *_path(below, to)], below
        )
        return ways is not None

    def ways_to_boundary(self, entry: EntryPoint, entries: Sequence[int]) -> list[Way] | None:
        """The shortest chain whose last call does not enter a general routine, and passes it the
        entry's mode. By default if it can, and then through code for any kind of object.
        """
        run = self.run
        usual = self.tree(entries, run.worlds.all, general=True, usual=True)
        whole = self.tree(entries, run.worlds.all, general=True)

        def rank(last: Way) -> tuple[int, bool, int]:
            chips = (last.worlds & run.worlds.default).bit_count()
            length = len(self._shortest(last.caller, last.worlds, entries, True))
            return -chips, last.caller not in usual or self.is_special(last), length

        def passes_mode(last: Way, values: Evaluator) -> int:
            rows = run.summaries[last.caller].guards
            worlds = worlds_under(values, last.caller, rows, last.edge.guard)
            for index, mode in entry.modes:
                given = last.edge.given(index)
                worlds &= values.values(given, last.caller).get(mode, 0)
            return worlds

        lasts = (way for way in run.stopped_calls(entry.function) if way.caller in whole)
        for last in sorted(lasts, key=rank):
            ways = self.ways_to(last.caller, last.worlds, entries, True, partial(passes_mode, last))
            if ways is not None:
                return [*ways, last]
        return None

    def _shortest(
        self, function: int, worlds: int, entries: Sequence[int], general: bool
    ) -> list[Way]:
        preferred = self.run.worlds.preferred(worlds)
        for among in (preferred & -preferred, worlds, self.run.worlds.all):
            tree = self.tree(entries, among, general)
            if function in tree:
                return _path(tree, function)
        return []

    def place(self, function: int, line: int) -> Place:
        return self.survey.place(function, line)

    def call(self, way: Way) -> Call:
        return self.survey.call(way.edge.callee, way.caller, way.edge.line)

    def trail(self, function: int, trail: Trail) -> Iterator[Call]:
        for callee, line in trail:
            yield self.survey.call(callee, function, line)
            function = callee

    def is_client(self, function: int) -> bool:
        return function in self.survey.client

    def innermost(self, function: int, line: int, ways: Sequence[Way]) -> tuple[int, int]:
        """A line; or if it is the library's, the last call in a pass's code on the way to it."""
        if not self.is_client(function):
            for way in reversed(ways):
                if self.is_client(way.caller):
                    return way.caller, way.edge.line
        return function, line


def _path(tree: CallTree, function: int) -> list[Way]:
    ways = []
    while (way := tree[function]) is not None:
        ways.append(way)
        function = way.caller
    return ways[::-1]
