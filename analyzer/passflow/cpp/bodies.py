"""A function's syntax tree to an `ast.Body`."""

from collections.abc import Callable

from tree_sitter import Node

from passflow.cpp import ast
from passflow.cpp.ast import Code
from passflow.cpp.bare import literal_text
from passflow.cpp.declarators import plain_name, unwrap, written_type
from passflow.cpp.expression_reader import READERS, ExpressionReader, Reader, read_other


class BodyReader(ExpressionReader):
    """Reads statements too. `local_type` is told of the classes that the body declares."""

    def __init__(
        self, code: str, row: int, parameters: list[str], local_type: Callable[[Node], None]
    ) -> None:
        super().__init__(code, row, parameters)
        self._local_type = local_type

    def body(self, statements: list[Code], last: int = 0) -> ast.Body:
        return ast.Body(ast.Block(statements, 0, last), self._names, self._stepped)

    def block(self, node: Node | None, after: int = -1) -> ast.Block:
        """`after` is the last line of the header that the block belongs to."""
        if node is None:
            return ast.Block([])
        first, last = max(node.start_point[0] - self._row, after + 1), node.end_point[0] - self._row
        if node.type != "compound_statement":
            return ast.Block([self.read(node)], first, last)
        outer = self._slots
        self._slots = outer.copy()
        statements = self._all(node)
        self._slots = outer
        return ast.Block(statements, first, last - 1)

    def _last(self, node: Node) -> int:
        return node.end_point[0] - self._row

    def _declare(self, name: Node | None) -> int:
        slot, text = len(self._names), "" if name is None else self._text(name)
        self._names.append(text)
        self._slots[text] = slot
        return slot

    def _declare_all(self, name: Node | None) -> int | list[int]:
        if name is not None and name.type == "structured_binding_declarator":
            return [self._declare(part) for part in name.named_children]
        return self._declare(name)

    def _lambda_expression(self, node: Node) -> Code:
        outer = self._slots
        self._slots = outer.copy()
        parameters = []
        signature = node.child_by_field_name("declarator")
        listed = signature and signature.child_by_field_name("parameters")
        for parameter in listed.named_children if listed else ():
            name, marks = unwrap(parameter.child_by_field_name("declarator"))
            parameters.append((self._declare(name), written_type(self._code, parameter) + marks))
        body = self.block(node.child_by_field_name("body"), self._line(node))
        self._slots = outer
        return ast.Lambda(parameters, body)

    def _declaration(self, node: Node) -> Code:
        base = written_type(self._code, node)
        if self._code.startswith("static ", node.start_byte) and node.child_count == 4:
            # A singleton is built once, by whoever comes first: that is not this caller's doing.
            only = node.children[2]
            if only.type == "identifier":
                return ast.Declare(self._declare(only), base, None)
            if base == "auto" and _is_built_by_a_lambda(only):
                return ast.Declare(self._declare(only.named_children[0]), base, None)
        declared = [
            self._variable(base, declarator, node.child_by_field_name("value"))
            for declarator in node.children_by_field_name("declarator")
        ]
        if self._code.startswith("static ", node.start_byte) and not base.startswith("const "):
            # It keeps its value between calls, as a counter does between rounds.
            self._stepped += [d.slots for d in declared if type(d.slots) is int]
        return declared[0] if len(declared) == 1 else ast.Block([*declared])

    def _variable(self, base: str, declarator: Node, value: Node | None) -> ast.Declare:
        inner: Node | None = declarator
        if declarator.type == "init_declarator":
            parts = declarator.named_children
            inner, value = parts[0], parts[-1]
        name, marks = unwrap(inner)
        if name and name.type == "function_declarator":
            # `Type x(a, b);` parses as the declaration of a function.
            listed = name.named_children[1]
            names = [self._qualified_or_local(argument) for argument in listed.named_children]
            is_bound = marks.endswith("&") and len(names) == 1
            built = names[0] if is_bound else ast.Build(base, names, self._line(listed))
            return ast.Declare(self._declare(name.named_children[0]), base + marks, built)
        code = self.initialiser(base + marks, value, declarator)
        return ast.Declare(self._declare_all(name), base + marks, code)

    def _qualified_or_local(self, node: Node) -> Code:
        slot = self._slots.get(self._text(node))
        return self._qualified_identifier(node) if slot is None else slot

    def initialiser(self, type_text: str, value: Node | None, at: Node) -> Code:
        if value is None or value.type in ("argument_list", "initializer_list"):
            if value and type_text.endswith("&") and value.named_child_count == 1:
                return self.read(value.named_children[0])  # a reference builds nothing
            return self.built(type_text, value, at)
        return self.read(value)

    def _compound_statement(self, node: Node) -> Code:
        return self.block(node)

    def _condition(self, clause: Node) -> tuple[list[Code], ast.Test]:
        """What a condition declares first, and its test."""
        parts = clause.named_children or [clause]
        before = [self.read(part) for part in parts[:-1]]
        if parts[-1].type != "declaration":
            return before, self._test(parts[-1])
        declared = self.read(parts[-1])
        slot = declared.slots if type(declared) is ast.Declare else None
        if type(slot) is not int:
            return [*before, declared], ast.Test(None, "", self._line(clause))
        return [*before, declared], ast.Test(slot, self._names[slot], self._line(clause))

    def _if_statement(self, node: Node) -> Code:
        parts = node.named_children
        if len(parts) < 2:
            return read_other(self, node)
        before, test = self._condition(parts[0])
        then, otherwise = self.block(parts[1], self._last(parts[0])), None
        if len(parts) > 2 and parts[2].named_child_count:  # a parse error may be empty
            otherwise = self.block(parts[2].named_children[0], self._last(parts[0]))
        statement = ast.If(test, then, otherwise, self._last(node))
        return ast.Block([*before, statement]) if before else statement

    def _for_range_loop(self, node: Node) -> Code:
        field = node.child_by_field_name
        ranged = self.read(field("right"))
        outer = self._slots
        self._slots = outer.copy()
        name, marks = unwrap(field("declarator"))
        slots = self._declare_all(name)
        body = self.block(field("body"), self._line(node))
        self._slots = outer
        return ast.Each(slots, written_type(self._code, node) + marks, ranged, body)

    def _for_statement(self, node: Node) -> Code:
        field = node.child_by_field_name
        outer = self._slots
        self._slots = outer.copy()
        setup, test = self.read(field("initializer")), self.read(field("condition"))
        step, body = self.read(field("update")), self.block(field("body"), self._line(node))
        self._slots = outer
        return ast.Loop(setup, test, body, step)

    def _switch_statement(self, node: Node) -> Code:
        parts = node.named_children
        (before, subject), cases = self._condition(parts[0]), []
        for case in parts[-1].named_children:
            if case.type.startswith("preproc"):
                continue
            value, inside = case.child_by_field_name("value"), case.named_children
            label = None if value is None else self._test(value)
            if case.type != "case_statement":  # a macro that stands for one
                label, inside = ast.Test(None, "", self._line(case)), [case]
            statements = [self.read(part) for part in inside[value is not None :]]
            cases.append(ast.Case(label, ast.Block(statements, self._line(case), self._last(case))))
        statement = ast.Switch(subject, cases, self._last(node))
        return ast.Block([*before, statement]) if before else statement

    def _return_statement(self, node: Node) -> Code:
        return ast.Return(self._only_child(node), self._line(node))

    def _throw_statement(self, node: Node) -> Code:
        return ast.Assertion(None, literal_text(self._text(node)), "", self._line(node))

    def _catch_clause(self, node: Node) -> Code:
        """It may or may not run, and what it leaves by does not end the block around it."""
        caught = ast.Test(None, "catch", self._line(node))
        return ast.If(caught, self.block(node.child_by_field_name("body")), None, self._last(node))

    def _field_initializer(self, node: Node) -> Code:
        parts = node.named_children
        name = plain_name(self._text(parts[0]))
        return ast.Initialise(name, self._all(parts[-1]), self._line(node))

    def _struct_specifier(self, node: Node) -> Code:
        self._local_type(node)
        return None


