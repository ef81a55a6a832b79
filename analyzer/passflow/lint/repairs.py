"""Searching for the smallest edit that removes a finding, by trying edits on the model."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from msgspec import structs

from passflow.graph.order import declared_order
from passflow.knowledge import declared
from passflow.lint.rule import Context
from passflow.model import (
    Entry,
    Finding,
    Message,
    Model,
    Override,
    joined,
    message,
)
from passflow.model.finding import Edit, Repair

Edits = tuple[Edit, ...]

_MOST_TRIED = 120
# A repair that mends one thing must not break what these rules watch. The cheap ones come first.
_WATCHING = (
    "missing-prerequisite",
    "broken-sequence",
    "repeated-pass",
    "dropped-entry",
    "registry-mismatch",
    "unsatisfiable-rules",
    "read-before-write",
)


def smallest(context: Context, finding: Finding, candidates: Iterable[Edits]) -> Iterator[Repair]:
    """The first candidate that removes the finding and is harmless, if any is."""
    before = _faults(context, finding.rule)
    for edits in islice(filter(None, candidates), _MOST_TRIED):
        edited = _edited(context, edits)
        after = _faults(edited, finding.rule)
        is_gone = all(after[fault] < before[fault] for fault in finding.faults)
        if is_gone and _adds_nothing(context, edited):
            yield Repair(joined((_describe(context.model, e) for e in edits), "clause"), edits)
            return


def is_harmless(context: Context, edits: Edits) -> bool:
    return _adds_nothing(context, _edited(context, edits))


def _edited(context: Context, edits: Edits) -> Context:
    edited = Context(apply(context.model, edits), context.rules)
    if all(edit.action in ("requires", "sequence") for edit in edits):
        edited.uses = context.uses  # the order is the same, and so is the state flow
    return edited


def _adds_nothing(context: Context, edited: Context) -> bool:
    return all(_faults(edited, rule) <= _faults(context, rule) for rule in _WATCHING)


def _faults(context: Context, rule: str) -> Counter[str]:
    if rule not in context.faults:
        findings = context.rules[rule].check(context)
        context.faults[rule] = Counter(fault for found in findings for fault in found.faults)
    return context.faults[rule]


def moves(model: Model, strategy: str, names: Iterable[str]) -> list[Edits]:
    """Every way to move one of `names` within its strategy, the shortest move first."""
    order = declared_order(model, strategy)
    found = [
        (abs(to - at), Edit("after" if to > at else "before", name, (anchor,), strategy))
        for name in names
        if order.count(name) == 1
        for at in (order.index(name),)
        for to, anchor in enumerate(order)
        if to != at
    ]
    return [(edit,) for _, edit in sorted(found, key=lambda pair: pair[0])]


def apply(model: Model, edits: Sequence[Edit]) -> Model:
    for edit in edits:
        if edit.action in ("requires", "sequence"):
            changed = structs.replace(model.passes[edit.name], **{edit.action: edit.passes})
            model = structs.replace(model, passes=model.passes | {edit.name: changed})
        elif edit.action == "enable":
            place = model.strategies[edit.strategy].source
            override = Override(edit.strategy, edit.name, place, {declared.DISABLE_KEY: False})
            model = structs.replace(model, overrides=(*model.overrides, override))
        else:
            strategy = model.strategies[edit.strategy]
            listed = structs.replace(strategy, entries=_reordered(list(strategy.entries), edit))
            model = structs.replace(model, strategies=model.strategies | {edit.strategy: listed})
    return model


def _reordered(entries: list[Entry], edit: Edit) -> tuple[Entry, ...]:
    if edit.action == "remove":
        del entries[edit.index]
        return tuple(entries)
    names = [entry.name for entry in entries]
    moved = entries.pop(names.index(edit.name)) if edit.name in names else None
    at = next(i for i, entry in enumerate(entries) if entry.name == edit.passes[0])
    moved = moved or Entry(edit.name, edit.name, entries[at].source)
    entries.insert(at + (edit.action == "after"), moved)
    return tuple(entries)


def _describe(model: Model, edit: Edit) -> Message:
    name, strategy = edit.name, edit.strategy
    if edit.action == "remove":
        line = model.strategies[strategy].entries[edit.index].source.line
        return message("lint.edit.remove", name=name, strategy=strategy, line=str(line))
    if edit.action == "enable":
        return message("lint.edit.enable", key=declared.DISABLE_KEY, name=name)
    if edit.action == "sequence":
        if not edit.passes:
            return message("lint.edit.delete_sequence", name=name)
        return message("lint.edit.sequence", name=name, names=joined(edit.passes))
    if edit.action == "requires":
        old = model.passes[name].requires
        if added := [other for other in edit.passes if other not in old]:
            return message("lint.edit.require", names=joined(added), name=name)
        gone = (other for other in old if other not in edit.passes)
        return message("lint.edit.unrequire", names=joined(gone), name=name)
    verb = "move" if name in declared_order(model, strategy) else "insert"
    return message(f"lint.edit.{verb}_{edit.action}", name=name, anchor=edit.passes[0])
