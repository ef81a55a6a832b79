import pytest
from msgspec import structs

from passflow.model import Access, Place, State
from passflow.runs.observation import observe
from passflow.wording import word
from tests.helpers import toy_model, write
from tests.runs.records import apply, dump, dump_all, fail, graph, op, ran, skip

LEAF = "_LEAF_program_id_00_123"


def changes_of(run, name):
    return {(change.kind, change.subject): change.count for change in run.changes[name]}


def test_the_flat_layout_mixes_strategies(model, tmp_path):
    for names in ("Unroll", "A B C D Wide E", "Last"):
        dump_all(tmp_path, names)

    run = observe(model, tmp_path)

    assert (run.agrees, run.arches, run.dumps) == (True, ("NEW",), 8)
    assert [len(order.passes) for order in run.orders] == [1, 6, 1]


def test_the_layout_with_a_folder_for_each_strategy(model, tmp_path):
    top = tmp_path / "output_1" / "computation_graph"
    dump_all(top / "Strategy_00_FunctionUnroll", "Unroll", "ENTRY")
    dump_all(top / "Strategy_01_Main", "A B C D E", "F_1")
    dump_all(top / "Strategy_01_Main", "A B C D E", "F_2")

    run = observe(model, tmp_path)

    assert (run.agrees, run.arches) == (True, ("OLD",))
    assert [order.functions for order in run.orders] == [("ENTRY",), ("F_1", "F_2")]


@pytest.mark.parametrize(
    ("names", "agrees", "skipped", "stage"),
    [
        ("A B - D E", True, ("C",), None),
        ("- - - D", True, (), None),
        ("A B", True, (), 2),
        ("A C D E", False, (), None),
    ],
)
def test_indices_alone_tell_the_order(model, tmp_path, names, agrees, skipped, stage):
    dump_all(tmp_path, names)

    run = observe(model, tmp_path)

    assert (run.agrees, run.skipped, run.stage) == (agrees, skipped, stage)


def test_a_pass_without_dumps_ran_if_the_graph_changed_meanwhile(model, tmp_path):
    dump_all(tmp_path, "A B - - E")
    dump(tmp_path, 3, "D", before=graph([op(1, "ADD")]))

    assert observe(model, tmp_path).skipped == ()


def test_a_dump_before_and_none_after_is_where_it_broke(model, tmp_path):
    dump_all(tmp_path, "A B")
    dump(tmp_path, 2, "C", after=None)

    run = observe(model, tmp_path)

    assert (run.agrees, run.failed_in) == (True, "C")


def test_a_log_of_warnings_adds_to_the_dumps(model, tmp_path):
    dump_all(tmp_path, "A -")
    dump(tmp_path, 2, "C", after=None)
    write(tmp_path, {"a.log": skip("B") + fail("C")})

    run = observe(model, tmp_path)

    assert (run.skipped, run.orders[0].ending) == (("B",), "failed")


def test_dumps_of_another_compile_than_the_log_do_not_pass(model, tmp_path):
    dump_all(tmp_path, "B A")
    write(tmp_path, {"a.log": ran("A B C D E")})

    assert not observe(model, tmp_path).agrees


def test_a_crash_that_the_log_missed_is_taken_from_the_dumps(model, tmp_path):
    dump_all(tmp_path, "A B")
    dump(tmp_path, 2, "C", after=None)
    write(tmp_path, {"a.log": apply("A") + apply("B") + apply("C")})

    assert observe(model, tmp_path).failed_in == "C"


@pytest.mark.parametrize(
    "text",
    [
        graph([op(1, "ADD")])[:30],
        "",
        "[1]",
        "[" * 100_000,
        '{"functions": [{"operations": [{"opmagic": 1}]}]}',
        graph([op(1, ["ADD"])]),
        graph([op("x", "ADD")]),
    ],
    ids=range(7),
)
def test_a_damaged_dump_is_named_and_skipped(model, tmp_path, text):
    dump_all(tmp_path, "A B C D E")
    dump(tmp_path, 1, "B", after=text)

    run = observe(model, tmp_path)

    assert (run.agrees, run.failed_in, list(run.changes)) == (True, None, ["A", "C", "D", "E"])
    assert word(run.unreadable[0], "en").startswith("Pass_01_B/After_001_B_F_1.json: ")


def test_operations_and_fields_are_compared_by_their_magic(model, tmp_path):
    before = graph(
        [op(1, "VIEW"), op(2, "ADD", latency=1), op(3, "NOP")], [{"magic": 1, "mem_id": -1}]
    )
    after = graph(
        [
            op(2, "ADD", latency=9, subgraphid=0, line=5),
            op(1, "COPY_IN", subgraphid=0, op_attr={"IS_CUBE": False}),
        ],
        [{"magic": 1, "mem_id": -1, "mem_type": {"asis": 0}}],
    )
    dump(tmp_path, 0, "A", before, after)

    assert changes_of(observe(model, tmp_path), "A") == {
        ("added", "COPY_IN"): 1,
        ("removed", "VIEW"): 1,
        ("removed", "NOP"): 1,
        ("first-set", "op.subgraphid"): 2,
        ("first-set", "op.op_attr.IS_CUBE"): 1,
        ("first-set", "tensor.mem_type.asis"): 1,
        ("changed", "op.latency"): 1,
    }


def test_an_operation_that_moves_into_a_leaf_is_not_new(model, tmp_path):
    whole = graph([op(1, "ADD")])
    dump(tmp_path, 0, "A", whole, whole)
    dump(tmp_path, 0, "A", None, graph([op(1, "CALL")], magic=2), part="_ROOT")
    dump(tmp_path, 0, "A", None, graph([op(1, "ADD")], magic=3), part=LEAF)

    assert changes_of(observe(model, tmp_path), "A") == {("added", "CALL"): 1}


def test_changes_are_set_against_the_inferred_writes(tmp_path):
    def access(state, kind, mode="write", effect="originate"):
        return Access(state, kind, mode, effect, Place("a.cpp", 3))

    accesses = (
        access("Opcode::OP_BAR_V", "opcode"),
        access("Opcode::OP_L0C_TO_L1", "opcode"),
        access("Opcode::OP_SYNC", "opcode", "read", "test"),
        access("Operation::isDeleted_", "field"),
        access("OpAttributeKey::isCube", "attribute"),
        access("Operation::subgraphID_", "field", "read", "use"),
    )
    states = {"OpAttributeKey::isCube": State("OpAttributeKey::isCube", "attribute", key="IS_CUBE")}
    toy = toy_model("A", {"A": {"accesses": accesses}}, states=states, declared_only=False)
    added = [op(2, "BAR.V", op_attr={"IS_CUBE": 1}), op(3, "L0C_COPY_L1", subgraphid=4)]
    dump(tmp_path, 0, "A", graph([op(1, "NOP")]), graph([*added, op(4, "SYNC")]))

    run = observe(toy, tmp_path)

    assert {change.subject: change.match for change in run.changes["A"]} == {
        "BAR.V": "exact",
        "L0C_COPY_L1": "exact",
        "SYNC": "none",
        "NOP": "general",
        "op.op_attr.IS_CUBE": "exact",
        "op.subgraphid": "none",
    }
    assert "4 of 6 changes (66%)" in word(run.prediction, "en")
    assert observe(structs.replace(toy, declared_only=True), tmp_path).prediction is None
