"""What passes do, or do differently, gathered into what one sentence can say."""

from collections.abc import Iterable

from passflow.graph.diff_behaviours import BehaviourChange
from passflow.model import Condition

BehaviourGroup = list[BehaviourChange]


def grouped(changes: Iterable[BehaviourChange]) -> list[BehaviourGroup]:
    """In a group, each of some passes does the same to each of some states."""
    by_line: dict[object, BehaviourGroup] = {}
    for change in changes:
        alone = change.state if change.verb == "refuses" else ""
        by_line.setdefault((_manner(change), change.name, change.source, alone), []).append(change)
    groups: dict[object, BehaviourGroup] = {}
    for group in by_line.values():
        key = _manner(group[0]), frozenset(change.state for change in group)
        groups.setdefault(key, []).extend(group)
    return list(groups.values())


def _manner(change: BehaviourChange) -> object:
    whens = (change.when, change.was or Condition())
    tests = [term.code for when in whens for term in when.terms] if change.change == "tests" else []
    chips = ((w.by_default, w.off_on, w.never_on, w.options, w.enabled_by) for w in whens)
    how = change.change, change.verb, change.replaces, change.created, change.copies
    return *how, *chips, *tests
