"""One C++ file to its facts: types, variables and functions."""

import re
import sys
import zlib
from collections import Counter

import msgspec
from tree_sitter import Node

from passflow import limits
from passflow.cpp import ast
from passflow.cpp import facts as f
from passflow.cpp.bare import EMPTY_BRACES, bare_code
from passflow.cpp.bodies import BodyReader
from passflow.cpp.declarators import plain_name, split_arguments, unwrap, written_type
from passflow.cpp.nesting import recursion_limit
from passflow.cpp.parsing import parse

_CLASSES = ("class_specifier", "struct_specifier", "union_specifier")
_TRANSPARENT = ("template_declaration", "linkage_specification", "declaration_list")
_CALLING_MACRO = re.compile(r"(?:\.|->|::)\s*[A-Z]\w*\(")
_GENERIC = re.compile(r"(?:typename|class)[ .]+(\w+)")
_DEFINITION = re.compile(r"\b([A-Z]\w*+)\((?=[^;{}]{0,400}+\{)")
_HANDS_ON_TWO = re.compile(r"(?:\.|->|::)(\w+)\((\w+), *(\w+)\)")
_MACRO_USE = re.compile(r"([A-Z][A-Z_0-9]+)\((.*)\);", re.DOTALL)
_LONGEST_INITIAL = 60
_FRAMES_PER_LEVEL = 6
_encode = msgspec.msgpack.Encoder().encode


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
        tuple(reader.registrars),
        tuple(reader.macro_uses),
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
        self.registrars: list[f.Registrar] = []
        self.macro_uses: list[f.MacroUse] = []
        self._namesakes: Counter[str] = Counter()

    def _key(self, scope: str, name: str) -> int:
        qualified = f"{scope}::{name}"
        self._namesakes[qualified] += 1
        return zlib.crc32(f"{qualified}#{self._namesakes[qualified]}".encode())

    def _text(self, node: Node | None) -> str:
        return "" if node is None else self._code[node.start_byte : node.end_byte]

    def members(self, parent: Node, scope: str, local: bool, public: bool | None = None) -> None:
        """Read a namespace's contents, or a class's if `public` says how they start."""
        for node in parent.named_children:
            kind, field = node.type, node.child_by_field_name
            if kind == "function_definition":
                self._function(node, field("declarator"), scope, local, public is not None)
            elif kind in ("declaration", "expression_statement") and self._is_macro_use(
                node, scope
            ):
                continue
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
                self._function_macro(node)
            elif kind == "preproc_def":
                self._string_macro(node)
            else:
                self._type(node, scope, local)

    def _function_macro(self, node: Node) -> None:
        field = node.child_by_field_name
        name, text = self._text(field("name")), self._text(field("value"))
        if _CALLING_MACRO.search(text):
            self.macros.append(name)
        parameters = re.findall(r"\w+", self._text(field("parameters")))
        for method, key, function in _HANDS_ON_TWO.findall(text):
            if key in parameters and function in parameters:
                places = parameters.index(key), parameters.index(function)
                self.registrars.append(f.Registrar(name, method, *places))

    def _is_macro_use(self, node: Node, scope: str) -> bool:
        use = _MACRO_USE.fullmatch(self._code, node.start_byte, node.end_byte)
        if use is not None:
            arguments = tuple(word.strip("(&)") for word in split_arguments(use[2]))
            self.macro_uses.append(f.MacroUse(use[1], scope, arguments))
        return use is not None

    def _string_macro(self, node: Node) -> None:
        value = self._text(node.child_by_field_name("value")).strip()
        if value.count('"') == 2 and value[0] == value[-1] == '"':
            name, line = self._text(node.child_by_field_name("name")), node.start_point[0] + 1
            body = _encode(ast.Body(ast.Block([ast.Return(ast.Literal(value[1:-1]), 0)]), [], []))
            key = self._key("", name)
            self.variables.append(
                f.VariableFacts("", name, line, "const string", True, body=body, key=key)
            )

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
            is_open = node.children[1].type not in ("class", "struct")
            self.types.append(f.TypeFacts(scope, name, line, "enum", (), members, local, is_open))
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
                    key=0 if value is None else self._key(owner, short),
                )
            )

    def _initialiser(self, type_text: str, value: Node | None, scope: str, line: int) -> bytes:
        if value is None:
            return b""
        reader = self._body_reader([""], scope, line)  # a table is given the key to look up
        code = reader.initialiser(type_text, value, value)
        return _encode(reader.body([ast.Return(code, 0)]))

    def _prefix(self, node: Node) -> str:
        """The specifiers in front of a declaration's type."""
        first = node.child_by_field_name("type") or node.child_by_field_name("declarator") or node
        return self._code[node.start_byte : first.start_byte]

    def _body_reader(self, parameters: list[str], scope: str, line: int) -> BodyReader:
        return BodyReader(
            self._code, line - 1, parameters, lambda node: self._type(node, scope, True)
        )

    def _function(
        self, node: Node, declarator: Node | None, scope: str, local: bool, in_class: bool
    ) -> None:
        signature, marks = unwrap(declarator)
        if signature is None or signature.type != "function_declarator":
            return
        name_node, listed, *rest = signature.named_children
        owner, _, name = _join(scope, plain_name(self._text(name_node))).rpartition("::")
        parameters = self._parameters(listed, node)
        template = self._template(node)
        if len(parameters) == 1 and parameters[0].type == "void":
            parameters = ()
        returns = written_type(self._code, node) + marks
        if rest and rest[-1].type == "trailing_return_type":
            returns = self._text(rest[-1]).removeprefix("->")
        body, line, last = b"", name_node.start_point[0] + 1, node.end_point[0] + 1
        if (block := node.child_by_field_name("body")) is not None:
            reader = self._body_reader([p.name for p in (*parameters, *template)], owner, line)
            before = block.prev_named_sibling
            first = [reader.read(before)] if before and before.type.endswith("_list") else []
            body = _encode(reader.body(first + reader.block(block).statements, last - line))
        elif node.type == "function_definition" or self._text(node).endswith("= 0;"):
            names = [
                p.name for p in (*parameters, *template)
            ]  # = default, = delete, or pure virtual
            body = _encode(ast.Body(ast.Block([]), names, []))
        prefix, suffix = self._prefix(node), self._code[listed.end_byte : signature.end_byte]
        self.functions.append(
            f.FunctionFacts(
                owner,
                name,
                line,
                returns,
                parameters,
                is_const="const" in suffix,
                is_virtual="virtual" in prefix or "override" in suffix,
                file_local=local or ("static" in prefix and not in_class),
                body=body,
                first=node.start_point[0] + 1,
                last=last,
                key=self._key(owner, name) if body else 0,
                template=template,
            )
        )

    def _parameters(self, listed: Node, function: Node) -> tuple[f.Parameter, ...]:
        """A template's own type names become `auto`, since they hide classes of those names."""
        parameters = tuple(map(self._parameter, listed.named_children))
        before = function.prev_named_sibling
        if before is None or before.type != "template_parameter_list":
            return parameters
        if not (names := "|".join(_GENERIC.findall(self._text(before)))):
            return parameters
        own = re.compile(rf"(?<![\w:])(?:{names})\b(?!::)")
        return tuple(msgspec.structs.replace(p, type=own.sub("auto", p.type)) for p in parameters)

    def _template(self, function: Node) -> tuple[f.Parameter, ...]:
        """Empty unless some parameter is a value."""
        listed = function.prev_named_sibling
        if listed is None or listed.type != "template_parameter_list":
            return ()
        found = tuple(
            self._parameter(node) if "type_parameter" not in node.type else f.Parameter("", "")
            for node in listed.named_children
        )
        return found if any(parameter.name for parameter in found) else ()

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
        text = self._text(node)
        if node.type == "qualified_identifier":
            return plain_name(text)
        known: dict[str, bool | str] = {"true": True, "false": False, EMPTY_BRACES: "{}"}
        return known.get(text)
