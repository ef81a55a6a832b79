"""The state of one function's evaluation, and the recording of what it reads and writes."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from passflow.extract.flow import summary as s
from passflow.extract.flow.summary import Event, Site, Summary
from passflow.extract.flow.symbols import Variable
from passflow.extract.flow.types import UNKNOWN
from passflow.extract.flow.values import (
    FALSE,
    FRESH,
    NULL,
    TRUE,
    Cell,
    Closure,
    Is,
    Literal,
    Opcode,
    Origin,
    Param,
    PartWrite,
    Source,
    Target,
    Trail,
    Value,
    merged,
)
from passflow.model import Effect

if TYPE_CHECKING:
    from passflow.extract.flow.program import Program

NONE: frozenset[Source] = frozenset()
_SOME_OPERATION = frozenset((FRESH,))
_MOST_SOURCES = 400


class Frame:
    def __init__(self, program: "Program", summary: Summary) -> None:
        self.program = program
        self.ir = program.ir
        self.summary = summary
        self.function = summary.function
        self.locals: dict[int, Value] = {}
        self.fixed: dict[int, bool | str] = {}
        """The bool and mode parameters whose value this caller fixes."""
        self.rebindable: set[int] = set()
        """The locals that are no references: assigning to one changes nothing else."""
        self.copies: set[Param] = set()
        """The parameters through which the caller's object cannot be assigned."""
        self.cells: list[Cell] = []
        self.part_reads: list[tuple[Cell, frozenset[Source]]] = []
        """Fields of parts that may or may not lie in the IR, with the sources of the part."""
        self.closures: list[Closure] = []
        self.asserting = False
        self.asserted: set[Event] = set()
        """The tests for an attribute that an assertion makes. They guard nothing."""
        self.returned: list[Value] = []
        self.known: list[Is] = []
        """The opcodes that the conditions around this point have established."""

    def site(self, line: int, trail: Trail = ()) -> Site:
        return Site((self.function.file, line) if self.function.in_passes else None, trail)

    def cell(self, cell: Cell) -> Cell:
        """Track a new cell: one that nothing consumes counts as used when the function ends."""
        self.cells.append(cell)
        return cell

    def read(self, sources: Iterable[Source], effect: Effect = "use") -> None:
        for source in sources:
            kind = type(source)
            if kind is Cell:
                self._read_cell(source, effect)
            elif kind is Param and self.summary.reads.get(source[0]) != "use":
                self.summary.reads[source[0]] = effect

    def _read_cell(self, cell: Cell, effect: Effect) -> None:
        cell.consumed = True
        if cell.keys is not None:
            event = Event(s.ATTRIBUTE, "", "read", effect, cell.keys, NONE)
            self.emit(event, self.site(cell.line, cell.trail), cell.line)
            return
        key: s.AccessKey = ("field", cell.state, "read", effect)  # `record`, without a spare Site
        known = self.summary.accesses.get(key)
        if known is None or len(known.trail) > len(cell.trail) + 1:
            self.summary.accesses[key] = self.site(cell.line, cell.trail)

    def write(
        self,
        targets: tuple[Target, ...],
        sources: tuple[Source, ...],
        line: int,
        effect: Effect = "originate",
        trail: Trail = (),
    ) -> None:
        """Store a value from `sources` in every target."""
        for target in targets:
            if type(target) is Cell and target.is_part:
                target.consumed = True
                done = _part_effect(target.state, settled(sources))
                sources += (PartWrite(target.state, done, self.site(line).where),)
        for target in targets:
            kind = type(target)
            if kind is int:
                held, old, aliases = self.locals.get(target, (UNKNOWN, (), ()))
                # A copy of some state that gets other content is no longer just a copy.
                altered = (
                    (FRESH,) if _states(old) and _states(old).isdisjoint(_states(sources)) else ()
                )
                self.locals[target] = held, merged(old, sources + altered)[:_MOST_SOURCES], aliases
            elif kind is Param:
                if target not in self.copies:
                    outputs = self.summary.outputs
                    outputs[target[0]] = merged(outputs.get(target[0], ()), sources)
            elif kind is Variable:
                if values := settled(sources):
                    event = Event(s.VARIABLE, target, "write", "copy", NONE, values)
                    self.emit(event, Site(None, ()), line)
            elif not target.is_part:
                self._write_cell(target, sources, line, effect, trail)

    def _write_cell(
        self, cell: Cell, sources: tuple[Source, ...], line: int, effect: Effect, trail: Trail
    ) -> None:
        cell.consumed = True
        about = s.FIELD if cell.keys is None else s.ATTRIBUTE
        event = Event(about, cell.state, "write", effect, cell.keys or NONE, settled(sources))
        self.note_copies(event, sources)
        self.emit(event, self.site(line, trail or cell.trail), line)
        if cell.state in self.ir.retiring and FALSE not in sources:
            self.retire(cell.owner, line)

    def note_copies(self, write: Event, sources: Iterable[Source]) -> None:
        """A value that goes straight back into the same state is read only to be copied."""
        for source in sources:
            if type(source) is Cell and source.state == write.state:
                self._read_cell(source, "copy" if (source.keys or NONE) == write.keys else "use")

    def retire(self, owner: tuple[Target, ...], line: int) -> None:
        """The operation in `owner` stops being what the conditions around have found it to be."""
        for holder in owner:
            if type(holder) is Param:
                self.summary.retires.add(holder[0])
        for fact in self.known:
            if owner and fact.owner and fact.owner[-1] == owner[-1]:
                for opcode in fact.opcodes:
                    self.record(("opcode", opcode, "write", "remove"), self.site(line))

    def record(self, key: s.AccessKey, site: Site) -> None:
        known = self.summary.accesses.get(key)
        if known is None or len(known.trail) > len(site.trail) + 1:
            self.summary.accesses[key] = site

    def emit(self, event: Event, site: Site, line: int) -> None:
        """Record as much of an event as is known here, and leave the rest to the callers."""
        summary, about = self.summary, event.about
        if about == s.ATTRIBUTE and event.effect == "test":
            if self.asserting:
                self.asserted.add(event)
            if event in self.asserted:
                event = event._replace(effect="use")
        if about == s.VARIABLE:
            unknown = frozenset(filter(depends_on_arguments, event.values))
            summary.stores.setdefault(event.state, set()).update(event.values - unknown)
            if unknown:
                summary.deferred.setdefault(event._replace(values=unknown), site)
            return
        if about == s.PART:
            if any(type(key) is Origin for key in event.keys):
                self.record(("field", event.state, "read", "use"), site)
            elif unknown := frozenset(k for k in event.keys if type(k) is Param):
                summary.deferred.setdefault(event._replace(keys=unknown), site)
            return
        if about == s.OPCODE and event.mode == "read":
            # Only an operation's opcode counts as tested, not a constant that is passed along.
            if any(type(v) is Origin or type(v) is Variable or v is FRESH for v in event.values):
                event = event._replace(values=_SOME_OPERATION)
            else:
                if unknown := frozenset(v for v in event.values if type(v) is Param):
                    summary.deferred.setdefault(event._replace(values=unknown), site)
                return
        if (about != s.FIELD or event.state in self.ir.opcode_fields) and self.function.in_passes:
            # Cite the line that names the key or opcode, not the helper that it is handed to.
            named = event.keys or event.values
            if site.where is None or any(type(k) in (Literal, Opcode, Variable) for k in named):
                site = Site((self.function.file, line), site.trail)
        self._place(event, site)

    def _place(self, event: Event, site: Site) -> None:
        summary = self.summary
        if event.about == s.FIELD and event.state in self.ir.opcode_fields:
            named = frozenset(v for v in event.values if type(v) in (Opcode, Variable, Param))
            self._place(Event(s.OPCODE, "", "write", "originate", named, NONE), site)
        if len(event.keys) > 1:
            for key in event.keys:
                self._place(event._replace(keys=frozenset((key,))), site)
            return
        atoms = event.keys | event.values
        if any(map(depends_on_arguments, atoms)):
            summary.deferred.setdefault(event, site)
        elif any(type(atom) is Variable for atom in atoms):
            summary.open.setdefault(event, site)
        else:
            for key, found in accesses_of(event, site):
                self.record(key, found)

    def test_opcodes(
        self, subject: tuple[Source, ...], named: Iterable[Source], line: int, when: bool
    ) -> list[Is]:
        """An opcode from `subject` is compared with the `named` ones. Says what a match means."""
        keys = frozenset(n for n in named if type(n) in (Opcode, Param, Variable))
        if not keys:
            return []
        event = Event(s.OPCODE, "", "read", "test", keys, settled(subject))
        self.emit(event, self.site(line), line)
        opcodes = tuple(sorted(key.state for key in keys if type(key) is Opcode))
        owner = self.opcode_owner(subject)
        return [Is(owner, opcodes, when)] if owner and opcodes else []

    def opcode_owner(self, sources: tuple[Source, ...]) -> tuple[Target, ...]:
        """The variables that hold the operation whose opcode this is."""
        for source in sources:
            if type(source) is Cell and source.state in self.ir.opcode_fields:
                return source.owner
            if type(source) is Param:
                return (Origin(source),)  # only the caller knows
        return ()

    def test_opcode_names(
        self, subject: tuple[Source, ...], texts: tuple[Source, ...], line: int, whole: bool
    ) -> list[Is]:
        """The same for an opcode's name, which is compared with or searched for these strings."""
        fields = self.ir.opcode_fields
        if not any(type(cell) is Cell and cell.state in fields for cell in subject):
            return []
        named = [
            Opcode(state)
            for text in texts
            if type(text) is Literal and text.text
            for name, state in self.ir.opcodes.items()
            if (text.text == name.partition("_")[2] if whole else text.text in name)
        ]
        return self.test_opcodes(subject, named, line, True)

    def finish(self) -> None:
        for closure in self.closures:
            if not closure.ran:
                closure.run(())
        for cell in self.cells:
            if not cell.consumed:
                self._read_cell(cell, "use")
        for cell, holder in self.part_reads:
            if not cell.consumed:
                event = Event(s.PART, cell.state, "read", "use", holder, NONE)
                self.emit(event, self.site(cell.line), cell.line)


