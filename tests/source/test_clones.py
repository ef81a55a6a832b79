"""git's index, sparse checkouts and partial clones."""

import json
import shutil

import pytest

from passflow.errors import PassflowError
from passflow.knowledge import layout
from passflow.source.locate import open_staged, open_tree
from tests.helpers import commit, edit, git, write

AUTO_CAST = f"{layout.PASSES}/tensor_graph_pass/auto_cast.cpp"


def test_the_staged_tree_is_what_the_commit_will_hold(sample_copy):
    commit(sample_copy)
    write(sample_copy, {"a.txt": "staged", "empty.txt": "", "untracked.h": "", "later.h": "x"})
    git(sample_copy, "add", "a.txt", "empty.txt")
    git(sample_copy, "add", "--intent-to-add", "later.h")
    git(sample_copy, "rm", "--cached", AUTO_CAST)
    write(sample_copy, {"a.txt": "on disk"})
    staged = open_staged(sample_copy / "docs")
    assert (staged.text("a.txt"), staged.commit, staged.on_disk) == ("staged", None, False)
    git(sample_copy, "commit", "--message", "next")
    committed = open_tree(sample_copy, "HEAD")
    assert staged.fingerprint(staged.files()) == committed.fingerprint(committed.files())


def test_the_index_that_git_names_is_read_unless_it_is_foreign(sample_copy, tmp_path, monkeypatch):
    commit(sample_copy)
    commit(write(tmp_path / "other", {"b.txt": ""}))
    shutil.copy(sample_copy / ".git/index", sample_copy / ".git/next-index")
    monkeypatch.chdir(sample_copy / "docs")
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/next-index")
    git(write(sample_copy, {"a.txt": "next"}), "add", "a.txt")
    assert open_staged().text("a.txt") == "next"
    monkeypatch.setenv("GIT_INDEX_FILE", str(tmp_path / "other/.git/index"))
    assert open_staged().files() == open_tree(".", "HEAD").files()


def test_an_index_with_a_conflict_is_refused(sample_copy):
    first = commit(sample_copy)
    ours = commit(write(sample_copy, {AUTO_CAST: "ours"}))
    theirs = commit(write(sample_copy, {AUTO_CAST: "theirs"}))
    git(sample_copy, "checkout", ours)
    git(sample_copy, "read-tree", "-m", first, ours, theirs)
    with pytest.raises(PassflowError, match=r"auto_cast\.cpp has a merge conflict"):
        open_staged(sample_copy)


@pytest.mark.parametrize(
    "command",
    [
        ("what-if", "--drop", "InferDynShape"),
        ("diff", "HEAD"),
        ("lint",),
        ("explain", "AutoCast"),
        ("analyze", "graph partition"),
        ("verify",),
        ("export",),
    ],
)
def test_a_sparse_checkout_without_the_ir_says_what_to_add(cli, sample_copy, command):
    commit(sample_copy)
    git(sample_copy, "sparse-checkout", "set", layout.PASSES, f"{layout.INTERFACE}/tensor")
    result = cli(*command, "--repo", sample_copy)
    assert (result.status, result.out) == (2, "")
    assert f"`git sparse-checkout add {layout.INTERFACE}`" in result.err


@pytest.mark.parametrize(
    ("folders", "flags"),
    [((layout.PASSES,), ("--declared",)), ((layout.PASSES, layout.INTERFACE), ())],
)
def test_other_files_that_are_left_out_count_as_unchanged(cli, sample_copy, folders, flags):
    commit(sample_copy)
    edit(sample_copy, layout.PASS_MANAGER, "PassName::AUTO_CAST,", "")
    whole = cli("export", "--repo", sample_copy, *flags)
    git(sample_copy, "sparse-checkout", "set", *folders)
    assert not (sample_copy / layout.PLATFORM).exists()
    assert cli("export", "--repo", sample_copy, "--no-cache", *flags) == whole


@pytest.fixture
def partial_clone(sample_copy, tmp_path):
    """Clones a history whose last commit drops a pass and touches every pass's file."""
    # A file that this process has parsed before is not read again.
    edit(sample_copy, layout.PASS_MANAGER, "namespace", f"/* {tmp_path} */ namespace")
    commit(sample_copy)
    edit(sample_copy, layout.PASS_MANAGER, "PassName::AUTO_CAST,", "")
    for path in (sample_copy / layout.PASSES).rglob("*.cpp"):
        path.write_bytes(path.read_bytes() + b"// touched\n")
    commit(sample_copy)
    git(sample_copy, "config", "uploadpack.allowFilter", "true")

    def clone(without="blob:none"):
        git(tmp_path, "clone", f"--filter={without}", sample_copy.as_uri(), "clone")
        return tmp_path / "clone"

    return clone


def packs(clone):
    return len(list(clone.glob(".git/objects/pack/*.pack")))


@pytest.mark.parametrize(("without", "fetches"), [("blob:none", 1), ("tree:0", 2)])
def test_a_partial_clone_fetches_once_and_says_so(
    cli, partial_clone, sample_copy, without, fetches
):
    clone = partial_clone(without)
    before = packs(clone)
    lint = ("lint", "--base", "HEAD~", "--no-cache", "--format", "json", "--repo")
    result = cli(*lint, clone)
    assert packs(clone) - before == result.err.count("note: this partial clone lacks") == fetches
    assert result.status == 1
    assert json.loads(result.out) == json.loads(cli(*lint, sample_copy).out)
    assert "partial" not in cli(*lint, clone).err


def test_a_fetch_can_be_forbidden_or_fail(cli, partial_clone, sample_copy, monkeypatch):
    clone = partial_clone()
    before = packs(clone)
    monkeypatch.setenv("GIT_NO_LAZY_FETCH", "1")
    result = cli("order", "--rev", "HEAD~", "--no-cache", "--repo", clone)
    assert (result.status, packs(clone)) == (2, before)
    assert "GIT_NO_LAZY_FETCH forbids" in result.err
    monkeypatch.delenv("GIT_NO_LAZY_FETCH")
    shutil.rmtree(sample_copy)
    result = cli("order", "--rev", "HEAD~", "--no-cache", "--repo", clone)
    assert result.status == 2
    assert "fetching them from origin failed" in result.err


def test_the_history_is_not_fetched(cli, partial_clone, tmp_path):
    clone = partial_clone()
    before = packs(clone)
    result = cli("site", "--declared", "--markdown", "--repo", clone, "-o", tmp_path / "site")
    assert (result.status, packs(clone)) == (0, before)
    assert "the history is left out" in result.err
