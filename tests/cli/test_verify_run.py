import io
import json
import re
import sys

import pytest
from msgspec import structs

from passflow.graph.order import effective_order
from passflow.model import Place
from passflow.model.condition import Condition, Term
from passflow.model.flow import Refusal
from passflow.render.runs.summary import run_text
from passflow.runs.observation import observe
from tests.helpers import write
from tests.runs.records import apply, dump, fail, graph, line, op, ran, runtime


@pytest.fixture
def names(sample_model):
    return [slot.name for slot in effective_order(sample_model, "PVC2_OOO", "DAV_3510")]


@pytest.fixture
def check(tmp_path, cli):
    def call(log, *options):
        write(tmp_path, {"a.log": log})
        return cli("verify", "--sample", "--run", tmp_path, *options)[:2]

    return call


def test_json_has_the_fixed_keys(check, names):
    status, out = check(ran(" ".join(names)), "--format", "json")

    wanted = {"schema": 1, "agrees": True, "failed_in": None, "skipped": [], "arches": ["DAV_3510"]}
    assert status == 0
    assert {key: json.loads(out)[key] for key in wanted} == wanted


def test_a_difference_and_a_failure_are_shown_with_their_places(check, names):
    log = ran(" ".join(names[:4])) + apply("NBufferMerge") + line("bad \x1b[2J id", level="ERROR")

    status, out = check(log + fail("NBufferMerge"))

    assert status == 1
    assert "At index 4 the tree has GraphPartition, but the run has NBufferMerge." in out
    assert "declared: GraphPartition had not run, and a rule says that NBufferMerge" in out
    assert "pass_mgr/pass_dependency.cpp:" in out
    assert "| [toy.cpp:12] bad ?[2J id" in out


def test_a_crash_fails_the_check_though_the_order_agrees(check, names):
    status, out = check(ran(names[0]) + apply(names[1]))

    assert status == 1
    assert out.startswith("The compile broke off in ExpandFunction.")


def test_a_log_that_stops_between_two_passes_does_not_pass(check, names):
    status, out = check(ran(names[0]) + ran(names[1]) + line("more to come"))

    assert status == 2
    assert out.startswith("Cannot tell how the compile ended")


def test_json_words_each_statement_in_both_languages(check, names):
    summary = json.loads(check(ran(" ".join(names)), "--format", "json")[1])["summary"]

    assert summary == {
        "en": "The run agrees with this tree.",
        "zh": "本次编译的 pass 顺序与源码一致。",
    }


TWO_TIMES = "".join(
    apply(name) + runtime(name, us=us)
    for name, us in (("AutoCast", 1000), ("ExpandFunction", 4000))
)


def test_bars_are_in_proportion(check):
    rows = [row for row in check(TWO_TIMES)[1].splitlines() if "█" in row]

    assert [row.count("█") for row in rows] == [10, 40]


def test_an_ascii_terminal_gets_ascii_bars(check, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", terminal := io.TextIOWrapper(io.BytesIO(), "ascii"))
        check(TWO_TIMES)
    terminal.seek(0)

    assert "80% " + "#" * 40 in terminal.read()


def test_changes_are_listed_and_the_unpredicted_named(check, tmp_path):
    dump(tmp_path, 0, "AutoCast", after=graph([op(1, "CAST"), op(2, "SYNC_SRC")]))
    dump(tmp_path, 1, "ExpandFunction", after="{")

    status, out = check(TWO_TIMES)

    assert status == 2
    assert "added      CAST(1), SYNC_SRC(1)?" in out
    assert "not predicted: AutoCast: SYNC_SRC added" in out
    assert "After_001_ExpandFunction_F_1.json: truncated or damaged" in out


def test_chinese_leaves_no_english_sentence(check, names, tmp_path):
    dump(tmp_path, 0, names[0], after=graph([op(1, "CAST"), op(2, "SYNC_SRC")]))
    dump(tmp_path, 1, names[1], after="{")
    log = ran(" ".join(names[:4])) + apply("NBufferMerge") + fail("NBufferMerge")

    out = check(log, "--lang", "zh")[1]

    assert out.startswith("编译在执行 NBufferMerge 时失败。本次编译的 pass 顺序")
    assert "未预测到：AutoCast 新增 SYNC_SRC" in out
    sentences = [row for row in out.splitlines() if re.search(r"\b[a-z]+ [a-z]+\b", row)]
    assert [row.split()[0] for row in sentences] in ([], ["源码"])  # the tree's own description


def test_declared_facts_predict_nothing(check, tmp_path):
    dump(tmp_path, 0, "AutoCast", after=graph([op(1, "SYNC_SRC")]))

    out = check(TWO_TIMES, "--declared")[1]

    assert "SYNC_SRC(1)" in out and "predicted" not in out


def test_a_log_without_pass_lines_gets_the_level_to_set(cli, tmp_path):
    write(tmp_path, {"a.log": line("nothing about passes")})

    status, out, err = cli("verify", "--sample", "--run", tmp_path / "a.log")

    assert (status, out) == (2, "")
    assert "ASCEND_GLOBAL_LOG_LEVEL=1" in err


def test_a_refusal_is_shown_with_the_test_that_failed_ahead_of_the_times(sample_model, tmp_path):
    place = Place("passes/toy.cpp", 12)
    violated = Term("code", place, "homes.find(id) == homes.end()")
    refusal = Refusal(
        "fails", place, "Toy::Run", "%d has no home.", when=Condition(terms=(violated,))
    )
    log = TWO_TIMES + apply("AssignMemoryType") + line("7 has no home.", level="ERROR")
    write(tmp_path, {"a.log": log + fail("AssignMemoryType")})

    run = observe(structs.replace(sample_model, refusals=(refusal,)), tmp_path)

    before_times = run_text(run, "tree", "en", ["run"]).partition("Time (")[0]
    assert "Toy::Run refuses at passes/toy.cpp:12" in before_times
    assert "when: homes.find(id) == homes.end()" in before_times
