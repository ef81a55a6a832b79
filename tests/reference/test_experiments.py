import subprocess
import sys

import msgspec
import pytest

from passflow.graph.anti_dependencies import AntiDependency
from passflow.graph.flows import Dependency
from passflow.graph.order import with_disabled
from passflow.model import Override, Place, StageStop
from passflow.reference import Change, verify_changes, verify_order, verify_passes
from passflow.source.cache import Cache
from tests.helpers import toy_model
from tests.reference.orders import ORDER, without

RULES = {
    "ExpandFunction": {"requires": ("AutoCast", "Mystery")},
    "GraphPartition": {"sequence": ("GraphPartition", "ReduceCopyMerge", "NBufferMerge")},
    "NBufferMerge": {"requires": ("GraphPartition",)},
    "ReduceCopyMerge": {"arches": ("DAV_3510",), "requires": ("GraphPartition",)},
    "MixSubgraphSplit": {"arches": ("DAV_3510",)},
    "OoOSchedule": {"requires": ("AddAlloc",)},
    "GlobalMemoryReuse": {"requires": ("MixSubgraphSplit",)},
}


SWITCHES = {"operation.combine_axis": True, "global.pass.enable_vf": True}


def model_of(names, rules=RULES, **facts):
    facts.setdefault("switches", SWITCHES)
    return toy_model(" ".join(names), rules, arches=("DAV_1", "DAV_2", "DAV_3510"), **facts)


@pytest.fixture(scope="module")
def model():
    return model_of(["Mystery", *ORDER])


@pytest.fixture(scope="module")
def found(model):
    return verify_passes(model)


def experiment(found, producer, consumer):
    (one,) = (e for e in found.experiments if (e.producer, e.consumer) == (producer, consumer))
    return one


def test_architectures_that_run_the_same_passes_run_once(found):
    assert found.outcome == "ok"
    assert [r.arches for r in found.runs if r.kernel == "add"] == [
        ("DAV_1", "DAV_2"),
        ("DAV_3510",),
    ]


@pytest.mark.parametrize(
    ("producer", "consumer", "outcome", "kernel"),
    [
        ("AddAlloc", "OoOSchedule", "fails", "add"),
        ("MixSubgraphSplit", "GlobalMemoryReuse", "wrong-result", "diamond"),
        ("GraphPartition", "NBufferMerge", "costlier", "dynamic"),
        ("AutoCast", "ExpandFunction", "no-effect", None),
        ("Mystery", "ExpandFunction", "not-modelled", None),
    ],
)
def test_outcomes(found, producer, consumer, outcome, kernel):
    one = experiment(found, producer, consumer)
    assert (one.outcome, one.kernel) == (outcome, kernel)
    assert one.why.en and one.why.zh


def test_a_cost_is_measured(found):
    assert experiment(found, "GraphPartition", "NBufferMerge").changes == (
        Change("subgraphs", 2, 4),
    )


def test_the_move_that_breaks_least_is_chosen(found):
    one = experiment(found, "GraphPartition", "ReduceCopyMerge")
    assert one.change.en == "move ReduceCopyMerge before GraphPartition"
    assert (one.kinds, one.also_breaks) == (("prerequisite", "sequence"), ())


def test_damage_from_a_pass_in_between_confirms_nothing():
    rules = {"AddAlloc": {"requires": ("AssignMemoryType", "SubgraphToFunction")}}
    far, near = verify_passes(model_of(ORDER, rules), kernels=["add"]).experiments
    assert (far.producer, far.outcome, far.indirect) == ("AssignMemoryType", "indirect", True)
    assert (near.producer, near.outcome, near.indirect) == ("SubgraphToFunction", "fails", False)


def test_a_rule_that_the_order_already_breaks(found):
    one = experiment(found, "ReduceCopyMerge", "NBufferMerge")
    assert (one.outcome, one.change) == ("no-effect", None)


def test_no_modelled_pass_is_an_identity(found):
    # Earlier passes leave these two no work; test_pipeline gives them some.
    idle = [effect.name for effect in found.effects if not effect.rewrites]
    assert idle == ["InsertOpForViewAssemble", "RemoveAlloc"]
    assert [effect.name for effect in found.effects] == ORDER


def test_only_the_passes_asked_for(model):
    some = verify_passes(model, ["InsertSync", "AddAlloc"], "DAV_1")
    assert [(e.producer, e.consumer) for e in some.experiments] == [("AddAlloc", "OoOSchedule")]
    assert [effect.name for effect in some.effects] == ["AddAlloc", "InsertSync"]
    assert some.effects[1].changes[0].figure == "flags"
    assert some.not_modelled == ()


def test_a_kernel_that_the_tree_has_no_pass_for():
    found = verify_passes(model_of(without("ProcessAtomic"), {}), [])
    assert found.outcome == "ok"
    assert {run.kernel for run in found.runs if run.outcome == "not-applicable"} == {"split_k"}


def test_a_pass_that_exists_but_is_not_scheduled_is_no_excuse():
    found = verify_passes(model_of(without("ProcessAtomic"), {"ProcessAtomic": {}}), [])
    assert (found.outcome, found.trouble.kernel) == ("fails", "split_k")


