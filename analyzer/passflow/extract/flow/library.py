"""What the standard library's containers and algorithms do with their arguments."""

from collections.abc import Sequence
from typing import NamedTuple

from passflow.extract.flow.calls import call, construct, iterated, run_closures
from passflow.extract.flow.frame import Frame, settled
from passflow.extract.flow.types import (
    A_NUMBER,
    A_STRING,
    CLASS,
    MAP,
    OTHER,
    SEQUENCE,
    STRING,
    TUPLE,
    UNKNOWN,
    Type,
    element,
    may_be_any_class,
)
from passflow.extract.flow.values import (
    COMPUTED,
    FRESH,
    NOTHING,
    NULL,
    OPAQUE,
    Cell,
    Is,
    Opcode,
    Source,
    Value,
    merged,
)


class Key(NamedTuple):
    """An opcode that is a key of a map, not one of its values."""

    opcode: Opcode
    tag: str = "key"


_ITERATORS = frozenset({"begin", "end", "cbegin", "cend", "rbegin", "rend", "crbegin", "crend"})
_ELEMENTS = frozenset({"front", "back", "top", "data"})
_SEARCHES = frozenset({"find", "count", "contains", "lower_bound", "upper_bound", "equal_range"})
_UNWRAPPING = frozenset({"get", "value", "lock", "load", "c_str", "release", "base", "value_or"})
_ADDING = frozenset(
    {"push_back", "push_front", "push", "insert", "assign", "append", "insert_or_assign", "store"}
    | {"emplace_back", "emplace_front", "emplace", "try_emplace", "merge", "splice", "swap", "fill"}
)
_REMOVING = frozenset({"erase", "clear", "pop_back", "pop_front", "pop", "reset", "remove"})
_MEASURES = frozenset({"size", "length", "reserve", "capacity", "substr", "str", "compare", "join"})
_STANDARD = (_ITERATORS | _ELEMENTS | _SEARCHES | _UNWRAPPING | _ADDING | _REMOVING | _MEASURES) | {
    "at",
    "empty",
    "has_value",
    "resize",
}

_CASTS = ("_cast", "AnyCast", "AnyCastRef")
_PASSING = frozenset({"move", "forward", "ref", "cref", "as_const", "next", "prev", "begin", "end"})
_SEARCHING = frozenset({"find", "count", "find_if", "find_if_not", "min_element", "max_element"})
_REORDERING = frozenset(
    {"sort", "stable_sort", "reverse", "rotate", "iota", "fill", "unique", "remove", "remove_if"}
    | {"replace", "stable_partition", "partition", "erase_if"}
)
_COPYING = frozenset({"copy", "copy_if", "transform", "set_intersection", "set_difference"})


def call_method(
    frame: Frame, receiver: Value, name: str, arguments: Sequence[Value], line: int
) -> Value:
    held = receiver[0]
    if held.named and name not in _ITERATORS and (overloads := held.named.overloads(name)):
        return call(frame, overloads, receiver, arguments, line)
    if name in _STANDARD:
        return _container_method(frame, receiver, name, arguments, line)
    frame.read(receiver[1])
    owners = frame.program.methods_named.get(name, ()) if held.kind in (OTHER, CLASS) else ()
    if may_be_any_class(held) and len(owners) == 1:
        return call(frame, owners[0].methods[name], receiver, arguments, line)
    if any(owner.role for owner in owners):
        frame.summary.call_count += 1
        frame.summary.unresolved.setdefault(line, f"{name}, on an object of unknown class")
    run_closures(arguments)
    return OPAQUE


def _container_method(
    frame: Frame, receiver: Value, name: str, arguments: Sequence[Value], line: int
) -> Value:
    held, sources, targets = receiver
    if name in _MEASURES:
        frame.read(sources)
        return (A_STRING if name in ("str", "substr") else A_NUMBER), (FRESH,), ()
    if name in ("empty", "has_value"):
        frame.read(sources, "test")
        return COMPUTED
    if name in _UNWRAPPING:
        return receiver
    if name in _ITERATORS or name in _ELEMENTS:
        found = iterated(frame, receiver)[0]
        return found.pointed_to() if name in _ITERATORS else found, sources, targets
    if name == "at" and arguments:
        return item(frame, receiver, arguments[0], line)
    if name in _SEARCHES and arguments:
        return _search(frame, receiver, name, arguments[0], line)
    if arguments and _is_attribute_map(frame, receiver):
        if arguments[0][0].kind == STRING:
            targets, arguments = item(frame, receiver, arguments[0], line)[2], arguments[1:]
        elif name == "erase":
            receiver[1][0].consumed, targets = True, arguments[0][2]
    if name in _REMOVING:
        frame.write(targets, (NULL,), line, "remove")
        return element(held).pointed_to(), sources if name == "erase" else (), ()
    inner = element(held)
    if name.startswith("emplace") and inner.kind == CLASS and not inner.pointer:
        arguments = [construct(frame, inner, arguments, line)]
    added = tuple(x for argument in arguments for x in argument[1] if x not in sources)
    frame.write(targets, added, line)
    if name.endswith(("_back", "_front")):
        return inner, added, targets
    return Type(TUPLE, None, (inner.pointed_to(), A_NUMBER)), added, targets


