import pytest

from passflow.knowledge import prose
from passflow.model import Access, Call, Place, Purpose, State, Text
from passflow.model.condition import Condition, OptionTest
from passflow.model.flow import Rewrite
from passflow.report import dataflow, state_flows
from passflow.report.build import flow_nodes
from passflow.report.explain.pairs import about_pair
from passflow.report.profile import profile
from passflow.report.purposes import headline
from passflow.report.transforms import transforms
from passflow.report.view import PipelineView
from tests.helpers import toy_model


def writes(state, file, line=1):
    return Access(state, "field", "write", "originate", Place(file, line))


def reads(state, file):
    return Access(state, "field", "read", "use", Place(file, 9))


def view_of(order, accesses, arch=None, everything=False, **facts):
    passes = {
        name: {"accesses": tuple(own), "files": {access.source.file: 1 for access in own}}
        for name, own in accesses.items()
    }
    for name, more in facts.items():
        passes[name] = passes.get(name, {}) | more
    states = {a.state: State(a.state, "field") for own in accesses.values() for a in own}
    return PipelineView(toy_model(order, passes, states=states), arch, everything=everything)


def test_what_many_need_comes_first_and_what_nobody_reads_last():
    made = [writes(state, "a.cpp", n) for n, state in enumerate(["X::unread", "Y::one", "Z::all"])]
    readers = {name: [reads("Z::all", f"{name}.cpp")] for name in "BCD"}
    readers["B"].append(reads("Y::one", "B.cpp"))
    found = state_flows.outputs(view_of("A B C D", {"A": made} | readers), "A")
    assert [(item.states, len(item.consumers)) for item in found] == [
        (("Z::all",), 3),
        (("Y::one",), 1),
        (("X::unread",), 0),
    ]


def test_members_that_travel_together_are_one_item():
    sites = {"Info::a": 1, "Info::b": 2, "Op::info": 2}
    view = view_of(
        "A B",
        {
            "A": [writes(state, "a.cpp", line) for state, line in sites.items()],
            "B": [reads(state, "b.cpp") for state in sites],
        },
    )
    assert [item.states for item in state_flows.outputs(view, "A")] == [tuple(sites)]


def test_a_shared_helper_links_no_passes_until_all_is_asked_for():
    helper = {name: [writes("Op::x", "util.cpp"), reads("Op::x", "util.cpp")] for name in "ABCD"}
    assert state_flows.outputs(view_of("A B C D", helper), "A") == []
    assert len(state_flows.outputs(view_of("A B C D", helper, everything=True), "A")) == 1


def test_a_cut_list_counts_what_it_leaves_out():
    accesses = {"A": [writes(f"C{n}::x", "a.cpp", n) for n in range(7)]}
    assert profile(view_of("A", accesses), "A").outputs.more == 3
    assert len(profile(view_of("A", accesses, everything=True), "A").outputs.items) == 7


def test_an_index_comes_with_its_architectures():
    view = view_of("A B C", {}, B={"arches": ("NEW",)})
    positions = profile(view, "C").positions
    assert [(p.dump_folder, p.arches) for p in positions] == [
        ("Pass_02_C", ("NEW",)),
        ("Pass_01_C", ("OLD",)),
    ]
    assert profile(view, "B").absent_on == ("OLD",)


def test_gaps_count_only_passes_of_the_chosen_architecture():
    for arch, gap in ((None, 2), ("OLD", 1)):
        view = view_of("A B C D", {}, arch, B={"arches": ("NEW",)})
        assert [step.gap for step in flow_nodes(view, "AD")] == [0, gap]
        assert flow_nodes(view, "AD")[1].gap_varies == (arch is None)


def test_only_the_links_of_a_sequence_that_fail_are_broken():
    view = view_of("A B D C", {}, A={"sequence": ("A", "B", "C")})
    assert [(e.before, e.after) for e in view.edges if view.is_broken(e)] == [("B", "C")]


def test_a_pair_shares_state_that_a_pass_between_them_writes_again():
    accesses = {name: [writes("Op::id", f"{name}.cpp")] for name in "ABC"}
    pair = about_pair(view_of("A B C D", accesses | {"D": [reads("Op::id", "d.cpp")]}), "B", "D")
    assert [(flow.state, flow.needed) for flow in pair.flows.items] == [("Op::id", False)]


def test_a_pair_is_linked_through_a_third_pass():
    accesses = {
        "A": [writes("Op::x", "a.cpp")],
        "B": [reads("Op::x", "b.cpp"), writes("Op::y", "b.cpp")],
        "C": [reads("Op::y", "c.cpp")],
    }
    pair = about_pair(view_of("A B C", accesses), "C", "A")
    assert pair.swapped
    assert [(link.producer, link.states) for link in pair.relay] == [
        ("A", ("Op::x",)),
        ("B", ("Op::y",)),
    ]


def test_logging_is_no_key_logic():
    called = ["A::LogOps", "Utils::PrintNode", "A::LogicalSplit", "A::Dump", "A::Merge"]
    steps = tuple(Call(name, Place("a.cpp", n)) for n, name in enumerate(called, 1))
    found = profile(view_of("A", {}, A={"steps": steps}), "A")
    assert [call.function for call in found.steps.items] == ["A::LogicalSplit", "A::Merge"]


def test_a_common_state_is_handed_on_only_as_far_as_its_next_rewriter():
    state = "LogicalTensor::dynValidShape_"
    accesses = {
        "InferDynValidShape": [writes(state, "infer.cpp")],
        "Near": [reads(state, "near.cpp")],
        "Reset": [writes(state, "reset.cpp"), reads(state, "reset.cpp")],
        "Far": [reads(state, "far.cpp")],
    }
    view = view_of(" ".join(accesses), accesses)
    view.dependencies = []
    assert [flow.consumer for flow in dataflow.telling(view, ["InferDynValidShape"])] == ["Near"]


@pytest.mark.parametrize(
    ("value", "usual"), [("true", ["OP_OLD"]), ("false", ["OP_OLD", "OP_NEW"])]
)
def test_an_opcode_behind_a_switch_is_no_part_of_the_default_path(value, usual):
    """`Make` chooses by the switch. `Merge` has no test of it, and carries either opcode along."""
    switch = OptionTest("pass.new", (value,))
    off = Condition(by_default=False, off_on=("OLD", "NEW"), enabled_by=(switch,))
    made = tuple(
        Rewrite("creates", opcode, Place("make.cpp", 1), when=when)
        for opcode, when in (("OP_OLD", Condition()), ("OP_NEW", off))
    )
    carried = tuple(Rewrite("deletes", o, Place("merge.cpp", 1)) for o in ("OP_OLD", "OP_NEW"))
    view = view_of("Make Merge", {}, Make={"rewrites": made}, Merge={"rewrites": carried})
    (rule,), others = transforms(view, "Merge")
    assert (list(rule.opcodes), others) == (usual, [])


def test_a_line_of_the_maintainers_notes_is_no_headline():
    ours = Purpose(Text("Merges things.", "合并。"), None)
    text = Text("", "把相邻的若干个子图按照规则合并成一个更大的子图。")
    comment, noted = (Purpose(text, Place(file, 1)) for file in ("a.h", f"{prose.NOTES}/a.md"))
    view = view_of("A B", {}, A={"purposes": (comment, ours)}, B={"purposes": (noted, ours)})
    assert [headline(profile(view, name), "zh") for name in "AB"] == [comment, ours]
