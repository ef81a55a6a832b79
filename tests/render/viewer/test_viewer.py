"""`verify --run PATH --format html`, in a real browser."""

import gc
import tracemalloc

import pytest

from passflow import open_sample
from passflow.cli.app import run
from passflow.graph.order import effective_order
from passflow.render.viewer.page import viewer_html
from passflow.runs.diffs import pass_diffs
from passflow.runs.observation import observe
from passflow.workspace import Workspace
from tests.helpers import edit, write
from tests.render.site.browsing import PHONE, watched
from tests.runs import records
from tests.runs.records import flow, program, tensor

MARKUP = '</script><img src=x onerror="alert(1)"> <!-- "]) --> {n} `a` &lt;'


def kernel(first="VIEW", subgraph=-1, extra=(), copies=3):
    """A few alike chains: `first`, then an ADD."""
    operations = []
    for at in range(0, 10 * copies, 10):
        operations += [
            flow(100 + at, first, [1 + at], [2 + at], subgraphid=subgraph),
            flow(101 + at, "ADD", [2 + at], [3 + at], subgraphid=subgraph),
        ]
    return program(*operations, *extra, tensors=[tensor(2, nodetype=MARKUP, symbol=MARKUP)])


def record(root, model, function="F_1", copies=3):
    """A compile that fails in OoOSchedule, and the index of each of its passes."""
    names = [slot.name for slot in effective_order(model, model.default_strategy, "DAV_2201")]
    names = names[: names.index("OoOSchedule") + 1]
    odd = flow(777, MARKUP, [3], [888], subgraphid=0)
    steps = dict.fromkeys(names[:-1], "") | {
        "AutoCast": None,
        "GraphPartition": kernel(subgraph=0, copies=copies),
        "GenerateMoveOp": kernel("COPY_IN", 0, copies=copies),
        "AddAlloc": (last := kernel("COPY_IN", 0, [odd], copies)),
    }
    records.dump_states(root, kernel(copies=copies), steps, function)
    records.dump(root, len(names) - 1, "OoOSchedule", last, None, function)
    log = "".join(
        records.apply(name, function)
        + (records.skip(name) if name == "AutoCast" else "")
        + records.runtime(name, function, us=2500)
        for name in names[:-1]
    )
    log += records.apply("OoOSchedule", function) + records.line(MARKUP, level="ERROR")
    log += records.line("No room for op: COPY_IN[110]", level="ERROR")
    write(root, {f"{function}.log": log + records.fail("OoOSchedule")})
    return {name: at for at, name in enumerate(names)}


def view(path, file, *more):
    asked = ["verify", "--sample", "--run", str(path), "--format", "html", "-o", str(file)]
    return run([*asked, *more])


@pytest.fixture(scope="module")
def viewer(tmp_path_factory, sample_model):
    root = tmp_path_factory.mktemp("viewer")
    index = record(root / "run", sample_model)
    assert view(root / "run", root / "run.html") == 1
    return root / "run.html", index


@pytest.fixture
def page(browser, viewer):
    with watched(browser, viewer[0].as_uri()) as page:
        page.goto(viewer[0].as_uri())
        yield page


def wait(page, at, hunk=""):
    page.locator(f"main[data-shown='{at}.{hunk}']").wait_for()


def labels(page, side, state):
    return page.locator(f"figure.{side} g.node.{state} .nodeLabel").all_inner_texts()


def test_it_opens_on_the_failure_with_the_logs_text_as_text(page, viewer):
    wait(page, viewer[1]["OoOSchedule"])
    assert page.locator("h2").inner_text().endswith("_OoOSchedule")
    assert MARKUP in page.locator(".failure pre").inner_text()
    page.locator("nav a", has_text="AddAlloc").click()
    wait(page, viewer[1]["AddAlloc"], 0)
    assert MARKUP in page.locator("main table").inner_text()
    assert any(
        text.startswith("+ </script><img src=x") for text in labels(page, "after", "created")
    )
    assert page.locator("img").count() == 0
    assert str(viewer[0].parent) not in viewer[0].read_text("utf-8")


def test_the_list_has_changes_and_times_and_dims_idle_passes(page, viewer):
    def entry(name):
        link = page.locator("nav a", has_text=name)
        return " ".join(link.inner_text().split()[1:]), link.evaluate(opacity)

    opacity = "it => Number(getComputedStyle(it).opacity)"
    assert page.locator("nav a").count() == len(viewer[1])
    assert entry("GraphPartition") == ("GraphPartition 2.5 ms 6 changed", 1)
    assert entry("AddAlloc") == ("AddAlloc 2.5 ms +2", 1)
    assert entry("ExpandFunction") == ("ExpandFunction 2.5 ms", 0.5)
    assert entry("AutoCast") == ("AutoCast disabled", 0.5)


def test_a_change_is_drawn_before_and_after_with_its_source_line(page, viewer, sample_copy):
    page.locator("nav a", has_text="GenerateMoveOp").click()
    wait(page, viewer[1]["GenerateMoveOp"], 0)
    assert labels(page, "before", "converted") == ["~ VIEW #100"]
    assert labels(page, "after", "converted") == ["~ COPY_IN #100"]
    row = page.locator("tr", has_text="converted VIEW → COPY_IN")
    file, line = row.locator("[title]").get_attribute("title").split(":")
    source = (sample_copy / file).read_text("utf-8").splitlines()[int(line) - 1]
    assert "generate_move_op" in file and row.locator(".source").inner_text() == source.strip()
    assert "OP_VIEW" in row.locator(".rule").inner_text()
    page.locator("nav a", has_text="GraphPartition").click()
    wait(page, viewer[1]["GraphPartition"], 0)
    assert "subgraphid = 0" in labels(page, "after", "changed")[0]


