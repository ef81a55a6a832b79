"""Lint must not pass what it could not check. "The break" is a prerequisite that is deleted."""

import json
import random
import re
import shutil
from types import SimpleNamespace

import pytest

from passflow.knowledge.layout import PASS_DEPENDENCY, PASS_MANAGER, PASS_TYPE, PASSES
from tests.helpers import commit, edit, git, write
from tests.lint.trees import add_rule, entry

FIRST, LAST = entry("AUTO_CAST"), entry("CODEGEN_PREPROC")
PICK = "        Pick(),\n"
REGISTERED = '    RegisterStrategy("FunctionUnroll"'
ACCEPT_THE_BREAK = 'accept = [{rule = "missing-prerequisite", reason = "x"}]'


@pytest.fixture
def tree(cli, sample_copy):
    """A committed copy of the sample, and the things to do to it."""

    def lint(*args):
        return cli("lint", "--repo", sample_copy, "--declared", *args)

    def change(old, new, file=PASS_MANAGER):
        edit(sample_copy, file, old, new)

    def findings(*args):
        found = json.loads(lint("--format", "json", *args).out)["findings"]
        return [(each["rule"], each["severity"]) for each in found if each["severity"] != "note"]

    commit(sample_copy)
    return SimpleNamespace(root=sample_copy, lint=lint, change=change, findings=findings)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (
            "    std::vector<PassManager::PassEntry> entries;",
            "return MakeEntries(names);",
            "recursion",
        ),
        ('Strategy("PVC2_OOO"', 'Strategy("Other"', "'PVC2_OOO' is not registered"),
        (
            'RegisterStrategy("PVC2_OOO", MakeEntries({',
            "auto unused = (MakeEntries({",
            "not registered",
        ),
        (REGISTERED, f'strategies_["PVC2_OOO"].clear();\n{REGISTERED}', "has no entries"),
        (REGISTERED, f'strategies_.erase("PVC2_OOO");\n{REGISTERED}', "not registered"),
    ],
)
def test_no_default_strategy_is_no_verdict_whatever_the_base(tree, old, new, cause):
    tree.change(old, new)
    write(tree.root, {"passflow.toml": 'accept = [{rule = "unresolved", reason = "x"}]'})
    commit(tree.root)
    for args in ((), ("--base", "HEAD"), ("--accept",)):
        status, out, err = tree.lint(*args)
        assert status == 2
        assert re.match(rf"error: \S+:\d+: unresolved: .*{cause}", err)
        assert out.startswith("error[unresolved]")


@pytest.mark.parametrize(
    ("file", "damage"),
    [
        (PASS_DEPENDENCY, lambda text: ""),
        (PASS_DEPENDENCY, lambda text: text[: text.index("    require(")]),
        (PASS_DEPENDENCY, lambda text: text.replace("AUTO_CAST});", "AUTO_CAST})")),
        (PASS_MANAGER, lambda text: text.replace("EXPAND_FUNCTION,", "EXPAND_FUNCTION，")),
    ],
)
@pytest.mark.parametrize("args", [(), ("--base", "HEAD")])
def test_damage_does_not_hide_the_break(tree, file, damage, args):
    tree.change(FIRST, "")
    write(tree.root, {file: damage((tree.root / file).read_text("utf-8"))})
    status, _, err = tree.lint(*args)
    assert status == 2
    assert err.startswith(f"error: {file}:")


def test_an_old_gap_blocks_nobody_and_hides_nothing_that_it_cannot_change(tree):
    tree.change(LAST, LAST + PICK)
    assert tree.lint("--base", "HEAD").status == 2
    commit(tree.root)
    assert tree.lint("--base", "HEAD", "--strict").status == 0
    tree.change(FIRST, "")
    assert tree.lint("--base", "HEAD").status == 1


