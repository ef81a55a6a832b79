"""Evaluates an expression to a `Value`, recording its effects on the way."""

from collections.abc import Callable, Sequence
from typing import Any

from passflow.cpp import ast
from passflow.cpp.ast import Code
from passflow.cpp.effects import library, symbolic
from passflow.cpp.effects.calls import call, construct, forget, invoke, pass_on, run_closures
from passflow.cpp.effects.declaring import identity
from passflow.cpp.effects.frame import Frame
from passflow.cpp.effects.outcomes import Outcome, assume
from passflow.cpp.effects.symbolic import Const, Expr, Read
from passflow.cpp.effects.values import FRESH, NOTHING, Part, Value, joined, merged, truth
from passflow.cpp.effects.variables import field_of, this
from passflow.cpp.symbols import Variable
from passflow.cpp.types import (
    A_NUMBER,
    A_STRING,
    A_TRUTH,
    CALLABLE,
    CLASS,
    ENUM,
    MAP,
    NUMBER,
    OTHER,
    STRING,
    TUPLE,
    UNKNOWN,
    Type,
    may_be_any_class,
)

_NULL = Value(UNKNOWN, ("null",), (), symbolic.NULL)


def evaluate(frame: Frame, code: Code) -> Value:
    if type(code) is int:
        return frame.local(code)
    return _EVALUATORS.get(type(code), _statement)(frame, code)


def decide(frame: Frame, test: ast.Test) -> Outcome:
    code, start = test.code, len(frame.consumed)
    if type(code) is ast.Logic:
        return _short_circuit(frame, test, code)
    value = evaluate(frame, code)
    frame.read(value.sources, "test" if value.type.pointer else "use")
    expr = _as_test(value)
    states = tuple(dict.fromkeys(frame.consumed[start:]))
    return Outcome(test, expr, states, _is_relay(frame, code))


def _as_test(value: Value) -> Expr | None:
    expr = value.expr
    if value.type.pointer or value.type.kind == CALLABLE:
        return symbolic.compare("!=", expr, symbolic.NULL) if type(expr) is Read else None
    return None if type(expr) in (symbolic.Item, symbolic.Lookup, symbolic.Found) else expr


def _is_relay(frame: Frame, code: Code) -> bool:
    return type(code) is ast.Compare and bool(
        _status(frame, code.left) or _status(frame, code.right)
    )


def asks_for_failure(frame: Frame, code: Code) -> bool:
    """`Step() != SUCCESS`, or `Step() == FAILED`."""
    if type(code) is not ast.Compare:
        return False
    status = _status(frame, code.left) or _status(frame, code.right)
    return (code.operator, status) in (("!=", symbolic.SUCCEEDED), ("==", symbolic.FAILED))


def _status(frame: Frame, code: Code) -> Const | None:
    """Whether it is a constant or a macro, a status is known by its name."""
    conventions = frame.program.conventions
    name = code.name.rpartition("::")[2] if type(code) is ast.Name else ""
    if name == conventions.failure:
        return symbolic.FAILED
    return symbolic.SUCCEEDED if name == conventions.success else None


def _short_circuit(frame: Frame, test: ast.Test, logic: ast.Logic) -> Outcome:
    left, outer = decide(frame, logic.left), frame.guards.now
    if not assume(frame, left, logic.is_and):
        return left._replace(test=test)
    right = decide(frame, logic.right)
    frame.guards.now = outer
    join = symbolic.conjunction if logic.is_and else symbolic.disjunction
    states = tuple(dict.fromkeys(left.states + right.states))
    is_relay = left.is_relay or right.is_relay
    return Outcome(
        test, join((left.expr, right.expr)), states, is_relay, logic.is_and, (left, right)
    )


def _logic(frame: Frame, code: ast.Logic) -> Value:
    return truth(_short_circuit(frame, code.left, code).expr)


def _not(frame: Frame, code: ast.Not) -> Value:
    value = evaluate(frame, code.operand)
    frame.read(value.sources, "test" if value.type.pointer else "use")
    return truth(symbolic.negation(_as_test(value)))


