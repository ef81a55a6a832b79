import pytest

from passflow.model import Place, Unresolved, message
from passflow.render.phrases import Phrases

RULE = message("declared.gap.rule_depends", name="A", when="*p")


@pytest.mark.parametrize(
    ("lang", "what", "said"),
    [
        ("en", RULE, "the rule of A depends on `*p` (`a.cpp:3`)"),
        ("zh", RULE, "A 的依赖规则取决于 `*p`（`a.cpp:3`）"),
        ("zh", "`a + b`", "`a + b`（`a.cpp:3`）"),
    ],
)
def test_a_gap_is_said_in_the_readers_language_with_its_code_as_code(lang, what, said):
    assert Phrases(lang).unresolved(Unresolved(what, Place("a.cpp", 3))) == said
