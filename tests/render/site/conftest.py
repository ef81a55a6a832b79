import json
import shutil

import pytest

import passflow
from passflow.cli.app import run
from passflow.knowledge import layout
from tests.helpers import commit, edit, git, write

# Markup of every kind that a page is made of. It must reach the reader as these characters.
MARKUP = '</title><img src=x> [a](b.md) ![c](d.png) {: onclick="e" } `f` | *g* {{ 7 }} </div> &lt;'


@pytest.fixture(scope="session")
def sample_site(tmp_path_factory):
    """The sample's site, in English."""
    folder = tmp_path_factory.mktemp("site")
    assert run(["site", "--sample", "-o", str(folder)]) == 0
    return folder


@pytest.fixture(scope="session")
def checkout_site(tmp_path_factory):
    """The Chinese site of a checkout with a forge, a history, a violation, and markup in text."""
    root = shutil.copytree(passflow.open_sample().root, tmp_path_factory.mktemp("checkout") / "t")
    write(root, {"passflow.toml": f"scenarios = ['InsertSync {MARKUP}', 'zzzz']\n"})
    edit(root, layout.CONFIG, '"ooo_sched_mode": ""', f'"ooo_sched_mode": {json.dumps(MARKUP)}')
    idle = (root / layout.PASSES / "block_graph_pass/mix_subgraph_split.h").read_text("utf-8")
    idle = idle.replace("MixSubgraphSplit", "Idle")
    write(root, {f"{layout.PASSES}/tile_graph_pass/idle.h": idle})
    commit(root, "start")
    schedule, sync = "PassName::OOO_SCHEDULE,\n", "        PassName::INSERT_SYNC,\n"
    edit(root, layout.PASS_MANAGER, sync, "")
    edit(root, layout.PASS_MANAGER, schedule, f"PassName::INSERT_SYNC, // ``` {MARKUP}\n{schedule}")
    commit(root, MARKUP)
    git(root, "remote", "add", "origin", "https://me:hunter2@gitlab.invalid/cann/pypto.git")
    folder = root.parent / "site"
    assert run(["site", "--repo", str(root), "--lang", "zh", "-o", str(folder)]) == 0
    return folder


@pytest.fixture(scope="session")
def checkout_report(checkout_site):
    """One report of that checkout as a page of its own, in English."""
    root, file = checkout_site.parent / "t", checkout_site.parent / "report.html"
    asked = ["analyze", "graph partition", "--repo", str(root), "--format", "html"]
    assert run([*asked, "-o", str(file)]) == 0
    return file


@pytest.fixture(scope="session")
def markup():
    return MARKUP
