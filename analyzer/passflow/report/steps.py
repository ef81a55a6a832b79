"""The default path through a pass: its main calls in order, each with what it changes."""

import re
from collections.abc import Sequence
from itertools import takewhile

from passflow.knowledge import report
from passflow.model import Call, Fact, Place
from passflow.model.condition import ALWAYS, Condition
from passflow.model.flow import Step
from passflow.report.conditions import common
from passflow.report.ranked import Ranked
from passflow.report.transforms import every_site, is_its_work, sites, writes
from passflow.report.view import PipelineView
from passflow.report.vocabulary import field_of

_MOST_STEPS = 10
_MOST_CHANGES = 3
_REPORTING = re.compile(f"({'|'.join(report.REPORTING_VERBS)})(?![a-z])")


class KeyStep(Fact, frozen=True):
    """Inferred. What its inner steps change stands with them, and not with it."""

    function: str
    source: Place
    inner: bool
    """It lies within the last step before it that is not inner."""
    when: Condition
    """The architectures alone."""
    rewrites: dict[str, tuple[str, ...]]
    """The opcodes, for each action."""
    writes: Ranked[str]
    comment: str
    """What the tree says above the call, or else above the function."""
    writes_when: Condition = ALWAYS
    """The architectures on which it writes, if those are fewer than it is called on."""


def key_steps(view: PipelineView, name: str) -> Ranked[KeyStep]:
    """The outermost steps, and the inner steps of those that have the most, as far as they fit."""
    steps = view.model.passes[name].steps
    usual = [step for step in steps if view.runs_by_default(name, step.when) and not reports(step)]
    outer = _children(usual, None)
    while len(outer) == 1 and (inner := _children(usual, outer[0])):
        outer = inner
    shown: dict[Step, list[Step]] = {step: [] for step in outer}
    room = len(steps) if view.everything else _MOST_STEPS - len(outer)
    for step in sorted(outer, key=lambda step: view.distance(name, _home(step))):
        inner = _children(usual, step)
        while len(inner) == 1:
            inner = _children(usual, inner[0])
        if len(inner) <= room:
            shown[step], room = inner, room - len(inner)
    telling = writes(view, name)
    telling = [
        state
        for state in telling
        if is_its_work(view, name, state) or field_of(state) in report.STRUCTURAL_WRITES
    ]
    found = []
    for step, inner in shown.items():
        found.append(_key_step(view, name, step, inner, telling))
        found += [_key_step(view, name, each, (), telling, step) for each in inner]
    return view.cut(found, _MOST_STEPS)


def _home(step: Step) -> str:
    return (step.definition or step.source).file


def _children(steps: Sequence[Step], parent: Step | None) -> list[Step]:
    if parent is None:
        return [step for step in steps if not step.depth]
    within = takewhile(lambda step: step.depth > parent.depth, steps[steps.index(parent) + 1 :])
    return [step for step in within if step.depth == parent.depth + 1]


def _key_step(
    view: PipelineView,
    name: str,
    step: Step,
    inner: Sequence[Step],
    telling: Sequence[str],
    outer: Step | None = None,
) -> KeyStep:
    found = view.model.passes[name]
    made = (found.rewrites[n] for n in step.rewrites if all(n not in s.rewrites for s in inner))
    rewrites: dict[str, dict[str, None]] = {}
    for rewrite in made:
        if view.is_usual(name, rewrite):
            rewrites.setdefault(rewrite.action, {})[rewrite.opcode] = None
    own = [s for s in telling if s in step.writes and all(s not in each.writes for each in inner)]
    own = [] if rewrites else [s for s in own if not _is_off(view, name, step, s)]
    for action in (report.STRUCTURAL_WRITES.get(field_of(state)) for state in own):
        rewrites |= {action: {}} if action else {}
    own = [state for state in own if field_of(state) not in report.STRUCTURAL_WRITES]
    same = outer and outer.when.off_on == step.when.off_on
    when = Condition() if same else Condition(off_on=step.when.off_on, never_on=step.when.off_on)
    return KeyStep(
        step.function,
        step.source,
        outer is not None,
        when,
        {action: tuple(opcodes) for action, opcodes in rewrites.items()},
        view.cut(own, _MOST_CHANGES),
        next(
            filter(None, map(view.excerpts.comment, filter(None, (step.source, step.definition)))),
            "",
        ),
        _writes_when(view, name, step, own),
    )


def _writes_when(view: PipelineView, name: str, step: Step, states: Sequence[str]) -> Condition:
    """Known only where the step's function writes each of the states itself."""
    accesses = [a for a in view.model.passes[name].accesses if a.mode == "write"]
    own = [
        (access.state, site)
        for access in accesses
        if access.state in states
        for site in sites(view, name, access)
        if site.function == step.function
    ]
    if not own or {state for state, _ in own} != set(states):
        return ALWAYS
    off = common([site.when for _, site in own]).off_on
    return ALWAYS if set(off) <= set(step.when.off_on) else Condition(off_on=off, never_on=off)


def _is_off(view: PipelineView, name: str, step: Step, state: str) -> bool:
    """Whether the step's function writes the state itself, but on other architectures only."""
    accesses = [
        a for a in view.model.passes[name].accesses if (a.state, a.mode) == (state, "write")
    ]
    anywhere = {site.function for a in accesses for site in every_site(a)}
    here = {site.function for a in accesses for site in sites(view, name, a)}
    return step.function in anywhere - here


def reports(call: Call) -> bool:
    """Whether a call only logs or dumps."""
    return bool(_REPORTING.match(call.function.rpartition(":")[2]))
