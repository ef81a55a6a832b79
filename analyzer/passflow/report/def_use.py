"""A state's def-use chain: who sets it and when, and who reads it."""

from collections.abc import Collection, Sequence

from msgspec import structs

from passflow.graph.states import StateUse
from passflow.knowledge.report import STRUCTURAL_WRITES
from passflow.model import Access
from passflow.report import dataflow
from passflow.report.conditions import common, essential, without_locals
from passflow.report.facts import DefUse, PassAccess
from passflow.report.ranked import Ranked, in_turn
from passflow.report.transforms import is_its_work, sites, writes
from passflow.report.view import PipelineView
from passflow.report.vocabulary import field_of

_MOST_STATES = 3
_MOST_WRITERS = 4
_MOST_READERS = 4


def traced(
    view: PipelineView, core: Sequence[str], named: Sequence[str], focus: Collection[str]
) -> Ranked[DefUse]:
    """All the states that the question has `named`, then the work of each core pass in turn."""

    def work(name: str) -> list[str]:
        own = [s for s in writes(view, name) if view.everything or is_its_work(view, name, s)]
        read = {output.state for output in dataflow.outputs(view, name, ())}
        own = [s for s in own if view.everything or s in read or not read]
        own = [s for s in own if s in view.uses and field_of(s) not in STRUCTURAL_WRITES]
        return [s for s in own if view.everything or not _only_adjusts(view, name, view.uses[s])]

    states = dict.fromkeys([*named, *in_turn([work(name) for name in core if view.runs_on(name)])])
    best = view.cut(states, len(named) or _MOST_STATES)
    return best.map(lambda state: _chain(view, state, focus))


def _only_adjusts(view: PipelineView, name: str, use: StateUse) -> bool:
    """Whether the state comes from the front end, so that its story is not that of this pass."""
    is_own = use.main == name or view.is_about(name, use.state.name)
    return bool(use.state.front_end) and not is_own


def _chain(view: PipelineView, state: str, focus: Collection[str]) -> DefUse:
    if state in view.uses:
        return def_use(view, view.uses[state], focus)
    return DefUse(view.model.states[state], None, Ranked(), Ranked())


def def_use(view: PipelineView, use: StateUse, focus: Collection[str] = ()) -> DefUse:
    """Of too many writers or readers, those in `focus` and on the default path stay."""

    def kept(accesses: dict[str, Access], most: int) -> Ranked[str]:
        def rank(name: str) -> tuple[bool, bool, bool, bool, int, int]:
            access = accesses[name]
            return (
                name != use.main,
                not view.by_default(name, access),
                access.created,
                name not in focus,
                view.distance(name, access.source.file),
                view.time(name),
            )

        return view.cut(sorted(filter(view.runs_on, accesses), key=rank), most).sorted(view.time)

    copying = {name: write for name, write in use.copiers.items() if name in focus}
    writers = copying | use.removers | use.originators
    changing = {name for name, write in writers.items() if not write.created}
    # What is read before the state exists, or only by its one writer, is no use of it.
    start = view.time(use.main) if use.main else -1
    readers = {name: read for name, read in use.readers.items() if view.time(name) > start}
    return DefUse(
        use.state,
        use.main,
        kept(writers, max(min(_MOST_WRITERS, len(changing)), len(changing & set(focus)), 1)).map(
            lambda name: _writer(view, name, writers[name])
        ),
        kept(readers, _MOST_READERS).map(lambda name: PassAccess(name, readers[name])),
    )


def _writer(view: PipelineView, name: str, write: Access) -> PassAccess:
    """With the condition that all of its places share, for one place's would say too much."""
    usual = sites(view, name, write)
    if not usual:
        by_default = view.runs_by_default(name, write.when)
        when = essential(without_locals(write.when), by_default=by_default)
        return PassAccess(name, structs.replace(write, when=when))
    when = essential(without_locals(common([site.when for site in usual])), by_default=True)
    places = len({site.source for site in usual})
    return PassAccess(name, structs.replace(write, source=usual[0].source, when=when, sites=places))
