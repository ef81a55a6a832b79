import pytest

from passflow.graph import edits
from passflow.graph.order import effective_order
from passflow.model import Access, Place, Refusal, Site
from passflow.runs.causes import _nearest
from passflow.runs.causes import causes as find_causes
from passflow.runs.facts import NamedId
from passflow.runs.observation import observe
from passflow.wording import word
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


@pytest.fixture
def without_allocs(sample_model, tmp_path):
    without = edits.drop(sample_model, "AddAlloc")
    names = [slot.name for slot in effective_order(without, "PVC2_OOO", "DAV_2201")]
    earlier = " ".join(names[: names.index("OoOSchedule")])
    write(tmp_path, {"a.log": ran(earlier) + apply("OoOSchedule") + fail("OoOSchedule")})
    return observe(sample_model, tmp_path).orders[0]


def test_the_state_that_the_refusal_tests_is_named_first(sample_model, without_allocs):
    *others, last = find_causes(sample_model, without_allocs)[0].states
    refusal = Refusal("fails", Place("a.cpp", 1), "Run", states=(last,))

    assert find_causes(sample_model, without_allocs, refusal)[0].states == (last, *others)


@pytest.mark.parametrize("memory", ["UB", "L1"])
def test_the_opcode_for_the_named_tensors_memory_comes_first(sample_model, without_allocs, memory):
    named = NamedId("tensor", 31, f"x BF16 [32,128] {memory}")

    cause = find_causes(sample_model, without_allocs, None, [named])[0]

    assert cause.states[0] == f"Opcode::OP_{memory}_ALLOC"


def test_the_read_that_is_cited_lies_beside_the_refusal():
    others = tuple(Site(Place("b.cpp", line)) for line in (5, 40, 90))
    read = Access("S", "opcode", "read", "test", Place("a.cpp", 44), others=others)

    def cited(file):
        return str(_nearest(read, Refusal("fails", Place(file, 44), "Run")))

    assert (cited("b.cpp"), cited("c.cpp")) == ("b.cpp:40", "a.cpp:44")
