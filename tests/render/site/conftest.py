import json
import os
import shutil

import pytest

import passflow
from passflow.cli.app import run
from passflow.knowledge import layout
from tests.helpers import commit, edit, git, write

# Markup of every kind that a page is made of. It must reach the reader as these characters.
MARKUP = '</title><img src=x> [a](b.md) ![c](d.png) {: onclick="e" } `f` | *g* {{ 7 }} </div> &lt;'

_QUIET = (
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)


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
def markup():
    return MARKUP


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    if program is None:
        if os.environ.get("PASSFLOW_REQUIRE_BROWSER"):
            pytest.fail("PASSFLOW_REQUIRE_BROWSER is set, but there is no chromium on PATH")
        pytest.skip("no chromium on PATH, so the site is not tested in a browser")

    from playwright.sync_api import sync_playwright

    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    with sync_playwright() as playwright:
        flags = [*_QUIET, *(["--no-sandbox"] if is_root else [])]
        yield playwright.chromium.launch(executable_path=program, args=flags)
