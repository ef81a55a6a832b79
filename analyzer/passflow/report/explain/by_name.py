"""Which answer one name or two get, and those for a pass, a dump folder, an option and a file."""

from collections.abc import Sequence
from itertools import pairwise

from msgspec import structs

from passflow.errors import PassflowError
from passflow.knowledge import layout
from passflow.model import (
    Fact,
    Finding,
    Place,
    message,
)
from passflow.report.build import files_of
from passflow.report.description import Description, describe
from passflow.report.explain.answers import Answer
from passflow.report.explain.pairs import about_pair
from passflow.report.explain.states import (
    about_pass_state,
    about_state,
)
from passflow.report.explain.subjects import Subject, ambiguous
from passflow.report.facts import OptionUse, Position, Profile, Ranked
from passflow.report.profile import profile
from passflow.report.view import PipelineView

_MOST_MEANINGS = 4
_MOST_RUNNERS = 12


class PassAnswer(Answer, frozen=True, tag="pass"):
    profile: Profile
    violations: tuple[Finding, ...]
    files: Ranked[Place]
    description: Description | None = None


class Occupant(Fact, frozen=True):
    name: str
    position: Position


class FolderAnswer(Answer, frozen=True, tag="folder"):
    """Declared: the passes whose dump folder has this index."""

    index: int
    named: str
    """The pass in the folder's name, if it has one."""
    occupants: tuple[Occupant, ...]


class OptionAnswer(Answer, frozen=True, tag="option"):
    steering: OptionUse
    asked: str = ""
    """The pass that the question was about. If it reads the option, it comes first."""
    reads: bool = False
    more: int = 0
    """How many readers are left out."""


class FileUser(Fact, frozen=True):
    name: str
    source: Place
    """The pass's class if the file is its own, else a call that leads into the file if known."""
    functions: int
    """How many of the file's functions it can run; 0 outside the passes folder."""
    own: bool


class FileAnswer(Answer, frozen=True, tag="file"):
    file: str
    runners: Ranked[FileUser]
    complete: bool
    """False outside the passes folder, where only calls on the way to shared state are kept."""
    declares: tuple[str, ...]
    """The passes that a strategy, rule or registration in this file names."""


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
        return about_pass_state(view, one.name, other.name)
    if is_pass(one) and other.kind == "option":
        return _about_option_in(view, other.name, one.name)
    raise PassflowError(message("explain.error.kinds"))


def about_pass(view: PipelineView, name: str) -> PassAnswer:
    broken = tuple(found for found in view.violations if name in found.passes)
    found = profile(view, name)
    description = describe(view, name) if found.entry_point else None
    return PassAnswer(found, broken, files_of(view, name), description)


def _about_option_in(view: PipelineView, key: str, name: str) -> OptionAnswer:
    use = view.options[key]
    readers = tuple(sorted(use.readers, key=lambda each: each.name != name))
    reads = any(each.name == name for each in readers)
    return OptionAnswer(structs.replace(use, readers=readers), name, reads)


def about_folder(view: PipelineView, index: int, named: str) -> FolderAnswer:
    occupants = (
        Occupant(name, position)
        for name, positions in view.positions.items()
        for position in positions
        if position.index == index
    )
    return FolderAnswer(index, named, tuple(occupants))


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
            runners.append(FileUser(name, source, found.files.get(file, 0), home is not None))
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
