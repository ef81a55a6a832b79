"""From a statement that prints to its passes, the violated test and who set what it reads."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import structs

from passflow.graph.states import front_end_passes
from passflow.knowledge import diagnostics as known
from passflow.knowledge import runs
from passflow.model import (
    Access,
    Condition,
    Fact,
    Model,
    Place,
    Refusal,
    Term,
)
from passflow.model.code_map import CodeMap, Reached, Routine
from passflow.model.diagnostics import LogStatement
from passflow.model.words import words
from passflow.report.conditions import essential
from passflow.report.facts import PassAccess
from passflow.report.ranked import Ranked
from passflow.report.state_flows import is_common
from passflow.report.view import PipelineView
from passflow.report.vocabulary import is_bookkeeping, member_of
from passflow.workspace import Workspace

_FUNCTION_NAME = re.compile(r"\b[A-Z][a-z0-9]+[A-Z]\w*")
_MOST_PASSES = 4
_MOST_STATES = 2
_MOST_WRITERS = 3
_MOST_TERMS = 3


Basis = Literal["test", "function", "pass"]
"""Why a state is named: the violated test reads it; or the message speaks of it, and the function
around it reads it, or the pass needs it."""


class Setters(Fact, frozen=True):
    """Inferred: who writes a state before the pass `before`, its main originator first."""

    state: str
    before: str
    writers: Ranked[PassAccess]
    front_end: Place | None = None
    basis: Basis = "pass"
    alike: int = 0
    """For an opcode, how many others the same line creates. Nothing says which one matters."""


class Diagnosis(Fact, frozen=True):
    """A statement that prints, and what is inferred of it."""

    statement: LogStatement
    function: str
    passes: Ranked[Reached]
    """Those that can run it. If the log names one of them, that one alone."""
    terms: tuple[Term, ...] = ()
    """What its function has found of the graph by then, if it is a refusal."""
    passes_on: str = ""
    """The function whose failure it only reports."""
    setters: tuple[Setters, ...] = ()


def code_of(view: PipelineView, workspace: Workspace) -> CodeMap | None:
    return None if view.model.declared_only else workspace.code_map()


def by_relevance(view: PipelineView, reached: Iterable[Reached]) -> list[Reached]:
    """Those of an ordinary compile first, in its order."""
    return sorted(reached, key=lambda r: (not r.when.by_default, r.in_check, view.time(r.name)))


def diagnose(
    view: PipelineView, code: CodeMap | None, statements: Sequence[LogStatement], named: str = ""
) -> list[Diagnosis]:
    """`named` is the pass that a log blames. Without `code`, only the statements are known."""
    if code is None:
        return [Diagnosis(s, "", view.cut((), 0), passes_on=_passes_on(s)) for s in statements]
    routines = [code.routine_at(s.source) for s in statements]
    inside = [s.source for s, routine in zip(statements, routines, strict=True) if routine]
    arch = view.arches[0] if view.arch else None
    reached = dict(zip(inside, code.reached(inside, arch), strict=True))
    return [
        _diagnosis(view, s, routine, by_relevance(view, reached.get(s.source, ())), named)
        for s, routine in zip(statements, routines, strict=True)
    ]


def _diagnosis(
    view: PipelineView,
    statement: LogStatement,
    routine: Routine | None,
    reached: list[Reached],
    named: str,
) -> Diagnosis:
    reached = [each for each in reached if each.name == named] or reached
    found = Diagnosis(
        statement,
        routine.name if routine else "",
        view.cut(reached, _MOST_PASSES),
        passes_on=_passes_on(statement),
    )
    if not reached or routine is None:
        return found
    name = reached[0].name
    refusal = _refusal_at(view.model, name, statement)
    found = structs.replace(found, terms=_violated(refusal, routine) if refusal else ())
    if statement.level not in ("error", "assertion") or found.passes.more:
        return found
    if reached[1:]:  # the last of them has the most writers before it
        name = max(
            (each.name for each in reached if view.runs_on(each.name)), key=view.time, default=name
        )
    states = (*(t.state for t in refusal.when.terms[-1:]), *refusal.states) if refusal else ()
    tested = setters_before(view, name, () if found.passes_on else states, "test")
    spoken_of = setters_before(
        view, name, _read_in(view, name, routine, statement.text), "function"
    ) or setters_before(view, name, needed_by(view, name, statement.text) if statement.text else ())
    seen = {writer.name for each in tested for writer in each.writers.items[:1]}
    news = [s for s in spoken_of if s.writers and s.writers.items[0].name not in seen]
    return structs.replace(found, setters=(*tested, *news[:1]))


def _passes_on(statement: LogStatement) -> str:
    test = statement.tests[-1] if statement.tests and statement.level == "error" else None
    found = re.fullmatch(known.PASSED_ON, test.code) if test and test.holds else None
    return found[1] if found else ""


def _refusal_at(model: Model, name: str, statement: LogStatement) -> Refusal | None:
    file, first = statement.source.file, statement.source.line
    every = (*model.passes[name].refusals, *model.refusals)
    here = (r for r in every if r.source.file == file and first <= r.source.line <= statement.last)
    return next(here, None)


def _violated(refusal: Refusal, routine: Routine) -> tuple[Term, ...]:
    """The function's own tests, as far as they could be read. Its callers' differ by pass."""
    read = (t for t in refusal.when.terms if t.kind != "code" and is_inside(t.source, routine))
    return essential(Condition(terms=tuple(read)), most=_MOST_TERMS).terms


def is_inside(place: Place, routine: Routine) -> bool:
    return place.file == routine.source.file and routine.first <= place.line <= routine.last


def _read_in(view: PipelineView, name: str, routine: Routine, text: str) -> list[str]:
    """The states that the function reads and that the message speaks of."""
    reads = [
        access
        for access in view.model.passes[name].accesses
        if access.mode == "read" and _shared_words(access.state, text)
        if any(is_inside(place, routine) for place in places_of(access))
    ]
    reads.sort(key=lambda access: (-_shared_words(access.state, text), -access.sites))
    return [access.state for access in reads]


def places_of(access: Access) -> list[Place]:
    return [access.source, *(site.source for site in access.others)]


def needed_by(view: PipelineView, name: str, text: str = "") -> list[str]:
    """A state for each earlier pass that it needs. With a `text`, any that it speaks of."""
    best = []
    for dependency in view.dependencies:
        flows = [f for f in dependency.flows if f.consumer == name and (f.needed or text)]
        scored = [(_shared_words(f.state, text), f.needed, f.read.sites, f.state) for f in flows]
        best += [max(scored)] if scored else []
    return [state for shared, *_, state in sorted(best, reverse=True) if shared or not text]


def _shared_words(state: str, text: str) -> int:
    said = words(_FUNCTION_NAME.sub(" ", text))
    return len(set(words(member_of(state))).intersection(said) - known.IDLE_WORDS)


def setters_before(
    view: PipelineView, name: str, states: Sequence[str], basis: Basis = "pass"
) -> tuple[Setters, ...]:
    """Of the states that tell most, who writes each before the pass `name`."""
    found: dict[object, tuple[bool, Setters]] = {}
    early = front_end_passes(view.model)
    # A structure says less than the member of it that is read.
    holders = {runs.HOLDERS.get(k) for k, members in runs.FIELDS.items() if {*members} & {*states}}
    for state in dict.fromkeys(state for state in states if state not in holders):
        use = view.uses.get(state)
        if (
            use is None
            or use.state.kind == "config"
            or is_bookkeeping(state)
            or state == runs.OPERATION_LIST
        ):
            continue
        before = [p for p in use.originators if view.precedes(p, name) and p not in early]
        before.sort(key=lambda p: (p != use.main, -view.time(p)))
        writers = view.cut((PassAccess(p, use.originators[p]) for p in before), _MOST_WRITERS)
        if writers or use.state.front_end:
            front_end = None if use.main else use.state.front_end
            alike = _made_with(view, writers.items[0]) if writers and basis != "test" else 0
            setters = Setters(state, name, writers, front_end, basis, alike)
            # Opcodes that one line creates are one finding.
            key = tuple(w.access.source for w in writers.items) or state
            found.setdefault(key, (is_common(use), setters))
    telling = [setters for common, setters in found.values() if not common]
    return tuple(telling or (setters for _, setters in found.values()))[:_MOST_STATES]


def _made_with(view: PipelineView, writer: PassAccess) -> int:
    """How many other opcodes that line creates."""
    made, rules = writer.access, view.model.passes[writer.name].rewrites
    opcodes = {rule.opcode for rule in rules if rule.source == made.source}
    return len(opcodes) - 1 if made.state in opcodes else 0
