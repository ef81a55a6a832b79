"""Declaring, finding and assigning variables."""

import re
from functools import reduce

from msgspec import structs
from tree_sitter import Node

from passflow.cpp import syntax
from passflow.cpp.constants import values
from passflow.cpp.constants.machine import Frame, Machine, Slot, mark
from passflow.cpp.constants.values import Cursor, Items, Member, Number, String, Unknown, Value
from passflow.cpp.syntax import field, parts
from passflow.cpp.units import Definition, Scope
from passflow.model import message

_KEYED = re.compile(r"(?:unordered_)?(?:map|set)")
_CONTAINER = re.compile(
    r"vector|(?:initializer_|forward_)?list|array|deque|span|pair|tuple|(?:unordered_)?(?:map|set)"
)
_BUILT_IN = frozenset({"primitive_type", "sized_type_specifier", "placeholder_type_specifier"})


def type_name(m: Machine, written: Node | None) -> str:
    """`vector`, `map` and so on for containers, `struct` for classes, `auto`, or else nothing."""
    if written is None or written.type in _BUILT_IN:
        return "auto" if written is None or syntax.text(written) == "auto" else ""
    name = syntax.path(written) or ("",)
    name = m.frame.aliases.get(name[0], name) if len(name) == 1 else name
    if _CONTAINER.fullmatch(name[-1]):
        return name[-1]
    if name[0] == "std" or name[-1] == "string":
        return ""
    found = m.type_named(name)
    if found is None or found.kind != "alias":
        return "auto" if found is None else "struct" if found.kind == "class" else ""
    last = "".join(syntax.path(field(found.node, "type"))[-1:])
    return last if _CONTAINER.fullmatch(last) else ""


def construct(m: Machine, kind: str, at: Node, initial: Node | None) -> Value:
    """A value of a type (see `type_name`) from `(arguments)`, `{items}`, an expression or none."""
    value: Value
    if initial is None:
        value = Items([], place=m.place(at)) if kind else m.unknown(at)
    elif initial.type == "argument_list":
        value = from_arguments(m, kind, at, [m.value(argument) for argument in parts(initial)])
    else:
        value = m.value(initial)
        if initial.type == "initializer_list" and isinstance(value, Items):
            value = _from_braces(kind, value, initial)
    value = values.copied(value)
    if isinstance(value, Items) and _KEYED.fullmatch(kind):
        value.keyed, value.ordered_by_key = True, not kind.startswith("unordered")
    return value


def between(first: Value, last: Value) -> list[Value] | None:
    """The items of an iterator range."""
    if isinstance(first, Items) and isinstance(last, Cursor):  # an array decays to a pointer
        first = Cursor(first, 0, place=first.place)
    if not (isinstance(first, Cursor) and isinstance(last, Cursor) and first.step):
        return None
    items = first.over.items
    indices = range(first.index, last.index, first.step)
    if last.over.items is not items or (indices and not (indices[0] | indices[-1]) >= 0):
        return None
    if indices and max(indices[0], indices[-1]) >= len(items):
        return None
    return [values.under(items[index], first.over.when) for index in indices]


def declare(m: Machine, declaration: Node, declarator: Node) -> Slot:
    """The variable that one declarator of a declaration makes."""
    initial = field(declarator, "value") or field(declaration, "default_value")
    constant = syntax.has_word(declaration, "const", "constexpr")
    if (
        initial
        and syntax.layer(declarator, "reference_declarator")
        and (slot := locate(m, initial) or _returned_reference(m, initial))
    ):
        return structs.replace(slot, constant=constant or slot.constant)
    array = syntax.layer(declarator, "array_declarator")
    kind = type_name(m, field(declaration, "type"))
    if array and (initial is None or initial.type == "initializer_list"):
        kind = "vector"
    if misread := syntax.layer(declarator, "function_declarator"):
        # `List copy(original);` parses as the declaration of a function.
        names = (syntax.path(field(p, "type")) for p in syntax.parameters(misread))
        found = [slot.value if (slot := named(m, name)) else m.unknown(misread) for name in names]
        value = values.copied(from_arguments(m, kind, declarator, found))
    else:
        value = construct(m, kind, declarator, initial)
    if isinstance(value, Items):
        _fill_array(m, value, declaration, array, kind)
    is_literal = initial is not None and value.place == m.place(initial)
    return Slot([value], 0, constant, m.when, is_literal)


def _returned_reference(m: Machine, node: Node) -> Slot | None:
    """What a reference to the result of a call stands for: not a copy."""
    if node.type != "call_expression":
        return None
    name, arguments = syntax.callee(node), parts(field(node, "arguments"))
    owner = locate(m, field(field(node, "function"), "argument"))
    if owner and isinstance(owner.value, Items):
        if name == "at" and len(arguments) == 1:
            return item(m, owner, m.value(arguments[0]), node, create=False)
        if name in ("front", "back") and (items := owner.value.items):
            return Slot(items, 0 if name == "front" else len(items) - 1, owner.constant, owner.when)
    return Slot([m.value(node)], when=m.when)


