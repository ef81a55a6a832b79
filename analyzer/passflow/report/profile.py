"""All that is worth saying of one pass."""

from collections.abc import Sequence

from passflow.graph.order import switch
from passflow.knowledge import report
from passflow.model import Call, Purpose
from passflow.report import state_flows
from passflow.report.facts import Check, OptionUse, PassAccess, Position, Profile
from passflow.report.steps import reports
from passflow.report.view import PipelineView

_MOST_STEPS = 8
_MOST_OPTIONS = 6
_MOST_STATES = 4
_MOST_REWRITES = 3
_MOST_OPCODES = 4
_MOST_LINKS = 4
_MOST_UNRESOLVED = 3


def profile(view: PipelineView, name: str) -> Profile:
    found, positions = view.model.passes[name], view.positions.get(name, ())
    running = {arch for position in positions for arch in position.arches}
    return Profile(
        name=name,
        registered=found.registered,
        stage=found.stage,
        source=found.source,
        arches=found.arches,
        arches_source=found.arches_source,
        positions=positions,
        absent_on=tuple(arch for arch in view.arches if arch not in running),
        rules=(
            *(rule for rule in view.rules if rule.owner == name),
            *(rule for rule in view.rules if rule.owner != name and name in rule.passes),
        ),
        purposes=_purposes(found.purposes),
        entry_point=found.entry_point,
        steps=view.cut(_key_steps(found.steps), _MOST_STEPS),
        checks=tuple(_check(view, call, positions) for call in found.checks),
        options=view.cut(options_of(view, [name]), _MOST_OPTIONS),
        inputs=view.cut(state_flows.inputs(view, name), _MOST_STATES),
        outputs=view.cut(state_flows.outputs(view, name), _MOST_STATES),
        rewrites=view.cut(state_flows.rewrites(view, name), _MOST_REWRITES),
        looks_for=view.cut(state_flows.opcodes_tested(view, name), _MOST_OPCODES),
        deletes=state_flows.deletion(view, name),
        after=view.links((d for d in view.dependencies if d.consumer == name), _MOST_LINKS),
        before=view.links((d for d in view.dependencies if d.producer == name), _MOST_LINKS),
        embedded=tuple(each for each in view.embedded if name in (each.host, each.guest)),
        calls=found.calls,
        unresolved=view.cut(found.unresolved, _MOST_UNRESOLVED),
    )


def options_of(view: PipelineView, names: Sequence[str], borrowed: bool = True) -> list[OptionUse]:
    """The options that these passes read: first those with a setter of their own.

    Without `borrowed`, those that they read only inside a shared helper are left out.
    """

    def reads(touch: PassAccess) -> bool:
        file = touch.access.source.file
        return touch.name in names and (borrowed or not view.is_borrowed(touch.name, file))

    def rank(use: OptionUse) -> tuple[bool, bool, int]:
        readers = [touch.name for touch in use.readers]
        ours = [names.index(name) for name in readers if name in names]
        return (
            not (use.option.setter and use.option.setter.dedicated),
            2 * len(ours) <= len(readers),
            min(ours),
        )

    read = (s for s in view.options.values() if any(map(reads, s.readers)))
    return sorted(read, key=rank)


def _key_steps(steps: Sequence[Call]) -> list[Call]:
    first: dict[str, Call] = {}
    for call in steps:
        if not reports(call):
            first.setdefault(call.function, call)
    return list(first.values())


def _purposes(every: Sequence[Purpose]) -> tuple[Purpose, ...]:
    best: dict[tuple[bool, bool], Purpose] = {}
    for purpose in every:
        best.setdefault((purpose.source is None, bool(purpose.text.en)), purpose)
    return tuple(best.values())


def _check(view: PipelineView, call: Call, positions: Sequence[Position]) -> Check:
    key = report.CHECK_SWITCHES.get(call.function.rpartition(":")[2], "")
    entry = (positions[0].strategy, positions[0].identifier) if positions else ("", "")
    return Check(call, key, not key or switch(view.model, *entry, key))
