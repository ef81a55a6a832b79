"""The facts of all files, linked: what a name means where it is written."""

import zlib
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import TypeVar

from passflow import limits
from passflow.cpp.facts import FileFacts, FunctionFacts, Parameter, TypeFacts, VariableFacts
from passflow.errors import PassflowError
from passflow.model import message

_LOOKED_UP = (Parameter("", "auto", True),)
"""The parameter of an initialiser: if the variable is a table, the key that is looked up."""


class Symbol:
    """Something with a name, declared in a file."""

    def __init__(self, facts: TypeFacts | VariableFacts | FunctionFacts, file: str) -> None:
        self.facts, self.file = facts, file
        self.scope: str = facts.scope
        self.name: str = facts.name
        self.owner: Named | None = None
        """The class that it is a member of."""
        self.label = facts.name
        """Its name with its class, without namespaces."""


class Named(Symbol):
    """A class, an enum or an alias."""

    facts: TypeFacts

    def __init__(self, facts: TypeFacts, file: str) -> None:
        Symbol.__init__(self, facts, file)
        self.qualified = f"{self.scope}::{self.name}" if self.scope else self.name
        self.bases: list[Named] = []
        self.derived: list[Named] = []
        self.fields: dict[str, Variable] = {}
        self.methods: dict[str, list[Function]] = {}
        self.lineage = [self]
        """The class and all its bases, nearest first."""
        self.role = ""
        """What the class is to the IR; see effects/ir.py."""

    def field(self, name: str) -> "Variable | None":
        for cls in self.lineage:
            if name in cls.fields:
                return cls.fields[name]
        return None

    def overloads(self, name: str) -> "list[Function]":
        for cls in self.lineage:
            if name in cls.methods:
                return cls.methods[name]
        return []

    def descendants(self) -> "list[Named]":
        return _closure(self, "derived")[1:]


class Variable(Symbol):
    facts: VariableFacts

    def __init__(self, facts: VariableFacts, file: str) -> None:
        Symbol.__init__(self, facts, file)
        self.initialiser: Function | None = None
        """The initial value, as a function that returns it."""


class Function(Symbol):
    facts: FunctionFacts

    def __init__(self, facts: FunctionFacts, file: str) -> None:
        Symbol.__init__(self, facts, file)
        self.id = function_id(file, facts.key)
        self.parameters = facts.parameters
        """From the declaration, where there is one: only that has the defaults."""
        self.arity = len(facts.parameters) + len(facts.template)
        self.is_virtual = facts.is_virtual
        self.is_routine = facts.scope.rpartition("::")[2] != facts.name
        """Whether it is neither a constructor nor a variable's initialiser."""

    def accepts(self, count: int) -> bool:
        parameters = self.parameters
        if count > len(parameters):
            return bool(parameters) and parameters[-1].type.endswith("...")
        return count == len(parameters) or parameters[count].optional


def function_id(file: str, key: int) -> int:
    """What summaries call a function. It stays the same when the function is edited or moves."""
    return _file_id(file) ^ key


@cache
def _file_id(file: str) -> int:
    return zlib.crc32(file.encode(errors="replace")) << 31


S = TypeVar("S", bound=Symbol)


