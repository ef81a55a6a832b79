import random
import re
from collections import Counter
from pathlib import Path

import pytest
from msgspec import structs

import passflow
from passflow.graph.check import violations
from passflow.graph.order import declared_order, with_disabled, with_order
from passflow.knowledge.layout import CONFIG, PASS_MANAGER
from passflow.lint import RULES, Base, run_lint
from passflow.lint.repairs import apply
from passflow.lint.rule import Context
from passflow.wording import word
from passflow.workspace import Workspace
from tests.helpers import edit, write
from tests.lint.trees import entry, lint, move
from tests.renaming import rename_passes


def disturbed(model, seed):
    """The sample after a few careless edits to its order, rules and switches."""
    chance = random.Random(seed)
    names = declared_order(model, model.default_strategy)
    for _ in range(chance.randint(1, 3)):
        at, to = chance.randrange(len(names)), chance.randrange(len(names))
        match chance.choice(("move", "move", "drop", "repeat", "require", "disable")):
            case "move":
                names.insert(to, names.pop(at))
            case "drop":
                del names[at]
            case "repeat":
                names.insert(chance.choice((at, to)), names[at])
            case "disable":
                model = with_disabled(model, [names[at]])
            case "require":
                subject = chance.choice([n for n, p in model.passes.items() if p.requires])
                old = model.passes[subject]
                new = structs.replace(
                    old, requires=tuple(dict.fromkeys((*old.requires, names[to])))
                )
                model = structs.replace(model, passes=model.passes | {subject: new})
    return with_order(model, model.default_strategy, names)


def faults(model, rules):
    found = (f for name in rules for f in RULES[name].check(Context(model, RULES)))
    return Counter((f.rule, fault) for f in found for fault in f.faults)


def test_every_repair_removes_its_finding_and_adds_no_error(sample_model):
    tree, tried = Workspace(passflow.open_sample()), Counter()
    errors = [name for name, rule in RULES.items() if rule.severity == "error"]
    for seed in range(120):
        model = disturbed(sample_model, seed)
        for found in run_lint(tree, model).findings:
            for repair in (repair for repair in found.repairs if repair.edits):
                mended = apply(model, repair.edits)
                gone = faults(model, [found.rule]) - faults(mended, [found.rule])
                assert all(gone[found.rule, fault] for fault in found.faults), (seed, repair)
                assert faults(mended, errors) <= faults(model, errors), (seed, repair)
                broken = [{(v.rule, v.passes[0]) for v in violations(m)} for m in (mended, model)]
                assert broken[0] <= broken[1], (seed, repair)
                tried[found.rule] += 1
            if found.rule in ("missing-prerequisite", "broken-sequence"):
                assert found.repairs, (seed, word(found.message, "en"))
            assert re.search("[\u4e00-\u9fff]", word(found.message, "zh"))
            assert all(word(related.label, "zh") for related in found.related)
    assert set(tried) == {name for name, rule in RULES.items() if rule.repair}


@pytest.mark.parametrize("seed", range(20))
def test_a_tree_against_itself_has_nothing_new(sample_model, seed):
    tree, model = Workspace(passflow.open_sample()), disturbed(sample_model, seed)
    result = run_lint(tree, model, base=Base(tree, model))
    assert result.findings == ()
    assert result.preexisting == len(run_lint(tree, model).findings)


@pytest.mark.parametrize("seed", range(3))
def test_renaming_every_pass_changes_no_finding(sample_copy, seed):
    chance = random.Random(seed)
    keys = re.findall(r"^ {8}PassName::(\w+),$", (sample_copy / PASS_MANAGER).read_text(), re.M)
    for _ in range(3):
        move(sample_copy, *chance.sample(keys, 2))
    edit(sample_copy, PASS_MANAGER, entry(keys[seed]), entry(keys[seed]) * 2)
    edit(sample_copy, CONFIG, '"post_check": true', '"disable_pass": true')
    write(sample_copy, {"docs/dumps.md": "Pass_44_AddAlloc"})

    def outline(result, names):
        return sorted(
            (f.rule, f.severity, f.source, [names.get(p, p) for p in f.passes], len(f.repairs))
            for f in result.findings
        )

    before = lint(sample_copy)
    names = rename_passes(sample_copy, seed)
    assert len({found.rule for found in before.findings}) >= 5
    assert outline(lint(sample_copy), {}) == outline(before, names)


def test_each_rule_has_a_file_and_a_section_of_the_manual():
    root = Path(__file__).parents[2]
    manual = (root / "docs/rules.md").read_text("utf-8")
    assert re.findall(r"^### (.+)", manual, re.M) == list(RULES)
    assert all(f"(#{name}) | {rule.severity}" in manual for name, rule in RULES.items())
    files = (root / "analyzer/passflow/lint/rules").glob("[a-z]*.py")
    assert {file.stem.replace("_", "-") for file in files} == set(RULES)
