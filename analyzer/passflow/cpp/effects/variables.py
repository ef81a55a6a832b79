"""The value of a field, a member, a global or a constant."""

import re

from passflow.cpp.effects import symbolic
from passflow.cpp.effects.calls import apply
from passflow.cpp.effects.frame import Frame
from passflow.cpp.effects.ir import ENTITY, PART
from passflow.cpp.effects.program import variable_name
from passflow.cpp.effects.symbolic import THIS, Const, Expr, Key, Table, Var
from passflow.cpp.effects.values import OPAQUE, Cell, Value, settled
from passflow.cpp.symbols import Variable
from passflow.cpp.types import CLASS, ENUM, MAP, OTHER, SEQUENCE, STRING, UNKNOWN, Type

_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])")


def switch_name(field: str) -> str:
    return _WORD_START.sub("_", field).lower()


def this(frame: Frame) -> Value:
    owner = frame.function.owner
    return Value(Type(CLASS, owner, (), True) if owner else UNKNOWN, (THIS,), (THIS,), THIS)


def field_of(frame: Frame, holder: Value, field: Variable, line: int) -> Value:
    held = frame.program.types.of(field.facts.type, field)
    role = "" if field.owner is None or field.facts.is_static else field.owner.role
    if role == ENTITY:
        frame.follow(holder)
        state = field.label
        cell = Cell(state, line, frame.guards.now, holder.expr)
        frame.cells.append(cell)
        flags = symbolic.OPCODE if state in frame.ir.opcode_fields else 0
        return Value(held, (cell,), (cell,), symbolic.read(state, holder.expr, None, flags))
    if role == PART:
        return _field_of_part(frame, holder, field, held, line)
    frame.read(holder.sources)
    return _own_variable(frame, field, held, line)


def _field_of_part(frame: Frame, holder: Value, field: Variable, held: Type, line: int) -> Value:
    sources, targets = holder.sources, holder.targets
    owner = frame.function.owner
    own_code = owner is not None and field.owner in owner.lineage
    if own_code and (not field.facts.is_public or field.facts.type.startswith("const ")):
        return Value(held, sources, targets, symbolic.item(None, f"#{field.name}"))
    cell = Cell(field.label, line, frame.guards.now, is_part=True)
    expr: Expr = symbolic.read(field.label, holder.expr)
    if field.label in frame.ir.options:
        expr = symbolic.option(Const("text", field.label), None)
    if any(type(source) is Cell for source in sources):
        return Value(held, (*sources, frame.cell(cell)), (*targets, cell), expr)
    if not own_code:
        frame.part_reads.append((cell, settled(sources)))
    return Value(held, sources, (*targets, cell), expr)


def _own_variable(frame: Frame, variable: Variable, held: Type, line: int) -> Value:
    """A constant, or a variable that is not the IR's: a client's member, or a global."""
    facts, conventions = variable.facts, frame.program.conventions
    initial, held = _initial(frame, variable, held, line)
    if type(initial) is Const and initial.kind == "text":
        initial = Key(str(initial.value), variable.label)
    is_pointer = facts.type.endswith(("&", "*"))
    is_constant = facts.type.startswith("const ") and (not is_pointer or held.kind == STRING)
    if is_constant and (variable.initialiser is not None or facts.is_static):
        return Value(held, (), (), initial)
    is_filled = held.kind in (STRING, SEQUENCE, MAP) and initial not in (None, symbolic.EMPTY)
    if facts.is_static and is_filled:
        return Value(held, (), (), symbolic.changing(initial))  # a constant in all but name
    in_client = frame.program.is_client(variable.file)
    itself = Var(variable_name(variable))
    expr: Expr | None = None
    if in_client and not facts.is_static:
        expr = itself
        of_root = bool(variable.owner and variable.owner.derived and not variable.owner.bases)
        is_open = (facts.is_public or of_root) and not is_filled
        frame.defaults[itself.name] = initial, is_open
    elif held.named and held.named.name == conventions.arch_enum:
        expr = symbolic.ARCH
    elif variable.owner and variable.owner.name == conventions.switches_class:
        expr = symbolic.option(Const("text", switch_name(variable.name)), None)
    elif held.kind in (ENUM, STRING) or itself.name in frame.program.registries:
        expr = symbolic.either(((None, itself), (None, None)))  # others may store in it too
    filled = held.kind == MAP and type(initial) is Table  # its functions ran where it was named
    return Value(held, () if filled else (itself,), (itself,), expr)


def _initial(frame: Frame, variable: Variable, held: Type, line: int) -> tuple[Expr | None, Type]:
    initialiser = variable.initialiser
    if initialiser is None:
        if variable.facts.type.startswith("const "):
            return None, held
        empty = (
            symbolic.EMPTY
            if held.kind in (SEQUENCE, MAP)
            else symbolic.NULL
            if held.pointer
            else None
        )
        return empty, held
    summary = frame.summary_of(initialiser)
    if summary is None:
        return None, held
    face = summary.interface
    if type(table := face.returns.expr) is Table and (face.remains or face.lifted):
        frame.tables.setdefault(table, (initialiser, frame.guards.now, line))
        return table, held
    value = apply(frame, initialiser, OPAQUE, [OPAQUE], line)
    initial = None if value.expr is None or value.expr.flags & symbolic.BOUND else value.expr
    return initial, value.type if held.kind == OTHER else held
