"""Putting a finished site in the user's folder. Only files that passflow wrote are replaced."""

import contextlib
import os
import shutil
import tempfile
from pathlib import Path

from passflow.errors import PassflowError, system_reason
from passflow.knowledge import layout
from passflow.model import message
from passflow.source.text import read_user_file
from passflow.source.writing import replace_file

MANIFEST = layout.SITE_MANIFEST
"""Lists the files that passflow wrote in a folder."""

_DRAFT = ".passflow-draft-"


def check_target(target: Path) -> None:
    """Refuse a folder that is neither empty nor ours."""
    if not os.path.lexists(target):
        return
    if not target.is_dir():
        raise PassflowError(message("site.error.no_folder", path=str(target)))
    if not (target / MANIFEST).is_file() and any(
        not path.name.startswith(_DRAFT) for path in target.iterdir()
    ):
        raise PassflowError(message("site.error.not_ours", path=str(target)))


def install(built: Path, target: Path) -> None:
    """Make `target` hold the files of `built`. What the user added, such as .git, stays."""
    check_target(target)
    old = _written_before(target)
    new = {p.relative_to(built).as_posix() for p in built.rglob("*") if p.is_file()}
    for name in sorted(new):
        if _is_in_the_way(target, name, old):
            raise PassflowError(message("site.error.in_the_way", path=str(target / name)))
    try:
        target.mkdir(parents=True, exist_ok=True)
        # All that can run out of space happens first. Only renames touch the previous site.
        with tempfile.TemporaryDirectory(prefix=_DRAFT, dir=target) as draft:
            shutil.copytree(built, draft, copy_function=shutil.copyfile, dirs_exist_ok=True)
            _write_manifest(target, old | new)
            for name in new:
                (target / name).parent.mkdir(parents=True, exist_ok=True)
            for name in new:
                os.replace(Path(draft, name), target / name)
        for name in old - new:
            _remove(target, name)
        _write_manifest(target, new)
    except OSError as error:
        reason = system_reason(error) if error.strerror else message("site.error.not_copied")
        raise PassflowError(message("site.error.write", path=str(target), reason=reason)) from error


def _written_before(target: Path) -> set[str]:
    if not (target / MANIFEST).is_file():
        return set()
    names = read_user_file(target / MANIFEST).splitlines()
    return {name for name in names if name.isprintable() and _is_inside(target, name)}


def _write_manifest(target: Path, names: set[str]) -> None:
    replace_file(target / MANIFEST, "".join(f"{name}\n" for name in sorted(names)).encode())


def _is_inside(target: Path, name: str) -> bool:
    """Whether `name` leads into the folder, through no link and no `..`."""
    root = target.resolve()
    return root in (root / name).parents and os.path.realpath(root / name) == str(root / name)


def _is_in_the_way(target: Path, name: str, ours: set[str]) -> bool:
    path = target / name
    if name in ours:
        return path.is_dir()
    return os.path.lexists(path) or not _is_inside(target, name)


def _remove(target: Path, name: str) -> None:
    with contextlib.suppress(OSError):
        (target / name).unlink()
        for folder in Path(name).parents[:-1]:
            (target / folder).rmdir()  # fails, as it should, unless the folder is empty
