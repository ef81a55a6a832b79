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
_MOST_ROUNDS = 2
"""Of a recursion. A computed argument may be anything after one, so more seldom tell more."""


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
    """Values where the callee of `last` has that call's arguments, and so on back."""

    def __init__(self, run: Propagation, last: Way | None, before: "_OnChain | None") -> None:
        self.worlds, self._run, self._last, self._before = run.worlds, run, last, before
        self._all, self._anything, self._arch = run._all, run._anything, run._arch
        self._defaults, self._fixed_values, self._rows = run._defaults, run._fixed_values, run._rows
        self._given: dict[int, Possible] = {}
        self.open = self._all
        """The worlds in which all of its calls are made."""
        if last and before:
            self.open = before.open & last.worlds
            rows = run.summaries[last.caller].guards
            if self.open and rows[last.edge.guard].static:
                self.open &= worlds_under(before, last.caller, rows, last.edge.guard)

    def parameter(self, function: int, index: int) -> Possible:
        last, run = self._last, self._run
        if last is None or self._before is None:
            return run.parameter(function, index)
        if index not in self._given:
            given = last.edge.given(index)
            known = run.known_at(run.summaries[last.caller].guards, last.edge.guard)
            self._given[index] = self._before.values(given, last.caller, known)
        return self._given[index]

    def variable(self, function: int, name: str) -> Possible:
        return self._run.variable(function, name)

    def is_valueless_open(self, function: int) -> bool:
        return True


class Chains:
    """Chains with the same start share what is known of it."""

    def __init__(self, run: Propagation) -> None:
        self._run = run
        self._known: dict[tuple[_OnChain, int], _OnChain] = {}
        self._empty = _OnChain(run, None, None)

    def _meets(self, ways: Sequence[Way], goal: Goal | None, worlds: int) -> bool:
        values = self._empty
        for way in ways:
            key = values, id(way)  # the propagation keeps every way alive
            if key not in self._known:
                self._known[key] = _OnChain(self._run, way, values)
            values = self._known[key]
        worlds &= values.open
        return bool(worlds & goal(values) if worlds and goal else worlds)

    def find(
        self,
        function: int,
        goal: Goal | None,
        worlds: int,
        shortest: Callable[[int], list[Way]],
        callers: Collection[int],
    ) -> list[Way] | None:
        """The `shortest` chain to a function, or another through `callers` that meets the goal.

        None if none does. If there are too many to try, the shortest stands.
        """
        ends: list[list[Way]] = [[]]
        for end in ends:
            if len(ends) > _MOST_TRIED:
                return shortest(function)
            first = end[0].caller if end else function
            start = shortest(first)
            if self._meets(start + end, goal, worlds):
                return start + end
            for way in self._run.ways.get(first, ()) if self._meets(end, goal, worlds) else ():
                rounds = sum(way is each for each in end)
                if rounds < _MOST_ROUNDS and way.caller in callers and way.worlds & worlds:
                    ends.append([way, *end])
        return None
