"""The answer for one name, or for two."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from passflow.errors import PassflowError
from passflow.graph.edges import rule_graph, rule_path
from passflow.graph.flows import Flow
from passflow.graph.states import front_end_passes, is_direct
from passflow.knowledge import layout
from passflow.model import Access, message
from passflow.report.build import files_of
from passflow.report.description import describe
from passflow.report.explain.answers import (
    Answer,
    AroundAnswer,
    FileAnswer,
    FolderAnswer,
    Occupant,
    OptionAnswer,
    PairAnswer,
    PassAnswer,
    Runner,
    StateAnswer,
)
from passflow.report.explain.names import Subject, ambiguous
from passflow.report.facts import PassAccess, PassDependency, Ranked
from passflow.report.profile import profile
from passflow.report.state_flows import is_common
from passflow.report.view import PipelineView

_MOST_MEANINGS = 4
_MOST_TOUCHES = 6
_MOST_AROUND = 4
_MOST_RUNNERS = 12
_MOST_FLOWS = 4


def about_names(
    view: PipelineView, typed: Sequence[str], meanings: Sequence[Sequence[Subject]]
) -> list[Answer]:
    """One answer for each thing that one name, or two, can mean."""
    for name, subjects in zip(typed, meanings, strict=True):
        if len(subjects) > _MOST_MEANINGS and not view.everything:
            raise ambiguous(name, (subject.name for subject in subjects))
    if len(meanings) == 1:
        return [answer for subject in meanings[0] for answer in _about(view, subject)]
    return [_about_both(view, one, other) for one in meanings[0] for other in meanings[1]]


def _about(view: PipelineView, subject: Subject) -> list[Answer]:
    name = subject.name
    if subject.index is not None:
        folder = about_folder(view, subject.index, name)
        return [folder, about_pass(view, name)] if name else [folder]
    if subject.kind == "pass":
        return [about_pass(view, name)]
    if subject.kind == "option":
        return [OptionAnswer(view.options[name])]
    return [about_state(view, name) if subject.kind == "state" else about_file(view, name)]


def _about_both(view: PipelineView, one: Subject, other: Subject) -> Answer:
    def is_pass(subject: Subject) -> bool:
        return subject.kind in ("pass", "folder") and bool(subject.name)

    if is_pass(one) and is_pass(other):
        return about_pair(view, one.name, other.name)
    if is_pass(other):
        one, other = other, one
    if is_pass(one) and other.kind == "state":
        return around(view, one.name, other.name)
    if is_pass(one) and other.kind == "option":
        return OptionAnswer(view.options[other.name], one.name)
    raise PassflowError(message("explain.error.kinds"))


def about_pass(view: PipelineView, name: str) -> PassAnswer:
    broken = tuple(found for found in view.violations if name in found.passes)
    found = profile(view, name)
    description = describe(view, name) if found.entry_point else None
    return PassAnswer(found, broken, files_of(view, name), description)


def about_folder(view: PipelineView, index: int, named: str) -> FolderAnswer:
    occupants = (
        Occupant(name, position)
        for name, positions in view.positions.items()
        for position in positions
        if position.index == index
    )
    return FolderAnswer(index, named, tuple(occupants))


def about_state(view: PipelineView, name: str) -> StateAnswer:
    use = view.uses.get(name)
    writers = _touches(view, use.removers | use.originators) if use else []
    readers = _touches(view, use.readers) if use else []
    copiers = _touches(view, use.copiers) if use else []
    direct = {touch.name for touch in (*writers, *readers, *copiers)}
    indirect = {
        other: access
        for other, found in view.model.passes.items()
        if other not in direct and view.runs_on(other)
        for access in found.accesses
        if access.state == name
    }
    main = use.main if use else None
    kept = view.cut(sorted(writers, key=lambda touch: touch.name != main), _MOST_TOUCHES)
    return StateAnswer(
        view.model.states[name],
        main,
        Ranked(tuple(touch for touch in writers if touch in kept.items), kept.more),
        view.cut(_main_first(view, readers, main), _MOST_TOUCHES),
        view.cut(copiers, _MOST_AROUND),
        view.cut(_touches(view, indirect), 0),
        tuple(key for key, option in view.model.options.items() if name in option.states),
    )


def _main_first(
    view: PipelineView, readers: list[PassAccess], main: str | None
) -> list[PassAccess]:
    """Readers that run before the state is made see only its initial value, so they come last."""
    start = view.time(main) if main else -1
    return sorted(readers, key=lambda touch: view.time(touch.name) <= start)


def around(view: PipelineView, name: str, state: str) -> AroundAnswer:
    use = view.uses.get(state)
    writers = _touches(view, use.removers | use.originators) if use else []
    readers = _touches(view, use.readers) if use else []
    main = use.main if use else None
    before = [touch for touch in reversed(writers) if view.precedes(touch.name, name)]
    kept = view.cut(sorted(before, key=lambda touch: touch.name != main), _MOST_AROUND)
    own = [access for access in view.model.passes[name].accesses if access.state == state]

    def after(touches: Iterable[PassAccess]) -> Ranked[PassAccess]:
        return view.cut((t for t in touches if view.precedes(name, t.name)), _MOST_AROUND)

    return AroundAnswer(
        name,
        name in view.order,
        view.model.states[state],
        main,
        Ranked(tuple(touch for touch in before if touch in kept.items), kept.more),
        tuple(sorted(own, key=lambda access: not is_direct(access))),
        after(readers),
        after(writers),
    )


def _touches(view: PipelineView, accesses: dict[str, Access]) -> list[PassAccess]:
    running = sorted(filter(view.runs_on, accesses), key=view.time)
    return [PassAccess(name, accesses[name]) for name in running]


def about_file(view: PipelineView, file: str) -> FileAnswer:
    model, runners = view.model, []
    for name in sorted(model.passes, key=view.time):
        found = model.passes[name]
        homes = [p for p in (found.entry_point, found.source) if p and found.class_name]
        home = next((place for place in homes if place.file == file), None)
        chains = ([call.source for call in access.chain] for access in found.accesses)
        way_in = next(
            (a for chain in chains for a, b in pairwise(chain) if a.file != file == b.file), None
        )
        if home or way_in or file in found.files:
            source = home or way_in or found.entry_point or found.source
            runners.append(Runner(name, source, found.files.get(file, 0), home is not None))
    runners.sort(key=lambda runner: (not runner.own, -runner.functions))
    declares = [
        e.name for s in model.strategies.values() for e in s.entries if e.source.file == file
    ]
    declares += [rule.owner for rule in view.rules if rule.source.file == file]
    return FileAnswer(
        file,
        view.cut(runners, _MOST_RUNNERS),
        file.startswith(f"{layout.PASSES}/") and not model.declared_only,
        tuple(dict.fromkeys(declares)),
    )


def about_pair(view: PipelineView, one: str, other: str) -> PairAnswer:
    if one == other:
        raise PassflowError(message("explain.error.same", name=one))
    first, second = sorted((one, other), key=view.time)
    rules = rule_graph(view.model)
    direct = [d for d in view.dependencies if (d.producer, d.consumer) == (first, second)]
    flows = [flow for dependency in direct for flow in dependency.flows]
    flows.sort(key=lambda flow: (not flow.needed, -view.worth(flow)))
    flows += _overwritten(view, first, second, {flow.state for flow in flows})
    return PairAnswer(
        profile(view, first),
        profile(view, second),
        together=view.precedes(first, second),
        swapped=first != one,
        path=tuple(rule_path(rules, first, second)),
        contrary=tuple(rule_path(rules, second, first)),
        flows=view.cut(flows, _MOST_FLOWS),
        hazard=next((h for h in view.hazards if (h.first, h.second) == (first, second)), None),
        relay=() if flows else _relay(view, first, second),
        embedded=tuple(e for e in view.embedded if {e.host, e.guest} == {first, second}),
    )


def _overwritten(view: PipelineView, first: str, second: str, known: set[str]) -> list[Flow]:
    """What `first` writes and `second` reads, though a pass between them may write it again."""
    return [
        Flow(state, first, second, use.originators[first], use.readers[second], False, use.weight)
        for state, use in sorted(view.uses.items(), key=lambda pair: -pair[1].weight)
        if first in use.originators and second in use.readers and view.precedes(first, second)
        if state not in known and use.state.kind != "config" and not is_common(use)
        if first not in front_end_passes(view.model)
    ]


def _relay(view: PipelineView, first: str, second: str) -> tuple[PassDependency, ...]:
    import networkx as nx

    needs = {(d.producer, d.consumer): d for d in view.dependencies if d.strength == "needs"}
    try:
        names = nx.shortest_path(nx.DiGraph(list(needs)), first, second)
    except (nx.NetworkXNoPath, nx.NodeNotFound):
        return ()
    return tuple(view.link(needs[pair]) for pair in pairwise(names))
