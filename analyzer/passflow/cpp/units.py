"""One parsed file, and an index of what it defines."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import Literal

from msgspec import Struct
from tree_sitter import Node

from passflow import limits
from passflow.cpp import syntax
from passflow.cpp.nesting import too_deep
from passflow.cpp.parsing import parse
from passflow.cpp.preprocess import COMMENT, DEFINE, LITERAL, code_only, live_source
from passflow.cpp.syntax import field, parts
from passflow.model import Place, Unresolved, message

Kind = Literal["function", "prototype", "variable", "class", "enum", "enumerator", "alias"]
Scope = tuple[str, ...]

_DIRECTIVE = r"#[ \t]*(?:define|undef|include|pragma|error|warning|line)\b"
_NOISE = re.compile(
    rf"{COMMENT}|{LITERAL}|{_DIRECTIVE}(?:{COMMENT}|\\\n|\"[^\"\n]*\"|[^\n])*+|\\\n", re.DOTALL
)
_INCLUDE = re.compile(r"#\s*include\b")
# A declaration like `Status Step(Function& f) const;`. Without them a header parses twice as fast.
_TYPE = r"[\w:]++(?:<[\w:<>,*& ]*>)?"
_PLAIN_METHOD = re.compile(
    rf"\n[ \t]++(?:static |inline |const )*+(?!return|else|throw|new|explicit){_TYPE}[ &*]++"
    r"(\w++)\(\s*+"
    rf"(?:(?:const )?{_TYPE}(?:[&*]++ | [&*]*+)\w[^;(){{}}=]{{0,2000}}+)?\)(?: const| override)*+;"
)
_BRACKET = re.compile(r"[{}()]")
_TRANSPARENT = frozenset({"template_declaration", "linkage_specification", "declaration_list"})

# An #include inside a list or a function brings in code. This name makes it show as unresolved.
_INCLUDED = "INCLUDED_FILE"


class Definition(Struct, frozen=True, eq=False):
    kind: Kind
    name: str
    scope: Scope
    """The namespaces and classes around it."""
    unit: "Unit"
    node: Node
    declarator: Node | None = None
    in_class: bool = False

    @property
    def place(self) -> Place:
        return self.unit.place(self.node)

    @property
    def full_name(self) -> Scope:
        return (*self.scope, self.name)

    @property
    def is_constructor(self) -> bool:
        return self.kind in ("function", "prototype") and self.scope[-1:] == (self.name,)


class Unit:
    """A file without its comments, directives and dead code."""

    def __init__(self, path: str, text: str, only_method: str | None = None) -> None:
        """With `only_method`, other methods that are merely declared may be left out."""
        self.path = path
        self.live = live_source(text)
        self.macros: dict[str, str] = {}
        self.code = _NOISE.sub(self._without_noise, self.live.text)
        if only_method is not None:
            self.code = _PLAIN_METHOD.sub(
                lambda found: found[0] if found[1] == only_method else "\n" * found[0].count("\n"),
                self.code,
            )
        self.root = parse(self.code.encode())
        self.loose: list[tuple[Scope, Node]] = []
        """Statements outside any function, and code that did not parse."""
        self._members: dict[Node, list[Definition]] = {}
        self._by_name: dict[str, list[Definition]] = {}
        self.definitions = list(self._index(parts(self.root), (), in_class=False))

    def place(self, node: Node) -> Place:
        return Place(self.path, node.start_point[0] + 1)

    def named(self, name: str) -> list[Definition]:
        if name not in self._by_name:
            self._by_name[name] = [found for found in self.everything(name) if found.name == name]
        return self._by_name[name]

    def members(self, owner: Definition, word: str = "") -> list[Definition]:
        """What a class and those nested in it define; with `word`, only in code that has it."""
        needle, found = word.encode(), []
        body = field(owner.node, "body")
        for node in parts(body) if body and needle in (body.text or b"") else ():
            if needle in (node.text or b""):
                if node not in self._members:
                    self._members[node] = list(self._index([node], owner.full_name, in_class=True))
                found += self._members[node]
        nested = [inner for inner in found if inner.kind == "class"]
        return found + [member for inner in nested for member in self.members(inner, word)]

    def everything(self, word: str = "") -> list[Definition]:
        owners = (found for found in self.definitions if found.kind == "class")
        return self.definitions + [m for owner in owners for m in self.members(owner, word)]

    def syntax_error(self, node: Node) -> Unresolved:
        return Unresolved(message("cpp.gap.syntax_error"), self.place(syntax.first_error(node)))

    def errors_outside_functions(self) -> list[Unresolved]:
        """Each may have swallowed a definition. Those in parameter lists are mostly not real."""
        nodes = [node for _, node in self.loose]
        nodes += [
            found.node
            for found in self.definitions
            if found.kind in ("variable", "function")
            and not syntax.layer(found.declarator, "function_declarator")
        ]
        return [self.syntax_error(node) for node in nodes if node.has_error]

    @cached_property
    def damage(self) -> list[Unresolved]:
        """Signs that the file is cut off or broken, so that any part of it may be misread."""
        found = [Unresolved(what, Place(self.path, line)) for line, what in self.live.doubts]
        brackets = _BRACKET.findall(code_only(self.code))
        depths = list(accumulate((1 if b in "{(" else -1 for b in brackets), initial=0))
        if max(depths) > limits.NESTING:
            raise too_deep(self.path)
        if depths[-1] or min(depths) < 0:
            end = Place(self.path, self.code.rstrip().count("\n") + 1)
            found.append(Unresolved(message("cpp.gap.unpaired_brackets"), end))
        return found

    def _without_noise(self, found: re.Match[str]) -> str:
        code = found[0]
        if code[0] in "\"'":
            return code
        kept = " "
        if defined := DEFINE.match(code):
            self.macros[defined[1]] = self.macros.get(defined[1], "") + code_only(defined[2])
        elif _INCLUDE.match(code) and not re.search(r'<|\.h(pp)?"', code):
            kept = _stand_in_for_include(found.string[max(0, found.start() - 4000) : found.start()])
        return kept + "\n" * code.count("\n")

    def _index(self, nodes: list[Node], scope: Scope, in_class: bool) -> Iterator[Definition]:
        for node in nodes:
            kind = node.type
            if kind == "namespace_definition":
                inner = scope + syntax.path(field(node, "name"))
                yield from self._index(parts(field(node, "body")), inner, in_class)
            elif kind in _TRANSPARENT:
                yield from self._index(parts(node), scope, in_class)
            elif kind == "function_definition":
                yield from self._named("function", node, field(node, "declarator"), scope, in_class)
            elif kind in ("declaration", "field_declaration", "type_definition"):
                yield from self._type(field(node, "type"), scope, in_class)
                for declarator in node.children_by_field_name("declarator"):
                    what: Kind = "alias" if kind == "type_definition" else "variable"
                    if syntax.layer(declarator, "function_declarator"):
                        what = "prototype"
                    yield from self._named(what, node, declarator, scope, in_class)
            elif kind == "alias_declaration":
                yield from self._named("alias", node, field(node, "name"), scope, in_class)
            elif kind == "expression_statement":
                self.loose.append((scope, node))
            elif kind == "ERROR":
                self.loose.append((scope, node))
                yield from self._index(parts(node), scope, in_class)
            else:
                yield from self._type(node, scope, in_class)

    def _type(self, node: Node | None, scope: Scope, in_class: bool) -> Iterator[Definition]:
        if node is None or (body := field(node, "body")) is None:
            return
        name = field(node, "name")
        if node.type in ("class_specifier", "struct_specifier"):
            yield from self._named("class", node, name, scope, in_class)
        elif node.type == "enum_specifier":
            yield from self._named("enum", node, name, scope, in_class)
            inner = scope + syntax.path(name)
            for member in parts(body):
                yield from self._named("enumerator", member, field(member, "name"), inner, False)

    def _named(
        self, kind: Kind, node: Node, declarator: Node | None, scope: Scope, in_class: bool
    ) -> Iterator[Definition]:
        if name := syntax.declared_name(declarator):
            yield Definition(kind, name[-1], scope + name[:-1], self, node, declarator, in_class)


def _stand_in_for_include(before: str) -> str:
    before = code_only(before).rstrip()
    in_list = before.endswith(",") or re.search(r"[=({,]\s*\{$|return\s*\{$", before)
    return f"{_INCLUDED}," if in_list else f"{_INCLUDED};"
