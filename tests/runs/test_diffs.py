import tracemalloc

from passflow.model import Access, Place
from passflow.model.condition import Condition, Term
from passflow.model.flow import Rewrite, Site
from passflow.render.runs.phrases import code_line
from passflow.runs.diffs import pass_diffs
from tests.helpers import toy_model, write
from tests.runs.records import (
    apply,
    dump,
    dump_states,
    fail,
    flow,
    program,
    ran,
    runtime,
    skip,
    tensor,
)

LEAF = "_LEAF_program_id_00_123"
VIEW, ADD = flow(10, "VIEW", [1], [2]), flow(11, "ADD", [2, 2], [3])
START = program(VIEW, ADD)


def edits(diff):
    return {(e.action, e.id, e.opcode) for hunk in diff.hunks for e in hunk.edits}


def only_diff(model, root, before, after):
    dump(root, 0, "A", before, after)
    (diff,) = pass_diffs(model, root)
    return diff


def test_each_pass_has_its_status_and_time(model, tmp_path):
    dump_states(tmp_path, START, {"A": program(VIEW), "B": None, "C": ""})
    dump(tmp_path, 3, "D", program(VIEW), None)
    log = (
        ran("A") + apply("B") + skip("B") + apply("C") + runtime("C", us=7) + apply("D") + fail("D")
    )
    write(tmp_path, {"a.log": log})

    assert [
        (d.name, d.status, d.microseconds, d.operations) for d in pass_diffs(model, tmp_path)
    ] == [
        ("A", "changed", 100, (2, 1)),
        ("B", "skipped", None, (0, 0)),
        ("C", "idle", 7, (1, 1)),
        ("D", "failed", None, (1, 0)),
    ]
    assert [d.name for d in pass_diffs(model, tmp_path, only=["C"])] == ["C"]


def test_an_inserted_operation_is_drawn_with_its_neighbours(model, tmp_path):
    after = program(VIEW, flow(12, "CAST", [2], [4]), flow(11, "ADD", [4, 2], [3]))

    diff = only_diff(model, tmp_path, START, after)

    (hunk,) = diff.hunks
    assert edits(diff) == {("created", 12, "CAST"), ("created", 4, ""), ("changed", 11, "ADD")}
    assert {n.id: n.state for n in hunk.before} == {11: "changed", 2: "same", 3: "same"}
    assert {n.id: n.inputs for n in hunk.after if n.kind == "op"} == {12: (2,), 11: (4, 2)}


def test_a_field_is_shown_with_both_values_and_enumerators_by_name(model, tmp_path):
    after = program(VIEW, ADD, tensors=[tensor(2, mem_type={"asis": 0}, shape=[4, 16])])

    (hunk,) = only_diff(model, tmp_path, START, after).hunks

    assert [(f.name, f.before, f.after) for f in hunk.edits[0].fields] == [
        ("tensor.mem_type.asis", None, "UB"),
        ("tensor.shape", "[4,8]", "[4,16]"),
    ]
    assert [node.label for node in hunk.after] == ["[4,16] UB", "VIEW", "ADD"]


def test_long_values_are_cut_to_where_they_differ(model, tmp_path):
    before, after = (program(VIEW | {"attr": [*range(200), last]}) for last in (777, 888))

    (change,) = only_diff(model, tmp_path, before, after).hunks[0].edits[0].fields

    assert (change.before[-9:], change.after[-9:], len(change.after) < 80) == (
        ",199,777]",
        ",199,888]",
        True,
    )


def test_an_operation_without_operands_stands_between_its_neighbours(model, tmp_path):
    (hunk,) = only_diff(model, tmp_path, START, program(VIEW, flow(12, "BAR.V"), ADD)).hunks

    assert {n.id: n.follows for n in hunk.after} == {10: None, 12: 10, 11: 12}
    assert {n.id for n in hunk.before} == {10, 11}


