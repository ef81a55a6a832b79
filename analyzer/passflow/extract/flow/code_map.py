"""Answers about single functions and lines: see model/code_map.py."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from passflow.cpp.effects.propagation import follow_all
from passflow.cpp.effects.summary import ALWAYS
from passflow.cpp.nesting import on_a_deep_stack
from passflow.cpp.symbols import Function
from passflow.extract.flow.describe import run_pass
from passflow.extract.flow.objects import Bodies
from passflow.extract.flow.omissions import InvariantCheck
from passflow.extract.flow.reach import Reach
from passflow.extract.flow.roots import option_values
from passflow.extract.flow.state_names import StateNames
from passflow.extract.flow.survey import Survey
from passflow.model import Call, Option, Place
from passflow.model.code_map import Reached, Routine
from passflow.model.invariant import Invariant, Omission

Line = tuple[int, int | None]
"""A function, and a line of it or None for any."""


class LinkedCode:
    def __init__(
        self, survey: Survey, options: Mapping[str, Option], overrides: Mapping[str, str]
    ) -> None:
        self.survey, self._options, self._overrides = survey, options, overrides
        self._accessors: dict[Reach, dict[int, tuple[int, int]]] = {}
        self._reaches: dict[str, Reach] = {}

    @cached_property
    def _by_file(self) -> dict[str, list[Function]]:
        found: dict[str, list[Function]] = {}
        for function in self.survey.program.functions.values():
            found.setdefault(function.file, []).append(function)
        return found

    @cached_property
    def _callable(self) -> dict[str, set[int]]:
        return {name: set(functions) for name, functions in self.survey.functions.items()}

    def _function_at(self, place: Place) -> Function | None:
        around = [
            f
            for f in self._by_file.get(place.file, ())
            if f.facts.first <= place.line <= f.facts.last
        ]
        return max(around, key=lambda function: function.facts.first, default=None)

    def routine_at(self, place: Place) -> Routine | None:
        function = self._function_at(place)
        return _routine(function) if function else None

    def routines(self) -> list[Routine]:
        return [_routine(f) for f in self.survey.program.functions.values() if f.facts.last]

    @on_a_deep_stack
    def reached(self, places: Sequence[Place], arch: str | None = None) -> list[list[Reached]]:
        return [list(self._reached(self._lines(place), arch)) for place in places]

    def _lines(self, place: Place) -> list[Line]:
        function = self._function_at(place)
        if function is None:
            return [(each.id, None) for each in self._by_file.get(place.file, ())]
        return [(function.id, place.line - function.facts.line)]

    def reach(self, name: str) -> Reach:
        """One pass's code, general routines included."""
        if name not in self._reaches:
            survey = self.survey
            values = option_values(
                survey.model, self._options, self._overrides, survey.overruled, name
            )
            self._reaches[name] = Reach(
                survey, run_pass(survey, survey.roots[name], values.get, follow_all)
            )
        return self._reaches[name]

    def _reached(self, lines: list[Line], arch: str | None) -> Iterator[Reached]:
        for name, root in self.survey.roots.items():
            own = [line for line in lines if line[0] in self._callable[name]]
            if not own or (arch is not None and arch not in root.arches):
                continue
            reach = self.reach(name)
            worlds, nearest = 0, None
            for function, line in own:
                if found := self._worlds(reach, function, line):
                    worlds |= found
                    nearest = nearest or self._entered(reach, function)
            supported = self.survey.model.passes[name].arches or root.arches
            arches = tuple(
                a for a in root.arches if worlds & reach.run.worlds.of_arch[a] and a in supported
            )
            if nearest is not None and (arch is None or arch in arches):
                in_work = nearest in reach.tree([root.entry.id], reach.run.worlds.all, True)
                entries = [root.entry.id] if in_work else list(reach.run.entries)
                chain: tuple[Call, ...] = tuple(
                    map(reach.call, reach.ways_to(nearest, worlds, entries, True) or ())
                )
                in_check = not in_work and nearest in reach.tree(
                    [c.id for c in root.checks], reach.run.worlds.all, True
                )
                yield Reached(name, reach.run.worlds.condition(worlds), arches, chain, in_check)

    def _worlds(self, reach: Reach, function: int, line: int | None) -> int:
        run = reach.run
        if function not in run.reach:
            return self._inlined(reach).get(function, (0, 0))[0]
        spans = [
            s
            for s in run.summaries[function].spans
            if line is not None and s.first <= line <= s.last
        ]
        narrowest = min((span.last - span.first for span in spans), default=0)
        worlds = 0
        for guard in [span.guard for span in spans if span.last - span.first == narrowest] or [
            ALWAYS
        ]:
            worlds |= run.worlds_at(function, guard)
        return worlds

    def _entered(self, reach: Reach, function: int) -> int:
        return function if function in reach.run.reach else self._inlined(reach)[function][1]

    def _inlined(self, reach: Reach) -> dict[int, tuple[int, int]]:
        """The accessors, whose calls leave no edge: each one's worlds, and a caller."""
        if reach not in self._accessors:
            run, found = reach.run, dict[int, tuple[int, int]]()
            pending = [
                (callee, run.worlds_at(caller, guard), caller)
                for caller in run.reach
                for callee, guard in run.summaries[caller].inlined
            ]
            for callee, worlds, caller in pending:
                known, first = found.get(callee, (0, caller))
                if worlds & ~known:
                    found[callee] = known | worlds, first
                    pending += [
                        (inner, worlds, caller) for inner, _ in run.summaries[callee].inlined
                    ]
            self._accessors[reach] = found
        return self._accessors[reach]

    @cached_property
    def _objects(self) -> tuple[Bodies, StateNames]:
        return Bodies(self.survey), StateNames(self.survey)

    @on_a_deep_stack
    def omissions(self, invariant: Invariant, verify: bool = True) -> list[Omission]:
        check = InvariantCheck(*self._objects, invariant)
        if verify:
            check.verify()
        return check.omissions()


def _routine(function: Function) -> Routine:
    facts = function.facts
    return Routine(function.label, Place(function.file, facts.line), facts.first, facts.last)