def bind(m: Machine, declarator: Node | None, slot: Slot) -> None:
    """Give `slot` the declarator's name, or its items the names of a structured binding."""
    if binding := syntax.layer(declarator, "structured_binding_declarator"):
        value, names = slot.value, parts(binding)
        for index, name in enumerate(names):
            if isinstance(value, Items) and len(value.items) == len(names):
                part = Slot(value.items, index, slot.constant, slot.when)
            else:
                part = Slot([value if isinstance(value, Unknown) else m.unknown(binding)])
            m.frame.variables[syntax.text(name)] = part
    elif declared := syntax.declared_name(declarator):
        m.frame.variables[declared[-1]] = slot


def named(m: Machine, name: Scope) -> Slot | None:
    if len(name) == 1 and (local := m.frame.variables.get(name[0])):
        return local
    if found := m.find(name, "variable"):
        return global_slot(m, found)
    if len(name) == 1 and name[0].endswith("_"):  # a member of a class whose header is missing
        empty = Items([], place=m.frame.unit.place(m.frame.unit.root))
        return m.globals.setdefault(name[0], Slot([empty]))
    return None


def global_slot(m: Machine, alternatives: list[Definition]) -> Slot:
    """A variable outside functions. Members count: each class of interest has one instance."""
    first = alternatives[0]
    if first not in m.globals:
        circular = Unknown(message("cpp.gap.circular", name=first.name), place=first.place)
        m.globals[first] = Slot([circular])
        slots = [_initial_slot(m, found) for found in alternatives]
        slots[0].holder = [reduce(values.merged, (slot.value for slot in slots))]
        m.globals[first] = structs.replace(slots[0], index=0, names_literal=True)
    return m.globals[first]


def locate(m: Machine, node: Node | None) -> Slot | None:
    """What an expression refers to, if it is a variable or a part of one."""
    if node is None:
        return None
    if node.type in ("identifier", "qualified_identifier"):
        return named(m, syntax.path(node))
    if node.type == "field_expression":
        return _field(m, node)
    if node.type == "subscript_expression":
        indices = parts(field(node, "indices"))
        index = m.value(indices[0]) if len(indices) == 1 else m.unknown(node)
        owner = locate(m, field(node, "argument")) or Slot([m.value(field(node, "argument"))])
        return item(m, owner, index, node)
    if node.type == "pointer_expression" and syntax.text(field(node, "operator")) == "*":
        return pointee(m, m.value(field(node, "argument")), node)
    return None


def pointee(m: Machine, pointer: Value, at: Node) -> Slot:
    if not isinstance(pointer, Cursor):
        return Slot([pointer if isinstance(pointer, Unknown) else m.unknown(at)])
    if 0 <= pointer.index < len(pointer.over.items):
        return Slot(pointer.over.items, pointer.index)
    return Slot([m.unknown(at)])


def item(m: Machine, owner: Slot, key: Value, at: Node, create: bool = True) -> Slot:
    """`owner[key]`. A map that lacks the key gets it, with an empty value."""
    target, index = owner.value, values.number_of(key)
    if isinstance(target, Cursor) and index is not None:
        return pointee(m, structs.replace(target, index=target.index + index), at)
    if not isinstance(target, Items):
        return Slot([target if isinstance(target, Unknown) else m.unknown(at)])
    if values.identity(key) is None:
        why = next(values.unknowns(key), None) or m.unknown(at)
        m.spoil(owner, why)
        return Slot([why])
    if not target.keyed and index is not None and (target.items or isinstance(key, Number)):
        slot = pointee(m, Cursor(target, index, place=key.place), at)
        return structs.replace(slot, constant=owner.constant)
    if not target.keyed and not all(isinstance(row, Items | Unknown) for row in target.items):
        return Slot([m.unknown(at)])
    target.keyed = True
    pair = next((p for p in target.items if same(values.key_of(p), key)), None)
    if pair is None and create and not owner.constant:
        pair = Items([key, Items([], place=key.place)], place=key.place, when=m.when)
        values.insert(target, len(target.items), [pair], ())
        pair = target.items[-1]
    if not isinstance(pair, Items) or len(pair.items) != 2:
        return Slot([m.unknown(at)])
    parent = at.parent
    if parent and parent.type == "assignment_expression" and field(parent, "left") == at:
        pair.items[0] = key  # the last statement about a key is the one that counts
    return Slot(pair.items, 1, owner.constant, pair.when)


def same(first: Value, second: Value) -> bool:
    if isinstance(first, Member) and isinstance(second, Member):
        return first.name == second.name and first.enum == second.enum
    return (known := values.identity(first)) is not None and known == values.identity(second)


