"""A checkout's commits."""

import os
from collections.abc import Sequence
from pathlib import Path

from passflow.knowledge import layout
from passflow.model import Fact
from passflow.source import git
from passflow.source.text import decode
from passflow.source.tree import Tree
from passflow.spelling import short_commit

# The user's git configuration must neither reshape the output nor start other programs.
_PLAINLY = ("--no-show-signature", "--no-ext-diff", "--no-textconv", "--no-follow", "--no-color")
_FORMAT = "--format=%x00%x00%H %cs %s"


class Commit(Fact, frozen=True):
    id: str
    date: str
    """The day on which it was committed, as YYYY-MM-DD."""
    subject: str
    files: tuple[str, ...] = ()
    """What it changed among the paths that were asked about."""

    @property
    def short(self) -> str:
        return short_commit(self.id)


def head_of(tree: Tree) -> str | None:
    """The commit that is read, or that the files on disk were checked out from, if any."""
    if tree.commit or tree.is_sample:
        return tree.commit
    # A copy of PyPTO may lie, untracked, inside another repository.
    if not git.ask(tree.root, "ls-tree", "HEAD", layout.PASS_MANAGER):
        return None
    return git.resolve(tree.root, "HEAD")


def commits(root: Path, head: str, paths: Sequence[str], changing: str = "") -> list[Commit]:
    """The commits of the main line up to `head` that change `paths`, oldest first.

    With `changing`, only those that add or remove a line with that pattern, in any letter case.
    """
    options = ["--first-parent", "--root", "--relative", "--name-only", "--no-renames", "-z"]
    options += ["--regexp-ignore-case", f"-G{changing}"] if changing else []
    listing = git.run(
        root, "log", *_PLAINLY, "--encoding=UTF-8", _FORMAT, *options, head, "--", *paths
    )
    return _parse(listing)[::-1]


def _parse(listing: bytes) -> list[Commit]:
    found = []
    for record in filter(None, listing.split(b"\0\0")):
        head, *files = record.strip(b"\0").split(b"\0")
        commit, date, subject = decode(head).split(" ", 2)
        paths = (os.fsdecode(file.lstrip(b"\n")) for file in files)
        found.append(Commit(commit, date, subject, tuple(p for p in paths if p.isprintable())))
    return found
