"""The Python names that the manual offers keep their signatures and fields."""

import inspect
import pickle

import pytest

import passflow
from passflow import reference
from passflow.knowledge import layout
from tests.helpers import commit, edit

PARAMETERS = {
    passflow.open_tree: "path rev",
    passflow.open_sample: "",
    passflow.load_model: "tree declared cache progress meanwhile",
    passflow.effective_order: "model strategy arch stage",
    reference.verify_passes: "model passes arch cache kernels stage",
}


def test_the_names():
    assert set(passflow.__all__) >= {"Model", "PassflowError", "Tree"}
    assert all(getattr(passflow, name) for name in passflow.__all__)
    with pytest.raises(AttributeError):
        passflow.nothing  # noqa: B018


@pytest.mark.parametrize("function", PARAMETERS)
def test_the_parameters(function):
    names = PARAMETERS[function].split()
    assert list(inspect.signature(function).parameters)[: len(names)] == names


def test_the_fields():
    model = passflow.load_model(passflow.open_sample())
    found = model.passes["GraphPartition"]
    result = reference.verify_passes(model, ["InsertSync"], arch=None, cache=None)
    for fact, names in (
        (
            model,
            "arches declared_only default_strategy default_strategy_source enumerators "
            "options overrides pass_defaults passes stage_stops states strategies unresolved",
        ),
        (
            found,
            "accesses arches arches_source calls checks class_name embeds entry_point files "
            "own_name purposes registered registered_at requires requires_source sequence "
            "sequence_source source stage steps unresolved",
        ),
        (found.source, "file line"),
        (
            found.accesses[0],
            "chain effect guarded in_check incidental kind mode sites source state",
        ),
        (found.steps[0], "function source"),
        (found.purposes[0], "source text"),
        (model.strategies["PVC2_OOO"], "entries source unresolved"),
        (model.strategies["PVC2_OOO"].entries[0], "condition identifier name source"),
        (
            next(iter(model.options.values())),
            "default description description_source key member member_source python source states",
        ),
        (next(iter(model.states.values())), "front_end initial key kind name nested source"),
        (
            passflow.effective_order(model, "PVC2_OOO", "DAV_3510")[0],
            "condition disabled dump_folder identifier index name source strategy",
        ),
        (result, "blind effects experiments not_modelled notice outcome runs trouble"),
        (result.runs[0], "arches dearer failed_in figures kernel outcome why"),
        (
            result.experiments[0],
            "also_breaks arches change changes consumer declared failed_in indirect kernel "
            "kinds outcome producer why",
        ),
    ):
        assert [name for name in names.split() if not hasattr(fact, name)] == []
    why = result.experiments[0].why
    assert why.en.isascii() and why.say("zh") == why.zh != why.en
    assert "reference pipeline" in result.notice.en


def test_gaps_and_progress_are_english(sample_copy):
    edit(sample_copy, layout.PASS_MANAGER, "PassName::AUTO_CAST,", "Pick(),")
    (sample_copy / layout.PASSES / "tensor_graph_pass/expand_function.cpp").unlink()
    tasks = set()
    tree = passflow.open_tree(sample_copy)
    model = passflow.load_model(tree, progress=lambda task, *_: tasks.add(task))
    assert "Pick" in model.strategies[model.default_strategy].unresolved[0].what
    assert "RunOnFunction" in model.passes["ExpandFunction"].unresolved[0].what
    assert tasks and all(isinstance(task, str) for task in tasks)


def test_a_tree(sample_copy):
    head = commit(sample_copy)
    tree = passflow.open_tree(str(sample_copy), rev="HEAD")
    assert isinstance(tree, passflow.Tree)
    assert (tree.root, tree.commit, tree.is_sample) == (sample_copy, head, False)
    assert tree.describe() == f"{sample_copy} at {head[:9]}"


def test_an_error_reads_as_english(tmp_path):
    with pytest.raises(passflow.PassflowError) as caught:
        passflow.open_tree(tmp_path / "gone")
    said = f"{tmp_path}/gone does not exist. Give the path of a PyPTO checkout."
    assert (str(caught.value), caught.value.args) == (said, (said,))
    assert str(pickle.loads(pickle.dumps(caught.value))) == said


def test_a_caller_may_raise_the_error_with_its_own_text():
    assert str(passflow.PassflowError("my {own} `text`")) == "my {own} `text`"
    assert str(passflow.PassflowError()) == ""
