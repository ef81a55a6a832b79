"""The value of an expression."""

import operator
import re
from collections.abc import Callable

from msgspec import structs
from tree_sitter import Node

from passflow.cpp import syntax
from passflow.cpp.constants import values, variables
from passflow.cpp.constants.machine import Expression, Frame, Machine
from passflow.cpp.constants.values import (
    Cursor,
    Function,
    Items,
    Member,
    Number,
    String,
    Unknown,
    Value,
)
from passflow.cpp.syntax import field, parts
from passflow.cpp.units import Definition
from passflow.model import message

_INTEGER = re.compile(r"(-?)(0[xX][0-9a-fA-F]{1,16}|0[bB][01]{1,64}|0|[1-9][0-9]{0,19})[uUlLzZ]*")
_LARGEST = 1 << 64
_LONGEST_TEXT = 4096
_OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: int(a / b),
    "%": lambda a, b: a - b * int(a / b),
    "&": operator.and_,
    "|": operator.or_,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


def truth(value: Value) -> bool | None:
    if value.when:  # true in one build, perhaps not in another
        return None
    number = values.number_of(value)
    return bool(number) if number is not None else True if isinstance(value, String) else None


def members(m: Machine, enum: Definition) -> dict[str, Member]:
    """The enumerators of an enum, each at its declaration."""
    if enum not in m.memo:
        found: dict[str, Member] = {}
        m.memo[enum] = found
        number = -1
        with m.inside(Frame(enum.unit, enum.full_name)):
            for node in parts(field(enum.node, "body")):
                given = values.number_of(m.value(v)) if (v := field(node, "value")) else None
                number = number + 1 if given is None else given
                if name := syntax.text(field(node, "name")):
                    found[name] = Member(enum.name, name, number, place=m.place(node))
    known = m.memo[enum]
    assert isinstance(known, dict)
    return known


def cast(m: Machine, written: Node | None, value: Value) -> Value:
    """Only a cast between an enum and a number changes anything."""
    if written is None or not isinstance(value, Number | Member) or value.number is None:
        return value
    name = syntax.path(written)
    is_number = re.search(r"int|size_t|long|unsigned|short|underlying", syntax.text(written))
    enum = None if is_number else m.type_named(name)
    if enum and enum.kind == "enum":
        for member in members(m, enum).values():
            if member.number == value.number:
                return structs.replace(member, place=value.place, when=value.when)
    return Number(value.number, place=value.place, when=value.when) if is_number else value


def looked_up(result: Value, key: Value) -> Value:
    """The name of an enumerator is a fact of the line that names the enumerator."""
    if isinstance(result, String) and isinstance(key, Member):
        return structs.replace(result, place=key.place, when=key.when)
    return result


def _name(m: Machine, node: Node) -> Value:
    name, place = syntax.path(node), m.place(node)
    if node.has_error or not name:
        return m.unknown(node)
    owner = m.type_named(name[:-1]) if name[1:] else None
    if owner and owner.kind == "enum":
        member = members(m, owner).get(name[-1])
        return Member(owner.name, name[-1], member.number if member else None, place=place)
    if slot := variables.named(m, name):
        is_literal = slot.names_literal and isinstance(slot.value, Member | String | Number)
        return structs.replace(slot.value, place=place) if is_literal else slot.value
    found = m.find(name, "enumerator", "function")
    if found and found[0].kind == "function":
        return Function(found, place=place)
    enum = m.program.type_named(found[0].scope, found[0].unit, ()) if found else None
    member = members(m, enum).get(name[-1]) if enum and enum.kind == "enum" else None
    return structs.replace(member, place=place) if member else m.unknown(node)


def _part(m: Machine, node: Node) -> Value:
    slot = variables.locate(m, node)
    return slot.value if slot else m.unknown(node)


def _pointer(m: Machine, node: Node) -> Value:
    if syntax.text(field(node, "operator")) == "*":
        return _part(m, node)
    target = field(node, "argument")
    if slot := variables.locate(m, target):
        return Cursor(Items(slot.holder, place=m.place(node)), slot.index, place=m.place(node))
    return m.value(target)


def _string(m: Machine, node: Node) -> Value:
    pieces = parts(node) if node.type == "concatenated_string" else [node]
    if node.has_error or any(not piece.type.endswith("string_literal") for piece in pieces):
        return m.unknown(node)
    content = (p for piece in pieces for p in parts(piece) if p.type != "raw_string_delimiter")
    return String("".join(map(syntax.text, content)), m.place(node), place=m.place(node))