@pytest.mark.parametrize(
    ("gap_before", "deleted", "rule", "severity"),
    [
        ("EXPAND_FUNCTION", "AUTO_CAST", "missing-prerequisite", "warning"),
        ("ASSIGN_MEMORY_TYPE", "AUTO_CAST", "missing-prerequisite", "error"),
        ("GRAPH_PARTITION", "GENERATE_MOVE_OP", "broken-sequence", "error"),
        ("GENERATE_MOVE_OP", "GENERATE_MOVE_OP", "broken-sequence", "warning"),
        ("INFER_DYN_SHAPE", "GENERATE_MOVE_OP", "broken-sequence", "error"),
    ],
)
def test_a_gap_softens_only_from_where_it_stands(tree, gap_before, deleted, rule, severity):
    tree.change(entry(gap_before), PICK + entry(gap_before))
    commit(tree.root)
    tree.change(entry(deleted), "")
    assert tree.findings("--base", "HEAD") == [(rule, severity)]


def test_a_call_that_is_given_the_list_could_change_any_of_it(tree):
    tree.change("    return entries;", "    Reorder(entries);\n    return entries;")
    commit(tree.root)
    tree.change(FIRST, "")
    assert tree.findings("--base", "HEAD") == [("missing-prerequisite", "warning")]


def test_an_unknown_prerequisite_excuses_no_known_one(tree):
    tree.change("{PassName::AUTO_CAST}", "{PassName::AUTO_CAST, Pick()}", PASS_DEPENDENCY)
    commit(tree.root)
    tree.change(FIRST, "")
    assert tree.lint("--base", "HEAD").status == 1


def test_an_old_gap_cannot_be_moved_to_where_it_hides_the_break(tree):
    tree.change(LAST, LAST + PICK)
    commit(tree.root)
    tree.change(PICK, "")
    tree.change(FIRST, PICK)
    assert tree.lint("--base", "HEAD").status == 2


def test_a_doubt_that_becomes_certain_is_new(tree):
    tree.change(FIRST, PICK)
    commit(tree.root)
    tree.change(PICK, "")
    assert tree.lint("--base", "HEAD").status == 1


def test_an_accepted_gap_stands_for_no_other(tree):
    tree.change(LAST, LAST + PICK)
    assert tree.lint("--accept").status == 0
    assert 'code = "Pick(),"' in (tree.root / "passflow.toml").read_text()
    assert tree.lint("--strict").status == 0
    tree.change(FIRST, "        PickAnother(),\n")
    assert tree.lint().status == 2


def test_an_entry_for_a_whole_file_covers_its_old_gaps_alone(tree):
    tree.change(LAST, LAST + PICK)
    accepted = f'accept = [{{rule = "unresolved", file = "{PASS_MANAGER}", reason = "x"}}]'
    write(tree.root, {"passflow.toml": accepted})
    assert tree.lint("--strict").status == tree.lint("--base", "HEAD").status == 0
    commit(tree.root)
    tree.change(LAST, f"{LAST}        PickAnother(),\n")
    assert tree.lint("--base", "HEAD").status == 2
    tree.change(FIRST, "        PickFirst(),\n")
    assert tree.lint().status == 2


@pytest.mark.parametrize("setting", ['severity = {unresolved = "off"}', 'exclude = ["framework"]'])
def test_silencing_gaps_does_not_open_the_gate(tree, setting):
    write(tree.root, {"passflow.toml": setting})
    add_rule(tree.root, "MORE_RULES();")
    assert tree.lint().status == 2


def test_a_gap_elsewhere_blocks_only_if_it_softens_an_error(tree):
    tree.change("    REG_PASS(AddAlloc);", "    REG_PASS(AddAlloc);\n    RegisterMore();")
    tree.change("{PassName::LOOP_UNROLL}", "{PassName::LOOP_UNROLL, Pick()}")
    assert tree.lint().status == 0
    tree.change("    REG_PASS(AddAlloc);\n", "")
    assert tree.lint().status == 2


