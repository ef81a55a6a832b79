import pytest

from tests.extract.declared.trees import line_at, read, unresolved

LAMBDA = "auto add = [this](PassName p, std::vector<PassName> v) {{ {}[p] = std::move(v); }};"
TABLES = "const Table kNeeds = {{$G, {$A, $B}}};\nconst Table kRuns = {{$A, {$A, $B}}};"

# Each is (constructor, helpers): Gamma requires Alpha and Beta, and Beta directly follows Alpha.
SHAPES = {
    "assignments": ("needs_[$G] = {$A, $B};\nthis->runs_[$A] = {$A, $B};", ""),
    "lambdas of one name": (
        "First(); Second();",
        f"void Rules::First() {{ {LAMBDA.format('needs_')}\nadd($G, {{$A, $B}}); }}\n"
        f"void Rules::Second() {{ {LAMBDA.format('runs_')}\nadd($A, {{$A, $B}}); }}",
    ),
    "spelled names": (
        'byName_[Spell($G)] = {Spell($A), Spell($B)};\nsequences_[Spell($A)] = {"Alpha", "Beta"};',
        "",
    ),
    "emplace and insert": (
        "needs_.emplace($G, std::vector<PassName>{$A, $B});\nruns_.insert({$A, {$A, $B}});"
        "\nneeds_.try_emplace($G, std::vector<PassName>{$D});",
        "",
    ),
    "one at a time": (
        "needs_[$G].push_back($A); needs_[$G].push_back($B);\nruns_ = {{$A, {$A, $B}}};",
        "",
    ),
    "the last assignment counts": (
        "needs_[$G] = {$D}; // old\nneeds_[$G] = {$A, $B};\nruns_[$A] = {$A, $B};",
        "",
    ),
    "copied from tables": (
        "for (const auto& [p, v] : kNeeds) needs_[p] = v;\n"
        "runs_.insert(kRuns.begin(), kRuns.end());",
        TABLES,
    ),
    "constant tables alone": ("", TABLES),
    "tables in functions": (
        "",
        "const Table& Needs() { static const Table t = {{$G, {$A, $B}}}; return t; }\n"
        "const Table& Runs() { static const Table t = {{$A, {$A, $B}}}; return t; }",
    ),
    "a helper that is given the table": (
        "Add(needs_, $G, {$A, $B});\nAdd(runs_, $A, {$A, $B});",
        "static void Add(Table& t, PassName p, std::vector<PassName> v) { t[p] = v; }",
    ),
    "dead rules": (
        "needs_[$G] = {$A, $B};\nruns_[$A] = {$A, $B};\n// needs_[$B] = {$A};\n"
        "#if 0\nneeds_[$D] = {$A};\n#endif",
        "",
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_rules_are_followed_through_any_shape(tmp_path, shape):
    rules, helpers = SHAPES[shape]
    model = read(tmp_path, rules=rules, rule_helpers=helpers)
    passes = model.passes
    assert {n: p.requires for n, p in passes.items() if p.requires} == {"Gamma": ("Alpha", "Beta")}
    assert {n: p.sequence for n, p in passes.items() if p.sequence} == {"Alpha": ("Alpha", "Beta")}
    assert unresolved(model) == []
    for place, key in (
        (passes["Gamma"].requires_source, "GAMMA"),
        (passes["Alpha"].sequence_source, "ALPHA"),
    ):
        assert key in line_at(tmp_path, place)
        assert "BETA" in line_at(tmp_path, place).upper()


def test_a_table_named_for_sequences_may_hold_one_that_starts_elsewhere(tmp_path):
    model = read(tmp_path, rules="sequences_[$A] = {$B, $G};")
    assert (model.passes["Alpha"].sequence, model.passes["Alpha"].requires) == (
        ("Beta", "Gamma"),
        (),
    )


def test_no_rules_at_all_is_a_fact(tmp_path):
    model = read(tmp_path, rules="")
    assert (unresolved(model), any(p.requires for p in model.passes.values())) == ([], False)


@pytest.mark.parametrize(
    ("rules", "culprit"),
    [
        ("needs_[$B] = {$A,\nExtra()};", "Extra"),
        ("needs_[$B] = {$A};\nneeds_[Chosen()] = {$A};", "Chosen"),
        ("needs_[$B] = {$A};\nLoad(needs_);", "Load"),
        ("needs_[$B] = {$A};\nRULE(GAMMA, BETA);", "RULE"),
        ("needs_[$B] = {$A};\nadd($G, {$B});", "add"),
        ("#ifdef X\nneeds_[$B] = {$A};\n#endif", "needs_"),
    ],
)
def test_a_rule_in_doubt_is_reported(tmp_path, rules, culprit):
    model = read(tmp_path, rules=rules)
    assert model.passes["Beta"].requires == ("Alpha",)
    assert any(culprit in line_at(tmp_path, item.source) for item in model.unresolved)


def test_a_name_that_only_a_rule_uses_is_a_pass_without_a_class(tmp_path):
    model = read(tmp_path, rules="needs_[$B] = {\nPassName::GONE};")
    gone = model.passes["GONE"]
    assert (gone.registered, gone.class_name, line_at(tmp_path, gone.source)) == (
        False,
        "",
        "PassName::GONE};",
    )
    assert model.enumerators["GONE"].source is None
