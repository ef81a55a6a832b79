import pytest

from passflow.extract.prose.purposes import purpose_files, purposes_key, read_purposes
from passflow.model import Place, Text
from passflow.source.folder import FolderTree
from tests.helpers import toy_model, write

HEADER = "framework/src/passes/tile_graph_pass/fold.h"
LICENCE = "/**\n * Copyright (c) somebody. All rights are kept.\n */\n"


def read(tmp_path, above, name="FoldTwins", more=None):
    source = Place(HEADER, above.count("\n") + 1)
    model = toy_model(name, {name: {"class_name": name, "source": source}})
    files = {HEADER: f"{above}class {name} : public Pass {{}};\n"} | (more or {})
    tree = FolderTree(write(tmp_path, files))
    assert set(files) <= set(purpose_files(tree, model))
    return read_purposes(tree, model)[name]


def test_the_key_changes_with_a_sources_head_and_not_with_its_body(tmp_path):
    model = toy_model("Fold", {"Fold": {"class_name": "Fold", "source": Place(HEADER, 1)}})

    def key(brief, body, header=""):
        source = f"/// \\brief {brief}\n\n#include <map>\n{body}"
        files = {HEADER: f"class Fold {{}};{header}", HEADER.replace(".h", ".cpp"): source}
        return purposes_key(FolderTree(write(tmp_path, files)), model)

    assert key("Folds", "int a;") == key("Folds", "int b;")
    assert len({key("Folds", ""), key("Joins", ""), key("Folds", "", "\n")}) == 3


@pytest.mark.parametrize(
    ("above", "text", "line"),
    [
        ("// Folds equal\n// branches. It is quick.\n", Text("Folds equal branches."), 1),
        (
            "/*\n * FoldTwins:\n 折叠相同的分支\n * 规则：\n 1. 只看输入\n*/\n",
            Text("", "折叠相同的分支"),
            3,
        ),
        (
            "/*!\n * \\file fold.h\n * \\brief Folds equal branches\n */\n\n",
            Text("Folds equal branches"),
            3,
        ),
    ],
)
def test_a_comment_gives_one_line(tmp_path, above, text, line):
    (purpose,) = read(tmp_path, above)
    assert (purpose.text, purpose.source) == (text, Place(HEADER, line))


@pytest.mark.parametrize(
    "above",
    [
        LICENCE,
        LICENCE + "/*!\n * \\file fold.h\n * \\brief\n */\n",
        "// The FoldTwins pass\n",
        "// TODO: make this a lot quicker\n",
        "int limit; /* the most twins of one kind */\n",
        "// About something else entirely\n\n",
    ],
)
def test_what_is_no_purpose(tmp_path, above):
    assert read(tmp_path, above) == ()


def test_best_first_and_ours_last(tmp_path):
    docs = {
        ".agents/pass-notes/a.md": "## AutoCast\n\n### 2. 设计目标\n\n补上 `cast`。其余另见。\n",
        "docs/list.md": "| Pass | Purpose |\n|---|---|\n| `AutoCast` | Widens narrow types |\n",
    }
    above = "/// \\brief Implementation of casting rules\n\n#include <map>\n// Adds missing casts\n"
    purposes = read(tmp_path, above, "AutoCast", docs)
    assert [p.text.say("en") for p in purposes[:-1]] == [
        "Adds missing casts",
        "补上 cast。",
        "Widens narrow types",
        "Implementation of casting rules",
    ]
    assert purposes[1].source == Place(".agents/pass-notes/a.md", 5)
    assert purposes[-1].source is None and purposes[-1].text.en and purposes[-1].text.zh
