import pytest

from passflow.reference.chip import Chip
from passflow.reference.plan import ArchGroup, Plan
from tests.reference.orders import ORDER, RUNNER, steps


@pytest.fixture(scope="module")
def pictures():
    plan = Plan(tuple(ArchGroup((str(c),), Chip(c), steps(ORDER)) for c in (False, True)))
    return {each.name: each.picture for each in RUNNER.effects(plan, ORDER) if each.rewrites}


def marked(side):
    return [(node.label, node.state) for node in side if node.kind == "op" and node.state != "same"]


def test_every_picture_is_small_closed_and_shows_a_change(pictures):
    for name, picture in pictures.items():
        assert picture.before != picture.after, name
        assert any(node.state != "same" for node in (*picture.before, *picture.after)), name
        for side in (picture.before, picture.after):
            assert len({(node.kind, node.id) for node in side}) == len(side), name
            assert sum(node.kind == "op" for node in side) <= 14, name
            tensors = {node.id for node in side if node.kind == "tensor"}
            assert all({*node.inputs, *node.outputs} <= tensors for node in side), name


def test_a_conversion_keeps_its_node(pictures):
    picture = pictures["GenerateMoveOp"]
    before, after = (
        {node.id: node.label for node in side if node.state == "converted"}
        for side in (picture.before, picture.after)
    )
    assert {(before[id], after[id]) for id in before} == {
        ("VIEW", "COPY_IN"),
        ("ASSEMBLE", "COPY_OUT"),
    }


def test_an_operation_between_new_casts_is_rewired_not_replaced(pictures):
    assert marked(pictures["AutoCast"].before) == [("ADD", "changed")]
    assert marked(pictures["AutoCast"].after) == [
        ("CAST", "created"),
        ("ADD", "changed"),
        ("CAST", "created"),
    ]


def test_a_changed_field_is_noted(pictures):
    picture = pictures["GraphPartition"]
    assert (picture.before[0].note, picture.after[0].note) == ("", "subgraph=0")


def test_a_partition_shows_whole_subgraphs_with_data_between_them(pictures):
    ops = [node for node in pictures["GraphPartition"].after if node.kind == "op"]
    maker = {tensor: op.note for op in ops for tensor in op.outputs}
    crossings = {(maker[t], op.note) for op in ops for t in op.inputs if t in maker}
    assert {("subgraph=0", "subgraph=1"), ("subgraph=1", "subgraph=2")} <= crossings


def test_a_merge_shows_the_two_subgraphs_that_become_one(pictures):
    picture = pictures["NBufferMerge"]
    before, after = (
        [n.note[-1] for n in side if n.kind == "op"] for side in (picture.before, picture.after)
    )
    assert (before, after) == (list("000111"), list("000000"))


def test_flags_are_shown_in_a_list(pictures):
    picture = pictures["InsertSync"]
    assert picture.ordered
    assert set(marked(picture.after)) == {("SYNC_SRC", "created"), ("SYNC_DST", "created")}


def test_reuse_shows_two_tensors_at_one_address(pictures):
    notes = [node.note for node in pictures["GlobalMemoryReuse"].after if node.note]
    assert notes.count("address=0") >= 2


def test_vector_operations_are_seen_to_become_adjacent(pictures):
    picture = pictures["TuneTileOpSeqForVF"]
    before, after = (" ".join(n.label for n in side) for side in (picture.before, picture.after))
    assert "EXP COPY_IN MUL" in before
    assert "COPY_IN EXP MUL" in after
