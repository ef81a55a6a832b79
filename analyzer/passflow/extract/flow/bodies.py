"""A function's syntax to the terms of facts.py. This is the hottest code of a cold run."""

from collections.abc import Callable

from tree_sitter import Node

from passflow.extract.flow import facts as f
from passflow.extract.flow.facts import Term
from passflow.extract.flow.syntax import plain_name, unwrap, written_type

_EXITS = frozenset({"return_statement", "continue_statement", "break_statement", "throw_statement"})
_COMPARISONS = frozenset({"==", "!=", "<", ">", "<=", ">="})
_NO_EFFECT = (
    *("number_literal", "char_literal", "sizeof_expression", "continue_statement"),
    *("break_statement", "alias_declaration", "using_declaration", "static_assert_declaration"),
    *("type_descriptor", "parameter_list", "type_definition", "preproc_def", "decltype"),
    *("preproc_function_def", "raw_string_literal", "type_identifier", "template_type"),
)


class BodyReader:
    """Reads one body. Each method named after a kind of node reads that kind."""

    def __init__(self, code: str, parameters: list[str], local_type: Callable[[Node], None]):
        self._code = code
        self._slots = {name: slot for slot, name in enumerate(parameters)}
        self._slot_count = len(parameters)
        self._local_type = local_type
        self.tested: set[int] = set()
        """The variables that conditions test directly."""
        self.selectors: tuple[int, ...] = ()
        """The variables that a `switch` selects by."""

    def term(self, node: Node | None) -> Term:
        return None if node is None else _READERS.get(node.type, BodyReader._other)(self, node)

    def statements(self, node: Node | None) -> list[Term]:
        if node is None:
            return []
        if node.type != "compound_statement":
            return [self.term(node)]
        outer = self._slots
        self._slots = outer.copy()
        terms = self._terms(node)
        self._slots = outer
        return terms

    def _terms(self, node: Node) -> list[Term]:
        reader, other = _READERS.get, BodyReader._other
        return [reader(child.type, other)(self, child) for child in node.named_children]

    def _text(self, node: Node) -> str:
        return self._code[node.start_byte : node.end_byte]

    def _declare(self, name: Node | None) -> int:
        slot = self._slot_count
        self._slot_count += 1
        if name is not None:
            self._slots[self._text(name)] = slot
        return slot

    def _other(self, node: Node) -> Term:
        return (f.COMPUTE, self._terms(node))

    def _block(self, node: Node) -> Term:
        return (f.BLOCK, self._terms(node))

    def _only_child(self, node: Node) -> Term:
        children = node.named_children
        if len(children) == 1:
            return _READERS.get(children[0].type, BodyReader._other)(self, children[0])
        return self._other(node)

    def _identifier(self, node: Node) -> Term:
        name = self._code[node.start_byte : node.end_byte]
        slot = self._slots.get(name)
        return (f.NAME, name, node.start_point[0] + 1) if slot is None else slot

    def _qualified_identifier(self, node: Node) -> Term:
        return (f.NAME, plain_name(self._text(node)), node.start_point[0] + 1)

    def _member_name(self, node: Node) -> str:
        name = self._code[node.start_byte : node.end_byte]
        return name if name.isidentifier() else plain_name(name).rpartition("::")[2]

    def _field_expression(self, node: Node) -> Term:
        parts = node.named_children
        name = parts[-1]
        return (f.MEMBER, self.term(parts[0]), self._member_name(name), name.start_point[0] + 1)

    def _call_expression(self, node: Node) -> Term:
        parts = node.named_children
        callee, listed = parts[0], parts[-1]
        kind, line = callee.type, listed.start_point[0] + 1
        arguments = self._terms(listed) if listed.named_child_count else ()
        if kind == "field_expression":
            parts = callee.named_children
            return (f.METHOD, self.term(parts[0]), self._member_name(parts[-1]), arguments, line)
        if kind in ("identifier", "qualified_identifier", "template_function"):
            name = self._code[callee.start_byte : callee.end_byte]
            if name in self._slots:
                return (f.INVOKE, self._slots[name], arguments, line)
            generic = name[name.index("<") + 1 : -1] if name[-1:] == ">" and "<" in name else ""
            return (f.CALL, plain_name(name), generic, arguments, line)
        if kind == "primitive_type":
            return (f.CAST, "int", arguments[0] if arguments else None)
        return (f.INVOKE, self.term(callee), arguments, line)

    def _subscript_expression(self, node: Node) -> Term:
        parts = node.named_children
        index = self._only_child(parts[-1])
        return (f.INDEX, self.term(parts[0]), index, node.start_point[0] + 1)

    def _assignment_expression(self, node: Node) -> Term:
        parts = node.children
        tag = f.ASSIGN if parts[1].type == "=" else f.UPDATE
        return (tag, self.term(parts[0]), self.term(parts[-1]), parts[1].start_point[0] + 1)

    def _update_expression(self, node: Node) -> Term:
        return (f.UPDATE, self._only_child(node), None, node.start_point[0] + 1)

    def _binary_expression(self, node: Node) -> Term:
        parts = node.children
        left, operator = self.term(parts[0]), parts[1].type
        if operator == "<<" and _is_assertion(left):
            return left
        right = self.term(parts[-1])
        if operator in _COMPARISONS:
            return (f.COMPARE, operator == "==", left, right, parts[-1].start_point[0] + 1)
        if operator in ("&&", "||"):
            self._note_tested(left)
            self._note_tested(right)
            return (f.LOGIC, operator == "&&", left, right)
        return (f.PLUS, left, right) if operator == "+" else (f.COMPUTE, (left, right))

    def _unary_expression(self, node: Node) -> Term:
        operand = self._only_child(node)
        if self._code[node.start_byte] == "!":
            self._note_tested(operand)
            return (f.NOT, operand)
        return None if operand is None else (f.COMPUTE, (operand,))

    def _note_tested(self, term: Term) -> None:
        if type(term) is int:
            self.tested.add(term)

    def _pointer_expression(self, node: Node) -> Term:
        operand = self._only_child(node)
        return (f.DEREF, operand) if self._code[node.start_byte] == "*" else operand

    def _conditional_expression(self, node: Node) -> Term:
        parts = self._terms(node)
        return (f.CHOICE, *parts) if len(parts) == 3 else (f.COMPUTE, parts)

    def _string_literal(self, node: Node) -> Term:
        return (f.STRING, self._text(node).partition('"')[2][:-1])

    def _initializer_list(self, node: Node) -> Term:
        return (f.BUILD, "", self._terms(node), node.start_point[0] + 1)

    def _initializer_pair(self, node: Node) -> Term:
        return self.term(node.child_by_field_name("value"))

    def _new_expression(self, node: Node) -> Term:
        field = node.child_by_field_name
        return self.built(
            written_type(self._code, node), field("arguments") or field("value"), node
        )

    def built(self, type_text: str, listed: Node | None, at: Node) -> Term:
        arguments = [] if listed is None else self._terms(listed)
        return (f.BUILD, type_text, arguments, at.start_point[0] + 1)

    def _cast_expression(self, node: Node) -> Term:
        parts = node.named_children
        return (f.CAST, self._text(parts[0]), self.term(parts[-1]))

    def _lambda_expression(self, node: Node) -> Term:
        outer = self._slots
        self._slots = outer.copy()
        parameters = []
        signature = node.child_by_field_name("declarator")
        listed = signature and signature.child_by_field_name("parameters")
        for parameter in listed.named_children if listed else ():
            name, marks = unwrap(parameter.child_by_field_name("declarator"))
            parameters.append((self._declare(name), written_type(self._code, parameter) + marks))
        body = self.statements(node.child_by_field_name("body"))
        self._slots = outer
        return (f.LAMBDA, parameters, body)

    def _declaration(self, node: Node) -> Term:
        base = written_type(self._code, node)
        if self._code.startswith("static ", node.start_byte) and node.child_count == 4:
            # A singleton is built once, by whoever comes first: that is no pass's doing.
            only = node.children[2]
            if only.type == "identifier":
                return (f.DECLARE, self._declare(only), base, None)
        terms = [
            self._variable(base, declarator, node.child_by_field_name("value"))
            for declarator in node.children_by_field_name("declarator")
        ]
        return terms[0] if len(terms) == 1 else (f.BLOCK, terms)

    def _variable(self, base: str, declarator: Node, value: Node | None) -> Term:
        inner: Node | None = declarator
        if declarator.type == "init_declarator":
            parts = declarator.named_children
            inner, value = parts[0], parts[-1]
        name, marks = unwrap(inner)
        kind = name.type if name else ""
        if name and kind == "function_declarator":
            # `Type x(a, b);` parses as the declaration of a function.
            listed = name.named_children[1]
            names = [self._identifier(argument) for argument in listed.named_children]
            built = (f.BUILD, base, names, listed.start_point[0] + 1)
            return (f.DECLARE, self._declare(name.named_children[0]), base, built)
        term = self.initialiser(base + marks, value, declarator)
        if name and kind == "structured_binding_declarator":
            return (f.UNPACK, [self._declare(n) for n in name.named_children], base + marks, term)
        return (f.DECLARE, self._declare(name), base + marks, term)

    def initialiser(self, type_text: str, value: Node | None, at: Node) -> Term:
        if value is None or value.type in ("argument_list", "initializer_list"):
            return self.built(type_text, value, at)
        return self.term(value)

    def _compound_statement(self, node: Node) -> Term:
        return (f.BLOCK, self.statements(node))

    def _condition_clause(self, node: Node) -> Term:
        parts = self._terms(node)
        # What comes before the last part only declares.
        return parts[0] if len(parts) == 1 else (f.LOGIC, True, (f.BLOCK, parts[:-1]), parts[-1])

    def _if_statement(self, node: Node) -> Term:
        parts = node.named_children
        if len(parts) < 2:
            return self._other(node)
        condition, then = self.term(parts[0]), parts[1]
        self._note_tested(condition)
        taken = self.statements(then)
        if then.type == "compound_statement" and taken:
            then = then.named_children[-1]
        has_else = len(parts) > 2 and parts[2].named_child_count  # a parse error may be empty
        otherwise = self.statements(parts[2].named_child(0)) if has_else else ()
        return (f.IF, condition, taken, otherwise, then.type in _EXITS)

    def _for_range_loop(self, node: Node) -> Term:
        field = node.child_by_field_name
        ranged = self.term(field("right"))
        outer = self._slots
        self._slots = outer.copy()
        name, marks = unwrap(field("declarator"))
        slots: int | list[int]
        if name is not None and name.type == "structured_binding_declarator":
            slots = [self._declare(part) for part in name.named_children]
        else:
            slots = self._declare(name)
        body = self.statements(field("body"))
        self._slots = outer
        return (f.EACH, slots, written_type(self._code, node) + marks, ranged, body)

    def _switch_statement(self, node: Node) -> Term:
        subject, cases = self.term(node.child_by_field_name("condition")), []
        if type(subject) is int:
            self.selectors += (subject,)
        for case in node.named_children[-1].named_children:
            parts = self._terms(case)
            labelled = case.child_by_field_name("value") is not None
            label = (parts[0], case.start_point[0] + 1) if labelled else None
            cases.append((label, parts[1:] if labelled else parts))
        return (f.SWITCH, subject, cases)

    def _return_statement(self, node: Node) -> Term:
        value = self._only_child(node) if node.named_child_count else None
        return (f.RETURN, value, node.start_point[0] + 1)

    def _field_initializer(self, node: Node) -> Term:
        parts = node.named_children
        name = plain_name(self._text(parts[0]))
        return (f.INITIALISE, name, self._terms(parts[-1]), node.start_point[0] + 1)

    def _struct_specifier(self, node: Node) -> Term:
        self._local_type(node)


