"""What each suite of the unit tests calls, constructs and schedules."""

import re
from collections.abc import Callable, Iterator, Mapping, Set
from pathlib import PurePosixPath
from typing import NamedTuple, TypeVar

from passflow.cpp.blocks import Block, Name, blocks, first_uses, plain_code, variable_types
from passflow.cpp.includes import include_lines
from passflow.knowledge import declared, layout
from passflow.knowledge import unit_tests as known
from passflow.model.unit_test import Suite, UnitTestFile, Use
from passflow.source.cache import Cache
from passflow.source.tree import Tree

T = TypeVar("T")

_WORD = re.compile(r"\w+")
_CAPITALISED = re.compile(r"[A-Z]\w+", re.ASCII)
_CASE = re.compile(rf"\b({known.CASE_MACRO})\s*\(\s*(\w+)\s*,\s*(\w+)[^()]*\)\s*$")
_CLASS = re.compile(r"\b(?:class|struct)\s+(\w+)(?:\s+final)?\s*(?::[^()]*)?$")
_FUNCTION = re.compile(r"(?:\b(\w++)::~?)?\b(\w++)\s*\(")
_VARIABLE = re.compile(r"\b(\w++)\s*(?:\[\w*\]\s*)?=?\s*$")


class _Code(NamedTuple):
    """A case, or a definition that cases of the same file can use."""

    names: dict[Name, int]
    variables: set[tuple[str, str]]
    words: set[str]


def index_unit_tests(tree: Tree, cache: Cache) -> dict[str, str]:
    """For each test file, its capitalised names and the stems of its headers, one a line."""
    paths = tree.files(known.FOLDER, layout.CPP_SUFFIXES)
    return {path: _read(tree, cache, "test-words", path, str, _index_words) for path in paths}


def read_unit_tests(
    tree: Tree, cache: Cache, index: Mapping[str, str], words: Set[str]
) -> dict[str, UnitTestFile]:
    """The test files that have one of `words`, or whose path is one. Few of the hundreds do."""
    found = {
        path: _read(tree, cache, "test", path, UnitTestFile, read_test_file)
        for path, has in index.items()
        if path in words or not words.isdisjoint(has.split("\n"))
    }
    return {path: facts for path, facts in found.items() if facts.suites}


def _read(
    tree: Tree, cache: Cache, kind: str, path: str, shape: type[T], reader: Callable[[str], T]
) -> T:
    return cache.memo(kind, tree.digest(path) or "", shape, lambda: reader(tree.text(path) or ""))


def _index_words(text: str) -> str:
    headers = (PurePosixPath(header).stem for header in include_lines(text))
    return "\n".join({*_CAPITALISED.findall(text), *headers})


def read_test_file(text: str) -> UnitTestFile:
    helpers: dict[str, list[_Code]] = {}
    cases: dict[tuple[str, str], list[Block]] = {}
    for block in blocks(plain_code(text)):
        if case := _CASE.search(block.head):
            macro, suite, name = case.groups()
            if not any(part.startswith(known.SKIPPED_PREFIX) for part in (suite, name)):
                cases.setdefault((suite, _pattern(macro, suite)), []).append(block)
        else:
            for helper, code in _helpers(block):
                helpers.setdefault(helper, []).append(code)
    suites = (_suite(name, pattern, found, helpers) for (name, pattern), found in cases.items())
    return UnitTestFile(include_lines(text), tuple(suites))


def _pattern(macro: str, suite: str) -> str:
    """googletest puts an instantiation's name before a suite's, and a type's index after it."""
    before = "*/" if macro.endswith("_P") else ""
    after = "/*" if macro.startswith("TYPED_") else ""
    return f"{before}{suite}{after}.*"


def _code(text: str, line: int) -> _Code:
    return _Code(first_uses(text, line), variable_types(text), set(_WORD.findall(text)))


def _helpers(block: Block, owner: str = "") -> Iterator[tuple[str, _Code]]:
    """The parts of a definition, each under the name by which a case gets there."""
    whole = f"{block.head}{{{block.body}}}"
    if not owner and (found := _CLASS.search(block.head)):
        # A case gets its fixture's bases and fields, but only the methods that it calls.
        for method in blocks(block.body, block.line):
            yield from _helpers(method, found[1])
            whole = whole.replace(f"{{{method.body}}}", "\n" * method.body.count("\n"), 1)
        fields = _code(whole, block.head_line)
        types = {name: line for name, line in fields.names.items() if name.kind != "call"}
        yield found[1], fields._replace(names=types, words={name.text for name in types})
    elif found := _FUNCTION.search(block.head):
        owner, name = found[1] or owner, found[2]
        is_automatic = name == owner or re.fullmatch(known.FIXTURE_METHODS, name)
        unnamed = whole.replace(found[0], "\n" * found[0].count("\n") + "(", 1)
        yield owner if is_automatic else name, _code(unnamed, block.head_line)
    elif found := _VARIABLE.search(block.head):
        yield owner or found[1], _code(whole, block.head_line)


def _suite(name: str, pattern: str, cases: list[Block], helpers: dict[str, list[_Code]]) -> Suite:
    suite = Suite(name, pattern, cases[0].head_line, len(cases), {}, {}, {})
    for case in cases:
        reached, seen = [_code(case.body, case.line), *helpers.get(name, ())], {name}
        for code in reached:
            for helper in sorted(helpers.keys() & code.words - seen):
                seen.add(helper)
                reached += helpers[helper]
        _count(suite, reached, seen)
    return suite


def _count(suite: Suite, case: list[_Code], own: set[str]) -> None:
    """Add a case to its suite. What its file defines itself, in `own`, is not under test."""
    classes: dict[str, str] = {}
    for variable, kind in {pair for code in case for pair in code.variables}:
        classes[variable] = "" if variable in classes else kind
    registers = any(declared.REGISTER_STRATEGY in code.words for code in case)
    # Early trees list strings. Beside enumerators, a string is only an identifier.
    has_enumerators = any(declared.PASS_ENUM in code.words for code in case)
    calls: dict[str, int] = {}
    types: dict[str, int] = {}
    scheduled: dict[str, int] = {}
    for name, line in (use for code in case for use in code.names.items()):
        if name.kind == "string" or name.scope == declared.PASS_ENUM:
            if registers and (name.scope or not has_enumerators):
                scheduled.setdefault(name.text, line)
        elif name.text.isupper():
            continue
        elif name.kind != "call":
            if not name.receiver and name.text not in own:
                types.setdefault(name.text, line)
        elif owner := classes.get(name.receiver) or (name.scope[:1].isupper() and name.scope):
            calls.setdefault(f"{owner}::{name.text}", line)
        elif name.text not in own:
            calls.setdefault(name.text, line)
    for table, used in ((suite.calls, calls), (suite.types, types), (suite.scheduled, scheduled)):
        for text, line in used.items():
            earlier = table.get(text)
            table[text] = Use(earlier.cases + 1, earlier.line) if earlier else Use(1, line)
