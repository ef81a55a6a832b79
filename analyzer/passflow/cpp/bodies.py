"""A function's syntax tree to an `ast.Body`. This is the hottest code of a cold run."""

from collections.abc import Callable

from tree_sitter import Node

from passflow.cpp import ast
from passflow.cpp.ast import Code
from passflow.cpp.bare import ERROR_LOG, literal_text
from passflow.cpp.declarators import plain_name, unwrap, written_type

_COMPARISONS = frozenset({"==", "!=", "<", ">", "<=", ">="})
_ASSERTIONS = ("ASSERT", "CHECK")
_STRINGS = ("string_literal", "concatenated_string")
_LONGEST_TEST = 100
_LONGEST_NUMBER = 15


class ExpressionReader:
    """Reads the expressions of one body. Each method named after a kind of node reads that kind."""

    def __init__(self, code: str, row: int, parameters: list[str]) -> None:
        self._code = code
        self._row = row
        self._slots = {name: slot for slot, name in enumerate(parameters)}
        self._names = list(parameters)
        self._stepped: list[int] = []

    def read(self, node: Node | None) -> Code:
        return None if node is None else READERS.get(node.type, _other)(self, node)

    def _all(self, node: Node) -> list[Code]:
        reader = READERS.get
        return [reader(child.type, _other)(self, child) for child in node.named_children]

    def _text(self, node: Node) -> str:
        return self._code[node.start_byte : node.end_byte]

    def _line(self, node: Node) -> int:
        return node.start_point[0] - self._row

    def _test(self, node: Node) -> ast.Test:
        while node.type == "parenthesized_expression" and node.named_child_count == 1:
            node = node.named_children[0]
        text = self._code[node.start_byte : node.end_byte]
        if len(text) > _LONGEST_TEST:
            text = text[:_LONGEST_TEST] + "..."
        if "\n" in text:
            text = " ".join(text.split())
        return ast.Test(self.read(node), text, node.start_point[0] - self._row)

    def _only_child(self, node: Node) -> Code:
        children = node.named_children
        if len(children) == 1:
            return READERS.get(children[0].type, _other)(self, children[0])
        return ast.Compute(self._all(node)) if children else None

    def _identifier(self, node: Node) -> Code:
        name = self._code[node.start_byte : node.end_byte]
        slot = self._slots.get(name)
        return ast.Name(name, node.start_point[0] - self._row) if slot is None else slot

    def _qualified_identifier(self, node: Node) -> Code:
        return ast.Name(plain_name(self._text(node)), node.start_point[0] - self._row)

    def _member_name(self, node: Node) -> str:
        name = self._code[node.start_byte : node.end_byte]
        return name if name.isidentifier() else plain_name(name).rpartition("::")[2]

    def _field_expression(self, node: Node) -> Code:
        parts = node.named_children
        name = parts[-1]
        return ast.Member(self.read(parts[0]), self._member_name(name), self._line(name))

    def _call_expression(self, node: Node) -> Code:
        parts = node.named_children
        callee, listed = parts[0], parts[-1]
        kind, line = callee.type, listed.start_point[0] - self._row
        if kind == "field_expression":
            parts = callee.named_children
            receiver, name = self.read(parts[0]), self._member_name(parts[-1])
            return ast.Method(receiver, name, self._all(listed), line)
        if kind in ("identifier", "qualified_identifier", "template_function"):
            name = self._code[callee.start_byte : callee.end_byte]
            if name in self._slots:
                return ast.Invoke(self._slots[name], self._all(listed), line)
            if name == ERROR_LOG:
                said = [literal_text(self._text(part)) for part in listed.named_children]
                return ast.ErrorLog(said[0], said[-1], line) if said else None
            if name.isupper() and any(word in name for word in _ASSERTIONS):
                return self._assertion(listed.named_children, line)
            generic = name[name.index("<") + 1 : -1] if name[-1:] == ">" and "<" in name else ""
            return ast.Call(plain_name(name), generic, self._all(listed), line)
        arguments = self._all(listed)
        if kind == "primitive_type":
            return ast.Cast("int", arguments[0] if arguments else None)
        return ast.Invoke(self.read(callee), arguments, line)

    def _assertion(self, arguments: list[Node], line: int) -> Code:
        """`ASSERT(test)`, perhaps after an error code, perhaps before a message."""
        has_code = len(arguments) > 1 and arguments[0].type == "qualified_identifier"
        code, rest = (self._text(arguments[0]), arguments[1:]) if has_code else ("", arguments)
        if not rest:
            return None
        said = next((literal_text(self._text(a)) for a in rest[1:] if a.type in _STRINGS), "")
        return ast.Assertion(self._test(rest[0]), said, code, line)

    def _subscript_expression(self, node: Node) -> Code:
        parts = node.named_children
        key, text = self._only_child(parts[-1]), self._text(parts[-1])[1:-1]
        return ast.Index(self.read(parts[0]), key, text[:_LONGEST_TEST], self._line(node))

    def _assignment_expression(self, node: Node) -> Code:
        parts = node.children
        target, value, line = self.read(parts[0]), self.read(parts[-1]), self._line(parts[1])
        if parts[1].type == "=":
            return ast.Assign(target, value, line)
        return self._update(target, value, line)

    def _update_expression(self, node: Node) -> Code:
        return self._update(self._only_child(node), None, self._line(node))

    def _update(self, target: Code, operand: Code, line: int) -> Code:
        if type(target) is int:
            self._stepped.append(target)
        return ast.Update(target, operand, line)

    def _binary_expression(self, node: Node) -> Code:
        parts = node.children
        operator = parts[1].type
        if operator in ("&&", "||"):
            return ast.Logic(operator == "&&", self._test(parts[0]), self._test(parts[-1]))
        left = self.read(parts[0])
        if operator == "<<" and type(left) is ast.Assertion:
            more = literal_text(self._text(parts[-1])) if parts[-1].type in _STRINGS else "{}"
            return ast.Assertion(left.test, left.message + more, left.error_code, left.line)
        right = self.read(parts[-1])
        if operator in _COMPARISONS:
            return ast.Compare(operator, left, right, parts[-1].start_point[0] - self._row)
        return ast.Plus(left, right) if operator == "+" else ast.Compute([left, right])

    def _unary_expression(self, node: Node) -> Code:
        operand, sign = self._only_child(node), self._code[node.start_byte]
        if sign == "!":
            return ast.Not(operand)
        if sign == "-" and type(operand) is ast.Literal and type(operand.value) is int:
            return ast.Literal(-operand.value)
        return None if operand is None else ast.Compute([operand])

    def _pointer_expression(self, node: Node) -> Code:
        operand = self._only_child(node)
        return ast.Deref(operand) if self._code[node.start_byte] == "*" else operand

    def _conditional_expression(self, node: Node) -> Code:
        parts = node.named_children
        if len(parts) != 3:
            return ast.Compute(self._all(node))
        return ast.Choice(self._test(parts[0]), self.read(parts[1]), self.read(parts[2]))

    def _string_literal(self, node: Node) -> Code:
        return ast.Literal(self._text(node).partition('"')[2][:-1])

    def _number_literal(self, node: Node) -> Code:
        digits = self._code[node.start_byte : node.end_byte].rstrip("uUlL")
        is_plain = digits.lstrip("-").isdigit() and len(digits) <= _LONGEST_NUMBER
        return ast.Literal(int(digits)) if is_plain else None

    def _initializer_list(self, node: Node) -> Code:
        return self.built("", node, node)

    def _initializer_pair(self, node: Node) -> Code:
        return self.read(node.child_by_field_name("value"))

    def _new_expression(self, node: Node) -> Code:
        field = node.child_by_field_name
        listed = field("arguments") or field("value")
        return self.built(written_type(self._code, node), listed, node)

    def built(self, type_text: str, listed: Node | None, at: Node) -> Code:
        line = at.start_point[0] - self._row
        if listed is None or not listed.named_child_count:
            return ast.Build(type_text, [], line)
        fields: tuple[str, ...] = ()
        if listed.named_children[0].type == "initializer_pair":
            fields = tuple(
                self._text(p).partition("=")[0].strip(". ") for p in listed.named_children
            )
        return ast.Build(type_text, self._all(listed), line, fields)

    def _cast_expression(self, node: Node) -> Code:
        parts = node.named_children
        return ast.Cast(self._text(parts[0]), self.read(parts[-1]))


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
            built = ast.Build(base, names, self._line(listed))
            return ast.Declare(self._declare(name.named_children[0]), base, built)
        code = self.initialiser(base + marks, value, declarator)
        return ast.Declare(self._declare_all(name), base + marks, code)

    def _qualified_or_local(self, node: Node) -> Code:
        slot = self._slots.get(self._text(node))
        return self._qualified_identifier(node) if slot is None else slot

    def initialiser(self, type_text: str, value: Node | None, at: Node) -> Code:
        if value is None or value.type in ("argument_list", "initializer_list"):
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
            return _other(self, node)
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


Reader = Callable[[ExpressionReader, Node], Code]


def _other(reader: ExpressionReader, node: Node) -> Code:
    return ast.Compute(reader._all(node))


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
READERS: dict[str, Reader] = {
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
