import json
import re
import subprocess
import sys
from collections import Counter

import markdown
import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin

import passflow
from passflow.knowledge import layout
from passflow.resources import data_folder
from tests.helpers import commit, edit, write
from tests.runs import records

QUESTION = "graph partition"
PARTITION = f"{layout.PASSES}/tile_graph_pass/graph_partition/graph_partition"


def sections(text):
    return dict(enumerate(re.split(r"^## \d+\. ", text, flags=re.MULTILINE)))


def cited(text):
    """The report with each footnote's place in its stead."""
    notes = dict(re.findall(r"^(\[\^\d+\]): `(?:\S+/)?(\S+)`$", text, re.MULTILINE))
    return re.sub(r"\[\^\d+\]", lambda mark: f"<{notes[mark[0]]}>", text)


@pytest.fixture
def report(cli):
    def call(*args, question=QUESTION, repo=None):
        result = cli("analyze", question, *(("--repo", repo) if repo else ("--sample",)), *args)
        assert (result.status, result.err) == (0, "")
        return result.out

    return call


@pytest.mark.parametrize(("lang", "file"), [("en", "report.md"), ("zh", "report.zh.md")])
def test_the_sample_report_is_current(report, lang, file):
    refresh = f'passflow analyze "{QUESTION}" --sample --lang {lang} -o samples/{file}'
    kept = (data_folder("samples") / file).read_text("utf-8")
    assert report("--lang", lang) == kept, f"if the change is meant, run: {refresh}"


def test_the_language_follows_the_question(report):
    assert "## 1. 业务概述" in report("--no-verify", question="切图")
    assert "## 1. Overview" in report("--no-verify", "--lang", "en", question="切图")


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("extra", [(), ("--all",), ("--declared",), ("--arch", "2201")])
def test_github_and_mkdocs_see_the_same_twelve_sections(report, lang, extra):
    text = report("--lang", lang, *extra, question="GraphPartition MixSubgraphSplit")
    assert re.findall(r"^## (\d+)\.", text, re.MULTILINE) == [str(n) for n in range(1, 13)]
    text = re.sub(r"(?m)^\[\^.*|\[\^\d+\]|</?(details|summary).*", "", text)
    pages = (
        MarkdownIt("commonmark").enable("table").render(text),
        markdown.markdown(text, extensions=["tables", "fenced_code"]),
    )
    tags = [re.findall(r"<(h\d|ul|li|td|strong|em|code|blockquote)\b", page) for page in pages]
    assert tags[0] == tags[1]
    assert not any("*" in page for page in pages)


def test_the_purpose_in_the_tree_beats_ours_unless_it_cannot_be_read(report):
    chinese, english = (cited(report("--no-verify", "--lang", x)) for x in ("zh", "en"))
    assert re.search(r"GraphPartition.*graph_partition.h:5", chinese)
    assert re.search(r"NBufferMerge.*n_buffer_merge.h:5", chinese)
    assert re.search(r"NBufferMerge.*†", english)


def test_every_pass_has_a_report(report, sample_model):
    for name in sample_model.passes:
        if sample_model.passes[name].registered:
            assert f"### {name}\n" in sections(report("--no-verify", question=name))[7]


def test_every_citation_can_be_opened(report):
    text, tree = report("--all"), passflow.open_sample()
    notes = re.findall(r"^\[\^(\d+)\]: `(\S+):(\d+)`$", text, re.MULTILINE)
    assert len(notes) > 25
    assert {number for number, *_ in notes} == set(re.findall(r"(?<!\n)\[\^(\d+)\]", text))
    for _, path, line in notes:
        assert tree.text(path).splitlines()[int(line) - 1].strip()


def test_json_has_the_passes_with_reasons_in_one_language(report):
    found = json.loads(report("--format", "json", "--lang", "zh"))
    assert (found["schema"], found["sample"], found["lang"]) == (1, True, "zh")
    roles = {each["name"]: each["role"] for each in found["passes"]}
    assert (roles["GraphPartition"], roles["NBufferMerge"]) == ("core", "context")
    assert all(re.search("[一-鿿]", each["why"]) for each in found["passes"])
    assert "主机" in found["verification"]["notice"]


