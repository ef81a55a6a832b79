"""Follows one object through a function and all that it calls, to see what is written on it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from passflow.cpp.effects import symbolic
from passflow.cpp.effects.guards import chain
from passflow.cpp.effects.substitution import substitute
from passflow.cpp.effects.summary import ALWAYS, Edge, Event, Guard, Origin
from passflow.cpp.effects.symbolic import (
    Const,
    Either,
    Expr,
    Found,
    Item,
    Key,
    New,
    Param,
    Read,
    Var,
)
from passflow.extract.flow.survey import Survey

HELD_DEPTH = 2
"""How many fields may lie between an object and one that it holds."""
_LONGEST_PATH = 4


class ObjectPath(NamedTuple):
    """How a function names an object. A container stands for its elements."""

    root: Expr
    fields: tuple[tuple[str, str], ...] = ()
    """Each field, with the index into it if that is a number."""

    def after(self, start: "ObjectPath") -> tuple[tuple[str, str], ...] | None:
        """The fields that lead from `start` to this object, if it is or may be held there."""
        if self.root != start.root or len(self.fields) < len(start.fields):
            return None
        for (field, at), (other, other_at) in zip(self.fields, start.fields, strict=False):
            if field != other or (at and other_at and at != other_at):
                return None
        return self.fields[len(start.fields) :]

    def extended(self, fields: tuple[tuple[str, str], ...]) -> "ObjectPath":
        return ObjectPath(self.root, self.fields + fields)


def paths(expr: Expr | None) -> list[ObjectPath]:
    """The objects that an expression may be, or have as elements."""
    match expr:
        case New() | Param() | Var() | Found():
            return [ObjectPath(expr)]
        case Read(holder=None) | Item(container=None):
            return [ObjectPath(expr)]
        case Read(key=None):
            return [path.extended(((expr.state, ""),)) for path in paths(expr.holder)]
        case Item(container=Read(key=None) as field) if expr.index.isdigit() and field.holder:
            return [path.extended(((field.state, expr.index),)) for path in paths(field.holder)]
        case Item() | symbolic.Lookup():
            return paths(expr.container)
        case symbolic.Listed():
            return [path for item in expr.items for path in paths(item)]
        case Either():
            return list(dict.fromkeys(p for _, choice in expr.choices for p in paths(choice)))
    return []


class Write(NamedTuple):
    event: Event
    holders: list[ObjectPath]
    guards: list[Guard]
    is_initial: bool
    """A callee does it as part of creating the object."""


class Body(NamedTuple):
    """What one function does with objects."""

    writes: list[Write]
    links: list[tuple[ObjectPath, ObjectPath]]
    """An object, and the field or variable that it is stored in."""
    calls: list[tuple[Edge, dict[int, list[ObjectPath]]]]
    """With the objects among their arguments."""
    results: list[ObjectPath]
    """What it returns."""
    outputs: list[tuple[int, ObjectPath]]
    """What it stores in a parameter."""
    leaving: frozenset[Expr]
    """The new objects that its caller gets: those two kinds, and what a callback is given."""


class Bodies:
    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self._bodies: dict[int, Body] = {}

    def is_client(self, function: int) -> bool:
        program = self.survey.program
        return program.is_client(program.functions[function].file)

    def is_constructor(self, function: int) -> bool:
        defined = self.survey.program.functions[function]
        return defined.owner is not None and defined.owner.name == defined.name

    def __getitem__(self, function: int) -> Body:
        if function not in self._bodies:
            self._bodies[function] = self._read(function)
        return self._bodies[function]

    def _read(self, function: int) -> Body:
        summary = self.survey.summaries[function]
        face = summary.interface
        writes = [
            Write(
                event,
                paths(event.holder),
                list(chain(summary.guards, event.guard)),
                self._is_initial(event),
            )
            for event in summary.events
            if event.mode == "write" and event.about in ("field", "attribute")
        ]
        links = [
            (value, holder.extended(((write.event.state, ""),)))
            for write in writes
            if write.event.about == "field"
            for value in paths(write.event.value)
            for holder in write.holders
        ]
        links += [(v, ObjectPath(Var(s.variable))) for s in summary.stores for v in paths(s.expr)]
        calls = [(e, {a.index: paths(a.expr) for a in e.arguments}) for e in summary.edges]
        results = paths(face.returns.expr)
        outputs = [(at, path) for at, result in face.outputs for path in paths(result.expr)]
        given = [p for _, values in face.callbacks for v in values for p in paths(v.expr)]
        leaving = (*results, *(path for _, path in outputs), *given)
        new = frozenset(path.root for path in leaving if type(path.root) is New)
        return Body(writes, links, calls, results, outputs, new)

    def _is_initial(self, event: Event) -> bool:
        if not event.trail or type(event.holder) is not New or event.holder.line != event.line:
            return False
        callee = event.trail[0][0]
        lifted = self.survey.summaries[callee].interface.lifted
        return self.is_constructor(callee) or any(type(e.holder) is New for e in lifted)

    @cached_property
    def of_passes(self) -> list[int]:
        return [function for function in self.survey.users if self.is_client(function)]

    @cached_property
    def callers(self) -> dict[int, list[tuple[int, Edge, dict[int, list[ObjectPath]]]]]:
        """For each function, its calls in the passes' code."""
        found: dict[int, list[tuple[int, Edge, dict[int, list[ObjectPath]]]]] = {}
        for function in self.of_passes:
            for edge, arguments in self[function].calls:
                found.setdefault(edge.callee, []).append((function, edge, arguments))
        return found

    @cached_property
    def users(self) -> dict[Expr, list[int]]:
        """For each member or global, the passes' functions that take an object from it."""
        found: dict[Expr, list[int]] = {}
        for function in self.of_passes:
            body = self[function]
            named = [path for write in body.writes for path in write.holders]
            named += [p for _, arguments in body.calls for each in arguments.values() for p in each]
            named += [value for value, _ in body.links]
            for root in dict.fromkeys(path.root for path in named if type(path.root) is Var):
                found.setdefault(root, []).append(function)
        return found

    def in_caller(
        self, edge: Edge, arguments: dict[int, list[ObjectPath]], names: Iterable[ObjectPath]
    ) -> Iterator[ObjectPath]:
        """A callee's names for an object, as far as they mean something to its caller."""
        for name in names:
            root = name.root
            if type(root) is Param:
                yield from (path.extended(name.fields) for path in arguments.get(root.index, ()))
            elif type(root) is New and root in self[edge.callee].leaving:
                yield ObjectPath(New(root.cls, edge.line), name.fields)
            elif type(root) is Var:
                yield name

    def is_chosen(self, write: Write, is_building: bool) -> bool:
        """Whether a pass decides the value.

        What the library fills into an object that it builds is a default, unless it comes from
        an argument or from the object that is cloned.
        """
        event = write.event
        if event.effect == "remove":
            return False
        if write.is_initial and not self._is_passed_on(event):
            return False
        return not is_building or _is_given(event)

    def _is_passed_on(self, event: Event) -> bool:
        builder = event.trail[0][0]
        if self.is_client(builder):
            return True
        value = event.value
        is_constant = value.kind != "null" if type(value) is Const else type(value) in (Key, Either)
        is_empty = not is_constant and all(source == "null" for source in event.sources)
        lifted = self.survey.summaries[builder].interface.lifted
        return not is_empty and any(e.state == event.state and _is_given(e) for e in lifted)


