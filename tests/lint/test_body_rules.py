"""The rules on what a change does inside passes, on edits of the sample."""

import json

import pytest

from passflow.knowledge.layout import INTERFACE, PASSES
from tests.helpers import commit, edit

RULES = ("erased-state", "stale-decision", "lost-dependency", "missing-state")
START = "RunOnFunction(Function& function)\n{\n"


def source(root, name):
    [found] = (root / PASSES).rglob(f"{name}.cpp")
    return found.relative_to(root)


def for_each_operation(root, name, statement):
    loop = f"    for (auto& op : function.Operations()) {{\n        {statement}\n    }}\n"
    edit(root, source(root, name), START, START + loop)


@pytest.fixture
def repo(sample_copy):
    remover = "    void RemoveAttr(const std::string& key) { attributes_.erase(key); }\n"
    edit(sample_copy, f"{INTERFACE}/operation/operation.h", "private:", remover + "private:")
    commit(sample_copy)
    return sample_copy


@pytest.fixture
def warnings(cli, repo):
    def found():
        result = cli("lint", "--repo", repo, "--base", "HEAD", "--format", "json")
        assert result.status == 0, result.err
        return [f for f in json.loads(result.out)["findings"] if f["rule"] in RULES]

    return found


def places(finding):
    every = (finding["source"], *finding["related"])
    return [f"{place['file'].rpartition('/')[2]}:{place['line']}" for place in every]


def test_an_attribute_erased_before_its_reader(repo, warnings):
    for_each_operation(repo, "infer_dyn_shape", "op->RemoveAttr(OpAttributeKey::isCube);")
    [found] = warnings()
    assert (found["rule"], found["severity"]) == ("erased-state", "warning")
    assert found["passes"] == ["InferDynShape", "OoOSchedule"]
    assert places(found) == ["infer_dyn_shape.cpp:7", "schedule_ooo.cpp:36", "pre_graph.cpp:8"]
    assert "之后 OoOSchedule 还要读取它" in found["message_zh"]
    commit(repo)
    edit(repo, source(repo, "infer_dyn_shape"), START, START + "\n\n")
    assert warnings() == []


def test_a_field_set_back_to_undecided_is_erased(repo, warnings):
    for_each_operation(repo, "infer_dyn_shape", "op->UpdateSubgraphID(NOT_IN_SUBGRAPH);")
    [found] = warnings()
    assert (found["rule"], found["passes"][1]) == ("erased-state", "SubgraphToFunction")


@pytest.mark.parametrize(
    ("name", "statement"),
    [
        ("insert_sync", "op->RemoveAttr(OpAttributeKey::isCube);"),
        ("generate_move_op", "op->RemoveAttr(OpAttributeKey::isCube);"),
        ("pre_graph", "op->RemoveAttr(OpAttributeKey::isCube);"),
    ],
    ids=["after its last reader", "before it is set", "and set again"],
)
def test_erasing_that_does_no_harm(repo, warnings, name, statement):
    for_each_operation(repo, name, statement)
    assert warnings() == []


def test_an_address_changed_after_the_flags_were_placed(repo, warnings):
    for_each_operation(repo, "codegen_preproc", "op->GetOOperands()[0]->memoryrange.start += 32;")
    [found] = warnings()
    assert (found["rule"], found["passes"][:2]) == (
        "stale-decision",
        ["CodegenPreproc", "InsertSync"],
    )
    assert places(found)[:2] == ["codegen_preproc.cpp:7", "insert_sync.cpp:12"]


@pytest.mark.parametrize(
    ("name", "statement"),
    [
        ("schedule_ooo", "op->GetOOperands()[0]->memoryrange.start += 32;"),
        ("codegen_preproc", "std::make_shared<LogicalTensor>(DT_FP16, 1)->memoryrange.start = 0;"),
        (
            "codegen_preproc",
            "if (!config::GetPassGlobalConfig(KEY_ENABLE_VF, false)) op->SetPipe(PIPE_V);",
        ),
    ],
    ids=["in the pass that decides it", "on a new object", "off by default"],
)
def test_a_write_that_outdates_nothing(repo, warnings, name, statement):
    for_each_operation(repo, name, statement)
    assert "stale-decision" not in [found["rule"] for found in warnings()]