def test_a_pass_that_only_reorders_is_not_idle(model, tmp_path):
    diff = only_diff(model, tmp_path, START, program(ADD, VIEW))

    assert (diff.status, diff.reordered, diff.hunks) == ("changed", 1, ())


def test_what_a_leaf_shares_with_its_function_is_one_edit(model, tmp_path):
    later = ADD | {"latency": 5}
    dump(tmp_path, 0, "A", START, program(VIEW, later))
    dump(tmp_path, 0, "A", program(ADD, magic=3), program(later, magic=3), part=LEAF)
    dump(tmp_path, 1, "B", START, START, "G_2")
    dump(tmp_path, 1, "B", None, program(ADD, magic=3), "G_2", LEAF)

    changed, moved = pass_diffs(model, tmp_path)

    assert [e.id for hunk in changed.hunks for e in hunk.edits] == [11]
    assert moved.hunks == ()


def test_a_graph_built_anew_is_cut_into_small_hunks_with_two_sides(model, tmp_path):
    def chain(start, size):
        at = range(start, start + size)
        return program(*(flow(i, "EXP", [i], [i + 1], file="k.py", line=i % 3) for i in at))

    diff = only_diff(model, tmp_path, chain(0, 30), chain(1000, 400))

    every = [(e.kind, e.id) for hunk in diff.hunks for e in hunk.edits]
    assert len(every) == len(set(every)) == 61 + 801
    for side in (side for hunk in diff.hunks for side in (hunk.before, hunk.after)):
        tensors = {node.id for node in side if node.kind == "tensor"}
        assert 0 < len(side) <= 34
        assert all(set(node.inputs + node.outputs) <= tensors for node in side)
    assert sum(hunk.alike for hunk in diff.hunks) == len(diff.hunks)


def test_an_edit_gets_the_line_that_can_make_it(tmp_path):
    def converts(line, old, **when):
        place, replaces = Place("a.cpp", line), (f"Opcode::OP_{old}",)
        return Rewrite("converts", "Opcode::OP_COPY_IN", place, replaces, Condition(**when))

    rules = (converts(1, "ASSEMBLE"), converts(2, "VIEW", by_default=False), converts(3, "VIEW"))
    write_id = Access("Operation::subgraphID_", "field", "write", "originate", Place("a.cpp", 9))
    toy = toy_model("A", {"A": {"rewrites": rules, "accesses": (write_id,)}})
    after = program(VIEW | {"opcode": "COPY_IN", "subgraphid": 0}, ADD)

    (edit,) = only_diff(toy, tmp_path, START, after).hunks[0].edits

    assert (edit.action, edit.was, edit.rule) == ("converted", "VIEW", rules[2])
    assert (edit.source.line, edit.fields[0].source.line) == (3, 9)


def test_of_several_lines_the_one_whose_tests_the_operation_passes_is_given(tmp_path):
    def converts(line, field, relation, memory):
        place, state = Place("a.cpp", line), "LogicalTensor::memoryTypeOriginal_"
        term = Term("state", place, "", True, "", True, (field,), state, relation, (memory,))
        return Rewrite("converts", "Opcode::OP_COPY_IN", place, when=Condition(terms=(term,)))

    rules = (
        converts(1, "Operation::oOperand", "in", "MemoryType::MEM_L1"),
        converts(2, "Operation::iOperand", "not-in", "MemoryType::MEM_DEVICE_DDR"),
        Rewrite("converts", "Opcode::OP_COPY_IN", Place("a.cpp", 3)),
        converts(4, "Operation::oOperand", "in", "MemoryType::MEM_UB"),
    )
    placed = [tensor(1, mem_type={"asis": 15}), tensor(2, mem_type={"asis": 0})]
    sides = [program(op, tensors=placed) for op in (VIEW, VIEW | {"opcode": "COPY_IN"})]

    def line(rules):
        toy = toy_model("A", {"A": {"rewrites": rules}})
        source = only_diff(toy, tmp_path, *sides).hunks[0].edits[0].source
        return source and source.line

    assert (line(rules), line(rules[:3]), line(rules[:2])) == (4, 3, None)


