import pytest

from passflow.graph import edits
from passflow.graph.order import effective_order
from passflow.render.wording import word
from passflow.runs.causes import causes as find_causes
from passflow.runs.observation import observe
from tests.helpers import write
from tests.runs.records import apply, fail, ran, runtime, skip


def causes(run):
    return [(c.evidence, c.missing, c.needed_by) for c in run.failures[0].causes]


def test_a_disabled_prerequisite_explains_a_failure(read):
    run = read(ran("A") + apply("B") + skip("B") + runtime("B") + ran("C") + apply("D") + fail("D"))

    assert causes(run) == [("declared", "B", "D")]
    assert "B was disabled" in word(run.failures[0].causes[0].text, "en")


def test_what_a_pass_before_the_failed_one_lacked_counts_too(read):
    assert causes(read(ran("A C D") + apply("E") + fail("E"))) == [("declared", "B", "D")]


def test_a_missing_pass_is_named_even_without_a_known_dependency(read):
    assert causes(read(ran("A B") + apply("D") + fail("D"))) == [("order", "C", "")]


def test_a_failure_in_the_trees_own_order_has_no_cause(read):
    assert causes(read(ran("A B C") + apply("D") + fail("D"))) == []


@pytest.mark.parametrize("tree_dropped_it", [False, True])
def test_an_undeclared_dependency_explains_a_failure(sample_model, tmp_path, tree_dropped_it):
    without = edits.drop(sample_model, "AddAlloc")
    names = [slot.name for slot in effective_order(without, "PVC2_OOO", "DAV_2201")]
    earlier = " ".join(names[: names.index("OoOSchedule")])
    write(tmp_path, {"a.log": ran(earlier) + apply("OoOSchedule") + fail("OoOSchedule")})

    run = observe(without if tree_dropped_it else sample_model, tmp_path)

    assert run.agrees == tree_dropped_it
    assert causes(run) == [("inferred", "AddAlloc", "OoOSchedule")]
    assert "Opcode::OP_UB_ALLOC" in run.failures[0].causes[0].states


def test_what_ran_before_the_log_begins_is_not_blamed(read):
    assert causes(read(ran("C") + apply("D") + fail("D"))) == []
    assert causes(read(ran("B") + apply("D") + fail("D"))) == [("order", "C", "")]


def test_the_state_that_the_refusal_tests_is_named_first(sample_model, tmp_path):
    without = edits.drop(sample_model, "AddAlloc")
    names = [slot.name for slot in effective_order(without, "PVC2_OOO", "DAV_2201")]
    earlier = " ".join(names[: names.index("OoOSchedule")])
    write(tmp_path, {"a.log": ran(earlier) + apply("OoOSchedule") + fail("OoOSchedule")})
    order = observe(sample_model, tmp_path).orders[0]
    *others, last = find_causes(sample_model, order)[0].states

    assert find_causes(sample_model, order, [last])[0].states == (last, *others)
