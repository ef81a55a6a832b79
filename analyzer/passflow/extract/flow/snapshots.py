"""Keeps the summaries of the revision read last: a whole snapshot, and what has changed since."""

import os

from msgspec import structs

from passflow.cpp.effects.changes import Snapshot
from passflow.cpp.facts import Record
from passflow.extract.flow.stored import SUMMARIES
from passflow.source.cache import Cache

_MOST_PATCHED = 0.1
"""Past this share of the summaries, the whole snapshot is written anew."""


class _Whole(Record, frozen=True):
    name: bytes
    """Unique, since another run may replace the entry between two reads or writes of this one."""
    snapshot: Snapshot


class _Patch(Record, frozen=True):
    changed: Snapshot
    """Only the summaries that differ from the whole snapshot's."""
    dropped: frozenset[int]
    whole: bytes


class SnapshotStore:
    def __init__(self, cache: Cache, checkout: str) -> None:
        self._cache, self._key = cache, checkout
        self._whole = cache.get(SUMMARIES, checkout, _Whole)
        self.last = self._whole.snapshot if self._whole else None
        patch = cache.get("summaries-since", checkout, _Patch)
        if self._whole and patch and patch.whole == self._whole.name:
            summaries = self._whole.snapshot.summaries | patch.changed.summaries
            for id in patch.dropped:
                del summaries[id]
            self.last = structs.replace(patch.changed, summaries=summaries)

    def keep(self, snapshot: Snapshot) -> None:
        if snapshot == self.last:
            return
        if patch := self._patch(snapshot):
            self._cache.put("summaries-since", self._key, patch)
        else:
            self._cache.put(SUMMARIES, self._key, _Whole(os.urandom(16), snapshot))

    def _patch(self, snapshot: Snapshot) -> _Patch | None:
        if self._whole is None:
            return None
        old, new = self._whole.snapshot.summaries, snapshot.summaries
        changed = {id: s for id, s in new.items() if (was := old.get(id)) is not s and was != s}
        if len(changed) > _MOST_PATCHED * len(new):
            return None
        dropped = frozenset(old.keys() - new.keys())
        return _Patch(structs.replace(snapshot, summaries=changed), dropped, self._whole.name)
