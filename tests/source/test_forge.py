import pytest

from passflow.errors import PassflowError
from passflow.knowledge import layout
from passflow.model import Place
from passflow.source.forge import Forge, find_forge, linker, web_address
from passflow.source.locate import open_sample, open_tree
from tests.helpers import commit, edit, git


@pytest.mark.parametrize(
    ("remote", "page"),
    [
        ("https://gitcode.com/cann/pypto.git", "https://gitcode.com/cann/pypto"),
        ("https://me:hunter2@github.com/a/b.git?token=x#y", "https://github.com/a/b"),
        ("https://me:p@ss@gitee.com/a/b/", "https://gitee.com/a/b"),
        ("git@gitlab.com:group/sub/b.git", "https://gitlab.com/group/sub/b"),
        ("ssh://git@ssh.github.com:443/a/b.git", "https://github.com/a/b"),
        ("http://gitlab.example:8080/a/(b)", "http://gitlab.example:8080/a/%28b%29"),
        ("https://me:12/34@github.com/a/b", None),
        ("git@github.com-work:a/b.git", "https://github.com/a/b"),
        ("gitcode.com_me:a/b.git", "https://gitcode.com/a/b"),
        ("git@work.github.com:a/b.git", "https://github.com/a/b"),
        ("github-work:a/b.git", "https://github.com/a/b"),
        ("git@gitlab.my-firm.example-2:a/b", "https://gitlab.my-firm.example/a/b"),
        ("git@gitlab-work:a/b.git", None),
        ("/srv/mirror/pypto", None),
        ("file:///srv/pypto", None),
        ("javascript://github.com/a", None),
    ],
)
def test_web_address(remote, page):
    assert web_address(remote) == page


def test_each_forge_has_its_own_paths():
    place = Place("a b/c.cpp", 7)
    assert (
        Forge("https://gitcode.com/a/b").line("f0", place).endswith("/a/b/blob/f0/a%20b/c.cpp#L7")
    )
    assert Forge("https://gitlab.com/a/b").commit("f0") == "https://gitlab.com/a/b/-/commit/f0"
    assert Forge("https://github.com/a/b").line("f0", Place("n.md", 2)).endswith("?plain=1#L2")


def test_configuration_beats_the_remote_and_an_unknown_host_is_no_forge(sample_copy):
    commit(sample_copy)
    tree = open_tree(sample_copy)
    git(sample_copy, "remote", "add", "origin", "https://code.example/a/b.git")
    assert find_forge(tree) is None
    git(sample_copy, "remote", "add", "upstream", "https://u:secret@gitcode.com/cann/pypto.git")
    assert find_forge(tree) == Forge("https://gitcode.com/cann/pypto")
    assert find_forge(tree, "https://code.example/a/b") == Forge("https://code.example/a/b")
    assert find_forge(open_sample()) is None
    with pytest.raises(PassflowError, match="'forge'"):
        find_forge(tree, "nowhere")


@pytest.mark.parametrize("rev", [None, "HEAD"])
def test_a_tree_in_a_subfolder_of_its_repository(sample_copy, rev):
    head = commit(sample_copy.parent)
    git(sample_copy, "remote", "add", "origin", "git@gitee.com:a/b.git")
    tree = open_tree(sample_copy, rev)
    link = linker(tree, find_forge(tree))(Place(layout.CONFIG, 3))
    assert link == f"https://gitee.com/a/b/blob/{head}/tree/{layout.CONFIG}#L3"


def test_an_edited_file_gets_no_link(sample_copy):
    head = commit(sample_copy)
    edit(sample_copy, layout.PASS_MANAGER, "namespace", "\nnamespace")
    link = linker(open_tree(sample_copy), Forge("https://gitee.com/a/b"))
    assert link(Place(layout.PASS_MANAGER, 3)) is None
    assert link(Place("missing.h", 3)) is None
    assert link(Place(layout.CONFIG, 3)) == f"https://gitee.com/a/b/blob/{head}/{layout.CONFIG}#L3"
