import pytest
from msgspec import structs

from passflow.graph.edits import Candidate, disable, drop, move
from passflow.graph.order import with_entries, with_order
from passflow.graph.schedule import Occurrence, schedule
from passflow.graph.what_if import Judge
from tests.graph.flow_models import flow_model


@pytest.fixture
def model():
    """Clear runs a second time, as ClearAgain, once Read is done with x."""
    once = flow_model({"Clear": "-x", "Set": "+x", "Read": "<x", "Other": ""})
    entries = once.strategies["Main"].entries
    again = structs.replace(entries[0], identifier="ClearAgain")
    return with_entries(once, "Main", (*entries, again))


def identifiers(model):
    return " ".join(run.identifier for run in schedule(model))


def test_a_pass_that_runs_twice_has_two_positions(model):
    found = schedule(model, "NEW")
    assert (found.first("Clear"), found.last("Clear"), len(found)) == (0, 4, 5)
    assert found.precedes("Clear", "Read") and found.precedes("Read", "Clear")


def test_an_edit_by_identifier_takes_one_run(model):
    assert identifiers(move(model, "Clear", "Set", True)) == "Set Clear Read Other ClearAgain"
    assert identifiers(drop(model, "ClearAgain")) == "Clear Set Read Other"
    assert identifiers(disable(model, "ClearAgain")) == "Clear Set Read Other"
    assert identifiers(drop(model, "Clear")) == "Set Read Other"
    assert identifiers(with_order(model, "Main", ["ClearAgain", "Clear"])) == "ClearAgain Clear"


def test_swaps_name_the_run(model):
    moved = schedule(move(model, "ClearAgain", "Other", False))
    swap = Occurrence("Other", "Other"), Occurrence("Clear", "ClearAgain")
    assert schedule(model).swapped_in(moved) == [swap]


def test_moving_the_second_run_is_judged(model):
    def verdict(edited):
        return Judge(model).judge(Candidate("", edited)).verdict

    assert verdict(move(model, "ClearAgain", "Read", False)) == "breaks"
    assert (
        verdict(with_order(model, "Main", ["Clear", "Set", "Clear", "Read", "Other"])) == "breaks"
    )
    assert verdict(move(model, "ClearAgain", "Other", False)) == "safe"
    assert verdict(drop(model, "ClearAgain")) == "risky"