def _is_assertion(term: Term) -> bool:
    return type(term) is tuple and term[0] == f.CALL and f.is_assertion(term[1])


def _constant(term: Term) -> Callable[[BodyReader, Node], Term]:
    return lambda reader, node: term


_SAME_AS = {
    "expression_statement": "only_child",
    "parenthesized_expression": "only_child",
    "init_statement": "only_child",
    "parameter_pack_expansion": "only_child",
    "template_function": "qualified_identifier",
    "compound_literal_expression": "new_expression",
    "class_specifier": "struct_specifier",
    "for_statement": "block",
    "while_statement": "block",
    "do_statement": "block",
    "field_initializer_list": "block",
}
_OWN_READER = (
    *("identifier", "qualified_identifier", "field_expression", "call_expression"),
    *("subscript_expression", "assignment_expression", "update_expression", "binary_expression"),
    *("unary_expression", "pointer_expression", "conditional_expression", "string_literal"),
    *("initializer_list", "initializer_pair", "new_expression", "cast_expression"),
    *("lambda_expression", "declaration", "compound_statement", "condition_clause"),
    *("if_statement", "for_range_loop", "switch_statement", "return_statement"),
    *("field_initializer", "struct_specifier"),
)
_READERS: dict[str, Callable[[BodyReader, Node], Term]] = {
    **{kind: getattr(BodyReader, f"_{kind}") for kind in _OWN_READER},
    **{kind: getattr(BodyReader, f"_{same}") for kind, same in _SAME_AS.items()},
    **dict.fromkeys(_NO_EFFECT, _constant(None)),
    "true": _constant((f.BOOL, True)),
    "false": _constant((f.BOOL, False)),
    "null": _constant((f.NULL,)),
    "this": _constant((f.THIS,)),
}
