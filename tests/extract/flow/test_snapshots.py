from passflow.cpp.effects.changes import Snapshot
from passflow.cpp.effects.summaries import Stored
from passflow.extract.flow.snapshots import SnapshotStore
from passflow.source.cache import Cache


def snapshot(revision, edited=(), dropped=()):
    def stored(id):
        text = f"{id} in {revision if id in edited else 'the first'}".encode()
        return Stored(memoryview(text), (), (), False, False, (), 0)

    summaries = {id: stored(id) for id in range(100) if id not in dropped}
    return Snapshot({"a.cpp": revision}, 0, summaries)


def store(folder):
    return SnapshotStore(Cache(folder), "checkout")


def test_each_revision_is_read_back_and_a_small_change_leaves_the_whole_alone(tmp_path):
    assert store(tmp_path).last is None
    store(tmp_path).keep(snapshot("one"))
    [whole] = tmp_path.rglob("*.entry")
    written = whole.read_bytes()
    for each in (snapshot("two", {1}, {2}), snapshot("three", {3}), snapshot("one")):
        store(tmp_path).keep(each)
        assert (store(tmp_path).last, whole.read_bytes()) == (each, written)
    store(tmp_path).keep(large := snapshot("four", range(50)))
    assert store(tmp_path).last == large and whole.read_bytes() != written


def test_a_patch_is_not_laid_on_what_another_run_has_stored_meanwhile(tmp_path):
    store(tmp_path).keep(snapshot("one"))
    slow = store(tmp_path)
    store(tmp_path).keep(other := snapshot("two", range(50)))
    slow.keep(snapshot("three", {1}))
    assert store(tmp_path).last == other
