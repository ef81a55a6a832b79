"""From a function's body to its summary."""

from collections.abc import Iterable, Sequence

from msgspec import structs

from passflow.cpp.effects import symbolic
from passflow.cpp.effects.calls import apply
from passflow.cpp.effects.frame import Frame, Summarise
from passflow.cpp.effects.guards import ROOT, chain
from passflow.cpp.effects.program import Program, body_of
from passflow.cpp.effects.statements import Runner
from passflow.cpp.effects.summary import (
    ALWAYS,
    Event,
    Failure,
    Guard,
    Interface,
    Origin,
    Piece,
    Result,
    Source,
    Summary,
    TypeName,
)
from passflow.cpp.effects.symbolic import STATIC, THIS, Expr, Item, Lookup, New, Param, Read, Var
from passflow.cpp.effects.tables import tabulated
from passflow.cpp.effects.values import OPAQUE, Cell, Closure, Value, joined
from passflow.cpp.symbols import Function
from passflow.cpp.types import CLASS, OTHER, STRING, Type, is_writable

# An accessor touches few states; somewhat more if it writes hardly any.
_FEW_STATES, _FEW_WRITTEN, _FEW_STATES_READ = 4, 1, 8
# A builder hands a few arguments on to a constructor or to setters.
_FEW_GIVEN, _DEEPEST_BUILDER = 24, 3
_MOST_LIFTED = 200
_LONGEST_TRAIL = 40


def summarise(program: Program, function: Function, summary_of: Summarise) -> Summary:
    body = body_of(function)
    frame = Frame(program, function, body, summary_of)
    for slot, parameter in enumerate((*function.facts.parameters, *function.facts.template)):
        held, itself = frame.type_of(parameter.type), Param(slot)
        writable = is_writable(parameter.type)
        # A pointer to an entity is a copy, yet still says which entity is meant.
        aliases = (itself,) if writable or held.pointer else ()
        expr = None if slot in frame.stepped else itself
        frame.locals[slot] = Value(held, (itself,), (*aliases, slot), expr)
        if not writable:
            frame.by_value.add(slot)
            frame.rebindable.add(slot)
    Runner(frame).block(body.block)
    leaving = _Leaving(frame)
    returns = leaving.returned()
    outputs = tuple(
        (at, leaving.result(Value(OPAQUE.type, sources, (), expr)))
        for at, (sources, expr) in frame.outputs.items()
    )
    _finish(frame)
    callbacks = tuple(
        (at, tuple(leaving.result(value, value.type) for value in given))
        for at, given in frame.callbacks.items()
    )
    summary = _summary(frame, Interface(returns, outputs, callbacks, tuple(leaving.pieces)))
    vars(frame).clear()  # its lambdas and its runner refer back to it, and nothing collects cycles
    return summary


def _finish(frame: Frame) -> None:
    guards = frame.guards
    for closure in frame.closures:
        if not closure.ran:
            guards.now = closure.guard
            closure.run(())
    for table, (initialiser, guards.now, line) in frame.tables.items():
        if table not in frame.looked_up:
            apply(frame, initialiser, OPAQUE, [OPAQUE], line)
    for cell in frame.cells:
        if not cell.consumed:
            frame.read_cell(cell, "use")
    for cell, sources in frame.part_reads:
        if not cell.consumed and sources:
            frame.emit(
                Event("part", cell.state, "read", "use", cell.guard, cell.line, sources=sources)
            )


