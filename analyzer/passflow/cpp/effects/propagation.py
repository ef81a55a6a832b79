"""From entry points down: in which worlds each function runs, and with which values.

This is conditional constant propagation. A parameter has the values of all its live calls, and a
member those of all live stores, in whichever object.
"""

import heapq
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from functools import partial
from typing import NamedTuple

from msgspec import Struct

from passflow.cpp.effects import symbolic
from passflow.cpp.effects.evaluation import Defaults, Evaluator
from passflow.cpp.effects.guards import chain
from passflow.cpp.effects.possible import CREATED, NOTHING_KNOWN, Known, Possible, knowing, union
from passflow.cpp.effects.summaries import Summaries
from passflow.cpp.effects.summary import ALWAYS, NEVER, Edge, Guard, Source, Store
from passflow.cpp.effects.symbolic import STATIC, Const, Expr
from passflow.cpp.effects.worlds import Setting, Worlds

_MOST_VALUES = 600


class EntryPoint(NamedTuple):
    function: int
    test: Expr | None = None
    """What must hold for it to be called."""
    on_new: bool = False
    """It is a method of an object that has just been created."""
    modes: tuple[tuple[int, Const], ...] = ()
    """The parameters that are known to have one enumerator."""


class Way(Struct, frozen=True, gc=False):
    """A call that can happen."""

    caller: int
    edge: Edge
    worlds: int


Boundary = Callable[[int, Edge], bool]
"""Whether a call of this function is noted but not followed."""