def _number(m: Machine, node: Node) -> Value:
    if node.type != "number_literal":
        return Number(int(node.type == "true"), place=m.place(node))
    found = _INTEGER.fullmatch(syntax.text(node).replace("'", ""))
    return Number(int(found[1] + found[2], 0), place=m.place(node)) if found else m.unknown(node)


def listed(m: Machine, nodes: list[Node]) -> list[Value]:
    """The values in braces or parentheses, with `pack...` spread out."""
    found: list[Value] = []
    for node in nodes:
        if node.type == "parameter_pack_expansion":
            found += _spread(m, node, field(node, "pattern"))
        else:
            found.append(m.value(field(node, "value") if node.type == "initializer_pair" else node))
    return found


def _braces(m: Machine, node: Node) -> Value:
    nodes, own = parts(node), m.compiled_when(node)
    values.check_length(len(nodes), m.place(node))
    items: list[Value] = []
    for part in nodes:
        when = m.compiled_when(part)
        new = _choices(m, part) if part.type == "conditional_expression" else listed(m, [part])
        new = new if node.has_error else [values.as_item(item) for item in new]
        items += [values.under(values.copied(item), () if when == own else when) for item in new]
    if len(items) == 2 and (in_range := variables.between(*items)) is not None:
        items = [values.copied(item) for item in in_range]
    if node.has_error and not any(isinstance(item, Unknown) for item in items):
        items.append(
            Unknown(message("cpp.gap.syntax_error"), place=m.place(syntax.first_error(node)))
        )
    m.spend(sum(len(item.items) for item in items if isinstance(item, Items)), node)
    return Items(items, place=m.place(node))


def _spread(m: Machine, node: Node, pattern: Node | None) -> list[Value]:
    """`pattern` once for each item of the parameter pack that it names."""
    names = map(syntax.text, syntax.descendants(pattern, "identifier"))
    packs = ((name, m.frame.variables.get(f"{name}...")) for name in names)
    name, pack = next(((name, slot) for name, slot in packs if slot), ("", None))
    if pack is None or not isinstance(pack.value, Items):
        return [m.give_up(node)]
    found = []
    for index in range(len(pack.value.items)):
        m.frame.variables[name] = structs.replace(pack, holder=pack.value.items, index=index)
        found.append(m.value(pattern))
    return found


def _fold(m: Machine, node: Node) -> Value:
    if syntax.text(field(node, "operator")) != "," or len(parts(node)) != 1:
        return m.give_up(node)
    _spread(m, node, parts(node)[0])
    return m.unknown(node)


def _choices(m: Machine, node: Node) -> list[Value]:
    test = field(node, "condition")
    sides = field(node, "consequence"), field(node, "alternative")
    if test is None or (known := truth(m.value(test))) is not None:
        return [m.value(sides[0] if test and known else sides[1])]
    condition = (syntax.one_line(test),)
    found = []
    for side, when in zip(sides, (condition, values.opposite(condition)), strict=True):
        with m.assuming(when):
            found.append(values.under(m.value(side), when))
    return found


def _conditional(m: Machine, node: Node) -> Value:
    choices = _choices(m, node)
    return values.merged(*choices) if choices[1:] else choices[0]


def _unary(m: Machine, node: Node) -> Value:
    sign, value = syntax.text(field(node, "operator")), m.value(field(node, "argument"))
    if sign in ("!", "not") and (known := truth(value)) is not None:
        return Number(int(not known), place=m.place(node))
    if sign == "-" and isinstance(value, Number):
        return Number(-value.number, place=m.place(node))
    return m.unknown(node)


def _binary(m: Machine, node: Node) -> Value:
    sign, first, second = (
        syntax.text(field(node, "operator")),
        field(node, "left"),
        field(node, "right"),
    )
    if sign == "/" and first and first.type == "sizeof_expression":  # the length of an array
        inner = list(syntax.descendants(first, "identifier", "field_identifier"))
        array = m.value(inner[0]) if len(inner) == 1 else None
        if isinstance(array, Items) and second and second.type == "sizeof_expression":
            return Number(len(array.items), place=m.place(node))
    left = m.value(first)
    if sign not in ("&&", "||", "and", "or"):
        return _combine(m, node, sign, left, m.value(second))
    decisive = sign in ("||", "or")
    if first is None or truth(left) is decisive:
        return Number(int(decisive), place=m.place(node))
    condition = (syntax.one_line(first),) if truth(left) is None else ()
    with m.assuming(values.opposite(condition) if condition and decisive else condition):
        right = truth(m.value(second))
    if right is None or (condition and right is not decisive):
        return m.unknown(node)
    return Number(int(right), place=m.place(node))


