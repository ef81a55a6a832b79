from collections import defaultdict

from msgspec.structs import replace

from passflow.model import Place
from passflow.model.condition import Condition
from passflow.model.flow import Rewrite
from passflow.reference import catalog, verify_passes
from passflow.reference.chip import Chip
from passflow.reference.diffing import ProgramDiff
from passflow.reference.drift import drift
from passflow.reference.kernels import KERNELS
from passflow.reference.modelled_rewrites import REWRITES, Rewrites
from passflow.reference.opcodes import opcode_of
from passflow.render.verification import verification_text
from tests.helpers import toy_model
from tests.reference.orders import ORDER, RUNNER, steps

LINE = Place("cast.cpp", 7)


def tree_where(name, *rewrites):
    model = toy_model(" ".join(ORDER), {}, arches=("DAV_1",))
    passes = model.passes | {name: replace(model.passes[name], rewrites=rewrites)}
    return replace(model, passes=passes, declared_only=False)


def rewrite(action, opcode, by_default=True):
    return Rewrite(action, f"Opcode::OP_{opcode}", LINE, when=Condition(by_default))


def differences(name, *rewrites):
    found = drift(tree_where(name, *rewrites), [name])
    return [(each.only_in, each.action, each.opcode, each.known) for each in found]


def test_a_pass_that_does_what_its_model_does():
    assert differences("AutoCast", rewrite("creates", "CAST")) == []
    assert differences("AutoCast", rewrite("converts", "CAST")) == []


def test_each_side_may_do_more():
    assert differences("AutoCast", rewrite("creates", "FANCY")) == [
        ("model", "adds", "CAST", False),
        ("tree", "adds", "FANCY", False),
    ]


def test_a_rewrite_that_is_off_by_default_does_not_count():
    off = (rewrite("creates", "CAST", False), rewrite("deletes", "FANCY", False))
    assert differences("AutoCast", *off) == [("model", "adds", "CAST", False)]


def test_what_a_model_leaves_out_on_purpose_is_known():
    assert ("tree", "adds", "SORT", True) in differences(
        "ExpandFunction", rewrite("creates", "SORT")
    )


def test_what_a_model_does_by_the_way_is_neither_missed_nor_expected():
    spills = (rewrite("creates", "COPY_IN"), rewrite("creates", "COPY_OUT"))
    assert differences("OoOSchedule", *spills) == []
    assert differences("OoOSchedule", *spills, rewrite("deletes", "UB_ALLOC")) == []


def test_a_pass_that_is_switched_off_has_not_drifted():
    assert differences("AxisCombine") == []


def test_the_text_names_the_pass_and_the_line():
    model = tree_where("AutoCast", rewrite("creates", "CAST"), rewrite("deletes", "FANCY"))
    found = verify_passes(model, ["AutoCast"], kernels=["add"])
    text = verification_text(found, "tree", "", "en")
    assert "differ from their C++ (see the end): AutoCast" in text
    assert "the C++ deletes FANCY, and the model does not (cast.cpp:7)" in text


def test_declared_facts_alone_claim_no_agreement():
    model = replace(tree_where("AutoCast"), declared_only=True)
    found = verify_passes(model, [], kernels=["add"])
    assert found.drift is None
    assert "were not compared" in verification_text(found, "tree", "", "en")


def test_the_table_says_what_the_models_do():
    made, edited = defaultdict(set), defaultdict(set)
    for manager in (RUNNER.manager(k, Chip(coupled)) for k in KERNELS for coupled in (False, True)):
        before = manager.start
        for step, after in manager.trace(steps(ORDER)):
            diff = ProgramDiff(before.program, after.program)
            for match in filter(diff.is_edited, diff.matches):
                sides = zip((before.program, after.program), match, strict=True)
                edited[step.name] |= {opcode_of(program, op) for program, op in sides if op}
                if diff.op_state(match) in ("created", "converted"):
                    made[step.name].add(("adds", opcode_of(after.program, match.after)))
                elif not match.after:
                    made[step.name].add(("deletes", opcode_of(before.program, match.before)))
            before = after
    for name, opcodes in edited.items():
        table = REWRITES.get(catalog.MODULES[name], Rewrites())
        assert all(map(table.makes, made[name])), name
        # A call is a task in this IR, not an operation.
        assert {opcode for _, opcode in table.expected()} - {"CALL"} <= opcodes, name
