"""Searching for the smallest edit that removes a finding, by trying edits on the model."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from msgspec import structs

from passflow.graph.order import declared_order
from passflow.knowledge import declared
from passflow.lint.rule import Context
from passflow.lint.wording import joined
from passflow.model import Entry, Finding, Model, Override, Text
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
            said = joined(_describe(context.model, edit) for edit in edits)
            yield Repair(said.en, said.zh, edits)
            return


def is_harmless(context: Context, edits: Edits) -> bool:
    return _adds_nothing(context, _edited(context, edits))


def _edited(context: Context, edits: Edits) -> Context:
    edited = Context(apply(context.model, edits))
    if all(edit.action in ("requires", "sequence") for edit in edits):
        edited.uses = context.uses  # the order is the same, and so is the state flow
    return edited


def _adds_nothing(context: Context, edited: Context) -> bool:
    return all(_faults(edited, rule) <= _faults(context, rule) for rule in _WATCHING)


def _faults(context: Context, rule: str) -> Counter[str]:
    from passflow.lint.registry import RULES  # which imports the rules that import this module

    if rule not in context.faults:
        findings = RULES[rule].check(context)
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


def _describe(model: Model, edit: Edit) -> Text:
    name, strategy = edit.name, edit.strategy
    if edit.action == "remove":
        line = model.strategies[strategy].entries[edit.index].source.line
        return Text(
            f"remove {name} from {strategy} (line {line})",
            f"从 {strategy} 中删除 {name}（第 {line} 行）",
        )
    if edit.action == "enable":
        key = declared.DISABLE_KEY
        return Text(f"set {key} to false for {name}", f"把 {name} 的 {key} 设为 false")
    if edit.action == "sequence":
        if not edit.passes:
            return Text(f"delete the sequence rule of {name}", f"删除 {name} 的连续顺序规则")
        return Text(
            f"change the sequence rule of {name} to {', '.join(edit.passes)}",
            f"把 {name} 的连续顺序规则改为 {'、'.join(edit.passes)}",
        )
    if edit.action == "requires":
        old = model.passes[name].requires
        if added := [other for other in edit.passes if other not in old]:
            return Text(
                f"add {', '.join(added)} to the prerequisites of {name}",
                f"把 {'、'.join(added)} 加入 {name} 的前置依赖",
            )
        gone = [other for other in old if other not in edit.passes]
        return Text(
            f"take {', '.join(gone)} out of the prerequisites of {name}",
            f"从 {name} 的前置依赖中去掉 {'、'.join(gone)}",
        )
    is_there = name in declared_order(model, strategy)
    side = "之后" if edit.action == "after" else "之前"
    return Text(
        f"{'move' if is_there else 'insert'} {name} directly {edit.action} {edit.passes[0]}",
        f"把 {name} {'移' if is_there else '插入'}到 {edit.passes[0]} {side}（紧邻）",
    )
