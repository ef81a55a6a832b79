"""Small readings of C++ syntax that declarations and bodies share."""

import re

from tree_sitter import Node

from passflow.cpp.preprocess import COMMENT, LITERAL, live_source
from passflow.knowledge.flow import LOG_MACRO

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
# Every alternative starts with a plain character, which lets the search skip to the next such one.
_NOISE = re.compile(
    rf"{COMMENT}|{LITERAL}"
    rf"|\n(?<!\\\n){LOG_MACRO}\("  # not in a macro's text, which would then end early
    rf"""(?:[^;"'{{}}\n]++|{_STRING}|\n(?!{LOG_MACRO}))*+(?=;)"""
    r"|\n#[ \t]*(?:(?:include|pragma|undef)[^\n]*|define +\w+ *(?=\n|//))"
    r"|\n[A-Z][A-Z_0-9]++\([^;{}()\n]*+\)(?= *\n\s*+[#\w}])"  # a macro that declares
    r"|\[\[\w+\]\]",
    re.DOTALL,
)
_TYPENAME_CALL = re.compile(r"typename (?=[\w:]+\()")
# The grammar has no braces as a default argument.
_EMPTY_DEFAULT = re.compile(r"= ?\{\}(?=\s*[,)])")
# Nor has it GNU's named variadic parameter, `#define F(args...)`.
_NAMED_DOTS = re.compile(r"(#define \w+\([\w, ]*\w)\.\.\.")
_WRAPPERS = {
    "pointer_declarator": "*",
    "abstract_pointer_declarator": "*",
    "reference_declarator": "&",
    "abstract_reference_declarator": "&",
    "array_declarator": "[]",
    "parenthesized_declarator": "",
    "attributed_declarator": "",
    "variadic_declarator": "",
}


def bare_code(text: str) -> str:
    """Live code in ASCII, without comments and logging. Every line keeps its number.

    In ASCII a node's byte offsets index the text too, which is faster than decoding each node.
    """
    # Indentation is a fifth of the text, and the parser is slow to skip it.
    code = "\n".join([line.lstrip(" \t") for line in live_source(text).text.split("\n")])
    code = _TYPENAME_CALL.sub(" ", _NOISE.sub(_keep_lines, code))
    code = _NAMED_DOTS.sub(r"\1", _EMPTY_DEFAULT.sub("= 0", code))
    return code if code.isascii() else code.encode("ascii", "replace").decode()


def _keep_lines(found: re.Match[str]) -> str:
    text = found[0]
    return text if text[0] in "\"'" else "\n" * text.count("\n") or " "


def unwrap(declarator: Node | None) -> tuple[Node | None, str]:
    """What a declarator declares, and the `*`, `&` and `[]` that it adds to the type."""
    marks = ""
    while declarator is not None and (kind := declarator.type) in _WRAPPERS:
        marks += _WRAPPERS[kind]
        inner = declarator.child_by_field_name("declarator")
        if inner is None and not kind.endswith(("pointer_declarator", "array_declarator")):
            inner = declarator.named_child(0) if declarator.named_child_count else None
        declarator = inner
    return declarator, marks


def written_type(code: str, declaration: Node) -> str:
    """A declaration's type without its declarator, after `const ` if it is constant."""
    node = declaration.child_by_field_name("type")
    if node is None:
        return ""
    start = node.start_byte
    if node.type.endswith("_specifier") and (name := node.child_by_field_name("name")):
        text = code[name.start_byte : name.end_byte]
    else:
        text = code[start : node.end_byte]
    return f"const {text}" if "const" in code[declaration.start_byte : start] else text


def plain_name(text: str) -> str:
    """A possibly qualified name without spaces and template arguments."""
    if "<" in text and "operator" not in text:
        depth, kept = 0, []
        for char in text:
            depth += char == "<"
            if not depth:
                kept.append(char)
            depth -= char == ">"
        text = "".join(kept).replace("template ", "")
    return "".join(text.split())
