import pytest
from msgspec import structs

from passflow.model import Place
from passflow.runs.observation import observe
from passflow.wording import word
from tests.helpers import write
from tests.runs.records import apply, fail, line, plan, ran, runtime, skip

OLD = "A B C D E"
NEW = "A B C D Wide E"


@pytest.mark.parametrize(("order", "arches"), [(OLD, ("OLD",)), (NEW, ("NEW",))])
def test_the_architecture_follows_from_the_passes(read, order, arches):
    run = read(ran("Unroll", "ENTRY") + ran(order) + ran("Last", "TOP"))

    assert (run.agrees, run.arches, run.failed_in, run.skipped) == (True, arches, None, ())
    assert [o.strategy for o in run.orders] == ["FunctionUnroll", "Main", "ExecuteGraph"]
    assert {o.ending for o in run.orders} == {"complete"}


def test_a_named_architecture_is_the_only_one_tried(read):
    difference = read(ran(OLD), "NEW").orders[0].difference

    assert (difference.index, difference.expected, difference.found) == (4, "Wide", "E")
    assert difference.source == Place("manager.cpp", 14)


def test_strategies_that_follow_each_other_on_one_function_are_told_apart(read):
    run = read(ran(f"Unroll {OLD} Last"))

    assert run.agrees
    assert [len(order.passes) for order in run.orders] == [1, 5, 1]


def test_each_function_is_judged(read):
    run = read(ran(OLD, "F_1") + ran("A C B D E", "F_2") + ran(OLD, "F_3"))

    assert not run.agrees
    assert [(o.functions, o.difference and o.difference.index) for o in run.orders] == [
        (("F_1", "F_3"), None),
        (("F_2",), 1),
    ]


def test_a_stage_stop_agrees_and_the_plan_names_the_architecture(read):
    run = read(plan(NEW) + ran("A B") + line("Compile stage terminates after C."))

    assert (run.agrees, run.stage, run.arches) == (True, 2, ("NEW",))


def test_a_pass_missing_just_before_the_stage_stop_is_a_difference(read):
    run = read(ran("A") + line("Compile stage terminates after C."))

    assert run.orders[0].difference.expected == "B"


def test_the_line_about_the_execution_graph_means_stage_3_only_after_a_whole_list(read):
    said = line("Compile stage terminates after execution graph generation.", thread=8)

    assert read(ran(OLD) + said).stage == 3
    assert read(ran("A B") + line("Compile stage terminates after C.") + said).stage == 2


@pytest.mark.parametrize("log", [plan("A B C D") + ran("A B C D"), ran("A B C D") + ran(OLD, "G")])
def test_a_finished_list_without_the_last_pass_differs(read, log):
    difference = read(log).orders[0].difference

    assert (difference.expected, difference.found) == ("E", None)


def test_a_log_that_just_ends_agrees_as_far_as_it_goes(read):
    run = read(plan("A B C E") + ran("A B C"))

    assert (run.agrees, run.failed_in, run.orders[0].ending) == (True, None, "cut")
    assert "never reached differ" in word(run.notes[0], "en")


def test_a_log_that_lost_its_start_is_checked_from_where_it_begins(read):
    run = read(ran("C D E") + ran(OLD, "F_2"))

    assert run.agrees
    assert "starts at C" in word(run.notes[0], "en")
    assert not read(ran("Unroll", "ENTRY") + ran("C D E")).agrees


def test_an_extra_pass_is_named_with_the_advice_to_pick_a_revision(read):
    run = read(ran(f"{OLD} Novel"))

    assert (run.orders[0].difference.expected, run.orders[0].difference.found) == (None, "Novel")
    assert "--rev" in word(run.notes[0], "en")


def test_a_conditional_entry_may_be_absent(model, tmp_path):
    main = model.strategies["Main"]
    entries = [structs.replace(e, condition="X" * (e.name == "B")) for e in main.entries]
    model.strategies["Main"] = structs.replace(main, entries=tuple(entries))
    write(tmp_path, {"a.log": ran("A C D E") + ran(OLD, "F_2")})

    assert observe(model, tmp_path).agrees


def test_only_the_pass_managers_line_marks_a_pass_as_skipped(read):
    own_words = apply("C") + line("C is skipped.") + runtime("C")
    run = read(ran("A") + apply("B") + skip("B") + runtime("B") + own_words + ran("D E"))

    assert (run.agrees, run.skipped) == (True, ("B",))


def test_a_failure_comes_with_its_errors(read):
    errors = line("elsewhere", 8, "ERROR") + line("no room", level="ERROR")
    run = read(ran("A B") + apply("C") + errors + fail("C"))

    assert (run.agrees, run.failed_in, run.stage) == (True, "C", None)
    assert run.failures[0].errors == ("[toy.cpp:12] no room",)
    assert run.failures[0].record == Place("run.log", 5)


def test_a_pass_that_never_returns_crashed_if_the_log_has_times(read):
    assert read(ran("A B") + apply("C")).failed_in == "C"
    assert read(apply("A") + apply("B") + apply("C")).failed_in is None
    assert read(ran("A B") + apply("C") + runtime("C")[:-30]).failed_in is None


def test_a_crash_is_seen_when_the_function_is_compiled_again(read):
    run = read(ran("A") + apply("B") + ran(OLD))

    assert (run.agrees, run.failed_in) == (True, "B")


def test_times_add_up_over_functions(read):
    times = read(ran(OLD) + apply("A", "G") + runtime("A", "G", us=23)).times

    assert [(t.name, t.microseconds, t.runs) for t in times[:2]] == [("A", 123, 2), ("B", 100, 1)]
