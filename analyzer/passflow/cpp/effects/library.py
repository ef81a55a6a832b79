"""What the standard library's containers and algorithms do with their arguments."""

from collections.abc import Sequence

from passflow.cpp.effects import symbolic
from passflow.cpp.effects.calls import (
    apply,
    call,
    call_by_template,
    construct,
    converted,
    forget,
    run_closures,
)
from passflow.cpp.effects.frame import Frame
from passflow.cpp.effects.symbolic import Expr, Item, Lookup, Read, Table
from passflow.cpp.effects.values import COMPUTED, FRESH, NOTHING, OPAQUE, Cell, Part, Value, truth
from passflow.cpp.types import (
    A_NUMBER,
    A_STRING,
    ANY,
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
    may_be_any_class,
)

_ITERATORS = frozenset({"begin", "end", "cbegin", "cend", "rbegin", "rend", "crbegin", "crend"})
_ELEMENTS = frozenset({"front", "back", "top", "data"})
_SEARCHES = frozenset({"find", "count", "contains", "lower_bound", "upper_bound", "equal_range"})
_UNWRAPPING = frozenset({"get", "value", "lock", "load", "c_str", "release", "base", "value_or"})
ADDING = frozenset(
    {"push_back", "push_front", "push", "insert", "assign", "append", "insert_or_assign", "store"}
    | {"emplace_back", "emplace_front", "emplace", "try_emplace", "merge", "splice", "swap", "fill"}
)
_REMOVING = frozenset({"erase", "clear", "pop_back", "pop_front", "pop", "reset", "remove"})
_MEASURES = frozenset({"size", "length", "reserve", "capacity", "substr", "str", "compare", "join"})
_STANDARD = (_ITERATORS | _ELEMENTS | _SEARCHES | _UNWRAPPING | ADDING | _REMOVING | _MEASURES) | {
    "at",
    "empty",
    "has_value",
    "resize",
}

_PASSING = frozenset({"move", "forward", "ref", "cref", "as_const", "next", "prev", "begin", "end"})
_SEARCHING = frozenset({"find_if", "find_if_not", "min_element", "max_element"})
_REORDERING = frozenset(
    {"sort", "stable_sort", "reverse", "rotate", "iota", "fill", "replace"}
    | {"stable_partition", "partition"}
)
_ERASING = frozenset({"unique", "remove", "remove_if", "erase_if"})
_COPYING = frozenset({"copy", "copy_if", "transform", "set_intersection", "set_difference"})
_PURE = frozenset({"min", "max", "abs", "to_string", "distance", "any_of", "all_of", "none_of"})


def call_method(
    frame: Frame, receiver: Value, name: str, arguments: Sequence[Value], line: int
) -> Value:
    held = receiver.type
    if held.named and name not in _ITERATORS and (overloads := held.named.overloads(name)):
        return call(frame, overloads, receiver, arguments, line)
    if name == "type" and held.kind == ANY:
        frame.read(receiver.sources, "test")
        return OPAQUE
    if name in _STANDARD:
        return _container_method(frame, receiver, name, arguments, line)
    frame.read(receiver.sources)
    owners = frame.program.methods_named.get(name, ()) if held.kind in (OTHER, CLASS) else ()
    if may_be_any_class(held) and len(owners) == 1:
        return call(frame, owners[0].methods[name], receiver, arguments, line)
    clients = [owner for owner in owners if frame.program.is_client(owner.file)]
    if clients and may_be_any_class(held) and _is_parameter(receiver):
        call_by_template(frame, clients, name, receiver, arguments, line)
        clients = []
    if any(owner.role for owner in owners) or (clients and may_be_any_class(held)):
        frame.calls += 1
        frame.gap("unknown_class", name, line)
    run_closures(arguments)
    for argument in arguments:
        forget(frame, argument)
    return OPAQUE


def _is_parameter(value: Value) -> bool:
    """In a loop it is one of two values, since a round may have changed it."""
    expr = value.expr
    choices = [each for _, each in expr.choices] if type(expr) is symbolic.Either else [expr]
    return any(type(each) is symbolic.Param for each in choices)


def iterated(frame: Frame, container: Value, index: str) -> Value:
    """An element of a standard container, or of a class that has `operator[]` or `begin`."""
    found = _element_type(frame, container.type)
    expr = None if found.kind == NUMBER else symbolic.item(container.expr, index)
    return Value(found, container.sources, container.targets, expr)


def _element_type(frame: Frame, held: Type) -> Type:
    if held.kind != CLASS or held.named is None:
        return element(held)
    for name in ("operator[]", "begin"):
        for method in held.named.overloads(name)[:1]:
            found = frame.program.types.of(method.facts.returns, method)
            for star in found.named.overloads("operator*")[:1] if found.named else ():
                found = frame.program.types.of(star.facts.returns, star)
            if found.kind != OTHER:
                return found
    return (held.parts or (UNKNOWN,))[0]


