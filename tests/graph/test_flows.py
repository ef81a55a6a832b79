from passflow.graph.flows import dependencies
from passflow.graph.order import timeline
from passflow.graph.states import state_uses
from tests.graph.flow_models import flow_model


def links(model, arch=None):
    return {(d.producer, d.consumer): d.strength for d in dependencies(model, arch)}


def test_a_reader_needs_the_main_originator_and_uses_the_last():
    model = flow_model({"A": "+x", "B": "+x", "C": "+x", "D": "<x"})
    assert links(model) == {("A", "D"): "needs", ("C", "D"): "uses"}


def test_a_copier_is_no_producer():
    assert links(flow_model({"A": "=x", "B": "+x", "C": "<x"})) == {("B", "C"): "needs"}


def test_no_flow_runs_backwards(sample_model):
    assert links(flow_model({"A": "<x", "B": "+x"})) == {}
    order = timeline(sample_model)
    assert all(order.index(a) < order.index(b) for a, b in links(sample_model))


def test_a_test_for_presence_or_front_end_state_is_no_need():
    assert links(flow_model({"A": "+x", "B": "?x"})) == {("A", "B"): "uses"}
    assert links(flow_model({"A": "+x", "B": "<x"}, front_end=["x"])) == {("A", "B"): "uses"}


def test_a_field_that_passes_read_before_it_is_set_has_a_default():
    model = flow_model({"A": "?x", "B": "?x", "C": "?x", "D": "+x", "E": "<x"})
    assert links(model) == {("D", "E"): "uses"}


def test_state_that_everyone_touches_links_nobody():
    touches = {f"P{n}": "<shape +shape" for n in range(20)}
    assert links(flow_model(touches, front_end=["shape"])) == {}


def test_passes_that_share_no_architecture_hand_over_nothing():
    only = {"A": {"arches": ("OLD",)}, "B": {"arches": ("NEW",)}}
    model = flow_model({"A": "+x", "B": "<x", "C": "<x"}, only)
    assert links(model) == {("A", "C"): "needs"}
    assert links(model, "NEW") == {}


def test_an_opcode_belongs_to_the_pass_that_specialises_in_making_them():
    model = flow_model({"A": "+OP_OUT", "B": "+OP_OUT +OP_OUT", "C": "?OP_OUT"})
    assert state_uses(model)["OP_OUT"].main == "B"


def test_the_samples_hand_overs(sample_model):
    found = links(sample_model)
    assert found["GraphPartition", "NBufferMerge"] == "needs"
    assert found["SubgraphToFunction", "InsertSync"] == "needs"
