"""What git knows of a checkout: where a branch began, and which files belong to the project."""

import os
from pathlib import Path

from passflow.errors import PassflowError
from passflow.model.message import joined, message
from passflow.source import git
from passflow.source.text import path_text
from passflow.spelling import short_commit


def merge_base(root: Path, base: str, head: str | None = None) -> str | None:
    """The commit at which `head` (by default HEAD) left `base`. None before the first commit."""
    if head is None and base == "HEAD" and _is_unborn(root):
        return None
    try:
        other = git.resolve(root, base)
    except PassflowError:
        if base.startswith("-") or not git.is_shallow(root):
            raise
        raise _shallow("no_base", base) from None
    ours = head or (other if base == "HEAD" else git.resolve(root, "HEAD"))
    if found := other if other == ours else git.ask(root, "merge-base", other, ours):
        return found
    if git.is_shallow(root):
        raise _shallow("no_merge_base", base)
    raise PassflowError(
        message("load.revision.unrelated", base=repr(base), commit=short_commit(ours))
    )


def project_files(root: Path) -> list[str] | None:
    """The files on disk that git does not ignore. None if `root` is not the top of a clone."""
    if not os.path.exists(root / ".git"):
        return None
    try:
        listed = git.run(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    except PassflowError:
        return None
    return sorted(set(path_text(listed).split("\0")) - {""})


def _is_unborn(root: Path) -> bool:
    return not git.ask(root, "rev-parse", "--verify", "--quiet", "HEAD") and bool(
        git.ask(root, "symbolic-ref", "--quiet", "HEAD")
    )


def _shallow(problem: str, base: str) -> PassflowError:
    fetch = "git fetch --unshallow"
    remote, _, branch = base.partition("/")
    if remote in ("origin", "upstream") and branch and not set(branch) & set("~^@"):
        # A shallow clone follows one branch, so the other must be asked for by name.
        fetch += f" {remote} +refs/heads/{branch}:refs/remotes/{base}"
    said = message(f"load.shallow.{problem}", base=repr(base))
    return PassflowError(joined((said, message("load.shallow.fetch", command=fetch)), "sentence"))