def _container_method(
    frame: Frame, receiver: Value, name: str, arguments: Sequence[Value], line: int
) -> Value:
    if name in _MEASURES:
        frame.read(receiver.sources)
        if name in ("size", "length"):
            return Value(A_NUMBER, FRESH, (), symbolic.size_of(receiver.expr))
        return Value(A_STRING, FRESH) if name in ("str", "substr") else COMPUTED
    if name in ("empty", "has_value"):
        frame.read(receiver.sources, "test")
        empty = _is_empty(receiver)
        return truth(empty if name == "empty" else None)
    if name in _UNWRAPPING:
        return Value(receiver.type, receiver.sources) if name == "value_or" else receiver
    if name in _ITERATORS or name in _ELEMENTS:
        found = _element_type(frame, receiver.type)
        expr = symbolic.item(receiver.expr, "0" if name in ("front", "begin", "cbegin") else "-1")
        if name == "back" and type(receiver.expr) is Read:
            expr = frame.last_added.get(receiver.expr) or expr
        if name in _ITERATORS:
            return Value(found.pointed_to(), receiver.sources, receiver.targets, expr)
        return Value(
            found, receiver.sources, receiver.targets, None if found.kind == NUMBER else expr
        )
    if name == "at" and arguments:
        return item(frame, receiver, arguments[0], f"#{line}", line)
    if name in _SEARCHES and arguments:
        return _search(frame, receiver, name, arguments[0], line)
    return _change(frame, receiver, name, arguments, line)


def _is_empty(container: Value) -> Expr | None:
    if type(container.expr) is Read:
        return symbolic.compare("==", container.expr, symbolic.NULL)
    if container.type.kind == STRING:
        return symbolic.compare("==", container.expr, symbolic.NO_TEXT)
    return symbolic.compare("==", symbolic.size_of(container.expr), symbolic.FALSE)


def _change(
    frame: Frame, receiver: Value, name: str, arguments: Sequence[Value], line: int
) -> Value:
    held, target, whole = receiver.type, receiver, False
    if arguments and (attributes := _attribute_map(frame, receiver)):
        if arguments[0].type.kind == STRING:
            target, whole = item(frame, receiver, arguments[0], "", line), True
            arguments = arguments[1:]
        elif name == "erase":
            attributes.consumed, target = True, arguments[0]
    if name in _REMOVING and not (name == "reset" and arguments):
        frame.write(target, ("null",), None, line, effect="remove")
        return Value(element(held).pointed_to(), receiver.sources if name == "erase" else ())
    inner = element(held)
    run_closures(arguments)  # as a thread does
    if name.startswith("emplace") and inner.kind == CLASS and not inner.pointer:
        arguments = [construct(frame, inner, arguments, line)]
    elif arguments and arguments[-1].braced:
        wanted = held.parts[1] if held.kind == MAP and len(arguments) > 1 else inner
        arguments = [*arguments[:-1], converted(frame, arguments[-1], wanted, line)]
    if name == "insert" and held.kind == SEQUENCE and len(arguments) > 1:
        arguments = arguments[1:]  # a position, or the start of the range that the next one ends
    added = tuple(
        x for argument in arguments for x in argument.sources if x not in receiver.sources
    )
    # Of a position, a key and a value, only the last is what the container then holds.
    last = arguments[-1].expr if arguments and name != "resize" else None
    frame.write(target, added, last if whole else symbolic.listed((last,)), line, whole=whole)
    if name == "swap" and arguments:
        other = arguments[0]
        own = tuple(each for each in other.targets if type(each) is not Cell)
        frame.write(Value(other.type, (), own), (), receiver.expr, line)
    if type(receiver.expr) is Read:
        frame.last_added[receiver.expr] = last if name.endswith("_back") else None
    if name.endswith(("_back", "_front")):
        return Value(inner, added, target.targets, last)
    return Value(Type(TUPLE, None, (inner.pointed_to(), A_NUMBER)), added, target.targets)


def _search(frame: Frame, container: Value, name: str, key: Value, line: int) -> Value:
    if container.type.kind == STRING:
        frame.read(container.sources)
        return truth(test_opcode_name(frame, container, key, line, False))
    found = item(frame, container, key, "", line)
    if container.type.kind != MAP:
        _test_members(frame, container, key, line)
    is_attribute = type(found.expr) is Read and found.expr.key is not None
    expr = found.expr if is_attribute else symbolic.lookup(container.expr, key.expr)
    if name in ("count", "contains"):
        frame.read(found.sources, "test")
        return truth(is_found(expr, container.type.kind == MAP))
    held = element(container.type).pointed_to()
    return Value(held, found.sources, found.targets, expr if name == "find" else None)


