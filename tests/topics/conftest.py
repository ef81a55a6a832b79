"""A small tree whose passes have names that passflow has never heard of."""

import pytest

from passflow.model import Access, Option, Place, Purpose, State, Text
from passflow.source.folder import FolderTree
from passflow.topics import select_passes
from passflow.workspace import Workspace
from tests.helpers import toy_model, write

FOLDER = "framework/src/passes/tile_graph_pass"
STEMS = {
    "CutGraph": "cutter",
    "JoinTwins": "join_twins",
    "HoistInvariant": "hoist_invariant",
    "PlaceBarrier": "place_barrier",
    "PlanStorage": "plan_storage",
    "Shelved": "shelved",
}
FILES = {
    "cutter.cpp": '#include "greedy_cutter.h"\nvoid CutGraph::Run() {}\n',
    "greedy_cutter.h": "class GreedyCutter {};\n",
    "join_twins.cpp": "// GhostHelper used to do this.\nvoid JoinTwins::Run() {}\n",
    "plan_storage.cpp": (
        "void PlanStorage::Run() {\n"
        '    LOG("Buffer [%d] of %zu bytes does not fit "\n'
        '        "into the %s pool!", id, size, name);\n'
        "}\n"
    ),
}


def place(name, line=1):
    return Place(f"{FOLDER}/{STEMS[name]}.h", line)


def touch(name, state, kind, mode, effect):
    return Access(state, kind, mode, effect, place(name, 7))


def said(name, en="", zh=""):
    return (Purpose(Text(en, zh), place(name, 3)),)


@pytest.fixture
def root(tmp_path):
    headers = {f"{stem}.h": f"class {name} {{}};\n" for name, stem in STEMS.items()}
    return write(tmp_path / "tree", {f"{FOLDER}/{k}": v for k, v in (headers | FILES).items()})


@pytest.fixture
def model():
    limit = "ParamConfigs::twinLimit"
    facts = {
        "CutGraph": {
            "purposes": said("CutGraph", "Partitions the graph into subgraphs."),
            "accesses": (
                touch("CutGraph", "Operation::groupId_", "field", "write", "originate"),
                touch("CutGraph", limit, "config", "write", "originate"),
                touch("CutGraph", "twin_limit", "config", "read", "use"),
            ),
        },
        "JoinTwins": {
            "purposes": said("JoinTwins", zh="合并结构相同的子图。"),
            "requires": ("CutGraph",),
            "accesses": (
                touch("JoinTwins", limit, "config", "read", "use"),
                touch("JoinTwins", "Operation::groupId_", "field", "read", "use"),
            ),
        },
        "PlaceBarrier": {
            "accesses": (
                touch("PlaceBarrier", "Opcode::OP_FENCE", "opcode", "write", "originate"),
                touch("PlaceBarrier", "Operation::groupId_", "field", "write", "copy"),
            ),
        },
        "PlanStorage": {
            "purposes": said("PlanStorage", "Lets dynamic tensors reuse memory."),
            "accesses": (touch("PlanStorage", "Opcode::OP_FENCE", "opcode", "read", "test"),),
        },
        "Shelved": {"registered": False},
    }
    config = Place("config.json", 2)
    return toy_model(
        "CutGraph JoinTwins HoistInvariant PlaceBarrier PlanStorage",
        {n: {"source": place(n), "class_name": n} | facts.get(n, {}) for n in STEMS},
        declared_only=False,
        options={
            "pass.twin_limit": Option(
                "pass.twin_limit", "4", config, "twinLimit", states=(limit, "twin_limit")
            ),
            "host.log_width": Option("host.log_width", "80", config, states=("log_width",)),
        },
        states={
            "Operation::groupId_": State("Operation::groupId_", "field"),
            "Opcode::OP_FENCE": State("Opcode::OP_FENCE", "opcode"),
        },
    )


def workspace_of(root, model, cache=None):
    """The tree has no pipeline to read a model from."""
    workspace = Workspace(FolderTree(root), cache)
    workspace.model = lambda declared: model
    return workspace


@pytest.fixture
def ask(root, model):
    def call(question, of=None, **more):
        return select_passes(question, workspace_of(root, model), of or model, **more)

    return call
