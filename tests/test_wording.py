import ast
from pathlib import Path
from string import Formatter

import msgspec
import pytest

import passflow
from passflow.lint.rule import abridged
from passflow.model import Message, Place, Text, listed, message
from passflow.render.document import document
from passflow.resources import data_folder
from passflow.wording import phrase, word, wording

FOLDER = data_folder("report_templates") / "wording"
CATALOGUES = sorted({path.name.partition(".")[0] for path in FOLDER.glob("*.toml")})


def holes(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


def arguments(phrases):
    return {key: holes(text) for key, text in phrases.items() if not key.endswith("_one")}


def written_messages():
    """Each `message("id", name=...)` of the package: (where, id, argument names)."""
    for path in Path(passflow.__file__).parent.rglob("*.py"):
        for call in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(call, ast.Call) and getattr(call.func, "id", "") == "message":
                names = {keyword.arg for keyword in call.keywords}
                if isinstance(call.args[0], ast.Constant) and None not in names:
                    yield f"{path.name}:{call.lineno}", call.args[0].value, names


@pytest.mark.parametrize("catalogue", CATALOGUES)
def test_both_languages_have_the_same_ids_and_arguments(catalogue):
    assert arguments(wording("en", catalogue)) == arguments(wording("zh", catalogue))


def test_every_message_has_a_phrase_and_fills_it():
    for where, id, names in written_messages():
        assert holes(phrase(id, "en")) <= names, where


@pytest.mark.parametrize(
    ("names", "english", "chinese"),
    [
        ("A", "A", "A"),
        ("ABA", "A and B", "A、B"),
        ("ABC", "A, B and C", "A、B、C"),
        ("ABCD", "A, B and 2 more", "A、B，另有 2 个"),
    ],
)
def test_lists(names, english, chinese):
    said = listed(names, most=3)
    assert (word(said, "en"), word(said, "zh")) == (english, chinese)


def test_an_argument_stays_text():
    assert word(listed(["{n}", Place("a.cpp", 3)]), "en") == "{n} and a.cpp:3"


def test_a_message_survives_the_cache_and_is_worded_in_a_document():
    said = message("common.list.more", items=Text("one", "一"), n=2)
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(said), type=Message) == said
    assert document({"why": [said]}, "zh") == {"why": ["一，另有 2 个"]}


def test_no_space_follows_a_full_width_bracket():
    def said(states):
        about = {"reader": "A", "states": abridged(states, 3), "maker": "B"}
        return word(message("lint.read-before-write.early", **about), "zh")

    assert "（另有 3 个）" in said("vwxyz") and "） " not in said("vwxyz")
    assert " x " in said("x")
