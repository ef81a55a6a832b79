"""The sets, tables, switches and conditions that name opcodes, as they are written."""

import functools
import re
from collections import Counter
from collections.abc import Iterator
from posixpath import splitext

from msgspec import structs

from passflow.cpp.tokens import Tokens
from passflow.knowledge import flow, layout
from passflow.model import Place
from passflow.model.opcode_group import GroupKind, OpcodeGroup
from passflow.source.cache import Cache
from passflow.source.tree import Tree

_OPCODE = re.compile(rf"\b(?:\w+::)*?({flow.OPCODE_ENUM}::\w+)")
_CASE = re.compile(r"\bcase\s*$")
_COMPARED_TO = re.compile(r"[=!]=\s*$")
_COMPARED = re.compile(r"\s*[=!]=")
_REGISTERS = re.compile(r"\s*(?:[\w:.>()-]*?)(\w*regist\w*)\s*\(", re.IGNORECASE)
_BLOCK = re.compile(
    r"(?:^|[):]|\b(?:else|do|try|const|override|noexcept|mutable)|\)\s*->[\w\s:<>&*]+)\s*$"
    r"|\b(?:namespace|class|struct|enum)\b[^=()]*$"
)
_VARIABLE = re.compile(r"(\w++)\s*+(?:\[\w*\]\s*)?(?:=\s*(?:[\w:]+<[^=;]*>)?|\()?\s*$")
_NEAR = 200


def read_opcode_groups(tree: Tree, cache: Cache) -> tuple[OpcodeGroup, ...]:
    files = tree.files(layout.SOURCES, layout.CPP_SUFFIXES)

    def read() -> tuple[OpcodeGroup, ...]:
        texts = {file: tree.text(file) or "" for file in files}
        tokens = functools.cache(lambda file: Tokens(texts[file]))
        naming = (file for file in files if f"{flow.OPCODE_ENUM}::" in texts[file])
        groups = [group for file in naming for group in groups_in(file, tokens(file))]
        names = Counter(group.name for group in groups)

        def uses(group: OpcodeGroup) -> Iterator[Place]:
            home, word = group.source.file, re.compile(rf"\b{group.name}\b")
            is_shared = home.endswith(layout.CPP_HEADERS) and names[group.name] == 1
            for file in files:
                is_near = is_shared or splitext(file)[0] == splitext(home)[0]
                if is_near and group.name in texts[file]:
                    lines = (tokens(file).line(m.start()) for m in word.finditer(tokens(file).code))
                    yield from (Place(file, line) for line in dict.fromkeys(lines))

        return tuple(
            structs.replace(g, uses=tuple(place for place in uses(g) if place != g.source))
            if g.name and g.kind != "registry"
            else g
            for g in groups
        )

    return cache.memo("opcode-groups", tree.fingerprint(files), tuple[OpcodeGroup, ...], read)


def groups_in(file: str, tokens: Tokens) -> Iterator[OpcodeGroup]:
    groups: dict[tuple[GroupKind, int, str], dict[str, int]] = {}
    for found in _OPCODE.finditer(tokens.code):
        if key := _group_of(tokens, *found.span()):
            groups.setdefault(key, {}).setdefault(found[1], tokens.line(found.start()))
    for (kind, start, name), lines in groups.items():
        line = tokens.line(start) if kind in ("set", "table", "switch") else min(lines.values())
        yield OpcodeGroup(kind, Place(file, line), name, lines)


def _group_of(tokens: Tokens, start: int, end: int) -> tuple[GroupKind, int, str] | None:
    """Its kind, where it starts, and its name. None for an opcode that is only passed on."""
    code, statement = tokens.code, tokens.statement_start(start)
    before, brace = code[max(statement, start - _NEAR) : start], tokens.opening(start)
    if _CASE.search(before) and brace is not None:
        return "switch", brace, ""
    if _COMPARED_TO.search(before) or _COMPARED.match(code, end):
        return "condition", statement, ""
    lists = []
    while brace is not None and not _is_block(tokens, brace):
        lists.append(brace)
        brace = tokens.opening(brace)
    head = tokens.statement_start(lists[-1]) if lists else statement
    if call := _REGISTERS.match(code, head, start):
        return "registry", 0, call[1]
    if not lists:
        return None
    variable = _VARIABLE.search(code[head : lists[-1]][-_NEAR:])
    name = variable[1] if variable and variable[1] != "return" else ""
    return "table" if lists[1:] else "set", lists[-1], name


def _is_block(tokens: Tokens, brace: int) -> bool:
    """Whether it opens statements or declarations, and no list."""
    start = tokens.statement_start(brace)
    head = tokens.code[start:brace].strip()[-_NEAR:]
    if not head and tokens.code[start - 1 : start] == "{":
        return _is_block(tokens, start - 1) if start > 1 else True
    return bool(_BLOCK.search(head))
