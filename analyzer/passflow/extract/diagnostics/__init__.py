"""All that a tree can print, and its error codes with their troubleshooting entries."""

import re
from collections.abc import Iterator, Mapping

from msgspec import structs

from passflow.cpp.tokens import Tokens
from passflow.extract.diagnostics.log_statements import read_log_statements
from passflow.extract.diagnostics.troubleshooting import read_advice
from passflow.knowledge import diagnostics as known
from passflow.knowledge import layout, prose
from passflow.model import Place
from passflow.model.diagnostics import Diagnostics, ErrorCode
from passflow.source.cache import Cache
from passflow.source.tree import Tree

_ENUM = re.compile(r"\benum\s+(?:class\s+|struct\s+)?(\w+)[\w\s:]*\{([^{}]*)\}")
_NUMBER = r"(0[xX][0-9A-Fa-f]{1,16}|[1-9]\d{0,18}|0)[uUlL]*"
_MEMBER = re.compile(r"(\w+)\s*(?:=([^,]+))?")
_ADDEND = re.compile(rf"\s*(?:{_NUMBER}|(?:[\w:<>]+\()?([\w:]+)\)?)\s*")
_CONSTANT = re.compile(rf"\bconst(?:expr)?\s[\w: ]*?(\w*ERR\w*)\s*=\s*{_NUMBER}\s*;")
_DEFINED = re.compile(rf"^#define +(\w*ERR\w*) +{_NUMBER}\s*$", re.MULTILINE)
_NAME = re.compile(r"\"[^\"\n]*\"|\b(?:\w+::)?[A-Z][A-Z_0-9]+\b(?!::)")
_MASK = 16**known.CODE_DIGITS - 1


def read_diagnostics(tree: Tree, cache: Cache) -> Diagnostics:
    folders = (layout.SOURCES, layout.PUBLIC_HEADERS)
    sources = [file for folder in folders for file in tree.files(folder, layout.CPP_SUFFIXES)]
    docs = tree.files(prose.USER_DOCS, (".md",))
    pages = [page for page in docs if re.search(known.TROUBLESHOOTING, page)]
    key = tree.fingerprint([*sources, *pages])
    return cache.memo("diagnostics", key, Diagnostics, lambda: _read(tree, sources, pages))


def _read(tree: Tree, sources: list[str], pages: list[str]) -> Diagnostics:
    files = {file: Tokens(tree.text(file) or "") for file in sources}
    codes = {
        code.name: code
        for file, tokens in files.items()
        if re.search(known.ERROR_HEADER, file)
        for code in _codes(file, tokens, tree.text(file) or "")
    }
    macros = {name: body for tokens in files.values() for name, body in tokens.macros.items()}
    defaults = _default_codes(macros, codes)
    names = {name: name for name in codes} | defaults
    advice = read_advice({page: tree.text(page) or "" for page in pages}, list(codes.values()))
    return Diagnostics(
        tuple(s for file, each in files.items() for s in read_log_statements(file, each, names)),
        tuple(
            structs.replace(
                code,
                default_of=tuple(macro for macro in defaults if defaults[macro] == name),
                advice=advice.get(name),
            )
            for name, code in codes.items()
        ),
    )


def _codes(file: str, tokens: Tokens, text: str) -> Iterator[ErrorCode]:
    def code(name: str, value: int, is_decimal: bool, at: int) -> ErrorCode:
        printed = f"{known.CODE_PREFIX}{value & _MASK:0{known.CODE_DIGITS}X}"
        is_spelt = is_decimal and len(str(value)) == known.CODE_DIGITS
        spelt = f"{known.CODE_PREFIX}{value}" if is_spelt else printed
        return ErrorCode(name, spelt, printed, Place(file, tokens.line(at)))

    values: dict[str, int] = {}
    for enum in _ENUM.finditer(tokens.code):
        value: int | None = None  # an enum that numbers nothing is no list of codes
        is_decimal = False
        for member in _MEMBER.finditer(tokens.code, *enum.span(2)):
            if member[2]:
                value, is_decimal = _sum(member[2], values), member[2].strip(" \nuU").isdigit()
            elif value is not None:
                value += 1
            if value:
                values[name := f"{enum[1]}::{member[1]}"] = value
                yield code(name, value, is_decimal, member.start())
    for found in (*_CONSTANT.finditer(tokens.code), *_DEFINED.finditer(text)):
        yield code(found[1], int(found[2], 0), found[2].isdigit(), found.start(1))


def _sum(written: str, values: Mapping[str, int]) -> int | None:
    """A value that adds numbers and earlier enumerators, which may be cast. None for others."""
    total = 0
    for addend in map(_ADDEND.fullmatch, written.split("+")):
        if not addend or not (addend[1] or addend[2] in values):
            return None
        total += int(addend[1], 0) if addend[1] else values[addend[2]]
    return total


def _default_codes(macros: Mapping[str, str], codes: Mapping[str, ErrorCode]) -> dict[str, str]:
    """For each macro, the one code that it names, itself or through other macros."""
    uses = {macro: set(_NAME.findall(body)) for macro, body in macros.items()}
    found = {}
    for macro, names in uses.items():
        seen = set(names)
        while names and not names & codes.keys():
            names = {inner for name in names for inner in uses.get(name, ())} - seen
            seen |= names
        if len(named := names & codes.keys()) == 1:
            found[macro] = named.pop()
    return found