@pytest.mark.parametrize(
    ("code", "status"),
    [
        ('strategies_["PVC2_OOO"] = MakeEntries({PassName::EXPAND_FUNCTION});', 1),
        ('strategies_["PVC2_OOO"].erase(strategies_["PVC2_OOO"].begin());', 1),
        ('auto& all = strategies_.at("PVC2_OOO"); all.erase(all.begin());', 1),
        ('auto it = strategies_.find("PVC2_OOO"); it->second.erase(it->second.begin());', 1),
        (
            'auto& e = strategies_["PVC2_OOO"].front(); e.passName = PassName::LOOP_UNROLL;',
            1,
        ),
        ("for (auto& [name, all] : strategies_) { all.erase(all.begin()); }", 1),
        ('this->strategies_["New"] = MakeEntries({PassName::EXPAND_FUNCTION});', 1),
        ('auto& all = strategies_["PVC2_OOO"]; std::swap(all[0], all[1]);', 2),
        ('std::swap(strategies_["PVC2_OOO"][0], strategies_["PVC2_OOO"][1]);', 2),
        ('auto& all = strategies_["PVC2_OOO"]; std::reverse(all.begin(), all.end());', 2),
        ('strategies_["PVC2_OOO"].swap(strategies_["Other"]);', 2),
        ('strategies_["PVC2_OOO"] = Load();', 2),
        ("strategies_[Which()].clear();", 2),
        ("strategies_ = Load();", 2),
        ("Adjust(strategies_);", 2),
        ("Adjust(&strategies_);", 2),
        ('Adjust(strategies_["PVC2_OOO"][0].passName);', 2),
        ('RegisterStrategy("Copy", strategies_["PVC2_OOO"]);', 0),
        ('if (strategies_.count("PVC2_OOO") == 0) { return; }', 0),
    ],
)
def test_edits_after_registration_are_followed_or_unresolved(tree, code, status):
    tree.change(REGISTERED, f"    {code}\n{REGISTERED}")
    assert tree.lint().status == status


def test_an_edit_inside_registration_is_unresolved(tree):
    stored = "    strategies_[strategy] = unique;\n"
    tree.change(stored, f"    strategies_.erase(strategy);\n{stored}")
    assert tree.lint().status == 0
    tree.change(stored, f"{stored}    strategies_[strategy].pop_back();\n")
    assert tree.lint().status == 2


def test_rules_that_are_registered_on_first_use_are_not_lost_in_silence(tree):
    call, checking = "    RegisterPreDependencies();\n", "    Status status = SUCCESS;\n"
    tree.change(call, "", PASS_DEPENDENCY)
    tree.change(checking, call + checking, PASS_DEPENDENCY)
    tree.change(FIRST, "")
    status, _, err = tree.lint("--base", "HEAD")
    assert status == 2
    assert "pass_dependency.cpp:9" in err
    assert "RegisterPreDependencies, which changes the rules" in err


def test_a_checker_that_names_a_pass_and_only_reads_the_rules_is_no_gap(tree):
    checking = "    Status status = SUCCESS;\n"
    reading = "    if (preDependencies_[PassName::AUTO_CAST] == passes) { return SUCCESS; }\n"
    tree.change(checking, reading + checking, PASS_DEPENDENCY)
    assert tree.findings() == []


def test_an_old_gap_that_is_reformatted_is_still_old(tree):
    tree.change(LAST, f"{LAST}Pick(1,2),\n")
    commit(tree.root)
    tree.change("Pick(1,2)", "Pick(\n    1, 2)")
    assert tree.lint("--base", "HEAD").status == 0
    tree.change("1, 2)", "1, 3)")
    assert tree.lint("--base", "HEAD").status == 2


@pytest.mark.parametrize(
    ("output_format", "before"),
    [("github", "file="), ("gitlab", '"path": "'), ("sarif", '"uri": "')],
)
def test_a_forge_is_given_paths_from_the_top_of_the_repository(
    cli, sample_copy, tmp_path_factory, output_format, before
):
    top = tmp_path_factory.mktemp("top")
    edit(sample_copy, PASS_MANAGER, FIRST, "")
    shutil.copytree(sample_copy, top / "sub", ignore=shutil.ignore_patterns(".git"))
    commit(top)
    out = cli("lint", "--repo", top / "sub", "--declared", "--format", output_format).out
    assert f"{before}sub/{PASS_MANAGER}" in out
    assert f"{before}framework" not in out