class Propagation(Evaluator):
    def __init__(
        self,
        summaries: Summaries,
        worlds: Worlds,
        defaults: Defaults,
        entries: Iterable[EntryPoint],
        built: Iterable[str] | None,
        stops: Boundary,
    ) -> None:
        """`built` names the classes that exist from the start. With None, all do."""
        super().__init__(worlds, defaults, summaries.program.conventions.arch_enum)
        self.summaries, self.stops = summaries, stops
        self.reach: dict[int, int] = {}
        self.entries: dict[int, int] = {}
        self.ways: dict[int, list[Way]] = {}
        """The calls of each function that is reached, or that is a boundary."""
        self._calls: dict[int, list[Way]] = {}
        self._parameters: dict[tuple[int, int], Possible] = {}
        self._variables: dict[str, Possible] = {}
        self._readers: dict[str, set[int]] = {}
        self._stores: dict[str, dict[tuple[int, Store], int]] = {}
        self._initial: dict[str, tuple[int, Expr | None, bool]] = {}
        self._initialised: dict[str, int] = {}
        self._built = None if built is None else dict.fromkeys(built, worlds.all)
        self._order: dict[int, int] = {}
        self._pending: list[tuple[int, int]] = []
        self._queued: set[int] = set()
        self._masks: dict[int, dict[int, int]] = {}
        """For each function, the worlds under those of its guards that have been asked for."""
        self._certain: dict[int, int] = {}
        self._sources: dict[tuple[int, int] | str, frozenset[Source]] = {}
        self._at_entry: dict[tuple[int, int], Possible] = {}
        for function, test, on_new, modes in entries:
            self._at_entry |= {(function, -1): {CREATED: worlds.all}} if on_new else {}
            self._at_entry |= {(function, index): {mode: worlds.all} for index, mode in modes}
            self.entries[function] = self.reach[function] = self.truth(test, function)[0]
            self._queue(function)
        self._stuck: set[int] | None = set()
        """The functions that wait for a value. None once no more values will come."""
        self._settle()
        while self._initialise():
            self._settle()
        stuck, self._stuck = self._stuck, None
        for function in sorted(stuck):
            self._queue(function)
        while self._pending or self._initialise():
            self._settle()
        self._certain.clear()
        self.ways = self._ways()

    def parameter(self, function: int, index: int) -> Possible:
        if function in self.entries:
            return self._at_entry.get((function, index), self._anything)
        return self._parameters.get((function, index)) or {}

    def variable(self, function: int, name: str) -> Possible:
        self._readers.setdefault(name, set()).add(function)
        return self._variables.get(name) or {}

    def is_valueless_open(self, function: int) -> bool:
        if self._stuck is not None:
            self._stuck.add(function)
        return self._stuck is None

    def worlds_at(self, function: int, guard: int) -> int:
        """The worlds in which code under a guard of a function can run."""
        if guard == NEVER:
            return 0
        return self._under(function, self.summaries[function].guards, self._masks[function], guard)

    def _under(
        self, function: int, rows: Sequence[Guard], masks: dict[int, int], guard: int
    ) -> int:
        static = rows[guard].static
        if static not in masks:
            outer = self._under(function, rows, masks, rows[static].parent)
            masks[static] = outer and self.through(rows[static], function, outer)
        return masks[static]

    def passes(self, function: int, rows: Sequence[Guard], guard: int, worlds: int) -> int:
        for each in reversed(list(chain(rows, guard))):
            if worlds and each.test is not None and each.test.flags & STATIC:
                worlds = self.through(each, function, worlds)
        return worlds

    def known_at(self, rows: Sequence[Guard], guard: int) -> Known:
        known, at = NOTHING_KNOWN, rows[guard].on_opcode
        while at != ALWAYS:
            known, at = knowing(known, rows[at].test), rows[rows[at].parent].on_opcode
        return known

    def _queue(self, function: int) -> None:
        if function not in self._queued:
            self._queued.add(function)
            heapq.heappush(
                self._pending, (self._order.setdefault(function, len(self._order)), function)
            )

    def _settle(self) -> None:
        while self._pending:
            function = heapq.heappop(self._pending)[1]
            self._queued.discard(function)
            self._run(function)

    def _run(self, function: int) -> None:
        summary = self.summaries[function]
        rows = summary.guards
        # Nothing that a guard depends on changes without the function being run again.
        masks = self._masks[function] = {ALWAYS: self.reach[function]}
        worlds_at = partial(self._under, function, rows, masks)
        for name, initial in summary.defaults:
            self._initial.setdefault(name, (function, *initial))
        if self._built is not None:
            for cls, guard in summary.builds:
                if (worlds := worlds_at(guard)) & ~self._built.get(cls, 0):
                    self._built[cls] = self._built.get(cls, 0) | worlds
                    self._wake(cls)
        for store in summary.stores:
            if worlds := worlds_at(store.guard):
                self._stores.setdefault(store.variable, {})[function, store] = worlds
                stored = self.values(store.expr, function, self.known_at(rows, store.guard))
                self._add(store.variable, stored, worlds)
        taken = self._calls[function] = []
        for edge in summary.edges:
            worlds = worlds_at(edge.guard)
            if edge.needs and self._built is not None:
                self._readers.setdefault(edge.needs, set()).add(function)
                worlds &= self._built.get(edge.needs, 0)
            if worlds:
                taken.append(Way(function, edge, worlds))
                if not self.stops(function, edge):
                    self._call(function, rows, edge, worlds)

    def _call(self, caller: int, rows: Sequence[Guard], edge: Edge, worlds: int) -> None:
        callee, was = edge.callee, self.reach.get(edge.callee, 0)
        grown = bool(worlds & ~was)
        self.reach[callee] = was | worlds
        if edge.arguments:
            known = self.known_at(rows, edge.guard)
            for argument in edge.arguments:
                slot = self._parameters.setdefault((callee, argument.index), {})
                grown |= _grows(slot, self.values(argument.expr, caller, known), worlds)
        if grown:
            self._queue(callee)

    def _wake(self, name: str) -> None:
        for reader in self._readers.get(name, ()):
            self._queue(reader)

    def _initialise(self) -> bool:
        """Give members their declared values, except where configuration is sure to replace them.

        Those that something has stored in come first: other stores may stand behind tests of them.
        """
        self._certain.clear()
        self.ways = {}
        stored = [
            n for n in self._initial if n in self._stores and self._initialised.get(n) != self._all
        ]
        if True in [self._give(name, self._all & ~self._replaced(name)) for name in stored]:
            return True
        waiting = [name for name in self._initial if name not in self._stores]
        if True in [self._give(name, self._all) for name in waiting]:
            return True
        # Whoever owns the object may have set a member that this code never does.
        foreign = [name for name in waiting if self._initial[name][2]]
        return True in [self._add(name, self._anything, self._all) for name in foreign]

    def _give(self, name: str, worlds: int) -> bool:
        if not worlds & ~self._initialised.get(name, 0):
            return False
        self._initialised[name] = self._initialised.get(name, 0) | worlds
        function, initial, _ = self._initial[name]
        if initial == symbolic.EMPTY and name in self._stores:
            # A list that only some options have filled is empty under the others.
            unfilled = worlds & ~union(list(self._stores[name].values()))
            self._add(name, {symbolic.NOTHING_AT_ALL: unfilled}, unfilled)
            worlds &= ~unfilled
        self._add(name, self.values(initial, function), worlds)
        return True

    def _add(self, name: str, values: Possible, worlds: int) -> bool:
        grown = _grows(self._variables.setdefault(name, {}), values, worlds)
        if grown:
            self._wake(name)
        return grown and name in self._readers

    def _replaced(self, name: str) -> int:
        worlds = 0
        for (function, store), live in self._stores.get(name, {}).items():
            if store.kind == "initialises":
                return self._all
            if store.kind == "replaces":
                stored = self.values(store.expr, function)
                is_configured = live != self._all or any(
                    type(atom) is Setting or where != self._all for atom, where in stored.items()
                )
                worlds |= self.certain_at(function, store.guard) if is_configured else 0
        return worlds

    def certain_at(self, function: int, guard: int) -> int:
        """The worlds in which code runs whatever the graph, but for failures and empty loops."""
        worlds = self._all
        for each in chain(self.summaries[function].guards, guard):
            if each.kind == "test":
                may, may_not = self.truth(each.test, function)
                worlds &= may & ~may_not
        if worlds and function not in self._certain:
            self.ways = self.ways or self._ways()
            self._certain[function] = found = self.entries.get(function, 0)
            for way in self.ways.get(function, ()):
                found |= way.worlds & self.certain_at(way.caller, way.edge.guard)
            self._certain[function] = found
        return worlds and worlds & self._certain[function]

    def _ways(self) -> dict[int, list[Way]]:
        ways: dict[int, list[Way]] = {}
        for taken in self._calls.values():
            for way in taken:
                ways.setdefault(way.edge.callee, []).append(way)
        return ways

    def calls_of(self, function: int) -> Sequence[Way]:
        return self._calls.get(function, ())

    def stopped_calls(self, function: int) -> list[Way]:
        """The calls of a function that are not followed."""
        return [way for way in self.ways.get(function, ()) if self.stops(way.caller, way.edge)]

    def traced(self, function: int, sources: Sequence[Source]) -> Set[Source]:
        """Sources, with what is passed and stored in the place of parameters and variables."""
        found: set[Source] = set()
        for source in sources:
            if type(source) is symbolic.Param:
                found |= self._traced((function, source.index))
            elif type(source) is symbolic.Var:
                found |= self._traced(source.name)
            else:
                found.add(source)
        return found

    def _traced(self, start: tuple[int, int] | str) -> frozenset[Source]:
        if start not in self._sources:
            found: set[Source] = set()
            slots, seen = [start], {start}
            for slot in slots:
                for function, source in self._inputs(slot):
                    inner: tuple[int, int] | str
                    if type(source) is symbolic.Param:
                        inner = function, source.index
                    else:
                        found.add(source)
                        if type(source) is not symbolic.Var:
                            continue
                        inner = source.name
                    if inner not in seen:
                        seen.add(inner)
                        slots.append(inner)
            self._sources[start] = frozenset(
                found | ({symbolic.Var(start)} if isinstance(start, str) else set())
            )
        return self._sources[start]

    def _inputs(self, slot: tuple[int, int] | str) -> Iterator[tuple[int, Source]]:
        if isinstance(slot, str):
            for function, store in self._stores.get(slot, ()):
                yield from ((function, source) for source in store.sources)
            return
        if slot[0] in self.entries:
            yield slot[0], "computed"
        for way in self.ways.get(slot[0], ()):
            for argument in way.edge.arguments:
                if argument.index == slot[1]:
                    yield from ((way.caller, source) for source in argument.sources)


