"""`explain` with what a failed compile leaves: a code, a log line, a backtrace, a question."""

import io
import json
import shutil

import pytest

import passflow
from tests.helpers import edit, write

PASSES = "framework/src/passes"
STAMP = "[ERROR] PYPTO(12):2026-01-02 03:04:05.678 "
CODES = """enum class CopyErr : uint32_t {
    NO_INDEX = 0x40005U,
    NEVER_RAISED = 0x40006U,
};
"""
PAGE = (
    "## F40005 NO_INDEX\n\n**错误描述**\n\n搬运缺少参数序号。\n\n**处理方式**\n\n1. 打开上一步。\n"
)


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    root = shutil.copytree(passflow.open_sample().root, tmp_path_factory.mktemp("codes") / "tree")
    write(root, {"framework/include/error_code.h": CODES, "docs/trouble_shooting/pass.md": PAGE})
    edit(
        root,
        f"{PASSES}/block_graph_pass/codegen_preproc.cpp",
        'APASS_LOG_ERROR_F(Elements::Operation, "A copy has no parameter index."',
        'APASS_LOG_ERROR_C(CopyErr::NO_INDEX, Elements::Operation, "Copy[%d] has no index.", 1',
    )
    edit(
        root,
        f"{PASSES}/block_graph_pass/mix_subgraph_split.cpp",
        "{\nStatus MixSubgraphSplit::RunOnFunction(Function& function)\n{",
        "{\nStatus MixSubgraphSplit::RunOnFunction(Function& function)\n{ while (Wait()) {}",
    )
    edit(
        root,
        f"{PASSES}/block_graph_pass/insert_sync.cpp",
        "Status InsertSync::RunOnFunction(Function& function)\n{",
        "void DropDeadOps(Function& f) { for (auto& op : f.Operations()) op->SetAsDeleted(); } "
        "Status InsertSync::RunOnFunction(Function& function)\n{ DropDeadOps(function);",
    )
    return root


@pytest.fixture
def explain(cli, tree):
    def call(*args):
        result = cli("explain", *args, "--repo", tree)
        assert (result.status, result.err) == (0, "")
        return result.out

    return call


@pytest.fixture
def answer(explain):
    return lambda *args: json.loads(explain(*args, "--format", "json"))["answers"][-1]


def names(ranked):
    return [each["name"] for each in ranked["items"]]


@pytest.mark.parametrize(
    "code", ["F40005", "0x40005", "NO_INDEX", "ErrCode: F40005!", "f40005是什么"]
)
def test_an_error_code(explain, code):
    text = explain(code, "--lang", "en")
    assert text.startswith("F40005 is CopyErr::NO_INDEX (error_code.h:2)")
    assert "(docs/trouble_shooting/pass.md:1): 搬运缺少参数序号。" in text
    assert "CodegenPreproc: “Copy[…] has no index.” (codegen_preproc.cpp:11)" in text


def test_a_code_that_nothing_raises(explain):
    text = explain("F40006")
    assert "No C++ source of this tree raises it." in text
    assert "have no entry" in text
    assert "--rev" in text
    assert "passflow explain" in text.splitlines()[-1]


@pytest.mark.parametrize(
    ("asked", "is_chinese"),
    [
        (["谁删除了", "OP_UB_ALLOC"], True),
        (["Pass_15之后卡住了", "--lang", "en"], False),
        ([f"{STAMP}[codegen_preproc.cpp:11][PASS]:Copy[1] has no index. 算子"], False),
        (["A local buffer has no alloc operation. /home/小王/kernel.py"], False),
    ],
)
def test_a_question_is_answered_in_its_language(explain, asked, is_chinese):
    assert ("Next:" not in explain(*asked)) == is_chinese


def test_a_log_line_gives_pass_place_condition_and_writer(answer, explain):
    line = f"{STAMP}[codegen_preproc.cpp:11][PASS]:ErrCode: F40005! Copy[10017] has no index."
    found = answer(line)["found"]
    assert names(found["passes"]) == ["CodegenPreproc"]
    assert found["setters"][0]["state"] == "OpAttributeKey::gmTensorParamIdx"
    assert names(found["setters"][0]["writers"]) == ["InferParamIndex"]
    text = explain(line)
    assert "Pass_17_CodegenPreproc on DAV_3510; Pass_16_CodegenPreproc on DAV_2201" in text
    assert "&& !op->HasAttr(OpAttributeKey::gmTensorParamIdx)" in text
    assert "another revision" not in text
    assert "another revision" in explain(line.replace(".cpp:11", ".cpp:99"))


