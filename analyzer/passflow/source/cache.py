"""A content-addressed cache. A damaged or unwritable one costs time only."""

import contextlib
import hashlib
import os
import time
import zlib
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from passflow.resources import data_folder
from passflow.source.writing import replace_file

T = TypeVar("T")

_CHECKSUM_BYTES = 4
_DAY = 24 * 3600
_KEPT_DAYS = 30
_CACHE_NOTHING = {"__pycache__", "data", "cli", "render", "report", "lint", "runs", "topics"}
"""Folders whose code computes no cached value."""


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
                stored = file.read()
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
    digest = hashlib.sha256(f"{_code_version()}\0{key}".encode(errors="backslashreplace"))
    return f"{kind}-{digest.hexdigest()[:40]}.entry"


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
def _code_version() -> str:
    """A digest of passflow itself: what another version computed is never trusted."""
    digest = hashlib.sha256()
    package = Path(__file__).parent.parent
    for top in (package, data_folder("queries")):
        for folder, subfolders, names in os.walk(top):
            subfolders[:] = sorted(set(subfolders) - _CACHE_NOTHING)
            for name in sorted(names):
                if name.endswith((".py", ".toml", ".scm")):
                    with open(os.path.join(folder, name), "rb") as file:
                        digest.update(file.read())
    return digest.hexdigest()
