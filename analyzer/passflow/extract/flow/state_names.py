"""What the names in an invariant stand for: classes, fields, attributes and accessors."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from passflow.cpp.effects import symbolic
from passflow.cpp.effects.ir import ENTITY, PART
from passflow.cpp.effects.summary import Event, PartWrite
from passflow.cpp.effects.symbolic import THIS, Const, Expr, Param
from passflow.cpp.symbols import Function, Named
from passflow.cpp.types import Type
from passflow.errors import PassflowError, unknown
from passflow.extract.flow.objects import HELD_DEPTH, paths
from passflow.extract.flow.survey import Survey
from passflow.model import message
from passflow.model.invariant import NEW


class Meaning(NamedTuple):
    """One thing that a name stands for."""

    state: str = ""
    """A field."""
    key: str = ""
    """Or the text of an attribute's key."""
    whole: bool = False
    """To write a part of the field is not enough."""


class StateNames:
    def __init__(self, survey: Survey) -> None:
        self._survey, self._program, self._ir = survey, survey.program, survey.program.ir
        self._classes = [cls for cls in survey.program.symbols.classes() if cls.role]

    def entities(self, name: str) -> list[Named]:
        return [c for c in self._classes if c.role == ENTITY and _is_called(c.qualified, name)]

    def meanings(self, name: str) -> list[Meaning]:
        found = [Meaning(state) for state in self._ir.fields if _is_called(state, name)]
        found += [Meaning(key=key) for key in self._keys(name)]
        for method in self._methods(name):
            found += self._written_by(method)
        return list(dict.fromkeys(found))

    def refusal(self, name: str, may_be_class: bool) -> PassflowError:
        """Why a name stands for nothing."""
        entities = [cls.name for cls in self._classes if cls.role == ENTITY]
        if name.startswith(NEW) and may_be_class:
            short = name.removeprefix(NEW)
            if short.rpartition("::")[2] not in self._ir.opcodes:
                return unknown("class", short, [e for e in entities if short in e] or entities)
        if name.removeprefix(NEW).rpartition("::")[2] in self._ir.opcodes:
            return PassflowError(message("invariants.error.opcode", name=name.removeprefix(NEW)))
        if name.startswith(NEW) or name in entities:
            why = "class_without_new" if may_be_class else "class_in_also"
            return PassflowError(message(f"invariants.error.{why}", name=name))
        if self._methods(name):
            return PassflowError(message("invariants.error.writes_nothing", name=repr(name)))
        if any(f"::{f.label}".endswith(f"::{name}") for f in self._program.functions.values()):
            return PassflowError(message("invariants.error.helper", name=repr(name)))
        labels = [
            *self._ir.fields,
            *(c for names in self._survey.constants.values() for c in names),
        ]
        labels += [f.label for cls in self._classes for f, *_ in cls.methods.values()]
        known = labels if "::" in name else [label.rpartition("::")[2] for label in labels]
        return unknown("state", name, dict.fromkeys((*sorted(self._used_keys), *known)))

    def built_by(self, name: str) -> str | None:
        """The class of the new object that a method of this name returns."""
        summaries = self._survey.summaries
        results = (summaries[method.id].interface.returns.expr for method in self._methods(name))
        roots = (path.root for result in results for path in paths(result) if not path.fields)
        return next((root.cls for root in roots if type(root) is symbolic.New), None)

    def _methods(self, name: str) -> list[Function]:
        qualifier, _, short = name.rpartition("::")
        owners = [c for c in self._classes if not qualifier or _is_called(c.qualified, qualifier)]
        return [f for cls in owners for f in cls.overloads(short) if f.facts.body and f.is_routine]

    def _written_by(self, method: Function) -> Iterator[Meaning]:
        """What it stores its arguments in; if it stores none, all that it writes."""
        summary = self._survey.summaries[method.id]
        writes = [
            event
            for event in (*summary.interface.lifted, *summary.events)
            if event.mode == "write" and any(path.root == THIS for path in paths(event.holder))
        ]
        given = [e for e in writes if any(type(s) is Param and s.index >= 0 for s in e.sources)]
        for event in given or writes:
            if event.about == "attribute":
                yield from (Meaning(key=key) for key in keys_of(event.key) if key)
            elif event.about == "field" and event.state not in self._ir.attribute_maps:
                parts = [] if event.whole else parts_of(event)
                yield from map(Meaning, parts) if parts else [Meaning(event.state, whole=True)]
        for _, result in summary.interface.outputs:  # a part's own method
            yield from (Meaning(s.state) for s in result.sources if type(s) is PartWrite)

    def _keys(self, name: str) -> list[str]:
        """The keys that a constant of this name holds, or else the name if it is a key."""
        found: list[str] = []
        for variable in self._program.symbols.variables.get(name.rpartition("::")[2], ()):
            is_meant = _is_called(f"{variable.scope}::{variable.name}", name)
            if variable.initialiser and is_meant and variable.facts.is_static:
                value = self._survey.summaries[variable.initialiser.id].interface.returns.expr
                found += filter(None, keys_of(value))
        return found or ([name] if name in self._used_keys else [])

    @cached_property
    def _used_keys(self) -> set[str]:
        survey = self._survey
        events = (event for id in survey.users for event in survey.summaries[id].events)
        written_out = (keys_of(event.key) for event in events if event.about == "attribute")
        return {*survey.constants, *(key for keys in written_out for key in keys if key)}

    def homes(self, meaning: Meaning) -> set[str]:
        """The entities' fields that it is, or lies in."""
        fields = self._ir.fields
        found = set(self._ir.attribute_maps) if meaning.key else {meaning.state}
        pending = list(found)
        for state in pending:
            if (owner := fields[state].owner) and owner.role == PART:
                outer = {s for s in fields if owner in self._named_in(s)} - found
                found |= outer
                pending += outer
        return {s for s in found if (owner := fields[s].owner) and owner.role == ENTITY}

    def distance(self, cls: Named, homes: Iterable[str]) -> int | None:
        """Through how many fields an object of a class gets to one of these, if it can."""
        owners = {self._ir.fields[state].owner for state in homes}
        reached = {cls}
        for steps in range(HELD_DEPTH + 1):
            family = {each for c in reached for each in (*c.lineage, *c.descendants())}
            if family & owners:
                return steps
            held = (s for s, field in self._ir.fields.items() if field.owner in family)
            reached = {c for state in held for c in self._named_in(state) if c.role == ENTITY}
        return None

    def _named_in(self, state: str) -> list[Named]:
        field = self._ir.fields[state]
        return list(_classes_in(self._program.types.of(field.facts.type, field)))


def keys_of(key: Expr | None) -> list[str]:
    """The texts that an attribute's key may be; an empty one for what is not known."""
    if type(key) is symbolic.Either:
        return [text for _, choice in key.choices for text in keys_of(choice)]
    if type(key) is symbolic.Item or type(key) is symbolic.Lookup:
        return keys_of(key.container)
    if type(key) is symbolic.Listed:
        return [text for item in key.items for text in keys_of(item)]
    value = key and symbolic.plain(key)
    return [str(value.value) if type(value) is Const and value.kind == "text" else ""]


def parts_of(event: Event) -> list[str]:
    return [source.state for source in event.sources if type(source) is PartWrite]


def _classes_in(held: Type) -> Iterator[Named]:
    if held.named:
        yield held.named
    for part in held.parts:
        yield from _classes_in(part)


def _is_called(qualified: str, name: str) -> bool:
    return f"::{qualified}".endswith(f"::{name}")