def test_a_function_that_wraps_the_method_of_its_name_is_no_recursion(tree):
    wrapper = "static bool IsOn(int key) { return Switches::Instance().IsOn(key); }\n"
    tree.change("void RegPass()", f"{wrapper}void RegPass()")
    tree.change(REGISTERED, f"    bool verbose = IsOn(1);\n{REGISTERED}")
    assert tree.findings() == []


def test_an_edit_outside_the_constructor_is_unresolved(tree):
    later = 'void PassManager::Trim() { strategies_["PVC2_OOO"].pop_back(); }\n'
    caller = "void Start(PassManager& manager) { manager.Trim(); }\n"
    tree.change("static bool Should", f"{later}{caller}static bool Should")
    status, _, err = tree.lint()
    assert status == 2
    assert "a change to strategies_" in err


@pytest.mark.parametrize("conditions", [1, 7])
def test_conditions_elsewhere_in_the_list_do_not_soften_the_break(tree, conditions):
    optional = "".join(
        f"#ifdef WITH_{n}\n{entry('LOOP_UNROLL')}#endif\n" for n in range(conditions)
    )
    tree.change(LAST, LAST + optional)
    tree.change(FIRST, "")
    assert ("missing-prerequisite", "error") in tree.findings()


def test_a_rule_that_every_build_breaks_in_its_own_way_is_an_error(tree):
    both = entry("PRE_GRAPH_PROCESS") + entry("INFER_DYN_SHAPE")
    tree.change(both, f"#ifdef WITH\n{entry('INFER_DYN_SHAPE')}#endif\n")
    assert tree.lint().status == 1


@pytest.mark.parametrize("kept", [0, 0.3, 0.6, 0.95])
def test_strict_fails_on_a_pass_whose_code_is_missing_or_cut_short(cli, sample_copy, kept):
    file = sample_copy / PASSES / "block_graph_pass/insert_sync.cpp"
    data = file.read_bytes()
    file.write_bytes(data[: int(kept * len(data))]) if kept else file.unlink()
    status, out, _ = cli("lint", "--repo", sample_copy, "--strict")
    assert status == 1
    assert "warning[unresolved]: the code of InsertSync is only partly checked" in out


@pytest.mark.parametrize("flag", ["--hook", "--staged"])
def test_the_hook_judges_what_the_commit_holds(tree, flag):
    tree.change(FIRST, "")
    assert tree.lint(flag).status == 0
    git(tree.root, "add", "--all")
    write(tree.root, {"passflow.toml": ACCEPT_THE_BREAK})
    assert (tree.lint().status, tree.lint(flag).status) == (0, 1)


def test_the_hook_does_not_see_an_untracked_header(tree):
    tree.change("REG_PASS(AddAlloc);", "REG_PASS(AddAlloc); REG_PASS(NewP);")
    git(tree.root, "add", "--all")
    header = 'namespace npu::tile_fwk { class NewP : public Pass { NewP() : Pass("NewP") {} }; }'
    write(tree.root, {f"{PASSES}/block_graph_pass/new_p.h": header})
    assert (tree.lint().status, tree.lint("--hook").status) == (0, 1)


def damaged(text, chance):
    """A file cut short, emptied, without one token, or with an unknown call put in."""
    tokens = list(re.finditer(r'"[^"\n]*"|\w+|::|\S', text))
    start, end = chance.choice(tokens).span()
    line = text.rfind("\n", 0, start) + 1
    return chance.choice(
        (
            "",
            text[:start],
            *[text[:start] + text[end:]] * 4,
            f"{text[:start]}Pick(){text[end:]}",
            f"{text[:line]}Pick(),\n{text[line:]}",
            f"{text[:line]}Pick();\n{text[line:]}",
        )
    )


@pytest.mark.parametrize("file", [PASS_MANAGER, PASS_DEPENDENCY, PASS_TYPE])
def test_no_damage_on_top_of_the_break_passes(tree, file):
    tree.change(FIRST, "")
    whole = (tree.root / file).read_text("utf-8")
    for seed in range(40):
        write(tree.root, {file: damaged(whole, random.Random(seed))})
        assert tree.lint(*(("--base", "HEAD") if seed % 2 else ())).status in (1, 2), seed
