"""Whether one chain of calls can get to a line, with the arguments that it passes.

Propagation gives a parameter the values of all its calls. That is right for whether a line can
run, but a chain that is cited must get there with its own.
"""

from collections.abc import Callable, Collection, Sequence

from passflow.cpp.effects import symbolic
from passflow.cpp.effects.evaluation import Evaluator
from passflow.cpp.effects.guards import chain
from passflow.cpp.effects.possible import Possible
from passflow.cpp.effects.propagation import Propagation, Way
from passflow.cpp.effects.summary import Guard
from passflow.cpp.effects.symbolic import Expr

Goal = Callable[[Evaluator], int]
"""The worlds in which what is wanted happens at the end of a chain."""

_MOST_TRIED = 300


def argument_tests(rows: Sequence[Guard], guard: int) -> list[Expr]:
    """The tests on the way to a guard that a caller's constants may decide."""
    return [g.test for g in chain(rows, guard) if g.test and symbolic.tests_arguments(g.test)]


def worlds_under(values: Evaluator, function: int, rows: Sequence[Guard], guard: int) -> int:
    worlds = values.worlds.all
    for each in chain(rows, guard):
        if worlds and each.test and symbolic.tests_arguments(each.test):
            worlds = values.through(each, function, worlds)
    return worlds


class _OnChain(Evaluator):
    """Values where each function on a chain has the arguments of its call there."""

    def __init__(self, run: Propagation, ways: Sequence[Way]) -> None:
        self.worlds, self._run, self._ways = run.worlds, run, ways
        self._all, self._anything, self._arch = run._all, run._anything, run._arch
        self._defaults, self._fixed_values = run._defaults, run._fixed_values
        self._given: dict[tuple[int, int], Possible] = {}

    def parameter(self, function: int, index: int) -> Possible:
        if (function, index) not in self._given:
            self._given[function, index] = self._passed(function, index)
        return self._given[function, index]

    def _passed(self, function: int, index: int) -> Possible:
        run = self._run
        for way in self._ways:
            if way.edge.callee == function:
                given = next((a.expr for a in way.edge.arguments if a.index == index), None)
                known = run.known_at(run.summaries[way.caller].guards, way.edge.guard)
                return self.values(given, way.caller, known)
        return run.parameter(function, index)

    def variable(self, function: int, name: str) -> Possible:
        return self._run.variable(function, name)

    def is_valueless_open(self, function: int) -> bool:
        return True

    def meets(self, goal: Goal | None, worlds: int) -> bool:
        worlds &= goal(self) if goal else worlds
        for way in reversed(self._ways):
            rows = self._run.summaries[way.caller].guards
            worlds = worlds and worlds & way.worlds
            if worlds and rows[way.edge.guard].static:
                worlds &= worlds_under(self, way.caller, rows, way.edge.guard)
        return bool(worlds)


def feasible_chain(
    run: Propagation,
    function: int,
    goal: Goal | None,
    worlds: int,
    shortest: Callable[[int], list[Way]],
    callers: Collection[int],
) -> list[Way] | None:
    """The `shortest` chain to a function, or else another through `callers` that gets to the goal.

    None if none does. If there are too many to try, the shortest stands.
    """
    ends: list[list[Way]] = [[]]
    for end in ends:
        first = end[0].caller if end else function
        if len(ends) > _MOST_TRIED:
            return shortest(function)
        start = shortest(first)
        on_chain = {function, *(way.caller for way in end)}
        is_simple = on_chain.isdisjoint(way.caller for way in start)
        if is_simple and _OnChain(run, start + end).meets(goal, worlds):
            return start + end
        if _OnChain(run, end).meets(goal, worlds):
            ends += (
                [way, *end]
                for way in run.ways.get(first, ())
                if way.caller in callers and way.caller not in on_chain and way.worlds & worlds
            )
    return None