class Symbols:
    """Every symbol of the files that were read, under its unqualified name."""

    def __init__(self, files: Mapping[str, FileFacts]) -> None:
        self.types: dict[str, list[Named]] = {}
        self.variables: dict[str, list[Variable]] = {}
        self.functions: dict[str, list[Function]] = {}
        self.definitions: dict[int, Function] = {}
        """Every function and initialiser that has a body, by id."""
        self.enumerators: dict[str, list[Named]] = {}
        """The enums that have a member of each name."""
        self.generics = {name for facts in files.values() for name in facts.generics}
        self._owners: dict[tuple[str, str], Named | None] = {}
        for path, facts in files.items():
            for declared in facts.types:
                self.types.setdefault(declared.name, []).append(Named(declared, path))
        for named in (t for namesakes in self.types.values() for t in namesakes):
            named.owner = self.class_at(named.scope, named.file)
            for member, _ in named.facts.members:
                self.enumerators.setdefault(member, []).append(named)
        for path, facts in files.items():
            for variable in facts.variables:
                self._add_variable(Variable(variable, path))
        # Definitions first, so that a declaration finds the one that it belongs to.
        for defined in (True, False):
            for path, facts in files.items():
                for function in facts.functions:
                    if bool(function.body) == defined:
                        self._add_function(Function(function, path))

    def classes(self) -> Iterator[Named]:
        return (t for named in self.types.values() for t in named if t.facts.kind == "class")

    def link_bases(self, bases_of: Mapping[Named, Iterable[Named]]) -> None:
        for cls, bases in bases_of.items():
            cls.bases = list(bases)
            for base in cls.bases:
                base.derived.append(cls)
        for cls in bases_of:
            cls.lineage = _closure(cls, "bases")
            if len(cls.lineage) > limits.NESTING:
                place = f"{cls.file}:{cls.facts.line}"
                raise PassflowError(
                    message("flow.error.bases", place=place, name=cls.name, most=limits.NESTING)
                )

    def class_at(self, scope: str, file: str) -> Named | None:
        """The class whose members have this scope."""
        key = (scope, file)
        if key not in self._owners:
            named = self.types.get(scope.rpartition("::")[2], ())
            classes = [t for t in named if t.facts.kind == "class"]
            exact = [t for t in classes if t.qualified == scope]
            # After `using namespace`, a definition need not spell the whole scope.
            found = exact or [t for t in classes if t.qualified.endswith(f"::{scope}")]
            self._owners[key] = next(iter(_nearest_file(found, file)), None)
        return self._owners[key]

    def _adopt(self, symbol: Symbol) -> Named | None:
        symbol.owner = self.class_at(symbol.scope, symbol.file)
        if symbol.owner is not None:
            symbol.scope = symbol.owner.qualified
            symbol.label = f"{symbol.owner.name}::{symbol.name}"
        return symbol.owner

    def _add_variable(self, variable: Variable) -> None:
        owner, facts = self._adopt(variable), variable.facts
        known = variable if owner is None else owner.fields.setdefault(variable.name, variable)
        if known is variable:
            self.variables.setdefault(variable.name, []).append(variable)
        if facts.body:
            as_function = FunctionFacts(
                *(variable.scope, variable.name, facts.line, facts.type, _LOOKED_UP),
                body=facts.body,
                key=facts.key,
            )
            initialiser = known.initialiser = Function(as_function, variable.file)
            initialiser.owner, initialiser.is_routine = owner, False
            initialiser.label = known.label
            self.definitions[initialiser.id] = initialiser

    def _add_function(self, function: Function) -> None:
        owner = self._adopt(function)
        table = self.functions if owner is None else owner.methods
        overloads = table.setdefault(function.name, [])
        if not function.facts.body and (definition := _definition(function, overloads)):
            definition.parameters = function.parameters
            definition.is_virtual |= function.is_virtual
        else:
            overloads.append(function)
            if function.facts.body:
                self.definitions[function.id] = function


def _definition(declared: Function, overloads: list[Function]) -> Function | None:
    def spelling(function: Function) -> list[str]:
        return [p.type.replace(" ", "").removeprefix("const") for p in function.parameters]

    alike = [
        other
        for other in overloads
        if other.facts.body
        and other.scope == declared.scope
        and len(other.parameters) == len(declared.parameters)
        and other.facts.is_const == declared.facts.is_const
    ]
    if len(alike) < 2:
        return alike[0] if alike else None
    wanted = spelling(declared)
    return max(alike, key=lambda other: sum(map(str.__eq__, spelling(other), wanted)))


def _closure(start: Named, edge: str) -> list[Named]:
    found, seen = [start], {start}
    for cls in found:
        for other in getattr(cls, edge):
            if other not in seen:
                seen.add(other)
                found.append(other)
    return found


def _nearest_file(symbols: list[S], file: str) -> list[S]:
    """Of equally named symbols, those of this file, else of its header, else the visible ones."""
    if len(symbols) < 2:
        return symbols
    stem = file.rpartition(".")[0]
    return (
        [s for s in symbols if s.file == file]
        or [s for s in symbols if s.file.rpartition(".")[0] == stem]
        or symbols
    )


def visible(table: Mapping[str, list[S]], name: str, scope: str, file: str) -> list[S]:
    """The symbols that `name`, perhaps qualified, means in `scope`: the innermost that has any."""
    qualifier, _, short = name.removeprefix("::").rpartition("::")
    candidates = [
        s
        for s in table.get(short, ())
        if (s.file == file or not s.facts.file_local or s.file.endswith((".h", ".hpp")))
        and (not qualifier or f"::{s.scope}".endswith(f"::{qualifier}"))
    ]
    if not candidates:
        return []
    while True:
        wanted = f"{scope}::{qualifier}" if scope and qualifier else scope or qualifier
        if found := [s for s in candidates if s.scope == wanted]:
            return found if isinstance(found[0], Function) else _nearest_file(found, file)
        if not scope:
            break
        scope = scope.rpartition("::")[0]
    # `using` brought it in. That never makes a class's member visible without a qualifier.
    # (A type may be one that a base class declares.)
    usable = [s for s in candidates if qualifier or s.owner is None]
    return _nearest_file(usable or [s for s in candidates if isinstance(s, Named)], file)