def _literal(frame: Frame, code: ast.Literal) -> Value:
    value = code.value
    if value is None:
        return _NULL
    if isinstance(value, str):
        return Value(A_STRING, (), (), Const("text", value))
    return Value(A_TRUTH if type(value) is bool else A_NUMBER, (), (), Const("number", int(value)))


def _name(frame: Frame, code: ast.Name) -> Value:
    if status := _status(frame, code):
        return Value(A_NUMBER, (), (), status)
    meaning = frame.program.meaning(code.name, frame.function)
    if isinstance(meaning, Variable):
        return field_of(frame, this(frame), meaning, code.line)
    if enum := frame.program.enum_of(code.name, frame.function):
        member = f"{enum.name}::{code.name.rpartition('::')[2]}"
        return Value(Type(ENUM, enum), (), (), Const("enumerator", member))
    if meaning:
        pass_on(frame, meaning, code.line)
        return Value(Type(CALLABLE))
    return Value(UNKNOWN)


def _member(frame: Frame, code: ast.Member) -> Value:
    holder, name = evaluate(frame, code.holder), code.name
    held = holder.type
    if held.kind == TUPLE and len(held.parts) == 2:
        return library.pair_member(holder, name)
    field = held.named.field(name) if held.named else None
    if field is None and may_be_any_class(held):
        fields = [v for v in frame.program.symbols.variables.get(name, ()) if v.owner]
        field = fields[0] if len(fields) == 1 else None
    if field is None:
        return Value(UNKNOWN, holder.sources, holder.targets, symbolic.item(None, f"#{name}"))
    return field_of(frame, holder, field, code.line)


def arguments_of(frame: Frame, listed: Sequence[Code]) -> list[Value]:
    return [evaluate(frame, code) for code in listed]


def _destination(frame: Frame, code: Code) -> Value:
    """What is about to be written. To name a local for that is not to read it."""
    root = code
    while type(root) is ast.Index:
        root = root.container
    if type(root) is not int or root in frame.used:
        return evaluate(frame, code)
    value = evaluate(frame, code)
    frame.used.discard(root)
    return value


def _method(frame: Frame, code: ast.Method) -> Value:
    name, inner = code.name, code.receiver
    receiver = _destination(frame, inner) if name in library.ADDING else evaluate(frame, inner)
    arguments = arguments_of(frame, code.arguments) if code.arguments else []
    cls = receiver.type.named
    if name == "second" and cls is None:  # `found->second(...)`, a call through a table
        return invoke(
            frame, Value(UNKNOWN, receiver.sources, (), receiver.expr), arguments, code.line
        )
    if cls is not None and not cls.overloads(name) and (field := cls.field(name)):
        return invoke(frame, field_of(frame, receiver, field, code.line), arguments, code.line)
    if name in ("reset", "emplace") and type(inner) is int and receiver.type.pointer:
        receiver = Value(receiver.type, receiver.sources, (inner,), receiver.expr)
    return library.call_method(frame, receiver, name, arguments, code.line)


def _call(frame: Frame, code: ast.Call) -> Value:
    name, generic, line = code.name, code.generic, code.line
    arguments = arguments_of(frame, code.arguments)
    meaning = [] if name.startswith("std::") else frame.program.meaning(name, frame.function)
    if isinstance(meaning, Variable):
        return invoke(frame, field_of(frame, this(frame), meaning, line), arguments, line)
    if meaning and (meaning[0].owner is None or meaning[0].name != meaning[0].owner.name):
        wanted = next((each.facts.template for each in meaning if each.facts.template), ())
        pairs = zip(wanted, code.template, strict=False)
        template = [
            evaluate(frame, given) if parameter.name else NOTHING for parameter, given in pairs
        ]
        return call(frame, meaning, this(frame), arguments, line, "::" not in name, template)
    held = frame.type_of(name + (f"<{generic}>" if generic else ""))
    if held.kind != OTHER and (held.kind != NUMBER or not name.startswith("std::")):
        return construct(frame, held, arguments, line)
    return library.function(frame, name, generic, arguments, line)


