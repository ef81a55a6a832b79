"""One test for each kind of unmet requirement."""

from itertools import permutations

import pytest
from msgspec import structs

from passflow.graph.edits import Candidate
from passflow.graph.order import with_order
from passflow.graph.pipeline import pipeline
from passflow.graph.schedule import schedule
from passflow.graph.walk import Baseline, walk
from passflow.graph.what_if import Judge
from passflow.model import Place, Unresolved
from passflow.model.condition import Condition, Term
from passflow.wording import word
from tests.graph.flow_models import OFF, OPCODE, flow_model, opcode_is, refusal, rewrites

HERE = Place("Check.cpp", 9)
GROUP, MEMORY = "Operation::group", "LogicalTensor::memory"


def first_reason(model, order):
    result = Judge(model).judge(Candidate("", with_order(model, "Main", order.split())))
    said = word(result.evidence[0].message, "en") if result.evidence else ""
    return result.verdict, said


def refusing(*terms, **fields):
    return {"refusals": (refusal(HERE, *terms, **fields),)}


def test_a_break_comes_with_the_line_that_refuses_and_its_message():
    model = flow_model({"A": "+x", "B": "<y !x"})
    [reason, *_] = Judge(model).judge(Candidate("", with_order(model, "Main", ["B"]))).evidence
    assert (reason.refused_in, reason.refusal, reason.kind) == ("B", "no x", "inferred")
    assert [each.place for each in reason.places] == [Place("B.cpp", 2), Place("A.cpp", 1)]


def test_the_first_reason_is_the_first_that_a_compile_would_meet():
    model = flow_model({"A": "+x", "B": "+y", "C": "!x", "D": "!y"})
    assert first_reason(model, "D C")[1].startswith("D needs y")


def test_an_unset_index_crashes_unless_the_pass_skips_it():
    def verdict(**read):
        how = {"B<x": {"dereferenced": True} | read}
        return first_reason(flow_model({"A": "+x", "B": "<x"}, unset=["x"], how=how), "B A")[0]

    is_set = Term("state", HERE, "", state="x", relation=">=", values=("0",))
    assert verdict() == "breaks"
    assert verdict(when=Condition(terms=(is_set,))) == "risky"


def test_a_refusal_that_is_off_by_default_breaks_nothing():
    absent = Term("state", HERE, "", state="x", relation="absent")
    off = structs.replace(refusal(HERE, absent), when=Condition(by_default=False, terms=(absent,)))
    model = flow_model({"A": "+x", "B": "<x"}, {"B": {"refusals": (off,)}})
    assert first_reason(model, "B A")[0] == "risky"


def test_new_operations_lack_what_was_decided_unless_their_maker_fills_it_in():
    def judged(adds, **rules):
        touches = {"Add": adds, "Split": "", "Decide": f"+{GROUP}", "Check": f"!{GROUP}"}
        passes = {"Add": rewrites("Add", "creates OP_A"), "Decide": rules}
        return first_reason(flow_model(touches, passes), "Split Decide Add Check")

    verdict, said = judged("")
    assert (verdict, said.split(" after ")[0]) == ("breaks", "Add would add operations")
    assert judged(f"={GROUP}")[0] == "risky"
    assert judged("", requires=("Split",))[0] == "risky"
    assert judged("", requires=("Split", "Add"))[0] == "breaks"


def test_only_a_pass_that_wires_in_tensors_leaves_them_undecided():
    def verdict(adds):
        touches = {"Add": adds, "Decide": f"+{MEMORY}", "Check": f"!{MEMORY}"}
        model = flow_model(touches, {"Add": rewrites("Add", "creates OP_A")})
        return first_reason(model, "Decide Add Check")[0]

    assert (verdict("+Operation::iOperand"), verdict("")) == ("breaks", "risky")


def test_building_the_graph_anew_loses_what_was_decided():
    touches = {"New": f"-Function::operations_ ={GROUP}", "Set": f"+{GROUP}", "Use": f"!{GROUP}"}
    model = flow_model(touches, {"New": rewrites("New", "creates OP_A")})
    assert first_reason(model, "Set New Use")[1].startswith("New would build the graph anew")