def _combine(m: Machine, node: Node, sign: str, left: Value, right: Value) -> Value:
    place, a, b = m.place(node), values.number_of(left), values.number_of(right)
    if isinstance(left, Items) and sign == "+":  # an array decays to a pointer
        left = Cursor(left, 0, place=place)
    if isinstance(left, Cursor) and b is not None and sign in ("+", "-"):
        return structs.replace(left, index=left.index + left.step * (b if sign == "+" else -b))
    if isinstance(left, Cursor) and isinstance(right, Cursor):
        a, b = left.index * left.step, right.index * left.step
    elif sign == "+" and isinstance(left, String) and isinstance(right, String):
        if len(left.text) + len(right.text) <= _LONGEST_TEXT:
            return structs.replace(left, text=left.text + right.text)
    elif sign in ("==", "!=") and type(left) is type(right):
        if values.identity(left) is not None and values.identity(right) is not None:
            return Number(int(variables.same(left, right) == (sign == "==")), place=place)
    elif sign in ("==", "!=") and isinstance(left, String) and b == 0:  # compared with nullptr
        return Number(int(sign == "!="), place=place)
    if a is None or b is None or sign not in _OPERATORS or (not b and sign in "/%"):
        return m.unknown(node)
    result = int(_OPERATORS[sign](a, b))
    return Number(result, place=place) if abs(result) < _LARGEST else m.unknown(node)


def _assignment(m: Machine, node: Node) -> Value:
    sign = syntax.text(field(node, "operator"))
    value = m.value(field(node, "right"))
    slot = variables.locate(m, field(node, "left"))
    is_row = isinstance(value, Items) and "[" in syntax.text(field(node, "left"))
    if slot is None or (is_row and len(slot.holder) == 1 and isinstance(slot.value, Unknown)):
        why = m.give_up(node)
        if isinstance(value, Items):
            m.doubt(why.report)
        return why
    if sign != "=":
        value = _combine(m, node, sign[:-1], slot.value, value)
    elif (
        isinstance(value, Items)
        and len(value.items) == 1
        and isinstance(slot.value, String | Number | Member)
    ):
        value = value.items[0]
    variables.assign(m, slot, value)
    return value


def _update(m: Machine, node: Node) -> Value:
    slot = variables.locate(m, field(node, "argument"))
    if slot is None:
        return m.give_up(node)
    before, sign = slot.value, syntax.text(field(node, "operator"))[:1]
    variables.assign(m, slot, _combine(m, node, sign, before, Number(1, place=before.place)))
    return before if node.children[0].is_named else slot.value


def _last(m: Machine, node: Node) -> Value:
    found = [m.value(part) for part in parts(node)]
    return found[-1] if found and not node.has_error else m.unknown(node)


def _typed_braces(m: Machine, node: Node) -> Value:
    kind = variables.type_name(m, field(node, "type"))
    return variables.construct(m, kind, node, field(node, "value"))


EXPRESSIONS: dict[str, Expression] = {
    "identifier": _name,
    "qualified_identifier": _name,
    "field_expression": _part,
    "subscript_expression": _part,
    "pointer_expression": _pointer,
    "string_literal": _string,
    "raw_string_literal": _string,
    "concatenated_string": _string,
    "number_literal": _number,
    "true": _number,
    "false": _number,
    "null": _number,
    "initializer_list": _braces,
    "compound_literal_expression": _typed_braces,
    "fold_expression": _fold,
    "conditional_expression": _conditional,
    "unary_expression": _unary,
    "binary_expression": _binary,
    "assignment_expression": _assignment,
    "update_expression": _update,
    "parenthesized_expression": _last,
    "comma_expression": _last,
    "cast_expression": lambda m, node: cast(m, field(node, "type"), m.value(field(node, "value"))),
    "lambda_expression": lambda m, node: Function(
        node, structs.replace(m.frame), place=m.place(node)
    ),
    "sizeof_expression": Machine.unknown,
    "this": Machine.unknown,
}
