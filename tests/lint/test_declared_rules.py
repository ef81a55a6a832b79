import pytest
from msgspec import structs

from passflow.graph.order import with_disabled
from passflow.knowledge.layout import PASS_MANAGER, PASS_TYPE, PASSES
from passflow.model import Place, Unresolved
from passflow.wording import word
from tests.helpers import edit, toy_model
from tests.lint.trees import check, entry, lint, of_rule, repairs


def with_conditions(model, *conditions):
    main = model.strategies["Main"]
    pairs = zip(main.entries, conditions, strict=True)
    entries = tuple(structs.replace(e, condition=condition) for e, condition in pairs)
    return structs.replace(model, strategies={"Main": structs.replace(main, entries=entries)})


def test_the_sample_has_nothing_worse_than_notes(sample_copy):
    result = lint(sample_copy)
    assert {found.severity for found in result.findings} <= {"note"}
    assert not result.failed
    assert result.analysed.passes == 20


@pytest.mark.parametrize(
    ("order", "rules", "expected"),
    [
        ("B A C", {"B": {"requires": ("A",)}}, "move B directly after A"),
        ("B C", {"B": {"requires": ("A",)}, "A": {}}, "insert A directly before B"),
        (
            "B C",
            {"B": {"requires": ("A",)}, "A": {"registered": False}},
            "take A out of the prerequisites of B",
        ),
        (  # moving B alone would leave C without it
            "B C A",
            {"B": {"requires": ("A",)}, "C": {"requires": ("B",)}},
            "move A directly before B",
        ),
        (
            "C D",
            {"C": {"requires": ("B",)}, "B": {"requires": ("A",)}, "A": {}},
            "insert A directly before C; insert B directly before C",
        ),
    ],
)
def test_a_missing_prerequisite_gets_the_smallest_repair(order, rules, expected):
    assert repairs("missing-prerequisite", toy_model(order, rules)) == [expected]


def test_a_broken_sequence_can_be_mended_on_either_side():
    model = toy_model("A C D B E", {"A": {"sequence": ("A", "B", "C", "D")}})
    assert repairs("broken-sequence", model) == [
        "move B directly after A",
        "change the sequence rule of A to A, C, D, B",
    ]


def test_a_repeat_is_removed():
    assert repairs("repeated-pass", toy_model("A B B")) == ["remove B from Main (line 12)"]


def test_a_repeated_identifier_is_dropped():
    [found] = check("dropped-entry", toy_model("A B A"))
    assert (found.source.line, found.related[0].line) == (12, 10)


def test_the_branches_of_a_conditional_are_no_repeat():
    model = with_conditions(toy_model("A A"), "defined(X)", "!defined(X)")
    assert check("repeated-pass", model) == check("dropped-entry", model) == []


def test_a_fault_of_some_builds_only_is_a_warning_that_names_them():
    model = with_conditions(toy_model("A B", {"B": {"requires": ("A",)}}), "FAST", "")
    [found] = check("missing-prerequisite", model)
    assert found.severity == "warning"
    assert word(found.message, "en").endswith("when `!(FAST)`")


def test_a_fault_of_every_build_stays_an_error():
    model = with_conditions(toy_model("B C A", {"B": {"requires": ("A",)}}), "", "FAST", "")
    assert [found.severity for found in check("missing-prerequisite", model)] == ["error"]


def test_a_partly_evaluated_strategy_gives_no_verdict(sample_copy):
    edit(sample_copy, PASS_MANAGER, entry("AUTO_CAST"), "        ChosenElsewhere(),\n")
    result = lint(sample_copy, declared=True)
    assert {(found.rule, found.severity) for found in result.findings} == {
        ("unresolved", "error"),
        ("missing-prerequisite", "warning"),
    }
    assert result.analysed.unresolved
    assert (result.failed, result.blocking) == (True, 1)


