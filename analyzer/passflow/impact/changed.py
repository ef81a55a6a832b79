"""From a change to functions and lines."""

import re
from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from passflow.impact.targets import CODE, TESTS, TargetCode, file_spot
from passflow.knowledge import layout
from passflow.model import Place
from passflow.model.code_map import Routine
from passflow.source.changes import changed_files, edited_lines
from passflow.source.tree import Tree
from passflow.workspace import Workspace

_SAYS_NOTHING = re.compile(
    r"\W*|\s*(#\s*(include|pragma)|namespace\b|using namespace\b).*"
    r"|\s*(template\s*<[^;(]*>|(public|protected|private)\s*:)\s*"
)


class ChangedFiles(NamedTuple):
    edited: list[str]
    deleted: tuple[str, ...]
    tests: list[str]


class _Outside(NamedTuple):
    """A file's changed lines that lie in no function."""

    file: str
    written: list[int]
    first: int
    """It may be one where something was only taken out."""


def changed_code(old: Tree, new: Tree) -> ChangedFiles:
    before = (file for folder in CODE for file in old.files(folder, layout.CPP_SUFFIXES))
    deleted = tuple(file for file in before if not new.digest(file))
    edited, tests = (changed_files(old, new, at, layout.CPP_SUFFIXES) for at in (CODE, TESTS))
    return ChangedFiles(edited, deleted, tests)


def changed_spots(old: Workspace, new: Workspace, files: Sequence[str]) -> list[TargetCode]:
    """One for each changed function, and one for a file's other changes. Comments do not count."""
    found = [each for file in files for each in _changes_in(old, new, file)]
    spots = [each for each in found if isinstance(each, TargetCode)]
    functions = {spot.routines[0].name for spot in spots}
    for each in found:
        if isinstance(each, _Outside) and not (functions and _goes_with(functions, each, old, new)):
            whole = file_spot(new.tree, each.file, each.file)
            spots.append(whole._replace(source=Place(each.file, each.first)))
    return sorted(spots, key=lambda spot: spot.source)


def _changes_in(old: Workspace, new: Workspace, file: str) -> Iterator[TargetCode | _Outside]:
    text = new.code(file)
    earlier = old.code(file)
    was, now = _squeezed(earlier), _squeezed(text)
    if was == now:
        return
    edited, lines = edited_lines(earlier, text), text.split("\n")
    by_routine: dict[Routine | None, list[Place]] = {}
    for number in edited.written:
        place = Place(file, number)
        if not _SAYS_NOTHING.fullmatch(lines[number - 1]):
            by_routine.setdefault(new.code_map().routine_at(place), []).append(place)
    asked = {routine: list(places) for routine, places in by_routine.items()}
    # The condition of a line that is gone is not known, so its whole function stands for it.
    for number in edited.cuts or ([] if by_routine else edited.written):
        routine = new.code_map().routine_at(Place(file, number))
        if routine and routine.first < number:
            by_routine.setdefault(routine, []).append(Place(file, number))
            asked.setdefault(routine, []).append(routine.source)
        elif not by_routine:
            by_routine[None] = [Place(file, min(number, len(lines)))]
    for routine, places in by_routine.items():
        if routine is None:
            yield _Outside(file, [place.line for place in asked.get(None, ())], min(places).line)
            continue
        whole = _squeezed("".join(lines[routine.first - 1 : routine.last]))
        if was.count(whole) < now.count(whole):  # or it was only wrapped anew, or moved
            yield TargetCode(str(min(places)), min(places), (routine,), tuple(asked[routine]))


def _squeezed(code: str) -> str:
    return "".join(code.split())


def _goes_with(functions: Set[str], change: _Outside, old: Workspace, new: Workspace) -> bool:
    """Whether it only declares what these changed functions define, or what only they can use.

    Code that has not changed names nothing that is new or gone.
    """
    lines = new.code(change.file).split("\n")
    was, now = {each.name for each in old.declared_in(change.file)}, new.declared_in(change.file)

    def is_theirs(number: int) -> bool:
        above = next((each for each in reversed(now) if each.line <= number), None)
        if above is None or any(";" in line for line in lines[above.line - 1 : number - 1]):
            return False
        is_defined = not functions.isdisjoint((above.name, above.name.rpartition("::")[2]))
        return above.name not in was or (above.is_function and is_defined)

    if change.written:
        return all(map(is_theirs, change.written))
    return bool(was.difference(each.name for each in now))
