"""One call's arguments, put in the place of the callee's parameters."""

from collections.abc import Iterable, Sequence

from msgspec import structs

from passflow.cpp.effects import symbolic
from passflow.cpp.effects.frame import Frame
from passflow.cpp.effects.substitution import substitute
from passflow.cpp.effects.summary import (
    ALWAYS,
    NEVER,
    Argument,
    Edge,
    Event,
    Failure,
    Interface,
    Origin,
    PartWrite,
    Result,
    Source,
    TypeName,
)
from passflow.cpp.effects.symbolic import STATIC, Const, Expr, Param
from passflow.cpp.effects.values import NOTHING, Cell, Closure, Part, Target, Value, settled
from passflow.cpp.symbols import Function
from passflow.cpp.types import MAP, SEQUENCE, UNKNOWN, Type


def default_argument(frame: Frame, callee: Function, at: int) -> Value:
    parameters = (*callee.parameters, *callee.facts.template)
    default = parameters[at].default if at < len(parameters) else None
    if default is None or (
        default == "{}"
        and frame.program.types.of(parameters[at].type, callee).kind not in (SEQUENCE, MAP)
    ):
        return NOTHING
    return Value(UNKNOWN, (), (), frame.program.constant(default, callee))


def with_template(
    frame: Frame, callee: Function, arguments: Sequence[Value], template: Sequence[Value]
) -> Sequence[Value]:
    """A call's arguments, followed by those of the template."""
    count = len(callee.parameters)
    if not callee.facts.template:
        return arguments
    defaults = [default_argument(frame, callee, at) for at in range(len(arguments), count)]
    return [*arguments[:count], *defaults, *template]