def _constant(code: Code) -> Reader:
    return lambda reader, node: code


_NO_EFFECT = (
    *("char_literal", "sizeof_expression", "alias_declaration", "using_declaration"),
    *("static_assert_declaration", "type_descriptor", "parameter_list", "type_definition"),
    *("preproc_def", "decltype", "preproc_function_def", "raw_string_literal"),
    *("type_identifier", "template_type", "goto_statement"),
)
_SAME_AS = {
    "expression_statement": "only_child",
    "parenthesized_expression": "only_child",
    "init_statement": "only_child",
    "condition_clause": "only_child",
    "parameter_pack_expansion": "only_child",
    "template_function": "qualified_identifier",
    "compound_literal_expression": "new_expression",
    "class_specifier": "struct_specifier",
    "while_statement": "for_statement",
    "do_statement": "for_statement",
}
_OWN_READER = (
    *("identifier", "qualified_identifier", "field_expression", "call_expression"),
    *("subscript_expression", "assignment_expression", "update_expression", "binary_expression"),
    *("unary_expression", "pointer_expression", "conditional_expression", "string_literal"),
    *("initializer_list", "initializer_pair", "new_expression", "cast_expression"),
    *("lambda_expression", "declaration", "compound_statement", "number_literal"),
    *("if_statement", "for_range_loop", "for_statement", "switch_statement", "return_statement"),
    *("field_initializer", "struct_specifier", "throw_statement", "catch_clause"),
)
READERS |= {
    **{kind: getattr(BodyReader, f"_{kind}") for kind in _OWN_READER},
    **{kind: getattr(BodyReader, f"_{same}") for kind, same in _SAME_AS.items()},
    **dict.fromkeys(_NO_EFFECT, _constant(None)),
    "true": _constant(ast.Literal(True)),
    "false": _constant(ast.Literal(False)),
    "null": _constant(ast.Literal(None)),
    "this": _constant(ast.This()),
    "break_statement": _constant(ast.Jump(True)),
    "continue_statement": _constant(ast.Jump(False)),
}


def _is_built_by_a_lambda(declarator: Node) -> bool:
    """`name = [] { ... }()`, which takes nothing from its caller."""
    value = declarator.child_by_field_name("value")
    called = value.child_by_field_name("function") if value else None
    captures = called.child_by_field_name("captures") if called else None
    return captures is not None and captures.child_count == 2  # the brackets alone
