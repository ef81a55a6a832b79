"""Which summaries of an earlier revision an edit leaves valid."""

import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Set

import msgspec
from msgspec import structs

from passflow.cpp.effects.program import Program
from passflow.cpp.effects.summaries import Stored, Summaries
from passflow.cpp.facts import FileFacts, FunctionFacts, Record, TypeFacts, VariableFacts
from passflow.cpp.nesting import on_a_deep_stack
from passflow.cpp.symbols import Function, Named, function_id

_WORD = re.compile(r"\w+")
_WORD_START = re.compile(rb"(?<!\w)|(?<=\\\w)")
"""In JSON, where a line break before a word is written with a letter."""
_MOST_NAMES = 400
"""With more changed declarations than this, to search for their users costs more than it saves."""


class Snapshot(Record, frozen=True):
    """The summaries of one revision, and the digest of each file that they were made from."""

    files: dict[str, str]
    foundation: int
    summaries: dict[int, Stored]


def snapshot(summaries: Summaries, digests: Mapping[str, str]) -> Snapshot:
    return Snapshot(dict(digests), foundation(summaries.program), summaries.valid)


def foundation(program: Program) -> int:
    """A digest of what every summary depends on: the IR, and what start-up registers."""
    ir = program.ir
    roles = [(cls.qualified, cls.role) for cls in program.symbols.classes() if cls.role]
    fields = [(state, field.facts.type) for state, field in ir.fields.items()]
    tables = {
        name: [(key, f.id, more) for key, f, more in rows]
        for name, rows in program.registries.items()
    }
    return zlib.crc32(msgspec.msgpack.encode((roles, fields, ir.names, tables)))


@on_a_deep_stack
def resume(
    program: Program,
    digests: Mapping[str, str],
    earlier: Snapshot | None,
    facts_of: Callable[[str], FileFacts | None],
) -> Summaries:
    """Summaries that start from `earlier`. `facts_of` gives a file's facts by its digest."""
    edited = None
    if earlier is not None and earlier.foundation == foundation(program):
        edited = _edited(program, digests, earlier, facts_of)
    if earlier is None or edited is None:
        return Summaries(program, {}, frozenset(), frozenset())
    if gone := earlier.summaries.keys() - program.functions.keys():
        edited |= {
            id for id, each in earlier.summaries.items() if not gone.isdisjoint(each.callees)
        }
    return Summaries(program, earlier.summaries, edited, _dependents(earlier.summaries, edited))


def _edited(
    program: Program,
    digests: Mapping[str, str],
    earlier: Snapshot,
    facts_of: Callable[[str], FileFacts | None],
) -> set[int] | None:
    """The functions whose text has changed, or the meaning of a name in it. None for all."""
    edited: set[int] = set()
    names: set[str] = set()
    types: set[str] = set()
    declared: list[TypeFacts] = []
    for path in digests.keys() | earlier.files.keys():
        if digests.get(path) != earlier.files.get(path):
            old = facts_of(earlier.files[path]) if path in earlier.files else FileFacts()
            if old is None:
                return None
            new = program.files.get(path, FileFacts())
            edited |= {function_id(path, key) for key, _ in _bodies(old) ^ _bodies(new)}
            for name, is_type, _ in set(_declarations(old)) ^ set(_declarations(new)):
                (types if is_type else names).add(name)
            declared += old.types
    # A base's virtual calls reach the overrides of the classes that derive from it, or did so.
    written = (base for each in declared if each.name in types for base in each.bases)
    for base in _lineages(program, types, {word for b in written for word in _WORD.findall(b)}):
        virtual = {name for name, methods in base.methods.items() if methods[0].is_virtual}
        names |= virtual
        if any(name.startswith("operator") for name in virtual):  # no caller spells that
            types.add(base.name)
    names |= _declared_with(program, types)
    if len(names) > _MOST_NAMES:
        return None
    return edited.union(_users(program, names) if names else ())


