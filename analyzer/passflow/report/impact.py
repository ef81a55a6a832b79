"""What of an `impact` fits one screen."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from passflow.impact.facts import FIRST_TESTS, HelperChange, Impact, NewOpcode, RunningPass, Target
from passflow.model.unit_test import ChosenTest
from passflow.report.behaviours import BehaviourGroup, grouped
from passflow.report.ranked import Ranked

T = TypeVar("T")

_MOST_TARGETS = 6
_MOST_CHANGES = 7
_MOST_HELPERS = 3
_MOST_OPCODES = 3


class ShownImpact(NamedTuple):
    targets: Ranked[list[Target]]
    """The same passes run those of one list alike."""
    changes: Ranked[BehaviourGroup]
    helpers: Ranked[HelperChange]
    opcodes: Ranked[NewOpcode]
    tests: Ranked[ChosenTest]


def shown_impact(impact: Impact, everything: bool) -> ShownImpact:
    def cut(items: Sequence[T], most: int) -> Ranked[T]:
        """One more item takes no more room than the line that would count it."""
        return Ranked.of(items, None if everything or len(items) == most + 1 else most)

    alike: dict[object, list[Target]] = {}
    for target in dict.fromkeys(impact.targets):
        key = tuple(map(_manner, target.passes)) if impact.base else target.target
        alike.setdefault(key, []).append(target)
    targets = list(alike.values())
    return ShownImpact(
        # What was asked for by name is never left out.
        cut(targets, _MOST_TARGETS if impact.base else len(targets)),
        cut(grouped(impact.changes), _MOST_CHANGES),
        cut(impact.helpers, _MOST_HELPERS),
        cut(impact.opcodes, _MOST_OPCODES),
        Ranked.of(impact.tests, None if everything else FIRST_TESTS),
    )


def _manner(runner: RunningPass) -> object:
    """What a line says of it. What would switch it on is said only where it is off."""
    if not runner.scheduled:
        return runner.name
    when = runner.when
    off = tuple(arch for arch in when.off_on if arch in runner.arches)
    switches = when.enabled_by if off or not when.by_default else ()
    how = runner.by_default, runner.in_check, runner.arches, when.options
    return runner.name, *how, off, switches
