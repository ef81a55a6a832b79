"""Runs a body once, in order, without knowing any value, to learn what it can do."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import msgspec

from passflow.extract.flow import facts as f
from passflow.extract.flow.calls import construct, iterated
from passflow.extract.flow.expressions import (
    EVALUATORS,
    condition,
    evaluate,
    field_of,
    this,
)
from passflow.extract.flow.facts import Term
from passflow.extract.flow.frame import Frame, settled
from passflow.extract.flow.ir import PART
from passflow.extract.flow.summary import Summary
from passflow.extract.flow.types import CLASS, OTHER, STRING, TUPLE, UNKNOWN, Type, is_writable
from passflow.extract.flow.values import (
    FALSE,
    NOTHING,
    NULL,
    OPAQUE,
    SELF,
    TRUE,
    Cell,
    Closure,
    Is,
    Opcode,
    Param,
    Source,
    Target,
    Value,
    merged,
)
from passflow.knowledge import flow

if TYPE_CHECKING:
    from passflow.extract.flow.program import Program

_MOST_LAMBDA_RUNS = 12


def summarise(program: "Program", summary: Summary, fixed: dict[int, bool | str]) -> None:
    frame, function = Frame(program, summary), summary.function
    if not function.facts.body:  # an entry point or an override that is only declared
        summary.unresolved[function.facts.line] = f"{function.label}, whose body was not read"
        summary.finished = True
        return
    frame.fixed = fixed
    for slot, parameter in enumerate(function.facts.parameters):
        held, itself = program.types.of(parameter.type, function), Param(slot)
        # A pointer to an entity is a copy, yet still says which entity is meant.
        aliases = (itself,) if is_writable(parameter.type) or held.pointer else ()
        frame.locals[slot] = (held, (itself,), (*aliases, slot))
        if not is_writable(parameter.type):
            frame.copies.add(itself)
    run(frame, msgspec.msgpack.decode(function.facts.body))
    summary.returns = _returned(frame)
    summary.outputs = {i: _leaving(frame, out) for i, out in summary.outputs.items()}
    frame.finish()
    summary.finished = True


def _returned(frame: Frame) -> Value:
    function, written = frame.function, frame.function.facts.returns
    held, sources, targets = _joined(frame.returned)
    declared = frame.program.types.of(written, function)
    if declared.kind != OTHER:
        held = declared
    if not (is_writable(written) or (held.pointer and held.kind != CLASS)):
        targets = ()
    targets = tuple(t for t in targets if type(t) is not int)
    for target in targets:
        if type(target) is Cell:
            target.consumed = True
    if held.kind == STRING and function.owner and flow.OPCODE_ENUM in function.name:
        # A string that an operation makes from its opcode is that opcode's name.
        sources += tuple(
            cell
            for cell in frame.cells
            if cell.state in frame.ir.opcode_fields and cell.owner == (Param(SELF),)
        )
    return held, _leaving(frame, sources), targets


def _leaving(frame: Frame, sources: tuple[Source, ...]) -> tuple[Source, ...]:
    """Sources as a caller sees them. An accessor's caller decides what kind of read it is."""
    cells = tuple(source for source in sources if type(source) is Cell)
    others = tuple(source for source in sources if type(source) not in (Cell, Closure))
    if frame.function.in_passes:
        return others + tuple(settled(cells))
    accesses = frame.summary.accesses
    for cell in cells:
        cell.consumed = True
    if len(cells) == 2 and cells[0].state != cells[1].state:
        # `return set != NONE ? set : usual` copes without the first field.
        for cell in cells:
            if site := accesses.pop(("field", cell.state, "read", "use"), None):
                accesses["field", cell.state, "read", "test"] = site
                cells = tuple(other for other in cells if other is not cell)
                break
    return others + tuple({(cell.state, cell.keys): cell for cell in cells}.values())


def _joined(values: list[Value]) -> Value:
    held, sources, targets = values[0] if values else NOTHING
    for other in values[1:]:
        held = other[0] if held.named is None and not held.parts else held
        sources, targets = merged(sources, other[1]), merged(targets, other[2])
    return held, sources, targets


def run(frame: Frame, statements: Sequence[Term]) -> None:
    known = len(frame.known)
    for term in statements:
        if type(term) is list and EVALUATORS[term[0]](frame, term) is _LEAVES:
            break
    del frame.known[known:]


_LEAVES: Value = (UNKNOWN, (), ())
"""What a statement gives when nothing after it in its block can run."""


def _bind(frame: Frame, slot: int, written: str, value: Value) -> None:
    held, sources, targets = value
    if "auto" not in written and (declared := frame.program.types.of(written, frame.function))[0]:
        held = declared
    aliases: tuple[Target, ...] = ()
    if written.endswith(("&", "*")) or held.pointer:
        aliases = targets
    frame.locals[slot] = (held, sources, (*aliases, slot))
    if not written.endswith("&"):
        frame.rebindable.add(slot)


def _declare(frame: Frame, term: Term) -> Value:
    _bind(frame, term[1], term[2], evaluate(frame, term[3]))
    return NOTHING


def _unpack(frame: Frame, slots: Sequence[int], written: str, value: Value) -> None:
    held, sources, targets = value
    parts: Sequence[Type] = held.parts if held.kind == TUPLE else ()
    if held.kind == CLASS and held.named:
        fields = [x for x in held.named.fields.values() if not x.facts.is_static]
        parts = [frame.program.types.of(x.facts.type, x) for x in fields]
    for at, slot in enumerate(slots):
        _bind(frame, slot, written, (parts[at] if at < len(parts) else UNKNOWN, sources, targets))


