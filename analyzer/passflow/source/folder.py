"""A tree read from the files on disk."""

import contextlib
import errno
import hashlib
import os
import stat
from pathlib import Path

from passflow import limits
from passflow.errors import PassflowError, system_reason
from passflow.model.message import message
from passflow.source.text import path_bytes, path_text, too_large, unreadable
from passflow.source.tree import Tree

_NEVER_SOURCE = frozenset({".git", ".venv", "__pycache__", "node_modules"})


class FolderTree(Tree):
    """Each file is read once, so one run sees one state of it. Links are never followed."""

    on_disk = True

    def __init__(self, root: Path, is_sample: bool = False) -> None:
        self.root = root.resolve()
        self.is_sample = is_sample
        self._listings: dict[str, list[str]] = {}
        self._contents: dict[str, bytes | None] = {}
        self._digests: dict[str, str | None] = {}
        self._plain_folders = {"": True}

    def files(self, folder: str = "", suffixes: tuple[str, ...] = ("",)) -> list[str]:
        if folder not in self._listings:
            self._listings[folder] = sorted(self._walk(folder)) if self._is_plain(folder) else []
        return [path for path in self._listings[folder] if path.endswith(suffixes)]

    def read(self, path: str) -> bytes | None:
        if path not in self._contents:
            self._contents[path] = self._load(path)
        return self._contents[path]

    def digest(self, path: str) -> str | None:
        if path not in self._digests:
            data = self.read(path)
            self._digests[path] = None if data is None else _blob_id(data)
        return self._digests[path]

    def _full_path(self, path: str) -> str:
        if "\\" in path or not path.isascii():
            path = os.fsdecode(path_bytes(path))
        return f"{self.root}/{path}"

    def _walk(self, top: str) -> list[str]:
        found, pending = [], [top]
        while pending:
            folder = pending.pop()
            prefix = f"{folder}/" if folder else ""
            try:
                with os.scandir(self._full_path(folder)) as entries:
                    for entry in entries:
                        name = entry.name
                        if not name.isascii():
                            name = path_text(os.fsencode(name))
                        if entry.is_file(follow_symlinks=False):
                            found.append(prefix + name)
                        elif entry.is_dir(follow_symlinks=False) and name not in _NEVER_SOURCE:
                            pending.append(prefix + name)
            except OSError as error:
                said = message("load.file.cannot_list", folder=folder, reason=system_reason(error))
                raise PassflowError(said) from error
        return found

    def _is_plain(self, folder: str) -> bool:
        """Whether `folder` is a folder inside the tree, with no link on the way to it."""
        if folder not in self._plain_folders:
            parent, _, name = folder.rpartition("/")
            full = self._full_path(folder)
            self._plain_folders[folder] = (
                name not in ("", "..")
                and self._is_plain(parent)
                and os.path.isdir(full)
                and not os.path.islink(full)
            )
        return self._plain_folders[folder]

    def _load(self, path: str) -> bytes | None:
        if "\0" in path or path.startswith("/") or not self._is_plain(path.rpartition("/")[0]):
            return None
        full = self._full_path(path)
        try:
            status = os.lstat(full)
            if not stat.S_ISREG(status.st_mode):
                return None
            if status.st_size > limits.FILE_BYTES:
                raise too_large(path)
            return _read_bytes(full, status.st_size)
        except OSError as error:
            if error.errno in (errno.ENOENT, errno.ENAMETOOLONG):
                return None
            raise unreadable(path, error) from error


def _read_bytes(path: str, expected_size: int) -> bytes:
    """A whole file in half the system calls that `open` makes. A command reads thousands."""
    file = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
    try:
        parts: list[bytes] = []
        while part := os.read(file, 1 << 16 if parts else expected_size + 1):
            parts.append(part)
            if len(parts[0]) == expected_size:
                break
        return b"".join(parts)
    finally:
        os.close(file)


def find_git_root(start: Path) -> Path | None:
    start = start.resolve()
    return next((f for f in (start, *start.parents) if os.path.exists(f / ".git")), None)


def is_sparse(start: Path) -> bool:
    """Whether `start` may lie in a sparse checkout. Every run asks, so it starts no git."""
    if (top := find_git_root(start)) is None:
        return False
    git_folder = top / ".git"
    with contextlib.suppress(OSError):  # in a worktree or a submodule, a file names the folder
        git_folder = top / os.fsdecode(git_folder.read_bytes().removeprefix(b"gitdir:").strip())
    return os.path.exists(git_folder / "info" / "sparse-checkout")


def _blob_id(data: bytes) -> str:
    digest = hashlib.sha1(b"blob %d\0" % len(data), usedforsecurity=False)
    digest.update(data)
    return digest.hexdigest()
