"""Links to a tree's lines and commits on the site that hosts it. Nothing is ever requested."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from passflow.errors import PassflowError
from passflow.model import Fact, Place
from passflow.model.message import message
from passflow.source import git
from passflow.source.log import head_of
from passflow.source.revision import RevisionTree
from passflow.source.tree import Tree

_KNOWN = frozenset({"gitcode", "github", "gitlab", "gitee"})
_SCP_LIKE = re.compile(r"(?:[^/]*@)?([\w.-]+):(?!//)(.+)")
_HOST = re.compile(r"[a-z0-9][a-z0-9._-]*")

Linker = Callable[[Place], str | None]
"""The web address of a place, if it has one."""


class Forge(Fact, frozen=True):
    url: str
    """The repository's page, without credentials."""
    folder: str = ""
    """Where the tree lies in the repository: empty, or a path that ends in a slash."""

    def line(self, commit: str, place: Place) -> str:
        # A forge renders Markdown, and has no line anchors unless asked for the source.
        plain = "?plain=1" if place.file.endswith(".md") else ""
        path = quote(self.folder + place.file, errors="surrogateescape")
        return f"{self._pages}/blob/{commit}/{path}{plain}#L{place.line}"

    def commit(self, commit: str) -> str:
        return f"{self._pages}/commit/{commit}"

    @property
    def _pages(self) -> str:
        return self.url + ("/-" if "gitlab" in _host_words(self.url) else "")


def find_forge(tree: Tree, configured: str = "") -> Forge | None:
    """The configured forge, or else that of the first remote on a host that we know."""
    if configured:
        if (url := web_address(configured)) is None:
            raise PassflowError(message("load.forge.no_address"))
    else:
        url = None if tree.is_sample else _known_remote(tree.root)
    return None if url is None else Forge(url, folder_in_repository(tree))


def folder_in_repository(tree: Tree) -> str:
    """What goes before a path of the tree for a forge, which counts from the repository's top."""
    return "" if tree.is_sample else git.ask(tree.root, "rev-parse", "--show-prefix") or ""


def _known_remote(root: Path) -> str | None:
    listed = git.ask(root, "config", "--get-regexp", r"^remote\..*\.url$") or ""
    remotes = [row.partition(" ") for row in listed.splitlines()]
    for _, _, remote in sorted(remotes, key=lambda row: row[0] != "remote.origin.url"):
        if (url := web_address(remote)) and _KNOWN & _host_words(url):
            return url
    return None


def web_address(remote: str) -> str | None:
    """The page of a repository that is cloned from `remote`; None for a path on disk."""
    if scp := _SCP_LIKE.fullmatch(remote.strip()):
        remote = f"ssh://{scp[1]}/{scp[2]}"
    try:
        parts = urlsplit(remote.strip())
        host, port = parts.hostname or "", parts.port
    except ValueError:
        return None
    path = unquote(parts.path).strip("/").removesuffix(".git")
    # An "@" in the path is the end of a password that has a slash in it.
    if not _HOST.fullmatch(host) or not path or "@" in path:
        return None
    if parts.scheme in ("http", "https"):
        return f"{parts.scheme}://{host}{f':{port}' if port else ''}/{quote(path)}"
    if parts.scheme in ("ssh", "git", "git+ssh") and (site := _web_host(host)):
        return f"https://{site}/{quote(path)}"
    return None


def _web_host(ssh_host: str) -> str | None:
    """The site behind an SSH host, which may be an alias such as `github.com-work`."""
    name, dot, last = ssh_host.rpartition(".")
    if not dot:  # `github-work`. A GitLab may be anyone's own, and so is not guessed.
        public = (_KNOWN - {"gitlab"}).intersection(re.split(r"[_-]", last))
        return f"{min(public)}.com" if len(public) == 1 else None
    if not last.startswith("xn--"):  # no other top-level domain has a dash
        last = re.split(r"[_-]", last)[0]
    owner = name.rpartition(".")[2]
    if owner in _KNOWN and last == "com":  # `ssh.github.com`, `work.github.com`
        return f"{owner}.com"
    return f"{name.removeprefix('ssh.')}.{last}"


def linker(tree: Tree, forge: Forge | None) -> Linker:
    """Links to the tree's commit. A file that was edited since gets none: its lines have moved."""
    if forge is None or (commit := head_of(tree)) is None:
        return lambda place: None
    committed = tree if tree.commit else RevisionTree(tree.root, commit)

    @cache
    def is_committed(file: str) -> bool:
        if (blob := committed.digest(file)) is None:
            return False
        return blob == tree.digest(file) or committed.text(file) == tree.text(file)  # line ends

    return lambda place: forge.line(commit, place) if is_committed(place.file) else None


def _host_words(url: str) -> set[str]:
    return set(re.split(r"[.-]", urlsplit(url).hostname or ""))
