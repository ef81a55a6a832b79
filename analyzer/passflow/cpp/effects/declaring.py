"""Giving a local, or in a constructor a member, its first value."""

from collections.abc import Sequence

from passflow.cpp import ast
from passflow.cpp.effects import library, symbolic
from passflow.cpp.effects.calls import construct
from passflow.cpp.effects.frame import Frame
from passflow.cpp.effects.ir import PART
from passflow.cpp.effects.summary import Store
from passflow.cpp.effects.symbolic import Expr, Var
from passflow.cpp.effects.values import Value, settled
from passflow.cpp.effects.variables import field_of, this
from passflow.cpp.types import CLASS, NUMBER, OTHER, TUPLE, UNKNOWN, Type


def bind(frame: Frame, slots: int | list[int], written: str, value: Value) -> None:
    if not isinstance(slots, int):
        return _unpack(frame, slots, written, value)
    held, expr = value.type, value.expr
    if "auto" not in written and (declared := frame.type_of(written)).kind != OTHER:
        held = declared
    if slots in frame.stepped:  # a counter has many values, and an iterator many elements
        container = expr.container if type(expr) is symbolic.Item else None
        expr = symbolic.item(container, f"#{frame.names[slots]}#{slots}") if held.pointer else None
    elif expr is None:
        expr = identity(frame, slots, held, slots)
    is_reference = written.endswith("&")
    aliases = value.targets if is_reference or held.pointer else ()
    frame.locals[slots] = Value(held, value.sources, (*aliases, slots), expr)
    frame.declared[slots] = frame.guards.now
    frame.latest.pop(slots, None)
    frame.filled_at.pop(slots, None)
    frame.used.discard(slots)
    if not is_reference:
        frame.rebindable.add(slots)
    return None


def _unpack(frame: Frame, slots: list[int], written: str, value: Value) -> None:
    held = value.type
    if held.kind == CLASS and held.named and not held.named.role:
        fields = [field for field in held.named.fields.values() if not field.facts.is_static]
        for slot, field in zip(slots, fields, strict=False):
            bind(frame, slot, written, field_of(frame, value, field, 0))
        return
    parts: Sequence[Type] = held.parts if held.kind == TUPLE else ()
    if held.kind == CLASS and held.named:
        fields = [field for field in held.named.fields.values() if not field.facts.is_static]
        parts = [frame.program.types.of(field.facts.type, field) for field in fields]
    for at, slot in enumerate(slots):
        part = parts[at] if at < len(parts) else UNKNOWN
        is_second = at == 1 and len(slots) == 2 and part.kind != NUMBER
        expr = library.second_of(value.expr) if is_second else None
        bind(frame, slot, written, Value(part, value.sources, value.targets, expr))


def identity(frame: Frame, slot: int, held: Type, serial: int) -> Expr | None:
    """Of an object that nothing is known of, at least its variable's tests hold."""
    return symbolic.Found(frame.names[slot], serial) if held.kind == CLASS else None


def initialise(frame: Frame, code: ast.Initialise, arguments: Sequence[Value]) -> None:
    owner = frame.function.owner
    field = owner.fields.get(code.name) if owner else None
    held = frame.type_of(field.facts.type if field else code.name)
    itself = this(frame)
    if field is None:  # a base's constructor, or a delegated one
        built = construct(frame, held, arguments, code.line, itself=itself.expr)
        if owner and owner.role == PART:
            frame.write(itself, built.sources, None, code.line)
        return
    is_bound = field.facts.type.endswith("&") and len(arguments) == 1
    built = arguments[0] if is_bound else construct(frame, held, arguments, code.line)
    target = field_of(frame, Value(itself.type, (), itself.targets, itself.expr), field, code.line)
    if type(target.expr) is Var:
        expr, sources = symbolic.changing(built.expr), settled(built.sources)
        frame.stores.append(Store(target.expr.name, frame.guards.now, expr, sources, "initialises"))
    elif set(built.sources) - {"null"}:  # a constant is the field's initial value, and no write
        frame.write(target, built.sources, built.expr, code.line, whole=True)
    else:
        frame.ignore(target)