class Binding:
    def __init__(
        self,
        frame: Frame,
        callee: Function,
        face: Interface,
        receiver: Value,
        arguments: Sequence[Value],
        line: int,
    ) -> None:
        self.frame, self.callee, self.face, self.line = frame, callee, face, line
        self.receiver, self.arguments = receiver, arguments
        self.step = ((callee.id, line),)
        self._cells: dict[int, Cell] = {}

    def argument(self, at: int) -> Value:
        if at < 0:
            return self.receiver
        if at < len(self.arguments):
            return self.arguments[at]
        return default_argument(self.frame, self.callee, at)

    def _argument_expr(self, at: int) -> Expr | None:
        return self.argument(at).expr

    def expr(self, expr: Expr | None) -> Expr | None:
        return substitute(expr, self._argument_expr, self.line)

    def apply(self, returns: Type) -> Value:
        frame, face, guards = self.frame, self.face, self.frame.guards
        for at, effect in face.reads:
            frame.read(self.argument(at).sources, effect)
        for at, state in face.copies:
            frame.note_copies(Origin(state), self.argument(at).sources)
        if face.remains:
            edge = Edge(self.callee.id, guards.now, self.line, self.needed())
            frame.edges.append(edge)
            frame.works |= face.works
        else:
            frame.inlined[self.callee.id, guards.rows[guards.now].static] = None
        if face.lifted or face.failures:
            self._lift()
        for at, result in face.outputs:
            sources, expr = self._sources(result.sources), self.expr(result.expr)
            frame.write(self.argument(at), sources, expr, self.line, trail=self.step)
        self._call_back()
        return self.value(face.returns, returns)

    def needed(self) -> tuple[Argument, ...]:
        needs, traced = self.face.needs, self.face.traced
        found = []
        for at in dict.fromkeys(needs + traced) if needs and traced else needs or traced:
            given = self.argument(at)
            sources = (settled(given.sources) or ("constant",)) if at in traced else ()
            found.append(Argument(at, given.expr if at in needs else None, sources))
        return tuple(found)

    def _call_back(self) -> None:
        """A lambda that is handed on is taken to be called."""
        for at, argument in enumerate(self.arguments):
            for source in argument.sources:
                if type(source) is Closure:
                    source.run(self._callback_arguments(at) or ())
                elif type(source) is Param and self.face.callbacks:
                    given = self._callback_arguments(at)
                    if given is not None:
                        self.frame.callbacks.setdefault(source.index, given)

    def _callback_arguments(self, at: int) -> list[Value] | None:
        for called, results in self.face.callbacks:
            if called == at:
                return [self.value(result, UNKNOWN) for result in results]
        return None

    def _lift(self) -> None:
        guards = self.frame.guards
        outer = guards.now
        for event in self.face.lifted:
            guard, is_whole = self._guard(event.guard, outer) if event.guard else (outer, True)
            if guard != NEVER:
                self._lift_event(event, guard, is_whole)
        for failure in self.face.failures:
            guards.now = outer
            self._lift_failure(failure)
        guards.now = outer

    def _guard(self, at: int, outer: int) -> tuple[int, bool]:
        """The caller's guard for one of the callee's, and whether it leaves no test out."""
        if at == ALWAYS:
            return outer, True
        guard = self.face.guards[at]
        parent, complete = self._guard(guard.parent, outer)
        test = self.expr(guard.test)
        if parent == NEVER or test == symbolic.FALSE:
            return NEVER, False
        if type(test) is Const:
            return parent, complete
        in_client = self.frame.program.is_client(self.callee.file)
        if not in_client and (test is None or not test.flags & (STATIC | symbolic.OPCODE)):
            return parent, complete and guard.kind == "loop"
        guards = self.frame.guards
        guards.now = parent
        guards.push(guard.kind, test, guard.text, guard.holds, guard.function, guard.line)
        return guards.now, complete

    def _lift_event(self, event: Event, guard: int, is_whole: bool) -> None:
        frame, key = self.frame, event.key
        if key is not None and (key := self.expr(key)) is None:
            return
        if event.mode == "read" and type(key) is symbolic.Read:
            return
        sources = event.sources
        if sources:
            parts = self._sources(sources)
            if event.about == "attribute":
                frame.note_copies(Origin("", key), parts)
            sources = settled(parts)
            if event.mode == "read" and not sources:
                return
        if event.mode == "read" and event.about in ("field", "attribute"):
            frame.consumed.append(Origin(event.state, key))
        holder, value = self.expr(event.holder), self.expr(event.value)
        frame.emit(
            Event(event.about, event.state, event.mode, event.effect, guard, self.line,
                  self.step + event.trail, key, sources, holder, value, event.whole and is_whole)
        )  # fmt: skip

    def _lift_failure(self, failure: Failure) -> None:
        frame, guard = self.frame, self.face.guards[failure.guard]
        test = self.expr(guard.test)
        if test is None or type(test) is Const or frame.guards.contradict(test):
            return
        states = tuple(Origin(origin.state, self.expr(origin.key)) for origin in guard.states)
        frame.guards.push("test", test, guard.text, guard.holds, guard.function, guard.line, states)
        frame.failures.append(structs.replace(failure, guard=frame.guards.now, line=self.line))

    def value(self, result: Result, declared: Type) -> Value:
        held = declared if result.type is None else self._type(result.type)
        targets: list[Target] = []
        for target in result.targets:
            if type(target) is Param:
                targets += self.argument(target.index).targets
            else:
                targets.append(self._cell(target) if isinstance(target, int) else target)
        return Value(held, self._sources(result.sources), tuple(targets), self.expr(result.expr))

    def _type(self, name: TypeName) -> Type:
        namesakes = self.frame.program.symbols.types.get(name.qualified.rpartition("::")[2], ())
        named = (t for t in namesakes if t.qualified == name.qualified and t.file == name.file)
        return Type(name.kind, next(named, None), tuple(map(self._type, name.parts)), name.pointer)

    def _sources(self, sources: Iterable[Source | int]) -> tuple[Part, ...]:
        bound: list[Part] = []
        for source in sources:
            if isinstance(source, int):
                bound.append(self._cell(source))
            elif type(source) is Param:
                bound += self.argument(source.index).sources
            elif type(source) is Origin and source.key is not None:
                bound.append(Origin("", self.expr(source.key)))
            elif type(source) is PartWrite and not source.function and self.frame.is_client:
                # What a constructor without arguments sets is only an initial value.
                if self.callee.is_routine or self.arguments:
                    where = self.frame.function.id, self.line
                    bound.append(PartWrite(source.state, source.effect, *where))
            else:
                bound.append(source)
        return tuple(bound) if len(bound) < 2 else tuple(dict.fromkeys(bound))

    def _cell(self, at: int) -> Cell:
        cell = self._cells.get(at)
        if cell is None:
            piece = self.face.pieces[at]
            cell = self._cells[at] = Cell(
                piece.state, self.line, self.frame.guards.now, self.expr(piece.holder),
                self.step + piece.trail, self.expr(piece.key), piece.is_attribute, piece.is_part,
            )  # fmt: skip
            self.frame.cells.append(cell)
        return cell
