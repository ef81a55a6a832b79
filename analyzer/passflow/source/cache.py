"""A content-addressed cache. A damaged or unwritable one costs time only."""

import contextlib
import hashlib
import os
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import msgspec

from passflow.resources import PACKAGE, data_folder
from passflow.source.writing import replace_file

T = TypeVar("T")

_CHECKSUM_BYTES = 4
_WORTH_MAPPING = 1 << 20
_DAY = 24 * 3600
_KEPT_DAYS = 30
_CODE_SUFFIXES = (".py", ".toml", ".scm")
_READERS = ("cpp", "extract", "knowledge", "model", "source")
"""The packages whose code computes the facts of a tree."""
_NO_RESULTS = ("cli", "render", "data", "__pycache__")


class Cache:
    """Values under (kind, key), where the key is a digest of all that the value depends on.

    Entries are MessagePack behind a checksum, never pickles. With no folder nothing is kept.
    """

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder
        self._holding = False
        self.held: dict[str, bytes] = {}
        """Entries in memory: how a worker hands its results over, with or without a folder."""

    @classmethod
    def default(cls) -> "Cache":
        if chosen := os.environ.get("PASSFLOW_CACHE_DIR"):
            return cls(Path(chosen))

        from platformdirs import user_cache_path

        return cls(user_cache_path("passflow"))

    def memo(self, kind: str, key: str, shape: type[T], compute: Callable[[], T]) -> T:
        value = self.get(kind, key, shape)
        if value is None:
            value = compute()
            self.put(kind, key, value)
        return value

    def get(self, kind: str, key: str, shape: type[T]) -> T | None:
        if self._entries is None and not self.held:
            return None  # naming an entry would read all of passflow's own code
        name = _entry_name(kind, key)
        payload = self.held.get(name) or self._stored(name)
        try:
            return msgspec.msgpack.decode(payload, type=shape) if payload else None
        except (msgspec.DecodeError, RecursionError):
            return None

    def has(self, kind: str, key: str) -> bool:
        """A hint that costs no reading: the entry may yet be damaged."""
        return self._entries is not None and os.path.exists(self._entries / _entry_name(kind, key))

    def put(self, kind: str, key: str, value: Any) -> None:
        if self._entries is None and not self._holding:
            return
        with contextlib.suppress(OSError, UnicodeEncodeError):
            name, payload = _entry_name(kind, key), msgspec.msgpack.encode(value)
            if self._holding:
                self.held[name] = payload
            if self._entries is not None and self._writable:
                replace_file(f"{self._entries}/{name}", _checksum(payload) + payload)

    def holding(self) -> "Cache":
        """The same cache, but also keeping in `held` what is put into it."""
        twin = Cache(self._folder)
        twin._holding = True
        return twin

    def _stored(self, name: str) -> memoryview | None:
        if self._entries is None:
            return None
        try:
            with open(f"{self._entries}/{name}", "rb", buffering=0) as file:
                stored = _contents(file)
        except OSError:
            return None
        payload = memoryview(stored)[_CHECKSUM_BYTES:]
        return payload if stored[:_CHECKSUM_BYTES] == _checksum(payload) else None

    @cached_property
    def _entries(self) -> Path | None:
        return None if self._folder is None else self._folder / "entries"

    @cached_property
    def _writable(self) -> bool:
        assert self._entries is not None
        try:
            self._entries.mkdir(parents=True, exist_ok=True)
            _prune(self._entries)
        except OSError:
            return False
        return True


def _entry_name(kind: str, key: str) -> str:
    digest = hashlib.sha256(f"{_readers_version()}\0{key}".encode(errors="backslashreplace"))
    return f"{kind}-{digest.hexdigest()[:40]}.entry"


def _contents(file: BinaryIO) -> bytes | memoryview:
    """A large entry is mapped, not copied. An entry is only ever replaced, so a map stays true."""
    if os.name != "posix" or (size := os.fstat(file.fileno()).st_size) < _WORTH_MAPPING:
        return file.read()
    import mmap

    flags = mmap.MAP_PRIVATE | getattr(mmap, "MAP_POPULATE", 0)
    return memoryview(mmap.mmap(file.fileno(), size, flags, mmap.PROT_READ))


def _checksum(payload: bytes | memoryview) -> bytes:
    return zlib.crc32(payload).to_bytes(_CHECKSUM_BYTES, "big")


def _prune(entries: Path) -> None:
    """At most once a day, delete the entries that nothing has used for a month."""
    stamp, now = entries / "pruned", time.time()
    if stamp.exists() and now - stamp.stat().st_mtime < _DAY:
        return
    stamp.touch()
    for entry in entries.glob("*.entry"):
        with contextlib.suppress(OSError):
            status = entry.stat()
            if now - max(status.st_atime, status.st_mtime) > _KEPT_DAYS * _DAY:
                entry.unlink()


@cache
def _readers_version() -> str:
    """A digest of the code that reads a tree: what another version computed is never trusted."""
    modules = sorted(str(path) for path in PACKAGE.glob("*.py"))
    return _digest([*modules, *_code_in(data_folder("queries"), *(PACKAGE / n for n in _READERS))])


@cache
def analyses_version() -> str:
    """A digest of the other code that computes results. A commit hook need not wait for it."""
    names = sorted(set(os.listdir(PACKAGE)).difference(_READERS, _NO_RESULTS))
    return _digest(_code_in(*(PACKAGE / name for name in names)))


def _code_in(*tops: Path) -> Iterator[str]:
    for top in tops:
        for folder, subfolders, names in os.walk(top):
            subfolders[:] = sorted(set(subfolders) - {"__pycache__"})
            yield from (f"{folder}/{n}" for n in sorted(names) if n.endswith(_CODE_SUFFIXES))


def _digest(files: Iterable[str]) -> str:
    digest = hashlib.sha256()
    for name in files:
        with open(name, "rb", buffering=0) as file:
            digest.update(file.read())
    return digest.hexdigest()
