"""The effect of a statement."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager

from tree_sitter import Node

from passflow import limits
from passflow.cpp import syntax
from passflow.cpp.constants import library, values, variables
from passflow.cpp.constants.calls import skip_macro
from passflow.cpp.constants.expressions import truth
from passflow.cpp.constants.machine import Exit, Machine, Slot, Statement
from passflow.cpp.constants.values import Items, Unknown, Value, When
from passflow.cpp.syntax import field, parts
from passflow.model import message


@contextmanager
def _own_variables(m: Machine) -> Iterator[None]:
    frame, outer = m.frame, m.frame.variables
    frame.variables = outer.new_child()
    try:
        yield
    finally:
        frame.variables = outer


def _in_order(m: Machine, nodes: Iterable[Node]) -> Exit | None:
    for node in nodes:
        if leaves := m.run(node):
            return leaves
    return None


def _block(m: Machine, node: Node) -> Exit | None:
    with _own_variables(m):
        return _in_order(m, parts(node))


def _expression(m: Machine, node: Node) -> None:
    for part in parts(node):
        if part.type == "identifier":
            skip_macro(m, part, syntax.text(part))
        elif part.type.endswith("_expression"):
            m.value(part)
        else:  # a statement without effect is one that was misread
            m.doubt(m.give_up(part).report)


def _declaration(m: Machine, node: Node) -> None:
    is_static = syntax.has_word(node, "static")
    for declarator in node.children_by_field_name("declarator"):
        slot = m.globals.get(declarator) or variables.declare(m, node, declarator)
        if is_static:
            m.globals[declarator] = slot
        name = "".join(syntax.declared_name(declarator))
        if m.compiled_when(node) and (other := m.frame.variables.maps[0].get(name)):
            # The same variable in two branches of an #if.
            sides = (values.under(side.value, side.when) for side in (other, slot))
            slot = Slot([values.merged(*sides)], 0, slot.constant, m.frame.entered)
        variables.bind(m, declarator, slot)


def _test(m: Machine, clause: Node | None) -> tuple[Value, Node | None]:
    """The value in the parentheses of an `if`, `while` or `switch`, and its code."""
    if clause is None or clause.type != "condition_clause":
        return m.value(clause), clause
    _in_order(m, parts(field(clause, "initializer")))
    test = field(clause, "value")
    if test is not None and test.type == "declaration":
        value = m.value(field(test, "value"))
        variables.bind(m, field(test, "declarator"), Slot([value]))
        return value, test
    return m.value(test), test


def _if(m: Machine, node: Node) -> Exit | None:
    then, otherwise = field(node, "consequence"), parts(field(node, "alternative"))
    with _own_variables(m):
        value, test = _test(m, field(node, "condition"))
        if (known := truth(value)) is not None:
            return m.run(then) if known else _in_order(m, otherwise)
        condition = (syntax.one_line(test or node),)
        first = m.branch(condition, lambda: m.run(then))
        second = m.branch(values.opposite(condition), lambda: _in_order(m, otherwise))
        if first and first == second:
            del m.frame.exits[-1]
            m.frame.exits[:] = [e for e in m.frame.exits if e[1:] != values.opposite(condition)]
            return first
    return None


def _repeat(m: Machine, body: Node | None, rounds: Iterable[When]) -> Exit | None:
    """Run a loop's body once for each of `rounds`, under that round's condition."""
    frame, outer = m.frame, len(m.frame.exits)

    def forget(*kinds: Exit) -> None:
        frame.exits[outer:] = [taken for taken in frame.exits[outer:] if taken[0] not in kinds]

    leaves = None
    for when in rounds:
        if when:
            m.branch(when, lambda: m.run(body))
        else:
            leaves = m.run(body)
        forget("continue")
        if leaves in ("break", "return"):
            break
    forget("break")
    return "return" if leaves == "return" else None


def _range_for(m: Machine, node: Node) -> Exit | None:
    declarator = field(node, "declarator")
    by_reference = syntax.layer(declarator, "reference_declarator") is not None

    def rounds(over: Items) -> Iterator[When]:
        library.put_in_order(over)
        for index, item in enumerate(list(over.items)):
            when = values.joined(over.when, item.when)
            if by_reference and index < len(over.items):
                slot = Slot(over.items, index, syntax.has_word(node, "const"))
            else:
                slot = Slot([values.copied(item)])
            slot.when = values.joined(m.when, when)
            variables.bind(m, declarator, slot)
            if isinstance(item, Unknown):
                _doubt_loop(m, node, item)
            else:
                yield when

    with _own_variables(m):
        _in_order(m, parts(field(node, "initializer")))
        over = m.value(field(node, "right"))
        if not isinstance(over, Items):
            over = Items([over if isinstance(over, Unknown) else m.unknown(node)], place=over.place)
        return _repeat(m, field(node, "body"), rounds(over))


def _loop(m: Machine, node: Node) -> Exit | None:
    """`for`, `while` and `do`."""
    clause, update = field(node, "condition"), field(node, "update")

    def rounds() -> Iterator[When]:
        if node.type == "do_statement":
            yield ()
        for _ in range(0 if node in m.runaways else limits.PASSES + 1):
            known = clause is None or truth(_test(m, clause)[0])
            if not known:
                if known is None:
                    _doubt_loop(m, node, m.unknown(node))
                return
            yield ()
            if update is not None:
                # The counter moves on whether or not an earlier round may have left the loop.
                exits, m.frame.exits = m.frame.exits, []
                m.value(update)
                m.frame.exits = exits
        m.runaways.add(node)
        _doubt_loop(m, node, Unknown(message("cpp.gap.endless_loop"), place=m.place(node)))

    with _own_variables(m):
        start = field(node, "initializer")
        _ = m.run(start) if start is None or start.type == "declaration" else m.value(start)
        return _repeat(m, field(node, "body"), rounds())


def _doubt_loop(m: Machine, loop: Node, why: Unknown) -> None:
    """For rounds that cannot be evaluated. The body is run once, to see all that it can reach."""
    body = field(loop, "body")
    if body is None:
        return
    exits = list(m.frame.exits)
    with m.assuming((_loop_head(loop, body),)):
        if m.run(body) == "return" or len(m.frame.exits) > len(exits):
            m.frame.results.append(why)
    m.frame.exits[:] = exits
    m.give_up(body, why)


def _loop_head(loop: Node, body: Node) -> str:
    """`while (busy)`. Like any condition it is code, so that it needs no translation."""
    code, start = loop.text or b"", loop.start_byte
    head = code[: body.start_byte - start] + code[body.end_byte - start :]
    return " ".join(head.decode(errors="replace").split()).removeprefix("do ").removesuffix(";")


def _switch(m: Machine, node: Node) -> Exit | None:
    cases = parts(field(node, "body"))
    with _own_variables(m):
        value, test = _test(m, field(node, "condition"))
        labels = _labels(m, node, cases)
        if test is None or None in labels:
            m.frame.results.append(m.give_up(node))
            return None
        if (key := _label(value)) is not None:
            return _from_case(m, cases, labels.get(key, labels.get("default", len(cases))))
        tests = {
            index: f"{syntax.one_line(test)} == {syntax.one_line(label)}"
            for index, case in enumerate(cases)
            if (label := field(case, "value"))
        }
        for index in labels.values():
            others = tuple(c for other in tests.values() for c in values.opposite((other,)))
            m.branch((tests[index],) if index in tests else others, _case_runner(m, cases, index))
    return None


def _case_runner(m: Machine, cases: list[Node], index: int) -> Callable[[], Exit | None]:
    return lambda: _from_case(m, cases, index)


def _from_case(m: Machine, cases: list[Node], start: int) -> Exit | None:
    exits = len(m.frame.exits)
    body = (p for case in cases[start:] for p in parts(case)[bool(field(case, "value")) :])
    leaves = _in_order(m, body)
    m.frame.exits[exits:] = [taken for taken in m.frame.exits[exits:] if taken[0] != "break"]
    return None if leaves == "break" else leaves


def _labels(m: Machine, switch: Node, cases: list[Node]) -> dict[Hashable, int]:
    """The position of each case. None is a key if one of them cannot be evaluated."""
    if switch not in m.memo:
        found: dict[Hashable, int] = {}
        for index, case in enumerate(cases):
            label = field(case, "value")
            key = _label(m.value(label)) if label else "default"
            found.setdefault(key if case.type == "case_statement" else None, index)
        m.memo[switch] = found
    labels = m.memo[switch]
    assert isinstance(labels, dict)
    return labels


def _label(value: Value) -> Hashable:
    number = values.number_of(value)
    return values.identity(value) if number is None else number


def _return(m: Machine, node: Node) -> Exit:
    for part in parts(node)[:1]:
        m.frame.results.append(values.under(m.value(part), m.beyond(m.frame.entered)))
    return "return"


def _throw(m: Machine, node: Node) -> Exit | None:
    # A check that fails ends the compile, so what follows needs no condition.
    return None if m.frame.branches else "return"


def _local_alias(m: Machine, node: Node) -> None:
    name, meant = syntax.text(field(node, "name")), syntax.path(field(node, "type"))
    m.frame.aliases[name] = meant


def _nothing(m: Machine, node: Node) -> None:
    return None


STATEMENTS: dict[str, Statement] = {
    "compound_statement": _block,
    "attributed_statement": lambda m, node: _in_order(m, parts(node)[-1:]),
    "try_statement": lambda m, node: m.run(field(node, "body")),
    "expression_statement": _expression,
    "declaration": _declaration,
    "if_statement": _if,
    "for_range_loop": _range_for,
    "for_statement": _loop,
    "while_statement": _loop,
    "do_statement": _loop,
    "switch_statement": _switch,
    "return_statement": _return,
    "throw_statement": _throw,
    "break_statement": lambda m, node: "break",
    "continue_statement": lambda m, node: "continue",
    "alias_declaration": _local_alias,
    "using_declaration": _nothing,
    "type_definition": _nothing,
    "struct_specifier": _nothing,
    "static_assert_declaration": _nothing,
}
