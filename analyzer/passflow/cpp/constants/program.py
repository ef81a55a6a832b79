"""From a name to its definition, parsing only the files that may hold it."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from passflow.cpp import syntax
from passflow.cpp.constants.sources import Memo, Sources
from passflow.cpp.constants.values import String
from passflow.cpp.includes import HEADER_SUFFIXES
from passflow.cpp.units import Definition, Kind, Scope, Unit
from passflow.source.text import refuse_conflict_markers

_units: Memo[Unit] = Memo(200)
_LONGEST_ALIAS_CHAIN = 16


class Program:
    def __init__(self, sources: Sources) -> None:
        self.sources = sources
        self.is_first = not _units
        """Whether this process has parsed no tree before."""
        self.enumerator_texts: dict[tuple[object, ...], String] = {}
        """What a function gave for an enumerator."""
        self._found: dict[tuple[object, ...], list[Definition]] = {}
        self._units: dict[str, Unit] = {}

    def unit(self, path: str) -> Unit:
        if path not in self._units:
            self.sources.trail.consulted.add(path)
            self.sources.trail.used.add(path)
            self._units[path] = _units.get(self.sources.tree, path, lambda: self._parse(path))
        return self._units[path]

    def find(self, name: Scope, unit: Unit, scope: Scope, *kinds: Kind) -> list[Definition]:
        """What `name` means in that scope: several for overloads and for `#if` alternatives."""
        if not name or name[0] == "std":
            return []
        key = (name, unit.path, scope, kinds)
        if key not in self._found:
            self._found[key] = []  # a class that is its own base must not loop
            self._found[key] = self._search(name, unit, scope, kinds)
        return self._found[key]

    def type_named(self, name: Scope, unit: Unit, scope: Scope) -> Definition | None:
        """The class or enum that a name stands for, or the last alias on the way to it."""
        found = None
        for _ in range(_LONGEST_ALIAS_CHAIN):
            named = self.find(name, unit, scope, "class", "enum", "alias")
            # `using Entry = Manager::Entry` does not name itself.
            if (further := next((d for d in named if d is not found), None)) is None:
                break
            found = further
            if found.kind != "alias":
                break
            name, unit, scope = (
                syntax.path(syntax.field(found.node, "type")),
                found.unit,
                found.scope,
            )
        return found

    def bases(self, owner: Definition) -> list[Definition]:
        found = (self.type_named(name, owner.unit, owner.scope) for name in base_names(owner.node))
        return [base for base in found if base and base.kind == "class" and base is not owner]

    def macro(self, name: str, unit: Unit) -> str | None:
        """The parameters and body of a macro."""
        defines = re.compile(rb"define\s+%b\b" % re.escape(name.encode()))
        for path in self.sources.mentioning(name, unit.path, headers_only=True):
            if defines.search(self.sources.data(path)) and name in self.unit(path).macros:
                return self.unit(path).macros[name]
        return None

    def _parse(self, path: str) -> Unit:
        text, project = self.sources.tree.text(path) or "", self.sources.project
        refuse_conflict_markers(text, path)
        is_abridged = path.startswith(project.abridged_folders)
        return Unit(path, text, project.kept_method if is_abridged else None)

    def _search(
        self, name: Scope, unit: Unit, scope: Scope, kinds: tuple[Kind, ...]
    ) -> list[Definition]:
        elsewhere: list[Definition] = []
        is_linkable = "function" in kinds or "variable" in kinds
        for path in self.sources.mentioning(name[-1], unit.path, headers_only=not is_linkable):
            named = [
                found
                for found in self.unit(path).named(name[-1])
                if found.kind in kinds and _is_linked(found, unit) and not _lacks_value(found)
            ]
            for outer in self._scopes(scope, unit, named):
                if visible := [found for found in named if found.full_name == outer + name]:
                    return visible
            # Visible through a `using`, which is not worth tracking.
            elsewhere = elsewhere or [found for found in named if _may_be_used_as(found, name)]
            if elsewhere and not scope:
                break
        owner = self.type_named(name[:-1], unit, scope) if not elsewhere else None
        if owner and owner.name != name[-2]:  # the qualifier is an alias
            return self.find((*owner.full_name, name[-1]), unit, scope, *kinds)
        return [found for found in elsewhere if found.scope == elsewhere[0].scope]

    def _scopes(self, scope: Scope, unit: Unit, named: list[Definition]) -> Iterator[Scope]:
        """Where C++ looks for a name: outwards, and at the end in the base classes."""
        if named:
            yield from (scope[:length] for length in range(len(scope), -1, -1))
        if scope and any(found.in_class for found in named):
            lineage = list(self.find(scope, unit, (), "class"))
            for owner in lineage:
                yield owner.full_name
                lineage += [base for base in self.bases(owner) if base not in lineage]


def base_names(owner: Node) -> list[Scope]:
    listed = syntax.parts(syntax.child(owner, "base_class_clause"))
    return [syntax.path(base) for base in listed if base.type != "access_specifier"]


def _may_be_used_as(found: Definition, name: Scope) -> bool:
    return found.full_name[-len(name) :] == name and (len(name) > 1 or not found.in_class)


def _is_linked(found: Definition, user: Unit) -> bool:
    """Whether code in `user` can mean this: another .cpp file keeps its own statics and types."""
    if found.unit is user or not found.unit.path.endswith((".cpp", ".cc")):
        return True
    if user.path.endswith(HEADER_SUFFIXES) and found.kind == "function":
        return True
    return found.kind in ("function", "variable") and not syntax.has_word(found.node, "static")


def _lacks_value(found: Definition) -> bool:
    """Whether this only announces a variable that is defined somewhere else."""
    if found.kind != "variable" or found.declarator is None:
        return False
    if found.declarator.type == "init_declarator" or syntax.field(found.node, "default_value"):
        return False
    is_static_member = found.in_class and syntax.has_word(found.node, "static")
    return syntax.has_word(found.node, "extern") or (
        is_static_member and not syntax.has_word(found.node, "inline")
    )
