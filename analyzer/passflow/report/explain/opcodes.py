"""The answer to `explain OP_NEW --like OP_OLD`."""

import re
from collections.abc import Sequence
from itertools import groupby

from passflow.errors import PassflowError
from passflow.graph.opcode_gaps import OpcodeGap, Sibling, opcode_gaps, siblings
from passflow.knowledge import flow, layout, prose
from passflow.model import (
    Place,
    joined,
    message,
)
from passflow.model.code_map import Reached, Routine
from passflow.model.condition import ALWAYS
from passflow.report.explain.answers import Answer
from passflow.report.ranked import Ranked
from passflow.report.view import PipelineView
from passflow.report.vocabulary import member_of
from passflow.spelling import closest, fold
from passflow.workspace import Workspace

_MAIN_AREAS = ("passes", "shared", "back_end")
_MOST_OWNERS = 10
_LAST_OWNERS = 2
"""Shared code and code generation come last, and are shown however many passes there are."""
_MOST_OF_AN_OWNER = 4
_TOO_MANY = 80
"""With more gaps than this the siblings are no guide, and a sample would be noise."""

_Line = tuple[Place, Routine, tuple[str, ...]]


class _KnownLines:
    """The function and passes of each line that names an opcode. A code map costs seconds, and
    every question on an opcode needs these, so they are kept for the tree."""

    def __init__(self, workspace: Workspace) -> None:
        tree, suffixes = workspace.tree, (*layout.CPP_SUFFIXES, ".json")
        files = (
            *tree.files(layout.SOURCES, suffixes),
            *tree.files(layout.PUBLIC_HEADERS, suffixes),
        )
        key = tree.fingerprint(files) + repr(sorted(workspace.options.items()))
        lines = workspace.memo("opcode-lines", key, list[_Line], lambda: _read_lines(workspace))
        self._routines = {place: routine for place, routine, _ in lines}
        self._passes = {place: passes for place, _, passes in lines}

    def routine_at(self, place: Place) -> Routine | None:
        return self._routines.get(place)

    def reached(self, places: Sequence[Place]) -> list[list[Reached]]:
        return [[Reached(name, ALWAYS, ()) for name in self._passes[place]] for place in places]


class LikeAnswer(Answer, frozen=True, tag="like"):
    """The code that handles one of the opcodes `like`, and not `opcode`."""

    opcode: str
    like: tuple[str, ...]
    siblings: tuple[Sibling, ...]
    """Why those were chosen, if the user named none."""
    gaps: tuple[OpcodeGap, ...]
    exists: bool = True
    """Whether any code names the opcode yet."""
    guess: str = ""
    """If not, the one that its name is nearest to."""


def _read_lines(workspace: Workspace) -> list[_Line]:
    code, groups = workspace.code_map(), workspace.opcode_groups
    places = {Place(group.source.file, line) for group in groups for line in group.lines.values()}
    places.update(place for group in groups for place in group.uses)
    inside = {place: routine for place in sorted(places) if (routine := code.routine_at(place))}
    return [
        (place, inside[place], tuple(each.name for each in reached))
        for place, reached in zip(inside, code.reached(list(inside)), strict=True)
    ]


def opcode_named(typed: str, view: PipelineView, workspace: Workspace) -> str | None:
    """An opcode that any code names, whether or not a pass does."""
    wanted = fold(member_of(typed))
    spellings = (wanted, fold(prose.OPCODE_PREFIX) + wanted)
    known = _opcodes(view, workspace)
    return next((o for s in spellings for o in known if fold(member_of(o)) == s), None)


def _opcodes(view: PipelineView, workspace: Workspace) -> list[str]:
    in_model = (name for name, state in view.model.states.items() if state.kind == "opcode")
    return sorted({*in_model, *(o for group in workspace.opcode_groups for o in group.lines)})


def about_like(view: PipelineView, workspace: Workspace, new: str, like: list[str]) -> LikeAnswer:
    """The new opcode need not exist yet: the list is then of all that handles the old ones."""
    if view.model.declared_only:
        raise PassflowError(message("failures.error.like_declared"))
    olds = [opcode_named(old, view, workspace) or _unknown(old, view, workspace) for old in like]
    opcode = opcode_named(new, view, workspace)
    if opcode is None and not re.fullmatch(rf"{prose.OPCODE_PREFIX}\w+", member_of(new), re.ASCII):
        _unknown(new, view, workspace)
    if opcode in olds:
        raise PassflowError(message("failures.error.like_itself", name=member_of(new)))
    name = opcode or f"{flow.OPCODE_ENUM}::{member_of(new)}"
    gaps = opcode_gaps(view.model, _KnownLines(workspace), workspace.opcode_groups, name, olds)
    guess = None if opcode else closest(member_of(new), map(member_of, _opcodes(view, workspace)))
    return LikeAnswer(name, tuple(olds), (), tuple(gaps), opcode is not None, guess or "")


def about_siblings(view: PipelineView, workspace: Workspace, opcode: str) -> LikeAnswer | None:
    found = siblings(opcode, workspace.opcode_groups)
    like = tuple(sibling.opcode for sibling in found)
    if not like or view.model.declared_only:
        return None
    gaps = opcode_gaps(view.model, _KnownLines(workspace), workspace.opcode_groups, opcode, like)
    return LikeAnswer(opcode, like, tuple(found), tuple(gaps))


def main_gaps(gaps: Sequence[OpcodeGap]) -> Ranked[OpcodeGap]:
    """A few of each owner's, for the end of an answer on the opcode."""
    main = [gap for gap in gaps if gap.area in _MAIN_AREAS and len(gaps) <= _TOO_MANY]
    runs = groupby(main, lambda gap: gap.passes if gap.area == "passes" else gap.area)
    owners = [list(own)[:_MOST_OF_AN_OWNER] for _, own in runs]
    del owners[_MOST_OWNERS:-_LAST_OWNERS]
    kept = tuple(gap for own in owners for gap in own)
    return Ranked(kept, len(gaps) - len(kept))


def _unknown(typed: str, view: PipelineView, workspace: Workspace) -> str:
    said = [message("failures.error.opcode", name=repr(typed))]
    if guess := closest(member_of(typed), map(member_of, _opcodes(view, workspace))):
        said.append(message("explain.error.guess", names=repr(guess)))
    raise PassflowError(joined(said, "sentence"))
