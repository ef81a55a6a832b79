"""The one interface to a tree's files."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterable
from pathlib import Path

from passflow.errors import english
from passflow.knowledge import layout
from passflow.model.message import Message, message
from passflow.source.text import decode
from passflow.spelling import short_commit


class Tree(ABC):
    """A PyPTO tree. Paths count from its root and use `/`."""

    root: Path
    """The checkout on disk."""
    commit: str | None = None
    """The commit that is read; None for the files on disk and for git's index."""
    on_disk: bool = False
    """Whether the files on disk are read, and not what git holds."""
    is_sample: bool = False

    @abstractmethod
    def files(self, folder: str = "", suffixes: tuple[str, ...] = ("",)) -> list[str]:
        """The files below `folder` whose names end in one of `suffixes`, sorted."""

    @abstractmethod
    def read(self, path: str) -> bytes | None:
        """A file's bytes, or None if there is no such file. A file past the limit is an error."""

    @abstractmethod
    def digest(self, path: str) -> str | None:
        """A file's git blob id, so that a folder and a revision share their cache entries."""

    def text(self, path: str) -> str | None:
        data = self.read(path)
        return None if data is None else decode(data)

    def fingerprint(self, paths: Iterable[str]) -> str:
        """A cache key that changes when any of these files changes, appears or goes."""
        listing = "".join(f"{path}\0{self.digest(path)}\0" for path in paths)
        return hashlib.sha256(listing.encode(errors="surrogateescape")).hexdigest()

    def left_out(self, folder: str, suffixes: tuple[str, ...]) -> list[str]:
        """Those of `files` that a sparse checkout does not put on disk."""
        return []

    @property
    def name(self) -> Message:
        """The tree as a sentence names it."""
        if self.commit:
            return message(
                "load.name.revision", root=str(self.root), commit=short_commit(self.commit)
            )
        return message("load.name.disk" if self.on_disk else "load.name.index", root=str(self.root))

    def describe(self) -> str:
        """`name` in English."""
        return english(self.name)


def without_sites(paths: list[str]) -> list[str]:
    """All but the files in the folders that `passflow site` wrote."""
    mark = layout.SITE_MANIFEST
    sites = tuple(path.removesuffix(mark) for path in paths if path.endswith(f"/{mark}"))
    return [path for path in paths if not path.startswith(sites)]