def _invoke(frame: Frame, code: ast.Invoke) -> Value:
    return invoke(
        frame, evaluate(frame, code.callee), arguments_of(frame, code.arguments), code.line
    )


def _index(frame: Frame, code: ast.Index) -> Value:
    container, key = evaluate(frame, code.container), evaluate(frame, code.key)
    cls = container.type.named
    if container.type.kind != CLASS or cls is None or not cls.overloads("operator[]"):
        return library.item(frame, container, key, code.text, code.line)
    found = library.call_method(frame, container, "operator[]", [key], code.line)
    return Value(found.type, found.sources, found.targets, symbolic.item(container.expr, code.text))


def _assign(frame: Frame, code: ast.Assign) -> Value:
    left, right = code.target, code.value
    target = _destination(frame, left)
    if type(right) is ast.Build and not right.type:
        value = build(frame, target.type, right)
    else:
        value = evaluate(frame, right)
    expr = symbolic.changing(value.expr)
    if type(left) is int and left in frame.rebindable:
        held = value.type if target.type.kind == OTHER else target.type
        aliases = value.targets if held.pointer else ()
        now = frame.changed(left, expr or identity(frame, left, held, code.line), True)
        frame.locals[left] = Value(
            held, merged(target.sources, value.sources), (*aliases, left), now
        )
    else:
        frame.write(target, value.sources, expr, code.line, whole=True)
    return value


def _update(frame: Frame, code: ast.Update) -> Value:
    target = evaluate(frame, code.target)
    frame.read(evaluate(frame, code.operand).sources)
    if not target.type.pointer:  # stepping an iterator changes nothing that it points to
        frame.read(target.sources)
        frame.write(target, FRESH, None, code.line)
    return Value(target.type, FRESH)


def _compare(frame: Frame, code: ast.Compare) -> Value:
    left, right, operator = evaluate(frame, code.left), evaluate(frame, code.right), code.operator
    # `pointer == nullptr` and `found != table.end()` ask only whether something is there.
    is_end = _is_end(code.right)
    asks_presence = left.type.pointer and (right is _NULL or is_end)
    frame.read(left.sources + right.sources, "test" if asks_presence else "use")
    enum = frame.ir.opcode_enum
    if is_end:
        found = (
            left.expr
            if left.type.kind == NUMBER
            else library.is_found(left.expr, left.type.kind == TUPLE)
        )
        return truth(
            found if operator == "!=" else symbolic.negation(found) if operator == "==" else None
        )
    if left.type.pointer and left.type.kind != STRING:
        is_field = type(left.expr) is Read and right is _NULL
        return truth(symbolic.compare(operator, left.expr, right.expr) if is_field else None)
    if enum is not None and enum in (left.type.named, right.type.named):
        frame.test_opcodes(left, right.expr, code.line)
        frame.test_opcodes(right, left.expr, code.line)
    elif left.type.kind == STRING and (
        same := library.test_opcode_name(frame, left, right, code.line, True)
    ):
        return truth(same if operator == "==" else symbolic.negation(same))
    elif type(code.left) is ast.Method and code.left.name == "find":  # a position in a string
        return truth(None)
    return truth(symbolic.compare(operator, _comparable(left), _comparable(right)))


def _comparable(value: Value) -> Expr | None:
    """A container's numbers are not tracked: it may be full of zeros."""
    is_element = type(value.expr) in (symbolic.Item, symbolic.Lookup)
    return None if is_element and value.type.kind != ENUM else value.expr


def _is_end(code: Code) -> bool:
    if type(code) is ast.Name:
        return code.name.endswith("npos")
    if type(code) is ast.Call:
        return code.name in ("std::end", "std::cend")
    return type(code) is ast.Method and code.name in ("end", "cend", "rend", "crend")


def _compute(frame: Frame, code: ast.Compute) -> Value:
    held = A_NUMBER
    for operand in code.operands:
        value = evaluate(frame, operand)
        frame.read(value.sources)
        if held.kind == OTHER or (held.kind == NUMBER and held is not A_NUMBER):
            forget(frame, value)  # `stream >> variable`
        held = value.type if held.kind == NUMBER and value.type != A_TRUTH else held
    return Value(held, FRESH)


