import pytest
from msgspec import structs

from passflow.lint import Coverage, LintResult
from passflow.lint.excerpts import mark
from passflow.model import Finding, Place, Related, message
from passflow.model.message import QUOTE
from passflow.render.findings.github import render_github
from passflow.render.findings.gitlab import code_quality
from passflow.render.findings.sarif import sarif_log
from passflow.render.findings.text import Terminal, render_text
from tests.lint.trees import break_sequence, lint


def saying(en, zh=""):
    return message(QUOTE, en=en, zh=zh)


FINDING = Finding(
    "dead-pass", "warning", saying("bad", "有误"), ("A",), Place("a.cpp", 7), faults=("A",)
)


def result_of(*findings):
    return LintResult(findings, Coverage(1, 2, 3, True, 0, 0, 0, 0, (), ()), False)


def text_of(*findings, lang="en", show_all=False, **look):
    return render_text(result_of(*findings), lang, show_all, Terminal(**look))


def test_a_finding_reads_like_rustc(sample_copy):
    break_sequence(sample_copy)
    assert render_text(lint(sample_copy, declared=True), "en", False, Terminal()).split("\n") == [
        "error[broken-sequence]: the sequence rule of GraphPartition wants NBufferMerge after "
        "GraphPartition, but PVC2_OOO has RemoveRedundantOp",
        "  --> framework/src/passes/pass_mgr/pass_manager.cpp:65",
        "65 | PassName::GRAPH_PARTITION,",
        "   |           ^^^^^^^^^^^^^^^",
        "  ::: framework/src/passes/pass_mgr/pass_dependency.cpp:28",
        "28 | chain(PassName::GRAPH_PARTITION, {PassName::GRAPH_PARTITION, "
        "PassName::N_BUFFER_MERGE,",
        "   |                 --------------- the rule that is broken",
        "   = fix (checked): move GraphPartition directly after RemoveRedundantOp",
        "   = or (checked): change the sequence rule of GraphPartition to GraphPartition, "
        "RemoveRedundantOp, NBufferMerge, IntraSubgraphAdapter, GenerateMoveOp",
        "",
        "1 error. Analysed 3 strategies, 20 passes, 8 rules (declared facts only); "
        "nothing unresolved.",
        "",
    ]


@pytest.mark.parametrize(
    ("encoding", "shown", "column"),
    [("utf-8", "中文    A", 8), ("gbk", "中文    A", 8), ("ascii", "??    A", 6)],
)
def test_the_underline_allows_for_wide_characters_and_tabs(encoding, shown, column):
    found = structs.replace(FINDING, excerpt=mark("\t中文\tA", ["A"]))
    lines = text_of(found, encoding=encoding).split("\n")
    assert lines[2:4] == [f"7 | {shown}", f"  | {' ' * column}^"]


def test_a_long_line_is_cut_around_the_word():
    excerpt = mark(f"{'x ' * 500}Word{' y' * 500}", ["Word"])
    assert excerpt.text[excerpt.start : excerpt.end] == "Word"
    assert len(excerpt.text) < 120


def test_chinese_needs_a_terminal_that_can_show_it():
    assert text_of(FINDING, lang="zh", encoding="gbk").startswith("警告[dead-pass]: 有误")
    assert text_of(FINDING, lang="zh", encoding="ascii").startswith("warning[dead-pass]: bad")


def test_only_passflow_colours_the_terminal():
    found = structs.replace(FINDING, message=saying("a\x1b[2J\nb"), excerpt=mark("\x1b[2J", []))
    assert "\x1b" not in text_of(found)
    coloured = text_of(found, colour=True)
    assert "\x1b[1;33mwarning" in coloured
    assert "\x1b[2J" not in coloured


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_no_color(cli, monkeypatch, no_color, coloured):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", no_color)
    assert ("\x1b[" in cli("lint", "--sample", "--declared").out) == coloured


def test_many_notes_are_folded():
    notes = [structs.replace(FINDING, severity="note")] * 5
    assert text_of(FINDING, *notes).count("-->") == 1
    assert "note[dead-pass] x5" in text_of(FINDING, *notes)
    assert text_of(FINDING, *notes, show_all=True).count("-->") == 6


def test_github_annotations_are_escaped():
    found = structs.replace(
        FINDING, message=saying("100%\n::error::x"), source=Place("a,b:c.md", 2)
    )
    assert render_github(result_of(found), "en", False).split("\n")[0] == (
        "::warning file=a%2Cb%3Ac.md,line=2,title=passflow dead-pass::100%25%0A::error::x"
    )


def test_gitlab_fingerprints_are_unique_and_survive_a_shift():
    first, second = code_quality(result_of(FINDING, FINDING), "en")
    [shifted] = code_quality(result_of(structs.replace(FINDING, source=Place("a.cpp", 9))), "en")
    assert second["fingerprint"] != first["fingerprint"] == shifted["fingerprint"]
    assert (first["check_name"], first["description"]) == ("dead-pass", "bad")
    assert (first["severity"], first["location"]) == (
        "minor",
        {"path": "a.cpp", "lines": {"begin": 7}},
    )


def test_sarif():
    related = (Related("文 档.md", 3, saying("here")),)
    found = structs.replace(FINDING, message=saying("{0} [a](1)"), related=related)
    [run] = sarif_log(result_of(found), "en")["runs"]
    [result] = run["results"]
    rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
    assert rule["id"] == result["ruleId"] == "dead-pass"
    assert all(rule[key]["text"] for key in ("shortDescription", "fullDescription", "help"))
    assert result["message"]["text"].split("\n") == [r"{{0}} \[a\](1)", "[here](1)"]
    assert result["relatedLocations"][0]["id"] == 1
    uri = result["relatedLocations"][0]["physicalLocation"]["artifactLocation"]["uri"]
    assert uri == "%E6%96%87%20%E6%A1%A3.md"
    shifted = structs.replace(found, source=Place("a.cpp", 70))
    first, second = sarif_log(result_of(shifted, found), "en")["runs"][0]["results"]
    hashes = [r["partialFingerprints"]["primaryLocationLineHash"] for r in (result, first, second)]
    assert hashes[0] == hashes[1] != hashes[2]
