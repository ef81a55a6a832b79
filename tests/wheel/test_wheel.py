"""Against the real compiler: `make test-wheel PYPTO_PYTHON=... PYPTO_REPO=...`.

PYPTO_PYTHON is a Python with the pypto 0.2.0 wheel, and PYPTO_REPO a clone with the tag r0.2.0.
"""

import json
import os
from pathlib import Path

import pytest

PYTHON, REPO = (os.environ.get(name, "") for name in ("PYPTO_PYTHON", "PYPTO_REPO"))
KERNEL = (os.path.abspath(PYTHON), Path(__file__).with_name("kernel.py").absolute())
TREE = ("--repo", os.path.abspath(REPO), "--rev", "r0.2.0", "--format", "json")

pytestmark = pytest.mark.skipif(not (PYTHON and REPO), reason="set PYPTO_PYTHON and PYPTO_REPO")


@pytest.fixture
def ask(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))  # PyPTO writes there too

    def call(command, *words):
        status, out, err = cli(command, *TREE, *words)
        assert "warning" not in err
        return status, json.loads(out)

    return call


def test_without_add_alloc_the_scheduler_refuses_and_its_tensor_is_traced(ask):
    status, found = ask("record", "--disable", "AddAlloc", "--", *KERNEL)

    (failure,), (trace,) = found["failures"], found["traces"]
    assert (status, failure["name"], failure["causes"][0]["missing"]) == (
        1,
        "OoOSchedule",
        "AddAlloc",
    )
    assert f"magic: {trace['last']['id']}," in failure["errors"][0]
    assert "AssignMemoryType" in [step["name"] for step in trace["steps"]]


def test_a_crash_names_its_pass(ask):
    status, found = ask("record", "--no-dumps", "--disable", "GraphPartition", "--", *KERNEL)

    assert (status, found["record"]["exit"]["signal"]) == (1, "SIGSEGV")
    assert found["failures"][0]["causes"][0]["missing"] == "GraphPartition"


def test_two_runs_part_at_the_disabled_pass_and_not_at_their_numbering(ask):
    assert ask("record", "-o", "plain", "--", *KERNEL)[0] == 0
    ask("record", "-o", "renumbered", "--", *KERNEL, "--renumber")
    ask("record", "-o", "changed", "--disable", "SrcDstBufferMerge", "--", *KERNEL, "--renumber")

    assert ask("verify", "--run", "renumbered", "--against", "plain")[1]["same"]
    assert (
        ask("verify", "--run", "changed", "--against", "plain")[1]["first"] == "SrcDstBufferMerge"
    )


def test_bisect_finds_the_pass_that_shares_buffers(ask):
    status, found = ask("bisect", "--", *KERNEL, "--no-shared-buffers")

    assert (status, found["passes"], len(found["trials"]) <= 12) == (0, ["SrcDstBufferMerge"], True)