def is_found(iterator: Expr | None, in_map: bool = False) -> Expr | None:
    """Whether what a search gave is not the end."""
    if type(iterator) is Lookup:
        # Of a map that code fills, the values are tracked and the keys are not.
        is_filled = in_map and type(iterator.container) not in (Table, symbolic.Param)
        return symbolic.within(None if is_filled else iterator.key, iterator.container)
    if type(iterator) is Read and iterator.key is not None:
        return symbolic.compare("!=", iterator, symbolic.NULL)
    return None


def test_opcode_name(frame: Frame, name: Value, text: Value, line: int, whole: bool) -> Expr | None:
    """If `name` is an opcode's, whether it is a text or holds it."""
    opcode, sought = name.expr, text.expr and symbolic.plain(text.expr)
    if (
        type(opcode) is not Read
        or not opcode.flags & symbolic.OPCODE
        or type(sought) is not symbolic.Const
    ):
        return None
    named = frame.ir.opcodes_named(str(sought.value), whole)
    listed = symbolic.listed([symbolic.Const("enumerator", state) for state in named], True)
    frame.test_opcodes(name, listed, line)
    return symbolic.within(opcode, listed) if named else None


def _test_members(frame: Frame, container: Value, sought: Value, line: int) -> None:
    enum = frame.ir.opcode_enum
    if enum is not None and enum in (sought.type.named, element(container.type).named):
        frame.test_opcodes(sought, container.expr, line)


def _attribute_map(frame: Frame, container: Value) -> Cell | None:
    cell = container.sources[0] if container.type.kind == MAP and container.sources else None
    if type(cell) is Cell and not cell.is_attribute and cell.state in frame.ir.attribute_maps:
        return cell
    is_copy = container.type.kind == MAP and not frame.is_client and frame.ir.attribute_maps
    if frame.function.file.startswith(frame.program.conventions.config_folder):
        return None  # options are kept in a map of the same type
    if is_copy and [part.kind for part in container.type.parts] == [STRING, ANY]:
        # To look into a copy of the attributes is to read one; to change the copy is nothing.
        return Cell(min(frame.ir.attribute_maps), 0, frame.guards.now, is_part=True)
    return None


def item(frame: Frame, container: Value, key: Value, text: str, line: int) -> Value:
    """`container[key]`."""
    held = container.type
    if held.kind != MAP:
        frame.follow(key) if held.kind == SEQUENCE else frame.read(key.sources)
        if held.kind == STRING:
            return Value(A_NUMBER, container.sources, container.targets)
        index = str(key.expr.value) if type(key.expr) is symbolic.Const else text
        found = symbolic.item(container.expr, index)
        return Value(element(held), container.sources, container.targets, found)
    frame.read(key.sources)
    if whole := _attribute_map(frame, container):
        whole.consumed = True
        cell = Cell(whole.state, line, frame.guards.now, whole.holder, whole.trail, key.expr, True)
        frame.cells.append(cell)
        expr = key.expr and symbolic.read("", whole.holder, key.expr)
        return Value(held.parts[1], (cell,), () if whole.is_part else (cell,), expr)
    table = container.expr
    if type(table) is Table:
        if held.parts[0].named and held.parts[0].named is frame.ir.opcode_enum:
            frame.test_opcodes(key, symbolic.listed(table.keys, True), line)
        if table in frame.tables:  # its initialiser runs the function that this key selects
            frame.looked_up.add(table)
            apply(frame, frame.tables[table][0], OPAQUE, [key], line)
    entry = symbolic.lookup(table, key.expr) or symbolic.item(None, f"#{line}")
    return Value(held.parts[1], container.sources, container.targets, entry)


def pair_member(pair: Value, name: str) -> Value:
    held = pair.type
    if name in ("first", "second"):
        pair = _without_other(pair, name == "first")
    if name == "first":  # through an iterator it is a map's key, and constant
        return Value(held.parts[0], pair.sources, () if held.pointer else pair.targets)
    return Value(held.parts[1], pair.sources, pair.targets, second_of(pair.expr))


def _without_other(pair: Value, is_first: bool) -> Value:
    """Of two fields that a call has just returned together, only one is taken."""
    fields = pair.expr.items if type(pair.expr) is symbolic.Listed and not pair.targets else ()
    other = fields[is_first] if len(fields) == 2 and fields[0] != fields[1] else None
    if type(other) is not Read:
        return pair
    dropped = [each for each in pair.sources if type(each) is Cell and each.state == other.state]
    if len(dropped) != 1:
        return pair
    dropped[0].consumed = True
    return Value(pair.type, tuple(s for s in pair.sources if s is not dropped[0]), (), pair.expr)


