from msgspec import structs

from passflow.graph.renames import renames
from passflow.model import Place
from tests.helpers import toy_model


def test_a_tree_against_itself_has_none(sample_model):
    assert renames(sample_model, sample_model) == {}


def test_the_same_slot_with_the_same_rules():
    old = toy_model("A Split C", {"Split": {"requires": ("A",)}, "C": {"requires": ("Split",)}})
    new = toy_model("A Atomic C", {"Atomic": {"requires": ("A",)}, "C": {"requires": ("Atomic",)}})
    assert renames(old, new) == {"Split": "Atomic"}


def test_a_pass_renamed_and_moved_is_known_by_its_file():
    home = {"source": Place("split.h", 4)}
    old, new = toy_model("A Old B C", {"Old": home}), toy_model("A B C Fresh", {"Fresh": home})
    assert renames(old, new) == {"Old": "Fresh"}


def test_a_replacement_is_no_rename_when_the_evidence_is_against_it():
    old = toy_model("A Split C")
    for facts in ({"stage": "block_graph"}, {"arches": ("NEW",)}, {"requires": ("A",)}):
        assert renames(old, toy_model("A Other C", {"Other": facts})) == {}


def test_one_pass_gone_and_another_added_elsewhere():
    assert renames(toy_model("A Split B C"), toy_model("A B C Other")) == {}


def test_a_pass_that_is_only_unscheduled_keeps_its_name():
    assert renames(toy_model("A Split C"), toy_model("A Other C", {"Split": {}})) == {}


def test_every_pass_renamed_at_once(sample_model):
    scheduled = {e.name for s in sample_model.strategies.values() for e in s.entries}
    names = {name: f"P{i}" for i, name in enumerate(sample_model.passes)}
    passes = {
        names[name]: structs.replace(
            found,
            class_name=names[name],
            source=Place(found.source.file.rpartition("/")[0] + f"/{names[name]}.h", 1),
            requires=tuple(map(names.get, found.requires)),
            sequence=tuple(map(names.get, found.sequence)),
        )
        for name, found in sample_model.passes.items()
    }
    strategies = {
        key: structs.replace(
            s, entries=tuple(structs.replace(e, name=names[e.name]) for e in s.entries)
        )
        for key, s in sample_model.strategies.items()
    }
    new = structs.replace(sample_model, passes=passes, strategies=strategies, enumerators={})
    assert renames(sample_model, new) == {n: names[n] for n in names if n in scheduled}