def test_an_off_topic_question_gets_suggestions_and_no_report(cli, tmp_path):
    result = cli("analyze", "weather", "tomorrow", "--sample", "-o", tmp_path / "report.md")
    assert (result.status, result.out) == (1, "")
    assert "“weather tomorrow”" in result.err
    assert "GraphPartition" in result.err
    assert not (tmp_path / "report.md").exists()
    as_json = cli("analyze", "weather", "--sample", "--format", "json")
    assert (as_json.status, json.loads(as_json.out)["passes"]) == (1, [])


def test_declared_says_what_it_skips(report):
    found = sections(report("--declared"))
    assert "Declared facts only" in found[0]
    assert "GraphPartition requires AssignMemoryType" in found[4]
    assert all("Skipped" in found[number] for number in (5, 6, 8, 9, 11))
    assert "(inferred)" not in found[7]


def test_a_broken_sequence_shows_with_both_places(report, sample_copy):
    edit(sample_copy, layout.PASS_MANAGER, "PassName::N_BUFFER_MERGE,", "")
    found = sections(cited(report("--no-verify", repo=sample_copy)))
    assert (
        "GraphPartition, for which PyPTO only logs a warning ([section 10](#10-caveats))"
        in found[1]
    )
    assert re.search(r"wants NBufferMerge.*<pass_manager.cpp:\d+><pass_dependency.cpp", found[10])
    assert '==>|"broken"|' in found[4]
    assert "sample" not in found[0]


def test_a_pass_that_the_architecture_lacks_is_not_shown_at_work(report):
    found = sections(report("--arch", "DAV_2201", "--no-verify", question="MixSubgraphSplit"))
    assert "**None of this runs in an ordinary compile on DAV_2201.**" in found[1]
    assert "MixSubgraphSplit" not in found[3] + found[5]
    assert "supports only DAV_3510" in found[10]


def test_the_question_and_the_tree_stay_text(report, sample_copy):
    edit(sample_copy, f"{PARTITION}.h", "into subgraphs", "into <b>[sub](x)</b> | *graphs*")
    text = report("--no-verify", repo=sample_copy, question="GraphPartition <i>\x1b\n# `x`")
    page = MarkdownIt("commonmark").enable("table").use(footnote_plugin).render(text)
    assert "GraphPartition &lt;i&gt;? # `x`</h1>" in page
    assert "&lt;b&gt;[sub](x)&lt;/b&gt; | *graphs*" in page
    assert not re.search('<(b|i)[ >]|<a href="(?!#)', page)


def test_a_revision_is_named(report, sample_copy):
    head = commit(sample_copy)[:9]
    assert f"revision `{head}`" in report("--declared", "--rev", "HEAD", repo=sample_copy)
    assert f"checked out at `{head}`" in report("--declared", repo=sample_copy)


def test_a_real_compile_stands_beside_the_model(report, sample_model, tmp_path):
    order = [slot.name for slot in passflow.effective_order(sample_model, "PVC2_OOO", "DAV_2201")]
    done = " ".join(order[: order.index("NBufferMerge")])
    log = records.ran(done) + records.apply("NBufferMerge") + records.fail("NBufferMerge")
    found = sections(report("--run", write(tmp_path, {"run.log": log}) / "run.log"))
    assert re.search(r"\*\*Real compile\*\*.*failed in NBufferMerge", found[1])
    assert re.search(r"\| GraphPartition +\| subgraphs 0 → .* \| 0\.10 ms \|", found[11])
    assert re.search(r"\| NBufferMerge .*\| failed here \|", found[11])
    assert "not measured on PyPTO" in found[11]


def test_further_docs_are_quoted(report, tmp_path):
    sentence = "GraphPartition reduces the number of tasks, which improves scheduling."
    write(tmp_path, {"ours.md": f"# Notes\n\n{sentence}\n"})
    assert f"“{sentence}”<ours.md:3>" in sections(cited(report("--docs", tmp_path)))[8]


def test_html_is_one_page_with_the_named_mermaid(report, tmp_path):
    script = write(tmp_path, {"mermaid.js": "var mermaid = 'ours';"}) / "mermaid.js"
    report("--format", "html", "--mermaid", script, "--no-verify", "-o", tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text("utf-8")
    assert "<title>Pass workflow: graph partition</title>" in page
    assert "var mermaid = 'ours';" in page


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ((" ",), "the topic is empty"),
        ((QUESTION, "--arch", "DAV_351"), "Did you mean 'DAV_3510'"),
        ((QUESTION, "--mermaid", "x.js"), "--format html"),
        ((QUESTION, "--declared", "--docs", "."), "--declared reads no docs"),
    ],
)
def test_bad_input_gets_one_message(cli, args, message):
    result = cli("analyze", *args, "--sample")
    assert (result.status, result.out) == (2, "")
    assert message in result.err


