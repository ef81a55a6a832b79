import ast
import random
from pathlib import Path

import numpy as np
import pytest

from passflow.reference import catalog, passes
from passflow.reference.builder import build
from passflow.reference.chip import Chip
from passflow.reference.kernels import KERNELS
from passflow.reference.pass_manager import PassManager
from tests.reference.orders import ORDER, RUNNER, moved, run, steps, without

CHIPS = pytest.mark.parametrize("coupled", [False, True])


@CHIPS
@pytest.mark.parametrize("kernel", KERNELS)
def test_the_default_order_gives_numpys_result(kernel, coupled):
    assert run(ORDER, kernel, coupled, checked=True).outcome == "ok"


@CHIPS
@pytest.mark.parametrize("kernel", KERNELS)
def test_random_shapes(kernel, coupled):
    shapes = random.Random(kernel)
    for _ in range(4):
        shape = {"rows": shapes.randint(1, 48), "columns": 2 * shapes.randint(1, 32)}
        verdict, _ = PassManager(build(KERNELS[kernel], Chip(coupled), **shape)).run(steps(ORDER))
        assert verdict == ("ok", None, None), shape


@CHIPS
@pytest.mark.parametrize("kernel", KERNELS)
def test_every_graph_pass_keeps_the_values(kernel, coupled):
    compiler = RUNNER.manager(kernel, Chip(coupled))
    for end in range(1, ORDER.index("SubgraphToFunction") + 1):
        verdict, _ = compiler.run(steps(ORDER[:end]), stopped=True)
        assert verdict[0] == "ok", ORDER[:end]


@pytest.mark.parametrize("kernel", KERNELS)
def test_without_flags_the_pipes_race(kernel):
    assert run(without("InsertSync", "TuneSyncForVF"), kernel).outcome == "wrong-result"


def test_reusing_global_memory_before_mixed_leaves_are_split():
    early = moved("GlobalMemoryReuse", before="MixSubgraphSplit")
    assert run(early, "diamond", coupled=True).outcome == "wrong-result"
    assert run(early, "diamond", coupled=False).outcome == "ok"


