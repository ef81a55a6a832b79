import json

import pytest

from passflow.knowledge.layout import CONFIG, INTERFACE, PASSES
from passflow.knowledge.unit_tests import FOLDER as TESTS
from tests.helpers import commit, edit, write
from tests.lint.trees import move

MOVES = f"{PASSES}/tile_graph_pass/data_path/generate_move_op.cpp"
UTILS = f"{PASSES}/pass_utils/graph_utils.cpp"
PREPROC = f"{PASSES}/block_graph_pass/codegen_preproc.cpp"
PRE_GRAPH = f"{PASSES}/tile_graph_pass/graph_constraint/pre_graph/pre_graph.cpp"
MARK = "        op->SetAttribute(OpAttributeKey::isCube, op->GetOpcode() == Opcode::OP_A_MUL_B);\n"


@pytest.fixture
def repo(sample_copy):
    commit(sample_copy)
    return sample_copy


def answer(cli, *args):
    result = cli("impact", *args, "--format", "json")
    assert result.status == 0, result.err
    return json.loads(result.out)


def runners(target):
    return {each["name"]: each["by_default"] for each in target["passes"]}


def test_each_kind_of_target_in_the_order_given(cli):
    named = (
        "graph_utils.cpp:7",
        MOVES,
        "WritesToDdr",
        "npu::GraphUtils::FindProducer()",
        "AddAlloc",
    )
    targets = answer(cli, "--sample", *named)["targets"]
    assert [t["target"] for t in targets] == list(named)
    assert [t["function"] for t in targets] == [
        "GraphUtils::FindProducer",
        None,
        "GenerateMoveOp::WritesToDdr",
        "GraphUtils::FindProducer",
        "AddAlloc::RunOnFunction",
    ]
    assert list(runners(targets[0])) == ["RemoveRedundantOp", "IntraSubgraphAdapter", "InsertSync"]
    assert runners(targets[1]) == runners(targets[2]) == {"GenerateMoveOp": True}


def test_a_class_stands_for_all_its_methods(cli):
    whole, same, one = answer(cli, "--sample", "GraphUtils", "npu::GraphUtils::*", "FindProducer")[
        "targets"
    ]
    assert whole["function"] == same["function"] == "GraphUtils::*"
    assert runners(whole).keys() >= runners(one).keys() > set()


@pytest.mark.parametrize("written", ["graph_utils.cpp#L7", f"b/{UTILS}#L7-L8", f"a/{UTILS}:7"])
def test_a_place_as_a_forge_or_a_diff_writes_it(cli, written):
    assert answer(cli, "--sample", written)["targets"][0]["source"] == {"file": UTILS, "line": 7}


def test_a_header_stands_for_its_source_file_too(cli):
    [target] = answer(cli, "--sample", "generate_move_op.h")["targets"]
    assert runners(target) == {"GenerateMoveOp": True}


@pytest.mark.parametrize("declaration", ["int Width(int);", "const int WIDTH = Width(2);"])
def test_a_file_that_holds_more_than_functions(cli, repo, declaration):
    opening = "namespace npu::tile_fwk {\n"
    edit(repo, MOVES, opening, f"{opening}{declaration}\n")
    for asked in (MOVES, "--base=HEAD"):
        [target] = answer(cli, "--repo", repo, asked)["targets"]
        assert runners(target) == {"GenerateMoveOp": True}


HEADER = MOVES.replace(".cpp", ".h")


