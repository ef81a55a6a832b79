"""The answer to "it hangs after Pass_27": which passes that may be, and what to look at."""

import re
from collections.abc import Iterator

from passflow.errors import PassflowError
from passflow.graph.order import Slot, effective_order, strategy_order
from passflow.model import (
    Fact,
    Place,
    Refusal,
    message,
)
from passflow.report.explain.answers import RECORD, Answer, NextStep, step
from passflow.report.explain.diagnosis import Setters, needed_by, setters_before
from passflow.report.explain.subjects import Subject
from passflow.report.facts import Position, Ranked
from passflow.report.refusals import refusals
from passflow.report.view import PipelineView
from passflow.workspace import Workspace

_OPEN_LOOP = re.compile(r"\bwhile\s*\((?!\s*(?:0|false)\s*\))|\bfor\s*\([^;()]*;\s*;")
_MOST_SUSPECTS = 4
_MOST_LOOPS = 4
_MOST_REFUSALS = 4
"""Shared among the suspects."""
_BISECT = step("bisect", "bisect -- CMD")
NEXT_STEPS = {
    "hangs": (step("timeout", "record --timeout 600 -- CMD"),),
    "crashes": (step("crash", "record -- CMD"), _BISECT),
    "fails": (step("first_error", "explain 'THE FIRST [ERROR] LINE'"), RECORD),
    "wrong": (step("wrong", "bisect -- CMD"), step("against", "verify --run BAD --against GOOD")),
}


class Suspect(Fact, frozen=True):
    name: str
    source: Place
    positions: tuple[Position, ...]
    needs: tuple[Setters, ...]
    loops: Ranked[Place]
    """For a hang: the loops in its own files that run until a condition holds."""
    refusals: Ranked[Refusal]


class Stretch(Fact, frozen=True):
    """Declared: on these architectures, the pass that was asked about and its neighbour."""

    arches: tuple[str, ...]
    folders: tuple[str, ...]
    leaves_strategy: bool = False
    """Whether a strategy ends or starts there, so that code outside the passes runs too."""


class SymptomAnswer(Answer, frozen=True, tag="symptom"):
    symptom: str
    side: str
    stretches: tuple[Stretch, ...]
    suspects: Ranked[Suspect]
    next: tuple[NextStep, ...]


def about_symptom(
    view: PipelineView, workspace: Workspace, symptom: str, side: str, subject: Subject | None
) -> SymptomAnswer:
    """`subject` is a pass or a dump folder. `side` is `after`, `before` or nothing."""
    # What is wrong after a pass was made so by then: its successor is no suspect.
    side = "" if (symptom, side) == ("wrong", "after") else side
    stretches = _stretches(view, subject, side) if subject else {}
    names = [slot.name for slots in stretches for slot in slots]
    if subject and not names:
        if not subject.name:
            raise PassflowError(message("failures.error.index", index=f"{subject.index:02d}"))
        names = [subject.name]
    names = sorted(set(names), key=view.time)
    steps: tuple[NextStep, ...] = NEXT_STEPS[symptom]
    if len(names) == 1:
        steps += (step("pass", "explain", names[0]),)
    arches: dict[tuple[tuple[str, ...], bool], set[str]] = {}
    for slots, on in stretches.items():
        leaves = bool(side) and (len(slots) == 1 or slots[0].strategy != slots[1].strategy)
        arches.setdefault((tuple(slot.dump_folder for slot in slots), leaves), set()).update(on)
    return SymptomAnswer(
        symptom,
        side,
        tuple(Stretch(tuple(sorted(on)), *key) for key, on in arches.items()),
        view.cut(
            (_suspect(view, workspace, symptom, n, len(names)) for n in names), _MOST_SUSPECTS
        ),
        steps,
    )


def _stretches(
    view: PipelineView, subject: Subject, side: str
) -> dict[tuple[Slot, ...], list[str]]:
    """The runs of the pass, each with its neighbour on that side, and their architectures."""
    by_name: dict[tuple[Slot, ...], list[str]] = {}
    by_index: dict[tuple[Slot, ...], list[str]] = {}
    for group in view.arch_groups:
        strategies = strategy_order(view.model)
        order = [s for each in strategies for s in effective_order(view.model, each, group[0])]
        for at, slot in enumerate(order):
            slots = tuple(order[max(0, at - (side == "before")) : at + 1 + (side == "after")])
            if subject.name in ("", slot.name):
                by_name.setdefault(slots, []).extend(group)
                if subject.index == slot.index:
                    by_index.setdefault(slots, []).extend(group)
    # A folder's name is surer than its index, which may be that of another revision.
    return by_index or (by_name if subject.name else {})


def _suspect(
    view: PipelineView, workspace: Workspace, symptom: str, name: str, among: int
) -> Suspect:
    found = view.model.passes[name]
    needs = setters_before(view, name, needed_by(view, name)) if symptom != "hangs" else ()
    refused = refusals(view, name) if symptom == "fails" else []
    return Suspect(
        name,
        found.entry_point or found.source,
        view.positions.get(name, ()),
        needs[: 1 if among > 1 else None],
        view.cut(_open_loops(view, workspace, name) if symptom == "hangs" else (), _MOST_LOOPS),
        view.cut(
            sorted(refused, key=lambda r: bool(r.check)),
            _MOST_REFUSALS // among if among < 3 else 0,
        ),
    )


def _open_loops(view: PipelineView, workspace: Workspace, name: str) -> Iterator[Place]:
    """The loops of its default path that no count or container bounds, in its own files first."""
    files = sorted(view.model.passes[name].files, key=lambda file: view.is_borrowed(name, file))
    places = [
        Place(file, number)
        for file in files
        for number, line in enumerate(workspace.code(file).split("\n"), 1)
        if _OPEN_LOOP.search(line)
    ]
    if not places:
        return
    for place, reached in zip(places, workspace.code_map().reached(places), strict=True):
        own = (r for r in reached if r.name == name and not r.in_check)
        if any(view.runs_by_default(name, r.when) for r in own):
            yield place
