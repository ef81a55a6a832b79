"""Calls of the tree's own functions: which overload is meant, and what it does for this caller."""

from collections.abc import Iterable, Sequence

from passflow.extract.flow import summary as s
from passflow.extract.flow.frame import NONE, Frame, settled
from passflow.extract.flow.ir import ENTITY, PART
from passflow.extract.flow.summary import Event, Site, Summary
from passflow.extract.flow.symbols import Function, Variable
from passflow.extract.flow.types import (
    CLASS,
    OTHER,
    SEQUENCE,
    UNKNOWN,
    Type,
    element,
)
from passflow.extract.flow.values import (
    FALSE,
    FRESH,
    NOTHING,
    OPAQUE,
    SELF,
    TRUE,
    Cell,
    Closure,
    Is,
    Mode,
    Origin,
    Param,
    PartWrite,
    Source,
    Target,
    Trail,
    Value,
)
from passflow.knowledge import flow


def call(
    frame: Frame,
    overloads: Sequence[Function],
    receiver: Value,
    arguments: Sequence[Value],
    line: int,
    dynamic: bool = True,
) -> Value:
    frame.summary.call_count += 1
    callee = overloads[0] if len(overloads) == 1 else _best(frame, overloads, arguments)
    if callee.is_virtual and dynamic and (cls := receiver[0].named or callee.owner):
        for derived in cls.descendants():
            if overriding := derived.methods.get(callee.name):
                override = _best(frame, overriding, arguments)
                if derived.role:
                    _apply(frame, override, receiver, arguments, line)
                else:
                    frame.summary.overrides.setdefault(override, line)
    return _apply(frame, callee, receiver, arguments, line)


def _best(frame: Frame, overloads: Sequence[Function], arguments: Sequence[Value]) -> Function:
    fitting = [f for f in overloads if f.accepts(len(arguments))] or overloads
    if len(fitting) == 1:
        return fitting[0]

    def fit(function: Function) -> tuple[int, bool, bool, bool]:
        wanted = frame.program.parameter_types(function)
        score = sum(map(_likeness, wanted, [argument[0] for argument in arguments]))
        # Of twins, the one that is not const lets a write be seen.
        facts = function.facts
        return score, function.file == frame.function.file, bool(facts.body), not facts.is_const

    return max(fitting, key=fit)


def _likeness(wanted: Type, given: Type) -> int:
    if wanted.kind == OTHER or given.kind == OTHER:
        return 0
    if wanted.kind != given.kind:
        return -2
    if wanted.named and given.named:
        return 2 + (wanted.pointer == given.pointer) if wanted.named in given.named.lineage else -2
    return 1 + sum(map(_likeness, wanted.parts, given.parts))


def _apply(
    frame: Frame, callee: Function, receiver: Value, arguments: Sequence[Value], line: int
) -> Value:
    if callee.file.startswith(flow.CONFIG_FOLDER) and (option := _key_argument(callee, arguments)):
        keys = settled(option[1])
        frame.emit(Event(s.OPTION, "", "read", "use", keys, NONE), frame.site(line), line)
        return frame.program.types.of(callee.facts.returns, callee), (FRESH,), ()
    if not callee.facts.body:
        return _without_body(frame, callee, receiver, arguments, line)
    fixed = _fixed_switches(frame, callee, arguments) if callee.switches else ()
    summary = frame.program.summary(callee, fixed)
    frame.summary.calls.setdefault(summary, line)
    if not summary.finished:
        return frame.program.types.of(callee.facts.returns, callee), (FRESH,), ()
    return _Binding(frame, summary, receiver, arguments, line).apply()


def _key_argument(callee: Function, arguments: Sequence[Value]) -> Value | None:
    if not callee.name.startswith("Get"):
        return None
    pairs = zip(callee.parameters, arguments, strict=False)
    return next((value for parameter, value in pairs if parameter.name == "key"), None)


