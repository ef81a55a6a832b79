import pytest
from msgspec import structs

from passflow.errors import PassflowError
from passflow.graph import order
from passflow.graph.lineup import lineup
from passflow.model import Place, StageStop
from tests.helpers import toy_model

PASSES = {"N": {"arches": ("NEW",)}, "U": {"registered": False}}


def names(slots):
    return " ".join(slot.name for slot in slots)


def stop(identifier, before=True):
    return (StageStop(1, identifier, Place("manager.cpp", 1), before),)


def test_indices_count_after_the_filters():
    model = toy_model("A U N A B", PASSES)
    folders = [slot.dump_folder for slot in order.effective_order(model, "Main", "OLD")]
    assert folders == ["Pass_00_A", "Pass_01_B"]
    assert names(order.effective_order(model, "Main", "NEW")) == "A N B"


def test_a_disabled_pass_keeps_its_index():
    slots = order.effective_order(order.with_disabled(toy_model("A B"), ["A"]), "Main", "OLD")
    assert [(slot.index, slot.disabled) for slot in slots] == [(0, True), (1, False)]


@pytest.mark.parametrize(
    ("stops", "expected"), [(stop("B"), "A"), (stop("B", False), "A B"), (stop("N"), "A B C")]
)
def test_a_stage_stops_at_an_entry_that_would_run(stops, expected):
    model = toy_model("A N B C", PASSES, stage_stops=stops)
    assert names(order.effective_order(model, "Main", "OLD", stage=1)) == expected


@pytest.mark.parametrize(("stage", "expected"), [(0, "F A E"), (3, "F A"), (4, "F A E")])
def test_early_stages_do_not_reach_the_last_strategy(stage, expected):
    lists = {"ExecuteGraph": "E", "Spare": "S", "Main": "A", "FunctionUnroll": "F"}
    strategies = {name: toy_model(listed).strategies["Main"] for name, listed in lists.items()}
    model = structs.replace(toy_model("F A E S"), strategies=strategies)
    assert names(order.compile_order(model, "OLD", stage)) == expected


def test_architectures_are_chosen_and_grouped():
    model = toy_model("A N", {"N": {"arches": ("DAV_3",)}}, arches=("DAV_1", "DAV_2", "DAV_3"))
    assert order.arch_groups(model) == [("DAV_3",), ("DAV_1", "DAV_2")]
    assert order.chosen_arches(model, "2") == order.chosen_arches(model, "dav_2") == ("DAV_2",)
    assert order.chosen_arches(toy_model("A", arches=())) == (order.ANY_ARCH,)
    with pytest.raises(PassflowError, match="unknown architecture"):
        order.chosen_arches(model, "DAV_9")


def test_another_order_keeps_the_places_of_its_entries():
    entries = order.with_order(toy_model("A B"), "Main", ["B", "X", "A"]).strategies["Main"].entries
    assert [(e.name, e.source.line) for e in entries] == [("B", 11), ("X", 9), ("A", 10)]


def test_the_lineup_says_why_an_entry_does_not_run():
    model = toy_model("A U N A B C M", PASSES | {"M": PASSES["N"]}, stage_stops=stop("B"))
    [strategy] = lineup(model, None, "OLD", 1).strategies
    reasons = [None, "unregistered", "architecture", "repeated", "stage", "stage", "stage"]
    assert [row.dropped for row in strategy.rows] == reasons
    assert strategy.rows[0].indices == {"OLD": 0}