def test_a_rule_that_was_only_partly_read_gives_no_error():
    place = Place("rules.cpp", 3)
    rules = {"B": {"sequence": ("B", "C"), "sequence_source": place}}
    model = toy_model(
        "B A C", rules, unresolved=(Unresolved("a part of the rule", place, rule=("B",)),)
    )
    assert [found.severity for found in check("broken-sequence", model)] == ["warning"]


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        (
            {"A": {"requires": ("C",)}, "C": {"requires": ("B",)}, "B": {"requires": ("A",)}},
            "cycle",
        ),
        ({"A": {"sequence": ("A", "B"), "requires": ("B",)}}, "cycle"),
        ({"A": {"sequence": ("A", "C")}, "B": {"sequence": ("B", "C")}}, "different neighbours"),
        ({"A": {"sequence": ("B", "A")}}, "starts with B"),
        (
            {"A": {"sequence": ("A", "C")}, "B": {"requires": ("A",)}, "C": {"requires": ("B",)}},
            "B must come between A and C",
        ),
    ],
)
def test_rules_that_no_order_meets(rules, words):
    [found] = check("unsatisfiable-rules", toy_model("A B C", rules))
    assert words in word(found.message, "en")


def test_a_cycle_is_cut_where_the_order_already_breaks_it():
    model = toy_model("A B", {"A": {"requires": ("B",)}, "B": {"requires": ("A",)}})
    assert repairs("unsatisfiable-rules", model) == ["take B out of the prerequisites of A"]


def test_overlapping_sequences_and_a_pass_that_requires_itself_can_be_met():
    rules = {"A": {"sequence": ("A", "B", "C")}, "B": {"sequence": ("B", "C"), "requires": ("B",)}}
    assert check("unsatisfiable-rules", toy_model("A B C", rules)) == []


def test_a_disabled_prerequisite():
    model = toy_model("A B", {"B": {"requires": ("A",)}})
    assert repairs("inactive-prerequisite", with_disabled(model, ["A"])) == [
        "set disable_pass to false for A"
    ]
    assert check("inactive-prerequisite", with_disabled(model, ["A", "B"])) == []


def test_a_prerequisite_for_fewer_architectures():
    rules = {"A": {"arches": ("NEW",)}, "B": {"requires": ("A",)}}
    [found] = check("inactive-prerequisite", toy_model("A B", rules))
    assert word(found.message, "en") == "B requires A, which does not run on OLD"
    rules["B"]["arches"] = ("NEW",)
    assert check("inactive-prerequisite", toy_model("A B", rules)) == []


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        (PASS_MANAGER, "    REG_PASS(AddAlloc);\n", "", "AddAlloc is scheduled but not registered"),
        (PASS_TYPE, '"AddAlloc"', '"AddAloc"', "AddAloc is scheduled but not registered"),
        (PASS_TYPE, '    {PassName::ADD_ALLOC, "AddAlloc"},\n', "", "no name for ADD_ALLOC"),
        (PASS_TYPE, "    ADD_ALLOC,\n", "", "ADD_ALLOC is not a member"),
        (PASS_TYPE, '"AddAlloc"', '"LoopUnroll"', "both map to LoopUnroll"),
        (f"{PASSES}/tensor_graph_pass/auto_cast.h", '"AutoCast"', '"Cast"', "calls itself Cast"),
    ],
)
def test_the_registry_disagrees_with_itself(sample_copy, file, old, new, words):
    edit(sample_copy, file, old, new)
    [found] = of_rule(lint(sample_copy, declared=True), "registry-mismatch")
    assert words in word(found.message, "en")
    assert found.severity == "error"
    assert found.excerpt


def test_a_registration_without_a_class_is_an_error(sample_copy):
    edit(sample_copy, PASS_MANAGER, "REG_PASS(AddAlloc);", "REG_PASS(AddAlloc); REG_PASS(Ghost);")
    [found] = of_rule(lint(sample_copy, declared=True), "registry-mismatch")
    assert (found.passes, found.severity) == (("Ghost",), "error")


def test_dead_passes():
    classes = {"B": {"class_name": "B"}, "C": {"class_name": "C", "registered": False}}
    assert [word(found.message, "en") for found in check("dead-pass", toy_model("A", classes))] == [
        "B is registered, but in no strategy",
        "C is never registered",
    ]
