"""The expressions of a syntax tree to those of `ast`. This is the hottest code of a cold run."""

from collections.abc import Callable

from tree_sitter import Node

from passflow.cpp import ast
from passflow.cpp.ast import Code
from passflow.cpp.bare import ERROR_LOG, literal_text
from passflow.cpp.declarators import plain_name, split_arguments, written_type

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
        return None if node is None else READERS.get(node.type, read_other)(self, node)

    def _all(self, node: Node) -> list[Code]:
        reader = READERS.get
        return [reader(child.type, read_other)(self, child) for child in node.named_children]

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
            return READERS.get(children[0].type, read_other)(self, children[0])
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
            template = (
                [self._word(word, line) for word in split_arguments(generic)] if generic else []
            )
            return ast.Call(plain_name(name), generic, self._all(listed), line, template)
        arguments = self._all(listed)
        if kind == "primitive_type":
            return ast.Cast("int", arguments[0] if arguments else None)
        return ast.Invoke(self.read(callee), arguments, line)

    def _word(self, word: str, line: int) -> Code:
        if word in ("true", "false"):
            return ast.Literal(word == "true")
        return self._slots.get(word, ast.Name(word, line))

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


Reader = Callable[[ExpressionReader, Node], Code]
READERS: dict[str, Reader] = {}
"""By kind of node. bodies.py fills it."""


def read_other(reader: ExpressionReader, node: Node) -> Code:
    return ast.Compute(reader._all(node))
