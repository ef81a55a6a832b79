"""A tree read from git's objects. The work tree is never touched."""

import contextlib
import os
import subprocess
import weakref
from bisect import bisect_left
from pathlib import Path

from passflow import limits
from passflow.errors import PassflowError
from passflow.model.message import message
from passflow.source import git
from passflow.source.text import path_text, too_large
from passflow.source.tree import Tree

REGULAR_FILE = "100"
"""How git's mode begins for a file that is no link and no submodule."""


class GitTree(Tree):
    """Files whose contents are objects of the repository at `root`."""

    def __init__(self, root: Path, blobs: dict[str, str]) -> None:
        self.root = root
        self._blobs = blobs
        self._paths = sorted(self._blobs)
        self._contents: dict[str, bytes] = {}
        self._reader: subprocess.Popen[bytes] | None = None
        self._reader_owner = 0
        self._fetch_error: PassflowError | None = None

    def files(self, folder: str = "", suffixes: tuple[str, ...] = ("",)) -> list[str]:
        paths = self._paths
        if folder:  # "0" is the character after "/"
            paths = paths[bisect_left(paths, f"{folder}/") : bisect_left(paths, f"{folder}0")]
        return [path for path in paths if path.endswith(suffixes)]

    def digest(self, path: str) -> str | None:
        return self._blobs.get(path)

    def read(self, path: str) -> bytes | None:
        if path not in self._blobs:
            return None
        if path not in self._contents:
            self._contents[path] = self._load(path)
        return self._contents[path]

    def _load(self, path: str) -> bytes:
        data = self._ask_git(path)
        if data is None and self._fetch():
            data = self._ask_git(path)
        if data is None:
            raise PassflowError(message("load.git.no_content", file=path, tree=self.name))
        return data

    def _fetch(self) -> bool:
        """Fetch what a partial clone lacks. If that fails, it is not tried for every file."""
        from passflow.source.partial import fetch_missing

        if self._fetch_error is None:
            try:
                return fetch_missing(self.root, self.commit or git.resolve(self.root, "HEAD"))
            except PassflowError as error:
                self._fetch_error = error
        raise self._fetch_error

    def _ask_git(self, path: str) -> bytes | None:
        # A forked worker must not share its parent's pipe.
        if self._reader is None or self._reader_owner != os.getpid():
            self._reader = git.start(self.root, "cat-file", "--batch")
            self._reader_owner = os.getpid()
            self._stop_reader = weakref.finalize(self, _stop, self._reader)
        requests, answers = self._reader.stdin, self._reader.stdout
        assert requests is not None and answers is not None
        with contextlib.suppress(BrokenPipeError):  # a git that has died answers nothing
            os.write(requests.fileno(), f"{self._blobs[path]}\n".encode())
        header = answers.readline().split()
        size = int(header[2]) if len(header) == 3 else None
        if size is not None and size <= limits.FILE_BYTES:
            return answers.read(size + 1)[:-1]
        self._stop_reader()  # it has died, or its pipe still holds the file
        self._reader = None
        if size is not None:
            raise too_large(path)
        return None


class RevisionTree(GitTree):
    """The files of one commit, without its links and submodules."""

    def __init__(self, root: Path, rev: str) -> None:
        root = root.resolve()
        self.commit = git.resolve(root, rev)
        blobs = {}
        for row in path_text(_listing(root, self.commit)).split("\0"):
            if row.startswith(REGULAR_FILE):
                about, _, path = row.partition("\t")
                blobs[path] = about.rpartition(" ")[2]
        super().__init__(root, blobs)


def _listing(root: Path, commit: str) -> bytes:
    command = ("ls-tree", "-r", "-z", commit)
    try:
        return git.run(root, *command)
    except PassflowError:
        from passflow.source.partial import fetch_missing

        if not fetch_missing(root, commit):  # a treeless clone lacks even the folders
            raise
    return git.run(root, *command)


def _stop(reader: "subprocess.Popen[bytes]") -> None:
    reader.kill()
    reader.communicate()
