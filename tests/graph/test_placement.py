import pytest

from passflow.graph.order import with_order
from passflow.graph.placement import placement
from passflow.graph.what_if import Range
from passflow.model import Place
from tests.graph.flow_models import flow_model, opcode_is, refusal, rewrites

TOUCHES = {"A": "", "Set": "+x", "B": "", "New": "!x +y", "C": "", "Use": "!y", "D": ""}


@pytest.mark.parametrize(
    ("order", "verdict"),
    [
        ("A Set B New C Use D", "safe"),
        ("New A Set B C Use D", "breaks"),
        ("A Set B C Use D New", "breaks"),
        ("A Set B C Use D", "safe"),
    ],
)
def test_the_answer_does_not_rest_on_where_the_pass_stands(order, verdict):
    found = placement(with_order(flow_model(TOUCHES), "Main", order.split()), "New")
    assert found.fits == found.allowed == (Range("Set", "Use", 3),)
    assert found.rules == {"New": ("Set",), "Use": ("New",)}
    assert (found.verdict, found.present is None) == (verdict, "New" not in order)


def test_a_read_that_nothing_checks_narrows_only_where_it_fits():
    found = placement(flow_model({"New": "<x", "Set": "+x", "B": ""}), "New")
    assert (found.fits, found.allowed) == ((Range("Set", None, 2),), (Range(None, None, 3),))
    assert (found.verdict, found.rules) == ("risky", {"New": ("Set",)})


def test_a_rule_is_given_whole_and_only_where_it_is_missing():
    rules = {"New": {"requires": ("A",)}, "Use": {"requires": ("New",)}}
    assert placement(flow_model(TOUCHES, rules), "New").rules == {"New": ("A", "Set")}


def test_a_place_that_parts_a_sequence_does_not_fit():
    found = placement(flow_model(TOUCHES, {"Set": {"sequence": ("Set", "B")}}), "New")
    assert (found.fits, found.allowed) == ((Range("B", "Use", 2),), (Range("Set", "Use", 3),))


def test_a_pass_stays_in_its_stage():
    late = {name: {"stage": "block_graph"} for name in "BC"}
    found = placement(flow_model({"A": "", "New": "+x", "B": "", "C": ""}, late), "New")
    assert found.allowed == (Range(None, "B", 2),)


def test_needs_that_contradict_leave_no_place():
    found = placement(flow_model({"Use": "!y", "New": "!x +y", "Set": "+x"}), "New")
    assert (found.allowed, found.verdict) == ((), "breaks")


def test_no_place_fits_outside_the_stage():
    late = {name: {"stage": "block_graph"} for name in ("Set", "B")}
    found = placement(flow_model({"A": "", "New": "!x", "Set": "+x", "B": ""}, late), "New")
    assert (found.fits, found.allowed) == ((), (Range("Set", None, 2),))
    assert [each.passes for each in found.against_stage] == [("Set", "New")]


@pytest.mark.parametrize(("clones", "places"), [("=Operation::id", 3), ("", 2)])
def test_a_clone_has_the_state_of_its_original(clones, places):
    touches = {"New": clones, "Set": "+Operation::id", "Use": "!Operation::id"}
    how = {"New=Operation::id": {"incidental": True, "created": True}}
    model = flow_model(touches, {"New": rewrites("New", "creates OP_X")}, how=how)
    assert sum(each.places for each in placement(model, "New").allowed) == places


@pytest.mark.parametrize(("reads", "last"), [("", "Outline"), ("<Function::programs_", None)])
def test_operations_that_are_added_after_outlining_must_go_into_the_leaves(reads, last):
    touches = {
        "A": "",
        "Outline": "+Operation::function_ +Function::programs_",
        "New": reads,
        "Leaf": "<Function::programs_",
    }
    found = placement(flow_model(touches, {"New": rewrites("New", "creates OP_X")}), "New")
    assert (found.fits[0].before, found.verdict) == (last, "risky" if last else "safe")


@pytest.mark.parametrize(("reads", "last"), [("", "Outline"), ("<Function::programs_", "Leaf")])
def test_outlining_ends_the_stage_for_a_pass_of_the_whole_graph(reads, last):
    touches = {
        "New": f"+shape {reads}",
        "Outline": "+Operation::function_ +Function::programs_",
        "Leaf": "",
    }
    stages = {"New": "tile_graph", "Outline": "tile_graph", "Leaf": "block_graph"}
    found = placement(flow_model(touches, {p: {"stage": s} for p, s in stages.items()}), "New")
    assert (found.fits[-1].before, found.allowed[-1].before) == (last, last)


@pytest.mark.parametrize(
    ("order", "verdict"),
    [
        ("Add B Drop Check", "safe"),
        ("Add B Check Drop", "breaks"),
        ("Drop Add B Check", "breaks"),
        ("Add B Check", "safe"),
    ],
)
def test_a_pass_must_delete_in_time_what_another_refuses(order, verdict):
    passes = {
        "Add": rewrites("Add", "creates OP_A"),
        "Drop": rewrites("Drop", "deletes OP_A"),
        "Check": {"refusals": (refusal(Place("Check.cpp", 1), opcode_is("in", "OP_A")),)},
    }
    model = flow_model({"Add": "+OP_A", "B": "", "Drop": "", "Check": ""}, passes)
    found = placement(with_order(model, "Main", order.split()), "Drop")
    assert (found.fits, found.verdict) == ((Range("Add", "Check", 2),), verdict)
    assert found.rules == {"Drop": ("Add",), "Check": ("Drop",)}


def test_a_pass_must_set_anew_in_time_what_added_operations_lack():
    state = "Operation::id"
    touches = {"Set": f"+{state}", "Add": "", "Again": f"+{state}", "Use": f"!{state}"}
    how = {f"{name}+{state}": {"overwrites": True} for name in ("Set", "Again")}
    model = flow_model(touches, {"Add": rewrites("Add", "creates OP_X")}, how=how)
    assert placement(model, "Again").fits == (Range("Add", "Use", 1),)