def test_the_other_lines_that_can_make_a_change_are_listed(
    browser, sample_model, sample_copy, tmp_path
):
    (file,) = sample_copy.rglob("generate_move_op.cpp")
    converts = "op->SetOpCode(Opcode::OP_COPY_IN);"
    edit(file.parent, file.name, converts, f"{converts}\n{converts}")
    lines = [n for n, text in enumerate(file.read_text("utf-8").split("\n"), 1) if converts in text]
    at, html = record(tmp_path / "run", sample_model)["GenerateMoveOp"], tmp_path / "page.html"
    asked = ("--repo", sample_copy, "--run", tmp_path / "run", "--format", "html", "-o", html)
    run(["verify", *map(str, asked)])

    with watched(browser, html.as_uri()) as page:
        page.goto(f"{html.as_uri()}#{at}")
        wait(page, at, 0)
        assert page.locator(".others").inner_text() == f"Or: generate_move_op.cpp:{lines[1]}"


def test_keys_step_through_passes_and_changes(page, viewer):
    index = viewer[1]
    wait(page, index["OoOSchedule"])
    for key, at, hunk in (
        ("k", index["AddAlloc"], 0),
        ("k", index["GenerateMoveOp"], 0),
        ("ArrowUp", index["GenerateMoveOp"] - 1, ""),
        ("ArrowDown", index["GenerateMoveOp"], 0),
    ):
        page.keyboard.press(key)
        wait(page, at, hunk)
    assert "made in 3 places" in page.locator(".stepper").inner_text()
    page.get_by_label("step through every place").check()
    page.get_by_text("Change 1 of 3").wait_for()
    page.keyboard.press("ArrowRight")
    wait(page, index["GenerateMoveOp"], 1)
    assert labels(page, "after", "converted") == ["~ COPY_IN #110"]


def test_search_by_id_and_opcode(page, viewer):
    def search(query, said):
        page.get_by_role("searchbox").fill(query)
        page.locator(".outcome", has_text=said).wait_for()
        return page.locator("nav a:visible .name").all_inner_texts()

    page.keyboard.press("/")
    assert page.evaluate("document.activeElement.type") == "search"
    assert search("op_copy_in", "One pass") == ["GenerateMoveOp"]
    assert search("#120", "2 passes") == ["GraphPartition", "GenerateMoveOp"]
    wait(page, viewer[1]["GenerateMoveOp"], 2)
    assert page.locator("figure.after .match").text_content() == "~ COPY_IN #120"
    overflow = "it => it.firstElementChild.scrollWidth - it.width.baseVal.value"
    assert page.locator("figure.after .match foreignObject").evaluate(overflow) <= 1
    assert search("12345", "No pass") == []
    assert search("tensor 120", "No pass") == []
    assert search("tensor 888", "One pass") == ["AddAlloc"]


def test_an_id_in_the_error_leads_to_the_last_pass_that_changed_it(page, viewer):
    page.locator(".failure button", has_text="operation #110").click()
    wait(page, viewer[1]["GenerateMoveOp"], 1)


def test_it_fits_a_phone_in_chinese(browser, viewer, tmp_path):
    view(viewer[0].parent / "run", file := tmp_path / "zh.html", "--lang", "zh")
    with watched(browser, file.as_uri(), viewport=PHONE) as page:
        page.goto(f"{file.as_uri()}#{viewer[1]['GenerateMoveOp']}")
        wait(page, viewer[1]["GenerateMoveOp"], 0)
        assert page.locator("figcaption").all_inner_texts() == ["执行前", "执行后"]
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_a_log_alone_and_a_cut_off_dump_say_what_is_unknown(browser, sample_model, tmp_path):
    index = record(tmp_path / "run", sample_model)
    next(tmp_path.glob("run/*_AddAlloc/After*")).write_text('{"functions": [')
    for path, said in (("run/F_1.log", "has no dumps"), ("run", "After_")):
        file = tmp_path / "page.html"
        assert view(tmp_path / path, file) == 1
        with watched(browser, file.as_uri()) as page:
            page.goto(file.as_uri())
            assert MARKUP in page.locator(".failure").inner_text()
            page.keyboard.press("ArrowUp")
            wait(page, index["AddAlloc"])
            assert said in page.locator("main").inner_text()


def test_memory_holds_no_dump_of_a_function_that_is_done(sample_model, tmp_path):
    for at in range(3):
        record(tmp_path, sample_model, f"F_{at}", copies=100)
    held = []

    def watched_diffs():
        for diff in pass_diffs(sample_model, tmp_path):
            yield diff
            if diff.name == "OoOSchedule":
                gc.collect()
                held.append(tracemalloc.get_traced_memory()[0])

    observed = observe(sample_model, tmp_path)
    tracemalloc.start()
    try:
        viewer_html(Workspace(open_sample()), sample_model, observed, watched_diffs(), "en")
    finally:
        tracemalloc.stop()
    one_dump = max(path.stat().st_size for path in tmp_path.rglob("*.json"))
    assert len(held) == 3 and held[2] - held[1] < 2 * one_dump


@pytest.mark.parametrize("more", [("--format", "html"), ("--run", ".", "-o", "x.html")])
def test_options_that_do_not_go_together(cli, more):
    status, _, err = cli("verify", "--sample", *more)
    assert status == 2 and "--format html needs --run" in err
