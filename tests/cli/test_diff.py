import json

import pytest

from passflow.knowledge import layout
from tests.helpers import commit, edit, git

SCHEDULE, SYNC = "PassName::OOO_SCHEDULE,\n", "        PassName::INSERT_SYNC,\n"


@pytest.fixture
def repo(sample_copy, monkeypatch):
    """A checkout, as the current folder, whose second commit drops a prerequisite."""
    commit(sample_copy, "start")
    edit(sample_copy, layout.PASS_MANAGER, f"        {SCHEDULE}", "")
    edit(sample_copy, layout.CONFIG, "512", "64")
    commit(sample_copy, "drop")
    monkeypatch.chdir(sample_copy)
    return sample_copy


def test_text_gives_each_change_with_its_place(cli, repo):
    status, out, _ = cli("diff", "HEAD~", "HEAD")
    assert status == 0
    assert "New violations\n  InsertSync requires OoOSchedule" in out
    assert f"OoOSchedule is removed from PVC2_OOO ({layout.PASS_MANAGER}:75 in the old tree)" in out
    assert f"defaults to 64, was 512; read by GraphPartition ({layout.CONFIG}:3)" in out
    assert "runs 17 passes on DAV_3510 (was 18); 4 dump folders" in out
    assert cli("diff", "HEAD~..").out == out


def test_one_revision_is_compared_with_the_files_on_disk(cli, repo):
    assert "No change" in cli("diff", "HEAD").out
    edit(repo, layout.PASS_MANAGER, SYNC, SCHEDULE + SYNC)
    found = json.loads(cli("diff", "HEAD", "--declared", "--format", "json").out)
    assert (found["schema"], found["new"], found["declared_only"]) == (1, None, True)
    assert [(c["kind"], c["subject"]) for c in found["changes"]] == [("added", "OoOSchedule")]
    assert [f["rule"] for f in found["violations_mended"]] == ["missing-prerequisite"]


def test_three_dots_leave_out_what_happened_on_the_base(cli, repo):
    git(repo, "branch", "topic", "HEAD~")
    assert "No change" in cli("diff", "main...topic", "--declared").out
    assert "is added" in cli("diff", "main..topic", "--declared").out


def test_markdown_links_each_side_to_its_own_commit(cli, repo, tmp_path):
    git(repo, "remote", "add", "origin", "git@gitcode.com:cann/pypto.git")
    old, new = git(repo, "rev-parse", "HEAD~", "HEAD").split()
    file = tmp_path / "comment.md"
    assert cli("diff", old, new, "--format", "markdown", "--lang", "zh", "-o", file).status == 0
    text = file.read_text("utf-8")
    assert f"/blob/{old}/{layout.PASS_MANAGER}#L75" in text
    assert f"/blob/{new}/{layout.CONFIG}#L3" in text
    assert '"OoOSchedule<br>移除"]:::removed' in text.partition("```mermaid")[2]


def test_a_long_value_is_shown_only_where_it_differs(cli, repo):
    numbers = ", ".join(map(str, range(100, 130)))
    edit(repo, layout.CONFIG, "[]", f"[{numbers}, 1, 0]")
    commit(repo)
    edit(repo, layout.CONFIG, ", 1, 0]", ", 2, 0]")
    assert "defaults to …, 2, …, was …, 1, …" in cli("diff", "HEAD").out


def test_refusals(cli, repo, tmp_path, monkeypatch):
    assert "Did you mean 'main'?" in cli("diff", "mian").err
    git(repo, "checkout", "--orphan", "lone")
    commit(repo)
    assert "no common ancestor" in cli("diff", "main...lone").err
    monkeypatch.chdir(tmp_path)
    status, out, err = cli("diff", "HEAD")
    assert (status, out) == (2, "") and "not in a PyPTO checkout" in err


def test_a_shallow_clone_is_told_which_branch_to_fetch(cli, repo, tmp_path):
    git(repo, "clone", "--depth", "1", repo.as_uri(), str(tmp_path / "shallow"))
    status, _, err = cli("diff", "origin/release...HEAD", "--repo", tmp_path / "shallow")
    assert status == 2
    assert "git fetch --unshallow origin +refs/heads/release:refs/remotes/origin/release" in err
