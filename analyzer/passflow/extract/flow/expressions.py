"""Evaluates an expression to a value: see values.py."""

from collections.abc import Callable

from passflow.extract.flow import facts as f
from passflow.extract.flow import library
from passflow.extract.flow.calls import call, construct, hand_over, invoke
from passflow.extract.flow.facts import Term
from passflow.extract.flow.frame import Frame, settled
from passflow.extract.flow.ir import ENTITY, PART
from passflow.extract.flow.symbols import Variable
from passflow.extract.flow.types import (
    A_NUMBER,
    A_STRING,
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
from passflow.extract.flow.values import (
    COMPUTED,
    FALSE,
    FRESH,
    NOTHING,
    NULL,
    OPAQUE,
    SELF,
    TRUE,
    Cell,
    Is,
    Literal,
    Mode,
    Opcode,
    Param,
    Value,
    merged,
)

_ITSELF = (Param(SELF),)
_LONGEST_KEY = 1000  # constants that double each other must not fill the memory


def evaluate(frame: Frame, term: Term) -> Value:
    if type(term) is list:
        return EVALUATORS[term[0]](frame, term)
    return NOTHING if term is None else frame.locals.get(term, OPAQUE)


def condition(frame: Frame, term: Term) -> tuple[bool | None, list[Is]]:
    """Evaluate a condition: its value if that is fixed, and what it tells of opcodes."""
    if type(term) is int and term in frame.fixed:
        setting = frame.fixed[term]
        return None if isinstance(setting, str) else setting, []
    tag = term[0] if type(term) is list else None
    if tag == f.BOOL:
        return term[1], []
    if tag == f.NOT:
        fixed, facts = condition(frame, term[1])
        return None if fixed is None else not fixed, [x._replace(when=not x.when) for x in facts]
    if tag == f.LOGIC:
        left, facts = condition(frame, term[2])
        if left is not None and left != term[1]:
            return left, facts
        right, more = condition(frame, term[3])
        return right if left is not None or right != term[1] else None, facts + more
    held, sources, _ = evaluate(frame, term)
    frame.read(sources, "test" if held.pointer else "use")
    return None, [source for source in sources if type(source) is Is]


def _truth(frame: Frame, term: Term) -> Value:
    return A_NUMBER, (FRESH, *condition(frame, term)[1]), ()


def this(frame: Frame, term: Term = None) -> Value:
    owner = frame.function.owner
    return (Type(CLASS, owner, (), True) if owner else UNKNOWN), _ITSELF, _ITSELF


def _name(frame: Frame, term: Term) -> Value:
    _, name, line = term
    qualifier, _, short = name.rpartition("::")
    enum = frame.ir.opcode_enum
    if short in frame.ir.opcodes and enum and (not qualifier or qualifier.endswith(enum.name)):
        return Type(ENUM, enum), (Opcode(frame.ir.opcodes[short]),), ()
    meaning = frame.program.meaning(name, frame.function)
    if type(meaning) is Variable:
        return field_of(frame, this(frame), meaning, line)
    if type(meaning) is list and meaning:
        hand_over(frame, meaning, line)
        return Type(CALLABLE), (), ()
    held = frame.program.types.of(qualifier, frame.function) if qualifier else UNKNOWN
    if held.kind != ENUM or held.named is None:
        return UNKNOWN, (), ()
    return held, (Mode(short),) if held.named.name in frame.program.symbols.modes else (), ()


def _member(frame: Frame, term: Term) -> Value:
    _, inner, name, line = term
    holder = evaluate(frame, inner)
    held = holder[0]
    if held.kind == TUPLE and len(held.parts) == 2:
        return library.pair_member(holder, name)
    field = held.named.field(name) if held.named else None
    if field is None and may_be_any_class(held):
        fields = [v for v in frame.program.symbols.variables.get(name, ()) if v.owner]
        field = fields[0] if len(fields) == 1 else None
    if field is None:
        return UNKNOWN, holder[1], holder[2]
    return field_of(frame, holder, field, line)


def field_of(frame: Frame, holder: Value, field: Variable, line: int) -> Value:
    held = frame.program.types.of(field.facts.type, field)
    role = "" if field.owner is None or field.facts.is_static else field.owner.role
    _, sources, targets = holder
    if role == ENTITY:
        frame.read(sources)
        holders = tuple([t for t in targets if type(t) is int or type(t) is Param])
        cell = Cell(field.label, line, holders)
        frame.cells.append(cell)
        return held, (cell,), (cell,)
    if role == PART:
        cell = Cell(field.label, line, is_part=True)
        owner = frame.function.owner
        own_code = owner is not None and field.owner in owner.lineage
        if own_code and (not field.facts.is_public or field.facts.type.startswith("const ")):
            return held, sources, targets
        if any(type(source) is Cell for source in sources):
            return held, (*sources, frame.cell(cell)), (*targets, cell)
        if not own_code:
            frame.part_reads.append((cell, settled(sources)))
        return held, sources, (*targets, cell)
    return _own_variable(frame, holder, field, held, line)


def _own_variable(frame: Frame, holder: Value, variable: Variable, held: Type, line: int) -> Value:
    """A constant, or a variable that is not the IR's: a pass's member or a global."""
    frame.read(holder[1])
    sources: tuple[object, ...] = ()
    if variable.initialiser is not None and held.kind != NUMBER:
        initial = frame.program.summary(variable.initialiser)
        frame.summary.calls.setdefault(initial, line)
        held, sources, _ = initial.returns if initial.finished else (held, (), ())
        if held.kind == STRING and len(sources) == 1 and type(sources[0]) is Literal:
            sources = (Literal(sources[0].text, variable.label),)
            frame.program.constants[variable.label] = variable
    if variable.facts.type.startswith("const ") and not variable.facts.type.endswith(("&", "*")):
        if variable.initialiser is not None or variable.facts.is_static:
            return held, sources, ()
    elif held.kind == STRING and sources and variable.facts.type.endswith("*"):
        return held, sources, ()
    return held, (*sources, variable), (variable,)


def _arguments(frame: Frame, terms: list[Term]) -> list[Value]:
    return [evaluate(frame, term) for term in terms]


def _method(frame: Frame, term: Term) -> Value:
    _, inner, name, listed, line = term
    receiver = evaluate(frame, inner)
    arguments = _arguments(frame, listed) if listed else []
    cls = receiver[0].named
    if cls is not None and not cls.overloads(name) and (field := cls.field(name)):
        return invoke(frame, field_of(frame, receiver, field, line), arguments, line)
    if name in ("reset", "emplace") and type(inner) is int and receiver[0].pointer:
        receiver = receiver[0], receiver[1], (inner,)
    return library.call_method(frame, receiver, name, arguments, line)


def _call(frame: Frame, term: Term) -> Value:
    _, name, generic, listed, line = term
    if f.is_assertion(name):
        outer, frame.asserting = frame.asserting, True
        for argument in listed:
            frame.read(evaluate(frame, argument)[1])
        frame.asserting = outer
        return NOTHING
    arguments = _arguments(frame, listed)
    meaning = [] if name.startswith("std::") else frame.program.meaning(name, frame.function)
    if type(meaning) is Variable:
        return invoke(frame, field_of(frame, this(frame), meaning, line), arguments, line)
    assert type(meaning) is list
    if meaning and (meaning[0].owner is None or meaning[0].name != meaning[0].owner.name):
        return call(frame, meaning, this(frame), arguments, line, dynamic="::" not in name)
    held = frame.program.types.of(name + (f"<{generic}>" if generic else ""), frame.function)
    if held.kind != OTHER and (held.kind != NUMBER or not name.startswith("std::")):
        return construct(frame, held, arguments, line)
    return library.function(frame, name, generic, arguments, line)


def _invoke(frame: Frame, term: Term) -> Value:
    return invoke(frame, evaluate(frame, term[1]), _arguments(frame, term[2]), term[3])


def _index(frame: Frame, term: Term) -> Value:
    container, key = evaluate(frame, term[1]), evaluate(frame, term[2])
    if container[0].kind == CLASS and container[0].named.overloads("operator[]"):  # type: ignore[union-attr]
        return library.call_method(frame, container, "operator[]", [key], term[3])
    return library.item(frame, container, key, term[3])


def _assign(frame: Frame, term: Term) -> Value:
    _, left, right, line = term
    target = evaluate(frame, left)
    if type(right) is list and right[0] == f.BUILD and not right[1]:
        value = construct(frame, target[0], _arguments(frame, right[2]), line)
    else:
        value = evaluate(frame, right)
    if type(left) is int and (left in frame.rebindable or Param(left) in frame.copies):
        frame.fixed.pop(left, None)
        held = value[0] if target[0].kind == OTHER else target[0]
        aliases = value[2] if held.pointer else ()
        frame.locals[left] = held, merged(target[1], value[1]), (*aliases, left)
    else:
        frame.write(target[2], value[1], line)
    return value


def _update(frame: Frame, term: Term) -> Value:
    _, left, right, line = term
    held, sources, targets = evaluate(frame, left)
    frame.read(evaluate(frame, right)[1])
    if not held.pointer:  # stepping an iterator changes nothing that it points to
        frame.read(sources)
        frame.write(targets, (FRESH,), line)
    return held, (FRESH,), ()


def _compare(frame: Frame, term: Term) -> Value:
    _, equal, left_term, right_term, line = term
    (held, left, _), (other, right, _) = evaluate(frame, left_term), evaluate(frame, right_term)
    both = left + right
    # `pointer == nullptr` and `found != table.end()` ask only whether something is there.
    asks_presence = held.pointer and (right == (NULL,) or _is_end(right_term))
    frame.read(both, "test" if asks_presence else "use")
    # `name.find("ALLOC") != npos`, `set.count(opcode) > 0`: unequal means found.
    facts = [x._replace(when=x.when != equal) for x in both if type(x) is Is]
    enum = frame.ir.opcode_enum
    if enum is not None and enum in (held.named, other.named) and not held.pointer:
        for subject, named in ((left, right), (right, left)):
            if not all(type(source) is Opcode for source in subject):
                facts += frame.test_opcodes(subject, named, line, equal)
    elif held.kind == STRING:
        facts += [x._replace(when=equal) for x in frame.test_opcode_names(left, right, line, True)]
    return A_NUMBER, (FRESH, *facts), ()


def _is_end(term: Term) -> bool:
    return type(term) is list and term[0] == f.METHOD and term[2].endswith("end")


def _compute(frame: Frame, term: Term) -> Value:
    held = A_NUMBER
    for operand in term[1]:
        value = evaluate(frame, operand)
        frame.read(value[1])
        held = value[0] if held.kind == NUMBER else held
    return held, (FRESH,), ()


def _plus(frame: Frame, term: Term) -> Value:
    left, right = evaluate(frame, term[1]), evaluate(frame, term[2])
    both = left[1] + right[1]
    if len(both) == 2 and type(both[0]) is Literal and type(both[1]) is Literal and right[1]:
        return A_STRING, (Literal((both[0].text + both[1].text)[:_LONGEST_KEY]),), ()
    if left[0].pointer and left[0].kind != STRING:
        frame.read(right[1])
        return left
    frame.read(both)
    return (right if left[0].kind == NUMBER else left)[0], (FRESH,), ()


def _choice(frame: Frame, term: Term) -> Value:
    fixed, _ = condition(frame, term[1])
    if fixed is not None:
        return evaluate(frame, term[2] if fixed else term[3])
    then, otherwise = evaluate(frame, term[2]), evaluate(frame, term[3])
    held = otherwise[0] if then[0].kind in (OTHER, NUMBER) else then[0]
    return held, merged(then[1], otherwise[1]), merged(then[2], otherwise[2])


def _build(frame: Frame, term: Term) -> Value:
    _, written, listed, line = term
    held = frame.program.types.of(written, frame.function) if written else UNKNOWN
    if held.kind == MAP and listed:
        return held, _map_values(frame, held, listed), ()
    return construct(frame, held, _arguments(frame, listed), line)


def _map_values(frame: Frame, held: Type, rows: list[Term]) -> tuple[object, ...]:
    """What a map's initialiser holds. Looking an opcode up in it tests for its keys."""
    sources: tuple[object, ...] = ()
    for row in rows:
        if type(row) is list and row[0] == f.BUILD and len(row[2]) == 2:
            key, row = evaluate(frame, row[2][0])[1], row[2][1]
            sources += tuple(library.Key(k) for k in key if type(k) is Opcode)
        sources += evaluate(frame, row)[1]
    return tuple(dict.fromkeys(sources))


def _cast(frame: Frame, term: Term) -> Value:
    return library.cast(frame, term[1], evaluate(frame, term[2]))


def _deref(frame: Frame, term: Term) -> Value:
    return evaluate(frame, term[1])


def _constant(value: Value) -> Callable[[Frame, Term], Value]:
    return lambda frame, term: value


EVALUATORS: list[Callable[[Frame, Term], Value]] = [_constant(COMPUTED)] * f.TAGS
"""By tag. statements.py fills in the rest."""
EVALUATORS[f.NAME] = _name
EVALUATORS[f.MEMBER] = _member
EVALUATORS[f.METHOD] = _method
EVALUATORS[f.CALL] = _call
EVALUATORS[f.INVOKE] = _invoke
EVALUATORS[f.INDEX] = _index
EVALUATORS[f.ASSIGN] = _assign
EVALUATORS[f.UPDATE] = _update
EVALUATORS[f.STRING] = lambda frame, term: (A_STRING, (Literal(term[1]),), ())
EVALUATORS[f.BOOL] = lambda frame, term: (A_NUMBER, (TRUE if term[1] else FALSE,), ())
EVALUATORS[f.NULL] = _constant((UNKNOWN, (NULL,), ()))
EVALUATORS[f.COMPARE] = _compare
EVALUATORS[f.LOGIC] = EVALUATORS[f.NOT] = _truth
EVALUATORS[f.COMPUTE] = _compute
EVALUATORS[f.PLUS] = _plus
EVALUATORS[f.CHOICE] = _choice
EVALUATORS[f.BUILD] = _build
EVALUATORS[f.CAST] = _cast
EVALUATORS[f.DEREF] = _deref
EVALUATORS[f.THIS] = this
