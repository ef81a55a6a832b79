"""Names and types as a declaration writes them. `code` is ASCII, so that offsets index it."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node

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


def unwrap(declarator: "Node | None") -> "tuple[Node | None, str]":
    """What a declarator declares, and the `*`, `&` and `[]` that it adds to the type."""
    marks = ""
    while declarator is not None and (kind := declarator.type) in _WRAPPERS:
        marks += _WRAPPERS[kind]
        inner = declarator.child_by_field_name("declarator")
        if inner is None and not kind.endswith(("pointer_declarator", "array_declarator")):
            inner = declarator.named_child(0) if declarator.named_child_count else None
        declarator = inner
    return declarator, marks


def written_type(code: str, declaration: "Node") -> str:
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


def split_arguments(text: str) -> list[str]:
    """A list's items, without spaces. Commas inside any brackets do not divide them."""
    items, depth = [""], 0
    for char in text:
        depth += (char in "<(") - (char in ">)")
        if char == "," and not depth:
            items.append("")
        elif not char.isspace():
            items[-1] += char
    return items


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
