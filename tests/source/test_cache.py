import pytest

from passflow.model import Place
from passflow.source import cache as cache_module
from passflow.source.cache import Cache
from passflow.source.locate import open_sample
from passflow.workspace import Workspace
from tests.helpers import write

FIRST, SECOND = Place("a.h", 1), Place("b.h", 2)


def test_a_value_is_kept_under_its_kind_and_key(tmp_path):
    assert Cache(tmp_path).memo("place", "key", Place, lambda: FIRST) == FIRST
    cache = Cache(tmp_path)
    assert cache.memo("place", "key", Place, lambda: SECOND) == FIRST
    assert cache.get("place", "other", Place) is cache.get("other", "key", Place) is None
    assert cache.get("place", "key", int) is None


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[:-1], lambda b: b.replace(b"a.h", b"x.h")]
)
def test_a_damaged_entry_is_computed_again(tmp_path, damage):
    Cache(tmp_path).put("place", "key", FIRST)
    [entry] = tmp_path.rglob("*.entry")
    entry.write_bytes(damage(entry.read_bytes()))
    assert Cache(tmp_path).memo("place", "key", Place, lambda: SECOND) == SECOND


def test_a_large_entry_is_checked_and_outlasts_its_replacement(tmp_path):
    cache, old, new = Cache(tmp_path), b"a" * 2_000_000, b"b" * 1_500_000
    cache.put("bulk", "key", old)
    kept = cache.get("bulk", "key", memoryview)
    cache.put("bulk", "key", new)
    assert (bytes(kept), cache.get("bulk", "key", bytes)) == (old, new)
    [entry] = tmp_path.rglob("*.entry")
    entry.write_bytes(entry.read_bytes()[:-1] + b"c")
    assert cache.get("bulk", "key", bytes) is None


def test_a_cache_that_cannot_be_written_keeps_nothing(tmp_path):
    (tmp_path / "file").touch()
    for cache in (Cache(), Cache(tmp_path / "file" / "below")):
        cache.put("place", "key", FIRST)
        assert cache.memo("place", "key", Place, lambda: SECOND) == SECOND


@pytest.mark.parametrize(
    ("changed", "facts_stay", "results_stay"),
    [("extract/a.py", False, False), ("runs/a.py", True, False), ("render/a.py", True, True)],
)
def test_other_code_does_not_share_entries(
    tmp_path, monkeypatch, changed, facts_stay, results_stay
):
    def remembered(value):
        # Digests are taken once in a process, and this is to be a new one.
        for name in ("_readers_version", "analyses_version"):
            getattr(cache_module, name).cache_clear()
        cache = Cache(tmp_path / "cache")
        result = Workspace(open_sample(), cache).memo("result", "key", Place, lambda: value)
        return cache.memo("fact", "key", Place, lambda: value), result

    with monkeypatch.context() as patch:
        patch.setattr(cache_module, "PACKAGE", write(tmp_path / "package", {changed: "old"}))
        remembered(FIRST)
        write(tmp_path / "package", {changed: "new"})
        found = remembered(SECOND)
    remembered(FIRST)
    assert [value == FIRST for value in found] == [facts_stay, results_stay]
