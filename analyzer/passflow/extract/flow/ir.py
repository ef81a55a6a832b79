"""Which classes make up the shared IR, learnt from the type that passes are handed.

An *entity* is a class that an entity holds by pointer, such as an operation or a tensor: any access
to its fields touches shared state. A *part* is held by value, such as a memory range: passes have
their own local ones too, so an access counts only where the part lies in an entity.
"""

from collections.abc import Iterable, Iterator

from passflow.extract.flow.symbols import Named, Symbols, Variable
from passflow.extract.flow.types import ANY, CLASS, ENUM, MAP, STRING, Type, Types
from passflow.knowledge import flow
from passflow.model import StateKind

ENTITY, PART = "entity", "part"


class Ir:
    def __init__(self, symbols: Symbols, types: Types, roots: Iterable[Named]) -> None:
        self.opcode_enum = next(
            (t for t in symbols.types.get(flow.OPCODE_ENUM, ()) if t.facts.kind == "enum"), None
        )
        members = self.opcode_enum.facts.members if self.opcode_enum else ()
        self.opcodes = {name: f"{flow.OPCODE_ENUM}::{name}" for name, _ in members}
        self.fields: dict[str, Variable] = {}
        """Every field of the IR, under its state's name."""
        self.attribute_maps: set[str] = set()
        self.opcode_fields: set[str] = set()
        """The fields that say which operation an entity is."""
        pending = [(root, True) for root in roots]
        while pending:
            cls, by_pointer = pending.pop()
            if cls.role == ENTITY or (cls.role and not by_pointer):
                continue
            if cls.file.startswith(flow.CONFIG_FOLDER) and cls.name != flow.OPTIONS_CLASS:
                continue
            cls.role = ENTITY if by_pointer else PART
            pending += [(base, by_pointer) for base in cls.bases]
            for field in cls.fields.values():
                if not field.facts.is_static:
                    held = types.of(field.facts.type, field)
                    self._add_field(field, held)
                    pending += _held_classes(held, by_pointer)
        self.opcode_fields &= {s for s, f in self.fields.items() if _in_entity(f)}
        self.retiring = self.opcode_fields | {
            state for state, field in self.fields.items() if field.name == flow.DELETED_FLAG
        }
        """The fields whose writing ends an operation's life under its present opcode."""

    def _add_field(self, field: Variable, held: Type) -> None:
        self.fields[field.label] = field
        if held.kind == MAP and held.parts[0].kind == STRING:
            if held.parts[1].kind == ANY or flow.ATTRIBUTE_WORD in field.name.lower():
                self.attribute_maps.add(field.label)
        elif held.kind == ENUM and held.named is self.opcode_enum:
            self.opcode_fields.add(field.label)

    def kind_of_field(self, state: str) -> StateKind:
        return "config" if state.startswith(f"{flow.OPTIONS_CLASS}::") else "field"


def _in_entity(field: Variable) -> bool:
    return field.owner is not None and field.owner.role == ENTITY


def _held_classes(held: Type, in_entity: bool) -> Iterator[tuple[Named, bool]]:
    """The classes in a field's type, and whether each is an entity."""
    if held.kind == CLASS and held.named:
        for cls in (held.named, *(held.named.descendants() if held.pointer else ())):
            # What a part keeps behind a pointer, such as an expression's nodes, is its own affair.
            if in_entity or not held.pointer:
                yield cls, held.pointer
    for part in held.parts:
        yield from _held_classes(part, in_entity)
