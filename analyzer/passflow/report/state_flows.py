"""The state that a pass takes and gives, the most telling first."""

import math
from collections.abc import Iterable, Sequence

from msgspec import structs

from passflow.graph.accesses import is_direct
from passflow.graph.flows import MIN_WEIGHT, Flow
from passflow.graph.states import StateUse
from passflow.knowledge.flow import DELETED_FLAG
from passflow.model import Access
from passflow.report.facts import PassAccess, StateFlow
from passflow.report.view import BORROWED, PipelineView

_LATER_WRITER = 0.3
_NOT_NEEDED = 0.3
_AUDIENCE = 0.75
"""The power of a state's readers in its rank: what ten passes rely on beats what one does."""
_SAME_CLASS = 0.6
"""The worth of each further member of a class, so that one structure does not fill a table."""


def outputs(view: PipelineView, name: str) -> list[StateFlow]:
    """What a pass originates, with the later passes that read it."""
    handed: dict[str, list[Flow]] = {}
    for dependency in view.dependencies:
        for flow in dependency.flows if dependency.producer == name else ():
            handed.setdefault(flow.state, []).append(flow)
    scored = []
    for state, use in view.uses.items():
        if name not in use.originators or use.state.kind == "config" or is_common(use):
            continue
        flows = handed.get(state, [])
        later = [f.consumer for f in flows] or [r for r in use.readers if view.precedes(name, r)]
        readers = tuple(PassAccess(r, use.readers[r]) for r in sorted(later, key=view.time))
        audience = 1 + sum(1 if flow.needed else _NOT_NEEDED for flow in flows)
        worth = math.sqrt(use.weight) * audience**_AUDIENCE
        worth *= 1 if use.main == name else _LATER_WRITER
        write = PassAccess(name, use.originators[name])
        if view.is_borrowed(name, write.access.source.file):
            worth *= BORROWED
            if not view.everything and _only_the_helper_reads(write, readers):
                continue
        scored.append((worth, StateFlow((state,), write, readers, use.main == name)))
    return _ranked(scored)


def work(view: PipelineView, name: str) -> list[StateFlow]:
    """Its outputs, led by common state if it brings none of its own into being."""
    made = outputs(view, name)
    if any(item.first for item in made):
        return made
    common = [*filter(None, [deletion(view, name)]), *rewrites(view, name)][:1]
    return [
        *(StateFlow((a.state,), PassAccess(name, a), (), False, common=True) for a in common),
        *made,
    ]


def deletion(view: PipelineView, name: str) -> Access | None:
    """Where a pass marks operations as deleted."""
    marks = (use.originators.get(name) for state, use in view.uses.items() if is_deletion(state))
    return next(filter(None, marks), None)


def rewrites(view: PipelineView, name: str) -> list[Access]:
    """What a pass writes of the state that most passes write, in its own code first."""
    writes = [
        use.originators[name]
        for state, use in view.uses.items()
        if name in use.originators and is_common(use) and not is_deletion(state)
    ]
    return sorted(writes, key=lambda a: (view.is_borrowed(name, a.source.file), -a.sites))


def is_deletion(state: str) -> bool:
    return state.endswith(f"::{DELETED_FLAG}")


def is_common(use: StateUse) -> bool:
    return is_deletion(use.state.name) or (use.main is None and use.weight < MIN_WEIGHT)


def _only_the_helper_reads(write: PassAccess, readers: Sequence[PassAccess]) -> bool:
    same = sum(read.access.source.file == write.access.source.file for read in readers)
    return 2 * same > len(readers)


def inputs(view: PipelineView, name: str) -> list[StateFlow]:
    """What a pass reads of what earlier passes originate."""
    scored: dict[str, tuple[float, StateFlow]] = {}
    flows = [f for found in view.dependencies if found.consumer == name for f in found.flows]
    for flow in sorted(flows, key=lambda flow: -flow.weight):
        if flow.write.source.file == flow.read.source.file and not view.everything:
            continue  # a helper that both passes call
        item = StateFlow(
            (flow.state,),
            PassAccess(flow.producer, flow.write),
            (PassAccess(name, flow.read),),
            view.uses[flow.state].main == flow.producer,
        )
        worth = view.worth(flow) * (1 if flow.needed else _NOT_NEEDED)
        scored.setdefault(flow.state, (worth, item))
    return _ranked(scored.values())


def _ranked(scored: Iterable[tuple[float, StateFlow]]) -> list[StateFlow]:
    """Best first. Members of a class that travel between the same passes become one item."""
    groups: dict[object, tuple[float, StateFlow]] = {}
    by_write: dict[object, object] = {}
    seen: dict[str, int] = {}
    for worth, item in sorted(scored, key=lambda pair: (-pair[0], pair[1].states)):
        owner = item.states[0].rpartition("::")[0]
        way = (item.producer.name, item.first, *(touch.name for touch in item.consumers))
        # `a.b = x` writes both `a` and `b`, which are members of different classes.
        key = by_write.setdefault((item.producer.access.source, way), (owner, way))
        if key in groups:
            worth, leader = groups[key]
            groups[key] = worth, structs.replace(leader, states=leader.states + item.states)
        else:
            groups[key] = worth * _SAME_CLASS ** seen.get(owner, 0), item
            seen[owner] = seen.get(owner, 0) + 1
    best = sorted(groups.values(), key=lambda pair: (not pair[1].consumers, -pair[0]))
    return [item for _, item in best]


def opcodes_tested(view: PipelineView, name: str) -> list[Access]:
    """The opcodes that a pass looks for, those that it asks about most often first."""
    tests = [
        access
        for access in view.model.passes[name].accesses
        if access.kind == "opcode" and access.mode == "read" and is_direct(access)
    ]
    first: dict[str, Access] = {}
    for access in sorted(tests, key=lambda a: (view.is_borrowed(name, a.source.file), -a.sites)):
        first.setdefault(access.state, access)
    return list(first.values())
