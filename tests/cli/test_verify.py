import json

import pytest

import passflow
from passflow.graph.order import declared_order
from passflow.knowledge import layout
from tests.helpers import edit


def verify(cli, *args):
    return cli("verify", "--sample", "--declared", *args)


def test_the_sample_comes_out_right(cli):
    done = verify(cli, "--format", "json")
    (result,) = json.loads(done.out)["results"]
    assert (done.status, result["outcome"]) == (0, "ok")
    assert {r["kernel"] for r in result["runs"] if r["outcome"] != "ok"} == {
        "split_k",
        "scatter",
        "unaligned",
        "spill",
        "conv",
    }
    assert "not measured on PyPTO" in result["notice"]["en"]


def test_the_text_says_what_ran_and_what_did_not(cli):
    out = verify(cli).out
    assert out.startswith(
        "The order of the bundled sample: ok, without the one pass that is not modelled\n"
    )
    assert "These results come from" in out
    assert "OoOSchedule -> InsertSync  (declared prerequisite)" in out
    assert "Not modelled, and so not verified: LoopUnroll (idle" in out


def test_chinese(cli):
    out = verify(cli, "--lang", "zh", "--drop", "AddAlloc", "--kernel", "add").out
    assert out.startswith("pass 顺序验证（内置示例、删除 AddAlloc）：失败")
    assert "OoOSchedule 失败" in out
    assert "并非 PyPTO 或 NPU 上的实测" in out


@pytest.mark.parametrize(
    ("args", "status", "said"),
    [
        ("--disable insertsync", 1, "disable InsertSync: wrong result"),
        ("--drop AddAlloc", 1, "OoOSchedule fails"),
        ("--move GlobalMemoryReuse --before MixSubgraphSplit", 1, "diamond    wrong result"),
        ("--move GlobalMemoryReuse --before MixSubgraphSplit --arch 2201", 0, ": ok"),
        ("--drop NBufferMerge", 0, "costlier: subgraphs 2 -> 4"),
        ("--drop NBufferMerge", 0, "drop NBufferMerge: costlier\n"),
        ("--drop LoopUnroll", 0, "drop LoopUnroll: not verified\n! only passes"),
        ("--kernel add --lang zh", 0, "       op 数      子图数    DDR 字节    峰值字节\n"),
        ("--kernel ADD --print-after insertsync", 0, "wait flag 0 on vector.compute"),
        ("--kernel add --print-after LoopUnroll", 0, "LoopUnroll is not modelled"),
        ("--kernel add --drop AddAlloc --print-after InsertSync", 1, "\nOoOSchedule fails"),
        ("--stage 1", 0, "up to compile_stage 1: ok"),
    ],
)
def test_options(cli, args, status, said):
    done = verify(cli, *args.split())
    assert done.status == status
    assert said in done.out


def test_orders_are_only_run(cli, tmp_path):
    model = passflow.load_model(passflow.open_sample(), declared=True)
    names = declared_order(model, model.default_strategy)
    orders = [names, [name for name in names if name != "InsertSync"], names[::-1]]
    file = tmp_path / "orders.txt"
    file.write_text("\n".join(map(",".join, orders)))
    done = verify(cli, "--orders", file, "--kernel", "add", "--format", "json")
    results = json.loads(done.out)["results"]
    assert [r["outcome"] for r in results] == ["ok", "wrong-result", "fails"]
    assert (done.status, results[0]["experiments"]) == (1, [])
    assert "orders.txt:2: wrong result [add, " in verify(cli, "--orders", file).out


@pytest.mark.parametrize(
    ("args", "said"),
    [
        ("--kernel sofmax", "Did you mean 'softmax'"),
        ("--kernel nope", "Choose from: add, softmax, "),
        ("--kernel split_k", "nothing was verified"),
        ("--print-after InsertSink", "Did you mean 'InsertSync'"),
        ("--print-after MixSubgraphSplit --arch 2201", "does not run in this order"),
        ("--run log --drop AddAlloc", "--run reads a real compile"),
        ("--orders file --print-after AddAlloc", "Leave out --orders"),
    ],
)
def test_wrong_usage(cli, args, said):
    done = verify(cli, *args.split())
    assert (done.status, done.out) == (2, "")
    assert said in done.err


def test_an_entry_that_was_not_evaluated_is_named(cli, sample_copy):
    edit(sample_copy, layout.PASS_MANAGER, "PassName::N_BUFFER_MERGE,", "Pick(),")
    done = cli("verify", "--repo", sample_copy, "--declared", "--kernel", "add", "--format", "json")
    assert "unresolved" in done.err
    assert any("Pick" in gap["what"] for gap in json.loads(done.out)["unresolved"])


def test_a_report_counts_hidden_experiments_apart_as_verify_does(cli):
    (result,) = json.loads(cli("verify", "--sample", "--format", "json").out)["results"]
    own = [e for e in result["experiments"] if "GraphPartition" in (e["producer"], e["consumer"])]
    hidden = sum(e["indirect"] for e in own)
    assert hidden
    report = cli("analyze", "GraphPartition", "--sample").out
    assert f"{hidden} × “hidden by a pass in between”" in report
