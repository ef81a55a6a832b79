"""Which state already has a value when the first pass starts."""

import re
from collections.abc import Iterable, Iterator, Mapping, Set

from passflow.extract.flow import summary as s
from passflow.extract.flow.files import in_passes
from passflow.extract.flow.ir import PART
from passflow.extract.flow.program import Program
from passflow.extract.flow.symbols import Function
from passflow.extract.flow.syntax import bare_code
from passflow.extract.flow.values import Literal
from passflow.knowledge import flow, layout
from passflow.model import Place
from passflow.source.cache import Cache
from passflow.source.tree import Tree

_SETTINGS = (
    re.compile(r"[.>](?:(\w+) *=[^=]|SetAttr\w*\(\s*(?:\w+::)?(\w+) *,|([A-Z]\w+)\()"),
    re.compile(r'SetAttr\w*\(\s*(?:\w+ *\+ *)?("\w+)"'),  # a key spelt out, after any prefix
    re.compile(r"make_shared<(\w+)>"),
    re.compile(rf"Operation\w*\([^;{{]{{0,120}}?{flow.OPCODE_ENUM}::(\w+)"),
)


def scan_front_end(tree: Tree, cache: Cache) -> dict[str, Place]:
    """The first place where the front end assigns, calls or hands over each name.

    The front end is three times the size of the IR, so it is searched and not parsed.
    """
    paths = [p for f in flow.FRONT_END_FOLDERS for p in tree.files(f, layout.CPP_SUFFIXES)]

    def scan() -> dict[str, Place]:
        found: dict[str, Place] = {}
        for path in paths:
            if not re.search(flow.IR_OWN_FILES, path):
                for name, line in _settings(tree.text(path) or ""):
                    found.setdefault(name, Place(path, line))
        return found

    return cache.memo("front-end", tree.fingerprint(paths), dict[str, Place], scan)


def _settings(text: str) -> Iterator[tuple[str, int]]:
    code = bare_code(text)
    for pattern in _SETTINGS:
        line, position = 1, 0
        for match in pattern.finditer(code):
            group = match.lastindex or 0
            line += code.count("\n", position, match.start(group))
            position = match.start(group)
            yield match[group], line


def front_end_origins(
    program: Program,
    scanned: Mapping[str, Place],
    general: Set[Function],
    reached: Set[Function],
    names: Mapping[str, str],
) -> dict[str, Place]:
    """For each state that something other than a pass originates, one such place."""
    origins: dict[str, Place] = {}
    general = _with_callees(program, general)
    classes = [cls for cls in program.symbols.classes() if cls.role and not in_passes(cls.file)]
    for function in (f for cls in classes for fs in cls.methods.values() for f in fs):
        if not function.facts.body or re.search(flow.LOADER, function.name):
            continue
        called = scanned.get(function.name)
        # What the IR does for nearly everyone, or for no pass at all, it does for the front end.
        on_its_own = function in general or function not in reached
        if called is None and not on_its_own:
            continue
        summary = program.summary(function)
        own = [key[1] for key in summary.accesses if key[2:] == ("write", "originate")]
        given = [e.state for e in summary.deferred if e.about == s.FIELD and e.mode == "write"]
        is_constructor = not function.is_routine
        if is_constructor and not (called or function in general):
            continue
        place = called or Place(function.file, function.facts.line)
        for state in own + given if called or is_constructor else own:
            origins.setdefault(names[state.text] if type(state) is Literal else state, place)
    origins = (
        _spelt_out(scanned, names) | _named_directly(program, scanned, names.values()) | origins
    )
    return _inside_parts(program, origins) | origins


def _inside_parts(program: Program, origins: Mapping[str, Place]) -> dict[str, Place]:
    """Whoever sets a whole part sets its fields."""
    found: dict[str, Place] = {}
    pending = [(state, place) for state, place in origins.items() if state in program.ir.fields]
    for state, place in pending:
        field = program.ir.fields[state]
        part = program.types.of(field.facts.type, field).named
        for inner in part.fields.values() if part and part.role == PART else ():
            if inner.label in program.ir.fields and inner.label not in found:
                found[inner.label] = place
                pending.append((inner.label, place))
    return found


def _with_callees(program: Program, functions: Set[Function]) -> set[Function]:
    pending = [summary for summary in program.summaries.values() if summary.function in functions]
    seen = set(pending)
    while pending:
        callees = pending.pop().calls.keys() - seen
        seen |= callees
        pending += callees
    return {summary.function for summary in seen}


def _spelt_out(scanned: Mapping[str, Place], names: Mapping[str, str]) -> dict[str, Place]:
    endings = {name[1:]: place for name, place in scanned.items() if name.startswith('"')}
    return {
        state: place
        for key, state in names.items()
        for ending, place in endings.items()
        if f"_{key}".endswith(f"_{ending}")
    }


def _named_directly(
    program: Program, scanned: Mapping[str, Place], attributes: Iterable[str]
) -> dict[str, Place]:
    public = [
        state
        for state, field in program.ir.fields.items()
        if field.facts.is_public and len(program.symbols.variables[field.name]) == 1
    ]
    states = (*public, *program.ir.opcodes.values(), *attributes)
    return {
        state: scanned[short] for state in states if (short := state.rpartition("::")[2]) in scanned
    }
