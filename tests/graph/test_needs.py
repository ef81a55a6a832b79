"""Reads that look like needs, and are not."""

import pytest

from passflow.graph.flows import flows
from passflow.model import Place
from passflow.model.condition import Condition, Term
from passflow.model.flow import Site
from tests.graph.flow_models import flow_model


def needed(model):
    [flow] = flows(model)
    return flow.needed


@pytest.mark.parametrize(("state", "is_needed"), [("XOpAttribute::to", False), ("Leaf::to", True)])
def test_an_attribute_class_comes_with_its_operations(state, is_needed):
    how = {f"A+{state}": {"created": True}}
    assert needed(flow_model({"A": f"+{state}", "B": f"<{state}"}, how=how)) == is_needed


@pytest.mark.parametrize(("unset", "is_needed"), [((), False), (("x",), True)])
def test_a_pass_may_check_what_it_has_put_into_its_own_object(unset, is_needed):
    how = {"B+x": {"created": True}, "B!x": {"dereferenced": True}}
    assert needed(flow_model({"A": "+x", "B": "+x !x"}, unset=unset, how=how)) == is_needed


def test_a_read_that_fills_in_a_new_object_is_no_update():
    assert needed(flow_model({"A": "+x", "B": "<x +x"}))
    assert not needed(flow_model({"A": "+x", "B": "<x +x"}, how={"B+x": {"created": True}}))


def test_a_pass_that_skips_unset_values_does_without_them():
    is_set = Term("state", Place("B.cpp", 1), "", state="x", relation=">=", values=("0",))
    how = {"B+y": {"when": Condition(terms=(is_set,))}}
    assert needed(flow_model({"A": "+x", "B": "<x +y"}, unset=("x",)))
    assert not needed(flow_model({"A": "+x", "B": "<x +y"}, unset=("x",), how=how))


def test_a_need_is_cited_where_it_feeds_the_update():
    feeding = Site(Place("B.cpp", 2), function="Update")
    how = {"B<x": {"function": "Log", "others": (feeding,)}, "B+x": {"function": "Update"}}
    [flow] = flows(flow_model({"A": "+x", "B": "<x +x"}, how=how))
    assert (flow.needed, flow.read.source.line) == (True, 2)


def test_a_writer_for_one_architecture_does_not_hide_that_of_the_others():
    touches = {"A": "+x", "B": "+x", "C": "<x"}
    model = flow_model(touches, {"B": {"arches": ("NEW",)}}, front_end=("x",))
    assert [flow.producer for flow in flows(model)] == ["A", "B"]


@pytest.mark.parametrize(
    ("sites", "read", "is_needed"), [(1, "<", False), (2, "<", True), (1, "!", True)]
)
def test_a_field_that_one_test_leaves_unset_is_not_needed_unless_refused(sites, read, is_needed):
    in_scope = Condition(terms=(Term("code", Place("A.cpp", 1), "id != -1"),))
    how = {"A+x": {"when": in_scope, "sites": sites}}
    assert needed(flow_model({"A": "+x", "B": f"{read}x"}, unset=("x",), how=how)) == is_needed
