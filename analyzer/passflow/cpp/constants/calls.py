"""Following a call into a function or lambda, and what to assume when that is not possible."""

import re
from functools import reduce

from msgspec import structs
from tree_sitter import Node

from passflow.cpp import syntax
from passflow.cpp.constants import library, values, variables
from passflow.cpp.constants.expressions import cast, listed, looked_up
from passflow.cpp.constants.machine import Frame, Machine, Slot, mark
from passflow.cpp.constants.values import Cursor, Function, Items, Member, String, Unknown, Value
from passflow.cpp.syntax import field, parts
from passflow.cpp.units import Definition
from passflow.model import Unresolved, message

DEEPEST_CALL = 64
_MACRO_NAME = re.compile(r"[A-Z][A-Z0-9_]+")
_LIST_TYPE = re.compile(r"vector|list|array|span|\[")


def call(m: Machine, node: Node) -> Value:
    function, name = field(node, "function"), syntax.callee(node)
    nodes = parts(field(node, "arguments"))
    if function is None:
        return m.give_up(node)
    if hook := m.hooks.get(name):
        return hook(m, node)
    if function.type == "field_expression":
        return _method(m, node, function, name)
    path = syntax.path(function)
    if name.endswith("_cast") and len(nodes) == 1:
        written = next(iter(parts(field(function, "arguments"))), None)
        return cast(m, written, m.value(nodes[0]))
    if name in m.frame.unit.macros or (_MACRO_NAME.fullmatch(name) and _only_reports(m, name)):
        return skip_macro(m, node, name)
    if function.type not in ("identifier", "qualified_identifier", "template_function"):
        target = m.value(function) if function.type != "primitive_type" else None
        arguments = _arguments(m, nodes)
        if target is None and len(arguments) == 1:
            return cast(m, function, arguments[0].value)
        return apply(m, target or m.unknown(node), arguments, node)
    if local := m.frame.variables.get(name) if len(path) == 1 else None:
        return apply(m, local.value, _arguments(m, nodes), node)
    if path[0] == "std" or name in library.FUNCTIONS:
        return _standard(m, node, function, name)
    return _named(m, node, function)


def apply(m: Machine, target: Value, arguments: list[Slot], at: Node) -> Value:
    if not isinstance(target, Function):
        return _not_followed(m, at, arguments)
    if isinstance(target.target, list):
        return invoke(m, target.target, arguments, at)
    captured: Frame = target.frame
    frame = Frame(captured.unit, captured.scope, captured.variables.new_child(), captured.aliases)
    declared_parameters = syntax.parameters(field(target.target, "declarator"))
    return _enter(m, frame, target.target, declared_parameters, arguments)


def invoke(m: Machine, overloads: list[Definition], arguments: list[Slot], at: Node) -> Value:
    given = arguments[0].value if len(arguments) == 1 else None
    if not isinstance(given, Member):
        return _invoke(m, overloads, arguments, at)
    # The name of an enumerator is asked for again and again.
    key, texts = (*overloads, given.enum, given.name), m.program.enumerator_texts
    if key in texts:
        m.entered.update(overloads)
        return looked_up(texts[key], given)
    doubts = len(m.doubts)
    result = _invoke(m, overloads, arguments, at)
    if isinstance(result, String) and len(m.doubts) == doubts:
        texts[key] = result
    return looked_up(result, given)


def _invoke(m: Machine, overloads: list[Definition], arguments: list[Slot], at: Node) -> Value:
    """Call the overload that fits; all of them, if an `#if` chooses between them."""
    fitting = [(d, p) for d in overloads if (p := _fitting_parameters(m, d, arguments)) is not None]
    best = max((_likeness(p, arguments) for _, p in fitting), default=0)
    chosen = [(d, p) for d, p in fitting if _likeness(p, arguments) == best]
    conditions = [d.unit.live.condition(d.place.line) for d, _ in chosen]
    if not chosen or len(set(conditions)) < len(chosen):
        return _not_followed(m, at, arguments)
    results = []
    for (found, parameters), condition in zip(chosen, conditions, strict=True):
        m.entered.add(found)
        when = (condition,) if condition else ()
        with m.assuming(when):
            result = _enter(m, Frame(found.unit, found.scope), found.node, parameters, arguments)
        results.append(values.under(result, when))
    return reduce(values.merged, results)


def skip_macro(m: Machine, node: Node, name: str) -> Value:
    """Macros are not expanded. What one may touch is told from its definition."""
    why = Unknown(message("cpp.gap.macro", name=name), place=m.place(node))
    if _only_reports(m, name):
        for argument in parts(field(node, "arguments")):
            _run_effects(m, argument)
        return why
    code, pending, seen = "", [name], {name}
    for current in pending:
        body = m.program.macro(current, m.frame.unit)
        if body is None and current == name:
            m.doubt(why.report)
        code += f" {body or ''}"
        inner = [w for w in _MACRO_NAME.findall(body or "") if w not in seen and w not in m.hooks]
        pending += [word for word in dict.fromkeys(inner) if not _only_reports(m, word)]
        seen.update(inner)
    if "(" in code.partition(")")[2] or "=" in code or "return" in code:
        m.doubt(why.report)  # it calls or assigns, perhaps out of sight
    return m.give_up(node, why, code)


