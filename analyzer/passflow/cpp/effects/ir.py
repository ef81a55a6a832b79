"""Which classes make up the shared IR, learnt from the type that its clients are handed.

An *entity* is a class that an entity holds by pointer, such as an operation or a tensor: any access
to its fields touches shared state. A *part* is held by value, such as a memory range: clients have
their own local ones too, so an access counts only where the part lies in an entity.
"""

from collections.abc import Iterable, Iterator

from passflow.cpp import ast
from passflow.cpp.effects.conventions import Conventions
from passflow.cpp.symbols import Named, Symbols, Variable
from passflow.cpp.types import ANY, CLASS, ENUM, MAP, STRING, Type, Types

ENTITY, PART = "entity", "part"


class Ir:
    def __init__(
        self, symbols: Symbols, types: Types, roots: Iterable[Named], conventions: Conventions
    ) -> None:
        self._conventions = conventions
        self.opcode_enum = next(
            (t for t in symbols.types.get(conventions.opcode_enum, ()) if t.facts.kind == "enum"),
            None,
        )
        members = self.opcode_enum.facts.members if self.opcode_enum else ()
        self.opcodes = {name: f"{conventions.opcode_enum}::{name}" for name, _ in members}
        registered = _registered_names(symbols, conventions.opcode_registrar)
        own = conventions.name_prefixes[0]
        self.names = {
            state: registered.get(state, name.removeprefix(own))
            for name, state in self.opcodes.items()
        }
        """Each opcode as a string."""
        self.fields: dict[str, Variable] = {}
        """Every field of the IR, under its state's name."""
        self.attribute_maps: set[str] = set()
        self.opcode_fields: set[str] = set()
        """The fields that say which operation an entity is."""
        self.kind_fields: set[str] = set()
        """All fields that hold an enumerator."""
        self._held_in: dict[Named | None, dict[str, None]] = {}
        pending = [(root, True) for root in roots]
        while pending:
            cls, by_pointer = pending.pop()
            if cls.role == ENTITY or (cls.role and not by_pointer):
                continue
            if (
                cls.file.startswith(conventions.config_folder)
                and cls.name != conventions.options_class
            ):
                continue
            cls.role = ENTITY if by_pointer else PART
            pending += [(base, by_pointer) for base in cls.bases]
            for field in cls.fields.values():
                if not field.facts.is_static:
                    held = types.of(field.facts.type, field)
                    self._add_field(field, held)
                    pending += _held_classes(held, by_pointer)
        self.opcode_fields &= {s for s, f in self.fields.items() if _in_entity(f)}
        self.deleted_flags = {
            state for state, field in self.fields.items() if field.name == conventions.deleted_flag
        }
        self.options = {s for s in self.fields if s.startswith(f"{conventions.options_class}::")}

    def _add_field(self, field: Variable, held: Type) -> None:
        self.fields[field.label] = field
        for cls, _ in _held_classes(held, in_entity=False):
            self._held_in.setdefault(cls, {})[field.label] = None
        if self._holds_attributes(field, held):
            self.attribute_maps.add(field.label)
        elif held.kind == ENUM:
            self.kind_fields.add(field.label)
            if held.named is self.opcode_enum:
                self.opcode_fields.add(field.label)

    def _holds_attributes(self, field: Variable, held: Type) -> bool:
        if held.kind != MAP or held.parts[0].kind != STRING:
            return False
        return held.parts[1].kind == ANY or self._conventions.attribute_word in field.name.lower()

    def holders(self, state: str) -> tuple[str, ...]:
        """The fields that hold the part which this field belongs to, directly or not."""
        found = [state]
        for inner in found:
            if not _in_entity(field := self.fields[inner]):
                found += [s for s in self._held_in.get(field.owner, ()) if s not in found]
        return tuple(found[1:])

    def opcode_field(self, cls: Named) -> str | None:
        """If the class is an operation, the field that says which."""
        return next((s for s in self.opcode_fields if self.fields[s].owner in cls.lineage), None)

    def opcodes_named(self, text: str, whole: bool) -> list[str]:
        """The opcodes whose name is this text, or holds it."""
        if not whole:
            return [state for state, name in self.names.items() if text and text in name]
        others = self._conventions.name_prefixes[1:]
        bare = next((text.removeprefix(p) for p in others if text.startswith(p)), text)
        return [state for state, name in self.names.items() if name == bare]


def _registered_names(symbols: Symbols, registrar: str) -> dict[str, str]:
    """The first string of each call that registers an opcode."""
    names: dict[str, str] = {}
    owners = (cls for cls in symbols.classes() if registrar in cls.methods)
    for methods in (each for cls in owners for each in cls.methods.values()):
        body = methods[0].facts.body
        for call in ast.outermost(ast.Call, registrar.encode() in body and ast.decode_body(body)):
            opcode, *rest = call.arguments or [None]
            texts = [a.value for a in rest if type(a) is ast.Literal and type(a.value) is str]
            if call.name == registrar and type(opcode) is ast.Name and texts:
                names[opcode.name] = texts[0]
    return names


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
