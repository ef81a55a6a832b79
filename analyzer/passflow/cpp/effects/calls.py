"""Calls of the code base's own functions: which one is meant, and what it does for this caller."""

from collections.abc import Iterable, Sequence

from passflow.cpp.effects import symbolic
from passflow.cpp.effects.binding import Binding, default_argument, with_template
from passflow.cpp.effects.frame import Frame
from passflow.cpp.effects.ir import ENTITY, PART
from passflow.cpp.effects.program import variable_name
from passflow.cpp.effects.summary import Argument, Edge, Event
from passflow.cpp.effects.symbolic import Expr, Lookup, New, Param, Var
from passflow.cpp.effects.values import FRESH, OPAQUE, Cell, Closure, Value, settled
from passflow.cpp.symbols import Function, Named
from passflow.cpp.types import (
    CLASS,
    MAP,
    NUMBER,
    OTHER,
    SEQUENCE,
    STRING,
    TUPLE,
    UNKNOWN,
    Type,
    element,
    is_writable,
)


def call(
    frame: Frame,
    overloads: Sequence[Function],
    receiver: Value,
    arguments: Sequence[Value],
    line: int,
    dynamic: bool = True,
    template: Sequence[Value] = (),
) -> Value:
    frame.calls += 1
    callee = overloads[0] if len(overloads) == 1 else _best(frame, overloads, arguments)
    if any(argument.braced is not None for argument in arguments):
        wanted = (*frame.program.parameter_types(callee), *[UNKNOWN] * len(arguments))
        arguments = [converted(frame, *pair, line) for pair in zip(arguments, wanted, strict=False)]
    _note_template_types(frame, callee, arguments)
    arguments = with_template(frame, callee, arguments, template)
    if not (callee.is_virtual and dynamic and (cls := receiver.type.named or callee.owner)):
        return apply(frame, callee, receiver, arguments, line)
    overridden = False
    arguments = _with_defaults(frame, callee, arguments)  # the static type's hold for overrides
    for derived in cls.descendants():
        if overriding := derived.methods.get(callee.name):
            override, overridden = _best(frame, overriding, arguments), True
            if derived.role or not override.facts.body:
                apply(frame, override, receiver, arguments, line)
            else:
                _call_unbound(frame, override, receiver, arguments, line, derived.qualified)
    result = apply(frame, callee, receiver, arguments, line)
    return Value(result.type, result.sources, result.targets) if overridden else result


def _with_defaults(frame: Frame, callee: Function, arguments: Sequence[Value]) -> list[Value]:
    left_out = range(len(arguments), callee.arity)
    return [*arguments, *(default_argument(frame, callee, at) for at in left_out)]


def _note_template_types(frame: Frame, callee: Function, arguments: Sequence[Value]) -> None:
    """A class that is passed for a template's type may have its methods called there."""
    for parameter, argument in zip(callee.parameters, arguments, strict=False):
        cls = argument.type.named
        if cls and not cls.role and frame.program.types.of(parameter.type, callee) is UNKNOWN:
            frame.builds += [(f"<{each.qualified}>", frame.guards.now) for each in cls.lineage]


def call_by_template(
    frame: Frame,
    owners: Sequence[Named],
    name: str,
    receiver: Value,
    arguments: Sequence[Value],
    line: int,
) -> None:
    """Call the method of whichever of these classes is passed for a template's type."""
    frame.calls += 1
    for owner in owners:
        method = _best(frame, owner.methods[name], arguments)
        if method.facts.body:
            _call_unbound(frame, method, receiver, arguments, line, f"<{owner.qualified}>")


def _best(frame: Frame, overloads: Sequence[Function], arguments: Sequence[Value]) -> Function:
    fitting = [f for f in overloads if f.accepts(len(arguments))] or overloads
    if len(fitting) == 1:
        return fitting[0]

    def fit(function: Function) -> tuple[int, bool, bool, bool]:
        wanted = frame.program.parameter_types(function)
        score = sum(map(_likeness, wanted, [argument.type for argument in arguments]))
        # Of twins, the one that is not const lets a write be seen.
        facts = function.facts
        return score, function.file == frame.function.file, bool(facts.body), not facts.is_const

    return max(fitting, key=fit)


def _likeness(wanted: Type, given: Type) -> int:
    if wanted.kind == OTHER or given.kind == OTHER:
        return 0
    if wanted.kind != given.kind:
        return -2
    if wanted.kind == NUMBER:
        return 1 + (wanted.parts == given.parts)
    if wanted.named and given.named:
        return 2 + (wanted.pointer == given.pointer) if wanted.named in given.named.lineage else -2
    return 1 + sum(map(_likeness, wanted.parts, given.parts))


