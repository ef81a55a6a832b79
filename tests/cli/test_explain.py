import json

import pytest

from passflow.report.explain.dispatch import explain as answers_for
from passflow.report.view import PipelineView


@pytest.fixture
def explain(cli):
    def call(*args):
        result = cli("explain", *args, "--sample")
        assert (result.status, result.err) == (0, "")
        return result.out

    return call


@pytest.fixture
def answer(explain):
    return lambda *args: json.loads(explain(*args, "--format", "json"))["answers"][-1]


def names(ranked):
    return [each["name"] for each in ranked["items"]]


def test_does_it_run_on_my_chip_and_in_which_folder(explain):
    text = explain("GlobalMemoryReuse")
    assert text.startswith("This is passflow's bundled sample")
    assert "Pass_16_GlobalMemoryReuse on DAV_3510; Pass_15_GlobalMemoryReuse on DAV_2201" in text
    absent = explain("MixSubgraphSplit", "--arch", "2201")
    assert "supports only DAV_3510, so it is left out on DAV_2201" in absent
    assert "Pass_15" not in absent


@pytest.mark.parametrize(
    "spelling",
    [
        "n_buffer_merge",
        "PassName::N_BUFFER_MERGE",
        "n-buffer merge",
        "NBufferMergePass",
        "Pass_05_NBufferMerge/",
        "output/Pass_05_NBufferMerge/After_005_NBufferMerge_TENSOR_main_1.json",
    ],
)
def test_any_spelling_of_a_pass(answer, spelling):
    assert answer(spelling)["profile"]["name"] == "NBufferMerge"


@pytest.mark.parametrize("spelling", ["pass.pg_lower_bound", "PG_LOWER_BOUND", "sgPgLowerBound"])
def test_which_passes_an_option_steers(answer, spelling):
    found = answer(spelling)["steering"]
    assert (found["option"]["key"], found["option"]["default"]) == ("pass.pg_lower_bound", "512")
    assert [each["name"] for each in found["readers"]] == ["GraphPartition"]


def test_which_option_controls_a_pass(explain):
    assert "pass.pg_lower_bound = 512" in explain("GraphPartition")
    assert "No read of it was found in AddAlloc." in explain("AddAlloc", "pg_lower_bound")


@pytest.mark.parametrize(
    "spelling", ["Operation::subgraphID_", "subgraph_id", "op.GetSubgraphID()", "subgraphid"]
)
def test_any_spelling_of_a_state(answer, spelling):
    found = answer(spelling)
    assert (found["state"]["name"], found["main"]) == ("Operation::subgraphID_", "GraphPartition")


def test_who_writes_before_my_pass_and_who_reads_after(answer, explain):
    found = answer("subgraphID", "IntraSubgraphAdapter")
    assert names(found["written_before"]) == ["NBufferMerge", "GraphPartition"]
    assert names(found["read_after"]) == ["SubgraphToFunction"]
    assert "> GraphPartition::ColorOperations > Operation::" in explain(
        "NBufferMerge", "subgraphID"
    )


def test_all_gives_each_call_its_place(explain):
    text = explain("subgraphID", "--all")
    assert "> GraphPartition::ColorOperations (graph_partition.cpp:7)" in text
    assert "--all" not in text


def test_no_reader_is_not_called_unused(explain):
    assert "That is not “unused”" in explain("CodegenPreproc", "subgraphID")


@pytest.mark.parametrize("spelling", ["Opcode::OP_UB_ALLOC", "UB_ALLOC", "ub_alloc"])
def test_which_pass_creates_an_opcode(explain, spelling):
    assert "AddAlloc creates it (add_alloc.cpp:" in explain(spelling)


def test_whose_dump_folder(explain):
    text = explain("Pass_15")
    assert "Pass_15_MixSubgraphSplit on DAV_3510" in text
    assert "Pass_15_GlobalMemoryReuse on DAV_2201" in text
    assert "AddAlloc has another index in this tree" in explain("Pass_15_AddAlloc")


@pytest.mark.parametrize("spelling", ["graph_checker.cpp:12", "pass_check/graph_checker.cpp"])
def test_which_passes_run_code_in_a_file(answer, spelling):
    found = answer(spelling)
    assert found["file"] == "framework/src/passes/pass_check/graph_checker.cpp"
    assert "GraphPartition" in names(found["runners"])
    assert "AutoCast" not in names(found["runners"])


def test_why_one_pass_precedes_another(answer, explain):
    found = answer("NBufferMerge", "AssignMemoryType")
    assert found["swapped"]
    assert [edge["after"] for edge in found["path"]] == ["GraphPartition", "NBufferMerge"]
    text = explain("GraphPartition", "NBufferMerge")
    assert "The rules demand that order, and state is handed over." in text
    assert "NBufferMerge reads it (n_buffer_merge.cpp:8)" in text
    assert "Operation::subgraphID_: needed" in explain("GraphPartition", "SubgraphToFunction")


def test_no_reason_found_is_said_so(explain):
    assert "No reason for an order was found" in explain("LoopUnroll", "DynAttrToStatic")
    declared = explain("LoopUnroll", "DynAttrToStatic", "--declared")
    assert "No rule demands that order." in declared
    assert "inferred" not in declared


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_everything_in_the_sample_can_be_explained(sample_model, lang):
    from passflow import open_sample
    from passflow.render.explain.text import render_answers
    from passflow.workspace import Workspace

    view, workspace = PipelineView(sample_model), Workspace(open_sample())
    for name in (*sample_model.passes, *sample_model.options, *sample_model.states):
        found = answers_for(view, workspace, [name])
        text = render_answers(found, view, lang, sample=False)
        assert name.rpartition(":")[2] in text


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["GraphPartiton"], "Did you mean 'GraphPartition'?"),
        (["pg_lower_bund"], "Did you mean 'pass.pg_lower_bound'?"),
        (["graph_partiton.cpp"], "Did you mean 'graph_partition.cpp'?"),
        (["Pass_04_GraphPartiton"], "Did you mean 'GraphPartition'?"),
        (["banana"], "use `passflow analyze`"),
        (["partition"], "use `passflow analyze`"),
        (["subgraphID", "--declared"], "options and state are not read"),
        ([""], "name a pass"),
        (["AddAlloc", "add_alloc"], "both names mean AddAlloc"),
        (["subgraphID", "pg_lower_bound"], "one must be a pass"),
        (["AddAlloc", "AutoCast", "OP_VIEW"], "one name or two"),
        (["AddAlloc", "OoOSchedul"], "Did you mean 'OoOSchedule'?"),
        (["a", "b", "c"], "no pass seems to be about it"),
    ],
)
def test_bad_input_gets_one_message(cli, args, message):
    result = cli("explain", *args, "--sample")
    assert (result.status, result.out) == (2, "")
    assert message in result.err


@pytest.mark.parametrize(("chip", "arch"), [("910B", 2201), ("a5", 3510), ("Ascend 950", 3510)])
def test_a_chip_stands_for_its_architecture(explain, chip, arch):
    assert f"_GlobalMemoryReuse on DAV_{arch}\n" in explain("GlobalMemoryReuse", "--arch", chip)


def test_a_reader_precedes_the_pass_that_rewrites_its_state(explain):
    text = explain("InsertSync", "GlobalMemoryReuse")
    assert "the later pass changes what the earlier one reads" in text
    assert "reads the on-chip buffer (LogicalTensor::memoryrange)" in text
