"""From the passes that a question selects to the report on them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path

from msgspec import structs

from passflow.graph.flows import Flow
from passflow.graph.order import compile_order
from passflow.graph.unresolved import unresolved_declarations
from passflow.knowledge import layout
from passflow.knowledge import report as known
from passflow.model import Lang, Option, Place, Text
from passflow.model.prose import Disagreement, Prose, Statement
from passflow.reference.results import Verification
from passflow.report import dataflow, def_use, executed, ordering, pictures, state_flows
from passflow.report.contents import Report
from passflow.report.description import Description, describe
from passflow.report.facts import (
    Caveats,
    FanOut,
    FlowNode,
    Member,
    OptionUse,
    Origin,
    PassAccess,
    Quote,
    Ranked,
    StateFlow,
    Stop,
)
from passflow.report.notes import describer, explained, is_outdated, notes
from passflow.report.pictures import GraphPicture
from passflow.report.profile import options_of, profile
from passflow.report.ranked import in_turn
from passflow.report.view import PipelineView
from passflow.report.vocabulary import terms_in
from passflow.runs.facts import RealRun
from passflow.topics import Selection, disagreements, statements
from passflow.workspace import Workspace

_MOST_OPTIONS = 5
_MOST_LINKS = 8
_MOST_ITEMS = 8
_MOST_UNTRACED = 4
_MOST_READERS = 3
_MOST_QUOTES = 3
_MOST_CAVEATS = 3
_MOST_FILES = 4
_INPUTS_EVERY = 3
"""Of so many items of the data flow, one is what the core takes from other passes."""


def build_report(
    view: PipelineView,
    selection: Selection,
    workspace: Workspace,
    *,
    lang: Lang | None = None,
    docs: Sequence[Path] = (),
    verification: Verification | None = None,
    run: RealRun | None = None,
    dumped: Mapping[str, GraphPicture] | None = None,
) -> Report:
    """The report on a selection that has at least one core pass. `dumped` comes from `run`."""
    model, core = view.model, selection.core
    chosen = [c for c in selection.passes if c.role == "core" or view.runs_on(c.name)]
    chosen.sort(key=lambda each: view.time(each.name))
    names = [each.name for each in chosen]
    made = [state_flows.work(view, name) for name in core if view.runs_on(name)]
    prose = Prose() if model.declared_only else workspace.prose(docs)
    said = statements(core, prose, model)
    wrong = disagreements(prose, model, source_files(workspace), core)
    running = [name for name in names if name in core and view.runs_on(name)]
    descriptions = {} if model.declared_only else _descriptions(view, running)
    deciding = [*selection.options, *_deciding(descriptions.values())]
    options = [view.options[key] for key in dict.fromkeys(deciding) if key in view.options]
    own = (s for s in options_of(view, core, borrowed=False) if _steers(s, core))
    options += [s for s in own if s not in options]
    shared = [s for s in options_of(view, core) if s not in options]
    rules = tuple(r for r in view.rules if {r.owner, *r.passes}.intersection(core))
    sequences = {rule.owner for rule in rules if rule.kind == "sequence"}
    edges = tuple(
        edge
        for edge in view.edges
        if {edge.before, edge.after}.intersection(core)
        or (edge.kind == "sequence" and edge.owner in sequences)
    )
    members = tuple(Member(c.name, c.role, c.why, c.source, profile(view, c.name)) for c in chosen)
    links = ordering.links(view, core, names)
    reasons = ordering.reasons(view, links, core)
    states = def_use.traced(view, core, selection.states, names)
    told = {chain.state.name for chain in states.items} | {each.state for each in reasons.items}
    return Report(
        question=selection.question,
        lang=lang or selection.lang,
        origin=origin_of(workspace),
        declared_only=model.declared_only,
        everything=view.everything,
        notes=selection.notes,
        arch_groups=view.arch_groups,
        scheduled=len(view.order),
        lead=core[0],
        passes=members,
        options=view.cut(options + shared, min(len(options), _MOST_OPTIONS)).map(
            lambda use: explained(view, use)
        ),
        flow=flow_nodes(view, names, core),
        rules=rules,
        edges=edges,
        broken_edges=tuple(edge for edge in edges if view.is_broken(edge)),
        links=view.cut(links, _MOST_LINKS),
        hazards=ordering.hazards(view, core),
        data_flow=view.cut(_data_flow(view, made, selection), _MOST_ITEMS),
        states=states,
        value=view.cut(_quotes(said, "value"), _MOST_QUOTES),
        uses=view.cut(_quotes(said, "use"), _MOST_QUOTES),
        dump_options=_dump_options(view),
        stops=_stops(view, core),
        caveats=_caveats(view, core, names, made, wrong),
        verification=executed.trial(view, verification, core, names) if verification else None,
        run=executed.observed(view, run, names) if run else None,
        files={name: files_of(view, name) for name in names if name in core},
        settings=tuple(
            structs.replace(model.options[key], default=value)
            for key, value in workspace.options.items()
        ),
        terms=terms_in(text.en for text in _own_words(view, core, descriptions.values())),
        reasons=reasons,
        order_notes=tuple(note for name in descriptions for note in notes(view, name, "order")),
        outdated=tuple(name for name in descriptions if is_outdated(view, name)),
        untraced=view.cut(_untraced(view, core, told), _MOST_UNTRACED),
        descriptions=descriptions,
        # The model does not follow the options that the user set.
        pictures=_pictures(
            view, descriptions, dumped or {}, None if workspace.options else verification
        ),
    )


def _own_words(
    view: PipelineView, core: Sequence[str], descriptions: Iterable[Description]
) -> Iterator[Text]:
    """What a newcomer must understand: the purposes of the core passes, and the notes on them."""
    yield from (purpose.text for name in core for purpose in view.model.passes[name].purposes)
    for each in descriptions:
        told = (*each.occasions, *each.notes, *notes(view, each.name, "order"))
        yield from (note.text for note in told)


def _steers(use: OptionUse, core: Sequence[str]) -> bool:
    """Many passes respect a value that is stored in the graph, but it is there for few of them."""
    direct = any(r.name in core and r.access.kind == "config" for r in use.readers)
    return direct or describer(use.option.key) in (None, *core)


def _descriptions(view: PipelineView, names: Sequence[str]) -> dict[str, Description]:
    """How far the compile has come is told only where that has changed."""
    found, told = {}, None
    for name in names:
        each = describe(view, name)
        is_old = (each.reached, each.ahead) == told and all(m.name != name for m in each.ahead)
        found[name] = structs.replace(each, reached=(), ahead=()) if is_old else each
        told = each.reached, each.ahead
    return found


def _deciding(descriptions: Iterable[Description]) -> Iterator[str]:
    """The options that choose a path."""
    for each in descriptions:
        for path in (*each.paths.items, *each.other_paths.items):
            yield from (test.option for test in (*path.when.options, *path.when.enabled_by))
            yield from path.depends_on[:1]


def _pictures(
    view: PipelineView,
    descriptions: Mapping[str, Description],
    dumped: Mapping[str, GraphPicture],
    verification: Verification | None,
) -> dict[str, GraphPicture]:
    effects = {effect.name: effect for effect in (verification.effects if verification else ())}
    drawn = {
        name: pictures.best(view, name, found.rules.items, dumped.get(name), effects.get(name))
        for name, found in descriptions.items()
        if not found.idle
    }
    return {name: picture for name, picture in drawn.items() if picture}


def origin_of(workspace: Workspace) -> Origin:
    tree = workspace.tree
    return Origin(tree.is_sample, tree.commit, None if tree.commit else workspace.head)


def source_files(workspace: Workspace) -> list[str]:
    folders = (layout.SOURCES, layout.PUBLIC_HEADERS)
    return [file for folder in folders for file in workspace.tree.files(folder)]


def flow_nodes(
    view: PipelineView, names: Iterable[str], core: Iterable[str] = ()
) -> tuple[FlowNode, ...]:
    """Those of `names` that a compile runs, in order, with the gaps between them."""
    wanted, marked = set(names), set(core)
    steps: list[FlowNode] = []
    last = 0
    for at, name in enumerate(view.order):
        if name in wanted:
            arches = tuple(arch for arch in view.arches if arch in view.runs_on(name))
            first = view.positions.get(name, ())[:1]
            between = view.order[last + 1 : at] if steps else []
            steps.append(
                FlowNode(
                    name,
                    view.model.passes[name].stage,
                    name in marked,
                    gap=len(between),
                    only=arches if arches != view.arches else (),
                    disabled=any(p.disabled for p in first),
                    strategy=first[0].strategy if first else "",
                    gap_varies=any(view.runs_on(n) != set(view.arches) for n in between),
                )
            )
            last = at
    return tuple(steps)


def files_of(view: PipelineView, name: str) -> Ranked[Place]:
    """The files of a pass: its own, then those near them, then those with most of its code."""
    found = view.model.passes[name]
    home = (found.entry_point or found.source).file
    folder = home.rpartition("/")[0]
    others = sorted(
        found.files,
        key=lambda f: (view.is_borrowed(name, f), not f.startswith(folder), -found.files[f], f),
    )
    return view.cut((Place(file, 1) for file in dict.fromkeys([home, *others])), _MOST_FILES)


def _data_flow(
    view: PipelineView, made: list[list[StateFlow]], selection: Selection
) -> list[StateFlow]:
    core = selection.core
    items = in_turn([[i for i in own if i.consumers or i.first or i.common] for own in made])
    taken: dict[tuple[str, str], StateFlow] = {}
    for item in in_turn([state_flows.inputs(view, name) for name in core]):
        if item.producer.name not in core:
            key = item.producer.name, item.states[0]
            known_item = taken.setdefault(key, item)
            if known_item is not item:
                readers = sorted(
                    known_item.consumers + item.consumers, key=lambda t: view.time(t.name)
                )
                taken[key] = StateFlow(item.states[:1], item.producer, tuple(readers), item.first)
    for at, item in enumerate(taken.values(), 1):
        items.insert(at * _INPUTS_EVERY - 1, item)
    items.sort(key=lambda item: set(item.states).isdisjoint(selection.states))
    best, rest = items[:_MOST_ITEMS], items[_MOST_ITEMS:]
    return sorted(best, key=lambda item: view.time(item.producer.name)) + rest


def _untraced(view: PipelineView, core: Sequence[str], told: set[str]) -> list[FanOut]:
    """The telling flows of the states that no other section has `told` of, each state once."""
    by_state: dict[str, list[Flow]] = {}
    for flow in dataflow.telling(view, core):
        if flow.state not in told:
            by_state.setdefault(flow.state, []).append(flow)
    found: dict[Place, FanOut] = {}
    for state, (best, *rest) in by_state.items():
        same = [best, *(flow for flow in rest if flow.producer == best.producer)]
        readers = view.cut((PassAccess(flow.consumer, flow.read) for flow in same), _MOST_READERS)
        found.setdefault(best.write.source, FanOut(state, dataflow.producer(view, best), readers))
    return list(found.values())


def _quotes(said: dict[str, tuple[Statement, ...]], kind: str) -> list[Quote]:
    return in_turn(
        [[Quote(name, each) for each in own if each.kind == kind] for name, own in said.items()]
    )


def _dump_options(view: PipelineView) -> tuple[Option, ...]:
    by_name = {key.rpartition(".")[2]: option for key, option in view.model.options.items()}
    return tuple(by_name[name] for name in known.DUMP_OPTIONS if name in by_name)


def _stops(view: PipelineView, core: Sequence[str]) -> tuple[Stop, ...]:
    running = [name for name in view.order if name in core]
    stops = []
    for stop in view.model.stage_stops:
        reached = {
            slot.name
            for group in view.arch_groups
            for slot in compile_order(view.model, group[0], stop.stage)
        }
        if unreached := tuple(name for name in running if name not in reached):
            stops.append(Stop(stop, unreached))
    return tuple(stops)


def _caveats(
    view: PipelineView,
    core: Sequence[str],
    names: Sequence[str],
    made: list[list[StateFlow]],
    wrong: Sequence[Disagreement],
) -> Caveats:
    model = view.model
    broken = tuple(found for found in view.violations if set(found.passes).intersection(names))
    unread = [[item for item in own if item.first and not item.consumers] for own in made]
    calls = dict.fromkeys(call for name in core for call in model.passes[name].unresolved)
    by_file = [list(same) for _, same in groupby(calls, key=lambda call: call.source.file)]
    return Caveats(
        violations=broken,
        other_violations=len(view.violations) - len(broken),
        disagreements=view.cut(wrong, _MOST_CAVEATS),
        embedded=tuple(each for each in view.embedded if each.guest in core or each.host in core),
        unread=view.cut(in_turn(unread), _MOST_CAVEATS),
        unresolved_entries=tuple(unresolved_declarations(model)),
        unresolved_calls=view.cut(in_turn(by_file), _MOST_CAVEATS),
        calls=sum(model.passes[name].calls for name in core),
    )
