"""Small questions about syntax nodes."""

from collections.abc import Iterator

from tree_sitter import Node as Node

NAMES = frozenset({"identifier", "field_identifier", "type_identifier", "namespace_identifier"})
_TEMPLATES = frozenset({"template_type", "template_function", "template_method"})
_DECLARED = NAMES | _TEMPLATES | {"qualified_identifier", "destructor_name", "operator_name"}
_QUOTED_CHARACTERS = 60


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def one_line(node: Node) -> str:
    return " ".join(text(node).split())


def quoted(node: Node) -> str:
    """The start of a node's code, for a message."""
    code = one_line(node)
    return f"`{code if len(code) <= _QUOTED_CHARACTERS else code[:_QUOTED_CHARACTERS] + '...'}`"


def line(node: Node) -> int:
    return node.start_point[0] + 1


def field(node: Node | None, name: str) -> Node | None:
    return node.child_by_field_name(name) if node else None


def parts(node: Node | None) -> list[Node]:
    return node.named_children if node else []


def child(node: Node | None, kind: str) -> Node | None:
    return next((part for part in parts(node) if part.type == kind), None)


def path(node: Node | None) -> tuple[str, ...]:
    """The components of a name, without template arguments: `a::B<int>::c` gives a, B, c."""
    found: tuple[str, ...] = ()
    while node is not None:
        kind = node.type
        if kind == "qualified_identifier":
            found += path(node.child_by_field_name("scope"))
        elif kind not in _TEMPLATES and kind != "type_descriptor":
            written = text(node)
            if kind in NAMES:
                return (*found, written)
            return (*found, *(word.strip() for word in written.split("::")))
        node = node.child_by_field_name("type" if kind == "type_descriptor" else "name")
    return found


def layers(declarator: Node | None) -> Iterator[Node]:
    """A declarator and those inside it, down to the declared name."""
    while declarator is not None:
        yield declarator
        if declarator.type in _DECLARED or declarator.type == "structured_binding_declarator":
            return
        declarator = field(declarator, "declarator") or next(iter(parts(declarator)), None)


def layer(declarator: Node | None, kind: str) -> Node | None:
    return next((found for found in layers(declarator) if found.type == kind), None)


def declared_name(declarator: Node | None) -> tuple[str, ...]:
    return next((path(found) for found in layers(declarator) if found.type in _DECLARED), ())


def parameters(declarator: Node | None) -> list[Node]:
    listed = next(filter(None, (field(found, "parameters") for found in layers(declarator))), None)
    return [parameter for parameter in parts(listed) if text(parameter) != "void"]


def has_word(declaration: Node, *words: str) -> bool:
    """Whether a declaration has one of these specifiers, such as `const`."""
    return any(
        part.type in ("type_qualifier", "storage_class_specifier") and text(part) in words
        for part in parts(declaration)
    )


def callee(call: Node) -> str:
    """The last component of what a call names."""
    function = field(call, "function")
    if function is not None and function.type == "field_expression":
        function = field(function, "field")
    return "".join(path(function)[-1:])


def descendants(node: Node | None, *kinds: str) -> Iterator[Node]:
    """The nodes of these kinds in a piece of code, itself included, in source order.

    For a few functions this is quicker than to compile a query.
    """
    pending = [node] if node else []
    while pending:
        found = pending.pop()
        if found.type in kinds:
            yield found
        pending += reversed(found.named_children)


def ancestors(node: Node) -> Iterator[Node]:
    while (parent := node.parent) is not None:
        yield (node := parent)


def first_error(node: Node) -> Node:
    """The innermost start of the first syntax error in a node that has one."""
    while inner := next((part for part in node.children if part.has_error), None):
        node = inner
    return node