class _Leaving:
    """Values as a caller sees them. An accessor's caller decides what kind of read it is."""

    def __init__(self, frame: Frame) -> None:
        self.frame = frame
        self.pieces: list[Piece] = []

    def returned(self) -> Result:
        frame = self.frame
        function, written = frame.function, frame.function.facts.returns
        value, declared = joined(tabulated(frame.returned)), frame.type_of(written)
        held = value.type if declared.kind == OTHER else declared
        sources, targets, expr = value.sources, value.targets, value.expr
        if not (is_writable(written) or (held.pointer and held.kind != CLASS)):
            targets = ()
        if held.kind == CLASS and type(expr) is symbolic.Either:
            expr = _without_null(expr)
        if any(each.expr in (symbolic.FAILED, symbolic.SUCCEEDED) for _, each in frame.returned):
            expr = None  # a status tells only whether the call has failed
        if (
            held.kind == STRING
            and function.owner
            and frame.program.conventions.opcode_enum in function.name
        ):
            # A string that an operation makes from its opcode is that opcode's name.
            own = [c for c in frame.cells if c.state in frame.ir.opcode_fields and c.holder == THIS]
            if own:
                sources += (own[0],)
                expr = symbolic.read(own[0].state, THIS, None, symbolic.OPCODE)
        named_type = held if declared.kind == OTHER and held.kind != OTHER else None
        return self.result(Value(held, sources, targets, expr), named_type)

    def result(self, value: Value, held: Type | None = None) -> Result:
        sources: list[Source | int] = []
        cells = [source for source in value.sources if type(source) is Cell]
        kept = [] if self.frame.is_client else self._unread(cells)
        for source in value.sources:
            if isinstance(source, Cell):
                if self.frame.is_client or source in kept:
                    sources.append(source.origin() if self.frame.is_client else self._piece(source))
            elif not isinstance(source, Closure):
                sources.append(source)
        targets: list[Param | Var | int] = []
        for target in value.targets:
            if isinstance(target, Cell):
                target.consumed = True
                targets.append(self._piece(target))
            elif not isinstance(target, int):
                targets.append(target)
        unique = tuple(dict.fromkeys(sources))
        return Result(value.expr, unique, tuple(targets), held and _type_name(held))

    def _unread(self, cells: list[Cell]) -> list[Cell]:
        for cell in cells:
            cell.consumed = True
        if len(cells) == 2 and cells[0].state != cells[1].state:
            # `return set != NONE ? set : usual` copes without the first field.
            events = self.frame.events
            for cell in cells:
                used = [k for k, e in events.items() if (e.state, e.effect) == (cell.state, "use")]
                for key in used:
                    events[key] = structs.replace(events[key], effect="test")
                if used:
                    return [other for other in cells if other is not cell]
        return cells

    def _piece(self, cell: Cell) -> int:
        for at, known in enumerate(self.pieces):
            if (known.state, known.key, known.holder) == (cell.state, cell.key, cell.holder):
                return at
        self.pieces.append(
            Piece(cell.state, cell.trail, cell.holder, cell.key, cell.is_attribute, cell.is_part)
        )
        return len(self.pieces) - 1


def _without_null(found: symbolic.Either) -> Expr | None:
    """An object or null is that object, so that two calls are seen to give the same."""
    choices = [choice for choice in found.choices if choice[1] != symbolic.NULL]
    if len(choices) == 1 and not (choices[0][0] and choices[0][0].flags & symbolic.OPCODE):
        return choices[0][1]
    return found


def _type_name(held: Type) -> TypeName:
    where = (held.named.qualified, held.named.file) if held.named else ("", "")
    return TypeName(held.kind, *where, tuple(map(_type_name, held.parts)), held.pointer)


def _summary(frame: Frame, values: Interface) -> Summary:
    rows = frame.guards.rows
    lifts_all = not frame.is_client and not frame.works and is_accessor(frame.events.values())
    lifted: list[Event] = []
    events: list[Event] = []
    builds = not frame.is_client and frame.function.owner is not None
    given = [event for event in frame.events.values() if _is_given(event)] if builds else []
    is_builder = len(given) <= _FEW_GIVEN
    is_setter = lifts_all and frame.function.facts.returns == "void"
    for event in frame.events.values():
        if is_setter and (event.about, event.mode) == ("opcode", "read"):
            continue  # it checks what it is given; its caller looks for nothing
        fits = len(lifted) < _MOST_LIFTED and len(event.trail) < _LONGEST_TRAIL
        lifts = fits and (lifts_all or _is_passed(event.key) or (is_builder and event in given))
        (lifted if lifts else events).append(event)
    failures: list[Failure] = []
    lifted_failures: list[Failure] = []
    for failure in dict.fromkeys(frame.failures):
        passed = any(_is_passed(origin.key) for origin in rows[failure.guard].states)
        (lifted_failures if passed and not frame.is_client else failures).append(failure)
    edges, stores = tuple(dict.fromkeys(frame.edges)), tuple(dict.fromkeys(frame.stores))
    remains = frame.is_client or bool(events or edges or stores or failures or frame.gaps)
    remains = remains or bool(frame.builds)
    summary = Summary(
        values, tuple(rows), tuple(events), edges, tuple(frame.inlined), stores,
        tuple(frame.defaults.items()), tuple(dict.fromkeys(frame.builds)), tuple(failures),
        tuple(dict.fromkeys(frame.gaps)), tuple(dict.fromkeys(frame.spans)), frame.calls,
    )  # fmt: skip
    needs, traced = _needs(summary, frame.function.arity) if remains else ((), ())
    copier = _GuardCopier(rows, frame.is_client)
    interface = structs.replace(
        values,
        reads=tuple(frame.reads.items()),
        copies=tuple(frame.copies),
        lifted=tuple(map(copier.event, lifted)),
        failures=tuple(map(copier.failure, lifted_failures)),
        guards=tuple(copier.rows),
        needs=needs,
        traced=traced,
        remains=remains,
        works=frame.works or bool(events),
    )
    return structs.replace(summary, interface=interface)


