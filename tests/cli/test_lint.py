import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from passflow.knowledge.layout import PASS_DEPENDENCY, PASS_MANAGER
from passflow.source import workers
from tests.helpers import commit, edit, git, write
from tests.lint.trees import SCRIPT, break_sequence, entry, move
from tests.renaming import rename_passes

ROOT = Path(__file__).parents[2]


@pytest.fixture
def new_since(cli, sample_copy):
    def call(base, *args):
        out = cli("lint", "--repo", sample_copy, "--base", base, "--format", "json", *args).out
        return [(found["rule"], found["passes"][0]) for found in json.loads(out)["findings"]]

    return call


def test_lint_refuses_to_fall_back_on_the_sample(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, out, err = cli("lint")
    assert (status, out) == (2, "")
    assert "not in a PyPTO checkout" in err


@pytest.mark.parametrize("args", [("--accept",), ("--base", "HEAD"), ("--reason", "why")])
def test_wrong_usage(cli, args):
    status, _, err = cli("lint", "--sample", *args)
    assert status == 2
    assert args[0] in err


def test_old_findings_stay_old_when_lines_shift_and_files_move(sample_copy, new_since):
    break_sequence(sample_copy)
    edit(sample_copy, SCRIPT, '"AutoCast": 0,', "")
    write(sample_copy, {"docs/old.md": "Pass_44_AddAlloc"})
    commit(sample_copy)
    for file in (PASS_MANAGER, PASS_DEPENDENCY):
        edit(sample_copy, file, "namespace", "\n\n// moved down\nnamespace")
    (sample_copy / "docs/old.md").rename(sample_copy / "docs/new.md")
    assert new_since("HEAD") == []
    write(sample_copy, {"docs/copy.md": "Pass_44_AddAlloc"})
    assert new_since("HEAD") == [("stale-pass-index", "AddAlloc")]


def test_old_findings_stay_old_when_a_pass_is_renamed(sample_copy, new_since):
    break_sequence(sample_copy)
    commit(sample_copy)
    rename_passes(sample_copy, only=["GraphPartition", "OoOSchedule"])
    assert new_since("HEAD") == []
    write(sample_copy, {"docs/left.md": "Then GraphPartition runs."})
    assert new_since("HEAD") == [("unknown-pass-name", "GraphPartition")]


def test_a_finding_is_new_when_it_grows_but_not_when_it_shrinks(sample_copy, new_since):
    edit(sample_copy, PASS_MANAGER, entry("INFER_DYN_SHAPE"), "")
    commit(sample_copy)
    edit(sample_copy, PASS_MANAGER, entry("PRE_GRAPH_PROCESS"), "")
    assert ("missing-prerequisite", "SubgraphToFunction") in new_since("HEAD", "--declared")
    commit(sample_copy)
    git(sample_copy, "checkout", "HEAD~", "--", ".")
    assert new_since("HEAD", "--declared") == []


def test_the_base_is_where_the_branch_began(sample_copy, new_since):
    break_sequence(sample_copy)
    commit(sample_copy)
    git(sample_copy, "checkout", "-b", "topic")
    move(sample_copy, "AUTO_CAST", after="EXPAND_FUNCTION")
    commit(sample_copy)
    git(sample_copy, "checkout", "main")
    move(sample_copy, "REMOVE_REDUNDANT_OP", after="ASSIGN_MEMORY_TYPE")
    commit(sample_copy)
    found = new_since("main", "--rev", "topic", "--declared")
    assert found == [("missing-prerequisite", "ExpandFunction")]
    assert git(sample_copy, "status", "--porcelain") == ""


def test_a_base_that_cannot_be_analysed_does_not_block_its_repair(cli, sample_copy):
    whole = (sample_copy / PASS_MANAGER).read_bytes()
    commit(write(sample_copy, {PASS_MANAGER: ""}))
    git(write(sample_copy, {PASS_MANAGER: whole}), "add", "--all")
    status, _, err = cli("lint", "--repo", sample_copy, "--hook", "--declared")
    assert status == 0
    assert "the base cannot be analysed" in err


def test_a_shallow_clone_is_told_what_to_fetch(cli, sample_copy, tmp_path):
    commit(sample_copy)
    git(sample_copy, "checkout", "-b", "topic")
    commit(sample_copy)
    clone = tmp_path / "clone"
    git(tmp_path, "clone", "--depth=1", sample_copy.as_uri(), str(clone))
    args = ("lint", "--repo", clone, "--base", "origin/main", "--declared")
    status, _, err = cli(*args)
    assert status == 2
    git(clone, *err.split("`")[1].split()[1:])
    assert cli(*args).status == 0


def test_the_fast_path_imports_nothing_heavy(sample_copy):
    break_sequence(sample_copy)
    command = [sys.executable, "-X", "importtime", "-m", "passflow", "lint", "--declared"]
    done = subprocess.run(command, cwd=sample_copy, capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 1
    assert "msgspec" in imported
    assert imported.isdisjoint({"networkx", "rich", "jinja2", "rapidfuzz", "numpy", "tomlkit"})


def test_the_hooks_under_the_real_pre_commit(sample_copy, tmp_path):
    hooks = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    local = [hook | {"language": "system", "args": ["--declared"]} for hook in hooks]
    config = yaml.safe_dump({"repos": [{"repo": "local", "hooks": local}]})
    write(sample_copy, {".pre-commit-config.yaml": config})
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = os.environ | {"PATH": path, "PRE_COMMIT_HOME": str(tmp_path / "home")}

    def blocks(*args):
        git(sample_copy, "add", "--all")
        command = [sys.executable, "-m", "pre_commit", "run", *args]
        done = subprocess.run(command, cwd=sample_copy, env=env, capture_output=True, text=True)
        assert "Analysed" in done.stdout, done.stdout + done.stderr
        return done.returncode != 0

    git(sample_copy, "init")
    assert not blocks("passflow")  # the first commit
    first = commit(sample_copy)
    break_sequence(sample_copy)
    assert blocks("passflow")
    second = commit(sample_copy)
    assert not blocks("passflow")  # the violation is old now
    assert blocks("passflow", "--from-ref", first, "--to-ref", second)
    assert blocks("passflow-all")


def test_the_action_hands_its_inputs_to_the_shell_as_data(sample_copy, tmp_path):
    steps = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"]
    assert not any("${{" in step.get("run", "") for step in steps)
    (tmp_path / "passflow").mkdir()
    (tmp_path / "passflow/bin").symlink_to(Path(sys.executable).parent)
    base = commit(sample_copy)
    break_sequence(sample_copy)
    inputs = {"PATH": ".", "BASE": base, "STRICT": "false", "LANG": "en", "SARIF_FILE": "a b.sarif"}
    given = {f"INPUT_{name}": value for name, value in inputs.items()}
    assert given.keys() <= steps[-1]["env"].keys()
    command = ["bash", "-eo", "pipefail", "-c", steps[-1]["run"]]
    env = os.environ | given | {"RUNNER_TEMP": str(tmp_path)}
    done = subprocess.run(command, cwd=sample_copy, env=env, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stdout.startswith(f"::error file={PASS_MANAGER},")
    sarif = json.loads((sample_copy / "a b.sarif").read_text())
    assert sarif["runs"][0]["results"][0]["ruleId"] == "broken-sequence"


@pytest.mark.parametrize("checkout", ["merge", "head"])
def test_the_action_does_not_blame_a_pull_request_for_its_target(sample_copy, tmp_path, checkout):
    script = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"][-1]["run"]
    (tmp_path / "passflow").mkdir()
    (tmp_path / "passflow/bin").symlink_to(Path(sys.executable).parent)
    stale = commit(sample_copy)
    topic = commit(write(sample_copy, {"notes.txt": "harmless"}))
    git(sample_copy, "checkout", "--detach", stale)
    break_sequence(sample_copy)
    target = commit(sample_copy)
    git(sample_copy, "merge", "--no-edit", topic)
    if checkout == "head":
        topic = git(sample_copy, "rev-parse", "HEAD")
        git(sample_copy, "update-ref", "refs/remotes/origin/main", target)
    inputs = {"PATH": ".", "BASE": stale, "STRICT": "false", "LANG": "en", "SARIF_FILE": ""}
    env = os.environ | {f"INPUT_{name}": value for name, value in inputs.items()}
    env |= {"PR_BASE": stale, "PR_HEAD": topic, "GITHUB_BASE_REF": "main"}
    env |= {"RUNNER_TEMP": str(tmp_path)}
    command = ["bash", "-eo", "pipefail", "-c", script]
    done = subprocess.run(command, cwd=sample_copy, env=env, capture_output=True, text=True)
    assert done.returncode == 0
    assert done.stdout.startswith(f"No findings new since {target[:9]}")


def test_a_worker_finds_in_the_base_what_this_process_would(cli, sample_copy, monkeypatch):
    break_sequence(sample_copy)
    commit(sample_copy)
    edit(sample_copy, PASS_MANAGER, "PassName::AUTO_CAST,", "")
    printed = []
    for cores in (1, 0):
        monkeypatch.setattr(workers, "spare_cores", lambda cores=cores: cores)
        printed.append(cli("lint", "--repo", sample_copy, "--base", "HEAD", "--format", "json").out)
    assert printed[0] == printed[1]
    result = json.loads(printed[0])
    assert result["preexisting"]
    rules = [found["rule"] for found in result["findings"]]
    assert rules == ["missing-prerequisite", "stale-pass-list", "dead-pass"]
