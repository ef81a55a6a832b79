import random

import pytest

import passflow
from passflow import limits
from passflow.extract.mentions import read_mentions
from passflow.extract.mentions.scan import scan_text
from passflow.graph.order import declared_order
from passflow.knowledge.layout import CONFIG, PASS_MANAGER
from passflow.lint import RULES
from passflow.lint.rule import Context
from passflow.model.mention import Mentions
from passflow.source.cache import Cache
from passflow.wording import word
from tests.helpers import commit, edit, write
from tests.lint.trees import SCRIPT, lint, of_rule

SHAPES = {
    "dict": lambda names: "".join(f'    "{n}": {i},\n' for i, n in enumerate(names)),
    "tuples": lambda names: "".join(f'    ("{n}", {i}),  # a note\n' for i, n in enumerate(names)),
    "list": lambda names: "".join(f"    '{n}',\n" for n in names),
    "one line": lambda names: f"ORDER = {names!r}",
    "numbered": lambda names: "".join(f"{i}. **{n}**：说明\n" for i, n in enumerate(names, 1)),
    "all ones": lambda names: "".join(f"1. {n}\n" for n in names),
    "bullets": lambda names: "".join(f"- `{n}`\n" for n in names),
    "table": lambda names: "".join(f"| {i} | `{n}` | text |\n" for i, n in enumerate(names)),
    "arrows": lambda names: " → ".join(names),
}


@pytest.fixture
def order(sample_model):
    return declared_order(sample_model, sample_model.default_strategy)


@pytest.fixture
def found_in(sample_model):
    def call(text, rule, file="docs/page.md"):
        mentions = Mentions((scan_text(file, text, frozenset(sample_model.passes)),))
        return list(RULES[rule].check(Context(sample_model, RULES, mentions=mentions)))

    return call


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_a_list_in_any_shape(found_in, order, shape):
    def faults(names):
        return [found.faults for found in found_in(shape(names), "stale-pass-list")]

    assert faults(order) == []
    assert faults([name for name in order if name != "MixSubgraphSplit"]) == []
    assert faults(["LoopUnroll", *order, "DynAttrToStatic"]) == []
    assert faults([name for name in order if name != "AddAlloc"]) == [("missing AddAlloc",)]
    assert faults(order[:-1]) == [("missing CodegenPreproc",)]
    assert faults([*order[1:], order[0]]) == [("misplaced AutoCast",)]
    assert faults([*order[:3], "OldFusion", *order[3:]]) == [("extra OldFusion",)]


def test_a_selection_of_passes_is_no_copy_of_the_order(found_in, order):
    for names in (order[::2], order[2:5] + order[6:9], sorted(order[1:])):
        assert found_in(SHAPES["list"](names), "stale-pass-list") == []


def test_a_numbered_part_is_judged_against_that_part(found_in, order):
    two_stages = "\n## Next\n\n".join(map(SHAPES["numbered"], (order[:8], order[8:])))
    assert found_in(two_stages, "stale-pass-list") == []
    [found] = found_in(SHAPES["numbered"](order[2:5] + order[6:9]), "stale-pass-list")
    assert found.passes == (order[5],)


def test_a_stage_name_is_no_drift_but_a_wrong_number_is(sample_copy):
    edit(sample_copy, SCRIPT, '"AutoCast": 0,', '"tensor_graph": 0,\n"AutoCast": 0,')
    assert of_rule(lint(sample_copy), "stale-pass-list") == []
    edit(sample_copy, SCRIPT, '"CodegenPreproc": 16', '"CodegenPreproc": 17')
    [found] = of_rule(lint(sample_copy), "stale-pass-list")
    assert found.faults == ("misnumbered CodegenPreproc",)


