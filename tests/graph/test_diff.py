import random
from itertools import combinations

import pytest
from msgspec import structs

from passflow.errors import PassflowError
from passflow.graph.diff import compare
from passflow.graph.diff_behaviours import BehaviourChange, ranked
from passflow.graph.option_readers import option_readers
from passflow.graph.order import with_disabled, with_order
from passflow.model import Access, Option, Place
from tests.helpers import toy_model


def told(old, new, arch=None):
    return [(change.kind, change.subject) for change in compare(old, new, arch).changes]


def full(order, accesses=(), **options):
    """A model with state flow: full("A B", [("A", "originate", "x"), ("B", "use", "x")])."""
    passes = {name: {"accesses": ()} for name in order.split()}
    for name, effect, state in accesses:
        mode = "write" if effect == "originate" else "read"
        passes[name]["accesses"] += (Access(state, "field", mode, effect, Place(f"{name}.cpp", 7)),)
    known = {
        (dotted := key.replace("__", ".")): Option(
            dotted, value, Place("config.json", 2), states=(dotted.rpartition(".")[2],)
        )
        for key, value in options.items()
    }
    return toy_model(order, passes, declared_only=False, options=known)


def test_a_tree_against_itself(sample_model):
    assert compare(sample_model, sample_model).is_empty


def test_added_and_removed_each_have_their_place():
    added, removed = compare(toy_model("A Gone B C"), toy_model("A B C Fresh")).changes
    assert (added.kind, added.after, added.side, added.source.line) == ("added", ("C",), "new", 13)
    assert (removed.subject, removed.side, removed.source.line) == ("Gone", "old", 11)


def test_one_long_move_is_one_change():
    diff = compare(toy_model("A B C D E"), toy_model("E A B C D"))
    (move,) = diff.changes
    assert (move.subject, move.earlier, move.others) == ("E", True, ("A", "B", "C", "D"))
    assert diff.sizes[0].renumbered == 5


def test_the_moves_are_as_few_as_can_be():
    names, rng = list("ABCDEFG"), random.Random(4)
    for _ in range(60):
        order = rng.sample(names, len(names))
        in_order = (
            n for n in range(8) for kept in combinations(order, n) if list(kept) == sorted(kept)
        )
        changes = told(toy_model(" ".join(names)), toy_model(" ".join(order)))
        assert [kind for kind, _ in changes] == ["moved"] * (len(names) - max(in_order))


def test_a_move_between_strategies(sample_model):
    entries = [entry.name for entry in sample_model.strategies["PVC2_OOO"].entries]
    new = with_order(sample_model, "PVC2_OOO", entries[:-1])
    new = with_order(new, "ExecuteGraph", ["DynAttrToStatic", entries[-1]])
    (move,) = (c for c in compare(sample_model, new).changes if not c.kind.startswith("flow"))
    assert (move.kind, move.from_strategy, move.strategy) == ("moved", "PVC2_OOO", "ExecuteGraph")


def test_a_rename_changes_no_rule_and_no_violation():
    old = toy_model("A C Old", {"C": {"requires": ("Old",)}})
    new = toy_model("A C Fresh", {"C": {"requires": ("Fresh",)}})
    diff = compare(old, new)
    assert told(old, new) == [("renamed", "Fresh")]
    assert diff.violations_gained == diff.violations_mended == ()


def test_violations_gained_and_mended():
    rules = {"C": {"requires": ("A", "B")}}
    good, bad, worse = (toy_model(order, rules) for order in ("A B C", "A C B", "C A B"))
    assert [f.passes for f in compare(good, bad).violations_gained] == [("C", "B")]
    assert [f.passes for f in compare(bad, good).violations_mended] == [("C", "B")]
    assert compare(bad, worse).violations_gained and not compare(bad, worse).violations_mended


def test_rules_architectures_and_switches():
    old = toy_model("A B C", {"C": {"requires": ("A", "B")}})
    new = toy_model(
        "A B C",
        {"C": {"requires": ("B", "A")}, "A": {"sequence": ("A", "B")}, "B": {"arches": ("NEW",)}},
    )
    assert told(old, new) == [("sequence", "A"), ("arches", "B")]
    assert told(old, with_disabled(old, ["B"])) == [("disabled", "B")]
    assert told(with_disabled(old, ["B"]), old) == [("enabled", "B")]
    assert told(old, structs.replace(old, arches=("OLD",))) == [("platforms", "")]


def test_one_architecture_sees_only_its_own_changes():
    old, new = (
        toy_model("A B"),
        toy_model("A B C", {"B": {"arches": ("NEW",)}, "C": {"arches": ("NEW",)}}),
    )
    assert told(old, new, "OLD") == [("arches", "B")]
    assert told(old, new, "new") == [("added", "C")]
    with pytest.raises(PassflowError, match="unknown architecture"):
        compare(old, new, "other")


def test_options_are_followed_into_another_section_and_ranked_by_their_readers():
    reads = [("A", "use", "limit")]
    old = full("A", reads, run__level="1", before__limit="5", run__unread="0")
    new = full("A", reads, run__level="2", after__limit="6")
    assert [
        (c.subject, c.before, c.after, c.others)
        for c in compare(old, new, None, option_readers).changes
    ] == [
        ("after.limit", ("5",), ("6",), ("A",)),
        ("run.level", ("1",), ("2",), ()),
    ]


def test_flows_gained_lost_and_reversed():
    makes, both = [("A", "originate", "id")], [("A", "originate", "id"), ("B", "use", "id")]
    assert told(full("A B", makes), full("A B", both)) == [("flow-gained", "A")]
    assert told(full("A B", both), full("A B", makes)) == [("flow-lost", "A")]
    assert ("flow-reversed", "A") in told(full("A B", both), full("B A", both))


def test_a_renamed_field_is_no_change_of_flow():
    old, new = (full("A B", [("A", "originate", n), ("B", "use", n)]) for n in ("id", "id_"))
    assert told(old, new) == []


def test_fewer_places_come_after_the_other_changes():
    here = Place("a.cpp", 1)
    fewer = BehaviourChange("A", "fewer", "creates", "OP_X", here)
    retested = BehaviourChange("A", "tests", "writes", "shape", here)
    read = BehaviourChange("A", "gained", "reads", "shape", here)
    assert ranked([read, fewer, retested]) == [retested, fewer, read]
