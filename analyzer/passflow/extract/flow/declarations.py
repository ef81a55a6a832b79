"""One C++ file to its facts: types, variables and functions."""

import re
import sys

import msgspec
from tree_sitter import Node

from passflow import limits
from passflow.cpp.nesting import recursion_limit
from passflow.cpp.parsing import parse
from passflow.extract.flow import facts as f
from passflow.extract.flow.bodies import BodyReader
from passflow.extract.flow.syntax import bare_code, plain_name, unwrap, written_type

_CLASSES = ("class_specifier", "struct_specifier", "union_specifier")
_TRANSPARENT = ("template_declaration", "linkage_specification", "declaration_list")
_CALLING_MACRO = re.compile(r"(?:\.|->|::)\s*[A-Z]\w*\(")
_GENERIC = re.compile(r"(?:typename|class)[ .]+(\w+)")
_DEFINITION = re.compile(r"\b([A-Z]\w*+)\((?=[^;{}]{0,400}+\{)")
_LONGEST_INITIAL = 60
_FRAMES_PER_LEVEL = 6


class TooDeepError(Exception):
    """The code nests deeper than limits.NESTING."""


def read_file(text: str) -> f.FileFacts:
    code = bare_code(text)
    reader = _FileReader(code)
    root = parse(code.encode())
    # Python counts the depth for free; counting it by hand would slow every node.
    try:
        with recursion_limit(_stack_depth() + _FRAMES_PER_LEVEL * limits.NESTING):
            reader.members(root, "", False)
    except RecursionError as error:
        raise TooDeepError from error
    unparsed = _unparsed_lines(root)
    return f.FileFacts(
        tuple(reader.types),
        tuple(reader.variables),
        tuple(reader.functions),
        tuple(reader.macros),
        tuple(dict.fromkeys(reader.generics)),
        unparsed,
        tuple(dict.fromkeys(_DEFINITION.findall(code))) if unparsed else (),
    )


def _stack_depth() -> int:
    depth, frame = 0, sys._getframe()
    while frame.f_back is not None:
        depth, frame = depth + 1, frame.f_back
    return depth


def _unparsed_lines(root: Node) -> tuple[int, ...]:
    lines, pending = set(), [root]
    while pending:
        node = pending.pop()
        if node.is_error or (node.is_missing and node.type in ("}", ")")):
            lines.add(node.start_point[0] + 1)
        elif node.has_error:
            pending += node.children
    return tuple(sorted(lines))


def _join(scope: str, name: str) -> str:
    return f"{scope}::{name}" if scope and name else scope or name


