import pytest
from msgspec import structs

from passflow.extract.prose import read_prose
from passflow.model import Place, StageStop, Unresolved
from passflow.source.cache import Cache
from passflow.source.folder import FolderTree
from passflow.topics import disagreements, statements
from passflow.wording import word
from tests.helpers import write

NOTE = ".agents/pass-notes/tile.md"


def judge(root, model, row, title="JoinTwins"):
    write(root, {NOTE: f"## {title}\n\n### 概况\n\n| 项 | 值 |\n|---|---|\n{row}\n"})
    tree = FolderTree(root)
    return disagreements(read_prose(tree, model, Cache()), model, tree.files("framework"))


@pytest.mark.parametrize(
    ("row", "kind", "words"),
    [
        ("| 前置依赖 Pass | `CutGraph`、`PlanStorage` 等 |", "after", "PlanStorage run before"),
        ("| Consumers | CutGraph |", "before", "but CutGraph runs first"),
        ("| Stage | tile_graph；`PlaceBarrier` 之后 |", "after", "PlaceBarrier run before"),
        ("| Pipeline 阶段 | block graph |", "stage", "lies in tile_graph"),
        ("| 主要源文件 | `join_twins.{h,cc}` |", "file", "join_twins.cc"),
        ("| 所属目录 | `passes/elsewhere/` |", "folder", "passes/elsewhere"),
        (r"Open Pass\_04\_JoinTwins.", "index", "its index is 01 on all architectures"),
    ],
)
def test_a_wrong_claim_is_reported_at_its_line(root, model, row, kind, words):
    (found,) = judge(root, model, row)
    assert (found.kind, found.doc, found.passes[0]) == (kind, Place(NOTE, 7), "JoinTwins")
    assert words in word(found.text, "en") and "文档" in word(found.text, "zh")


@pytest.mark.parametrize(
    "row",
    [
        "| 前置依赖 Pass | 硬依赖 `CutGraph` |",
        "| 前置依赖 Pass | 无（其结果由 `PlanStorage` 使用） |",
        "| 前置依赖 Pass | `CutGraph`；它自己是 `PlanStorage` 的前置 |",
        "| Prerequisites | not PlanStorage |",
        "| Pipeline 阶段 | tile/block graph |",
        "| 主要源文件 | `tile_graph_pass/join_twins.{h,cpp}` |",
        "Open Pass_01_JoinTwins.",
    ],
)
def test_what_is_right_or_unclear_is_left_alone(root, model, row):
    assert judge(root, model, row) == []


def test_a_helpers_note_makes_no_claim_about_the_pass(root, model):
    rows = "JoinTwins\n| 主要源文件 | `{}.h` |\n| 所属目录 | `passes/helpers/` |"
    assert judge(root, model, rows.format("greedy_cutter"), "JoinTwinser") == []
    assert len(judge(root, model, rows.format("join_twins"), "MyJoinTwins")) == 1


def test_a_hard_prerequisite_needs_a_rule(root, model):
    (found,) = judge(root, model, "| 前置依赖 | 硬依赖 `CutGraph` |", "PlanStorage")
    assert (found.kind, found.passes) == ("requires", ("PlanStorage", "CutGraph"))


def test_a_stage_that_stops_before_its_pass(root, model):
    stop = StageStop(2, "JoinTwins", Place("manager.cpp", 40))
    row = "| Stage | stage 2 stops after this pass |"
    assert judge(root, structs.replace(model, stage_stops=(stop,)), row)[0].code == stop.source


def test_an_order_with_gaps_contradicts_nothing(root, model):
    gap = (Unresolved("a call", Place("manager.cpp", 11)),)
    main = structs.replace(model.strategies["Main"], unresolved=gap)
    assert judge(root, structs.replace(model, strategies={"Main": main}), "Pass_04_JoinTwins") == []


def test_statements_are_quoted_for_the_pass_that_they_are_about(root, model):
    page = (
        "# Tuning\n\n"
        "CutGraph runs early. PlanStorage reduces the workspace. HoistInvariant is small.\n\n"
        "## Twins\n\n"
        "合并之后可以减少重复的搬运和启动开销。\n\n"
        "`twin_limit` 适用于分支很多的计算图。该方式可以减少一半以上的重复搬运开销。"
        "示例如下，可以减少代码：\n"
    )
    config = "framework/src/interface/configs/tile_fwk_config.json"
    write(root, {"docs/tuning.md": page, config: '{"pass": {"twin_limit": 4}}'})
    found = statements(
        ["CutGraph", "JoinTwins", "PlanStorage"],
        read_prose(FolderTree(root), model, Cache()),
        model,
    )
    said = {
        name: [(s.kind, s.text.say("en"), s.source.line, s.option) for s in quoted]
        for name, quoted in found.items()
    }
    assert said == {
        "CutGraph": [],
        "JoinTwins": [
            ("value", "合并之后可以减少重复的搬运和启动开销。", 7, "twin_limit"),
            ("use", "twin_limit 适用于分支很多的计算图。", 9, "twin_limit"),
        ],
        "PlanStorage": [("value", "PlanStorage reduces the workspace.", 3, "")],
    }
