"""The flows of state that are worth a reader's time."""

import math
from collections.abc import Iterable, Iterator, Sequence

from msgspec import structs

from passflow.graph.flows import Flow
from passflow.graph.states import StateUse
from passflow.knowledge.report import MILESTONES, STRUCTURAL_WRITES
from passflow.model import Fact, Place
from passflow.report.facts import PassAccess
from passflow.report.ranked import Ranked
from passflow.report.transforms import every_site, is_its_work, writes
from passflow.report.view import PipelineView
from passflow.report.vocabulary import field_of, is_opcode, meaning, member_of

_MOST_READERS = 3
_NEAREST_READERS = 2
_NEEDED, _MILESTONE, _AFAR, _FILLED_IN = 3, 2, 0.5, 0.3
"""The worth of a flow that is needed, is a milestone, is read in a helper, or fills new nodes."""
_FEW_SITES = 4
"""A pass that sets a state at under a quarter of another's places only fills in a few values."""
_FEW_OPCODES = 4
"""A rule for more opcodes than this is about none of them in particular."""


class Milestone(Fact, frozen=True):
    """Inferred: the pass with which a compile reaches a key of `MILESTONES`."""

    key: str
    name: str
    source: Place


class Input(Fact, frozen=True):
    """Inferred: a state that a pass reads, from its source and from the last pass to change it."""

    state: str
    read: Place
    producers: tuple[PassAccess, ...]


class Output(Fact, frozen=True):
    """Inferred: a state that a pass sets or an opcode that it makes, and who goes on with it."""

    state: str
    readers: Ranked[PassAccess]
    back_end: Place | None


def milestones(view: PipelineView) -> list[Milestone]:
    """In the order of the compile."""
    found = []
    for key, state in MILESTONES.items():
        if (use := view.uses.get(state)) and (name := _decider(view, use)):
            found.append(Milestone(key, name, use.originators[name].source))
    return sorted(found, key=lambda milestone: view.time(milestone.name))


def _decider(view: PipelineView, use: StateUse) -> str | None:
    """The pass that sets a state for the whole graph, though others set a few values earlier.

    None if the options turn that pass's write off: a later writer does not take its place.
    """
    writes = {n: w for n, w in use.originators.items() if view.runs_on(n)}
    if use.state.kind == "opcode":
        lowering = (
            name
            for name in writes
            for rewrite in view.model.passes[name].rewrites
            if rewrite.opcode == use.state.name and rewrite.replaces
        )
        decider = next(lowering, None)
    else:
        found = [n for n, write in writes.items() if not write.created] or list(writes)
        many = max((writes[n].sites for n in found), default=0)
        decider = next((n for n in found if _FEW_SITES * writes[n].sites >= many), None)
    return decider if decider and view.by_default(decider, writes[decider]) else None


def is_telling(view: PipelineView, flow: Flow) -> bool:
    """Whether it is on the default path, and about something that the consumer is there for."""
    if view.everything:
        return True
    consumer = flow.consumer
    if not (view.by_default(flow.producer, flow.write) and view.by_default(consumer, flow.read)):
        return False
    if flow.write.source.file == flow.read.source.file:
        return False  # a helper that both passes call
    if flow.write.kind == "opcode":
        return flow.needed or flow.state in _rewritten(view, consumer)
    if meaning(flow.state) is None or field_of(flow.state) in STRUCTURAL_WRITES:
        return False
    if not flow.write.created and flow.state not in writes(view, flow.producer):
        return False  # a structure, for which its member speaks, or a mere initial value
    own = view.uses[flow.state].originators.get(consumer)
    is_replaced = own is not None and own.overwrites and not flow.read.dereferenced
    is_near = not view.is_borrowed(consumer, flow.read.source.file)
    return flow.needed or (is_near and not is_replaced)


def _rewritten(view: PipelineView, name: str) -> set[str]:
    rewrites = view.model.passes[name].rewrites
    own = (r for r in rewrites if not view.distance(name, r.source.file))
    acted_on = ((r.opcode,) if r.action == "deletes" else r.replaces for r in own)
    return {opcode for opcodes in acted_on if len(opcodes) <= _FEW_OPCODES for opcode in opcodes}


def worth(view: PipelineView, flow: Flow) -> float:
    """Most for what is needed, in the consumer's own code, and is the producer's main work."""
    found = view.worth(flow) * (_NEEDED if flow.needed else 1)
    found *= _AFAR ** view.distance(flow.consumer, flow.read.source.file)
    found *= _MILESTONE if flow.state in MILESTONES.values() else 1
    return found * (_FILLED_IN if flow.write.created and flow.write.kind != "opcode" else 1)


