import ast
import re
from pathlib import Path

import pytest

from passflow import extract
from passflow.knowledge.gaps import in_chinese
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


def phrases_of(source):
    """The literal phrases given to Unresolved or Unknown, directly or through `what`."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Call(func=ast.Name("Unresolved" | "Unknown"), args=[said, *_]):
                pass
            case ast.Assign(targets=[ast.Name("what")], value=said):
                pass
            case _:
                continue
        if isinstance(said, ast.Constant):
            yield said.value
        elif isinstance(said, ast.JoinedStr):
            yield "".join(p.value if isinstance(p, ast.Constant) else "X" for p in said.values)


def test_every_phrase_of_the_declared_extraction_has_its_chinese():
    files = sorted((Path(extract.__file__).parent / "declared").glob("*.py"))
    phrases = [what for file in files for what in phrases_of(file.read_text("utf-8"))]
    # These start with a subject that is built beforehand.
    whole = [re.sub(r"^X(?=:|, which its| depend)", "the architectures of X", p) for p in phrases]
    assert len(whole) > 30
    assert [what for what in whole if " " in what and in_chinese(what) == what] == []
