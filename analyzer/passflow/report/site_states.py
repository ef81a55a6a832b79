"""The shared state as the site lists it, and the map of who writes and reads it."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal

from passflow.graph.states import StateUse
from passflow.model import Fact, StateKind
from passflow.report.def_use import def_use
from passflow.report.facts import DefUse, PassAccess
from passflow.report.ranked import Ranked
from passflow.report.view import PipelineView

CellMark = Literal["first", "originate", "other", "read", "needed"]
"""A pass sets the state first, sets it later, copies or removes it, reads it, or needs it."""

_MOST_COPIERS = 3
_MOST_ROWS = 36
_MOST_OF_ONE_PASS = 4
_NOT_NEEDED = 0.3


class MapRow(Fact, frozen=True):
    state: str
    marks: dict[str, tuple[CellMark, ...]]
    """For each pass that touches it, in the order of the compile."""


class StateEntry(Fact, frozen=True):
    chain: DefUse
    copiers: Ranked[PassAccess]


def owner(state: str) -> str:
    """The class that a state is a member of; empty for a plain attribute key."""
    return state.rpartition("::")[0]


def written_states(view: PipelineView) -> dict[StateKind, list[StateUse]]:
    """The fields, attributes and opcodes that some pass writes; the most read classes first."""
    found: dict[StateKind, list[StateUse]] = {"field": [], "attribute": [], "opcode": []}
    reads = Counter[str]()
    for name, use in view.uses.items():
        reads[owner(name)] += len(use.readers)
    for name in sorted(view.uses, key=lambda n: (-reads[owner(n)], owner(n), n.casefold())):
        use = view.uses[name]
        if use.state.kind in found and any(map(view.runs_on, use.writers)):
            found[use.state.kind].append(use)
    return {kind: uses for kind, uses in found.items() if uses}


def by_owner(view: PipelineView, uses: Iterable[StateUse]) -> dict[str, list[StateEntry]]:
    """Each state with its writers and readers, under its class."""
    groups: dict[str, list[StateEntry]] = {}
    for use in uses:
        chain = def_use(view, use)
        only_copy = use.copiers.keys() - use.originators.keys() - use.removers.keys()
        copiers = (PassAccess(name, use.copiers[name]) for name in view.order if name in only_copy)
        entry = StateEntry(chain, view.cut(copiers, _MOST_COPIERS))
        groups.setdefault(owner(use.state.name), []).append(entry)
    return groups


def state_map(view: PipelineView) -> list[MapRow]:
    """The states that tie passes together most, by when they are first written."""
    worth: dict[str, float] = {}
    needs = set()
    for flow in (flow for found in view.dependencies for flow in found.flows):
        worth[flow.state] = worth.get(flow.state, 0) + flow.weight * (
            1 if flow.needed else _NOT_NEEDED
        )
        if flow.needed:
            needs.add((flow.state, flow.consumer))
    rows: list[tuple[int, MapRow]] = []
    seen, shown_of = set(), Counter[str]()
    for state in sorted(worth, key=lambda state: (-worth[state], state)):
        use = view.uses[state]
        producer = use.main or next(iter(use.originators))
        # The members of one structure travel together: one of them stands for all.
        pattern = tuple(use.originators), tuple(use.readers)
        if pattern not in seen and shown_of[producer] < _MOST_OF_ONE_PASS:
            seen.add(pattern)
            shown_of[producer] += 1
            marks = {name: _marks(use, name, (state, name) in needs) for name in view.order}
            rows.append((view.time(producer), MapRow(state, {n: m for n, m in marks.items() if m})))
    return [row for _, row in sorted(rows[:_MOST_ROWS], key=lambda item: item[0])]


def _marks(use: StateUse, name: str, is_needed: bool) -> tuple[CellMark, ...]:
    if name == use.main:
        return ("first",)
    marks: list[CellMark] = []
    if name in use.writers:
        marks.append("originate" if name in use.originators else "other")
    if name in use.readers:
        marks.append("needed" if is_needed else "read")
    return tuple(marks)