def _fixed_switches(
    frame: Frame, callee: Function, arguments: Sequence[Value]
) -> tuple[tuple[int, bool | str], ...]:
    fixed = []
    for at in callee.switches:
        value = callee.parameters[at].default
        if at < len(arguments):
            sources = arguments[at][1]
            value = None
            if len(sources) == 1 and type(sources[0]) is Param:
                value = frame.fixed.get(sources[0][0])
            elif not arguments[at][2] and sources in ((TRUE,), (FALSE,)):
                value = sources == (TRUE,)
            elif not arguments[at][2] and len(sources) == 1 and type(sources[0]) is Mode:
                value = sources[0].member
        if value is not None:
            fixed.append((at, value))
    return tuple(fixed)


def _without_body(
    frame: Frame, callee: Function, receiver: Value, arguments: Sequence[Value], line: int
) -> Value:
    """Only the declaration was read. That matters for a pass's code, or with an entity."""
    given = [*arguments, receiver] if callee.owner else arguments
    if callee.in_passes or any(v[0].named and v[0].named.role == ENTITY for v in given):
        frame.summary.unresolved.setdefault(line, f"{callee.label}, whose body was not read")
    run_closures(arguments)
    return frame.program.types.of(callee.facts.returns, callee), (FRESH,), ()


class _Binding:
    """One call's arguments, put in the place of a summary's parameters."""

    def __init__(
        self, frame: Frame, callee: Summary, receiver: Value, arguments: Sequence[Value], line: int
    ) -> None:
        self.frame, self.callee, self.line = frame, callee, line
        self.receiver, self.arguments = receiver, arguments
        self.step: Trail = ((callee.function, frame.function.file, line),)
        self.cells: dict[Cell, Cell] = {}

    def argument(self, at: int) -> Value:
        if at == SELF:
            return self.receiver
        return self.arguments[at] if at < len(self.arguments) else NOTHING

    def apply(self) -> Value:
        frame, callee, line = self.frame, self.callee, self.line
        for at, effect in callee.reads.items():
            frame.read(self.argument(at)[1], effect)
        for event, site in callee.deferred.items():
            self._complete(event, site)
        for at, sources in callee.outputs.items():
            frame.write(self.argument(at)[2], self.sources(sources), line, trail=self.step)
        for at in callee.retires:
            frame.retire(self._owner((Param(at),)), line)
        run_closures(self.arguments)
        held, sources, targets = callee.returns
        return held, self.sources(sources), self.targets(targets) if targets else ()

    def _complete(self, event: Event, site: Site) -> None:
        keys = self.atoms(event.keys) if event.keys else NONE
        given = [x for v in event.values if type(v) is Param for x in self.argument(v[0])[1]]
        values = self.atoms(event.values) if event.values else NONE
        if event.keys and not keys:
            return
        event = Event(event.about, event.state, event.mode, event.effect, keys, values)
        if given and event.about != s.VARIABLE:
            self.frame.note_copies(event, given)
        where = site.where or self.frame.site(self.line).where
        self.frame.emit(event, Site(where, self.step + site.trail), self.line)

    def atoms(self, atoms: Iterable[Source]) -> frozenset[Source]:
        bound: list[Source] = []
        for atom in atoms:
            if type(atom) is Param:
                bound += self.argument(atom[0])[1]
            elif type(atom) is Origin and type(atom[0]) is Param:
                bound += map(Origin, settled(self.argument(atom[0][0])[1]))
            else:
                bound.append(atom)
        return settled(bound)

    def sources(self, sources: tuple[Source, ...]) -> tuple[Source, ...]:
        bound: list[Source] = []
        for source in sources:
            kind = type(source)
            if kind is Cell:
                bound.append(self._cell(source))
            elif kind is Param:
                bound += self.argument(source[0])[1]
            elif kind is Is:
                bound.append(source._replace(owner=self._owner(source.owner)))
            elif kind is PartWrite and source.where is None:
                bound.append(source._replace(where=self.frame.site(self.line).where))
            elif kind is Origin and type(source[0]) is Param:
                bound += self.atoms((source,))
            else:
                bound.append(source)
        return tuple(bound) if len(bound) < 2 else tuple(dict.fromkeys(bound))

    def targets(self, targets: tuple[Target, ...]) -> tuple[Target, ...]:
        bound: list[Target] = []
        for target in targets:
            if type(target) is Param:
                bound += self.argument(target[0])[2]
            else:
                bound.append(self._cell(target) if type(target) is Cell else target)
        return tuple(bound)

    def _owner(self, owner: tuple[Target, ...]) -> tuple[Target, ...]:
        if owner and type(owner[0]) is Origin:
            return self.frame.opcode_owner(self.argument(owner[0][0][0])[1])
        held = [t for p in owner if type(p) is Param for t in self.argument(p[0])[2]]
        return tuple([t for t in held if type(t) is int or type(t) is Param])

    def _cell(self, cell: Cell) -> Cell:
        own = self.cells.get(cell)
        if own is None:
            keys = None if cell.keys is None else self.atoms(cell.keys)
            owner = self._owner(cell.owner) if cell.state in self.frame.ir.retiring else ()
            own = Cell(cell.state, self.line, owner, self.step + cell.trail, keys, cell.is_part)
            self.cells[cell] = self.frame.cell(own)
        return own