def test_the_first_error_of_a_paste_in_the_pass_that_failed(answer, monkeypatch):
    log = (
        "[INFO ] PYPTO(12):2026-01-02 03:04:05.678 Merged subgraphs in groups of 4.\n"
        f"{STAMP}[graph_checker.cpp:21][PASS]:An operation lies outside every subgraph.\n"
        f"{STAMP}[pass_manager.cpp:130][PASS]:Run pass <SubgraphToFunction> failed.\n"
    )
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(log.encode())))
    found = answer("-")["found"]
    assert found["function"] == "GraphChecker::CheckSubgraphIds"
    assert names(found["passes"]) == ["SubgraphToFunction"]
    assert names(found["setters"][0]["writers"])[0] == "GraphPartition"


def test_a_line_that_only_names_the_failed_pass(answer):
    found = answer("Run pass <ExpandFunction> failed.")
    assert found["named"] == "ExpandFunction"
    assert found["refusals"]["items"][0]["message"] == "The tile size must be positive."


def test_a_log_line_is_not_the_name_that_it_ends_with(answer):
    assert answer("Copy 3 has no index. COPY_IN")["kind"] == "log"


def test_a_message_leads_to_the_pass_that_it_speaks_of(answer):
    (lead,) = answer("A local buffer has no alloc operation.")["found"]["setters"]
    assert names(lead["writers"]) == ["AddAlloc"]


def test_one_of_the_opcodes_that_a_line_creates_is_not_singled_out(cli, sample_copy):
    file = f"{PASSES}/block_graph_pass/schedule_ooo/pre_schedule/add_alloc.cpp"
    either = "op.IsSmall() ? Opcode::OP_UB_ALLOC : Opcode::OP_L1_ALLOC"
    edit(sample_copy, file, "Opcode::OP_UB_ALLOC", either)

    said = cli("explain", "A local buffer has no alloc operation.", "--repo", sample_copy).out

    assert "_ALLOC and 1 more opcode, created before OoOSchedule by AddAlloc" in said


def test_states_of_which_the_same_is_said_share_an_entry(cli, sample_copy):
    file = f"{PASSES}/block_graph_pass/schedule_ooo/pre_schedule/add_alloc.cpp"
    either = "op.IsSmall() ? Opcode::OP_UB_ALLOC : Opcode::OP_L1_ALLOC"
    edit(sample_copy, file, "leaf.AddOperation(Opcode::OP_L1_ALLOC, {}, {tensor});", "")
    edit(sample_copy, file, "Opcode::OP_UB_ALLOC", either)

    said = cli("explain", "AddAlloc", "OoOSchedule", "--repo", sample_copy).out

    assert "  Opcode::OP_L1_ALLOC, Opcode::OP_UB_ALLOC: " in said


def test_a_question_gets_a_part_of_the_answer_for_its_name(answer):
    whole, short = answer("GraphPartition"), answer("what does GraphPartition do")["answer"]

    assert short["profile"] == whole["profile"]
    assert whole["description"]["steps"]["items"]
    assert short["description"]["steps"]["items"] == []
    assert short["description"]["rules"]["items"] == whole["description"]["rules"]["items"][:2]


def test_a_log_line_without_pass_bodies(explain):
    assert "expand_function.cpp:11" in explain("tile size must be positive", "--declared")


@pytest.mark.parametrize(
    "asked",
    [
        "ColorOperations",
        "npu::tile_fwk::GraphPartition::ColorOperations(Function&)",
        "libx.so(npu::tile_fwk::Operation::Missing()+0x1) [0x7f]\n"
        "libx.so(npu::tile_fwk::GraphPartition::ColorOperations(Function&)+0x5) [0x7f]",
    ],
)
def test_a_function(answer, asked):
    found = answer(asked)
    assert found["routine"]["name"] == "GraphPartition::ColorOperations"
    assert names(found["passes"]) == ["GraphPartition"]
    assert found["makes"]["items"][0][:2] == ["sets", "Operation::subgraphID_"]


@pytest.mark.parametrize("asked", [["compile", "hangs", "after", "Pass_15"], ["Pass_15之后卡住了"]])
def test_a_hang_gives_the_passes_of_each_chip(answer, asked):
    found = answer(*asked)
    assert {s["arches"][0]: s["folders"] for s in found["stretches"]} == {
        "DAV_3510": ["Pass_15_MixSubgraphSplit", "Pass_16_GlobalMemoryReuse"],
        "DAV_2201": ["Pass_15_GlobalMemoryReuse", "Pass_16_CodegenPreproc"],
    }
    assert [len(each["loops"]["items"]) for each in found["suspects"]["items"]] == [1, 0, 0]


def test_after_a_strategys_last_pass_other_code_runs(explain):
    assert "A strategy ends or starts there" in explain("hangs after CodegenPreproc")
    assert "A strategy ends" not in explain("hangs after AddAlloc")


