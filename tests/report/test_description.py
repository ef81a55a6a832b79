"""From C++ to what a reader sees, on edited copies of the sample."""

import re

import pytest
from msgspec import structs

import passflow
from passflow.knowledge import layout
from passflow.model import Text
from passflow.model.condition import Condition
from passflow.render.description import description_parts
from passflow.render.phrases import Phrases
from passflow.report.description import describe
from passflow.report.view import PipelineView
from passflow.workspace import Workspace
from tests.helpers import edit

PARTITION = f"{layout.PASSES}/tile_graph_pass/graph_partition/graph_partition.cpp"
FIRST_LINE = "    int count = ColorOperations("


def told(name, workspace=None, arch=None, lang="en"):
    """The parts of a description by their labels, without citations."""
    workspace = workspace or Workspace(passflow.open_sample())
    view = PipelineView(workspace.model(), arch, read=workspace.tree.text)
    parts = description_parts(describe(view, name), Phrases(lang, plain=True))
    return {str(label): re.sub(r" \(framework[^()]+\)", "", str(body)) for label, body in parts}


def partition_with(root, code):
    edit(root, PARTITION, FIRST_LINE, code + "\n" + FIRST_LINE)
    return Workspace(passflow.open_tree(root))


def test_a_conversion_is_a_rule_with_its_condition():
    found = told("GenerateMoveOp")
    assert "OP_VIEW, OP_CONVERT → becomes OP_COPY_IN" in found["What it does"]
    assert re.search(
        r"OP_ASSEMBLE → becomes OP_COPY_OUT.*when its output's memory type is MEM_DEVICE_DDR",
        found["What it does"],
    )
    assert "partitioned into subgraphs (GraphPartition)" in found["Before"]
    assert "Now data moves by copy operations." in found["After"]


def test_a_write_shows_its_statement_and_a_step_its_comment():
    found = told("GraphPartition")
    assert "[op->UpdateSubgraphID(color)" in found["What it does"]
    assert (
        "ColorOperations: “A subgraph ends where" in found["Main calls, in the order of the code"]
    )
    assert "Later readers of the subgraph id include NBufferMerge" in found["After"]


@pytest.mark.parametrize("name", ["RemoveRedundantOp", "OoOSchedule"])
def test_deleting_is_never_told_as_setting(name):
    text = " ".join(told(name).values())
    assert "delete" in text and "isDeleted_" not in text
    assert not re.search(r"(sets the|writes the|adds) OP_\w*ALLOC", text)


def test_an_option_that_turns_a_pass_off_is_a_path_and_set_takes_it(sample_copy):
    early = "    if (function.paramConfigs_.sgPgLowerBound == 7) {\n        return SUCCESS;\n    }"
    workspace = partition_with(sample_copy, early)
    when = told("GraphPartition", workspace)["When it acts"]
    assert when.startswith("Besides any work that it always does:")
    usual, _, others = when.partition("With one option changed")
    assert "by default (pass.pg_lower_bound is not 7): does its work" in usual
    assert "pass.pg_lower_bound is 7: nothing" in others
    changed = told("GraphPartition", workspace.with_options({"pass.pg_lower_bound": "7"}))
    assert "by default (pass.pg_lower_bound is 7): nothing" in changed["When it acts"]
    assert changed["What it does"] == "Nothing, with these options." and "After" not in changed


def test_a_refusal_has_its_message_without_the_advice_and_a_null_check_is_none(sample_copy):
    checks = """    for (auto& op : function.Operations()) {
        if (op == nullptr) {
            APASS_LOG_ERROR_F(Elements::Operation, "The operation in this list is null.");
            return FAILED;
        }
        if (op->GetOpcode() == Opcode::OP_COPY_IN) {
            APASS_LOG_ERROR_F(Elements::Operation, "Copy [%d] comes far too early; Please", 1);
            return FAILED;
        }
    }"""
    found = told("GraphPartition", partition_with(sample_copy, checks))
    assert (
        found["Errors that it reports"] == "- “Copy … comes far too early”, when op is OP_COPY_IN"
    )


def test_chinese_has_no_blank_between_its_own_characters():
    for name in ("GraphPartition", "GenerateMoveOp", "InsertSync"):
        text = " ".join(told(name, lang="zh").values())
        assert "此时" in text and not re.search("[一-鿿] [一-鿿]", text.replace(" - ", "\n"))


def test_a_failing_call_behind_an_option_is_no_refusal_of_that_option(sample_copy):
    guarded = """    if (function.paramConfigs_.sgPgLowerBound && PreCheck(function) != SUCCESS) {
        return FAILED;
    }"""
    found = told("GraphPartition", partition_with(sample_copy, guarded))
    assert "refuses" not in found.get("When it acts", "")


def test_a_failure_that_the_entry_point_swallows_is_only_logged(sample_copy):
    helper = """Status Inspect(Function& function)
{
    for (auto& op : function.Operations()) {
        if (op->GetOpcode() == Opcode::OP_COPY_IN) {
            APASS_LOG_ERROR_F(Elements::Operation, "This copy comes far too early.");
            return FAILED;
        }
    }
    return SUCCESS;
}
"""
    entry = "Status GraphPartition::RunOnFunction"
    edit(sample_copy, PARTITION, entry, helper + entry)
    found = told("GraphPartition", partition_with(sample_copy, "    Inspect(function);"))
    assert "too early” (only logged; the compile may go on)" in found["Errors that it reports"]


def test_a_return_that_needs_two_options_names_both(sample_copy):
    early = """    if (function.paramConfigs_.sgPgLowerBound == 7
        && function.paramConfigs_.oooSchedMode != "serial") {
        return SUCCESS;
    }"""
    when = told("GraphPartition", partition_with(sample_copy, early))["When it acts"]
    usual, _, others = when.partition("With one option changed")
    assert "does its work" in usual
    assert re.search(r"(?=.*pg_lower_bound is 7)(?=.*serial).*: nothing", others)


def test_a_constant_is_named_and_an_invalid_id_is_none(sample_copy):
    reset = """    for (auto& op : function.Operations()) {
        op->UpdateSubgraphID(INVALID_GROUP);
    }"""
    found = told("GraphPartition", partition_with(sample_copy, reset))
    assert "subgraphID_) to INVALID_GROUP (none)" in found["What it does"]


def test_a_pass_that_reads_an_option_is_not_called_unconditional():
    view = PipelineView(Workspace(passflow.open_sample()).model())
    assert not describe(view, "GraphPartition").unconditional
    assert describe(view, "AddAlloc").unconditional


def test_a_call_that_writes_on_some_architectures_says_so():
    model = Workspace(passflow.open_sample()).model()
    found, off = model.passes["GraphPartition"], PipelineView(model).arches[:1]
    when = Condition(off_on=off, never_on=off)
    accesses = tuple(structs.replace(access, when=when, others=()) for access in found.accesses)
    passes = model.passes | {"GraphPartition": structs.replace(found, accesses=accesses)}
    view = PipelineView(structs.replace(model, passes=passes))
    steps = describe(view, "GraphPartition").steps.items
    assert [(step.when.off_on, step.writes_when) for step in steps if step.writes] == [((), when)]


def test_an_option_keeps_the_sentences_that_explain_its_values():
    view = PipelineView(Workspace(passflow.open_sample()).model())
    use = view.options["pass.pg_lower_bound"]
    text = "Chooses how hard the pass tries to merge. 0 is off; 2 is greedy"
    use = structs.replace(use, option=structs.replace(use.option, description=Text(text)))
    assert f"“{text}”." in Phrases("en", plain=True).option_use(use, ())
