"""Whether one chain of calls can get to a line, with the constants that it passes.

Propagation gives a parameter the values of all its calls. That is right for whether a line can
run, but a chain that is cited must get there with its own arguments.
"""

from collections.abc import Iterable, Mapping, Sequence, Set

from passflow.cpp.effects import symbolic
from passflow.cpp.effects.guards import chain
from passflow.cpp.effects.propagation import Propagation, Way
from passflow.cpp.effects.substitution import substitute
from passflow.cpp.effects.summary import Guard
from passflow.cpp.effects.symbolic import Expr

Precondition = tuple[Expr, ...]
"""Tests of a function's parameters that must all hold."""

_MOST_TRIED = 2000


def precondition(rows: Sequence[Guard], guard: int, *more: Expr | None) -> Precondition:
    """What a function's arguments must meet for code under a guard to run."""
    tests = [*more, *(each.test for each in chain(rows, guard))]
    return tuple(dict.fromkeys(t for t in tests if t is not None and symbolic.tests_arguments(t)))


def _at_caller(run: Propagation, way: Way, needed: Precondition) -> Precondition | None:
    """What the caller's arguments must meet in turn. None if this call cannot meet it."""
    tests: list[Expr | None] = []
    if needed:
        given = {argument.index: argument.expr for argument in way.edge.arguments}
        tests = [substitute(test, given.get, way.edge.line) for test in needed]
        if symbolic.FALSE in tests:
            return None
    return precondition(run.summaries[way.caller].guards, way.edge.guard, *tests)


def is_feasible(run: Propagation, ways: Sequence[Way], needed: Precondition) -> bool:
    for way in reversed(ways):
        if (outer := _at_caller(run, way, needed)) is None:
            return False
        needed = outer
    return True


def feasible_chain(
    run: Propagation,
    function: int,
    needed: Precondition,
    entries: Iterable[int],
    callers: Set[int] | Mapping[int, object],
    worlds: int,
) -> list[Way] | None:
    """The shortest one from an entry, through `callers` and in one of these worlds."""
    queue: list[tuple[int, Precondition, tuple[Way, ...]]] = [(function, needed, ())]
    seen, ends = {(function, needed)}, set(entries)
    for callee, needed, rest in queue:
        if callee in ends:
            return list(rest)
        for way in run.ways.get(callee, ()) if len(seen) < _MOST_TRIED else ():
            if way.caller in callers and way.worlds & worlds:
                outer = _at_caller(run, way, needed)
                if outer is not None and (way.caller, outer) not in seen:
                    seen.add((way.caller, outer))
                    queue.append((way.caller, outer, (way, *rest)))
    return None
