import pytest

from passflow.model import Place, Unresolved
from passflow.render.phrases import Phrases


@pytest.mark.parametrize(
    ("lang", "what", "said"),
    [
        ("en", "the call `Extra(*p)`", "the call `Extra(*p)` (`a.cpp:3`)"),
        ("zh", "the call `a has no b`", "调用 `a has no b`（`a.cpp:3`）"),
        ("zh", "the constructor of A: the macro M", "A 的构造函数：宏 M（`a.cpp:3`）"),
        ("zh", "`a + b`", "`a + b`（`a.cpp:3`）"),
    ],
)
def test_a_gap_is_said_in_the_readers_language_with_its_code_as_code(lang, what, said):
    assert Phrases(lang).unresolved(Unresolved(what, Place("a.cpp", 3))) == said
