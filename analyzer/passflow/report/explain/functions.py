"""The answer for a C++ function."""

import re
from collections.abc import Iterator, Sequence

from passflow.knowledge import diagnostics as known
from passflow.knowledge import layout
from passflow.lookup.names import functions_named
from passflow.model import Call, Place
from passflow.model.code_map import Reached, Routine
from passflow.model.diagnostics import LogStatement
from passflow.report.explain.answers import Answer, NextStep, step
from passflow.report.explain.diagnosis import by_relevance, is_inside, places_of
from passflow.report.facts import Ranked
from passflow.report.view import PipelineView
from passflow.report.vocabulary import is_bookkeeping
from passflow.workspace import Workspace

_MOST_PASSES = 4
_MOST_CALLERS = 3
_MOST_ACTIONS = 4
_MOST_ERRORS = 3


class FunctionAnswer(Answer, frozen=True, tag="function"):
    routine: Routine
    overloads: tuple[Place, ...]
    comment: str
    passes: Ranked[Reached]
    callers: Ranked[Call]
    """The calls that lead to it in the first of `passes`, the nearest first."""
    makes: Ranked[tuple[str, str, Place]]
    """The action, the opcode or state, and the line."""
    errors: Ranked[LogStatement]
    next: tuple[NextStep, ...]


def frame_in(text: str, view: PipelineView, workspace: Workspace) -> list[Routine] | None:
    """Of a backtrace's functions, the innermost in the passes folder, or else the innermost."""
    frames = list(dict.fromkeys(re.findall(known.FRAME, text)))[: known.MOST_FRAMES]
    if not frames or view.model.declared_only:
        return None
    routines = workspace.code_map().routines()
    named = (functions_named(f, routines) for f in frames if not f.startswith("std::"))
    found = [each[0] for each in named if each]
    own = (overloads for overloads in found if overloads[0].source.file.startswith(layout.PASSES))
    return next(own, found[0] if found else None)


def about_function(
    view: PipelineView, workspace: Workspace, overloads: Sequence[Routine]
) -> FunctionAnswer:
    def is_own(place: Place) -> bool:
        return any(is_inside(place, each) for each in overloads)

    routine, places = overloads[0], [each.source for each in overloads]
    each_one = workspace.code_map().reached(places, view.arches[0] if view.arch else None)
    passes: dict[str, Reached] = {}
    for reached in by_relevance(view, (r for found in each_one for r in found)):
        passes.setdefault(reached.name, reached)
    actions: dict[tuple[str, str], Place] = {}
    for action, subject, place in _changes(view, list(passes)):
        if is_own(place):
            actions.setdefault((action, subject), place)
    errors = (
        s
        for s in workspace.diagnostics.statements
        if s.level in ("error", "assertion") and is_own(s.source)
    )
    first = next(iter(passes.values()), None)
    return FunctionAnswer(
        routine,
        tuple(places[1:]),
        view.excerpts.comment(Place(routine.source.file, routine.first)),
        view.cut(passes.values(), _MOST_PASSES),
        view.cut(reversed(first.chain if first else ()), _MOST_CALLERS),
        view.cut(((*done, place) for done, place in actions.items()), _MOST_ACTIONS),
        view.cut(errors, _MOST_ERRORS),
        (step("impact", "impact", routine.name),) if first else (),
    )


def _changes(view: PipelineView, names: Sequence[str]) -> Iterator[tuple[str, str, Place]]:
    passes = [view.model.passes[name] for name in names]
    yield from ((r.action, r.opcode, r.source) for found in passes for r in found.rewrites)
    for access in (access for found in passes for access in found.accesses):
        is_write = access.mode == "write" and access.kind != "opcode" and not access.incidental
        if is_write and not is_bookkeeping(access.state):
            action = "clears" if access.effect == "remove" else "sets"
            yield from ((action, access.state, place) for place in places_of(access))