@pytest.mark.parametrize(
    ("order", "kernel", "failed_in", "why"),
    [
        (without("AutoCast"), "mix", None, "no bf16 add"),
        (without("InferMemoryConflict"), "relayout", "ReplaceTensor", "caller owns both"),
        (without("ExpandFunction"), "matmul", "GenerateMoveOp", "from DDR to L0A"),
        (without("AssignMemoryType"), "matmul", "SubgraphToFunction", "no memory type"),
        (without("ProcessAtomic"), "split_k", "OoOSchedule", "reduce_acc"),
        (without("GraphPartition"), "add", "L1CopyInReuseMerge", "no subgraph"),
        (without("IntraSubgraphAdapter"), "residual", "SubgraphToFunction", "crosses"),
        (without("GenerateMoveOp"), "softmax", "SubgraphToFunction", "shares"),
        (without("SubgraphToFunction"), "add", "InferParamIndex", "no root function"),
        (without("InferParamIndex"), "dynamic", None, "x_rows"),
        (without("AddAlloc"), "add", "OoOSchedule", "no alloc"),
        (without("OoOSchedule"), "add", "TuneTileOpSeqForVF", "no address"),
        (without("InsertSync"), "add", "TuneSyncForVF", "no flags"),
        (without("PreGraphProcess"), "matmul", None, "without the shape of the matmul"),
        (without("PadLocalBuffer"), "unaligned", None, "multiples of 32 bytes"),
        (without("SplitRawTensor"), "spill", "OoOSchedule", "does not fit in UB"),
        (
            moved("RemoveRedundantOp", "AssignMemoryType"),
            "gated",
            "OoOSchedule",
            "in UB, but it is in DDR",
        ),
        (
            moved("AssignMemoryType", "GraphPartition"),
            "concat",
            "InsertOpForViewAssemble",
            "no memory type",
        ),
        (
            moved("SplitLargeFanoutTensor", "RemoveRedundantOp"),
            "parts",
            "GenerateMoveOp",
            "no memory type",
        ),
        (moved("DuplicateOp", "GenerateMoveOp"), "softmax", "PreGraphProcess", "no subgraph"),
        (without("CodegenPreproc"), "add", None, "no parameter"),
        (moved("RemoveAlloc", "OoOSchedule"), "add", "OoOSchedule", "no alloc"),
        (moved("AddAlloc", "SrcDstBufferMerge"), "add", "OoOSchedule", "2 allocs"),
        (moved("ReplaceTensor", "GenerateMoveOp"), "add", "SubgraphToFunction", "shares"),
        (
            moved("GenerateMoveOp", "NBufferMerge"),
            "matmul",
            "L1CopyInReuseMerge",
            "copy_in has none",
        ),
        (moved("DuplicateOp", "AddAlloc"), "add", "OoOSchedule", "no dependence orders"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_pass_fails_for_what_the_ir_lacks(order, kernel, failed_in, why):
    found = run(order, kernel)
    assert (found.outcome, found.failed_in) == ("fails", failed_in)
    assert why in found.why.en
    assert found.why.zh


def test_no_core_runs_a_mixed_leaf():
    assert "cube and vector" in run(without("MixSubgraphSplit"), "mix", coupled=True).why.en


@pytest.mark.parametrize(
    ("name", "kernel"),
    [
        ("InferDynShape", "dynamic"),
        ("InferTensorFormat", "conv"),
        ("RemoveUnalignedReshape", "unaligned"),
        ("ReplaceTensor", "scatter"),
    ],
)
def test_silent_damage(name, kernel):
    assert run(without(name), kernel).outcome == "wrong-result"


def test_a_pre_check_finds_the_damage_earlier():
    found = run(without("PreGraphProcess"), "gated", checked=True)
    assert found.why.en.startswith("SubgraphToFunction's pre-check fails: subgraph 0 reads")


@pytest.mark.parametrize(
    ("name", "kernel", "figure"),
    [
        ("RemoveRedundantReshape", "redundant", "ddr_bytes"),
        ("MergeViewAssemble", "redundant", "subgraphs"),
        ("SplitReshape", "mix", "ddr_bytes"),
        ("SplitLargeFanoutTensor", "retile", "ddr_bytes"),
        ("RemoveRedundantOp", "redundant", "operations"),
        ("NBufferMerge", "dynamic", "subgraphs"),
        ("L1CopyInReuseMerge", "matmul", "ddr_bytes"),
        ("CommonOperationEliminate", "redundant", "operations"),
        ("ReplaceTensor", "matmul", "peak_bytes"),
        ("SrcDstBufferMerge", "add", "peak_bytes"),
        ("GlobalMemoryReuse", "diamond", "workspace_bytes"),
        ("RemoveUndrivenView", "parts", "subgraphs"),
        ("DynAttrToStatic", "conv", "parameters"),
        ("TuneTileOpSeqForVF", "mix", "vector_runs"),
        ("TuneSyncForVF", "mix", "vector_runs"),
    ],
)
def test_an_optimisation_pays(name, kernel, figure):
    plain = run(without(name), kernel)
    assert plain.outcome == "ok"
    assert plain.figures[figure] > run(ORDER, kernel).figures[figure]


def test_merging_cube_and_vector_keeps_the_data_on_chip():
    apart = run(without("ReduceCopyMerge"), "attention", coupled=True)
    assert apart.figures["workspace_bytes"] == 16 * 32 * 4
    assert run(ORDER, "attention", coupled=True).figures["workspace_bytes"] == 0


def test_a_shared_load_ties_tiles_to_one_core():
    orders = (ORDER, without("DuplicateOp"))
    assert [run(order, "retile").figures["subgraphs"] for order in orders] == [3, 2]


def test_the_figures_of_add():
    figures = run(ORDER, "add").figures
    tile = 16 * 32 * 4
    assert (figures["operations"], figures["subgraphs"]) == (8, 2)
    assert (figures["ddr_bytes"], figures["peak_bytes"]) == (6 * tile, 2 * tile)


def test_on_chip_memory_is_bounded():
    compiler = PassManager(build(KERNELS["add"], Chip(), rows=128, columns=128))
    (outcome, failed_in, why), _ = compiler.run(steps(without("ExpandFunction")))
    assert (outcome, failed_in) == ("fails", "OoOSchedule")
    assert "does not fit in UB" in why.en


def test_what_does_not_fit_is_spilled_and_loaded_again():
    figures = run(ORDER, "spill").figures
    tile, tiles = 32 * 128 * 4, 3
    # Five tiles are live where four fit: one more store and load than the input and output need.
    assert (figures["peak_bytes"], figures["ddr_bytes"]) == (4 * tile, tiles * 4 * tile)


def test_dead_code_elimination_after_scheduling_does_no_harm():
    assert run(moved("CommonOperationEliminate", "InsertSync"), "add").outcome == "ok"


def test_a_last_use_that_is_marked_before_scheduling_may_not_be_the_last():
    def forked(k):
        k.vector_tile = (8, 8)
        e = k.vector("exp", k.input("x", (8, 8)))
        k.output("y", k.vector("add", k.vector("exp", e), k.vector("mul", e, e)))
        return lambda x: {"y": np.exp(np.exp(x)) + np.exp(2 * x)}

    manager = PassManager(build(forked, Chip()))
    orders = (ORDER, moved("LastUseMark", "AddAlloc"))
    assert [manager.run(steps(order))[0][0] for order in orders] == ["ok", "wrong-result"]


def test_a_shifted_slice_gets_a_copy_from_either_of_two_passes():
    def shifted(k):
        k.vector_tile = (8, 64)
        lower = k.view(k.input("x", (16, 16)), (8, 0), (8, 16))
        k.output("y", k.vector("rowsum", k.stack(lower, k.vector("exp", lower))))
        return lambda x: {"y": np.vstack([x[8:], np.exp(x[8:])]).sum(-1, keepdims=True)}

    manager = PassManager(build(shifted, Chip()))
    first, second = "InferDiscontinuousInput", "InsertOpForViewAssemble"
    copies = []
    for dropped in ((first,), (second,), (first, second)):
        verdict, last = manager.run(steps(without("SplitLargeFanoutTensor", *dropped)))
        assert verdict[0] == "ok"
        copies.append(last.figures["copies"])
    assert copies[0] == copies[1] == copies[2] + 2


def test_any_order_ends_in_a_verdict():
    chance, outcomes = random.Random(0), set()
    for _ in range(150):
        order = ORDER[:]
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(order))
            order.insert(max(0, at + chance.randint(-8, 8)), order.pop(at))
        outcomes.add(run(order, chance.choice(list(KERNELS)), chance.random() < 0.5).outcome)
    assert {"ok", "fails"} <= outcomes


def test_a_pass_can_see_nothing_but_the_ir():
    files = {path.stem: path for path in Path(passes.__file__).parent.glob("[!_]*.py")}
    assert set(files) == set(catalog.MODULES.values())
    allowed = {
        f"passflow.reference.{m}" for m in ("ir", "chip", "rewriting", "subgraphs", "leaves")
    }
    for path in files.values():
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("passflow"):
                assert node.module in allowed, path
