import pytest
from msgspec import structs

from passflow.errors import PassflowError
from passflow.model import Place
from passflow.model.flow import Refusal
from passflow.runs.observation import observe
from passflow.runs.trace import NodeQuery, parse_id, trace
from passflow.wording import word
from tests.helpers import write
from tests.runs.records import apply, dump, dump_states, fail, flow, line, program, ran, tensor

LEAF = "_LEAF_program_id_{:02d}_123"
VIEW, EXP = flow(10, "VIEW", [1], [2]), flow(11, "EXP", [2], [3])
START = program(VIEW, EXP)
COPY = VIEW | {"opcode": "COPY_IN"}


def history(model, root, id, function=""):
    return [
        [
            (step.name, step.edit and step.edit.action, *(n.id for n in step.counterparts))
            for step in t.steps
        ]
        for t in trace(model, root, parse_id(id), function).traces
    ]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("31", NodeQuery(("op", "tensor"), 31)),
        ("magic: 31", NodeQuery(("op", "tensor"), 31)),
        ("Tensor[31]", NodeQuery(("tensor",), 31)),
        ("%31", NodeQuery(("tensor",), 31)),
        ("op:10032", NodeQuery(("op",), 10032)),
        ("L1_TO_L0A[10032]", NodeQuery(("op",), 10032, "L1_TO_L0A")),
    ],
)
def test_an_id_is_taken_as_logs_write_it(text, wanted):
    assert parse_id(text) == wanted


def test_an_operation_is_followed_until_another_takes_its_place(model, tmp_path):
    steps = {
        "A": program(COPY, EXP),
        "B": "",
        "C": program(COPY | {"subgraphid": 4}, EXP),
        "D": program(flow(12, "LOAD", [1], [2]), EXP),
        "E": "",
    }
    dump_states(tmp_path, START, steps)

    assert history(model, tmp_path, "10") == [
        [("A", "converted"), ("C", "changed"), ("D", "deleted", 12)]
    ]
    assert history(model, tmp_path, "LOAD[12]") == [[("D", "created", 10)]]
    assert history(model, tmp_path, "ADD[12]") == history(model, tmp_path, "99") == []


def test_a_tensor_is_followed_with_its_producers(model, tmp_path):
    other = program(flow(10, "COPY_IN", [1], [5]), flow(11, "EXP", [5], [3]))
    dump_states(tmp_path, START, {"A": program(COPY, EXP), "B": other})

    assert history(model, tmp_path, "Tensor[2]") == [[("A", None), ("B", "deleted", 5)]]


def test_a_leaf_continues_the_history_but_its_new_ids_are_its_own(model, tmp_path):
    dump_states(tmp_path, START, {"A": "", "B": ""})
    for number, operation in enumerate((VIEW, EXP)):
        leaf, part = program(operation, magic=5 + number), LEAF.format(number)
        dump(tmp_path, 0, "A", None, leaf, part=part)
        dump(tmp_path, 1, "B", leaf, program(flow(20, "BAR.V"), magic=5 + number), part=part)

    assert history(model, tmp_path, "op:10") == [[("B", "deleted")]]
    assert history(model, tmp_path, "op:20") == [[("B", "created")]] * 2


def test_functions_number_alike_and_can_be_chosen(model, tmp_path):
    dump_states(tmp_path, START, {"A": program(COPY, EXP)}, "F_1")
    dump_states(tmp_path, START, {"A": ""}, "F_12")

    assert history(model, tmp_path, "10") == [[("A", "converted")], []]
    assert history(model, tmp_path, "10", "F_1") == [[("A", "converted")]]
    with pytest.raises(PassflowError, match="There are: F_1 and F_12"):
        history(model, tmp_path, "10", "G")


def test_a_dump_that_is_cut_off_is_named_and_the_rest_followed(model, tmp_path):
    dump(tmp_path, 0, "A", START, START[:40])
    dump(tmp_path, 1, "B", START, program(COPY, EXP))

    found = trace(model, tmp_path, parse_id("10"))

    assert [step.name for step in found.traces[0].steps] == ["B"]
    assert "After_000_A_F_1.json: truncated or damaged" in word(found.notes[0], "en")


def failed_run(root, error):
    dump(root, 0, "A", START, placed := program(VIEW, EXP, tensors=[tensor(2, mem_id=3)]))
    dump(root, 1, "B", placed, None)
    return write(root, {"a.log": ran("A") + apply("B") + line(error, level="ERROR") + fail("B")})


@pytest.mark.parametrize(
    ("error", "ids"),
    [
        ("Tensor[3] is lost.", [("tensor", 3, None)]),
        ("VIEW[10] Tensor[3] is lost.", [("tensor", 2, 3), ("op", 10, None)]),
        ("EXP[11] Tensor[3] is lost.", [("tensor", 3, None), ("op", 11, None)]),
        ("Tensor[3] is lost. magic: 2", [("tensor", 2, 3)]),
        ("View op [10] and op magic 11 clash", [("op", 10, None), ("op", 11, None)]),
        ("loop 10 of operation 2 has raw tensor 2, rawMagic:1, SIZE[3]", []),
    ],
)
def test_the_ids_in_an_error_are_checked_against_the_dump(model, tmp_path, error, ids):
    found = observe(model, failed_run(tmp_path, error)).failures[0].ids

    assert [(each.kind, each.id, each.written) for each in found] == ids


def test_a_memory_id_from_the_error_leads_to_its_tensor(model, tmp_path):
    found = trace(model, failed_run(tmp_path, "VIEW[10] Tensor[3] is lost."), parse_id("Tensor[3]"))

    assert [(each.last.id, each.ends, each.broke_off) for each in found.traces] == [(2, "B", True)]


def test_the_refusal_is_found_by_its_words_though_its_line_has_moved(model, tmp_path):
    words = {12: "Tensor[%d] is too large.", 40: "Tensor[%zu] is lost.", 90: "Tensor[%d] is lost."}
    refusals = [Refusal("fails", Place("b/toy.cpp", at), "B::Run", m) for at, m in words.items()]
    model.passes["B"] = structs.replace(model.passes["B"], refusals=tuple(refusals))

    assert (
        observe(model, failed_run(tmp_path, "Tensor[3] is lost.")).failures[0].refusal
        == refusals[1]
    )
    assert observe(model, failed_run(tmp_path, "Something else.")).failures[0].refusal is None


def test_the_command_says_what_it_cannot_follow(cli, tmp_path):
    def ask(id):
        status, _, err = cli("trace", "--sample", tmp_path, id)
        return status, err

    write(tmp_path, {"a.log": ran("AutoCast")})
    no_dumps = ask("10")
    dump(tmp_path, 0, "AutoCast", START, START)

    assert (no_dumps[0], "holds no dumps" in no_dumps[1]) == (2, True)
    assert (ask("99")[0], ask("ten")[0], ask("10")) == (1, 2, (0, ""))