def test_a_warm_report_loads_no_heavy_library(report):
    expected = report()
    code = (
        "import sys; from passflow.cli.app import run;"
        f"run(['analyze', {QUESTION!r}, '--sample']);"
        "sys.exit(' '.join({'networkx', 'numpy', 'rich'} & set(sys.modules)) or 0)"
    )
    command = [sys.executable, "-X", "utf8", "-c", code]
    result = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert (result.stderr, result.stdout) == ("", expected)


def test_a_pass_that_changes_what_an_earlier_one_reads_is_on_the_first_screen(report):
    found = sections(report("--no-verify", question="GlobalMemoryReuse"))
    assert "(inferred, no rule): InsertSync before GlobalMemoryReuse." in found[1]
    assert re.search(r"InsertSync\S* reads the on-chip buffer.* then rewrites", found[4])


def test_an_unresolved_entry_is_on_the_first_screen(report, sample_copy):
    edit(sample_copy, layout.PASS_MANAGER, "PassName::INSERT_SYNC,", "Pick(),")
    found = sections(report("--no-verify", question="切图", repo=sample_copy))
    assert "流水线定义中有 1 处未能解析" in found[1]
    assert "调用 `Pick()`" in found[10]


def test_a_wrong_result_is_not_laid_on_the_core_passes(report, sample_copy):
    edit(sample_copy, layout.PASS_MANAGER, "PassName::INSERT_SYNC,", "")
    overview = sections(report(repo=sample_copy))[1]
    assert re.search(r"whole order: wrong result \(kernel `\w+`.*may lie in other", overview)


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_the_brief_answer_fits_a_screen_however_many_passes_it_has(report, sample_model, lang):
    many = " ".join(list(sample_model.passes)[:10])
    for question in (QUESTION, many):
        text = report("--brief", "--lang", lang, question=question)
        assert len(text.splitlines()) <= 45 and "**" not in text


def test_the_brief_json_cites_full_paths(report):
    found = json.loads(report("--brief", "--format", "json"))
    core = next(each for each in found["passes"] if each["role"] == "core")
    assert core["name"] == "GraphPartition"
    assert re.search(rf"subgraph id.*{PARTITION}.cpp:\d+", " ".join(core["rules"]))


def test_a_chip_in_the_question_narrows_the_whole_report(report):
    found = sections(report("--no-verify", question="MixSubgraphSplit on 910B"))
    assert "so this report is of DAV_2201" in found[1] and "None of this runs" in found[1]
    assert "DAV_3510" not in found[2] + found[9]


def test_set_says_the_value_that_it_assumes_and_shows_no_picture_of_the_model(report):
    text = report("--set", "pg_lower_bound=7")
    assert "With `pass.pg_lower_bound` = `7`" in sections(text)[1]
    assert "host model" in sections(report())[7] and "host model" not in sections(text)[7]


def test_the_state_that_a_question_names_is_traced_alone(report):
    found = sections(report("--no-verify", question="who sets totalSubGraphCount_"))[6]
    assert re.findall(r"^\*\*.*?`(\S+)`", found, re.MULTILINE) == ["Function::totalSubGraphCount_"]


def test_every_experiment_of_the_tally_is_listed(report):
    text = sections(report("--all"))[11]
    tally = {word: int(n) for n, word in re.findall(r"(\d+) × “(.+?)”", text)}
    assert "hidden by a pass in between" in tally
    assert tally == Counter(re.findall(r"^- .*?\*\*(.+?)\*\*", text, re.MULTILINE))


def test_passes_of_several_strategies_are_set_apart(report):
    found = sections(report("--no-verify", question="InferParamIndex DynAttrToStatic"))
    assert re.search(r"`PVC2_OOO`\S* for InferParamIndex and `ExecuteGraph`\S* for Dyn", found[1])
    assert re.search(r"^\| ExecuteGraph +\| 0 .*DynAttrToStatic", found[2], re.MULTILINE)
    assert "Strategy" not in sections(report("--no-verify"))[2]


def test_every_footnote_is_referred_to(report):
    marks = Counter(re.findall(r"\[\^\d+\]", report("--no-verify", question="memory reuse")))
    assert marks and min(marks.values()) >= 2