def test_the_older_name_of_process_atomic():
    names = ["SplitK" if name == "ProcessAtomic" else name for name in ORDER]
    assert verify_passes(model_of(names, {}), [], kernels=["split_k"]).outcome == "ok"


def test_a_tree_of_unknown_passes_verifies_nothing():
    found = verify_passes(model_of(["A", "B"], {"B": {"requires": ("A",)}}))
    assert (found.outcome, found.experiments, found.effects) == ("not-applicable", (), ())
    assert [skipped.name for skipped in found.not_modelled] == ["A", "B"]


def test_a_stage_stop_leaves_a_graph_to_evaluate():
    stops = (StageStop(2, "SubgraphToFunction", Place("manager.cpp", 1)),)
    found = verify_passes(model_of(ORDER, {}, stage_stops=stops), [], kernels=["add"], stage=2)
    assert (found.outcome, found.runs[0].figures["flags"]) == ("ok", 0)


def test_checks_run_where_the_configuration_asks():
    switch = Override("Main", "SubgraphToFunction", Place("config.json", 1), {"pre_check": True})
    for overrides, failed_in in (((), None), ((switch,), "SubgraphToFunction")):
        model = with_disabled(model_of(ORDER, {}, overrides=overrides), ["PreGraphProcess"])
        assert verify_passes(model, [], "DAV_1", kernels=["gated"]).trouble.failed_in == failed_in


def test_a_pass_that_the_configuration_switches_off_does_nothing():
    for switches, kernels in ((SWITCHES, ("softmax",)), ({"operation.combine_axis": False}, ())):
        model = model_of(ORDER, {}, switches=switches)
        (effect,) = verify_passes(model, ["AxisCombine"], "DAV_1", kernels=["softmax"]).effects
        assert effect.rewrites == kernels


def test_one_order(model):
    found = verify_order(model, with_disabled(model, ["AddAlloc"]), "DAV_1")
    assert (found.outcome, found.trouble.failed_in) == ("fails", "OoOSchedule")


def test_a_change_that_the_model_cannot_see(model):
    changed = [with_disabled(model, [name]) for name in ("Mystery", "NBufferMerge")]
    unseen, dearer = verify_changes(model, changed, "DAV_1", kernels=["dynamic"])
    assert (unseen.blind, [each.name for each in unseen.not_modelled]) == (True, ["Mystery"])
    assert (dearer.blind, dearer.runs[0].dearer) == (False, (Change("subgraphs", 2, 4),))


def test_only_inferred_needs_are_tested(model, monkeypatch):
    inferred = [
        Dependency("AssignMemoryType", "GenerateMoveOp", (), "needs", 1, ()),
        Dependency("AddAlloc", "OoOSchedule", (), "needs", 1, ()),
        Dependency("AutoCast", "GenerateMoveOp", (), "uses", 1, ()),
    ]
    monkeypatch.setattr("passflow.graph.flows.dependencies", lambda model: inferred)
    full = msgspec.structs.replace(model, declared_only=False)
    found = verify_passes(full, ["GenerateMoveOp", "OoOSchedule"], kernels=["add"])
    assert [(e.producer, e.kinds, e.declared, e.outcome) for e in found.experiments] == [
        ("AssignMemoryType", ("inferred",), False, "fails"),
        ("AddAlloc", ("prerequisite", "inferred"), True, "fails"),
    ]


def test_an_order_that_only_a_later_rewrite_imposes_is_tested(model, monkeypatch):
    place = Place("a.cpp", 1)
    inferred = [
        AntiDependency("MixSubgraphSplit", "GlobalMemoryReuse", False, ("s",), place, place, True),
        AntiDependency("InsertSync", "GlobalMemoryReuse", False, ("t",), place, place, False),
    ]
    monkeypatch.setattr(
        "passflow.graph.anti_dependencies.anti_dependencies", lambda model: inferred
    )
    full = msgspec.structs.replace(model, declared_only=False)
    (tried,) = verify_passes(full, ["GlobalMemoryReuse"], kernels=["diamond"]).experiments
    assert (tried.producer, tried.outcome) == ("MixSubgraphSplit", "wrong-result")


def test_a_cache_hit_loads_neither_numpy_nor_the_passes(model, tmp_path):
    first = verify_passes(model, ["AddAlloc"], None, Cache(tmp_path))
    script = """
import sys, pathlib, msgspec
from passflow.model import Model
from passflow.reference import verify_passes
from passflow.source.cache import Cache
model = msgspec.json.decode(sys.stdin.read(), type=Model)
found = verify_passes(model, ["AddAlloc"], None, Cache(pathlib.Path(sys.argv[1])))
assert not {"numpy", "passflow.reference.passes"} & set(sys.modules)
sys.stdout.buffer.write(msgspec.json.encode(found))
"""
    command = [sys.executable, "-c", script, tmp_path]
    done = subprocess.run(
        command, input=msgspec.json.encode(model), capture_output=True, check=True
    )
    assert done.stdout == msgspec.json.encode(first)