def is_accessor(events: Iterable[Event]) -> bool:
    touched = {(e.state, e.key, e.mode) for e in events if e.about != "opcode"}
    written = sum(mode == "write" for _, _, mode in touched)
    most = _FEW_STATES_READ if written <= _FEW_WRITTEN else _FEW_STATES
    return len({(state, key) for state, key, _ in touched}) <= most


def _is_passed(key: Expr | None) -> bool:
    while type(key) is Item or type(key) is Lookup:
        key = key.container
    return type(key) is Param


def _is_given(event: Event) -> bool:
    """Whether the library only writes what its caller gives it, or takes it over into a clone."""
    if event.mode != "write" or len(event.trail) > _DEEPEST_BUILDER:
        return False
    if any(type(source) is Param and source.index >= 0 for source in event.sources):
        return event.holder is not None and _is_the_callers(event.holder)
    is_copied = type(event.key) is Read or any(type(source) is Origin for source in event.sources)
    return is_copied and type(event.holder) is New


def _is_the_callers(holder: Expr) -> bool:
    while type(holder) is Read and holder.holder is not None:
        holder = holder.holder
    return type(holder) in (Param, New)


class _GuardCopier:
    """The guards that lifted events take along. Of the library's, only those that can be read."""

    def __init__(self, source: Sequence[Guard], all_kinds: bool) -> None:
        self._source, self._all_kinds = source, all_kinds
        self._copied = {ALWAYS: ALWAYS}
        self.rows = [ROOT]

    def _is_kept(self, guard: Guard) -> bool:
        return self._all_kinds or (
            guard.test is not None and bool(guard.test.flags & (STATIC | symbolic.OPCODE))
        )

    def _copy(self, at: int) -> int:
        if at not in self._copied:
            guard = self._source[at]
            self._copied[at] = self._copy(guard.parent)
            if self._is_kept(guard):
                self.rows.append(structs.replace(guard, parent=self._copied[at], states=()))
                self._copied[at] = len(self.rows) - 1
        return self._copied[at]

    def event(self, event: Event) -> Event:
        if event.guard == ALWAYS:
            return event
        tests = (guard for guard in chain(self._source, event.guard) if guard.kind == "test")
        whole = event.whole and all(map(self._is_kept, tests))
        return structs.replace(event, guard=self._copy(event.guard), whole=whole)

    def failure(self, failure: Failure) -> Failure:
        self.rows.append(structs.replace(self._source[failure.guard], parent=ALWAYS))
        return structs.replace(failure, guard=len(self.rows) - 1, violated=1)


def _needs(summary: Summary, count: int) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The parameters whose values, and whose sources, the summary's remains depend on."""
    values: list[Expr | None] = [store.expr for store in summary.stores]
    sources: list[Source] = [source for store in summary.stores for source in store.sources]
    for guard in summary.guards:
        if guard.test is not None and guard.test.flags & symbolic.BOUND:
            values.append(guard.test)
    for event in summary.events:
        values += (event.key, event.holder, event.value if type(event.holder) is New else None)
        sources += event.sources
    for edge in summary.edges:
        for argument in edge.arguments:
            values.append(argument.expr)
            sources += argument.sources
    flags = 0
    for value in values:
        flags |= 0 if value is None else value.flags
    traced = {source.index for source in sources if type(source) is Param}
    return symbolic.parameters_in(flags, count), tuple(sorted(traced))
