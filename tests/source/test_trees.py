"""A folder and a revision, behind one interface."""

import pytest

from passflow import limits
from passflow.errors import PassflowError
from passflow.knowledge import layout
from passflow.source.folder import FolderTree
from passflow.source.locate import open_tree
from passflow.source.revision import RevisionTree
from tests.helpers import commit, git, write

FILES = {
    "a/x.h": "x",
    "a/子 目录/y.cpp": "y\r\n",
    "a0/z.h": "z",
    "a.h": "",
    layout.PASS_MANAGER: "m",
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    outside = write(tmp_path_factory.mktemp("outside"), {"other.h": "other"})
    root = write(tmp_path_factory.mktemp("tree"), FILES)
    (root / "a/file link.h").symlink_to(outside / "other.h")
    (root / "a/folder link").symlink_to(outside)
    (root / "a/loop").symlink_to(root / "a")
    commit(root)
    return root


@pytest.fixture(params=["folder", "revision"])
def tree(request, root):
    return FolderTree(root) if request.param == "folder" else RevisionTree(root, "HEAD")


def test_files_are_listed_and_read(tree):
    assert tree.files("a") == ["a/x.h", "a/子 目录/y.cpp"]
    assert tree.files("", (".h",)) == ["a.h", "a/x.h", "a0/z.h"]
    assert (tree.text("a/子 目录/y.cpp"), tree.read("a.h"), tree.files("nowhere")) == (
        "y\n",
        b"",
        [],
    )


@pytest.mark.parametrize(
    "path",
    ["a", "gone.h", "a/file link.h", "a/folder link/other.h", "a/../a.h", "/a.h", "a\0", "n" * 300],
    ids=lambda path: repr(path[:20]),
)
def test_only_plain_files_inside_the_tree_exist(tree, path):
    assert (tree.read(path), tree.digest(path)) == (None, None)


def test_a_digest_is_gits_blob_id(tree, root):
    assert tree.digest("a/x.h") == git(root, "rev-parse", "HEAD:a/x.h")
    assert tree.fingerprint(["a/x.h"]) != tree.fingerprint(["a/x.h", "gone.h"])


def test_a_file_past_the_limit_is_refused_and_others_are_still_read(tree, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 2)
    with pytest.raises(PassflowError, match="is larger than"):
        tree.read("a/子 目录/y.cpp")
    assert tree.read("a/x.h") == b"x"


def test_the_root_is_found_from_inside(root):
    assert open_tree(root / "a/子 目录").root == root.resolve()


@pytest.mark.parametrize(
    ("rev", "message"),
    [
        ("mian", "Did you mean 'main'"),
        ("--all", "unknown revision"),
        ("", "unknown"),
        ("main..HEAD", "is a range"),
    ],
)
def test_an_unknown_revision_is_refused(root, rev, message):
    with pytest.raises(PassflowError, match=message):
        open_tree(root, rev)


def test_a_revision_needs_git(root, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(PassflowError, match="needs git"):
        open_tree(root, "HEAD")


@pytest.mark.parametrize(
    ("files", "message"),
    [({"x": ""}, "not in a PyPTO checkout"), ({layout.NAMESAKE_MARKER: ""}, "hw-native-sys/pypto")],
)
def test_another_folder_is_refused(tmp_path, files, message):
    with pytest.raises(PassflowError, match=message):
        open_tree(write(tmp_path, files))


def test_a_sparse_checkout_is_read_from_git(tmp_path):
    commit(write(tmp_path, FILES))
    git(tmp_path, "sparse-checkout", "set", "a")
    with pytest.raises(PassflowError, match="--rev HEAD"):
        open_tree(tmp_path)
    assert open_tree(tmp_path, "HEAD").text(layout.PASS_MANAGER) == "m"
