"""A file's definitions and the names that they use, from its tokens alone.

It is for code of which only the names matter, such as tests, whose macros mislead a parser.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from passflow.cpp.preprocess import NOT_CODE_OR_DIRECTIVE, live_source

_QUOTED_NAME = re.compile(r'"\w+"')
_BRACE = re.compile(r"[{}]")
_TRANSPARENT = re.compile(r"\b(?:namespace\b[\w:\s]*|extern\s*\"C\"\s*)$")
_NAME = re.compile(r'(?<![\w"])(?=[A-Z"])(?:"(\w++)"|(\w++)(\s*+\()?)')
_BEFORE = re.compile(r"(\.|>-|::)(\w*+)")  # for text that is read backwards
_DECLARED = re.compile(r"(?<!\w)([A-Z]\w*+)[>&* ]++([a-zA-Z]\w*+)\s*+[;({=,)]")
_MADE = re.compile(r"(\w+) ?= ?(?:new |std::make_\w+<)(?:\w+::)*+(\w+)")
_LONGEST_HEAD = 2000


class Block(NamedTuple):
    """A function, class or initializer: the code before its braces, and that within them."""

    head: str
    body: str
    line: int
    """That of the opening brace."""

    @property
    def head_line(self) -> int:
        return self.line - self.head.count("\n")


class Name(NamedTuple):
    kind: Literal["call", "string", "other"]
    text: str
    scope: str = ""
    """The `A` of `A::text`."""
    receiver: str = ""
    """The `a` of `a.text` and `a->text`."""


def plain_code(text: str) -> str:
    """Live code without comments, directives and literals, but for strings that are one word."""

    def kept(found: re.Match[str]) -> str:
        code = found[0]
        return code if _QUOTED_NAME.fullmatch(code) else "\n" * code.count("\n") or " "

    return NOT_CODE_OR_DIRECTIVE.sub(kept, live_source(text).text)


def blocks(code: str, line: int = 1) -> Iterator[Block]:
    """The outermost blocks of plain code that starts on `line`. Namespaces are looked through."""
    depth, start, counted, head = 0, 0, 0, ""
    for brace in _BRACE.finditer(code):
        at = brace.start()
        if depth:
            depth += 1 if brace[0] == "{" else -1
            if depth:
                continue
            line += code.count("\n", counted, start)
            counted = start
            yield Block(head, code[start:at], line)
        elif brace[0] == "{":
            head = code[max(start, at - _LONGEST_HEAD) : at].rpartition(";")[2].lstrip()
            depth = 0 if _TRANSPARENT.search(head) else 1
        start = at + 1


def first_uses(code: str, line: int) -> dict[Name, int]:
    """The first line of each string, and of each name that starts with a capital."""
    found: dict[Name, int] = {}
    counted = 0
    for token in _NAME.finditer(code):
        start, (string, text, call) = token.start(), token.groups()
        line += code.count("\n", counted, start)
        counted = start
        scope = receiver = ""
        if code[start - 1] in ".>:" and (
            before := _BEFORE.match(code[max(0, start - 99) : start][::-1])
        ):
            scope, receiver = (before[2][::-1], "") if before[1] == "::" else ("", before[2][::-1])
        name = Name(
            "string" if string else "call" if call else "other", string or text, scope, receiver
        )
        found.setdefault(name, line)
    return found


def variable_types(code: str) -> set[tuple[str, str]]:
    """(variable, class) wherever a declaration names the class, perhaps in a smart pointer."""
    made = _MADE.findall(code) if "make_" in code or "new " in code else ()
    return {*((name, kind) for kind, name in _DECLARED.findall(code)), *made}