def apply(
    frame: Frame, callee: Function, receiver: Value, arguments: Sequence[Value], line: int
) -> Value:
    program = frame.program
    returns = program.types.of(callee.facts.returns, callee)
    known = program.conventions
    if callee.file.startswith(known.config_folder) and callee.name.startswith(known.getter):
        given = {p.name: value.expr for p, value in zip(callee.parameters, arguments, strict=False)}
        if known.key_parameter in given:
            return Value(returns, FRESH, (), _option(frame, given, line))
    if callee.name == known.bypass and arguments:
        frame.emit(
            Event("opcode", "", "write", "remove", frame.guards.now, line, holder=arguments[0].expr)
        )
    if not callee.facts.body:
        _without_body(frame, callee, receiver, arguments, line)
        return Value(returns, FRESH)
    summary = frame.summary_of(callee)
    if summary is None:
        _call_unbound(frame, callee, receiver, arguments, line)
        return Value(returns, FRESH)
    result = Binding(frame, callee, summary.interface, receiver, arguments, line).apply(returns)
    is_unknown = result.expr is None or type(result.expr) in (symbolic.Item, Lookup)
    if is_unknown and returns.named and returns.named is program.ir.opcode_enum:
        names = [a.expr for a in arguments if a.type.kind == STRING]
        if len(arguments) == len(names) == 1:  # a look-up of an opcode by its name
            return Value(result.type, result.sources, (), names[0])
    return result


def _option(frame: Frame, given: dict[str, Expr | None], line: int) -> Expr | None:
    known = frame.program.conventions
    key = given.pop(known.key_parameter)
    if key is None:
        return None
    frame.emit(Event("option", "", "read", "use", frame.guards.now, line, (), key))
    fallbacks = (value for name, value in given.items() if known.fallback_word in name)
    return symbolic.option(key, next(fallbacks, None))


def _call_unbound(
    frame: Frame,
    callee: Function,
    receiver: Value,
    arguments: Sequence[Value],
    line: int,
    needs: str = "",
) -> None:
    """Call a function without its summary: an override, or one on a cycle with the caller."""
    given = tuple(
        Argument(at, value.expr, settled(value.sources) or ("constant",))
        for at, value in enumerate((receiver, *_with_defaults(frame, callee, arguments)), -1)
    )
    frame.edges.append(Edge(callee.id, frame.guards.now, line, given, False, needs))
    frame.works = True
    _may_change(frame, callee, arguments)
    run_closures(arguments)


def _without_body(
    frame: Frame, callee: Function, receiver: Value, arguments: Sequence[Value], line: int
) -> None:
    """Only the declaration was read. That matters for a client's code, or with an entity."""
    given = [*arguments, receiver] if callee.owner else arguments
    if frame.program.is_client(callee.file):
        frame.gap("missing", callee.label, line)
    elif any(v.type.named and v.type.named.role == ENTITY for v in given):
        frame.gap("unread", callee.label, line)
    _may_change(frame, callee, arguments)
    run_closures(arguments)


def _may_change(frame: Frame, callee: Function, arguments: Sequence[Value]) -> None:
    for parameter, argument in zip(callee.parameters, arguments, strict=False):
        if is_writable(parameter.type):
            forget(frame, argument)


def forget(frame: Frame, value: Value) -> None:
    """Code that is not followed may have put anything in a variable."""
    if value.type.named is None or value.type.kind != CLASS:
        own = tuple(target for target in value.targets if isinstance(target, int | Param | Var))
        if own:
            frame.write(Value(value.type, (), own), (), None, 0)


def run_closures(arguments: Iterable[Value], given: Sequence[Value] = ()) -> Value:
    """A lambda that is handed on is taken to be called."""
    result = OPAQUE
    for argument in arguments:
        for source in argument.sources:
            if type(source) is Closure:
                result = source.run(given)
    return result


def pass_on(frame: Frame, overloads: Sequence[Function], line: int) -> None:
    """A function that is named without being called is taken to be called, with anything."""
    for function in overloads:
        apply(frame, function, OPAQUE, [OPAQUE] * len(function.parameters), line)


def invoke(frame: Frame, callee: Value, arguments: Sequence[Value], line: int) -> Value:
    """Call a lambda, a function object or a `std::function`."""
    if callee.type.named and (overloads := callee.type.named.overloads("operator()")):
        return call(frame, overloads, callee, arguments, line)
    frame.calls += 1
    if any(type(source) is Closure for source in callee.sources):
        return run_closures([callee], arguments)
    # What was passed in, or put in a table that has an initialiser, ran where it was named.
    for source in callee.sources:
        if type(source) is Param and source.index >= 0:
            frame.callbacks.setdefault(source.index, arguments)
        elif type(source) is Var and source.name in frame.program.registries:
            _call_registered(frame, source.name, callee.expr, arguments, line)
        elif isinstance(source, Var | Cell):
            name = source.name if isinstance(source, Var) else source.state
            frame.gap("table", name.rpartition("::")[2], line)
    for argument in arguments:
        forget(frame, argument)
    return OPAQUE


