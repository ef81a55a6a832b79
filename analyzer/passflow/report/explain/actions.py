"""The answer to "who deletes OP_UB_ALLOC" and to "who sets the subgraph id"."""

import re
from collections import Counter
from collections.abc import Iterator

from msgspec import structs

from passflow.graph.accesses import is_direct
from passflow.knowledge.diagnostics import DEAD_CODE
from passflow.model import (
    Condition,
    Fact,
    Pass,
    Place,
    Site,
    State,
)
from passflow.model.condition import ALWAYS
from passflow.report.conditions import essential
from passflow.report.explain.answers import Answer, NextStep, step
from passflow.report.facts import Ranked
from passflow.report.state_flows import is_deletion
from passflow.report.view import PipelineView
from passflow.report.vocabulary import member_of

_MOST_ACTIONS = 10
_MOST_TERMS = 2
_MOST_CLEANERS = 4
_EFFECTS = {
    "creates": {"originate": "sets"},
    "converts": {"originate": "sets"},
    "deletes": {"remove": "clears"},
    "reads": {"use": "reads", "test": "tests"},
}


class PassAction(Fact, frozen=True):
    name: str
    action: str
    source: Place
    when: Condition
    others: tuple[str, ...] = ()
    """For a conversion, the opcodes on its other side."""
    more: int = 0
    """At how many further places the pass does so."""


class ActionAnswer(Answer, frozen=True, tag="who"):
    """Inferred: the passes that do one thing to a state or an opcode."""

    state: State
    action: str
    actions: Ranked[PassAction]
    next: tuple[NextStep, ...]
    dead_code: Ranked[tuple[str, Place]] = Ranked()
    """For a deletion: the passes that remove dead operations once the opcode is in the graph."""


def about_action(view: PipelineView, name: str, action: str) -> ActionAnswer:
    state, actions = view.model.states[name], []
    rewrites = state.kind == "opcode" and action != "reads"
    for owner in view.order:
        found = view.model.passes[owner]
        every = (_rewrites if rewrites else _accesses)(owner, found, name, action)
        possible = [done for done in every if view.can_run(owner, done.when)]
        possible.sort(key=lambda done: not view.runs_by_default(owner, done.when))
        for kind in dict.fromkeys(done.action for done in possible):
            best, *rest = (done for done in possible if done.action == kind)
            others = dict.fromkeys(other for done in (best, *rest) for other in done.others)
            more = len({done.source for done in rest} - {best.source}) + best.more
            when = _telling(best.when, {name, *others})
            if more:  # the condition of one place would be taken for that of all
                when = ALWAYS if when.by_default else structs.replace(when, terms=())
            actions.append(PassAction(owner, kind, best.source, when, tuple(others), more))
    main = view.uses[name].main if name in view.uses else None
    best_first = sorted(
        actions, key=lambda d: (d.name != main, not view.runs_by_default(d.name, d.when))
    )
    return ActionAnswer(
        state,
        action,
        view.cut(best_first, _MOST_ACTIONS).sorted(lambda done: view.time(done.name)),
        (step("whole", "explain", member_of(name)), step("trace", "trace RUN ID")),
        view.cut(
            _dead_code(view, name) if rewrites and action == "deletes" else (), _MOST_CLEANERS
        ),
    )


def _dead_code(view: PipelineView, opcode: str) -> Iterator[tuple[str, Place]]:
    """They test for no opcode, yet they are often what takes one out."""
    is_there = view.model.states[opcode].front_end is not None
    for name in view.order:
        found = view.model.passes[name]
        is_there |= any(r.opcode == opcode and r.action != "deletes" for r in found.rewrites)
        marks = (a for a in found.accesses if a.mode == "write" and is_deletion(a.state))
        sites = (s for a in marks for s in (Site(a.source, a.when, function=a.function), *a.others))
        dead = (s for s in sites if re.search(DEAD_CODE, s.source.file + s.function))
        if is_there and (
            site := next((s for s in dead if view.runs_by_default(name, s.when)), None)
        ):
            yield name, site.source


def _telling(when: Condition, said: set[str]) -> Condition:
    """Without the tests of what the line says anyway."""
    terms = tuple(
        t
        for t in when.terms
        if t.own and t.kind != "code" and said.isdisjoint((t.state, *t.values))
    )
    return structs.replace(essential(structs.replace(when, terms=terms), most=_MOST_TERMS), more=0)


def _rewrites(owner: str, found: Pass, opcode: str, action: str) -> Iterator[PassAction]:
    """A conversion takes one opcode out of the graph and brings another in."""
    # A line that takes the opcode from a table does not turn every old one into every new one.
    choices = Counter(source for source, _ in {(r.source, r.opcode) for r in found.rewrites})
    for rule in sorted(found.rewrites, key=lambda rule: choices[rule.source] > 1):
        is_sure = choices[rule.source] == 1 or len(rule.replaces) == 1
        if rule.action != "converts":
            if (rule.action, rule.opcode) == (action, opcode):
                yield PassAction(owner, "copies" if rule.copied else action, rule.source, rule.when)
        elif rule.opcode == opcode and action != "deletes":
            yield PassAction(
                owner, "converts_from", rule.source, rule.when, rule.replaces if is_sure else ()
            )
        elif opcode in rule.replaces and action != "creates":
            yield PassAction(
                owner, "converts_to", rule.source, rule.when, (rule.opcode,) if is_sure else ()
            )


def _accesses(owner: str, found: Pass, state: str, action: str) -> Iterator[PassAction]:
    for access in filter(is_direct, found.accesses):
        if access.state == state and (kind := _EFFECTS[action].get(access.effect)):
            kind = "tests" if access.kind == "opcode" else kind
            yield PassAction(owner, kind, access.source, access.when, more=access.sites - 1)
