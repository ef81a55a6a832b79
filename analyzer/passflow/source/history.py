"""What git knows of a checkout: where a branch began, and which files belong to the project."""

import os
from pathlib import Path

from passflow.errors import PassflowError
from passflow.source import git
from passflow.source.text import path_text


def merge_base(root: Path, base: str, head: str | None = None) -> str | None:
    """The commit at which `head` (by default HEAD) left `base`. None before the first commit."""
    if head is None and base == "HEAD" and _is_unborn(root):
        return None
    if base.startswith("-") or not git.is_shallow(root):
        other = git.resolve(root, base)
    else:
        try:
            other = git.resolve(root, base)
        except PassflowError:
            raise _shallow(f"{base!r} is not in this clone", base) from None
    ours = head or git.resolve(root, "HEAD")
    if found := other if other == ours else git.ask(root, "merge-base", other, ours):
        return found
    if git.is_shallow(root):
        raise _shallow(f"the commit where this branch left {base!r} is not in this clone", base)
    raise PassflowError(
        f"{base!r} and {ours[:9]} have no commit in common. "
        "Give --base the branch that this one will be merged into."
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
    return PassflowError(
        f"{problem}, which is shallow. Run `{fetch}`, or check out the whole history "
        "(`fetch-depth: 0` on GitHub, `GIT_DEPTH: 0` on GitLab)."
    )
