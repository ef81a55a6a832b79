"""The state of one function's reading, and the recording of what it reads and writes."""

from collections.abc import Callable, Iterable, MutableSequence, Sequence
from typing import Any, Literal

from passflow.cpp import ast
from passflow.cpp.effects import symbolic
from passflow.cpp.effects.guards import Guards
from passflow.cpp.effects.program import Program
from passflow.cpp.effects.summary import (
    ALWAYS,
    Edge,
    Event,
    Failure,
    Gap,
    Origin,
    PartWrite,
    Source,
    Span,
    Store,
    Summary,
    Trail,
    only_erases,
)
from passflow.cpp.effects.symbolic import All, Const, Either, Expr, Param, Var
from passflow.cpp.effects.values import FRESH, OPAQUE, Cell, Closure, Part, Value, merged, settled
from passflow.cpp.symbols import Function
from passflow.cpp.types import NUMBER, Type
from passflow.model import Effect

Summarise = Callable[[Function], Summary | None]
"""Gives None for a function that lies on a cycle of calls with the one that asks."""
Checkpoint = tuple[int, int, list[int]]

_MOST_SOURCES = 400
_LARGEST_FLAG = 24


class Frame:
    def __init__(
        self,
        program: Program,
        function: Function,
        body: ast.Body,
        summary_of: Summarise,
    ) -> None:
        self.program, self.ir, self.function = program, program.ir, function
        self.is_client = program.is_client(function.file)
        self.names, self.stepped = body.names, frozenset(body.stepped)
        self.summary_of = summary_of
        self.run_statement: Callable[[ast.Code], Value] = lambda code: OPAQUE
        """For the statements inside an expression, such as a lambda's. The runner sets it."""
        self.guards = Guards()

        self.locals: dict[int, Value] = {}
        self.declared: dict[int, int] = {}
        """The guard under which each local came into being."""
        self.latest: dict[int, tuple[int, Expr | None]] = {}
        """A local's last assignment: under that one's guard, it has just that value."""
        self.filled_at: dict[int, int] = {}
        """For a list that only one place adds to, that place's guard."""
        self.rebindable: set[int] = set()
        """The locals that are no references: assigning to one changes nothing else."""
        self.by_value: set[int] = set()
        """The parameters through which the caller's object cannot be assigned."""
        self.used: set[int] = set()
        """The locals that this round of a loop has read."""
        self.carried: set[int] = set()
        """Those of them that it has then changed, which the next round sees."""

        self.cells: list[Cell] = []
        self.part_reads: list[tuple[Cell, tuple[Source, ...]]] = []
        """Fields of parts that may or may not lie in the IR, with the sources of the part."""
        self.consumed: list[Origin] = []
        """What was read, in order: a test's are what it depends on."""
        self.closures: list[Closure] = []
        self.lambda_runs = 0
        self.tables: dict[Expr, tuple[Function, int, int]] = {}
        """The tables of functions that it names, each with its initialiser, guard and line."""
        self.looked_up: set[Expr] = set()
        self.last_added: dict[Expr | None, Expr | None] = {}
        """For each container, what this function has just put at its back."""
        self.asserting = False
        self.asserted: set[Expr | None] = set()
        """The attributes that an assertion tests for. Such a test guards nothing."""
        self.returned: list[tuple[Expr | None, Value]] = []
        self.returns_from = ALWAYS
        """The guard at the start of the function, or of the lambda that is being run."""

        self.events: dict[tuple[object, ...], Event] = {}
        self.edges: list[Edge] = []
        self.inlined: dict[tuple[int, int], None] = {}
        self.works = False
        self.stores: list[Store] = []
        self.defaults: dict[str, tuple[Expr | None, bool]] = {}
        self.builds: list[tuple[str, int]] = []
        self.failures: list[Failure] = []
        self.gaps: list[Gap] = []
        self.spans: list[Span] = []
        self.reads: dict[int, Effect] = {}
        self.copies: dict[tuple[int, str], None] = {}
        self.outputs: dict[int, tuple[tuple[Part, ...], Expr | None]] = {}
        self.callbacks: dict[int, Sequence[Value]] = {}
        self.calls = 0

    def type_of(self, written: str) -> Type:
        return self.program.types.of(written, self.function)

    def local(self, slot: int) -> Value:
        self.used.add(slot)
        value = self.locals.get(slot, OPAQUE)
        if slot in self.latest:
            guard, expr = self.latest[slot]
            if self.guards.is_under(guard):
                return Value(value.type, value.sources, value.targets, expr)
        return value

    def changed(self, slot: int, new: Expr | None, whole: bool) -> Expr | None:
        """What a local may hold once `new` is assigned to it, or added to it."""
        old = self.locals.get(slot, OPAQUE).expr
        if slot in self.stepped:
            return old
        if (
            new is not None
            and new.size > _LARGEST_FLAG
            and self.locals.get(slot, OPAQUE).type.kind == NUMBER
        ):
            new = None  # under which tests a flag is set says more than all that it is set to
        if whole:
            self.latest[slot] = self.guards.now, new
            self.filled_at.pop(slot, None)
            test = self.guards.since(self.declared.get(slot, ALWAYS))
            kept = None if type(test) is All and test.partial else symbolic.negation(test)
            now = symbolic.either(((test, new), (kept, old)))
        else:
            self.latest.pop(slot, None)
            rows, before = self.guards.rows, self.filled_at.get(slot, ALWAYS)
            was, here = rows[before], rows[self.guards.now]
            is_again = before != ALWAYS and (was.line, was.holds) == (here.line, here.holds)
            self.filled_at[slot] = self.guards.now if old == symbolic.EMPTY or is_again else ALWAYS
            now = symbolic.either(((self.guards.since(ALWAYS), new), (None, old)))
        if slot in self.used and now != old:
            self.carried.add(slot)
        return now

    def widen(self, slot: int) -> None:
        """A local that a loop carries round: the tests of one round say nothing of the next."""
        old = self.locals[slot]
        choices = old.expr.choices if type(old.expr) is Either else ((None, old.expr),)
        kept = [(test if test and test.flags & symbolic.OPCODE else None, v) for test, v in choices]
        unknown = [(None, None)] if old.type.named is None or not old.type.named.role else []
        self.locals[slot] = Value(
            old.type, old.sources, old.targets, symbolic.either(kept + unknown)
        )
        self.latest.pop(slot, None)

    def checkpoint(self) -> Checkpoint:
        return len(self.events), self.calls, [len(record) for record in self._records()]

    def roll_back(self, checkpoint: Checkpoint) -> None:
        """Forget what was recorded since, so that the same code can be read again."""
        events, self.calls, lengths = checkpoint
        while len(self.events) > events:
            self.events.popitem()
        for record, length in zip(self._records(), lengths, strict=True):
            del record[length:]

    def _records(self) -> tuple[MutableSequence[Any], ...]:
        return self.edges, self.stores, self.failures, self.gaps, self.spans, self.returned

    def ignore(self, value: Value) -> None:
        """Naming a piece of the IR was neither a read nor a write."""
        for target in value.targets:
            if type(target) is Cell:
                target.consumed = True

    def cell(self, cell: Cell) -> Cell:
        """Track a new cell: one that nothing consumes counts as used when the function ends."""
        self.cells.append(cell)
        return cell

    def gap(
        self, why: Literal["unread", "missing", "unknown_class", "table", "macro", "lambda"],
        name: str, line: int,
    ) -> None:  # fmt: skip
        self.gaps.append(Gap(why, name, line, self.guards.now))

    def read(self, sources: Iterable[Part], effect: Effect = "use") -> None:
        for source in sources:
            if type(source) is Cell:
                self.read_cell(source, effect)
            elif type(source) is Param and self.reads.get(source.index) != "use":
                self.reads[source.index] = effect

    def read_cell(self, cell: Cell, effect: Effect, followed: bool = False) -> None:
        cell.consumed = True
        self.consumed.append(cell.origin())
        if cell.is_attribute:
            if cell.key is not None:
                self.emit(
                    Event(
                        "attribute", "", "read", effect, cell.guard, cell.line, cell.trail, cell.key
                    )
                )
            return
        guard = self.guards.rows[cell.guard]
        key = (cell.state, effect, guard.static, guard.on_opcode, followed)
        known = self.events.get(key)
        if known is None or self.guards.rows[known.guard].depth > guard.depth:
            self.events[key] = Event(
                "field",
                cell.state,
                "read",
                effect,
                cell.guard,
                cell.line,
                cell.trail,
                whole=followed,
            )

    def follow(self, value: Value) -> None:
        """A value serves as a pointer or an index. If it is a field's, that had better be set."""
        expr = value.expr
        for source in value.sources:
            if type(source) is Cell:
                direct = type(expr) is symbolic.Read and expr.state == source.state
                self.read_cell(source, "use", direct)
            elif type(source) is Param:
                self.reads[source.index] = "use"

    def write(
        self,
        target: Value,
        sources: tuple[Part, ...],
        expr: Expr | None,
        line: int,
        *,
        whole: bool = False,
        effect: Effect = "originate",
        trail: Trail = (),
    ) -> None:
        """Store a value in all that `target` denotes, or without `whole` add it there."""
        in_part = False
        for each in target.targets:
            if type(each) is Cell and each.is_part:
                each.consumed = in_part = True
                where = (self.function.id, line) if self.is_client else (0, 0)
                sources += (PartWrite(each.state, _part_effect(each.state, sources), *where),)
        if in_part or type(target.expr) in (
            symbolic.Item,
            symbolic.Lookup,
        ):  # a piece, not the whole
            whole, expr = False, None if in_part else symbolic.listed((expr,))
        for each in target.targets:
            if type(each) is int:
                self._write_local(each, sources, expr, whole, effect == "remove" or in_part)
            elif type(each) is Param:
                if each.index not in self.by_value:
                    self._write_output(each.index, sources, expr, effect == "remove" or in_part)
            elif type(each) is Var:
                if effect != "remove":
                    kind: Literal["replaces", "adds"] = "replaces" if whole else "adds"
                    self.stores.append(
                        Store(each.name, self.guards.now, expr, settled(sources), kind)
                    )
                else:
                    self.stores.append(
                        Store(each.name, self.guards.now, symbolic.EMPTY, (), "adds")
                    )
            elif type(each) is Cell and not each.is_part:
                self._write_cell(each, sources, expr, line, effect, trail, whole)

    def _write_local(
        self, slot: int, sources: tuple[Part, ...], expr: Expr | None, whole: bool, same: bool
    ) -> None:
        old = self.locals.get(slot, OPAQUE)
        had, gets = _states(old.sources), _states(sources)
        if had and had.isdisjoint(gets):  # a copy that gets other content is no longer just a copy
            sources += FRESH
        if gets - had and slot in self.used:
            self.carried.add(slot)
        if len(old.targets) > 1 and not old.type.pointer:  # a reference: it stays what it names
            same = True
        now = old.expr if same else self.changed(slot, expr, whole)
        kept = merged(old.sources, sources)[:_MOST_SOURCES]
        self.locals[slot] = Value(old.type, kept, old.targets, now)

    def _write_output(
        self, index: int, sources: tuple[Part, ...], expr: Expr | None, same: bool
    ) -> None:
        old_sources, old = self.outputs.get(index, ((), symbolic.EMPTY))
        if not same:
            old = symbolic.either(((self.guards.since(ALWAYS), expr), (None, old)))
            if index in self.locals:
                local = self.locals[index]
                now = self.changed(index, expr, False)
                self.locals[index] = Value(local.type, local.sources, local.targets, now)
        self.outputs[index] = merged(old_sources, sources), old

    def _write_cell(
        self,
        cell: Cell,
        sources: tuple[Part, ...],
        expr: Expr | None,
        line: int,
        effect: Effect,
        trail: Trail,
        whole: bool,
    ) -> None:
        cell.consumed = True
        if cell.is_attribute and cell.key is None:
            return
        if is_rearranged(cell.state, cell.holder, sources, expr):
            sources += FRESH
        self.note_copies(cell.origin(), sources)
        about: Literal["attribute", "field"] = "attribute" if cell.is_attribute else "field"
        state, guard, trail = cell.origin().state, self.guards.now, trail or cell.trail
        origins, value = settled(sources), expr if whole else None
        self.emit(
            Event(about, state, "write", effect, guard, line, trail, cell.key, origins,
                  cell.holder, value, whole)
        )  # fmt: skip
        if state in self.ir.opcode_fields and expr is not None:
            self.emit(
                Event("opcode", "", "write", "originate", guard, line, trail, expr, (), cell.holder)
            )

    def note_copies(self, written: Origin, sources: Iterable[Part]) -> None:
        """A value that goes straight back into the same state is read only to be copied."""
        for source in sources:
            if type(source) is Cell and source.is_attribute == (not written.state):
                if source.origin() == written:
                    self.read_cell(source, "copy")
                elif source.is_attribute:
                    self.read_cell(source, "use")
            elif type(source) is Param and written.state:
                self.copies[source.index, written.state] = None

    def emit(self, event: Event) -> None:
        """Record an event. One whose key is one of several is recorded for each, with its test."""
        key, effect = event.key, event.effect
        if type(key) is Either and event.about != "option":
            return self._emit_each(event, key)
        if event.about == "attribute" and effect == "test":
            if self.asserting:
                self.asserted.add(key)
            if key in self.asserted:
                event = _with(event, event.guard, key, "use")
        if event.mode == "write":
            self.events[event,] = event
            return None
        guard = self.guards.rows[event.guard]
        same = (event.about, event.state, event.effect, key, event.sources)
        known = self.events.get(name := (*same, guard.static, guard.on_opcode))
        if known is None or self.guards.rows[known.guard].depth > guard.depth:
            self.events[name] = event
        return None

    def _emit_each(self, event: Event, key: Either) -> None:
        outer = self.guards.now
        for test, chosen in key.choices:
            if chosen is not None and chosen is not symbolic.EMPTY:
                self.guards.now = event.guard
                if test is not None:
                    self.guards.push("test", test, "", True, self.function.id, event.line)
                self.emit(_with(event, self.guards.now, chosen, event.effect))
        self.guards.now = outer

    def test_opcodes(self, subject: Value, named: Expr | None, line: int) -> None:
        """An opcode from `subject` is compared with the `named` ones."""
        if (
            named is not None
            and type(named) is not symbolic.Read
            and type(subject.expr) is not Const
        ):
            sources = settled(subject.sources)
            if any(type(source) is not Param for source in sources):
                sources = FRESH  # an operation's, and not a constant that is passed along
            if sources:
                self.emit(
                    Event("opcode", "", "read", "test", self.guards.now, line, (), named, sources)
                )


def is_rearranged(
    state: str, holder: Expr | None, sources: Iterable[Part], value: Expr | None
) -> bool:
    """Whether a field gets a container of its own elements, which copies from no other object."""
    return (
        holder is not None
        and type(value) in (symbolic.Listed, Either)
        and any(type(s) is Cell and (s.state, s.holder) == (state, holder) for s in sources)
    )


def _with(event: Event, guard: int, key: Expr | None, effect: Effect) -> Event:
    return Event(
        event.about, event.state, event.mode, effect, guard, event.line, event.trail, key,
        event.sources, event.holder, event.value, event.whole,
    )  # fmt: skip


def _states(sources: tuple[Part, ...]) -> set[str]:
    return {source.state for source in sources if type(source) is Cell}


def _part_effect(state: str, parts: tuple[Part, ...]) -> Effect:
    sources = settled(parts)
    if only_erases(sources):
        return "remove"
    return "copy" if Origin(state) in sources and "computed" not in sources else "originate"