def run_closures(arguments: Iterable[Value], given: Sequence[Value] = ()) -> Value:
    """A lambda that is handed on is taken to be called."""
    result = OPAQUE
    for argument in arguments:
        for source in argument[1]:
            if type(source) is Closure:
                result = source.run(given)
    return result


def hand_over(frame: Frame, overloads: Sequence[Function], line: int) -> None:
    """A function that is named without being called is taken to be called, with anything."""
    for function in overloads:
        _apply(frame, function, OPAQUE, [OPAQUE] * len(function.parameters), line)


def invoke(frame: Frame, callee: Value, arguments: Sequence[Value], line: int) -> Value:
    """Call a lambda, a function object or a `std::function`."""
    held, sources, _ = callee
    if held.named and (overloads := held.named.overloads("operator()")):
        return call(frame, overloads, callee, arguments, line)
    frame.summary.call_count += 1
    if any(type(source) is Closure for source in sources):
        return run_closures([callee], arguments)
    # What was passed in, or put in a table that has an initialiser, ran where it was named.
    if any(type(source) is Variable and source.initialiser is None for source in sources):
        frame.summary.unresolved.setdefault(line, "a function taken from a table")
    return OPAQUE


def construct(frame: Frame, held: Type, arguments: Sequence[Value], line: int) -> Value:
    """A new object of a type, or the list of `arguments` if the type is not known."""
    cls = held.named if held.kind == CLASS and not held.pointer else None
    if cls is None or (len(arguments) == 1 and arguments[0][0].named is cls):
        if len(arguments) == 1 and held.kind == OTHER:
            held = Type(SEQUENCE, None, (arguments[0][0],))
        sources = tuple(dict.fromkeys(x for argument in arguments for x in argument[1]))
        return held, sources, ()
    frame.summary.builds.add(cls)
    constructors = [f for f in cls.methods.get(cls.name, ()) if f.accepts(len(arguments))]
    if constructors:
        slot = -len(frame.locals) - 1  # no variable's
        frame.locals[slot] = held, (), ()
        call(frame, constructors, (held, (), (slot,)), arguments, line)
        return held, frame.locals[slot][1] if cls.role == PART else (FRESH,), ()
    fields = [field for field in cls.fields.values() if not field.facts.is_static]
    for field, argument in zip(fields, () if cls.role else arguments, strict=False):
        frame.write((field,), argument[1], line)
    return held, (FRESH,), ()


def iterated(frame: Frame, container: Value) -> Value:
    """An element of a standard container, or of a class that has `operator[]` or `begin`."""
    held, sources, targets = container
    if held.kind != CLASS or held.named is None:
        return element(held), sources, targets
    for name in ("operator[]", "begin"):
        for method in held.named.overloads(name)[:1]:
            found = frame.program.types.of(method.facts.returns, method)
            for star in found.named.overloads("operator*")[:1] if found.named else ():
                found = frame.program.types.of(star.facts.returns, star)
            if found.kind != OTHER:
                return found, sources, targets
    return (held.parts or (UNKNOWN,))[0], sources, targets
