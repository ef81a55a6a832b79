from msgspec import structs

import passflow
from passflow.model import Place
from passflow.model.condition import ALWAYS
from passflow.reference import results as model
from passflow.render.formatter import Formatter
from passflow.render.pictures import picture
from passflow.report import pictures
from passflow.report.transforms import Transform
from passflow.report.view import PipelineView
from passflow.runs.diff_facts import DumpNode, FieldChange, Hunk, NodeEdit, PassDiff
from passflow.workspace import Workspace

RULE = Transform("converts", ("Opcode::A",), ("Opcode::B",), ALWAYS, Place("a.cpp", 1), "")


def best(rules, dumped, modelled):
    view = PipelineView(Workspace(passflow.open_sample()).model())
    return pictures.best(view, "InferParamIndex", rules, dumped, modelled)


def chain(length, state="same"):
    tensors = (DumpNode("tensor", n, f"t{n}") for n in range(length + 1))
    ops = (DumpNode("op", n, "ADD", state, inputs=(n,), outputs=(n + 1,)) for n in range(length))
    return (*tensors, *ops)


def dumped():
    fields = (FieldChange("op.ioperands", "[1]", "[2]"), FieldChange("op.group", None, "3"))
    edits = tuple(NodeEdit("changed", "op", n, fields=fields) for n in range(20))
    hunk = Hunk("f", chain(20, "changed"), chain(20, "changed"), edits)
    diffs = [PassDiff("P", 0, "idle", "idle"), PassDiff("P", 0, "f", "changed", hunks=(hunk,))]
    return pictures.of_run(diffs)["P"]


def modelled():
    def side(label, state):
        op = model.Node("op", 1, label, state, inputs=(1,))
        return op, model.Node("tensor", 1, "x FP32 [8,4] UB")

    drawn = model.Picture("add", ("X",), side("A", "converted"), side("B", "converted"))
    return model.PassEffect("P", "add", ("X",), (), ("add",), picture=drawn)


def test_dumps_beat_the_model_and_the_model_beats_a_rule():
    origins = [
        best([RULE], *sources).origin
        for sources in ((dumped(), modelled()), (None, modelled()), (None, None))
    ]
    assert origins == ["run", "model", "rule"]
    assert best([], None, None) is None


def test_a_large_hunk_is_cut_to_a_connected_chain_of_operations():
    found = dumped()
    assert [box.id for box in found.after.boxes] == ["op0", "op1", "op2", "op3"]
    assert found.after.arrows == (("op0", "op1"), ("op1", "op2"), ("op2", "op3"))
    assert (found.before.boxes[0].notes, found.after.boxes[0].notes) == ((), ("group = 3",))


def test_the_model_is_named_and_a_conversion_keeps_its_tensors():
    text = picture(best([], None, modelled()), Formatter("en"))
    assert "host model, not PyPTO" in text
    assert '["B"]:::changed' in text and "x FP32 8×4 UB" in text


def drawn(node, ordered=False):
    found = model.Picture("add", ("X",), (node,), (), ordered)
    return model.PassEffect("P", "add", ("X",), (), ("add",), picture=found)


def test_the_model_may_delete_only_what_the_rules_name():
    rule = Transform("deletes", ("Opcode::OP_VIEW",), (), ALWAYS, Place("a.cpp", 1), "")
    effects = (drawn(model.Node("op", 1, label, "deleted")) for label in ("VIEW", "CAST"))
    assert [best([rule], None, e).origin for e in effects] == ["model", "rule"]


def test_a_deletion_is_not_drawn_as_a_graph_cut_in_two():
    rule = Transform("deletes", ("Opcode::OP_VIEW",), (), ALWAYS, Place("a.cpp", 1), "")
    drawn = pictures.of_rules([rule])
    assert [[box.label for box in side.boxes] for side in (drawn.before, drawn.after)] == [
        ["…", "OP_VIEW", "…"],
        ["…"],
    ]


def test_a_list_of_instructions_is_drawn_only_for_a_pass_that_changes_it():
    effect = drawn(model.Node("op", 1, "CALL", "changed"), ordered=True)
    assert best([], None, effect) is None
    rule = Transform("reorders", (), (), ALWAYS, Place("a.cpp", 1), "")
    text = picture(best([rule], None, effect), Formatter("en"))
    assert "Arrows show the order of execution" in text


def partitioned(memory="UB"):
    def side(*notes):
        state = "changed"
        return (
            model.Node("op", 1, "VIEW", state, notes[0], (1,), (2,)),
            model.Node("op", 2, "EXP", state, notes[1], (2,), (3,)),
            model.Node("tensor", 1, "x FP32 [8,4] DDR"),
            *(model.Node("tensor", n, f"%{n} FP32 [8,4] {memory}") for n in (2, 3)),
        )

    drawn = model.Picture("add", ("X",), side("", ""), side("subgraph=0", "subgraph=1 loop=2"))
    return best([], None, model.PassEffect("P", "add", ("X",), (), ("add",), picture=drawn))


def test_a_subgraph_is_a_frame_and_no_change_of_its_operations():
    found = partitioned()
    assert [(b.subgraph, b.mark) for b in found.after.boxes] == [(0, "same"), (1, "changed")]
    assert [box.subgraph for box in found.before.boxes] == [None, None]
    text = picture(found, Formatter("zh"))
    assert 'subgraph after0["子图 0"]' in text and 'subgraph after1["子图 1"]' in text
    assert "subgraph before0" not in text


def test_a_move_names_the_memories_of_the_tensors_that_are_not_drawn():
    assert [box.notes for box in partitioned().after.boxes] == [("DDR→UB",), ("loop=2",)]
    assert [box.notes for box in partitioned("DDR").before.boxes] == [(), ()]


def test_an_arrow_between_subgraphs_is_thick_and_explained():
    text = picture(partitioned(), Formatter("en"))
    assert "b0 --> b1" in text and "a0 ==> a1" in text and "crosses a boundary" in text
    assert text.count("direction TB") == 2  # in a frame, it would catch the arrow at the border
    assert "boundary" not in picture(dumped(), Formatter("en"))


def test_a_deleted_operation_shows_the_shapes_that_it_stood_between():
    tensors = (model.Node("tensor", 1, "x FP32 [8,4]"), model.Node("tensor", 2, "%2 FP32 [32]"))
    kept = model.Node("op", 2, "SUM", "same", inputs=(1,), outputs=(2,))
    gone = model.Node("op", 1, "RESHAPE", "deleted", inputs=(1,), outputs=(2,))
    found = pictures.of_model(
        model.Picture("add", ("X",), (gone, kept, *tensors), (kept, *tensors))
    )
    assert [box.notes for box in found.before.boxes] == [("8×4→32",), ()]


def test_the_model_does_not_partition_for_a_pass_that_sets_one_constant_id():
    nodes = tuple(model.Node("op", n, "EXP", "changed", f"subgraph={n}") for n in range(2))
    drawn = model.Picture("add", ("X",), nodes, nodes)
    effect = model.PassEffect("P", "add", ("X",), (), ("add",), picture=drawn)
    computed = Transform("sets", (), ("Operation::subgraphID_",), ALWAYS, Place("a.cpp", 1), "")
    constant = structs.replace(computed, value="0")
    assert best([constant], None, effect) is None
    assert best([constant, computed], None, effect).origin == "model"
