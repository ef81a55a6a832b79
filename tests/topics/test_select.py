import random

import pytest
from msgspec import structs

from passflow import open_sample
from passflow.errors import PassflowError
from passflow.model import Place
from passflow.source.cache import Cache
from passflow.topics import select_passes
from passflow.wording import word
from passflow.workspace import Workspace
from tests.helpers import write
from tests.topics.conftest import FOLDER, said, workspace_of


@pytest.mark.parametrize(
    ("question", "core"),
    [
        ("分析 JoinTwins 的数据流变化", ["JoinTwins"]),
        ("PassName::JOIN_TWINS", ["JoinTwins"]),
        ("jointwins", ["JoinTwins"]),
        ("ＪｏｉｎＴｗｉｎｓ　的上下游？", ["JoinTwins"]),
        ("out/Pass_09_JoinTwins/After_009_JoinTwins_main.json", ["JoinTwins"]),
        ("Pass_02", ["HoistInvariant"]),
        ("JoinTwinz", ["JoinTwins"]),
        ("cutter.cpp", ["CutGraph"]),
        ("greedy_cutter.h", ["CutGraph"]),
        ("GreedyCutter", ["CutGraph"]),
        ("hoisting of invariants", ["HoistInvariant"]),
        ("切图", ["CutGraph"]),
        ("which passes are involved in subgraph merging?", ["JoinTwins"]),
        ("分析 pass 切图合图 业务流程", ["CutGraph", "JoinTwins"]),
        ("同步", ["PlaceBarrier"]),
        ("内存服用", ["PlanStorage"]),
        ("memroy reuse", ["PlanStorage"]),
        ("JoinTwins 和内存复用", ["JoinTwins", "PlanStorage"]),
    ],
)
def test_finds_passes_that_it_has_never_heard_of(ask, question, core):
    assert sorted(ask(question).core) == core


@pytest.mark.parametrize(
    ("purpose", "question"),
    [
        ("Rebuilds a reduction as a balanced tree.", "归约树"),
        ("Accumulates partial results with atomic writes.", "原子加"),
    ],
)
def test_a_chinese_question_finds_a_pass_described_in_english(ask, model, purpose, question):
    new = structs.replace(model.passes["HoistInvariant"], purposes=said("HoistInvariant", purpose))
    tomorrow = structs.replace(model, passes=model.passes | {"HoistInvariant": new})
    assert ask(question, tomorrow).core == ("HoistInvariant",)


@pytest.mark.parametrize(
    "question",
    [
        "",
        "pass",
        "how do I merge two git branches",
        "best memory foam mattress",
        "my laptop is out of memory",
        "磁盘分区",
        "内存条多少钱",
        "GhostHelper",
    ],
)
def test_an_off_topic_question_gets_suggestions(ask, question):
    selection = ask(question)
    assert selection.passes == ()
    assert "CutGraph" in selection.suggestions


def test_the_language_follows_the_question(ask):
    assert (ask("memory reuse").lang, ask("memory 复用").lang) == ("en", "zh")


def test_a_reason_quotes_the_words_and_cites_them(ask):
    chosen = ask("subgraph merging").passes[0]
    assert word(chosen.why, "en") == "The question matches its stated purpose (“子图”, “合并”)."
    assert "子图" in word(chosen.why, "zh")
    assert chosen.source == Place(f"{FOLDER}/join_twins.h", 3)


@pytest.mark.parametrize("question", ["twin_limit=8", "pass.twin_limit", "twinLimit", "twin_limt"])
def test_an_option_gives_its_readers_but_not_a_pass_that_hands_it_on(ask, question):
    selection = ask(question)
    assert (selection.core, selection.options) == (("JoinTwins",), ("pass.twin_limit",))


def test_a_state_gives_its_writer_then_its_readers_but_no_copier(ask):
    selection = ask("groupId_")
    assert selection.core == ("CutGraph", "JoinTwins")
    assert selection.states == ("Operation::groupId_",)
    assert ask("who sets groupId_?").core == ask("谁写 groupid_").core == ("CutGraph",)
    assert ask("GetGroupId").core == selection.core
    assert ask("OP_FENCE").core == ask("FENCE").core == ("PlaceBarrier", "PlanStorage")


def test_a_log_line_is_traced_to_its_format_string(ask):
    chosen = ask("报错 Buffer [12] of 4096 bytes does not fit into the MEM_UB pool!").passes[0]
    assert (chosen.name, chosen.source) == ("PlanStorage", Place(f"{FOLDER}/plan_storage.cpp", 2))


@pytest.mark.parametrize(
    ("question", "note"),
    [("Shelved", "Shelved is not registered"), ("log_width", "No pass reads the option")],
)
def test_says_why_a_known_name_has_no_pass(ask, question, note):
    selection = ask(question)
    assert selection.passes == ()
    assert note in word(selection.notes[0], "en")


def test_context_comes_from_declared_rules(ask):
    context = next(c for c in ask("JoinTwins").passes if c.role == "context")
    assert (context.name, word(context.why, "en")) == (
        "CutGraph",
        "A declared prerequisite of JoinTwins.",
    )


def test_context_comes_from_inferred_dependencies_too(ask, model):
    passes = model.passes | {"JoinTwins": structs.replace(model.passes["JoinTwins"], requires=())}
    context = ask("JoinTwins", structs.replace(model, passes=passes)).passes[1]
    assert (context.name, context.role, context.source.line) == ("CutGraph", "context", 7)
    assert (
        word(context.why, "en") == "Inferred: it writes Operation::groupId_, which JoinTwins reads."
    )


