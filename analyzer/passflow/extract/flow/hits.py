"""From the events of a function to the accesses that they are for its live callers."""

from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from passflow.cpp.effects import symbolic
from passflow.cpp.effects.evaluation import Evaluator
from passflow.cpp.effects.feasibility import worlds_under
from passflow.cpp.effects.guards import chain
from passflow.cpp.effects.possible import (
    CREATED,
    NOTHING_KNOWN,
    IrObject,
    Known,
    Possible,
    are_created,
)
from passflow.cpp.effects.propagation import Propagation
from passflow.cpp.effects.summary import Event, Guard, Origin, PartWrite, Source, only_erases
from passflow.cpp.effects.symbolic import Const, Expr
from passflow.extract.flow.survey import Survey
from passflow.knowledge import flow
from passflow.model import Effect, Mode, StateKind

AccessKey = tuple[StateKind, str, Mode, Effect]


class Hit(NamedTuple):
    """An event that can happen, and the access that it is."""

    key: AccessKey
    function: int
    event: Event
    worlds: int
    rows: Sequence[Guard]
    created: bool = False
    replaces: tuple[str, ...] = ()
    part: PartWrite | None = None
    """The write to a part, if this only stores the part."""

    def guards(self) -> list[Guard]:
        return list(chain(self.rows, self.event.guard))

    def is_removal(self) -> bool:
        """Whether an operation is deleted, or loses its opcode."""
        return self.key[0] == "opcode" and self.key[3] == "remove"

    def passed_name(self) -> Expr | None:
        """What says which state it is, if that depends on the caller."""
        name = self.event.holder if self.is_removal() else self.event.key
        return name if name is not None and symbolic.holds_parameter(name) else None


class Hits:
    def __init__(self, survey: Survey, run: Propagation) -> None:
        self.survey, self.run, self.program = survey, run, survey.program

    def of(self, function: int, lifted: bool = True, mode: Mode | None = None) -> Iterator[Hit]:
        """With `lifted`, also the events that a caller should have taken over and could not."""
        run = self.run
        summary = run.summaries[function]
        for event in summary.events:
            if mode in (None, event.mode) and (worlds := run.worlds_at(function, event.guard)):
                yield from self._hits(function, event, worlds, summary.guards, True)
        face = summary.interface
        if face.lifted and lifted:
            unbound = run.entries.get(function, 0)
            for way in run.ways.get(function, ()):
                unbound |= 0 if way.edge.bound else way.worlds
            for event in face.lifted if unbound else ():
                worlds = run.passes(function, face.guards, event.guard, unbound)
                if worlds and mode in (None, event.mode):
                    yield from self._hits(function, event, worlds, face.guards, False)

    def worlds_of(self, hit: Hit, values: Evaluator) -> int:
        """Those in which a hit happens, if parameters have these values."""
        function, event = hit.function, hit.event
        worlds = worlds_under(values, function, hit.rows, event.guard)
        if not worlds or (name := hit.passed_name()) is None:
            return worlds
        known = self.run.known_at(hit.rows, event.guard) if event.mode == "write" else NOTHING_KNOWN
        given = values.values(name, function, known)
        named = _matched(given, worlds) if hit.is_removal() else self._named(given, event, worlds)
        return named.get(hit.key[1], 0)

    def _hits(
        self, function: int, event: Event, worlds: int, rows: Sequence[Guard], is_own: bool
    ) -> Iterator[Hit]:
        run, about = self.run, event.about
        if event.mode == "write":
            known = run.known_at(rows, event.guard) if is_own else NOTHING_KNOWN
            yield from self._writes(
                Hit(("field", "", "write", "use"), function, event, worlds, rows), known
            )
        elif about in ("field", "part"):
            if about == "field" or any(
                type(s) is Origin for s in run.traced(function, event.sources)
            ):
                kind: StateKind = "config" if event.state in self.program.ir.options else "field"
                yield Hit((kind, event.state, "read", event.effect), function, event, worlds, rows)
        elif about != "opcode" or _is_an_operations(run.traced(function, event.sources)):
            kind = "config" if about == "option" else about
            for state, where in self._named(run.values(event.key, function), event, worlds).items():
                yield Hit((kind, state, "read", event.effect), function, event, where, rows)

    def _named(self, keys: Possible, event: Event, worlds: int) -> dict[str, int]:
        """The attributes, options or opcodes that the values of an event's key stand for."""
        named: dict[str, int] = {}
        for atom, where in keys.items():
            if (
                type(atom) is Const
                and isinstance(atom.value, str)
                and atom.value
                and where & worlds
            ):
                for state in self._states(event, atom.value, atom.kind == "text"):
                    named[state] = named.get(state, 0) | where & worlds
        return named

    def _states(self, event: Event, value: str, is_text: bool) -> list[str]:
        if event.about != "opcode":
            name = self.survey.key_name(value) if event.about == "attribute" else value
            return [name] if is_text else []
        if is_text:
            return self.program.ir.opcodes_named(value, True)
        is_opcode = value.startswith(f"{flow.OPCODE_ENUM}::")
        return [value] if is_opcode and (value != flow.NO_OPCODE or event.mode == "read") else []

    def _writes(self, hit: Hit, known: Known) -> Iterator[Hit]:
        function, event, ir = hit.function, hit.event, self.program.ir
        holders = self.run.values(event.holder, function, known)
        objects = {
            atom: where & hit.worlds for atom, where in holders.items() if where & hit.worlds
        }
        objects.pop(symbolic.NULL, None)
        hit = hit._replace(created=are_created(objects))
        if type(event.holder) in (symbolic.Item, symbolic.Lookup) and event.holder not in known:
            objects = _selected(objects, event.holder)
        if event.about == "opcode" and event.effect == "remove":
            yield from _removals(hit, objects)
            return
        keys = self.run.values(event.key, function, known)
        if event.about == "opcode":
            for state, where in self._named(keys, event, hit.worlds).items():
                old = tuple(opcode for opcode in _matched(objects, where) if opcode != state)
                yield hit._replace(
                    key=("opcode", state, "write", "originate"), worlds=where, replaces=old
                )
            return
        sources = self.run.traced(function, event.sources)
        if event.about == "attribute":
            copied = {self._key_of(source) for source in sources}
            for state, where in self._named(keys, event, hit.worlds).items():
                for effect in _effects(
                    event, sources, state in copied or Origin("", event.key) in sources
                ):
                    yield hit._replace(key=("attribute", state, "write", effect), worlds=where)
            return
        kind: StateKind = "config" if event.state in ir.options else "field"
        given = (
            s for s in event.sources if type(s) is symbolic.Param and s.index >= 0 and event.whole
        )
        if any(Origin(event.state) not in self.run.traced(function, (each,)) for each in given):
            sources = {*sources, "constant"} if "null" not in sources else sources
        for effect in _effects(event, sources, Origin(event.state) in sources):
            if not (hit.created and effect == "remove" != event.effect):  # it starts as null
                yield hit._replace(key=(kind, event.state, "write", effect))
        for part in sorted((s for s in sources if type(s) is PartWrite), key=_earliest):
            kind = "config" if part.state in ir.options else "field"
            yield hit._replace(key=(kind, part.state, "write", part.effect), part=part)
        is_deleted = event.state in ir.deleted_flags and event.value != symbolic.FALSE
        if is_deleted or event.state in ir.opcode_fields:
            yield from _removals(hit, objects)

    def _key_of(self, source: Source) -> str | None:
        key = symbolic.plain(source.key) if type(source) is Origin and source.key else None
        return self.survey.key_name(str(key.value)) if type(key) is Const else None