def _unpack_statement(frame: Frame, term: Term) -> Value:
    _unpack(frame, term[1], term[2], evaluate(frame, term[3]))
    return NOTHING


def _each(frame: Frame, term: Term) -> Value:
    _, slots, written, ranged, body = term
    container = evaluate(frame, ranged)
    frame.read(container[1])
    item = iterated(frame, container)
    if type(slots) is int:
        _bind(frame, slots, written, item)
    else:
        _unpack(frame, slots, written, item)
    run(frame, body)
    return NOTHING


def _if(frame: Frame, term: Term) -> Value:
    _, tested, then, otherwise, then_leaves = term
    fixed, facts = condition(frame, tested)
    known = len(frame.known)
    if fixed is not False:
        frame.known += [fact for fact in facts if fact.when]
        run(frame, then)
        del frame.known[known:]
    if fixed is True:
        return _LEAVES if then_leaves else NOTHING
    frame.known += [fact for fact in facts if not fact.when]
    if otherwise:
        run(frame, otherwise)
    if not then_leaves:
        del frame.known[known:]
    return NOTHING


def _switch(frame: Frame, term: Term) -> Value:
    subject = evaluate(frame, term[1])
    frame.read(subject[1])
    facts: list[Is] = []
    mode = frame.fixed.get(term[1]) if type(term[1]) is int else None
    for label, body in _selected(term[2], mode) if isinstance(mode, str) else term[2]:
        if label is not None:
            named = evaluate(frame, label[0])[1]
            if named and type(named[0]) is Opcode:
                facts += frame.test_opcodes(subject[1], named, label[1], True)
        if body:
            known = len(frame.known)
            frame.known += facts
            run(frame, body)
            del frame.known[known:]
            facts = []
    return NOTHING


def _selected(cases: list[Term], member: str) -> list[Term]:
    """The case of this member, and those that it falls through to. All, if none is its own."""
    labels = [label and type(label[0]) is list and label[0] for label, _ in cases]
    names = [x[1].rpartition("::")[2] if x and x[0] == f.NAME else "" for x in labels]
    if member not in names:
        return cases
    rest = cases[names.index(member) :]
    last = next((at for at, (_, body) in enumerate(rest) if _breaks(body)), len(rest))
    return rest[: last + 1]


def _breaks(body: Sequence[Term]) -> bool:
    """Whether statements end in `return`, or in `break`, which has no term."""
    if body and type(body[-1]) is list:
        return body[-1][0] == f.RETURN or (body[-1][0] == f.BLOCK and _breaks(body[-1][1]))
    return bool(body) and body[-1] is None


def _return(frame: Frame, term: Term) -> Value:
    value = term[1]
    if type(value) is list and value[0] == f.BUILD and not value[1]:
        value = [f.BUILD, frame.function.facts.returns, value[2], value[3]]
    frame.returned.append(evaluate(frame, value))
    return _LEAVES


def _block(frame: Frame, term: Term) -> Value:
    run(frame, term[1])
    return NOTHING


def _initialise(frame: Frame, term: Term) -> Value:
    _, name, listed, line = term
    arguments = [evaluate(frame, argument) for argument in listed]
    owner = frame.function.owner
    field = owner.fields.get(name) if owner else None
    held = frame.program.types.of(field.facts.type if field else name, frame.function)
    built = construct(frame, held, arguments, line)
    itself = this(frame)
    # A constant is the field's initial value, not something that a pass sets.
    if field is not None and not {TRUE, FALSE, NULL}.issuperset(built[1]):
        # No owner: a new operation's first opcode ends no earlier one.
        target = field_of(frame, (itself[0], (), itself[2]), field, line)
        for cell in target[2]:
            if type(cell) is Cell:
                cell.owner = ()
        frame.write(target[2], built[1], line)
    elif field is None and owner and owner.role == PART:
        frame.write(itself[2], built[1], line)  # a base's constructor, or a delegated one
    return NOTHING


def _lambda(frame: Frame, term: Term) -> Value:
    _, parameters, body = term
    runs, running = 0, False

    def call(arguments: Sequence[Value]) -> Value:
        nonlocal runs, running
        if running or runs >= _MOST_LAMBDA_RUNS:
            return OPAQUE
        closure.ran, running, runs = True, True, runs + 1
        for at, (slot, written) in enumerate(parameters):
            _bind(frame, slot, written, arguments[at] if at < len(arguments) else OPAQUE)
        outer, frame.returned = frame.returned, []
        run(frame, body)
        result, frame.returned, running = _joined(frame.returned), outer, False
        return result

    closure = Closure(call)
    frame.closures.append(closure)
    return UNKNOWN, (closure,), ()


EVALUATORS[f.DECLARE] = _declare
EVALUATORS[f.UNPACK] = _unpack_statement
EVALUATORS[f.EACH] = _each
EVALUATORS[f.IF] = _if
EVALUATORS[f.SWITCH] = _switch
EVALUATORS[f.RETURN] = _return
EVALUATORS[f.BLOCK] = _block
EVALUATORS[f.INITIALISE] = _initialise
EVALUATORS[f.LAMBDA] = _lambda
