"""Every command on a clone of the real PyPTO, if PYPTO_REPO names one. It is only read."""

import json
import os
import re
import sys
from pathlib import Path

import pytest

import passflow
from passflow.cli.app import COMMANDS
from passflow.topics import select_passes
from passflow.workspace import Workspace
from tests.report.digests import unchecked

REPO = os.environ.get("PYPTO_REPO", "")
pytestmark = pytest.mark.skipif(not REPO, reason="set PYPTO_REPO to a clone of CANN PyPTO")

# The arguments, the statuses that any healthy tree may give, and a pass that the answer names.
CALLS = {
    "analyze": (("graph partition",), {0}, "GraphPartition"),
    "order": ((), {0}, "OoOSchedule"),
    "explain": (("AddAlloc", "OoOSchedule"), {0}, "AddAlloc"),
    "lint": (("--all",), {0, 1}, ""),
    "impact": (("graph_partition.cpp",), {0}, "GraphPartition"),
    "what-if": (("--drop", "AddAlloc"), {1}, "OoOSchedule"),
    "diff": (("HEAD~200", "HEAD", "--declared"), {0}, ""),
    "verify": (("--kernel", "add"), {0}, ""),
    "export": ((), {0}, "InsertSync"),
}


def places(value):
    if isinstance(value, dict) and value.keys() == {"file", "line"}:
        yield value["file"], value["line"]
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from places(item)


def test_no_command_is_left_out():
    assert {*CALLS, "site", "record", "bisect", "trace"} == set(COMMANDS)


@pytest.mark.parametrize("command", CALLS)
def test_the_json_cites_lines_that_exist(cli, command):
    args, statuses, name = CALLS[command]
    result = cli(command, *args, "--repo", REPO, "--format", "json")
    assert result.status in statuses, result.err
    assert name in result.out
    cited = set(places(json.loads(result.out)))
    trees = [passflow.open_tree(REPO)]
    if command == "diff":
        trees.append(passflow.open_tree(REPO, args[0]))
    lines = {file: max((t.read(file) or b"").count(b"\n") + 1 for t in trees) for file, _ in cited}
    assert [(file, line) for file, line in cited if not 0 < line <= lines[file]] == []


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("command", [name for name in CALLS if name != "export"])
def test_the_text_is_worded(cli, command, lang):
    args, statuses, name = CALLS[command]
    result = cli(command, *args, "--repo", REPO, "--lang", lang)
    assert result.status in statuses, result.err
    assert name in result.out
    assert not re.search(r"\b(Message|Text|Place)\((id|en|file)=", result.out + result.err)
    assert re.search("[一-鿿]" if lang == "zh" else "[a-z]+ [a-z]+", result.out)


def test_the_site_has_a_page_for_each_pass(cli, tmp_path):
    result = cli("site", "--repo", REPO, "--markdown", "-o", tmp_path)
    assert result.status == 0, result.err
    model = passflow.load_model(passflow.open_tree(REPO), declared=True)
    pages = {path.stem for path in tmp_path.rglob("*.md")}
    assert {name for name, found in model.passes.items() if found.registered} <= pages


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    """A command that imitates a compile. tests/wheel has the real compiler."""
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]), prepend=os.pathsep)
    monkeypatch.delenv("TILEFWK_CONFIG_PATH", raising=False)
    repo = Path(REPO).resolve()
    monkeypatch.chdir(tmp_path)
    return "--repo", repo, "--format", "json", "--", sys.executable, "-m", "tests.runs.stand_in"


def test_a_recording_is_read_and_traced(cli, stand_in):
    recorded = cli("record", "-o", "run", "--disable", "AddAlloc", *stand_in)
    assert (recorded.status, json.loads(recorded.out)["failed_in"]) == (1, "OoOSchedule")

    traced = cli("trace", "run", "op:10", *stand_in[:2])
    assert traced.status == 0, traced.err
    assert "generate_move_op.cpp:" in traced.out


def test_bisect_finds_the_pass_at_fault(cli, stand_in):
    result = cli("bisect", *stand_in, "--wrong", "NBufferMerge")
    assert json.loads(result.out)["passes"] == ["NBufferMerge"], result.err


def test_every_note_holds_on_the_revision_that_it_was_written_for():
    assert list(unchecked(Workspace(passflow.open_tree(REPO, "883e7dfb0")))) == []


@pytest.mark.parametrize(
    ("english", "chinese"),
    [
        ("graph partitioning", "子图划分"),
        ("graph partition and merging", "切图合图"),
        ("redundant operations", "冗余操作"),
        ("dynamic shapes", "动态 shape"),
        ("VF fusion", "VF 融合"),
        ("memory reuse", "内存复用"),
    ],
)
def test_a_scenario_has_the_same_core_in_both_languages(english, chinese):
    workspace = Workspace(passflow.open_tree(REPO))
    one, other = (select_passes(q, workspace, workspace.model()).core for q in (english, chinese))
    assert one and set(one) == set(other)