def second_of(pair: Expr | None) -> Expr | None:
    """An entry of a map stands for its value. Of any other pair, either member may be meant."""
    if type(pair) in (Lookup, Item) or (type(pair) is Read and pair.key is not None):
        return pair
    return symbolic.item(pair, "1")


def cast(frame: Frame, written: str, value: Value) -> Value:
    held = frame.type_of(written)
    if held.kind == OTHER:
        return value
    held = held.pointed_to() if value.type.pointer and held.kind == CLASS else held
    return Value(held, value.sources, value.targets, value.expr)


def function(frame: Frame, name: str, generic: str, arguments: Sequence[Value], line: int) -> Value:
    """A call of a function that the code base does not define."""
    short = name.rpartition("::")[2]
    first = arguments[0] if arguments else NOTHING
    if short.endswith(("_cast", *frame.program.conventions.casts)):
        found = cast(frame, generic, first)
        if short.startswith("dynamic") and type(found.expr) is Read:
            return Value(
                found.type, found.sources, found.targets, symbolic.item(found.expr, symbolic.CAST)
            )
        return found
    if short in ("make_shared", "make_unique"):
        made = construct(frame, frame.type_of(generic), arguments, line)
        return Value(frame.type_of(generic).pointed_to(), made.sources, (), made.expr)
    if short in _PASSING or short.endswith("inserter"):
        return (
            Value(first.type, first.sources, first.targets) if short in ("next", "prev") else first
        )
    if short == "get" and generic:
        parts = first.type.parts
        at = int(generic) if generic.isdigit() else len(parts)
        held = parts[at] if at < len(parts) else cast(frame, generic, OPAQUE).type
        return Value(held, first.sources, first.targets)
    every = tuple(dict.fromkeys(part for argument in arguments for part in argument.sources))
    if short in ("make_pair", "make_tuple", "tie"):
        targets = tuple(t for argument in arguments for t in argument.targets if short == "tie")
        held = Type(TUPLE, None, tuple(argument.type for argument in arguments))
        if short == "tie":  # each variable gets an element, not the whole
            return Value(held, every, targets, symbolic.item(None, "#tie"))
        tracked = arguments[1:] if short == "make_pair" else arguments  # as in `pair_member`
        return Value(held, every, (), symbolic.listed([argument.expr for argument in tracked]))
    if short == "swap" and len(arguments) == 2:
        for one, other in (arguments, arguments[::-1]):
            frame.write(one, every, other.expr, line)
        return NOTHING
    if short in frame.program.macros:
        frame.gap("macro", short, line)
    return _algorithm(frame, short, arguments, every, line)


def _algorithm(
    frame: Frame, name: str, arguments: Sequence[Value], every: tuple[Part, ...], line: int
) -> Value:
    frame.read(every)
    first = arguments[0] if arguments else NOTHING
    container = first.expr.container if type(first.expr) is Item else None
    each = Value(
        first.type, first.sources, first.targets, symbolic.item(container, f"#each#{line}")
    )
    other = Value(
        first.type, first.sources, first.targets, symbolic.item(container, f"#other#{line}")
    )
    outer = frame.guards.now
    frame.guards.push("loop")
    result = run_closures(arguments, (each, other))
    frame.guards.now = outer
    if name in _ERASING:
        frame.write(Value(first.type, (), first.targets), ("null",), None, line, effect="remove")
        return each
    if name in _REORDERING:
        changed = None if name in ("iota", "fill", "replace") else symbolic.EMPTY
        frame.write(Value(first.type, (), first.targets), FRESH, changed, line)
        return each
    if name in _COPYING and len(arguments) > 2:
        output = next(
            (a for a in reversed(arguments) if a.targets and a.type.kind != OTHER), NOTHING
        )
        copied = result if name == "transform" else each
        test = result.expr if name == "copy_if" else None
        expr = symbolic.listed((symbolic.either(((test, copied.expr),)),))
        frame.write(Value(output.type, (), output.targets), copied.sources, expr, line)
    elif name in ("find", "count") and len(arguments) == 3:
        members = Value(Type(SEQUENCE, None, (first.type,)), first.sources, (), container)
        _test_members(frame, members, arguments[2], line)
        found = symbolic.lookup(container, arguments[2].expr)
        return Value(
            first.type, first.sources, first.targets, is_found(found) if name == "count" else found
        )
    elif name in _SEARCHING:
        test = result.expr if name == "find_if" else None
        return Value(
            first.type, first.sources, first.targets, symbolic.either(((test, each.expr),))
        )
    elif name not in _PURE and not name.isupper():
        for argument in arguments:
            forget(frame, argument)
    return Value(first.type if name in ("min", "max") else UNKNOWN, FRESH)