def _search(frame: Frame, container: Value, name: str, key: Value, line: int) -> Value:
    if container[0].kind == STRING:
        frame.read(container[1])
        return A_NUMBER, (FRESH, *frame.test_opcode_names(container[1], key[1], line, False)), ()
    _, sources, targets = item(frame, container, key, line)
    facts: list[Is] = [source for source in sources if type(source) is Is]
    if container[0].kind != MAP:
        facts += _test_members(frame, container, key, line)
    if name in ("count", "contains"):
        frame.read(sources, "test")
        return A_NUMBER, (FRESH, *facts), ()
    return element(container[0]).pointed_to(), merged(sources, tuple(facts)), targets


def _test_members(frame: Frame, container: Value, sought: Value, line: int) -> list[Is]:
    enum = frame.ir.opcode_enum
    if enum is None or enum not in (sought[0].named, element(container[0]).named):
        return []
    return frame.test_opcodes(sought[1], container[1], line, True)


def _is_attribute_map(frame: Frame, container: Value) -> bool:
    cell = container[1][0] if container[0].kind == MAP and container[1] else None
    return type(cell) is Cell and cell.keys is None and cell.state in frame.ir.attribute_maps


def item(frame: Frame, container: Value, key: Value, line: int) -> Value:
    """`container[key]`."""
    held, sources, targets = container
    frame.read(key[1])
    if held.kind != MAP:
        return (A_NUMBER if held.kind == STRING else element(held)), sources, targets
    if _is_attribute_map(frame, container):
        whole = sources[0]
        whole.consumed = True
        cell = frame.cell(Cell(whole.state, line, (), whole.trail, settled(key[1])))
        return held.parts[1], (cell,), (cell,)
    if keys := [source.opcode for source in sources if type(source) is Key]:
        facts = frame.test_opcodes(key[1], keys, line, True)
        sources = (*(source for source in sources if type(source) is not Key), *facts)
    return held.parts[1], sources, targets


def pair_member(pair: Value, name: str) -> Value:
    held, sources, targets = pair
    if name == "first" and held.pointer:  # a map's key: not one of its values, and constant
        return held.parts[0], tuple(x for x in sources if type(x) is not Opcode), ()
    return held.parts[name != "first"], sources, targets


def cast(frame: Frame, written: str, value: Value) -> Value:
    held = frame.program.types.of(written, frame.function)
    if held.kind == OTHER:
        return value
    return held.pointed_to() if value[0].pointer and held.kind == CLASS else held, *value[1:]


def function(frame: Frame, name: str, generic: str, arguments: Sequence[Value], line: int) -> Value:
    """A call of a function that the tree does not define."""
    short = name.rpartition("::")[2]
    first = arguments[0] if arguments else NOTHING
    if short.endswith(_CASTS):
        return cast(frame, generic, first)
    if short in ("make_shared", "make_unique"):
        held = frame.program.types.of(generic, frame.function)
        return held.pointed_to(), construct(frame, held, arguments, line)[1], ()
    if short in _PASSING or short.endswith("inserter"):
        return first
    if short == "get" and generic:
        parts = first[0].parts
        at = int(generic) if generic.isdigit() else len(parts)
        return parts[at] if at < len(parts) else cast(frame, generic, OPAQUE)[0], *first[1:]
    every = tuple(dict.fromkeys(x for argument in arguments for x in argument[1]))
    if short in ("make_pair", "make_tuple", "tie"):
        targets = tuple(t for argument in arguments for t in argument[2]) if short == "tie" else ()
        return Type(TUPLE, None, tuple(argument[0] for argument in arguments)), every, targets
    if short == "swap" and len(arguments) == 2:
        frame.write(first[2] + arguments[1][2], every, line)
        return NOTHING
    if short in frame.program.symbols.macros:
        frame.summary.unresolved.setdefault(line, f"the macro {short}")
    return _algorithm(frame, short, arguments, every, line)


def _algorithm(
    frame: Frame, name: str, arguments: Sequence[Value], every: tuple[Source, ...], line: int
) -> Value:
    frame.read(every)
    held, sources, targets = arguments[0] if arguments else NOTHING
    each: Value = (held, sources, targets)
    result = run_closures(arguments, (each, each))
    if name in _REORDERING:
        frame.write(targets, (FRESH,), line)
    elif name in _COPYING and len(arguments) > 2:
        output = next((a for a in reversed(arguments) if a[2] and a[0].kind != OTHER), NOTHING)
        frame.write(output[2], result[1] if name == "transform" else sources, line)
    if name in ("find", "count") and len(arguments) == 3:
        members: Value = (Type(SEQUENCE, None, (held,)), sources, ())
        return held, (*sources, *_test_members(frame, members, arguments[2], line)), targets
    if name in _SEARCHING or name in _REORDERING:
        return each
    return (held if name in ("min", "max") else UNKNOWN), (FRESH,), ()
