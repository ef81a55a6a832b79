from msgspec import structs

from passflow.graph.flows import dependencies, flows, last_writers
from passflow.graph.order import timeline
from passflow.graph.states import state_uses
from passflow.model import Place
from passflow.model.condition import Condition
from passflow.model.flow import Call, Site
from tests.graph.flow_models import OFF, flow_model, rewrites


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


def test_an_overwrite_hides_the_earlier_writer():
    touches = {"A": "+x", "B": "+x", "C": "<x"}
    assert links(flow_model(touches, how={"B+x": {"overwrites": True}})) == {("B", "C"): "needs"}


def test_an_update_hides_nothing():
    model = flow_model({"A": "+x", "B": "<x +x", "C": "<x"}, how={"B+x": {"overwrites": True}})
    assert links(model)["A", "C"] == "needs"


def test_filling_in_a_new_object_displaces_no_writer():
    touches = {"A": "+x", "B": "+x", "C": "+x", "D": "<x"}
    model = flow_model(touches, how={"C+x": {"created": True}})
    assert links(model) == {("A", "D"): "needs", ("B", "D"): "uses"}


def test_what_is_off_by_default_is_neither_the_source_nor_a_need():
    touches = {"A": "+x", "B": "+x", "C": "<x", "D": "<x"}
    model = flow_model(touches, how={"A+x": {"when": OFF}, "D<x": {"when": OFF}})
    assert links(model) == {("B", "C"): "needs", ("B", "D"): "uses"}


def test_a_flow_cites_the_place_that_runs_on_the_architecture():
    elsewhere = Site(Place("A.cpp", 70), Condition(off_on=("NEW",)))
    write = {"when": Condition(off_on=("OLD",)), "others": (elsewhere,)}
    model = flow_model({"A": "+x", "B": "<x"}, how={"A+x": write})
    assert [flows(model, arch)[0].write.source.line for arch in ("NEW", "OLD")] == [1, 70]


def test_the_pass_that_computes_an_unset_field_decides_it():
    touches = {"A": "+x", "B": "+x", "C": "+x", "D": "+x"}
    how = {"A+x": {"values": ("1",)}, "B+x": {"opcodes": ("OP_A",)}, "D+x": {"sites": 9}}
    assert state_uses(flow_model(touches, unset=["x"], how=how))["x"].main == "C"


def test_a_read_in_one_opcodes_callback_or_of_an_optional_field_is_no_need():
    deep = (Call("Infer", Place("ir.h", 1)), Call("Get", Place("ir.cpp", 2)))
    remote = {"B<x": {"opcodes": ("OP_A",), "chain": deep}}
    for how in (remote, {"A+x": {"opcodes": ("OP_A",)}}):
        model = flow_model({"A": "+x", "B": "<x"}, unset=["x"], how=how)
        assert links(model) == {("A", "B"): "uses"}


def test_code_generation_reads_what_was_written_since_the_last_overwrite():
    model = flow_model({"A": "+x", "B": "+x", "C": "+x"}, how={"B+x": {"overwrites": True}})
    assert last_writers(model, state_uses(model)["x"]) == []
    read = structs.replace(model.states["x"], back_end=Place("codegen.cpp", 1))
    model = structs.replace(model, states={"x": read})
    assert last_writers(model, state_uses(model)["x"]) == ["B", "C"]


def test_state_that_everyone_touches_links_nobody():
    touches = {f"P{n}": "<shape +shape" for n in range(20)}
    assert links(flow_model(touches, front_end=["shape"])) == {}


def test_passes_that_share_no_architecture_hand_over_nothing():
    only = {"A": {"arches": ("OLD",)}, "B": {"arches": ("NEW",)}}
    model = flow_model({"A": "+x", "B": "<x", "C": "<x"}, only)
    assert links(model) == {("A", "C"): "needs"}
    assert links(model, "NEW") == {}


def test_an_opcode_belongs_to_the_pass_that_lowers_another_to_it():
    model = flow_model(
        {"A": "+OP_OUT", "B": "+OP_OUT"}, {"B": rewrites("B", "converts OP_OUT OP_A")}
    )
    assert state_uses(model)["OP_OUT"].main == "B"


def test_the_samples_hand_overs(sample_model):
    found = links(sample_model)
    assert found["GraphPartition", "SubgraphToFunction"] == "needs"
    assert found["SubgraphToFunction", "InsertSync"] == "needs"


def test_a_count_of_the_whole_graph_comes_from_the_last_pass_to_count_anew():
    def producers(count):
        model = flow_model({"A": f"+{count}", "B": f"+{count}", "C": f"<{count}"}, unset=[count])
        return {producer for producer, _ in links(model)}

    assert producers("Function::parts") == {"B"}
    assert producers("Operation::colour") == {"A", "B"}


def test_a_field_that_comes_with_new_operations_is_not_missed_without_them():
    touches = {"A": "+Operation::flag", "B": "<Operation::flag"}
    model = flow_model(touches, how={"A+Operation::flag": {"created": True}})
    assert links(model) == {("A", "B"): "uses"}