def _states(sources: tuple[Source, ...]) -> set[str]:
    return {source.state for source in sources if type(source) is Cell}


def depends_on_arguments(atom: Source) -> bool:
    return type(atom) is Param or (type(atom) is Origin and type(atom[0]) is Param)


def settled(sources: Iterable[Source]) -> frozenset[Source]:
    """Sources as they can outlive their frame: cells become origins."""
    atoms = []
    for source in sources:
        kind = type(source)
        if kind is Cell:
            keys = (source.state,) if source.keys is None else source.keys
            atoms += [Origin(key) for key in keys]
        elif kind is not Closure and kind is not Is and source not in (TRUE, FALSE):
            atoms.append(source)
    return frozenset(atoms)


def is_copy(origin: Origin, values: frozenset[Source]) -> bool:
    return origin in values and FRESH not in values


def _part_effect(state: str, values: frozenset[Source]) -> Effect:
    if values == {NULL}:
        return "remove"
    return "copy" if is_copy(Origin(state), values) else "originate"


def _earliest(part: PartWrite) -> tuple[object, ...]:
    return part.where is None, part.where, part.state, part.effect


def accesses_of(event: Event, site: Site) -> Iterable[tuple[s.AccessKey, Site]]:
    """The accesses of an event in which nothing is unknown any more."""
    about, state, mode, effect, keys, values = event
    if values == {NULL} and mode == "write":
        effect = "remove"
    if about == s.FIELD:
        copied = effect == "originate" and is_copy(Origin(state), values)
        yield ("field", state, mode, "copy" if copied else effect), site
        parts = [part for part in values if type(part) is PartWrite]
        # The first site is the one that is cited, and a set has no order.
        for part in sorted(parts, key=_earliest) if len(parts) > 1 else parts:
            there = Site(part.where, ()) if part.where else site
            yield ("field", part.state, mode, part.effect), there
    for key in keys:
        if about == s.OPCODE and type(key) is Opcode:
            yield ("opcode", key.state, mode, effect), site
        elif about == s.OPTION and type(key) is Literal:
            yield ("config", key.text, mode, effect), site
        elif about == s.ATTRIBUTE and type(key) is Literal and key.text:
            copied = effect == "originate" and is_copy(Origin(key), values)
            yield ("attribute", key, mode, "copy" if copied else effect), site
