import passflow
from passflow.extract.unit_tests import read_test_file
from passflow.graph.test_choice import choose_tests, gtest_filter
from passflow.knowledge import layout
from passflow.model import Enumerator, Place
from passflow.model.unit_test import ChangedCode
from passflow.wording import word
from passflow.workspace import Workspace
from tests.helpers import toy_model

MODEL = toy_model(
    "Sort Merge",
    {"Sort": {"class_name": "ns::SortPass"}, "Merge": {"class_name": "ns::Merge"}},
    enumerators={"SORT": Enumerator(None, "Sort"), "MERGE": Enumerator(None, "Merge")},
)
PUSH = ChangedCode(
    Place("src/heap.cpp", 9), "Heap::Push", ("Sort",), ("SortPass::RunOnFunction", "Queue::Add")
)


def choose(changes, **files):
    tests = {f"{name}.cpp": read_test_file(code) for name, code in files.items()}
    return choose_tests(MODEL, changes, lambda words: tests)


def case(body, suite="S"):
    return f"TEST({suite}, A) {{ {body} }}\n"


def said(chosen):
    return [(test.file, word(test.reason, "en")) for test in chosen]


def test_an_operation_of_the_front_end_needs_no_include_of_its_own():
    test = read_test_file(case("auto y = Rotate(x);"))

    def chosen(folder):
        change = ChangedCode(Place(f"{folder}/rotate.cpp", 3), "Rotate", (), ())
        return choose_tests(MODEL, [change], lambda w: {"a.cpp": test} if "Rotate" in w else {})

    assert said(chosen(f"{layout.INTERFACE}/operation")) == [("a.cpp", "calls `Rotate`")]
    assert chosen(layout.PASSES) == []


def test_the_more_direct_evidence_comes_first():
    chosen = choose(
        [PUSH],
        a=case('m.RegisterStrategy("T", {PassName::SORT, PassName::MERGE});'),
        b=case("SortPass p; p.RunOnFunction(f);"),
        c=case("Heap h;"),
        d=case("Queue q; q.Add(1);"),
        e=case("Heap h; h.Push(1);"),
    )
    assert said(chosen) == [
        ("e.cpp", "calls `Heap::Push`"),
        ("d.cpp", "calls `Queue::Add`, which can reach `Heap::Push`"),
        ("c.cpp", "uses the class `Heap`"),
        ("b.cpp", "uses the pass Sort directly"),
        ("a.cpp", "schedules Sort in a strategy of its own"),
    ]


def test_a_namesake_is_no_evidence():
    chosen = choose(
        [PUSH], test_heap=case("Stack s; s.Push(1);"), b=case("Heap h; Stack s; s.Push(h);")
    )
    assert said(chosen) == [("b.cpp", "uses the class `Heap`")]


def test_a_line_outside_functions_is_known_by_its_header():
    chosen = choose(
        [ChangedCode(Place("src/heap.cpp", 1))],
        a='\n#include "src/heap.h"\n' + case("", "One") + case("", "Two"),
        b='#include "other/heap.h"\n' + case(""),
    )
    assert [(t.source, t.suites) for t in chosen] == [(Place("a.cpp", 2), ("One", "Two"))]


def test_only_the_suites_with_evidence_are_in_the_filter():
    code = case("Heap h;", "Weak") + case("Merge m;", "Idle") + "TEST_P(Many, A) { Heap::Push(); }"
    chosen = choose([PUSH], a=code, b=case("SortPass p;", "Weak"))
    assert [test.suites for test in chosen] == [("Many", "Weak"), ("Weak",)]
    assert gtest_filter(chosen) == "*/Many.*:Weak.*"


def test_each_changed_file_gets_a_test_early():
    join = ChangedCode(Place("src/merge.cpp", 3), "Merge::Join", ("Merge",))
    rivals = {name: case("Heap h;") for name in "abc"}
    chosen = choose([PUSH, join], **rivals, z=case("Merge m;"))
    assert [test.file for test in chosen] == ["a.cpp", "z.cpp", "b.cpp", "c.cpp"]


def test_nothing_is_chosen_without_evidence():
    assert choose([], a=case("Heap h;")) == choose([PUSH], a=case("Merge m;")) == []


def test_the_samples_tests():
    workspace = Workspace(passflow.open_sample())
    place = Place(f"{layout.PASSES}/pass_utils/graph_utils.cpp", 5)
    change = ChangedCode(place, "GraphUtils::FindProducer", ("RemoveRedundantOp",))
    chosen = choose_tests(workspace.model(declared=True), [change], workspace.unit_tests())
    assert gtest_filter(chosen) == "GraphUtilsTest.*:RemoveRedundantOpTest.*:GenerateMoveOpTest.*"
    assert word(chosen[0].reason, "zh") == "调用了 `GraphUtils::FindProducer`"


def test_a_class_that_nearly_all_tests_use_is_no_evidence():
    users = {f"user{n}": case("Heap h;") for n in range(26)}
    chosen = choose([PUSH], caller=case("Heap h; h.Push(1);"), **users)
    assert said(chosen) == [("caller.cpp", "calls `Heap::Push`")]