@pytest.mark.parametrize("reader_is_old", [True, False])
def test_a_reader_that_comes_with_the_write_is_not_outdated(repo, warnings, reader_is_old):
    edit(repo, f"{INTERFACE}/operation/operation.h", "private:", "    int lane = 0;\nprivate:")
    for_each_operation(repo, "expand_function", "if (op->lane > 0) break;")
    if reader_is_old:
        commit(repo)
    for_each_operation(repo, "schedule_ooo", "op->lane = 1;")
    assert [found["rule"] for found in warnings()] == ["stale-decision"] * reader_is_old


def test_another_opcode_that_later_passes_do_not_know(repo, warnings):
    edit(repo, source(repo, "generate_move_op"), "Opcode::OP_COPY_OUT", "Opcode::OP_CALL")
    [found] = warnings()
    assert found["rule"] == "lost-dependency"
    assert found["passes"] == ["GenerateMoveOp", "PreGraphProcess", "OoOSchedule"]
    assert places(found) == ["generate_move_op.cpp:11", "pre_graph.cpp:17", "schedule_ooo.cpp:37"]
    edit(repo, source(repo, "pre_graph"), "Opcode::OP_COPY_OUT", "Opcode::OP_CALL")
    assert warnings()[0]["passes"] == ["GenerateMoveOp", "OoOSchedule"]
    edit(repo, source(repo, "schedule_ooo"), "Opcode::OP_COPY_OUT", "Opcode::OP_CALL")
    assert warnings() == []


def test_an_attribute_that_nobody_sets_any_more(repo, warnings):
    edit(repo, source(repo, "pre_graph"), "OpAttributeKey::isCube", '"cube"')
    [found] = warnings()
    assert (found["rule"], places(found)) == (
        "lost-dependency",
        ["pre_graph.cpp:8", "schedule_ooo.cpp:36"],
    )
    for_each_operation(repo, "infer_dyn_shape", "op->SetAttribute(OpAttributeKey::isCube, 1);")
    assert warnings() == []


def test_a_constant_renamed_everywhere_loses_nothing(repo, warnings):
    for path in (repo / "framework/src").rglob("*.*"):
        path.write_text(path.read_text("utf-8").replace("isCube", "onCube"), "utf-8")
    assert warnings() == []


NEW_OPERATION = "auto& made = function.AddOperation(Opcode::OP_EXP, op->GetIOperands(), {});"


def test_a_new_operation_without_a_subgraph(repo, warnings):
    for_each_operation(repo, "infer_dyn_shape", NEW_OPERATION)
    [found] = warnings()
    assert (found["rule"], found["passes"][1]) == ("missing-state", "SubgraphToFunction")
    assert "Operation without Operation::subgraphID_, which GraphPartition gave" in found["message"]
    assert places(found)[0] == "infer_dyn_shape.cpp:7"


def test_a_new_operation_that_gets_its_subgraph_until_that_line_is_deleted(repo, warnings):
    given = " made.UpdateSubgraphID(op->GetSubgraphID());"
    for_each_operation(repo, "infer_dyn_shape", NEW_OPERATION + given)
    assert warnings() == []
    commit(repo)
    edit(repo, source(repo, "infer_dyn_shape"), given, "")
    assert [found["rule"] for found in warnings()] == ["missing-state"]