def _lineages(program: Program, derived: Set[str], bases: Set[str]) -> list[Named]:
    """The bases of the `derived` classes, and the `bases` with theirs."""
    named = program.symbols.types
    found = [base for name in derived for cls in named.get(name, ()) for base in cls.lineage[1:]]
    return found + [base for name in bases for cls in named.get(name, ()) for base in cls.lineage]


def _users(program: Program, names: Set[str]) -> Iterator[int]:
    """The functions that spell one of these. Only a decoded body shows where its words end."""
    any_name = "|".join(map(re.escape, sorted(names))).encode()
    part, word = re.compile(any_name), re.compile(rb"(?:%s)(?!\w)" % any_name)
    for id, function in program.functions.items():
        header, body = _header(function), function.facts.body
        if part.search(body) or part.search(header):
            text = b"%s %s" % (header, msgspec.json.encode(msgspec.msgpack.decode(body)))
            if any(_WORD_START.match(text, found.start()) for found in word.finditer(text)):
                yield id


def _bodies(facts: FileFacts) -> set[tuple[int, bytes]]:
    defined: tuple[FunctionFacts | VariableFacts, ...] = (*facts.functions, *facts.variables)
    return {(each.key, each.body) for each in defined if each.body}


def _declarations(facts: FileFacts) -> Iterator[tuple[str, bool, object]]:
    """Each name that a file declares, whether it counts as a type's, and all that is said of it."""
    for declared in facts.types:
        members = tuple(name for name, _ in declared.members)
        yield declared.name, True, (structs.replace(declared, line=0, members=()), members)
        yield from ((member, False, declared.scope + declared.name) for member in members)
    fields: dict[str, list[str]] = {}
    for variable in facts.variables:
        said = structs.replace(variable, line=0, initial="", body=variable.body[:1])
        yield variable.name, False, said
        if not variable.is_static:
            fields.setdefault(variable.scope, []).append(variable.name)
    for scope, ordered in fields.items():  # an aggregate is filled in their order
        yield scope.rpartition("::")[2], True, tuple(ordered)
    for function in facts.functions:
        signature = structs.replace(function, line=0, first=0, last=0, body=function.body[:1])
        owner = function.scope.rpartition("::")[2]
        is_implicit = function.name in (owner, "begin") or function.name.startswith("operator")
        yield (
            (owner, True, signature) if is_implicit and owner else (function.name, False, signature)
        )
    yield from ((name, False, "macro") for name in facts.macros)
    yield from ((name, True, "generic") for name in facts.generics)


def _declared_with(program: Program, types: Set[str]) -> set[str]:
    """These types, those that are made from them, and whatever is declared to have any of them."""
    if not types:
        return set()
    symbols, names = program.symbols, set(types)
    pending = list(types)
    while pending:
        changed = pending.pop()
        related = [
            named.name
            for namesakes in symbols.types.values()
            for named in namesakes
            if any(changed in _WORD.findall(base) for base in named.facts.bases)
        ]
        pending += [name for name in dict.fromkeys(related) if name not in names]
        names.update(related)
    typed = re.compile(rf"\b(?:{'|'.join(map(re.escape, names))})\b")
    for facts in program.files.values():
        names.update(v.name for v in facts.variables if typed.search(v.type))
        names.update(
            f.name
            for f in facts.functions
            if typed.search(" ".join((f.returns, *(p.type for p in f.parameters))))
        )
    return names


def _header(function: Function) -> bytes:
    facts = function.facts
    types = [parameter.type for parameter in facts.parameters]
    return " ".join((function.scope, facts.name, facts.returns, *types)).encode()


def _dependents(stored: Mapping[int, Stored], edited: Set[int]) -> set[int]:
    if not edited:
        return set()
    callers: defaultdict[int, list[int]] = defaultdict(list)
    for id, each in stored.items():
        for callee in each.inputs:
            callers[callee].append(id)
    pending, found = list(edited), set(edited)
    while pending:
        for caller in callers[pending.pop()]:
            if caller not in found:
                found.add(caller)
                pending.append(caller)
    return found