def _is_given(event: Event) -> bool:
    return type(event.key) is Read or any(
        type(source) is Origin or (type(source) is Param and source.index >= 0)
        for source in event.sources
    )


class Fate(NamedTuple):
    is_written: bool
    names: tuple[ObjectPath, ...] = ()
    """If it is not, all that the function calls it."""


class CallerFacts(NamedTuple):
    """What the callers of a function have settled."""

    depth: int = 0
    """How many fields lie between the object that is asked about and the one that is followed."""
    constants: tuple[tuple[int, Const], ...] = ()
    """The arguments that are constant."""
    is_building: bool = False
    """The library is still making the object."""


_DIRECT = CallerFacts()


class Follower:
    """Looks for the writes that `counts`, which is told how many fields away the holder is."""

    def __init__(self, bodies: Bodies, counts: Callable[[Event, int], bool]) -> None:
        self._bodies, self._counts = bodies, counts
        self._known: dict[tuple[int, ObjectPath, CallerFacts], Fate] = {}

    def follow(
        self, function: int, start: Sequence[ObjectPath], guard: int, entry: CallerFacts = _DIRECT
    ) -> Fate:
        """What a function and its callees do to an object, on any branch that `guard` allows."""
        bodies = self._bodies
        body, rows = bodies[function], bodies.survey.summaries[function].guards
        taken = {(g.function, g.line, g.text, g.holds) for g in chain(rows, guard) if g.text}
        given, depth = dict(entry.constants), entry.depth

        def can_run(guards: Iterable[Guard]) -> bool:
            return not any(
                (g.function, g.line, g.text, not g.holds) in taken
                or (given and substitute(g.test, given.get, 0) == symbolic.FALSE)
                for g in guards
            )

        names = list(dict.fromkeys(start))
        for name in names:
            for write in body.writes:
                between = (holder.after(name) for holder in write.holders)
                if (
                    any(
                        f is not None and self._counts(write.event, depth + len(f)) for f in between
                    )
                    and bodies.is_chosen(write, entry.is_building)
                    and can_run(write.guards)
                ):
                    return Fate(True)
            more = [
                place.extended(rest)
                for value, place in body.links
                if (rest := name.after(value)) is not None
            ]
            more += [
                ObjectPath(Param(at), rest)
                for at, value in body.outputs
                if (rest := name.after(value)) is not None
            ]
            for edge, arguments in body.calls:
                for inner, further in self._entries(edge, arguments, name):
                    if depth + further > HELD_DEPTH or not can_run(chain(rows, edge.guard)):
                        continue
                    fate = self._call(edge, inner, further, entry)
                    if fate.is_written:
                        return fate
                    if not further:
                        more += bodies.in_caller(edge, arguments, fate.names)
            names += [p for p in dict.fromkeys(more) if p not in names and _is_short(p)]
        return Fate(False, tuple(names))

    def _entries(
        self, edge: Edge, arguments: dict[int, list[ObjectPath]], name: ObjectPath
    ) -> Iterator[tuple[ObjectPath, int]]:
        """A callee's names for the object; or for one that it holds, with how far away that is."""
        for at, each in arguments.items():
            for argument in each:
                if (rest := name.after(argument)) is not None:
                    yield ObjectPath(Param(at), rest), 0
                elif (rest := argument.after(name)) is not None:
                    yield ObjectPath(Param(at)), len(rest)
        if type(name.root) is New and name.root.line == edge.line:
            for made in self._bodies[edge.callee].leaving:
                if type(made) is New and made.cls == name.root.cls:
                    yield ObjectPath(made, name.fields), 0

    def _call(self, edge: Edge, name: ObjectPath, further: int, outer: CallerFacts) -> Fate:
        given, bodies = dict(outer.constants), self._bodies
        values = ((a.index, substitute(a.expr, given.get, 0)) for a in edge.arguments)
        constants = tuple((at, v) for at, v in values if type(v) is Const and v.kind == "number")
        is_built = name == ObjectPath(symbolic.THIS) and bodies.is_constructor(edge.callee)
        is_building = not bodies.is_client(edge.callee) and (
            outer.is_building or is_built or type(name.root) is New
        )
        return self.enter(
            edge.callee, name, CallerFacts(outer.depth + further, constants, is_building)
        )

    def enter(self, function: int, name: ObjectPath, entry: CallerFacts = _DIRECT) -> Fate:
        """Follow an object that a function has from its start."""
        key = (function, name, entry)
        if key not in self._known:
            self._known[key] = Fate(False)  # what a recursive call finds
            self._known[key] = self.follow(function, [name], ALWAYS, entry)
        return self._known[key]


def _is_short(path: ObjectPath) -> bool:
    """A graph has cycles, so an object has names without end."""
    return len({field for field, _ in path.fields}) == len(path.fields) <= _LONGEST_PATH
