"""From what a user names to functions and lines."""

import posixpath
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from passflow.errors import PassflowError, unknown
from passflow.knowledge import layout, unit_tests
from passflow.model import Message, Model, Place, joined, listed, message
from passflow.model.code_map import CodeMap, Routine
from passflow.source.tree import Tree
from passflow.spelling import closest

CODE = (layout.SOURCES, layout.PUBLIC_HEADERS)
TESTS = (unit_tests.FOLDER,)
# A column may follow, as in a compiler's messages. `#L7-L9` is how a forge's links end.
_WITH_LINES = re.compile(r"(.+?)(?::|#L)(\d{1,9})(?:-L?(\d{1,9})|:\d+)?:?")
_DIFF_SIDE = re.compile(r"^[ab]/")
_ALL_METHODS = "::*"
_MOST_LISTED = 6
_NO_LINE = -1
"""It lies in no function. Line 0 may: the initialiser of a variable spans lines 0 to 0."""


class TargetCode(NamedTuple):
    """The code that one target stands for."""

    target: str
    source: Place
    routines: tuple[Routine, ...]
    """Empty for a file. Overloads share a name."""
    lines: tuple[Place, ...]
    """What to ask the code map. A line in no function stands for its file."""
    notice: Message | None = None
    is_class: bool = False

    @property
    def function(self) -> str | None:
        name = self.routines[0].name if self.routines else None
        return name.rpartition("::")[0] + _ALL_METHODS if name and self.is_class else name


def named_spot(tree: Tree, model: Model, code: CodeMap, target: str) -> TargetCode:
    """A file, `FILE:LINE`, `FILE:FIRST-LAST`, a function, a class, or a pass's entry point."""
    if at := _WITH_LINES.fullmatch(target):
        return _lines_spot(tree, code, target, int(at[2]), int(at[3] or at[2]), at[1])
    if re.search(r"[./\\]", target.partition("(")[0]):
        return file_spot(tree, target, _file(tree, target))
    methods = () if target in model.passes else _methods(code, target)
    routines = methods or _routines(tree, model, code, target)
    lines = tuple(r.source for r in routines)
    return TargetCode(target, lines[0], routines, lines, is_class=bool(methods))


def _lines_spot(
    tree: Tree, code: CodeMap, target: str, first: int, last: int, path: str
) -> TargetCode:
    file = _file(tree, path)
    length = (tree.text(file) or "").rstrip("\n").count("\n") + 1
    if not 1 <= first <= last <= length:
        raise PassflowError(message("impact.error.no_line", target=target, file=file, n=length))
    places = [Place(file, line) for line in range(first, last + 1)]
    inside = {place: routine for place in places if (routine := code.routine_at(place))}
    if inside:
        return TargetCode(target, min(inside), tuple(dict.fromkeys(inside.values())), tuple(inside))
    said = message("impact.notice.outside", place=places[0])
    if near := [r for r in code.routines() if r.source.file == file]:
        # A comment belongs to the function below it.
        nearest = min(near, key=lambda r: min(abs(r.first - first), abs(r.last - first) + 0.5))
        hint = message("impact.notice.nearest", name=nearest.name, line=str(nearest.source.line))
        said = joined((said, hint), "sentence")
    return file_spot(tree, target, file)._replace(source=places[0], notice=said)


def file_spot(tree: Tree, target: str, file: str) -> TargetCode:
    """What a header declares is defined in the source file of the same name."""
    files = [file]
    if file.endswith(layout.CPP_HEADERS):
        stem = file.rpartition(".")[0]
        files += [stem + end for end in (".cpp", ".cc") if tree.digest(stem + end)]
    is_code = file.endswith(layout.CPP_SUFFIXES) and file.startswith(CODE)
    notice = None if is_code else message("impact.notice.not_code", file=file)
    return TargetCode(
        target, Place(file, 1), (), tuple(Place(each, _NO_LINE) for each in files), notice
    )


def _file(tree: Tree, written: str) -> str:
    """A path from the root or from the current folder, or the end of just one source's path."""
    path = posixpath.normpath(written.replace("\\", "/"))
    for each in (path, *_from_here(tree, written), _DIFF_SIDE.sub("", path)):
        if tree.digest(each):
            return each
        if tree.files(each):
            raise PassflowError(message("impact.error.folder", folder=each))
    sources, tests = ([f for folder in at for f in tree.files(folder)] for at in (CODE, TESTS))
    ending = f"/{path}"
    found = [f for f in sources if f.endswith(ending)] or [f for f in tests if f.endswith(ending)]
    if len(found) > 1:
        raise _ambiguous(written, found)
    if found:
        return found[0]
    said = [message("impact.error.no_file", name=repr(written), tree=tree.name)]
    by_name = {posixpath.basename(file): file for file in sources}
    if guess := closest(posixpath.basename(path), by_name):
        said.append(message("load.hint.guess", name=repr(by_name[guess])))
    raise PassflowError(joined(said, "sentence"))


def _from_here(tree: Tree, written: str) -> list[str]:
    try:
        return [Path(written).resolve().relative_to(tree.root).as_posix()]
    except (ValueError, OSError, RuntimeError):  # elsewhere, no path at all, or a loop of links
        return []


def _methods(code: CodeMap, written: str) -> tuple[Routine, ...]:
    """If it names a class. `Name::Name` is the constructor alone."""
    *outer, name = written.removesuffix(_ALL_METHODS).split("::")
    found = (r for r in code.routines() if r.name.startswith(f"{name}::"))
    return () if outer[-1:] == [name] else tuple(sorted(found, key=lambda r: r.source))


def _routines(tree: Tree, model: Model, code: CodeMap, written: str) -> tuple[Routine, ...]:
    entry = model.passes[written].entry_point if written in model.passes else None
    if entry and (routine := code.routine_at(entry)):
        return (routine,)
    every = code.routines()
    name = written if "operator" in written else written.partition("(")[0].strip()
    parts = name.split("::")
    # Namespaces are no part of a routine's name, and may be written or not.
    for start in range(len(parts)):
        tail = "::".join(parts[start:])
        found = [r for r in every if r.name == tail]
        if not found and start == 0:
            found = [r for r in every if r.name.endswith(f"::{tail}")]
        if len(names := sorted({r.name for r in found})) > 1:
            raise _ambiguous(written, names)
        if found:
            return tuple(sorted(found, key=lambda r: r.source))
    if any(written in (state, state.rpartition("::")[2]) for state in model.states):
        raise PassflowError(message("impact.error.state", name=written))
    known = {part for r in every for part in ([r.name] if len(parts) > 1 else r.name.split("::"))}
    files = {posixpath.basename(file) for file in tree.files(layout.PASSES, (f"/{written}.cpp",))}
    raise unknown("function", written, sorted(files or {*known, *model.passes}))


def _ambiguous(written: str, choices: Sequence[str]) -> PassflowError:
    names = listed(choices, _MOST_LISTED, "or")
    return PassflowError(message("impact.error.ambiguous", name=repr(written), choices=names))