def lowering_model():
    passes = {
        "Make": rewrites("Make", "creates OP_VIEW"),
        "Early": refusing(opcode_is("not-in", "OP_VIEW")),
        "Lower": rewrites("Lower", "converts OP_COPY OP_VIEW"),
        "Late": refusing(opcode_is("not-in", "OP_COPY")),
    }
    touches = {"Make": "+OP_VIEW", "Early": "?OP_VIEW", "Lower": "+OP_COPY", "Late": "?OP_COPY"}
    return flow_model(touches, passes, front_end=["OP_VIEW"])


def test_a_pass_accepts_an_opcode_only_before_or_only_after_its_lowering():
    model = lowering_model()
    assert first_reason(model, "Make Lower Early Late") == (
        "breaks",
        "Early does not accept OP_COPY, which it would find from Lower",
    )
    assert first_reason(model, "Make Early Late Lower") == (
        "breaks",
        "Late does not accept OP_VIEW; it is converted by Lower, which would run after it",
    )
    verdict, said = first_reason(model, "Early Lower Make Late")
    assert (verdict, said.split(" after ")[0]) == ("breaks", "Make would add OP_VIEW")


def test_operations_that_a_pass_keeps_up_must_be_there():
    unread = Term("code", HERE, "!IsAlloc(op)")
    keep = rewrites("Keep", "creates OP_ALLOC") | refusing(unread, states=(OPCODE,))
    passes = {
        "Add": rewrites("Add", "creates OP_ALLOC"),
        "Keep": keep,
        "Drop": rewrites("Drop", "deletes OP_ALLOC"),
    }
    touches = {"Add": "+OP_ALLOC", "Keep": "?OP_ALLOC +OP_ALLOC", "Drop": "-OP_ALLOC"}
    model = flow_model(touches, passes, how={"Keep?OP_ALLOC": {"function": "Run"}})
    assert first_reason(model, "Keep Drop")[1].startswith("Keep needs operations such as OP_ALLOC")
    assert first_reason(model, "Add Drop Keep") == (
        "breaks",
        "Drop would remove OP_ALLOC before Keep, which needs it",
    )


def test_an_opcode_that_is_refused_may_have_been_deleted_on_the_way():
    def verdict(between):
        passes = {
            "Add": rewrites("Add", "creates OP_A"),
            "Drop": rewrites("Drop", "deletes OP_A"),
            "Check": refusing(opcode_is("in", "OP_A")),
        }
        model = flow_model({"Add": "+OP_A", "Mid": between, "Drop": "", "Check": ""}, passes)
        return first_reason(model, "Add Mid Check")[0]

    assert (verdict(""), verdict("?OP_A +Operation::isDeleted_")) == ("breaks", "risky")


@pytest.mark.parametrize("erases", ["+Operation::isDeleted_", "-Function::operations_"])
def test_erasing_from_an_outlined_function_spoils_its_leaves(erases):
    touches = {
        "Clean": erases,
        "Outline": "+Operation::function_ +Function::programs_",
        "Leaf": "<Function::programs_ <LogicalTensor::producers_",
    }
    verdict, said = first_reason(flow_model(touches), "Outline Clean Leaf")
    assert (verdict, said.split(" after ")[0]) == ("breaks", "Clean would erase operations")


def test_a_required_constant_must_have_been_written():
    other = Term("state", HERE, "", state="kind", relation="not-in", values=("TILE",))
    model = flow_model(
        {"A": "+kind", "B": "<kind"},
        {"B": refusing(other)},
        front_end=["kind"],
        unset=["kind"],
        how={"A+kind": {"values": ("TILE",)}},
    )
    said = "B needs kind to be TILE; that is set by A, which would not run"
    assert first_reason(model, "B") == ("breaks", said)


def test_what_seems_wrong_in_the_trees_own_order_is_not_held_against_another():
    model = flow_model({"B": "!x", "A": "+x", "C": "+y", "D": "+z"})
    assert first_reason(model, "B A D C") == ("safe", "")


