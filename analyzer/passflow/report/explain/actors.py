"""The answer to "who deletes OP_UB_ALLOC" and to "who sets the subgraph id"."""

from collections import Counter
from collections.abc import Iterator

from msgspec import structs

from passflow.graph.states import is_direct
from passflow.model import Pass
from passflow.model.condition import ALWAYS, Condition
from passflow.report.conditions import essential
from passflow.report.explain.diagnosis import step
from passflow.report.explain.failure_answers import ActorsAnswer, Deed
from passflow.report.view import PipelineView
from passflow.report.vocabulary import member_of

_MOST_DEEDS = 10
_MOST_TERMS = 2
_EFFECTS = {
    "creates": {"originate": "sets"},
    "converts": {"originate": "sets"},
    "deletes": {"remove": "clears"},
    "reads": {"use": "reads", "test": "tests"},
}


def about_actors(view: PipelineView, name: str, action: str) -> ActorsAnswer:
    state, deeds = view.model.states[name], []
    rewrites = state.kind == "opcode" and action != "reads"
    for actor in view.order:
        found = view.model.passes[actor]
        every = (_rewrites if rewrites else _accesses)(actor, found, name, action)
        possible = [deed for deed in every if view.can_run(actor, deed.when)]
        possible.sort(key=lambda deed: not view.runs_by_default(actor, deed.when))
        for kind in dict.fromkeys(deed.action for deed in possible):
            best, *rest = (deed for deed in possible if deed.action == kind)
            others = dict.fromkeys(other for deed in (best, *rest) for other in deed.others)
            more = len({deed.source for deed in rest} - {best.source}) + best.more
            when = _telling(best.when, {name, *others})
            if more:  # the condition of one place would be taken for that of all
                when = ALWAYS if when.by_default else structs.replace(when, terms=())
            deeds.append(Deed(actor, kind, best.source, when, tuple(others), more))
    main = view.uses[name].main if name in view.uses else None
    best_first = sorted(
        deeds, key=lambda d: (d.name != main, not view.runs_by_default(d.name, d.when))
    )
    return ActorsAnswer(
        state,
        action,
        view.cut(best_first, _MOST_DEEDS).sorted(lambda deed: view.time(deed.name)),
        (step("whole", "explain", member_of(name)), step("trace", "trace RUN ID")),
    )


def _telling(when: Condition, said: set[str]) -> Condition:
    """Without the tests of what the line says anyway."""
    terms = tuple(
        t for t in when.terms if t.kind != "code" and said.isdisjoint((t.state, *t.values))
    )
    return structs.replace(essential(structs.replace(when, terms=terms), most=_MOST_TERMS), more=0)


def _rewrites(actor: str, found: Pass, opcode: str, action: str) -> Iterator[Deed]:
    """A conversion takes one opcode out of the graph and brings another in."""
    # A line that takes the opcode from a table does not turn every old one into every new one.
    choices = Counter(source for source, _ in {(r.source, r.opcode) for r in found.rewrites})
    for rule in sorted(found.rewrites, key=lambda rule: choices[rule.source] > 1):
        is_sure = choices[rule.source] == 1 or len(rule.replaces) == 1
        if rule.action != "converts":
            if (rule.action, rule.opcode) == (action, opcode):
                yield Deed(actor, "copies" if rule.copied else action, rule.source, rule.when)
        elif rule.opcode == opcode and action != "deletes":
            yield Deed(
                actor, "converts_from", rule.source, rule.when, rule.replaces if is_sure else ()
            )
        elif opcode in rule.replaces and action != "creates":
            yield Deed(
                actor, "converts_to", rule.source, rule.when, (rule.opcode,) if is_sure else ()
            )


def _accesses(actor: str, found: Pass, state: str, action: str) -> Iterator[Deed]:
    for access in filter(is_direct, found.accesses):
        if access.state == state and (kind := _EFFECTS[action].get(access.effect)):
            kind = "tests" if access.kind == "opcode" else kind
            yield Deed(actor, kind, access.source, access.when, more=access.sites - 1)