class _FileReader:
    def __init__(self, code: str) -> None:
        self._code = code
        self.types: list[f.TypeFacts] = []
        self.variables: list[f.VariableFacts] = []
        self.functions: list[f.FunctionFacts] = []
        self.macros: list[str] = []
        self.generics: list[str] = []

    def _text(self, node: Node | None) -> str:
        return "" if node is None else self._code[node.start_byte : node.end_byte]

    def members(self, parent: Node, scope: str, local: bool, public: bool | None = None) -> None:
        """Read a namespace's contents, or a class's if `public` says how they start."""
        for node in parent.named_children:
            kind, field = node.type, node.child_by_field_name
            if kind == "function_definition":
                self._function(node, field("declarator"), scope, local, public is not None)
            elif kind in ("declaration", "field_declaration"):
                self._declaration(node, scope, local, public)
            elif kind == "namespace_definition" and (body := field("body")):
                name = plain_name(self._text(field("name")))
                self.members(body, _join(scope, name), local or not name)
            elif kind in _TRANSPARENT or kind == "ERROR":
                self.members(node, scope, local, public)
            elif kind == "template_parameter_list":
                self.generics += _GENERIC.findall(self._text(node))
            elif kind == "access_specifier":
                public = self._text(node) == "public"
            elif kind == "preproc_function_def":
                if _CALLING_MACRO.search(self._text(field("value"))):
                    self.macros.append(self._text(field("name")))
            elif kind == "preproc_def":
                self._string_macro(node)
            else:
                self._type(node, scope, local)

    def _string_macro(self, node: Node) -> None:
        value = self._text(node.child_by_field_name("value")).strip()
        if value.count('"') == 2 and value[0] == value[-1] == '"':
            name, line = self._text(node.child_by_field_name("name")), node.start_point[0] + 1
            body = msgspec.msgpack.encode([(f.RETURN, (f.STRING, value[1:-1]), line)])
            self.variables.append(f.VariableFacts("", name, line, "const string", body=body))

    def _type(self, node: Node, scope: str, local: bool) -> None:
        kind, field, line = node.type, node.child_by_field_name, node.start_point[0] + 1
        if kind in ("alias_declaration", "type_definition"):
            alias, marks = unwrap(field("name") or field("declarator"))
            target = (self._text(field("type")) + marks,)
            self.types.append(f.TypeFacts(scope, self._text(alias), line, "alias", target))
            return
        if kind not in (*_CLASSES, "enum_specifier") or (body := field("body")) is None:
            return
        if field("name") is None:
            return
        scope, _, name = _join(scope, plain_name(self._text(field("name")))).rpartition("::")
        if kind == "enum_specifier":
            members = tuple(
                (self._text(member.child_by_field_name("name")), member.start_point[0] + 1)
                for member in body.named_children
            )
            self.types.append(f.TypeFacts(scope, name, line, "enum", (), members, local))
            return
        bases = tuple(
            self._text(base)
            for clause in node.named_children
            if clause.type == "base_class_clause"
            for base in clause.named_children
            if base.type != "access_specifier"
        )
        self.types.append(f.TypeFacts(scope, name, line, "class", bases, (), local))
        self.members(body, _join(scope, name), local, kind != "class_specifier")

    def _declaration(self, node: Node, scope: str, local: bool, public: bool | None) -> None:
        if (type_node := node.child_by_field_name("type")) is not None:
            self._type(type_node, scope, local)
        is_static = "static" in self._prefix(node)
        for declarator in node.children_by_field_name("declarator"):
            value, inner = node.child_by_field_name("default_value"), declarator
            if declarator.type == "init_declarator":
                inner, value = declarator.named_children[0], declarator.named_children[-1]
            name, marks = unwrap(inner)
            if name is None:
                continue
            if name.type == "function_declarator":
                self._function(node, inner, scope, local, public is not None)
                continue
            owner, _, short = _join(scope, plain_name(self._text(name))).rpartition("::")
            type_text, line = written_type(self._code, node) + marks, name.start_point[0] + 1
            initial = " ".join(self._text(value)[: _LONGEST_INITIAL + 1].split())
            self.variables.append(
                f.VariableFacts(
                    owner,
                    short,
                    line,
                    type_text,
                    is_static=is_static or public is None,
                    is_public=public is not False,
                    file_local=local or (is_static and public is None),
                    initial=initial.strip("{}") if len(initial) <= _LONGEST_INITIAL else "",
                    body=self._initialiser(type_text, value, owner, line),
                )
            )

    def _initialiser(self, type_text: str, value: Node | None, scope: str, line: int) -> bytes:
        if value is None:
            return b""
        term = self._body_reader([], scope).initialiser(type_text, value, value)
        return b"" if term is None else msgspec.msgpack.encode([(f.RETURN, term, line)])

    def _prefix(self, node: Node) -> str:
        """The specifiers in front of a declaration's type."""
        first = node.child_by_field_name("type") or node.child_by_field_name("declarator") or node
        return self._code[node.start_byte : first.start_byte]

    def _body_reader(self, parameters: list[str], scope: str) -> BodyReader:
        return BodyReader(self._code, parameters, lambda node: self._type(node, scope, True))

    def _function(
        self, node: Node, declarator: Node | None, scope: str, local: bool, in_class: bool
    ) -> None:
        signature, marks = unwrap(declarator)
        if signature is None or signature.type != "function_declarator":
            return
        name_node, listed, *rest = signature.named_children
        owner, _, name = _join(scope, plain_name(self._text(name_node))).rpartition("::")
        parameters = tuple(map(self._parameter, listed.named_children))
        if len(parameters) == 1 and parameters[0].type == "void":
            parameters = ()
        returns = written_type(self._code, node) + marks
        if rest and rest[-1].type == "trailing_return_type":
            returns = self._text(rest[-1]).removeprefix("->")
        body = b""
        switches: tuple[int, ...] = ()
        selectors: tuple[int, ...] = ()
        if (block := node.child_by_field_name("body")) is not None:
            reader = self._body_reader([p.name for p in parameters], owner)
            before = block.prev_named_sibling
            first = [reader.term(before)] if before and before.type.endswith("_list") else []
            body = msgspec.msgpack.encode(first + reader.statements(block))
            selectors = reader.selectors
            switches = tuple(
                slot
                for slot, parameter in enumerate(parameters)
                if slot in reader.tested and parameter.type in ("bool", "const bool")
            )
        elif node.type == "function_definition" or self._text(node).endswith("= 0;"):
            body = msgspec.msgpack.encode([])  # = default, = delete, or pure virtual
        prefix, suffix = self._prefix(node), self._code[listed.end_byte : signature.end_byte]
        self.functions.append(
            f.FunctionFacts(
                owner,
                name,
                name_node.start_point[0] + 1,
                returns,
                parameters,
                is_const="const" in suffix,
                is_virtual="virtual" in prefix or "override" in suffix,
                file_local=local or ("static" in prefix and not in_class),
                body=body,
                switches=switches,
                selectors=selectors,
            )
        )

    def _parameter(self, node: Node) -> f.Parameter:
        name, marks = unwrap(node.child_by_field_name("declarator"))
        default = node.child_by_field_name("default_value")
        if node.type == "variadic_parameter_declaration":
            marks += "..."
        return f.Parameter(
            self._text(name),
            written_type(self._code, node) + marks,
            default is not None or marks.endswith("..."),
            self._default(default) if default else None,
        )

    def _default(self, node: Node) -> bool | str | None:
        if node.type == "qualified_identifier":
            return plain_name(self._text(node)).rpartition("::")[2]
        return {"true": True, "false": False}.get(node.type)