class Unconditional(Propagation):
    """All that can be called, with no test evaluated: faster, where conditions do not matter."""

    def parameter(self, function: int, index: int) -> Possible:
        return self._anything

    def through(self, guard: Guard, function: int, worlds: int) -> int:
        return worlds

    def _call(self, caller: int, rows: Sequence[Guard], edge: Edge, worlds: int) -> None:
        if edge.callee not in self.reach:
            self.reach[edge.callee] = worlds
            self._queue(edge.callee)


def _grows(slot: Possible, more: Possible, worlds: int) -> bool:
    grown = False
    for atom, where in more.items():
        if where := where & worlds:
            if len(slot) > _MOST_VALUES and atom not in slot:
                atom = None
            old = slot.get(atom, 0)
            if where & ~old:
                slot[atom], grown = old | where, True
    return grown


def follow_all(caller: int, edge: Edge) -> bool:
    return False


def propagate(
    summaries: Summaries,
    arches: Sequence[str],
    defaults: Defaults,
    entries: Sequence[EntryPoint],
    built: Sequence[str] | None = None,
    stops: Boundary = follow_all,
) -> Propagation:
    """Evaluate once to learn which option values the code tells apart, and then for those."""
    first = Propagation(summaries, Worlds(arches), defaults, entries, built, stops)
    for function in first.reach:  # so that every test of an option is seen
        for at, guard in enumerate(summaries[function].guards):
            if guard.static == at:
                first.worlds_at(function, at)
    asked: Mapping[str, Iterable[str]] = first.worlds.asked
    if not asked:
        return first
    worlds = Worlds(arches, {option: list(asked[option]) for option in sorted(asked)})
    return Propagation(summaries, worlds, defaults, entries, built, stops)


def has_constant(edge: Edge, opcode_enum: str) -> bool:
    """Whether a call passes a flag or a mode, which may rule out a part of the callee."""
    return any(
        type(argument.expr) is Const and not str(argument.expr.value).startswith(opcode_enum)
        for argument in edge.arguments
    )
