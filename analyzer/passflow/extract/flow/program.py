"""The linked code of one tree, which summarises each function once, when it is first called."""

from collections.abc import Iterable, Mapping

from passflow.extract.flow.facts import FileFacts
from passflow.extract.flow.ir import Ir
from passflow.extract.flow.statements import summarise
from passflow.extract.flow.summary import Summary
from passflow.extract.flow.symbols import Function, Named, Symbols, Variable, visible
from passflow.extract.flow.types import Type, Types
from passflow.knowledge import flow

Fixed = tuple[tuple[int, bool | str], ...]

_MOST_VARIANTS = 64
"""A function is summarised for this many settings of its switches, then for any."""


class Program:
    def __init__(self, files: Mapping[str, FileFacts], pass_classes: Iterable[tuple[str, str]]):
        """`pass_classes` holds each pass's qualified class name and file."""
        self.symbols = Symbols(files)
        self.types = Types(self.symbols)
        classes = [self.symbols.class_at(name, file) for name, file in pass_classes]
        entries = [f for cls in classes if cls for f in cls.overloads(flow.ENTRY_POINT)]
        roots = [self.parameter_types(f)[0].named for f in entries if f.parameters]
        self.ir = Ir(self.symbols, self.types, dict.fromkeys(filter(None, roots)))
        self.summaries: dict[tuple[Function, Fixed], Summary] = {}
        self._variants: dict[Function, int] = {}
        self._meanings: dict[tuple[str, str, str], Variable | list[Function]] = {}
        self.constants: dict[str, Variable] = {}
        """The string constants met so far."""
        self.methods_named: dict[str, list[Named]] = {}
        for cls in self.symbols.classes():
            for name in cls.methods:
                self.methods_named.setdefault(name, []).append(cls)
        self._named = (self.symbols.variables, self.symbols.functions, self.methods_named)

    def summary(self, function: Function, fixed: Fixed = ()) -> Summary:
        """What `function` does when these bool and mode parameters have these values.

        Within a recursion the summary is not finished yet.
        """
        found = self.summaries.get((function, fixed))
        if found is None:
            if fixed:
                self._variants[function] = self._variants.get(function, 0) + 1
                if self._variants[function] > _MOST_VARIANTS:
                    return self.summary(function)
            found = self.summaries[function, fixed] = Summary(function)
            summarise(self, found, dict(fixed))
        return found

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


def _inherits_from(cls: Named, name: str) -> bool:
    return any(f"::{base}".endswith(f"::{name}") for base in cls.facts.bases)
