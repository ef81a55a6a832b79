"""A finding that is old or accepted must not hide a new one, nor mislead about it."""

import shutil

import passflow
from passflow.lint import Base, run_lint
from passflow.settings import Accepted, Settings
from passflow.wording import word
from passflow.workspace import Workspace
from tests.helpers import edit, toy_model, write
from tests.lint.trees import SCRIPT, break_sequence, lint, of_rule
from tests.renaming import rename_passes


def sequenced(order):
    return toy_model(order, {"A": {"sequence": ("A", "B", "C")}})


def broken(order, **options):
    return of_rule(
        run_lint(Workspace(passflow.open_sample()), sequenced(order), **options), "broken-sequence"
    )


def as_base(root, declared):
    tree = passflow.open_tree(root)
    return Base(Workspace(tree), passflow.load_model(tree, declared=declared))


def test_a_further_break_of_a_broken_sequence_is_new():
    base = Base(Workspace(passflow.open_sample()), sequenced("A X B C Y"))
    [found] = broken("A X B Y C", base=base)
    assert word(found.message, "en").startswith("C no longer directly follows B; as before, ")
    assert broken("Y A X B C", base=base) == []


def test_a_sequence_that_is_partly_mended_is_not_new():
    assert (
        broken("A B Y C X", base=Base(Workspace(passflow.open_sample()), sequenced("A X B Y C")))
        == []
    )


def test_an_accepted_sequence_comes_back_when_it_breaks_further():
    [old] = broken("A X B C Y")
    settings = Settings(accept=(Accepted(old.rule, "known", old.passes, old.source.file),))
    assert broken("A X B C Y", settings=settings) == []
    assert len(broken("A X B Y C", settings=settings)) == 1


def test_an_entry_is_to_be_renamed_with_its_pass(sample_copy):
    break_sequence(sample_copy)
    base = as_base(sample_copy, True)
    new = rename_passes(sample_copy, only={"GraphPartition"})["GraphPartition"]
    accepted = 'accept = [{rule = "broken-sequence", passes = ["GraphPartition"], reason = "x"}]'
    write(sample_copy, {"passflow.toml": accepted})
    [found] = lint(
        sample_copy, True, base=base._replace(workspace=Workspace(passflow.open_sample()))
    ).findings
    assert word(found.repairs[0].message, "en") == f"write {new} for GraphPartition in the entry"


def test_a_stale_list_points_at_its_new_fault(sample_copy, tmp_path):
    def leave_out(name):
        edit(sample_copy, SCRIPT, f'"{name}"', '"tensor_graph"')

    leave_out("RemoveRedundantOp")
    base = as_base(shutil.copytree(sample_copy, tmp_path / "base"), False)
    leave_out("InsertSync")
    [found] = of_rule(lint(sample_copy, base=base), "stale-pass-list")
    assert found.passes[0] == "InsertSync"
    assert word(found.related[0].label, "en") == "InsertSync runs here"