def _is_an_operations(sources: Set[Source]) -> bool:
    """Whether an opcode is an operation's, and not a constant that is passed along."""
    return any(source != "constant" for source in sources)


def _removals(hit: Hit, objects: Possible) -> Iterator[Hit]:
    for opcode, where in _matched(objects, hit.worlds).items():
        yield hit._replace(key=("opcode", opcode, "write", "remove"), worlds=where)


def _matched(objects: Possible, worlds: int) -> dict[str, int]:
    return {
        atom.opcode: where & worlds
        for atom, where in objects.items()
        if type(atom) is IrObject and atom.opcode and where & worlds
    }


def _selected(objects: Possible, element: Expr | None) -> Possible:
    """A list of all operations, old and new, is not selected by the tests that sort them.

    Nor is it known which of them an index picks out.
    """
    if CREATED not in objects:
        return objects
    if type(element) is symbolic.Item and not element.index.startswith("#"):
        return {}
    failed = {opcode for atom in objects if type(atom) is IrObject for opcode in atom.skipped}
    return {
        a: where
        for a, where in objects.items()
        if type(a) is not IrObject or a.opcode not in failed
    }


def _effects(event: Event, sources: Set[Source], has_itself: bool) -> tuple[Effect, ...]:
    """A value that is the same state's or else a constant is both a copy and something new."""
    stored = [source for source in sources if type(source) is not symbolic.Var]
    if event.effect == "remove" or (event.about == "field" and only_erases(stored)):
        return ("remove",)
    if not has_itself or "computed" in sources:
        return ("originate",)
    return ("copy", "originate") if "constant" in sources else ("copy",)


def _earliest(part: PartWrite) -> tuple[object, ...]:
    return not part.function, part.function, part.line, part.state, part.effect