def _only_reports(m: Machine, macro: str) -> bool:
    return bool(re.search(m.program.sources.project.reporting_macro, macro))


def _run_effects(m: Machine, argument: Node) -> None:
    """`CHECK(Append(list))` still appends. Other arguments are not worth looking up."""
    called = set(re.findall(r"(\w+)\s*\(", syntax.text(argument)))
    own = (found for name in called for found in m.frame.unit.named(name))
    if called & {*m.hooks, *library.CHANGING} or any(found.kind == "function" for found in own):
        m.value(argument)


def _arguments(m: Machine, nodes: list[Node]) -> list[Slot]:
    found: list[Slot] = []
    for node in nodes:
        slot = None if node.type == "qualified_identifier" else variables.locate(m, node)
        if slot and not (
            slot.names_literal and slot.constant and not isinstance(slot.value, Items)
        ):
            found.append(slot)
        else:
            found += [Slot([value], when=m.when) for value in listed(m, [node])]
    return found


def _named(m: Machine, node: Node, function: Node) -> Value:
    path, nodes = syntax.path(function), parts(field(node, "arguments"))
    if _MACRO_NAME.fullmatch(path[-1]) and not m.find(path, "function", "class", "alias"):
        return skip_macro(m, node, path[-1])
    arguments = _arguments(m, nodes)
    if option := _option(m, arguments):
        return option
    found = m.find(path, "function", "variable", "class", "enum", "alias")
    kind = found[0].kind if found else "alias" if path[0] in m.frame.aliases else None
    if kind == "function" and not found[0].is_constructor:
        return invoke(m, [d for d in found if d.kind == "function"], arguments, node)
    if kind == "variable":
        return apply(m, variables.global_slot(m, found).value, arguments, node)
    if kind is None:
        return _not_followed(m, node, arguments)
    given = [argument.value for argument in arguments]
    made = variables.from_arguments(m, variables.type_name(m, function), node, given)
    return cast(m, function, values.copied(made))


def _standard(m: Machine, node: Node, function: Node, name: str) -> Value:
    if name not in library.FUNCTIONS and (variables.type_name(m, function) or "string" in name):
        kind = variables.type_name(m, function)
        return variables.construct(m, kind, node, field(node, "arguments"))
    arguments = _arguments(m, parts(field(node, "arguments")))

    def call_back(target: Value, *given: Value) -> Value:
        return apply(m, target, [Slot([value], when=m.when) for value in given], node)

    known = library.FUNCTIONS.get(name)
    request = library.Call(m, node, [argument.value for argument in arguments], call_back)
    return (known and known(request)) or _not_followed(m, node, arguments)


def _method(m: Machine, node: Node, function: Node, name: str) -> Value:
    receiver = field(function, "argument")
    is_own = receiver is not None and receiver.type == "this"
    owner = variables.locate(m, receiver) or Slot([m.value(receiver)])
    if isinstance(owner.value, Cursor) and syntax.text(field(function, "operator")) == "->":
        owner = variables.pointee(m, owner.value, node)
    arguments = _arguments(m, parts(field(node, "arguments")))
    if option := _option(m, arguments):
        return option
    if is_own and (found := m.find((name,), "function")):
        return invoke(m, found, arguments, node)
    request = library.Call(m, node, [argument.value for argument in arguments])
    if result := library.method(request, owner, name):
        return result
    if name in library.CHANGING and not isinstance(owner.value, Items):
        m.doubt(m.unknown(node).report)  # it changes a list, and which one is not known
    elif own := [d for d in m.frame.unit.named(name) if _is_method_outside_its_class(d)]:
        return invoke(m, own, arguments, node)  # a method of the singleton in this file
    if isinstance(owner.value, Items):
        arguments.append(owner)
    return _not_followed(m, node, arguments)


def _is_method_outside_its_class(found: Definition) -> bool:
    """A free function of the same name is not one, though it often wraps the method."""
    return found.kind == "function" and len(syntax.declared_name(found.declarator)) > 1


def _option(m: Machine, arguments: list[Slot]) -> Value | None:
    key = arguments[0].value if arguments else None
    return m.options.get(key.text) if isinstance(key, String) else None


def _not_followed(m: Machine, node: Node, arguments: list[Slot]) -> Value:
    why = Unknown(message("cpp.gap.call", code=syntax.quoted(node)), place=m.place(node))
    for argument in arguments:
        value = argument.value
        if isinstance(value, Items | Cursor):
            m.spoil(argument, why)
        elif isinstance(value, Function):
            m.give_up(value.target if isinstance(value.target, Node) else node, why)
    if syntax.callee(node) in m.watched:
        m.doubt(why.report)
    function, parent = field(node, "function"), node.parent
    is_statement = parent is not None and parent.type == "expression_statement"
    if is_statement and function and function.type != "field_expression":
        # It is there for its effect, which may be to register something.
        if any(isinstance(argument.value, Member) for argument in arguments):
            m.doubt(why.report)
        elif syntax.path(function)[:1] != ("std",) and not syntax.callee(node).islower():
            m.doubts.append(why.report)
    return why


