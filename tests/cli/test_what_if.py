import json

import pytest


def test_a_breaking_move_shows_its_evidence_and_the_range(cli):
    result = cli("what-if", "--sample", "--move", "nbuffermerge", "--before", "GraphPartition")
    assert result.status == 1
    assert "breaks: move NBufferMerge before GraphPartition" in result.out
    assert "[inferred]" in result.out and "[declared]" in result.out
    assert "Where NBufferMerge can stand in PVC2_OOO" in result.out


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


def test_declared_facts_alone_never_say_breaks(cli):
    result = cli("what-if", "--sample", "--declared", "--drop", "GraphPartition")
    assert result.status == 0
    assert "risky: drop GraphPartition" in result.out
    assert "Only the declared rules were checked" in result.out


@pytest.mark.parametrize(
    ("args", "said"),
    [((), "say what to judge"), (("--drop", "InsertSink"), "Did you mean 'InsertSync'")],
)
def test_wrong_usage(cli, args, said):
    result = cli("what-if", "--sample", *args)
    assert (result.status, result.out) == (2, "")
    assert said in result.err