@pytest.mark.parametrize(
    ("before", "after", "has_the_file"),
    [
        ("", "int Width(int a,\n int b);\nprivate:\n int width_ = 2;", False),
        ("int width_ = 2;", "", False),
        ("int width_ = 2;", "int width_ = 3;", True),
        ("int Width(int a = 1);", "int Width(int a = 2);", True),
        ("", "int width_;\nDECLARE_MORE;\n#define WIDTH 2", True),
    ],
)
def test_a_declaration_that_goes_with_changed_functions_is_no_target(
    cli, repo, before, after, has_the_file
):
    text = (repo / HEADER).read_text("utf-8")
    write(repo, {HEADER: text.replace("public:\n", f"public:\n{before}\n")})
    commit(repo)
    write(repo, {HEADER: text.replace("public:\n", f"public:\n{after}\n")})
    assert [t["target"] for t in answer(cli, "--repo", repo, "--base=HEAD")["targets"]] == [HEADER]
    edit(repo, MOVES, "Opcode::OP_COPY_OUT", "Opcode::OP_COPY_IN")
    targets = answer(cli, "--repo", repo, "--base=HEAD")["targets"]
    assert [t["target"] for t in targets] == [f"{MOVES}:11", *[HEADER] * has_the_file]


def test_a_changed_signature_is_one_target(cli, repo):
    for file in (MOVES, HEADER):
        edit(repo, file, "WritesToDdr(const ", "WritesToDdr(")
    targets = answer(cli, "--repo", repo, "--base=HEAD")["targets"]
    assert [t["function"] for t in targets] == ["GenerateMoveOp::WritesToDdr"]


def test_a_path_may_start_at_the_current_folder(cli, sample_copy, monkeypatch):
    monkeypatch.chdir(sample_copy / PASSES / "pass_mgr")
    [target] = answer(cli, "../pass_utils/graph_utils.cpp:7:12:")["targets"]
    assert target["source"] == {"file": UTILS, "line": 7}


def test_a_pass_for_one_architecture(cli):
    [target] = answer(cli, "--sample", "MixSubgraphSplit")["targets"]
    assert target["passes"][0]["arches"] == ["DAV_3510"]
    assert "by default (only on DAV_3510)" in cli("impact", "--sample", "MixSubgraphSplit").out
    elsewhere = answer(cli, "--sample", "MixSubgraphSplit", "--arch", "DAV_2201")
    assert elsewhere["targets"][0]["passes"] == []


def test_a_line_behind_an_option(cli, sample_copy):
    edit(
        sample_copy,
        PREPROC,
        "    for (auto& leaf",
        "    if (!fuse) {\n        return SUCCESS;\n    }\n    for (auto& leaf",
    )
    asked = ("--repo", sample_copy, "codegen_preproc.cpp:9", "codegen_preproc.cpp:12")
    skipped, usual = (target["passes"][0] for target in answer(cli, *asked)["targets"])
    assert (skipped["by_default"], usual["by_default"]) == (False, True)
    assert [test["option"] for test in skipped["options"]] == ["global.pass.enable_vf"]
    assert "not by default (needs: global.pass.enable_vf is false)" in cli("impact", *asked).out


def test_a_pass_that_no_compile_runs(cli, sample_copy):
    edit(sample_copy, f"{PASSES}/pass_mgr/pass_manager.cpp", "PassName::GENERATE_MOVE_OP,", "")
    [target] = answer(cli, "--repo", sample_copy, "WritesToDdr")["targets"]
    assert runners(target) == {"GenerateMoveOp": False}


def test_a_line_in_no_function_stands_for_its_file(cli):
    result = cli("impact", "--sample", "generate_move_op.cpp:16")
    assert "generate_move_op.cpp: GenerateMoveOp by default" in result.out
    assert "is in no function" in result.err
    assert "GenerateMoveOp::WritesToDdr, at line 17" in result.err