def test_memory_holds_only_the_dumps_around_one_pass(model, tmp_path):
    def peak(functions):
        for number in range(functions):
            operations = [flow(i, "EXP", [i], [i + 1], latency=number) for i in range(150)]
            after = {"A": program(*operations[1:]), "B": program(*operations[2:])}
            dump_states(tmp_path, program(*operations), after, f"F_{number}")
        tracemalloc.start()
        assert sum(1 for _ in pass_diffs(model, tmp_path)) == functions * 2
        found = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return found

    assert peak(2) * 1.5 > peak(20)


def test_a_line_that_needs_an_opcode_which_the_graph_lacks_is_not_given(tmp_path):
    def creates(line, *under):
        place = Place("a.cpp", line)
        terms = [Term("opcode", place, "", values=(f"Opcode::OP_{name}",)) for name in under]
        return Rewrite("creates", "Opcode::OP_CAST", place, when=Condition(terms=tuple(terms)))

    toy = toy_model("A", {"A": {"rewrites": (creates(1, "CONV"), creates(2, "ADD"), creates(3))}})

    diff = only_diff(toy, tmp_path, START, program(VIEW, ADD, flow(12, "CAST", [3], [4])))

    edit = diff.hunks[0].edits[0]
    assert (edit.source.line, edit.lines, edit.rule.when.terms) == (2, 2, ())


def test_a_line_that_writes_another_constant_is_not_given(tmp_path):
    def writes(state, wrong, right):
        others = (Site(Place("a.cpp", 2), value=right),)
        first = Place("a.cpp", 1)
        return Access(state, "field", "write", "originate", first, value=wrong, others=others)

    accesses = (
        writes("LogicalTensor::memoryTypeOriginal_", "MemoryType::MEM_L1", "MemoryType::MEM_UB"),
        writes("Operation::isDeleted_", "0", "1"),
    )
    after = program(VIEW, tensors=[tensor(2, mem_type={"asis": 0})])

    diff = only_diff(toy_model("A", {"A": {"accesses": accesses}}), tmp_path, START, after)

    found = {edit.id: edit for hunk in diff.hunks for edit in hunk.edits}
    assert [(each.source.line, each.lines) for each in (found[11], *found[2].fields)] == [
        (2, 1)
    ] * 2


def test_every_line_that_can_set_a_field_is_named_and_one_for_a_far_opcode_last(tmp_path):
    for_add = Condition(terms=(Term("opcode", Place("", 1), "", values=("Opcode::OP_ADD",)),))
    others = tuple(Site(Place(*at)) for at in (("p/a.cpp", 20), ("p/b.cpp", 7)))
    first, state = Place("p/a.cpp", 10), "LogicalTensor::subGraphID"
    sets = Access(state, "field", "write", "originate", first, when=for_add, others=others)
    after = program(VIEW, ADD, tensors=[tensor(1, subgraphid=3)])

    diff = only_diff(toy_model("A", {"A": {"accesses": (sets,)}}), tmp_path, START, after)

    (field,) = diff.hunks[0].edits[0].fields
    assert code_line(field, "en") == "one of these can do so: p/a.cpp:20, 10; b.cpp:7"


def test_a_line_that_fills_in_new_tensors_did_not_change_an_old_one(tmp_path):
    def sets(line, **how):
        state, place = "LogicalTensor::subGraphID", Place("a.cpp", line)
        return Access(state, "field", "write", "originate", place, **how)

    def cited(*accesses):
        after = program(VIEW, ADD, tensors=[tensor(1, subgraphid=3)])
        diff = only_diff(toy_model("A", {"A": {"accesses": accesses}}), tmp_path, START, after)
        (field,) = diff.hunks[0].edits[0].fields
        return field.match, field.source and field.source.line

    assert cited(sets(1, created=True)) == ("none", None)
    assert cited(sets(1, created=True), sets(2, incidental=True)) == ("general", 2)
