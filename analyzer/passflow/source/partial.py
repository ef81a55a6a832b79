"""Partial clones, such as `git clone --filter=blob:none` makes.

Left to itself, git fetches each missing file as it is read: slowly, and without a word.
"""

import os
from pathlib import Path

from passflow.errors import PassflowError
from passflow.model.message import message
from passflow.progress import announce
from passflow.source import git
from passflow.source.workers import in_worker
from passflow.spelling import short_commit

# What git itself runs to fetch from a promisor remote.
_FETCH = ("--no-tags", "--no-write-fetch-head", "--recurse-submodules=no", "--filter=blob:none")
_SETTINGS = ("-c", "fetch.negotiationAlgorithm=noop", "-c", "maintenance.auto=false")


def promisor(root: Path) -> str | None:
    """The remote that has what this clone lacks. None if the clone is whole."""
    pattern = r"^(remote\..*\.promisor|extensions\.partialclone)$"
    for row in (git.ask(root, "config", "--get-regexp", pattern) or "").splitlines():
        key, _, value = row.partition(" ")
        if key == "extensions.partialclone":
            return value
        if value == "true":
            return key.removeprefix("remote.").removesuffix(".promisor")
    return None


def fetch_missing(root: Path, commit: str) -> bool:
    """Fetch all that a partial clone lacks of one commit, and say so. False if there is nothing."""
    # A worker fails instead. Its parent then does the work, so the fetch happens once.
    if in_worker() or (remote := promisor(root)) is None:
        return False
    listed = git.run(root, "rev-list", "--objects", "--no-walk", "--missing=print", commit, "--")
    missing = [row[1:] for row in listed.split(b"\n") if row.startswith(b"?")]
    if not missing:
        return False
    about: dict[str, str | int] = {
        "commit": short_commit(commit),
        "remote": remote,
        "n": len(missing),
    }
    if os.environ.get("GIT_NO_LAZY_FETCH", "").lower() in ("1", "true", "yes", "on"):
        raise PassflowError(message("load.partial.forbidden", **about))
    announce(message("load.partial.fetching", **about))
    fetch = git.start(root, *_SETTINGS, "fetch", *_FETCH, "--stdin", "--", remote, online=True)
    _, complaint = git.finish(fetch, b"\n".join(missing) + b"\n")
    if complaint is not None:
        raise PassflowError(message("load.partial.failed", reason=complaint, **about))
    return True
