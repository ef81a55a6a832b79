"""Where C++ reads options outside the passes, and the members and fields that receive them."""

import re
from collections.abc import Iterator, Mapping
from itertools import takewhile
from typing import NamedTuple

from passflow.cpp import syntax
from passflow.cpp.parsing import matches
from passflow.cpp.syntax import Node, field, parts
from passflow.cpp.units import Definition, Unit
from passflow.knowledge import options as known
from passflow.model import Place
from passflow.source.tree import Tree

_GETTER = re.compile(known.GETTER)


class OptionReads(NamedTuple):
    constants: dict[str, str]
    """The key that each constant holds."""
    members: dict[str, tuple[str, Place]]
    """By dotted key, the member of the option struct that is assigned the value, and where."""
    fields: dict[str, list[str]]
    """By dotted key, the fields of a new operation that are filled from it, as `Class::field`."""
    file_sections: dict[str, Place]
    """The sections that a getter reads from the configuration file itself."""

    def from_file(self, key: str) -> Place | None:
        return self.file_sections.get(key.rpartition(".")[0])


def read_option_reads(tree: Tree) -> OptionReads:
    def unit(path: str) -> Unit:
        return Unit(path, tree.text(path) or "")

    found = OptionReads({}, {}, {}, {})
    for header in map(unit, known.KEY_HEADERS):
        for match in matches("options", header.root):
            if "constant" in match:
                name = "".join(syntax.declared_name(match["constant"])[-1:])
                found.constants[name] = _characters(match["key"])
            elif "path" in match and header.path == known.FILE_GETTERS:
                literals = takewhile(lambda n: n.type == "string_literal", parts(match["path"]))
                section = ".".join(map(_characters, literals))
                found.file_sections.setdefault(section, header.place(match["path"]))

    for function, key, use in _uses(unit(known.LOADER), found.constants):
        if member := _member_assigned(function, use):
            place = function.unit.place(member)
            found.members.setdefault(key, (syntax.text(field(member, "field")), place))

    operation = unit(known.OPERATION_HEADER)
    for builder in map(unit, known.OPERATION_BUILDERS):
        for _, key, use in _uses(builder, found.constants):
            fields = [*found.fields.get(key, ()), *_fields_filled(operation, use)]
            found.fields[key] = list(dict.fromkeys(fields))
    return found


def _captured(node: Node, capture: str) -> list[Node]:
    return [match[capture] for match in matches("options", node) if capture in match]


def _characters(literal: Node) -> str:
    return "".join(map(syntax.text, parts(literal)))


def _uses(unit: Unit, constants: Mapping[str, str]) -> Iterator[tuple[Definition, str, Node]]:
    """Each expression that is an option's value: the getter's call, or a local that holds it."""
    for function in unit.definitions:
        if function.kind != "function" or not _GETTER.search(syntax.text(function.node)):
            continue
        for call in _captured(function.node, "call"):
            if key := _key_read(call, constants):
                value = _outermost(call)
                yield from ((function, key, use) for use in _local_uses(value) or [value])


def _key_read(call: Node, constants: Mapping[str, str]) -> str:
    """The dotted key of the option that a call reads, if it reads one."""
    getter, given = _GETTER.fullmatch(syntax.callee(call)), parts(field(call, "arguments"))
    if not getter or not given:
        return ""
    if given[0].type == "string_literal":
        name = _characters(given[0])
    else:
        name = constants.get(syntax.path(given[0])[-1], "")
    return f"{getter[1].lower()}.{name}" if name and getter[1] else name


def _outermost(value: Node) -> Node:
    """An expression with the parentheses and casts around it."""
    while (parent := value.parent) is not None:
        if parent.type in ("parenthesized_expression", "cast_expression"):
            value = parent
        elif parent.parent is not None and syntax.callee(parent.parent).endswith("_cast"):
            value = parent.parent
        else:
            break
    return value


def _local_uses(value: Node) -> list[Node]:
    """If `value` initializes a local variable, the later mentions of that."""
    declarator = value.parent
    if declarator is None or declarator.type != "init_declarator" or declarator.parent is None:
        return []
    name = syntax.declared_name(declarator)
    return [
        _outermost(mention)
        for mention in syntax.descendants(declarator.parent.parent, "identifier")
        if mention.start_byte > declarator.end_byte and (syntax.text(mention),) == name
    ]


def _member_assigned(function: Definition, value: Node) -> Node | None:
    """`configs.member`, if `value` is assigned to that unchanged and `configs` is the struct."""
    target = field(value.parent, "left")
    if target is None or target.type != "field_expression":
        return None
    if syntax.text(field(value.parent, "operator")) != "=":
        return None
    owner = field(target, "argument")
    name = syntax.text(field(owner, "field") or owner)
    # A local may have any name; then its declaration names the struct, or a member of that type.
    variables = syntax.descendants(function.node, "parameter_declaration", "declaration")
    declared = (v for v in variables if syntax.declared_name(field(v, "declarator")) == (name,))
    written = " ".join((name, *map(syntax.text, declared)))
    return target if known.STRUCT.lower() in written.lower() else None


def _fields_filled(header: Unit, value: Node) -> list[str]:
    """What the inline functions that are given `value` assign; of a struct, only its parts."""
    assigned: list[Definition] = []
    for arguments in takewhile(lambda n: "statement" not in n.type, syntax.ancestors(value)):
        if arguments.type == "argument_list" and arguments.parent is not None:
            for function in header.named(syntax.callee(arguments.parent)):
                for target in _captured(function.node, "target"):
                    named = header.named(syntax.text(field(target, "field") or target))
                    assigned += [d for d in named if d.kind == "variable" and d.in_class][:1]
    owners = {found.scope[-1] for found in assigned}
    return [
        "::".join(found.full_name[-2:])
        for found in assigned
        if owners.isdisjoint(syntax.path(field(found.node, "type"))[-1:])
    ]