def _plus(frame: Frame, code: ast.Plus) -> Value:
    left, right = evaluate(frame, code.left), evaluate(frame, code.right)
    if left.type.kind == STRING and (text := symbolic.joined_text(left.expr, right.expr)):
        return Value(A_STRING, merged(left.sources, right.sources), (), text)
    if left.type.pointer and left.type.kind != STRING:
        frame.read(right.sources)
        container = left.expr.container if type(left.expr) is symbolic.Item else None
        return Value(left.type, left.sources, left.targets, symbolic.item(container, "#next"))
    frame.read(left.sources + right.sources)
    return Value((right if left.type.kind == NUMBER else left).type, FRESH)


def _choice(frame: Frame, code: ast.Choice) -> Value:
    outcome, outer = decide(frame, code.test), frame.guards.now
    arms: list[tuple[Expr | None, Value]] = []
    for holds, arm in ((True, code.then), (False, code.otherwise)):
        if assume(frame, outcome, holds):
            arms.append(
                (outcome.expr if holds else symbolic.negation(outcome.expr), evaluate(frame, arm))
            )
        frame.guards.now = outer
    return joined(arms)


def _build(frame: Frame, code: ast.Build) -> Value:
    return build(frame, frame.type_of(code.type) if code.type else UNKNOWN, code)


def build(frame: Frame, held: Type, code: ast.Build) -> Value:
    rows = [row for row in code.arguments if type(row) is ast.Build and len(row.arguments) == 2]
    if held.kind == MAP and rows and len(rows) == len(code.arguments):
        return _table(frame, held, rows)
    return construct(frame, held, arguments_of(frame, code.arguments), code.line, code.fields)


def _table(frame: Frame, held: Type, rows: list[ast.Build]) -> Value:
    """A map's initialiser. A variable's is given the key that is looked up, and runs that row."""
    is_looked_up = not frame.function.is_routine and frame.names[:1] == [""]
    sources: tuple[Part, ...] = ()
    keys, values, outer = [], [], frame.guards.now
    for row in rows:
        key, entry = evaluate(frame, row.arguments[0]).expr, row.arguments[1]
        runs_code = (
            is_looked_up and type(entry) in (ast.Lambda, ast.Name) and not held.parts[1].named
        )
        if runs_code:
            test = symbolic.compare("==", symbolic.Param(0), key)
            frame.guards.push("test", test, "", True, frame.function.id, row.line)
        if type(entry) is ast.Build and not entry.type:
            value = build(frame, held.parts[1], entry)
        else:
            value = evaluate(frame, entry)
        if runs_code:
            run_closures([value])
        frame.guards.now = outer
        sources = merged(sources, value.sources)
        keys.append(key)
        values.append(value.expr)
    return Value(held, sources, (), symbolic.table(tuple(keys), tuple(values)))


def _cast(frame: Frame, code: ast.Cast) -> Value:
    return library.cast(frame, code.type, evaluate(frame, code.operand))


def _deref(frame: Frame, code: ast.Deref) -> Value:
    value = evaluate(frame, code.operand)
    if value.type.pointer and value.type.kind in (ENUM, NUMBER):
        return Value(value.type._replace(pointer=False), value.sources, value.targets, value.expr)
    return value


def _statement(frame: Frame, code: Code) -> Value:
    return frame.run_statement(code) if code is not None else NOTHING


_EVALUATORS: dict[type, Callable[[Frame, Any], Value]] = {
    ast.Name: _name,
    ast.Member: _member,
    ast.Method: _method,
    ast.Call: _call,
    ast.Invoke: _invoke,
    ast.Index: _index,
    ast.Assign: _assign,
    ast.Update: _update,
    ast.Literal: _literal,
    ast.Compare: _compare,
    ast.Logic: _logic,
    ast.Not: _not,
    ast.Compute: _compute,
    ast.Plus: _plus,
    ast.Choice: _choice,
    ast.Build: _build,
    ast.Cast: _cast,
    ast.Deref: _deref,
    ast.This: lambda frame, code: this(frame),
}
"""Each takes the class of code that it stands under."""
