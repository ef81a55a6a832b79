"""Running git, read-only."""

import os
import subprocess
from pathlib import Path

from passflow.errors import PassflowError, closest

# A hook inherits these from the git that started it, and they would beat `-C`.
_REDIRECTS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR")


def start(root: Path, *args: str, index: Path | None = None) -> "subprocess.Popen[bytes]":
    """Start git in `root`. A revision in `args` must have been through `resolve`."""
    env = {name: value for name, value in os.environ.items() if name not in _REDIRECTS}
    env |= {"LC_ALL": "C", "GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0"}
    if index:
        env["GIT_INDEX_FILE"] = str(index)
    command = ["git", "-C", str(root), "--literal-pathspecs", "-c", "core.fsmonitor=false", *args]
    pipe = subprocess.PIPE
    try:
        return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, env=env)
    except FileNotFoundError as error:
        raise PassflowError(
            "reading a revision needs git, which is not on PATH. "
            "Install it, or analyse the files on disk."
        ) from error


def run(root: Path, *args: str, index: Path | None = None) -> bytes:
    """What git prints. A failure is an error that quotes git."""
    process = start(root, *args, index=index)
    output, said = process.communicate()
    if process.returncode != 0:
        raise PassflowError(f"git {args[0]} failed in {root}: {_first_line(said)}")
    return output


def ask(root: Path, *args: str) -> str | None:
    """What git prints, as text; None if it fails or is missing."""
    try:
        return run(root, *args).decode(errors="replace").strip()
    except PassflowError:
        return None


def is_shallow(root: Path) -> bool:
    return ask(root, "rev-parse", "--is-shallow-repository") == "true"


def resolve(root: Path, rev: str) -> str:
    """The commit id that `rev` names."""
    if rev and not rev.startswith("-") and "\0" not in rev:
        commit = ask(root, "rev-parse", "--verify", "--quiet", f"{rev}^{{commit}}")
        if commit and commit.isalnum():
            return commit
    raise _unknown_revision(root, rev)


def _first_line(said: bytes) -> str:
    return said.decode(errors="replace").strip().partition("\n")[0]


def _unknown_revision(root: Path, rev: str) -> PassflowError:
    process = start(root, "for-each-ref", "--format=%(refname:short)")
    output, said = process.communicate()
    if process.returncode != 0:
        reason = _first_line(said)
        return PassflowError(f"cannot read revision {rev!r} in {root}. git says: {reason}")
    message = f"unknown revision {rev!r} in {root}."
    refs = output.decode(errors="replace").split()
    if is_shallow(root):
        message += " The clone is shallow: run `git fetch --unshallow`, or fetch that revision."
    elif guess := next((r for r in refs if r.endswith(f"/{rev}")), None) or closest(rev, refs):
        message += f" Did you mean {guess!r}?"
    else:
        message += " Give a commit, branch or tag that `git log` accepts, or fetch it first."
    return PassflowError(message)