def assign(m: Machine, slot: Slot, value: Value) -> None:
    old, new = slot.value, values.copied(value)
    if condition := m.beyond(slot.when):
        kept = values.under(old, values.opposite(condition))
        new = values.merged(kept, values.under(new, condition))
    slot.names_literal = False
    if isinstance(old, Items) and isinstance(new, Items):
        old.items[:] = [values.under(part, new.when) for part in new.items]  # references see it
    elif isinstance(old, Items) and isinstance(new, Unknown):
        old.items[:] = [new]
    else:
        slot.holder[slot.index] = new


def _initial_slot(m: Machine, found: Definition) -> Slot:
    assert found.declarator is not None
    with m.inside(Frame(found.unit, found.scope)) as frame:
        slot = declare(m, found.node, found.declarator)
        value = values.under(slot.value, m.compiled_when(found.node))
        if found.node.has_error:
            m.doubt(found.unit.syntax_error(found.node))
    if isinstance(value, Number) and not slot.constant:
        value = Unknown(message("cpp.gap.mutable", name=found.name), place=found.place)
    if isinstance(value, Items):
        for doubt in frame.doubts:
            mark(value, Unknown(doubt.what, place=doubt.source))
    return Slot([value], 0, slot.constant)


def _field(m: Machine, node: Node) -> Slot:
    holder, name = field(node, "argument"), syntax.text(field(node, "field"))
    if holder is not None and holder.type == "this":
        return named(m, (name,)) or Slot([m.unknown(node)])
    owner = locate(m, holder) or Slot([m.value(holder)])
    if isinstance(owner.value, Cursor):
        owner = pointee(m, owner.value, node)
    value = owner.value
    if isinstance(value, Items) and (index := _field_index(m, name)) is not None:
        if not owner.constant:  # a struct may be filled in field by field
            value.items += [m.unknown(node)] * (index + 1 - len(value.items))
        if index < len(value.items):
            return Slot(value.items, index, owner.constant, owner.when)
    why = value if isinstance(value, Unknown) else m.unknown(node)
    if isinstance(value, Items):
        m.spoil(owner, why)
    return Slot([why])


def _field_index(m: Machine, name: str) -> int | None:
    """A field's position. Values carry no type, so the nearest struct with that field decides."""
    if name in ("first", "second"):
        return int(name == "second")
    key = ("field", name, m.frame.unit.path)
    if key not in m.memo:
        units = map(m.program.unit, m.program.sources.mentioning(name, m.frame.unit.path))
        fields = (d for unit in units for d in unit.named(name) if _is_field(d))
        if found := next(fields, None):
            siblings = [d for d in found.unit.everything() if d.scope == found.scope]
            m.memo[key] = [d for d in siblings if _is_field(d)].index(found)
    index = m.memo.setdefault(key, None)
    return index if isinstance(index, int) else None


def _is_field(found: Definition) -> bool:
    return found.kind == "variable" and found.in_class and not syntax.has_word(found.node, "static")


def from_arguments(m: Machine, kind: str, at: Node, arguments: list[Value]) -> Value:
    if len(arguments) == 2 and (items := between(*arguments)) is not None:
        return Items(items, place=m.place(at))
    if len(arguments) == 1 and (kind in ("", "auto") or isinstance(arguments[0], Items)):
        return arguments[0]
    if kind in ("struct", "auto", "pair", "tuple") or (kind and not arguments):
        return Items(arguments, place=m.place(at))
    if kind and (count := values.number_of(arguments[0])) is not None:
        values.check_length(count, m.place(at))
        return Items([arguments[1] if arguments[1:] else m.unknown(at)] * count, place=m.place(at))
    why = next((a for a in arguments if isinstance(a, Unknown)), None) or m.unknown(at)
    return Items([why], place=why.place) if kind else why


def _from_braces(kind: str, braces: Items, node: Node) -> Value:
    if len(braces.items) == 1:
        only = braces.items[0]
        if kind == "array" and parts(node)[0].type == "initializer_list":
            return only  # std::array's second pair of braces
        if not kind or (kind == "auto" and isinstance(only, String | Number)):
            return only
    return braces


def _fill_array(m: Machine, value: Items, declaration: Node, array: Node | None, kind: str) -> None:
    """C++ fills the rest of an array that is declared longer than its list."""
    size = syntax.text(field(array, "size"))
    if kind == "array":
        size = syntax.text(field(declaration, "type")).rpartition(",")[2].strip(" >\n")
    if not size.isdecimal() or len(size) > 9 or any(values.unknowns(value)):
        return
    if (missing := int(size) - len(value.items)) > 0:
        values.check_length(int(size), value.place)
        what = message("cpp.gap.short_array", size=size, given=len(value.items))
        value.items += [Unknown(what, place=m.place(declaration))] * missing