def test_passes_that_rewrite_one_kind_of_operation_are_never_safe_to_swap():
    passes = {"A": rewrites("A", "creates OP_X"), "B": rewrites("B", "deletes OP_X")}
    said = "A and B both rewrite OP_X, and would change places"
    assert first_reason(flow_model({"A": "", "B": ""}, passes), "B A") == ("risky", said)


def test_passes_that_share_nothing_on_the_default_path_are_safe_to_swap():
    touches = {"A": "+x +y", "B": "<x +z"}
    assert first_reason(flow_model(touches, how={"A+x": {"when": OFF}}), "B A")[0] == "safe"
    apart = {"A+x": {"opcodes": ("OP_A",)}, "B<x": {"opcodes": ("OP_B",)}}
    assert first_reason(flow_model(touches, front_end=["x"], how=apart), "B A")[0] == "safe"


def test_a_pass_that_is_off_by_default_may_go_and_says_so():
    model = flow_model({"A": "+x", "B": "<x"}, how={"A+x": {"when": OFF}})
    verdict, said = first_reason(model, "B")
    assert (verdict, said.split(";")[0]) == ("safe", "A does nothing with the default options")


def test_a_pass_that_could_not_be_read_is_never_safe():
    gap = {"A": {"unresolved": (Unresolved("cut short", HERE, part="body"),)}}
    assert first_reason(flow_model({"A": "", "B": "+x"}, gap), "B A")[0] == "risky"


def test_no_guess_is_labelled_declared():
    model = flow_model(dict.fromkeys(("A", "B", "C", "New"), ""), {"B": {"stage": "block_graph"}})
    model = with_order(model, "Main", ["A", "B", "C"])
    result = Judge(model).judge(Candidate("", with_order(model, "Main", ["B", "A", "New"])))
    assert [each.kind for each in result.evidence] == ["inferred"] * 3


@pytest.mark.parametrize(
    ("deletes", "verdict"), [("", "safe"), ("+Operation::isDeleted_", "risky")]
)
def test_deleting_an_operation_joins_neighbours_of_any_opcode(deletes, verdict):
    touches = {"A": f"?OP_A +Operation::oOperand {deletes}", "B": "?OP_B <Operation::oOperand"}
    how = {f"A+Operation::{field}": {"opcodes": ("OP_A",)} for field in ("oOperand", "isDeleted_")}
    model = flow_model(touches, front_end=["Operation::oOperand"], how=how)
    assert first_reason(model, "B A")[0] == verdict


@pytest.mark.parametrize(
    ("field", "is_chosen", "wires", "verdict"),
    [
        ("LogicalTensor::x", True, "", "safe"),
        ("LogicalTensor::x", False, "", "risky"),
        ("LogicalTensor::x", True, "+Operation::iOperand", "risky"),
        ("Operation::x", True, "", "risky"),
    ],
)
def test_a_write_meets_new_operations_only_if_it_can_reach_them(field, is_chosen, wires, verdict):
    when = Condition(terms=(Term("code", HERE, "IsOutput(tensor)"),) * is_chosen)
    passes, how = {"A": rewrites("A", "creates OP_X")}, {f"B+{field}": {"when": when}}
    model = flow_model({"A": wires, "B": f"+{field}"}, passes, how=how)
    assert first_reason(model, "B A")[0] == verdict


def test_resuming_the_trees_own_walk_finds_what_a_whole_walk_does():
    touches = {"A": "", "B": f"+{GROUP}", "C": "+x", "D": f"!{GROUP} <x", "E": "-x !y"}
    model = flow_model(touches, {"A": rewrites("A", "creates OP_X")}, unset=[GROUP])
    passes, arch = pipeline(model, "any"), "any"
    baseline, found = Baseline(passes, schedule(model, arch)), 0
    for names in (*permutations(touches), *permutations(touches, 4)):
        order = schedule(with_order(model, "Main", names), arch)
        assert list(baseline.new_faults(order)) == walk(passes, order)
        found += bool(walk(passes, order))
    assert found > 100
