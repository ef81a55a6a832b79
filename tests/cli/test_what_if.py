import json
import re

import pytest

from passflow.knowledge.layout import PASS_MANAGER
from tests.helpers import edit
from tests.lint.trees import entry


def test_a_breaking_move_shows_its_evidence_and_the_range(cli):
    result = cli(
        "what-if", "--sample", "--move", "intrasubgraphadapter", "--before", "GraphPartition"
    )
    assert result.status == 1
    assert "breaks: move IntraSubgraphAdapter before GraphPartition" in result.out
    assert '"An operation lies outside every subgraph."' in result.out
    assert "[inferred]" in result.out and "[declared]" in result.out
    assert "Where IntraSubgraphAdapter can stand in PVC2_OOO" in result.out


def test_move_alone_gives_the_range(cli):
    result = cli("what-if", "--sample", "--move", "NBufferMerge", "--format", "json")
    document = json.loads(result.out)
    assert (result.status, document["results"]) == (0, [])
    assert document["range"]["safe"]["after"] == "GraphPartition"


def test_orders_get_one_result_each(cli, sample_model, tmp_path):
    own = [entry.name for entry in sample_model.strategies["PVC2_OOO"].entries]
    (tmp_path / "orders").write_text(f"{','.join(own)}\n{','.join(reversed(own))}\n")
    result = cli("what-if", "--sample", "--orders", tmp_path / "orders", "--format", "json")
    results = json.loads(result.out)["results"]
    assert [r["verdict"] for r in results] == ["safe", "breaks"]
    assert results[0]["effective"] == own
    assert [r["executed"]["outcome"] for r in results] == ["ok", "fails"]


def test_the_reference_pipeline_stands_beside_the_verdict(cli):
    args = ("what-if", "--sample", "--drop", "AddAlloc")
    assert "fails [executed] on the reference pipeline" in cli(*args).out
    assert "executed" not in cli(*args, "--no-verify").out + cli(*args, "--declared").out


def test_declared_facts_alone_never_say_breaks(cli):
    result = cli("what-if", "--sample", "--declared", "--drop", "GraphPartition")
    assert result.status == 0
    assert "risky: drop GraphPartition" in result.out
    assert "Only the declared rules were checked" in result.out


@pytest.mark.parametrize(
    ("args", "said"),
    [
        ((), "say what to judge"),
        (("--place", "AddAlloc", "--declared"), "Leave out --declared"),
        (("--place", "AddAlloc", "--drop", "AutoCast"), "tries every place"),
        (("--drop", "InsertSink"), "Did you mean 'InsertSync'"),
    ],
)
def test_wrong_usage(cli, args, said):
    result = cli("what-if", "--sample", *args)
    assert (result.status, result.out) == (2, "")
    assert said in result.err


def test_chinese_leaves_no_english_sentence(cli, sample_model, tmp_path):
    own = [entry.name for entry in sample_model.strategies["PVC2_OOO"].entries]
    (tmp_path / "1").write_text(f"{','.join(own)}\n{','.join(reversed(own[1:]))}\n")
    for args in (("--orders", tmp_path / "1", "--all"), ("--drop", "GraphPartition")):
        out = cli("what-if", "--sample", "--lang", "zh", *args).out
        assert not re.findall(r"\b[a-z]+ [a-z]+\b", re.sub("“.*”|(root|leaf) function", "", out))
    assert "会出错：删除 GraphPartition" in out
    assert "但 GraphPartition 将不会执行" in out


def test_safe_says_what_was_left_out(cli, sample_copy):
    edit(sample_copy, PASS_MANAGER, entry("REMOVE_REDUNDANT_OP"), "        Pick(),\n")
    args = ("what-if", "--repo", sample_copy, "--declared", "--move", "AddAlloc")
    args += ("--before", "OoOSchedule")
    document = json.loads(cli(*args, "--format", "json").out)
    assert (document["results"][0]["verdict"], document["declared_only"]) == ("safe", True)
    [gap] = document["unresolved"]
    assert "Pick()" in gap["what"] and gap["source"]["file"] == PASS_MANAGER
    assert "only for what could be evaluated" in cli(*args).out
    for command in (args, ("lint", "--repo", sample_copy, "--declared")):
        out = cli(*command, "--lang", "zh").out
        assert "`Pick()`" in out and "the call" not in out


def test_place_finds_a_pass_in_a_broken_place_and_gives_the_rule(cli, sample_copy):
    moved, anchor = entry("INFER_PARAM_INDEX"), entry("CODEGEN_PREPROC")
    edit(sample_copy, PASS_MANAGER, moved, "")
    edit(sample_copy, PASS_MANAGER, anchor, anchor + moved)
    result = cli("what-if", "--repo", sample_copy, "--place", "PassName::INFER_PARAM_INDEX")
    assert result.status == 1
    assert "Its present place (after CodegenPreproc, to the end) breaks" in result.out
    assert '"A copy has no parameter index."' in result.out
    assert "(PassName::CODEGEN_PREPROC, {PassName::INFER_PARAM_INDEX});" in result.out


def test_place_as_json(cli):
    result = cli("what-if", "--sample", "--place", "InferParamIndex", "--format", "json")
    found = json.loads(result.out)["placement"]
    assert (result.status, found["allowed"][-1]["before"]) == (0, "CodegenPreproc")
    assert found["required_by"]["CodegenPreproc"]["refusal"] == "A copy has no parameter index."
