import pytest

from passflow.lookup.names import NameIndex
from passflow.model import Option, Place, State
from passflow.spelling import closest
from tests.helpers import toy_model

STATES = ("Operation::groupId_", "LogicalTensor::groupId", "Opcode::OP_FENCE", "Operation::fence")
OPTIONS = {"pass.twin_limit": "twinCap", "host.twin_limit": ""}
INDEX = NameIndex(
    toy_model(
        "CutGraph",
        {"CutGraph": {"class_name": "npu::Cutter"}},
        states={name: State(name, "field") for name in STATES},
        options={k: Option(k, "1", Place("c.json", 1), member) for k, member in OPTIONS.items()},
    )
)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("GetGroupId", STATES[:2]),
        ("op->group_id", STATES[:2]),
        ("Operation::GetGroupId", STATES[:1]),
        ("npu::LogicalTensor::groupId", STATES[1:2]),
        ("FENCE", STATES[2:3]),
        ("fence", STATES[3:]),
        ("__", ()),
    ],
)
def test_a_state_in_any_spelling(typed, meant):
    assert tuple(INDEX.states_named(typed)) == meant


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("host.twin_limit", ["host.twin_limit"]),
        ("KEY_TWIN_LIMIT", list(OPTIONS)),
        ("configs.twinCap", ["pass.twin_limit"]),
        ("KEY_", []),
    ],
)
def test_an_option_in_any_spelling(typed, meant):
    assert INDEX.options_named(typed) == meant


def test_a_pass_goes_by_its_class_too():
    assert INDEX.passes == {"cutgraph": "CutGraph", "cutter": "CutGraph"}


def test_a_guess_is_the_class_and_not_its_destructor():
    assert closest("Cuter", ["Cutter", "~Cutter"]) == "Cutter"
