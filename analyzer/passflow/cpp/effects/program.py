"""The linked declarations of one code base: what each name means, and what start-up registers."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from passflow.cpp import ast
from passflow.cpp.declarators import split_arguments
from passflow.cpp.effects import symbolic
from passflow.cpp.effects.conventions import Conventions
from passflow.cpp.effects.ir import Ir
from passflow.cpp.effects.symbolic import Const
from passflow.cpp.facts import FileFacts
from passflow.cpp.symbols import Function, Named, Symbols, Variable, visible
from passflow.cpp.types import Type, Types


class Registered(NamedTuple):
    """A row of a table. Its key and its function's template arguments are as written."""

    key: str
    function: Function
    template: tuple[str, ...]


class Program:
    def __init__(
        self,
        files: Mapping[str, FileFacts],
        conventions: Conventions,
        entries: Iterable[tuple[str, str, str]],
    ) -> None:
        """`entries` are methods, as (class, its file, name), whose first parameter is the IR."""
        self.files, self.conventions = files, conventions
        self.symbols = Symbols(files)
        self.functions = self.symbols.definitions
        self.types = Types(self.symbols)
        found = [(self.symbols.class_at(cls, file), name) for cls, file, name in entries]
        methods = [method for cls, name in found if cls for method in cls.overloads(name)]
        roots = [self.parameter_types(method)[0].named for method in methods if method.parameters]
        self.ir = Ir(self.symbols, self.types, dict.fromkeys(filter(None, roots)), conventions)
        self.macros = {m for path, f in files.items() if self.is_client(path) for m in f.macros}
        self._meanings: dict[tuple[str, str, str], Variable | list[Function]] = {}
        self.methods_named: dict[str, list[Named]] = {}
        for cls in self.symbols.classes():
            for name in cls.methods:
                self.methods_named.setdefault(name, []).append(cls)
        self._named = (self.symbols.variables, self.symbols.functions, self.methods_named)

    def is_client(self, file: str) -> bool:
        return file.startswith(self.conventions.client_folder)

    def parameter_types(self, function: Function) -> list[Type]:
        return [self.types.of(p.type, function) for p in function.facts.parameters]

    def meaning(self, name: str, at: Function) -> Variable | list[Function]:
        """The variable, or else the overloads, that a name which is no local means in a body."""
        key = (name, at.scope, at.file)
        found = self._meanings.get(key)
        if found is None:
            found = self._meanings[key] = self._look_up(name, at)
        return found

    def _look_up(self, name: str, at: Function) -> Variable | list[Function]:
        qualifier, _, short = name.rpartition("::")
        if not any(short in table for table in self._named):
            return []
        cls = self.types.of(qualifier, at).named if qualifier else at.owner
        if qualifier and cls is None and at.owner and _inherits_from(at.owner, qualifier):
            return at.owner.fields.get(short, [])  # it shadows a field of a base that is not read
        while cls is not None:
            if member := cls.field(short) or cls.overloads(short):
                return member
            if qualifier:
                return []
            cls = self.symbols.class_at(cls.scope, cls.file)
        variables = visible(self.symbols.variables, name, at.scope, at.file)
        if variables:
            return next((v for v in variables if v.initialiser), variables[0])
        return visible(self.symbols.functions, name, at.scope, at.file)

    def enum_of(self, name: str, at: Function) -> Named | None:
        """The enum that a name, perhaps qualified, is a member of."""
        qualifier, _, short = name.rpartition("::")
        enums = self.symbols.enumerators.get(short)
        if not enums:
            return None
        if qualifier and (named := self.types.of(qualifier, at).named) in enums:
            return named
        near = [
            enum
            for enum in enums
            if enum.facts.is_open
            and (not qualifier or f"::{enum.scope}".endswith(f"::{qualifier}"))
        ]
        inside = [enum for enum in near if at.scope.startswith(enum.scope)]
        return max(inside or near, key=lambda enum: len(enum.scope), default=None)

    def constant(self, word: str | bool | None, at: Function) -> Const | None:
        """What a default argument or a template's argument means, if that is plain."""
        if word in (True, False, "true", "false"):
            return symbolic.TRUE if word in (True, "true") else symbolic.FALSE
        if word == "{}":
            return symbolic.NOTHING_AT_ALL
        enum = self.enum_of(word, at) if isinstance(word, str) else None
        return (
            Const("enumerator", f"{enum.name}::{str(word).rpartition('::')[2]}") if enum else None
        )

    @cached_property
    def registries(self) -> dict[str, list[Registered]]:
        """The members that macros fill at start-up."""
        registrars = {r.name: r for facts in self.files.values() for r in facts.registrars}
        members = {name: self._member_set_by(r.method) for name, r in registrars.items()}
        found: dict[str, list[Registered]] = {}
        for path, facts in self.files.items():
            for use in facts.macro_uses:
                registrar, member = registrars.get(use.name), members.get(use.name)
                if registrar and member and len(use.arguments) > registrar.function:
                    name, key = use.arguments[registrar.function], use.arguments[registrar.key]
                    name, _, generic = name.removesuffix(">").partition("<")
                    template = tuple(split_arguments(generic)) if generic else ()
                    named = visible(self.symbols.functions, name, use.scope, path)
                    found.setdefault(member, []).extend(
                        Registered(key, f, template) for f in named if f.facts.body
                    )
        return found

    def _member_set_by(self, method: str) -> str | None:
        """The map that a method of this name stores in, if it names just one."""
        for cls in self.methods_named.get(method, ()):
            body = cls.methods[method][0].facts.body
            named = [field for name, field in cls.fields.items() if name.encode() in body]
            if len(named) == 1:
                return variable_name(named[0])
        return None


def variable_name(variable: Variable) -> str:
    return f"{variable.scope}::{variable.name}"


def body_of(function: Function) -> ast.Body:
    return ast.decode_body(function.facts.body)


def _inherits_from(cls: Named, name: str) -> bool:
    return any(f"::{base}".endswith(f"::{name}") for base in cls.facts.bases)
