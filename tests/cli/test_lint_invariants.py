import json

import pytest

from passflow.knowledge.layout import PASSES
from tests.helpers import commit, edit, write

CAST = f"{PASSES}/tensor_graph_pass/auto_cast.cpp"
ADD = "function.AddOperation(Opcode::OP_CAST, {narrow}, {wide});"
OTHER = "function.AddOperation(Opcode::OP_VIEW, {narrow}, {wide});"
INVARIANT = """\
[[invariant]]
when = ["new Operation"]
also = ["eventId"]
passes = ["AutoCast"]
reason = "It was a bug once."
"""


@pytest.fixture
def root(sample_copy):
    return write(sample_copy, {"passflow.toml": INVARIANT})


@pytest.fixture
def broken(cli, root):
    """The exit status, and the severity and the line's text of each finding."""

    def call(*args):
        status, out, _ = cli("lint", "--repo", root, "--format", "json", *args)
        found = [f for f in json.loads(out)["findings"] if f["severity"] != "note"]
        return status, [(f["severity"], f["excerpt"]["text"].strip()) for f in found]

    return call


@pytest.mark.parametrize(
    ("lang", "said"),
    [("en", "creates a new Operation without eventId"), ("zh", "新建了 Operation，但缺少 eventId")],
)
def test_a_finding_has_its_line_and_the_reason(cli, root, lang, said):
    status, out, _ = cli("lint", "--repo", root, "--lang", lang)
    assert status == 0
    assert all(part in out for part in (said, f"{CAST}:20", "It was a bug once."))


def test_only_a_new_line_is_new(root, broken):
    commit(root)
    edit(root, CAST, ADD, f"\n\n{ADD}".replace("{wide}", "{ wide }, {}"))
    assert broken("--base", "HEAD") == (0, [])
    edit(root, CAST, "auto wide =", f"{OTHER}\nauto wide =")
    assert broken("--base", "HEAD") == (0, [("warning", OTHER)])


def test_a_line_that_moves_into_a_helper_stays_old(root, broken):
    commit(root)
    edit(root, CAST, ADD, "Widen(function, narrow, wide);")
    helper = (
        "static void Widen(Function& f, LogicalTensorPtr a, LogicalTensorPtr b)\n"
        "{ f.AddOperation(Opcode::OP_CAST, {a}, {b}); }\nStatus AutoCast::"
    )
    edit(root, CAST, "Status AutoCast::", helper)
    assert len(broken()[1]) == 1
    assert broken("--base", "HEAD") == (0, [])


def test_taking_the_write_away_is_new(root, broken):
    edit(root, CAST, ADD, ADD.replace(";", ".SetAttribute(OpAttributeKey::eventId, 1);"))
    commit(root)
    assert broken() == (0, [])
    edit(root, CAST, ".SetAttribute(OpAttributeKey::eventId, 1)", "")
    assert broken("--base", "HEAD") == (0, [("warning", ADD)])


@pytest.mark.parametrize("level", ['severity = "error"', '[severity]\nbroken-invariant = "error"'])
@pytest.mark.parametrize("args", [(), ("--declared",)])
def test_an_error_fails_the_run_even_on_the_fast_path(root, broken, level, args):
    write(root, {"passflow.toml": INVARIANT + level})
    assert broken(*args) == (1, [("error", ADD)])


def test_the_fast_path_says_what_it_leaves_out(cli, root):
    accepted = '[[accept]]\nrule = "broken-invariant"\nreason = "old"'
    write(root, {"passflow.toml": INVARIANT + accepted})
    status, out, err = cli("lint", "--repo", root, "--declared")
    assert (status, "unused-accept" in out) == (0, False)
    assert "1 invariant was not checked" in err


def test_an_accepted_line_covers_no_other(cli, root, broken):
    cli("lint", "--repo", root, "--accept")
    assert broken() == (0, [])
    edit(root, CAST, ADD, f"{OTHER}\n{ADD}")
    assert broken() == (0, [("warning", OTHER)])


def test_config_stands_in_for_the_trees_file(cli, root, broken, tmp_path):
    write(root, {"passflow.toml": "not toml"})
    loose = INVARIANT.replace('["new Operation"]', '"New  Operation"')
    file = write(tmp_path, {"team.toml": loose}) / "team.toml"
    assert broken("--config", file) == (0, [("warning", ADD)])
    cli("lint", "--repo", root, "--config", file, "--accept")
    assert broken("--config", file) == (0, [])
    assert (root / "passflow.toml").read_text() == "not toml"


@pytest.mark.parametrize(
    ("text", "said"), [(None, "pyproject.toml"), ("[project]", "no [tool.passflow]")]
)
def test_a_config_without_settings_is_an_error(cli, tmp_path, text, said):
    write(tmp_path, {"pyproject.toml": text} if text else {})
    status, _, err = cli("lint", "--sample", "--config", tmp_path / "pyproject.toml")
    assert (status, said in err) == (2, True)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("eventId", "evntId", "Did you mean 'eventId'?"),
        ("AutoCast", "AutoCats", "invariant 1: unknown pass 'AutoCats'. Did you mean 'AutoCast'?"),
        ("also", "alos", "Did you mean 'also'?"),
        ('["eventId"]', "[]", "`also` is empty"),
        ('["eventId"]', "1", 'Write also = ["Name"]'),
        ("[[invariant]]", "[invariant]", "under [[invariant]]"),
        ("reason =", 'severity = "eror"\nreason =', "Did you mean 'error'?"),
    ],
)
def test_a_mistake_in_an_invariant_stops_the_run(cli, root, old, new, said):
    write(root, {"passflow.toml": INVARIANT.replace(old, new)})
    status, _, err = cli("lint", "--repo", root)
    assert status == 2
    assert said in " ".join(err.split())
