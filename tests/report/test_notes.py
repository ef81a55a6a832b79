"""passflow's own notes show only on the code that they were checked against."""

import re

import pytest

import passflow
from passflow.knowledge import layout, prose
from passflow.model import Place, Text
from passflow.render.formatter import Formatter
from passflow.render.pictures import picture
from passflow.report import pictures
from passflow.report.facts import Note
from passflow.report.notes import code_behind, notes
from passflow.report.view import PipelineView
from passflow.workspace import Workspace
from tests.helpers import edit
from tests.report.digests import unchecked

NAME = "GraphPartition"
FILE = f"{layout.PASSES}/tile_graph_pass/graph_partition/graph_partition.cpp"
LINE = "    int count = ColorOperations("
SHIPPED = [each for every in prose.table("notes").values() for each in every]


@pytest.fixture
def report_with(monkeypatch, cli, sample_copy):
    """The report on a copy of the sample, with notes that were checked against the sample."""

    def report(*notes, flags=("--no-verify",)):
        workspace = Workspace(passflow.open_sample())
        view = PipelineView(workspace.model(), read=workspace.tree.text)
        base = {"kind": "how", "code": [f"{NAME}::RunOnFunction"], "en": "It counts.", "zh": "数。"}
        _, digest = code_behind(view, NAME, base)
        written = {NAME: [{**base, "digest": digest, **note} for note in notes]}
        monkeypatch.setattr(prose, "table", lambda n: written if n == "notes" else table(n))
        result = cli("analyze", NAME, "--repo", sample_copy, *flags, "--lang", "en")
        assert result.status == 0, result.err
        return result.out

    table = prose.table
    return report


def section(text, number):
    return re.split(r"(?m)^## ", text)[number]


@pytest.mark.parametrize(("kind", "number"), [("when", 1), ("order", 4), ("how", 7)])
def test_each_kind_has_its_section(report_with, kind, number):
    text = report_with({"kind": kind})
    assert "It counts. †[^" in section(text, number)
    assert text.count("It counts.") == 1 and "Notes left out" not in text


def test_a_note_can_cite_further_definitions(report_with):
    text = report_with({"cites": [f"{NAME}::ColorOperations"]})
    second = re.search(r"It counts\. †\[\^\d+\](\[\^\d+\])", text)[1]
    assert f"{second}: `{FILE}:14`" in text


def test_the_brief_answer_has_the_notes_and_says_whose_they_are(report_with):
    text = report_with({}, {"kind": "order", "en": "It is early."}, flags=("--brief",))
    assert "  note: It counts. † (graph_partition.cpp:" in text and "- It is early. †" in text
    assert "† marks passflow's own" in text and "when see the code" not in text
    assert "†" not in report_with(flags=("--brief",))


def test_an_edit_of_the_code_drops_the_note_and_says_so(report_with, sample_copy):
    edit(sample_copy, FILE, LINE, "    Prepare(function);\n" + LINE)
    text = report_with({})
    assert "It counts." not in text
    assert f"notes on {NAME} were checked against other code" in section(text, 10)


def test_comments_and_layout_do_not(report_with, sample_copy):
    edit(sample_copy, FILE, LINE, "    // Why {\n\n  /* so */" + LINE)
    assert "It counts." in report_with({})


@pytest.mark.parametrize(
    ("more", "shown"),
    [
        ({"follows": ["AssignMemoryType"], "precedes": ["NBufferMerge"]}, True),
        ({"follows": ["NBufferMerge"]}, False),
        ({"precedes": ["AssignMemoryType"]}, False),
        ({"follows": ["NoSuchPass"]}, False),
        ({"options": ["pass.no_such_option"]}, False),
        ({"code": ["NoSuchFunction"]}, False),
        ({"path": "ColorOperations"}, True),
        ({"path": "NoSuchFunction"}, False),
    ],
)
def test_a_note_needs_its_order_its_options_and_its_definitions(report_with, more, shown):
    text = report_with(more)
    assert ("It counts." in text, "Notes left out" in text) == (shown, False)