def test_a_question_may_name_the_chip(answer):
    assert names(answer("crash in Pass_15 on 910B")["suspects"]) == ["GlobalMemoryReuse"]


@pytest.mark.parametrize(
    ("question", "actions"),
    [
        ("who deletes OP_UB_ALLOC", [("OoOSchedule", "deletes")]),
        ("谁删除了OP_UB_ALLOC", [("OoOSchedule", "deletes")]),
        ("where does OP_COPY_OUT come from?", [("GenerateMoveOp", "converts_from")]),
        ("who removes OP_ASSEMBLE", [("GenerateMoveOp", "converts_to")]),
        ("which pass sets gmTensorParamIdx", [("InferParamIndex", "sets")]),
    ],
)
def test_who_does_what(answer, question, actions):
    assert [(d["name"], d["action"]) for d in answer(question)["actions"]["items"]] == actions


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize(
    "asked",
    [
        "F40005",
        "has no index",
        "no alloc operation",
        "Inserted 3 synchronisation events",
        "PlaceBuffers",
        "fails after Pass_15",
        "wrong numbers",
        "who reads the subgraph id",
        "what does GraphPartition do",
        "why is AddAlloc before OoOSchedule",
        "切图",
    ],
)
def test_an_answer_fits_twenty_lines_and_ends_with_a_command(explain, asked, lang):
    lines = explain(asked, "--lang", lang).splitlines()
    assert len(lines) <= 20
    assert "passflow " in lines[-1]


def test_dead_code_elimination_counts_once_the_opcode_is_there(answer):
    assert [name for name, _ in answer("who deletes OP_UB_ALLOC")["dead_code"]["items"]] == [
        "InsertSync"
    ]
    assert answer("who deletes OP_CV_SYNC")["dead_code"]["items"] == []


def test_where_a_new_opcode_is_missing(answer):
    gaps = answer("OP_COPY_OUT", "--like", "copy_in")["gaps"]
    assert [(gap["function"], gap["passes"], gap["named_nearby"]) for gap in gaps] == [
        ("PreGraphProcess::MarkBoundary", ["PreGraphProcess"], True),
        ("InferParamIndex::RunOnFunction", ["InferParamIndex"], False),
        ("CodegenPreproc::RunOnFunction", ["CodegenPreproc"], False),
    ]


def test_a_missing_registration_comes_first(cli, sample_copy):
    path = sample_copy / "framework/src/interface/operation/shapes.cpp"
    path.write_text("REGISTER_SHAPE(Alloc, Opcode::OP_UB_ALLOC, AllocShape);\n")
    text = cli("explain", "OP_L0_ALLOC", "--like", "OP_UB_ALLOC", "--repo", sample_copy).out
    assert text.index("Registered at start-up\n    calls of REGISTER_SHAPE") < text.index("OoOSch")


def test_an_opcode_that_is_not_written_yet(answer):
    found = answer("OP_L0_ALLOC", "--like", "OP_UB_ALLOC")
    assert not found["exists"]
    assert [gap["function"] for gap in found["gaps"]] == ["OoOSchedule::PlaceBuffers"]


def test_siblings_come_from_what_names_both(answer):
    found = answer("OP_CONVERT")["like"]
    assert found["siblings"] == [{"opcode": "Opcode::OP_VIEW", "shared": 1}]
    assert [gap["passes"] for gap in found["gaps"]] == [["RemoveRedundantOp"]]
    # It is named with the copy in the other direction, which is no guide.
    assert answer("OP_COPY_OUT")["like"] is None


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["F40007"], "The nearest are F40006 (CopyErr::NEVER_RAISED)"),
        ([f"{STAMP}[a.cpp:1][PASS]:Nothing says these words"], "add --rev"),
        (["hangs after Pass_99"], "no pass has the dump folder Pass_99"),
        (["ColourOperations"], "Did you mean 'GraphPartition::ColorOperations'?"),
        (["who deletes OP_UB_ALOC"], "Did you mean 'Opcode::OP_UB_ALLOC'?"),
        (["OoOSchedul hangs"], "Did you mean 'OoOSchedule'?"),
        (["RunOnFunction"], "can mean"),
        (["out/pypto.log"], "verify --run out/pypto.log"),
        (["OP_VIEW", "--like", "OP_COPY_INN"], "Did you mean 'OP_COPY_IN'?"),
        (["OP_VIEW", "--like", "view"], "both sides"),
        (["OP_VIEW", "OP_ADD", "--like", "OP_EXP"], "takes one opcode"),
        (["OP_VIEW", "--like", "OP_EXP", "--declared"], "does not go with --declared"),
    ],
)
def test_bad_input_gets_one_message(cli, tree, args, message):
    result = cli("explain", *args, "--repo", tree)
    assert (result.status, result.out) == (2, "")
    assert message in result.err