@pytest.mark.parametrize(
    ("args", "said"),
    [
        (["WritesToDrr"], "Did you mean 'WritesToDdr'?"),
        (["generate_mov_op.cpp:3"], f"Did you mean '{MOVES}'?"),
        (["generate_move_op.cpp:900"], "has lines 1 to 23"),
        (["generate_move_op.cpp:0"], "has lines 1 to 23"),
        (["RunOnFunction"], "is ambiguous. Write AddAlloc::RunOnFunction, "),
        (["GraphUtil"], "Did you mean 'GraphUtils'?"),
        (["generate_move_op"], "Did you mean 'generate_move_op.cpp'?"),
        (["OP_VIEW"], "`passflow explain OP_VIEW` says"),
        (["passes.md"], "no file 'passes.md'"),
        ([PASSES], "is a folder"),
        (["../../etc/x.cpp"], "no file"),
        ([""], "unknown function ''"),
        ([], "name a file"),
        (["AddAlloc", "--base", "HEAD"], "Leave out --base or the targets"),
        (["AddAlloc", "--arch", "DAV_9"], "unknown architecture"),
    ],
)
def test_a_wrong_target_is_an_error(cli, args, said):
    result = cli("impact", "--sample", *args)
    assert (result.status, result.out) == (2, "")
    assert said in result.err


def test_the_tests_and_their_filter(cli):
    found = answer(cli, "--sample", "GraphUtils::FindProducer")
    assert found["tests"][0]["suites"] == ["GraphUtilsTest"]
    assert found["gtest_filter"].startswith("GraphUtilsTest.*")
    assert "--gtest_filter='GraphUtilsTest.*" in cli("impact", "--sample", "FindProducer").out
    assert "No unit test names this code" in cli("impact", "--sample", "AddAlloc").out


def test_the_tests_that_a_change_edits_come_first(cli, repo):
    def tests():
        found = answer(cli, "--repo", repo, "--base", "HEAD")["tests"]
        return [(test["file"].rpartition("/")[2], test["reason"]) for test in found]

    edit(repo, f"{TESTS}/passes/src/test_remove_redundant_op.cpp", "TEST", "int n;\nTEST")
    edited = ("test_remove_redundant_op.cpp", "is part of the change")
    assert tests() == [edited]
    edit(repo, MOVES, "Opcode::OP_COPY_OUT", "Opcode::OP_COPY_IN")
    assert tests()[0] == edited and tests()[1][0] == "test_generate_move_op.cpp"
    edit(repo, f"{TESTS}/passes/src/test_generate_move_op.cpp", "TEST", "int n;\nTEST")
    assert tests()[0][1].startswith("is part of the change, and ") and tests()[1] == edited


def test_comments_layout_and_line_ends_are_no_change(cli, repo):
    edit(repo, MOVES, "    return SUCCESS;", "\n    // Done.\n  return  SUCCESS;")
    write(repo, {UTILS: (repo / UTILS).read_bytes().replace(b"\n", b"\r\n")})
    found = answer(cli, "--repo", repo, "--base", "HEAD")
    assert (found["targets"], found["changes"], found["tests"]) == ([], [], [])
    assert "No C++ code" in cli("impact", "--repo", repo, "--base", "HEAD").out


def test_a_function_that_is_only_wrapped_anew_is_no_change(cli, repo):
    edit(repo, MOVES, "Opcode::OP_CONVERT", "Opcode::OP_VIEW")
    commit(repo)
    edit(repo, MOVES, " || ", " ||\n")
    found = answer(cli, "--repo", repo, "--base", "HEAD")
    assert (found["targets"], found["changes"]) == ([], [])
    edit(repo, MOVES, "MEM_DEVICE_DDR", "MEM_L1")
    targets = answer(cli, "--repo", repo, "--base", "HEAD")["targets"]
    assert [target["function"] for target in targets] == ["GenerateMoveOp::WritesToDdr"]


def test_a_deleted_file_is_a_change(cli, repo):
    (repo / UTILS).unlink()
    assert answer(cli, "--repo", repo, "--base", "HEAD")["deleted"] == [UTILS]
    text = cli("impact", "--repo", repo, "--base", "HEAD").out
    assert "Deleted or moved: graph_utils.cpp." in text
    assert "No C++ code" not in text


def test_a_deleted_write_names_its_function_and_later_readers(cli, repo):
    edit(repo, PRE_GRAPH, MARK, "")
    found = answer(cli, "--repo", repo, "--base", "HEAD")
    assert [t["function"] for t in found["targets"]] == ["PreGraphProcess::RunOnFunction"]
    lost = found["changes"][0]
    assert (lost["change"], lost["state"], lost["side"]) == (
        "lost",
        "OpAttributeKey::isCube",
        "old",
    )
    assert [reader["name"] for reader in lost["readers"]] == ["OoOSchedule"]


