import pytest

from passflow.model import Place
from passflow.source.changes import edited_lines, line_mover
from passflow.source.folder import FolderTree
from tests.helpers import write


@pytest.mark.parametrize(
    ("old", "new", "written", "cuts"),
    [
        ("a b c", "a b c", [], []),
        ("a b c", "a x c", [2], []),
        ("a b c", "a c", [], [2]),
        ("a b c", "a b", [], [3]),
        ("a b c", "x a b c y", [1, 5], []),
        ("a a", "a a a", [3], []),
        ("", "a", [1], []),
        ("a b c d", "a  c x d", [4], [3]),
    ],
)
def test_edited_lines(old, new, written, cuts):
    assert edited_lines(old.replace(" ", "\n"), new.replace(" ", "\n")) == (written, cuts)


def test_a_line_is_followed_unless_it_was_edited(tmp_path):
    old = FolderTree(write(tmp_path / "old", {"f": "a\nb\nc\n", "gone": "a\n"}))
    new = FolderTree(write(tmp_path / "new", {"f": "x\n\n  a\ny\nc\n"}))
    moved = line_mover(old, new)
    assert [moved(Place("f", line)) for line in (1, 2, 3)] == [Place("f", 3), None, Place("f", 5)]
    assert moved(Place("gone", 1)) is None
