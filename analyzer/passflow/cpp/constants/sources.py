"""Which files are worth parsing, judged by their bytes alone."""

import posixpath
import re
from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

from passflow.errors import PassflowError
from passflow.knowledge import declared, layout
from passflow.source.text import decode, wide_or_marked_encoding
from passflow.source.tree import Tree

T = TypeVar("T")

KEY_FILES = (layout.PASS_MANAGER, layout.PASS_DEPENDENCY, layout.PASS_TYPE, layout.CONFIG)

_INCLUDE_ROOTS = (layout.SOURCES, layout.PUBLIC_HEADERS, layout.PASSES, layout.INTERFACE)
_INCLUDE = re.compile(rb'#[ \t]*include[ \t]*"([^"\n]+)"')
_HEAD = rb"\b((?:[^;{}()/]++|//[^\n]*+|/\*.{0,4000}?\*/){1,64}+)\{"
# Two patterns: one that starts with a literal is searched for many times faster.
_HEADS = [re.compile(keyword + _HEAD, re.DOTALL) for keyword in (b"class", b"struct")]
_WORD = re.compile(rb"\w+")
_REGISTERING = (declared.REGISTER_PASS.encode(), declared.REGISTER_STRATEGY.encode())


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


_bases: Memo[frozenset[str]] = Memo(20_000)
_registering: Memo[bool] = Memo(20_000)
_bytes: Memo[bytes] = Memo(1_000)
_includes: Memo[list[str]] = Memo(5_000)


class Sources:
    """A tree's C++ files. It remembers each path that was asked for, for the cache."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.pass_files = tree.files(layout.PASSES, layout.CPP_SUFFIXES)
        self.consulted: set[str] = set()
        self._data: dict[str, bytes] = {}
        self._included: dict[str, list[str]] = {}

    def exists(self, path: str) -> bool:
        self.consulted.add(path)
        return self.tree.digest(path) is not None

    def require(self, path: str, holds: str) -> None:
        if not self.exists(path):
            raise PassflowError(
                f"{self.tree.describe()} has no {path}, which should hold {holds}. "
                "Restore the file, or read a revision that has it with --rev."
            )

    def data(self, path: str) -> bytes:
        """A file's bytes, in an encoding in which ASCII is itself."""
        if path not in self._data:
            self.consulted.add(path)
            self._data[path] = _bytes.get(self.tree, path, lambda: _narrow(self.tree.read(path)))
        return self._data[path]

    def base_words(self, path: str) -> frozenset[str]:
        """The words in the heads of its derived classes. Comments count: only a "no" is certain."""
        return _bases.get(self.tree, path, lambda: _base_words(path, self.data(path)))

    def may_register(self, path: str) -> bool:
        return _registering.get(self.tree, path, lambda: _may_register(self.data(path)))

    def mentioning(self, word: str, origin: str, headers_only: bool = False) -> Iterator[str]:
        """The files with `word` that code in `origin` can use, the nearest first."""
        needle = word.encode()
        for path in self._reachable(origin, headers_only):
            if _has_word(self.data(path), needle):
                yield path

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
        rest = (path for path in (*self.pass_files, layout.PLATFORM) if path not in seen)
        yield from (path for path in rest if path.endswith(layout.CPP_HEADERS) or not headers_only)

    def _headers(self, path: str) -> list[str]:
        if path not in self._included:
            written = _includes.get(self.tree, path, lambda: _written_includes(self.data(path)))
            found = (self._resolve(name, posixpath.dirname(path)) for name in written)
            self._included[path] = [header for header in found if header]
        return self._included[path]

    def _resolve(self, name: str, folder: str) -> str | None:
        paths = (posixpath.normpath(f"{root}/{name}") for root in (folder, *_INCLUDE_ROOTS))
        return next((path for path in paths if self.exists(path)), None)


def _narrow(data: bytes | None) -> bytes:
    return decode(data).encode() if data and wide_or_marked_encoding(data) else data or b""


def _may_register(data: bytes) -> bool:
    return any(word in data for word in _REGISTERING)


def _base_words(path: str, data: bytes) -> frozenset[str]:
    if not path.endswith(layout.CPP_HEADERS) and not _may_register(data):
        return frozenset()  # nothing could register a class of this file
    heads = b" ".join(
        head.partition(b":")[2] for pattern in _HEADS for head in pattern.findall(data)
    )
    return frozenset(word.decode() for word in _WORD.findall(heads))


def _has_word(data: bytes, word: bytes) -> bool:
    """Like a search for `\\bword\\b`, which would take longer to compile than to run."""
    at = data.find(word) if word else -1
    while at >= 0:
        end = at + len(word)
        if not _WORD.match(data, end) and not (at and _WORD.match(data, at - 1, at)):
            return True
        at = data.find(word, end)
    return False


def _written_includes(data: bytes) -> list[str]:
    return [decode(name) for name in _INCLUDE.findall(data)]