def test_an_old_omission_is_not_reported_beside_a_new_operation(repo, warnings):
    other = "function.AddOperation(Opcode::OP_ADD, {}, {}).UpdateSubgraphID(op->GetSubgraphID());"
    for_each_operation(repo, "infer_dyn_shape", NEW_OPERATION)
    for_each_operation(repo, "infer_dyn_shape", other)
    commit(repo)
    for_each_operation(repo, "infer_dyn_shape", other)
    assert warnings() == []


def test_a_new_operation_before_the_subgraphs_are_decided(repo, warnings):
    for_each_operation(repo, "assign_memory_type", NEW_OPERATION)
    assert warnings() == []


def test_a_new_tensor_without_a_memory_type(repo, warnings):
    tensor = "op->ReplaceIOperand(0, std::make_shared<LogicalTensor>(DataType::DT_FP16, 1));"
    for_each_operation(repo, "infer_dyn_shape", tensor)
    [found] = warnings()
    assert "without LogicalTensor::memoryTypeOriginal_, which AssignMemoryType" in found["message"]


def test_a_read_before_the_state_was_decided_for_all_does_not_go_stale(repo, warnings):
    memory = "op->GetOOperands()[0]->SetMemoryTypeOriginal(MemoryType::MEM_UB);"
    for_each_operation(repo, "auto_cast", f"if (op->GetOpcode() == Opcode::OP_EXP) {memory}")
    read = "if (op->GetOOperands()[0]->GetMemoryTypeOriginal() == MemoryType::MEM_UB) break;"
    for_each_operation(repo, "expand_function", read)
    commit(repo)
    for_each_operation(repo, "remove_redundant_op", memory)
    assert warnings() == []


def test_a_pass_whose_operations_never_had_the_state_may_make_another(repo, warnings):
    for_each_operation(repo, "infer_dyn_shape", NEW_OPERATION)
    commit(repo)
    for_each_operation(repo, "infer_dyn_shape", NEW_OPERATION.replace("OP_EXP", "OP_ADD"))
    assert warnings() == []


def test_copying_other_operations_than_before_swaps_no_opcode(repo, warnings):
    copy = "function.AddOperation(op->GetOpcode(), {}, {});"
    for_each_operation(repo, "auto_cast", f"if (op->GetOpcode() == Opcode::OP_ASSEMBLE) {copy}")
    commit(repo)
    edit(repo, source(repo, "auto_cast"), "Opcode::OP_ASSEMBLE", "Opcode::OP_CALL")
    assert warnings() == []


@pytest.mark.parametrize(
    ("statement", "rule"),
    [(NEW_OPERATION, "missing-state"), ("op->UpdateSubgraphID(-1);", "erased-state")],
)
@pytest.mark.parametrize("renumbers", [True, False])
def test_renumbering_does_not_set_a_state_anew(repo, warnings, statement, rule, renumbers):
    value = "ids[op->GetSubgraphID()]" if renumbers else "7"
    for_each_operation(repo, "infer_dyn_shape", f"op->UpdateSubgraphID({value});")
    edit(repo, source(repo, "infer_dyn_shape"), START, START + "    std::map<int, int> ids;\n")
    commit(repo)
    for_each_operation(repo, "generate_move_op", statement)
    readers = [found["passes"] for found in warnings() if found["rule"] == rule]
    assert any("SubgraphToFunction" in each for each in readers) == renumbers


@pytest.mark.parametrize(("value", "rules"), [("{}", ["erased-state"]), ("{2}", [])])
def test_an_empty_list_erases(repo, warnings, value, rules):
    members = """    std::vector<int> lanes;
    void SetLanes(const std::vector<int>& given) { lanes = given; }
"""
    edit(repo, f"{INTERFACE}/operation/operation.h", "private:", members + "private:")
    for_each_operation(repo, "expand_function", "op->SetLanes({1});")
    for_each_operation(repo, "schedule_ooo", "if (op->lanes[0] > 0) break;")
    commit(repo)
    for_each_operation(repo, "infer_dyn_shape", f"op->SetLanes({value});")
    assert [found["rule"] for found in warnings()] == rules