def test_a_purpose_that_names_another_pass_does_not_answer_for_it(ask, model):
    cut = structs.replace(model.passes["CutGraph"], purposes=said("CutGraph", "For PlaceBarrier."))
    assert ask(
        "barriers", structs.replace(model, passes=model.passes | {"CutGraph": cut})
    ).core == ("PlaceBarrier",)


@pytest.mark.parametrize(
    ("question", "name"), [("切图", "GraphPartition"), ("pg_lower_bound", "GraphPartition")]
)
def test_the_sample_answers(sample_model, question, name):
    assert select_passes(question, Workspace(open_sample()), sample_model).core == (name,)


def test_the_users_glossary_adds_terms(ask, root):
    assert ask("外提").core == ()
    write(root, {"passflow.toml": 'glossary = [["外提", "hoist"], ["切蛋糕", "切图", "?"]]'})
    assert ask("外提").core == ("HoistInvariant",)
    assert ask("切蛋糕").core == ("CutGraph",)


def test_the_users_docs_are_searched_and_cited(ask, tmp_path):
    folder = write(tmp_path / "wiki", {"a.md": "# Notes\n\nHoistInvariant cures treadmill stalls."})
    assert ask("treadmill stalls").core == ()
    chosen = ask("treadmill stalls", docs=[folder]).passes[0]
    assert (chosen.name, chosen.source) == ("HoistInvariant", Place(f"{folder}/a.md", 3))
    with pytest.raises(PassflowError, match="not a folder"):
        ask("treadmill", docs=[tmp_path / "nowhere"])


def test_a_declared_model_is_searched_by_name_alone(ask, model):
    declared = structs.replace(model, declared_only=True)
    assert ask("hoist invariants", declared).core == ("HoistInvariant",)
    assert ask("GreedyCutter", declared).core == ()


def test_the_cached_index_follows_an_edit(root, model, tmp_path):
    def core():
        workspace = workspace_of(root, model, Cache(tmp_path / "cache"))
        return select_passes("the quota of widgets ran out!", workspace, model).core

    assert core() == ()
    write(root, {f"{FOLDER}/join_twins.cpp": 'LOG("The quota of widgets ran out!");'})
    assert core() == core() == ("JoinTwins",)


def test_any_text_gets_an_answer(ask):
    pieces = [
        *"切图合 _:./-=[]%\\\n\0\ud800Ａé9",
        "Pass_",
        "OP_",
        "第3个pass",
        "merge",
        "JoinTwins",
    ]
    chance = random.Random(3)
    for _ in range(60):
        selection = ask("".join(chance.choices(pieces, k=chance.randrange(12))))
        assert bool(selection.passes) != bool(selection.suggestions)
    with pytest.raises(PassflowError, match="only the line with the error"):
        ask("x" * 5000)


def test_a_pass_that_borrows_one_function_does_not_own_the_file(ask, model):
    counts = {"CutGraph": 40, "PlanStorage": 1}
    passes = {
        name: structs.replace(model.passes[name], files={f"{FOLDER}/greedy_cutter.h": count})
        for name, count in counts.items()
    }
    borrowing = structs.replace(model, passes=model.passes | passes)
    assert ask("greedy_cutter.h", borrowing).core == ("CutGraph",)


@pytest.mark.parametrize(
    ("question", "arch"),
    [
        ("graph partition on A5", "DAV_3510"),
        ("昇腾950上的切图", "DAV_3510"),
        ("Ascend910B3 切图", "DAV_2201"),
        ("graph partition, dav_2201", "DAV_2201"),
        ("graph partition on A2 and A3", "DAV_2201"),
        ("graph partition on A5 and 910B", None),
        ("twin_limit=950", None),
        ("graph partition of 950 ops", None),
        ("graph partition", None),
    ],
)
def test_a_chip_in_the_question_chooses_the_architecture(ask, model, question, arch):
    selection = ask(question, structs.replace(model, arches=("DAV_2201", "DAV_3510")))
    assert selection.arch == arch and selection.core


def test_an_explicit_architecture_beats_the_question_and_says_so(ask, model):
    chips = structs.replace(model, arches=("DAV_2201", "DAV_3510"))
    selection = ask("graph partition on A5", chips, arch="910B")
    assert selection.arch == "DAV_2201" and "follows --arch" in word(selection.notes[0], "en")


def test_what_a_pass_only_comes_before_is_not_its_topic(ask, model):
    purposes = said("HoistInvariant", zh="在内存复用之前，把不变量提到循环外。")
    found = structs.replace(model.passes["HoistInvariant"], purposes=purposes)
    changed = structs.replace(model, passes=model.passes | {"HoistInvariant": found})
    assert ask("内存复用", changed).core == ("PlanStorage",)


@pytest.mark.parametrize("name", ["WritesToDdr", "ColorOperations()"])
def test_a_function_gives_the_passes_that_run_it(sample_model, name):
    chosen = select_passes(f"who calls {name}", Workspace(open_sample()), sample_model).passes[0]
    runner = "GenerateMoveOp" if name == "WritesToDdr" else "GraphPartition"
    assert word(chosen.why, "en") == f"It can run {runner}::{name.removesuffix('()')}."
    assert chosen.name == runner