def test_a_new_opcode_that_takes_the_place_of_another(cli, repo):
    edit(repo, f"{INTERFACE}/operation/opcode.h", "OP_CALL,", "OP_CALL,\n OP_STORE,\n OP_SPARE,")
    edit(repo, MOVES, "Opcode::OP_COPY_OUT", "Opcode::OP_STORE")
    text = cli("impact", "--repo", repo, "--base", "HEAD").out
    assert "GenerateMoveOp (generate_move_op.cpp:11) now converts OP_ASSEMBLE to OP_STORE" in text
    assert "no longer converts OP_ASSEMBLE to OP_COPY_OUT; looked for later by PreGraphProc" in text
    assert "name OP_COPY_OUT and not it: passflow explain OP_STORE --like OP_COPY_OUT" in text
    assert "OP_SPARE is added (opcode.h:21)" in text
    assert "now converts OP_ASSEMBLE to OP_STORE" in cli("diff", "HEAD", "--repo", repo).out


@pytest.mark.parametrize(
    ("name", "after", "like"),
    [("OP_COPY_OUT_V2", "OP_CALL", "OP_COPY_OUT"), ("OP_SPARE", "OP_ASSEMBLE", "OP_ASSEMBLE")],
)
def test_an_opcode_that_nothing_names_goes_by_its_name_or_neighbour(cli, repo, name, after, like):
    edit(repo, f"{INTERFACE}/operation/opcode.h", f"{after},", f"{after},\n {name},")
    assert f"explain {name} --like {like} " in cli("impact", "--repo", repo, "--base", "HEAD").out


def test_a_cited_file_is_told_from_its_namesakes_in_the_tree(cli, repo):
    write(repo, {f"{INTERFACE}/other/generate_move_op.cpp": ""})
    assert "/generate_move_op.cpp:11" in cli("impact", "--repo", repo, MOVES).out


def test_a_pass_that_ceases_or_begins_to_call_a_helper(cli, repo):
    edit(repo, f"{PASSES}/block_graph_pass/insert_sync.cpp", "GraphUtils::FindProducer", "Other")
    edit(repo, MOVES, "    return SUCCESS;", "GraphUtils::FindProducer(function, {});\nreturn 0;")
    assert answer(cli, "--repo", repo, "--base", "HEAD")["helpers"] == [
        {"file": UTILS, "gained": False, "passes": ["InsertSync"]},
        {"file": UTILS, "gained": True, "passes": ["GenerateMoveOp"]},
    ]
    text = cli("impact", "--repo", repo, "--base", "HEAD").out
    assert "InsertSync no longer runs any code of graph_utils.cpp" in text


def test_a_changed_condition(cli, repo):
    edit(repo, MOVES, "== MemoryType::MEM_DEVICE_DDR", "== MemoryType::MEM_L1")
    text = cli("impact", "--repo", repo, "--base", "HEAD").out
    assert "converts OP_ASSEMBLE to OP_COPY_OUT under another condition; new: " in text
    assert text.index("MEM_L1") < text.index("gone: ") < text.index("MEM_DEVICE_DDR")


def test_blanks_in_an_error_message_make_no_new_error(cli, repo):
    log = 'APASS_LOG_ERROR_F(Elements::Function, "No ops.");'
    refusal = f"if (function.Operations().size() < 1) {{\n{log}\nreturn FAILED;\n}}"
    edit(repo, MOVES, "    return SUCCESS;", f"{refusal}\n    return SUCCESS;")
    assert "now reports the error No ops." in cli("impact", "--repo", repo, "--base", "HEAD").out
    commit(repo)
    edit(repo, MOVES, "No ops.", "No  ops.")
    assert answer(cli, "--repo", repo, "--base", "HEAD")["changes"] == []