def test_a_note_on_one_path_goes_where_another_is_taken(monkeypatch, sample_copy):
    leave = "    if (function.paramConfigs_.sgPgLowerBound == 0) return SUCCESS;\n"
    edit(sample_copy, FILE, LINE, leave + LINE)
    usual = Workspace(passflow.open_tree(sample_copy))
    views = [
        PipelineView(each.model(), read=each.tree.text)
        for each in (usual, usual.with_options({"pass.pg_lower_bound": "0"}))
    ]
    written = {"kind": "how", "code": [f"{NAME}::RunOnFunction"], "en": "x", "zh": "x"}
    written |= {"path": "ColorOperations", "digest": code_behind(views[0], NAME, written)[1]}
    monkeypatch.setattr(prose, "table", lambda name: {NAME: [written]})
    assert [len(notes(view, NAME, "how")) for view in views] == [1, 0]


def test_the_terms_of_a_note_are_explained(report_with):
    assert "*raw tensor*" not in report_with({})
    assert "*raw tensor*" in section(report_with({"en": "It counts raw tensors."}), 1)


def test_a_note_on_an_option_replaces_the_schema(report_with):
    def line(text):
        return next(x for x in text.splitlines() if x.startswith("- `pass.pg_lower_bound`"))

    assert "“" in line(report_with())
    ours = line(report_with({"kind": "option", "describes": "pass.pg_lower_bound"}))
    assert "It counts. †" in ours and "“" not in ours


def test_an_example_is_labelled_and_marked_by_what_differs(report_with):
    before = {"arrows": ["a t b"], "boxes": {"a": "LOAD", "t": "(x); n=1", "b": "COPY"}}
    after = {"boxes": {"a": "LOAD", "t": "(x); n=2", "c": "NEW"}, "arrows": ["a t c"]}
    text = section(report_with({"kind": "picture", "before": before, "after": after}, {}), 7)
    assert "own example, not executed). It counts." in text
    assert re.findall(r"[ab]\d(.*):::(\w+)", text) == [
        ('["LOAD"]', "same"),
        ('(["x<br>n=1"])', "changed"),
        ('["COPY<br>(deleted)"]', "removed"),
        ('["LOAD"]', "same"),
        ('(["x<br>n=2"])', "changed"),
        ('["NEW<br>(new)"]', "added"),
    ]
    assert text.index("```mermaid") < text.index("<details") < text.index("**What it does**")


def test_a_reordered_example_marks_only_what_moves():
    boxes = {"a": "A", "b": "B", "c": "C"}
    sides = {"before": {"arrows": ["a b c"], "boxes": boxes}}
    sides["after"] = {"arrows": ["b a c"], "boxes": boxes}
    drawn = pictures.of_note({**sides, "moved": ["b"]}, Note(Text("x"), Place("a.cpp", 1), ()))
    assert [box.mark for box in drawn.after.boxes] == ["same", "changed", "same"]


def test_the_notes_on_passes_that_a_tree_lacks_are_listed_as_unchecked():
    listed = list(unchecked(Workspace(passflow.open_sample())))
    assert "LoopaxesProc 1 (when): a definition is missing" in listed


def test_the_shipped_notes_are_whole():
    for written in SHIPPED:
        assert written["kind"] in ("when", "how", "order", "option", "picture")
        assert re.fullmatch("[0-9a-f]{10}", written["digest"]), written["en"]
        assert set(written.get("cites", ())) <= set(written["code"][1:]), written["en"]
        code = [set(re.findall("`[^`]+`", written[lang])) for lang in ("en", "zh")]
        assert code[0] == code[1], written["en"]
        if written["kind"] == "picture":
            drawn = pictures.of_note(written, Note(Text("x"), Place("a.cpp", 1), ()))
            assert drawn.before != drawn.after and "-->" in picture(drawn, Formatter("en"))