def telling(view: PipelineView, names: Iterable[str]) -> list[Flow]:
    """The flows into and out of these passes, best first."""
    wanted = set(names)
    found = [f for d in view.dependencies if wanted & {d.producer, d.consumer} for f in d.flows]
    found = [_as_read(view, flow) for flow in found if is_telling(view, flow)]
    known = {(flow.producer, flow.state) for flow in found}
    own = (flow for name in sorted(wanted) for flow in _of_common_state(view, name))
    found += [flow for flow in own if (flow.producer, flow.state) not in known]
    return sorted(found, key=lambda flow: -worth(view, flow))


def _as_read(view: PipelineView, flow: Flow) -> Flow:
    """With the read in the consumer's main file if it has one, and no need where that copes."""
    consumer = view.model.passes[flow.consumer]
    home = (consumer.entry_point or consumer.source).file
    usual = (s for s in every_site(flow.read) if view.runs_by_default(flow.consumer, s.when))
    place = next((site.source for site in usual if site.source.file == home), flow.read.source)
    initial = view.uses[flow.state].state.initial
    copes = bool(initial) and f"{member_of(flow.state)} != {initial}" in view.excerpts.line(place)
    read = structs.replace(flow.read, source=place)
    return structs.replace(flow, read=read, needed=flow.needed and not copes)


def _of_common_state(view: PipelineView, name: str) -> Iterator[Flow]:
    """State that most passes write links none of them, unless writing it is all that one is for."""
    rewrites = view.model.passes[name].rewrites
    for state in writes(view, name) if view.runs_on(name) and not rewrites else ():
        use = view.uses.get(state)
        # Every pass walks the list of operations, which does not show that their order matters.
        is_structure = field_of(state) in STRUCTURAL_WRITES
        if use and name in use.writers and view.is_about(name, state) and not is_structure:
            # From the next pass that rewrites it on, a reader may see that pass's value.
            rewrites_at = (
                view.time(other) for other in use.rewriters if view.precedes(name, other)
            )
            end = min(rewrites_at, default=math.inf)
            later = [
                reader
                for reader in later_readers(view, name, state)
                if view.share_a_strategy(name, reader.name) and view.time(reader.name) < end
            ]
            for reader in later[:_NEAREST_READERS]:
                yield Flow(state, name, reader.name, use.writers[name], reader.access, False, 1)


def producer(view: PipelineView, flow: Flow) -> PassAccess:
    on = view.runs_on(flow.producer)
    only = tuple(arch for arch in view.arches if arch in on)
    return PassAccess(flow.producer, flow.write, only if view.runs_on(flow.consumer) - on else ())


def inputs(view: PipelineView, name: str) -> list[Input]:
    by_state: dict[str, list[Flow]] = {}
    for flow in telling(view, [name]):
        if flow.consumer == name:
            by_state.setdefault(flow.state, []).append(flow)
    found: dict[Place, Input] = {}
    for state, same in by_state.items():
        same.sort(key=lambda flow: view.time(flow.producer))
        producers = tuple(producer(view, flow) for flow in same)
        # A structure and its member are read in one go.
        found.setdefault(same[0].read.source, Input(state, same[0].read.source, producers))
    return list(found.values())


def outputs(view: PipelineView, name: str, opcodes: Sequence[str]) -> list[Output]:
    """Its own work, if anything is known to read it. `opcodes` are those that its rules make."""
    uses = view.uses
    made = [o for o in opcodes if is_opcode(o) and o in uses and uses[o].main == name]
    written = [state for state in writes(view, name) if is_its_work(view, name, state)]
    found = []
    for state in dict.fromkeys([*made, *written]):
        if state in uses and field_of(state) not in STRUCTURAL_WRITES:
            later = later_readers(view, name, state)
            if later or uses[state].state.back_end:
                readers = view.cut(later, _MOST_READERS).sorted(lambda each: view.time(each.name))
                found.append(Output(state, readers, uses[state].state.back_end))
    return found


def later_readers(view: PipelineView, name: str, state: str) -> list[PassAccess]:
    """Those that read it in their own code first, and of those the nearest."""
    later = [
        PassAccess(reader, read)
        for reader, read in view.uses[state].readers.items()
        if view.precedes(name, reader) and view.by_default(reader, read)
    ]
    return sorted(
        later, key=lambda r: (view.distance(r.name, r.access.source.file), view.time(r.name))
    )
