"""Running git. It changes no file of the checkout, and stays off the network unless told."""

import os
import subprocess
from pathlib import Path

from passflow.errors import PassflowError
from passflow.model.message import joined, message
from passflow.spelling import closest

# A hook inherits these from the git that started it, and they would beat `-C`.
_REDIRECTS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR")
# The second is for a git that is too old to know the first.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}


def start(
    root: Path, *args: str, index: Path | None = None, online: bool = False
) -> "subprocess.Popen[bytes]":
    """Start git in `root`. A revision in `args` must have been through `resolve`."""
    env = {name: value for name, value in os.environ.items() if name not in _REDIRECTS}
    env |= {"LC_ALL": "C", "GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0"}
    if not online:
        env |= _OFFLINE
    if index:
        env["GIT_INDEX_FILE"] = str(index)
    command = ["git", "-C", str(root), "--literal-pathspecs", "-c", "core.fsmonitor=false", *args]
    pipe = subprocess.PIPE
    try:
        return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, env=env)
    except FileNotFoundError as error:
        raise PassflowError(message("load.git.missing")) from error


def finish(process: "subprocess.Popen[bytes]", given: bytes = b"") -> tuple[bytes, str | None]:
    """What git printed, and if it failed the first line of its complaint."""
    try:
        output, said = process.communicate(given)
    except BaseException:
        process.terminate()
        raise
    complaint = said.decode(errors="replace").strip().partition("\n")[0]
    return output, complaint if process.returncode else None


def run(root: Path, *args: str, index: Path | None = None) -> bytes:
    """What git prints. A failure is an error that quotes git."""
    output, complaint = finish(start(root, *args, index=index))
    if complaint is not None:
        said = message("load.git.failed", command=args[0], root=str(root), reason=complaint)
        raise PassflowError(said)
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


def _unknown_revision(root: Path, rev: str) -> PassflowError:
    about = {"rev": repr(rev), "root": str(root)}
    output, complaint = finish(start(root, "for-each-ref", "--format=%(refname:short)"))
    if complaint is not None:
        return PassflowError(message("load.revision.unreadable", reason=complaint, **about))
    refs = output.decode(errors="replace").split()
    if ".." in rev:
        hint = message("load.hint.range")
    elif is_shallow(root):
        hint = message("load.hint.shallow")
    elif guess := next((r for r in refs if r.endswith(f"/{rev}")), None) or closest(rev, refs):
        hint = message("load.hint.guess", name=repr(guess))
    else:
        hint = message("load.hint.revision")
    return PassflowError(joined((message("load.revision.unknown", **about), hint), "sentence"))