def _fitting_parameters(m: Machine, found: Definition, arguments: list[Slot]) -> list[Node] | None:
    """A function's parameters if it takes these arguments; its prototype may hold the defaults."""
    own = syntax.parameters(found.declarator)
    if own and own[-1].type == "variadic_parameter_declaration":
        return own if len(arguments) >= len(own) - 1 else None
    rest = own[len(arguments) :]
    if len(arguments) > len(own):
        return None
    if all(field(parameter, "default_value") for parameter in rest):
        return own
    for prototype in m.program.find(found.full_name, found.unit, (), "prototype"):
        announced = syntax.parameters(prototype.declarator)
        defaults = [field(parameter, "default_value") for parameter in announced[len(arguments) :]]
        if len(announced) == len(own) and all(defaults):
            with m.inside(Frame(prototype.unit, prototype.scope)):
                for parameter, default in zip(rest, defaults, strict=True):
                    m.globals[parameter] = Slot([m.value(default)])
            return own
    return None


def _likeness(parameters: list[Node], arguments: list[Slot]) -> int:
    """How many arguments are of their parameter's sort. That is enough to tell overloads apart."""
    count = 0
    for parameter, argument in zip(parameters, arguments, strict=False):
        written, value = syntax.text(parameter), argument.value
        if _LIST_TYPE.search(written):
            count += isinstance(value, Items)
        elif isinstance(value, Member):
            count += value.enum in written
        elif isinstance(value, String):
            count += "string" in written or "char" in written
    return count


def _enter(
    m: Machine, frame: Frame, function: Node, parameters: list[Node], arguments: list[Slot]
) -> Value:
    place = frame.unit.place(function)
    if len(m.frames) > DEEPEST_CALL:
        m.runaways.add(function)
    if function in m.runaways:
        why = Unknown(message("cpp.gap.endless_recursion"), place=place)
        m.doubt(why.report)
        return why
    frame.entered = m.when
    body = field(function, "body")
    with m.inside(frame):
        _bind_parameters(m, parameters, arguments)
        if body is not None and body.has_error:
            m.doubt(frame.unit.syntax_error(body))
        for initializer in parts(syntax.child(function, "field_initializer_list")):
            m.run(initializer)
        if not m.run(body) and len(frame.results) == 1 and frame.results[0].when:
            frame.doubts.append(Unresolved(message("cpp.gap.missing_return"), place))
    results = frame.results or [Unknown(message("cpp.gap.no_result"), place=place)]
    result = reduce(values.merged, results)
    if not syntax.layer(field(function, "declarator"), "reference_declarator"):
        result = values.copied(result)
    changed = [result, *(argument.value for argument in arguments if not argument.constant)]
    for doubt in frame.doubts:
        if function in m.runaways or field(function, "captures"):
            m.frame.doubts.append(doubt)  # a lambda changes what it captured
        for value in changed:
            if isinstance(value, Items):
                mark(value, Unknown(doubt.what, place=doubt.source))
    if isinstance(result, Items):
        m.spend(len(result.items) // 8, function)
    return result


def _bind_parameters(m: Machine, parameters: list[Node], arguments: list[Slot]) -> None:
    for index, parameter in enumerate(parameters):
        declarator = field(parameter, "declarator")
        if parameter.type == "variadic_parameter_declaration":
            pack = Items([a.value for a in arguments[index:]], place=m.place(parameter))
            m.frame.variables["".join(syntax.declared_name(declarator)) + "..."] = Slot([pack])
            continue
        if index < len(arguments):
            slot = arguments[index]
        else:
            slot = m.globals.get(parameter) or Slot([m.value(field(parameter, "default_value"))])
        constant = syntax.has_word(parameter, "const")
        if syntax.layer(declarator, "reference_declarator"):
            slot = structs.replace(slot, constant=constant or slot.constant, names_literal=False)
        elif syntax.layer(declarator, "pointer_declarator") and isinstance(slot.value, Items):
            slot = Slot([Cursor(slot.value, 0, place=slot.value.place)], 0, constant, m.when)
        else:
            slot = Slot([values.copied(slot.value)], 0, constant, m.when)
        variables.bind(m, declarator, slot)
        _bind_length(m, declarator, slot.value)


def _bind_length(m: Machine, declarator: Node | None, value: Value) -> None:
    """The `N` of a parameter `T (&list)[N]` or `std::array<T, N>`."""
    if isinstance(value, Items) and declarator is not None:
        written = syntax.text(declarator.parent)
        if size := re.search(
            r"\[\s*([A-Za-z_]\w*)\s*\]|array\s*<.*,\s*([A-Za-z_]\w*)\s*>", written
        ):
            length = values.Number(len(value.items), place=value.place)
            m.frame.variables[size[1] or size[2]] = Slot([length], constant=True)
