"""A sparse checkout. To git, a file that is left out is unchanged, and not deleted."""

from pathlib import Path

from passflow.source import git
from passflow.source.folder import FolderTree
from passflow.source.revision import REGULAR_FILE, GitTree
from passflow.source.text import path_text

_LEFT_OUT = f"S {REGULAR_FILE}"


class SparseTree(FolderTree):
    """The files on disk, and git's copy of those that the checkout leaves out."""

    def __init__(self, root: Path) -> None:
        super().__init__(root)
        blobs = {}
        for row in path_text(git.run(self.root, "ls-files", "-t", "--stage", "-z")).split("\0"):
            if row.startswith(_LEFT_OUT):
                about, _, path = row.partition("\t")
                if super().read(path) is None:
                    blobs[path] = about.split(" ")[2]
        self._in_git = GitTree(self.root, blobs)

    def left_out(self, folder: str, suffixes: tuple[str, ...]) -> list[str]:
        return self._in_git.files(folder, suffixes)

    def files(self, folder: str = "", suffixes: tuple[str, ...] = ("",)) -> list[str]:
        return sorted([*super().files(folder, suffixes), *self.left_out(folder, suffixes)])

    def read(self, path: str) -> bytes | None:
        return self._in_git.read(path) if self._in_git.digest(path) else super().read(path)

    def digest(self, path: str) -> str | None:
        return self._in_git.digest(path) or super().digest(path)