def test_a_long_test_that_is_spaced_anew_is_the_same_condition(cli, repo):
    test = " || ".join(f"IsOfTheKindNumbered{n}(op)" for n in range(6))
    convert = "op->SetOpCode(Opcode::OP_COPY_IN);"
    edit(repo, MOVES, convert, f"if ({test}) {convert}")
    commit(repo)
    edit(repo, MOVES, "Numbered0(op)", "Numbered0( op )")
    assert answer(cli, "--repo", repo, "--base", "HEAD")["changes"] == []
    edit(repo, MOVES, "Numbered1", "Named")
    assert answer(cli, "--repo", repo, "--base", "HEAD")["changes"][0]["change"] == "tests"


def test_a_changed_value_is_not_called_no_change(cli, repo):
    edit(repo, f"{PASSES}/block_graph_pass/schedule_ooo/schedule_ooo.cpp", "top = 0", "top = 64")
    assert "Computed values and conditions may" in cli("impact", "--repo", repo, "--base=HEAD").out


def test_a_changed_order_or_default_leads_to_diff(cli, repo):
    move(repo, "INFER_DYN_SHAPE", after="GENERATE_MOVE_OP")
    assert answer(cli, "--repo", repo, "--base", "HEAD")["pipeline_changed"]
    commit(repo)
    assert not answer(cli, "--repo", repo, "--base", "HEAD")["pipeline_changed"]
    edit(repo, CONFIG, '"enable_vf": true', '"enable_vf": false')
    assert "see passflow diff" in cli("impact", "--repo", repo, "--base", "HEAD").out


def test_markdown_in_chinese_links_each_side_to_its_commit(cli, repo):
    write(repo, {"passflow.toml": 'forge = "https://example.invalid/a/b"\n'})
    old = commit(repo)
    edit(repo, MOVES, "Opcode::OP_COPY_OUT", "Opcode::OP_CALL")
    new = commit(repo)
    args = ("--repo", repo, "--base", old, "--format", "markdown", "--lang", "zh")
    text = cli("impact", *args).out
    assert "### 行为变化（推断）" in text
    assert f"/blob/{old}/{MOVES}#L11)）不再把 `OP_ASSEMBLE` 改为 `OP_COPY_OUT`" in text
    assert f"/blob/{new}/{MOVES}#L11)）现在会把 `OP_ASSEMBLE` 改为 `OP_CALL`" in text


def test_two_writes_that_become_one_lose_nothing(cli, repo):
    write_one = "op->UpdateSubgraphID(op->GetSubgraphID() / width);"
    merge = f"{PASSES}/tile_graph_pass/graph_partition/n_buffer_merge.cpp"
    branches = f"if (width == 0)\n op->UpdateSubgraphID(0);\n else\n {write_one}"
    edit(repo, merge, write_one, branches)
    [more] = answer(cli, "--repo", repo, "--base", "HEAD")["changes"]
    assert (more["change"], more["source"]["line"]) == ("more", 9)
    commit(repo)
    edit(repo, merge, branches, "op->UpdateSubgraphID(width ? op->GetSubgraphID() / width : 0);")
    assert answer(cli, "--repo", repo, "--base", "HEAD")["changes"] == []


def test_the_books_that_the_ir_keeps_are_not_listed(cli):
    states = {change["state"] for change in answer(cli, "--sample", MOVES)["changes"]}
    assert states == {"Opcode::OP_COPY_IN", "Opcode::OP_COPY_OUT"}


def test_a_write_to_a_member_concerns_the_readers_of_that_member(cli, repo):
    """InsertSync reads `memoryrange`, but only its `start`."""
    edit(repo, PRE_GRAPH, MARK, MARK + "        op->GetOOperands()[0]->memoryrange.end = 0;\n")
    changes = answer(cli, "--repo", repo, "--base", "HEAD")["changes"]
    written = {c["state"]: c["readers"] for c in changes if c["verb"] == "writes"}
    assert written == {"TileRange::end": []}