def _call_registered(
    frame: Frame, registry: str, entry: Expr | None, arguments: Sequence[Value], line: int
) -> None:
    """Call each function that start-up has put in a table, where the key is that function's."""
    guards, outer = frame.guards, frame.guards.now
    sought = _operation_among(frame, arguments) or _key_of(entry)
    keys: dict[tuple[Function, tuple[str, ...]], list[Expr | None]] = {}
    for key, function, template in frame.program.registries[registry]:
        keys.setdefault((function, template), []).append(frame.program.constant(key, function))
    for (function, template), named in keys.items():
        test = symbolic.within(sought, symbolic.listed(named, True))
        guards.push("test", test, "", True, frame.function.id, line)
        given = [
            Value(UNKNOWN, (), (), frame.program.constant(word, function)) for word in template
        ]
        apply(frame, function, OPAQUE, with_template(frame, function, arguments, given), line)
        guards.now = outer


def _operation_among(frame: Frame, arguments: Sequence[Value]) -> Expr | None:
    """A table by opcode is looked up for the one operation that its functions are given."""
    opcodes = [
        symbolic.read(field, argument.expr, None, symbolic.OPCODE)
        for argument in arguments
        if argument.type.named and (field := frame.ir.opcode_field(argument.type.named))
    ]
    return opcodes[0] if len(opcodes) == 1 else None


def _key_of(entry: Expr | None) -> Expr | None:
    if entry is None or type(entry) is Lookup:
        return entry and entry.key
    return next(filter(None, map(_key_of, symbolic.parts(entry))), None)


def construct(
    frame: Frame,
    held: Type,
    arguments: Sequence[Value],
    line: int,
    fields: Sequence[str] = (),
    itself: Expr | None = None,
) -> Value:
    """A new object of a type, or the list of `arguments` if the type is not known.

    A constructor gives `itself` to initialise a base.
    """
    cls = held.named if held.kind == CLASS and not held.pointer else None
    is_copy = len(arguments) == 1 and arguments[0].type.named is cls
    if cls is None or (is_copy and cls.role != ENTITY):
        for argument in arguments if held.kind in (SEQUENCE, MAP) else ():
            converted(frame, argument, element(held), line)
        return _gathered(held, arguments)
    if not cls.role:  # the overrides of the IR's classes are always followed
        frame.builds += [(each.qualified, frame.guards.now) for each in cls.lineage if each.bases]
    made = itself or (New(cls.name, line) if cls.role == ENTITY else None)
    constructors = [f for f in cls.methods.get(cls.name, ()) if f.accepts(len(arguments))]
    if is_copy:
        is_new = type(arguments[0].expr) is New  # what was written on it goes along
        return Value(held, arguments[0].sources, (), arguments[0].expr if is_new else made)
    if constructors:
        slot = -len(frame.locals) - 2  # no variable's
        frame.locals[slot] = Value(held)
        call(frame, constructors, Value(held, (), (slot,), made), arguments, line)
        if cls.role == PART:
            return Value(held, frame.locals[slot].sources, (), made)
    elif not cls.role:
        _fill(frame, cls, fields, arguments, line)
    return Value(held, FRESH if arguments or made else (), (), made)


def _gathered(held: Type, arguments: Sequence[Value]) -> Value:
    sources = tuple(dict.fromkeys(part for argument in arguments for part in argument.sources))
    is_list = held.kind in (OTHER, SEQUENCE, MAP, TUPLE) and not held.pointer
    expr: Expr | None
    if len(arguments) == 1 and (not is_list or (held.kind and arguments[0].type.kind == held.kind)):
        expr = arguments[0].expr
    elif held.pointer:
        expr = None if arguments else symbolic.NULL
    elif is_list:
        expr = symbolic.listed([argument.expr for argument in arguments], True)
    else:
        expr = None
    is_empty = not arguments and held.kind in (SEQUENCE, MAP)
    braced = tuple(arguments) if held is UNKNOWN or is_empty else None
    if len(arguments) == 1 and held.kind == OTHER:
        held = Type(SEQUENCE, None, (arguments[0].type,))
    return Value(held, sources, (), expr, braced)


def converted(frame: Frame, value: Value, wanted: Type, line: int) -> Value:
    """A braced list as the object that it initialises, so that its fields get their values."""
    if value.braced is None or wanted.pointer:
        return value
    if not value.braced:
        is_list = wanted.kind in (SEQUENCE, MAP)
        return Value(wanted, (), (), symbolic.NOTHING_AT_ALL) if is_list else value
    if wanted.kind == CLASS and wanted.named and not wanted.named.role:
        return construct(frame, wanted, value.braced, line)
    inner = wanted.parts if wanted.kind == TUPLE else [element(wanted)] * len(value.braced)
    for member, held in zip(value.braced, inner, strict=False):
        converted(frame, member, held, line)
    return value


def _fill(
    frame: Frame, cls: Named, names: Sequence[str], arguments: Sequence[Value], line: int
) -> None:
    """Initialise an aggregate, in the order of its fields or by their names."""
    own = [field for field in cls.fields.values() if not field.facts.is_static]
    for field, argument in zip(map(cls.field, names) if names else own, arguments, strict=False):
        if field is not None:
            argument = converted(
                frame, argument, frame.program.types.of(field.facts.type, field), line
            )
            target = Value(UNKNOWN, (), (Var(variable_name(field)),))
            frame.write(target, argument.sources, argument.expr, line)
