"""Each commit that changed the declared pipeline, and the one behind each open violation."""

from collections.abc import Iterator
from itertools import pairwise

from passflow.errors import PassflowError
from passflow.graph.check import violations
from passflow.graph.diff import Diff, compare, renamed, violation_keys
from passflow.graph.renames import renames
from passflow.history.revisions import READING, Revisions
from passflow.knowledge import layout
from passflow.model import Fact, Finding, Model
from passflow.model.message import message
from passflow.progress import Progress, announce, silent
from passflow.source import git
from passflow.source.log import Commit
from passflow.source.partial import promisor
from passflow.workspace import Workspace


class Event(Fact, frozen=True):
    commit: Commit
    diff: Diff
    previous: str
    """The commit that the old side's places are in."""


class OpenSince(Fact, frozen=True):
    """Since when a violation has been open without a break."""

    violation: Finding
    commit: Commit | None
    """None if it is only in the files on disk."""
    or_earlier: bool = False
    """The history that can be read begins with it, so the commit may not be the cause."""


class History(Fact, frozen=True):
    events: tuple[Event, ...]
    """Newest first."""
    origins: tuple[OpenSince, ...]
    first: Commit
    """The oldest commit that could be read."""
    commits: int
    """How many commits change the passes or their configuration."""
    unreadable: tuple[Commit, ...]
    """Commits that could not be analysed. Their changes count as those of the next one."""
    shallow: bool


def read_history(workspace: Workspace, progress: Progress = silent) -> History | None:
    """The history of the main line behind a tree. None if git does not hold it."""
    tree, model = workspace.tree, workspace.model(declared=True)
    if (head := workspace.head) is None:
        return None
    progress(READING, 0, 1)
    try:
        revisions = Revisions(workspace, head)
        likely = revisions.likely(model)
    except PassflowError:
        if promisor(tree.root) is None:
            raise
        # It would take every version of every file of the passes.
        announce(message("load.partial.no_history"))
        return None
    revisions.prepare(likely, progress)
    known = [(at, found) for at in likely if (found := revisions.model(at))]
    if not known:
        return None
    versions = known[:1]
    for later in known[1:]:
        versions += _versions_up_to(revisions, versions[-1], later)
    commits = revisions.commits
    events = [
        Event(commits[at], diff, commits[was].id)
        for (was, old), (at, new) in pairwise(versions)
        if not (diff := compare(old, new)).is_empty
    ]
    dated = [(commits[at], found) for at, found in versions]
    return History(
        tuple(reversed(events)),
        tuple(_origin(found, model, dated) for found in violations(model)),
        dated[0][0],
        len(commits),
        tuple(commits[at] for at in likely if at > known[0][0] and not revisions.model(at)),
        git.is_shallow(tree.root),
    )


_Version = tuple[int, Model]


def _versions_up_to(revisions: Revisions, first: _Version, last: _Version) -> Iterator[_Version]:
    """`last`, after the commits that made such changes as it cannot have made itself."""
    diff = compare(first[1], last[1])
    touched = set(revisions.commits[last[0]].files)
    if not touched >= {c.source.file if c.source else layout.PLATFORM for c in diff.changes}:
        middle = (first[0] + last[0]) // 2
    elif diff.violations_gained:
        middle = last[0] - 1  # blame no commit without a look at the very one before it
    else:
        middle = first[0]
    if middle > first[0] and (found := revisions.model(middle)):
        yield from _versions_up_to(revisions, first, (middle, found))
        yield from _versions_up_to(revisions, (middle, found), last)
    else:
        yield last


def _origin(violation: Finding, model: Model, versions: list[tuple[Commit, Model]]) -> OpenSince:
    keys, since, later = violation_keys(model, violation), None, model
    for commit, found in reversed(versions):
        later = renamed(found, renames(found, later))
        if not any(keys & violation_keys(later, other) for other in violations(later)):
            return OpenSince(violation, since)
        since = commit
    return OpenSince(violation, since, or_earlier=True)
