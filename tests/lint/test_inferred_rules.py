import pytest
from msgspec import structs

from passflow.graph.edits import disable, drop
from passflow.lint import RULES
from passflow.lint.rule import Context
from passflow.wording import word
from tests.graph.flow_models import flow_model
from tests.lint.trees import add_rule, check, lint, of_rule, repairs


def test_a_read_before_the_only_write():
    model = flow_model({"A": "<x", "B": "", "C": "+x"})
    [found] = check("read-before-write", model)
    assert (found.passes, found.evidence, found.source.file) == (("A", "C"), "inferred", "A.cpp")
    assert repairs("read-before-write", model) == ["move A directly after C"]


@pytest.mark.parametrize(
    ("touches", "front_end"),
    [
        ({"A": "<x", "B": "+x"}, ["x"]),
        ({"A": "?x", "B": "+x"}, []),
        ({"A": "=x", "B": "+x"}, []),
        ({"A": "<x +x", "B": "+x"}, []),
        ({"A": "<x", "B": ""}, []),
        ({"A": "?x", "B": "?x", "C": "<x", "D": "+x"}, []),
    ],
)
def test_early_reads_that_are_no_fault(touches, front_end):
    assert check("read-before-write", flow_model(touches, front_end=front_end)) == []


@pytest.mark.parametrize(
    ("front_end", "unset", "warns"),
    [(["tile"], [], False), ([], [], True), (["tile"], ["x"], True)],
)
def test_a_member_comes_with_the_structure_that_the_front_end_sets(front_end, unset, warns):
    model = flow_model({"A": "<tile <x", "B": "+x"}, front_end=front_end, unset=unset)
    model.states["x"] = structs.replace(model.states["x"], nested=True, holders=("row", "tile"))
    assert bool(check("read-before-write", model)) == warns


def test_a_pass_that_updates_a_value_is_not_the_first_to_set_it():
    def blamed(touches, **more):
        return [f.passes for f in check("read-before-write", flow_model(touches, **more))]

    assert blamed({"A": "<x", "B": "<x +x"}) == []
    assert blamed({"A": "<x", "B": "<x +x", "C": "+x"}) == [("A", "C")]
    assert blamed({"A": "<x", "B": "+x <x"}) == [("A", "B")]
    assert blamed({"A": "<x", "B": "<x +x"}, unset=["x"]) == [("A", "B")]


@pytest.mark.parametrize("switch_off", [drop, disable])
def test_a_read_whose_writer_does_not_run(switch_off):
    [found] = check("read-before-write", switch_off(flow_model({"A": "+x", "B": "<x"}), "A"))
    assert word(found.message, "en") == "B reads x, but A, which sets it, does not run"


def flips(before, after, passes=None, renamed=None):
    model = flow_model(after, passes)
    return check("order-flip", model, base=Context(flow_model(before), RULES), renamed=renamed)


def test_one_move_is_one_finding():
    before = {"A": "+x +y", "B": "<x", "C": "", "D": "<y"}
    [found] = flips(before, {name: before[name] for name in "BCDA"})
    assert found.passes == ("A", "B", "D")
    assert "now runs after B and D" in word(found.message, "en")


def test_a_flip_needs_a_writer_and_a_common_architecture():
    assert flips({"A": "<x", "B": "<x"}, {"B": "<x", "A": "<x"}) == []
    apart = {"A": {"arches": ("OLD",)}, "B": {"arches": ("NEW",)}}
    assert flips({"A": "+x", "B": "<x"}, {"B": "<x", "A": "+x"}, apart) == []


def test_a_flip_is_seen_through_a_rename():
    before = {"A": "+x", "B": "<x"}
    assert flips(before, {"Z": "+x", "B": "<x"}, renamed={"A": "Z"}) == []
    assert len(flips(before, {"B": "<x", "Z": "+x"}, renamed={"A": "Z"})) == 1


def test_a_flip_advises_no_rule_that_contradicts_another():
    sides = ({"A": "+x", "B": "+x"}, {"B": "+x", "A": "+x"})
    assert "declare B a prerequisite of A" in word(flips(*sides)[0].repairs[0].message, "en")
    assert "declare" not in word(
        flips(*sides, {"B": {"requires": ("A",)}})[0].repairs[0].message, "en"
    )


def test_a_dependency_is_undeclared_unless_the_rules_imply_it():
    touches = {"A": "+x", "B": "", "C": "<x"}
    assert [f.passes for f in check("undeclared-dependency", flow_model(touches))] == [("C", "A")]
    chain = {"A": {"sequence": ("A", "B")}, "C": {"requires": ("B",)}}
    assert check("undeclared-dependency", flow_model(touches, chain)) == []
    assert check("undeclared-dependency", flow_model(touches | {"B": "+x"})) == []


def test_the_line_to_add_removes_the_note(sample_copy):
    notes = of_rule(lint(sample_copy), "undeclared-dependency")
    [note] = [found for found in notes if found.passes == ("CodegenPreproc", "OoOSchedule")]
    line = note.repairs[0].code
    assert line == "require(PassName::CODEGEN_PREPROC, {PassName::OOO_SCHEDULE});"
    add_rule(sample_copy, line)
    after = lint(sample_copy)
    assert note.passes not in [found.passes for found in after.findings]
    assert not after.failed


def test_a_flip_that_loses_needed_state_is_not_to_be_declared():
    [found] = flips({"A": "+x", "B": "!x"}, {"B": "!x", "Z": "?y +x"}, renamed={"A": "Z"})
    assert "B needs x from Z" in word(found.message, "en")
    assert word(found.repairs[0].message, "en").endswith("keep Z before B")
    assert [(r.file, r.line) for r in found.related] == [("B.cpp", 1), ("Z.cpp", 2)]


def test_a_flip_that_removes_state_too_early():
    before = {"A": "+x", "B": "<x", "C": "-x"}
    [found] = flips(before, {name: before[name] for name in "ACB"})
    assert word(found.message, "en").endswith("C would remove x before B, which needs it")


def test_the_repairs_for_one_pass_give_its_whole_rule():
    model = flow_model({"A": "+x", "B": "+y", "C": "<x <y"})
    assert repairs("undeclared-dependency", model) == ["add A, B to the prerequisites of C"] * 2
