"""A tree read from git's index: what the next commit will hold."""

import os
from pathlib import Path

from passflow.errors import PassflowError
from passflow.model.message import message
from passflow.source import git
from passflow.source.folder import find_git_root
from passflow.source.revision import REGULAR_FILE, GitTree
from passflow.source.text import path_bytes, path_text

_MERGED = "0"
_EMPTY_BLOBS = (
    "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391",
    "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813",
)
"""The id of an empty file, with SHA-1 and with SHA-256."""


class IndexTree(GitTree):
    """The staged content of the tracked files, without links and submodules."""

    def __init__(self, root: Path) -> None:
        root = root.resolve()
        index = _named_index(root)
        blobs = {}
        for row in path_text(git.run(root, "ls-files", "--stage", "-z", index=index)).split("\0"):
            if row.startswith(REGULAR_FILE):
                about, _, path = row.partition("\t")
                _, blobs[path], stage = about.split(" ")
                if stage != _MERGED:
                    raise PassflowError(message("load.index.unmerged", file=path))
        empty = [path for path, blob in blobs.items() if blob in _EMPTY_BLOBS]
        for path in _only_announced(root, empty, index):
            blobs.pop(path, None)
        super().__init__(root, blobs)


def _named_index(root: Path) -> Path | None:
    """The index that git names for a hook. `commit -a` and `commit FILE` use a temporary one."""
    if not (named := os.environ.get("GIT_INDEX_FILE")):
        return None
    # As in git, a relative name counts from the top of the work tree that the hook runs in.
    index = Path(find_git_root(Path.cwd()) or Path.cwd(), named).resolve()
    if (index.parent / "HEAD").exists():
        own = git.run(root, "rev-parse", "--absolute-git-dir").rstrip(b"\n")
        if not os.path.samefile(own, index.parent):
            return None  # the hook is another repository's, such as a superproject's
    return index


def _only_announced(root: Path, empty: list[str], index: Path | None) -> list[str]:
    """Those that `git add -N` put there. The index lists them as empty, and no commit has them."""
    if not empty:
        return []
    options = ("--name-only", "--relative", "--diff-filter=A", "-z")
    paths = (os.fsdecode(path_bytes(path)) for path in empty)
    return path_text(git.run(root, "diff-files", *options, "--", *paths, index=index)).split("\0")
