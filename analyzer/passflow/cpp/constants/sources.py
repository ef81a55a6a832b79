"""Which files are worth parsing, judged by their bytes alone."""

import re
from collections.abc import Callable, Iterator
from typing import Generic, NamedTuple, TypeVar

from msgspec import Struct

from passflow.cpp.includes import HEADER_SUFFIXES, find_header, written_includes
from passflow.source.text import decode, wide_or_marked_encoding
from passflow.source.tree import Tree

T = TypeVar("T")

_WORD = re.compile(rb"\w+")


class Project(NamedTuple):
    """What a build would tell of the code, and what the evaluator may pass over."""

    files: tuple[str, ...]
    """Searched for a definition that no included header has."""
    include_roots: tuple[str, ...]
    reporting_macro: str
    """A pattern for the names of macros that only log or assert."""
    abridged_folders: tuple[str, ...]
    """In their files, plain declarations of methods are skipped, except of `kept_method`."""
    kept_method: str


class Memo(Generic[T]):
    """What this process last made of files, by content. Revisions share most of their files."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._kept: dict[tuple[str, str | None], T] = {}

    def __len__(self) -> int:
        return len(self._kept)

    def get(self, tree: Tree, path: str, make: Callable[[], T]) -> T:
        key = (path, tree.digest(path))
        value = self._kept.pop(key) if key in self._kept else make()
        self._kept[key] = value
        if len(self._kept) > self._size:
            del self._kept[next(iter(self._kept))]
        return value


_bytes: Memo[bytes] = Memo(1_000)
_includes: Memo[list[str]] = Memo(5_000)


class Trail(Struct):
    """What an evaluation has learnt of which files. Its result depends on nothing else."""

    consulted: set[str] = set()
    """Every path that was asked for, whether or not there is such a file."""
    used: set[str] = set()
    """The files that were parsed, that had a word, or whose includes were followed."""
    lacking: dict[str, set[str]] = {}
    """For each file that is no header, the words that it was searched for in vain."""

    def extend(self, other: "Trail") -> None:
        self.consulted |= other.consulted
        self.used |= other.used
        for path, words in other.lacking.items():
            self.lacking.setdefault(path, set()).update(words)


class Sources:
    """A tree's C++ files. It leaves a trail of what was asked of them, for the cache."""

    def __init__(self, tree: Tree, project: Project) -> None:
        self.tree = tree
        self.project = project
        self.trail = Trail()
        self._data: dict[str, bytes] = {}
        self._included: dict[str, list[str]] = {}

    def exists(self, path: str) -> bool:
        self.trail.consulted.add(path)
        return self.tree.digest(path) is not None

    def data(self, path: str) -> bytes:
        """A file's bytes, in an encoding in which ASCII is itself."""
        if path not in self._data:
            self.trail.consulted.add(path)
            self._data[path] = _bytes.get(self.tree, path, lambda: _narrow(self.tree.read(path)))
        return self._data[path]

    def mentioning(self, word: str, origin: str, headers_only: bool = False) -> Iterator[str]:
        """The files with `word` that code in `origin` can use, the nearest first."""
        needle = word.encode()
        for path in self._reachable(origin, headers_only):
            if has_word(self.data(path), needle):
                self.trail.used.add(path)
                yield path
            elif not path.endswith(HEADER_SUFFIXES):
                self.trail.lacking.setdefault(path, set()).add(word)

    def _reachable(self, origin: str, headers_only: bool) -> Iterator[str]:
        queue, seen = [origin], {origin}
        yield origin
        for path in queue:
            for header in self._headers(path):
                if header not in seen:
                    seen.add(header)
                    queue.append(header)
                    yield header
        # A function is linked from a file that nothing includes.
        rest = (path for path in self.project.files if path not in seen)
        yield from (path for path in rest if path.endswith(HEADER_SUFFIXES) or not headers_only)

    def _headers(self, path: str) -> list[str]:
        if path not in self._included:
            self.trail.used.add(path)
            written = _includes.get(self.tree, path, lambda: written_includes(self.data(path)))
            roots = self.project.include_roots
            found = (find_header(name, path, roots, self.exists) for name in written)
            self._included[path] = [header for header in found if header]
        return self._included[path]


def _narrow(data: bytes | None) -> bytes:
    return decode(data).encode() if data and wide_or_marked_encoding(data) else data or b""


def has_word(data: bytes, word: bytes) -> bool:
    """Like a search for `\\bword\\b`, which would take longer to compile than to run."""
    at = data.find(word) if word else -1
    while at >= 0:
        end = at + len(word)
        if not _WORD.match(data, end) and not (at and _WORD.match(data, at - 1, at)):
            return True
        at = data.find(word, end)
    return False