def test_an_index_is_stale_only_if_no_architecture_has_it(found_in):
    text = "Pass_16_CodegenPreproc Pass_17_CodegenPreproc\nPass\\_03\\_AutoCast Pass_00_LoopUnroll"
    [found] = found_in(text, "stale-pass-index")
    assert (found.passes, found.source.line) == (("AutoCast",), 2)
    assert word(found.repairs[0].message, "en") == "the index is 00"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("'GlobalMemoryReUse' runs late", ["GlobalMemoryReUse"]),
        ("'AddAlloc' and 'GraphPartiton'", ["GraphPartiton"]),
        ("'Autocast' is what torch calls it", []),
        ("see Pass_07_OldFusion/", ["OldFusion"]),
        ('set_pass_config("PVC2_OOO",\n  "AutoCats", key, True)', ["AutoCats"]),
        ('pass_verify_pass_filter=["AddAlloc", "Fuse", "all", "no_verify"]', ["Fuse"]),
        ("AddAlloc, OoOScheduler, InsertSync, AutoCast, GraphPartition, SpillHelper", []),
        ("Pass_00_PassName, Pass_01_XXX, ADD_ALLOC, add_alloc", []),
    ],
)
def test_unknown_names(found_in, text, names):
    in_docs, in_script = (found_in(text, "unknown-pass-name", f) for f in ("a.md", "tools/a.py"))
    assert [(f.passes[0], f.severity) for f in in_docs] == [(name, "note") for name in names]
    assert [(f.passes[0], f.severity) for f in in_script] == [(name, "warning") for name in names]


def test_a_python_class_may_resemble_a_pass(found_in):
    assert found_in("class LoopUnRoll: ...", "unknown-pass-name", "tools/a.py") == []


def test_a_misspelt_section_of_the_configuration_is_a_declared_fact(sample_copy):
    edit(sample_copy, CONFIG, '"GraphPartition": {', '"GraphPartitions": {')
    [found] = of_rule(lint(sample_copy, declared=True), "unknown-pass-name")
    assert (found.source.file, word(found.repairs[0].message, "en")) == (
        CONFIG,
        "did you mean GraphPartition?",
    )


def test_a_comparison_in_code(sample_copy):
    compared = 'if (entry.identifier == "Expand" || name == "Other") {}\n        const char* name'
    edit(sample_copy, PASS_MANAGER, "const char* name", compared)
    assert [f.passes[0] for f in of_rule(lint(sample_copy), "unknown-pass-name")] == ["Expand"]


def test_only_the_projects_own_text_is_read(sample_copy):
    files = ("docs/a.md", "python/tests/a.py", "build/a.json", "CHANGELOG.md", "ignored/a.md")
    write(sample_copy, dict.fromkeys(files, "Pass_09_AutoCast") | {".gitignore": "ignored\n"})
    commit(sample_copy)
    write(sample_copy, {"docs/huge.md": b" " * (limits.FILE_BYTES + 1)})
    mentions = read_mentions(passflow.open_tree(sample_copy), ["AutoCast"], Cache())
    assert [file.file for file in mentions.files if file.dumps] == ["docs/a.md"]
    assert mentions.skipped == ("docs/huge.md",)


def test_the_cache_follows_files_and_names(sample_copy, tmp_path):
    def named(*names):
        mentions = read_mentions(passflow.open_tree(sample_copy), names, Cache(tmp_path / "cache"))
        return {name.text for file in mentions.files for name in file.named}

    assert named("AutoCast", "Fresh") == named("AutoCast", "Fresh") == {"AutoCast"}
    write(sample_copy, {"docs/en/passes.md": "Fresh AutoCast Other"})
    assert named("AutoCast", "Fresh") == {"AutoCast", "Fresh"}
    assert named("Other") == {"Other"}


def test_mangled_text_gives_findings_on_its_own_lines(found_in, order):
    chance = random.Random(4)
    for _ in range(150):
        pieces = list(chance.choice(list(SHAPES.values()))(order))
        for _ in range(6):
            at = chance.randrange(len(pieces))
            pieces[at : at + chance.randrange(20)] = chance.choice(("\n", "7", "²", '"', "|", "→"))
        text = "".join(pieces)
        for rule in ("stale-pass-list", "unknown-pass-name"):
            assert all(0 < f.source.line <= text.count("\n") + 1 for f in found_in(text, rule))
