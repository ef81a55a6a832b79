import random

import pytest

from passflow.runs.comparison import compare_runs
from passflow.wording import word
from tests.helpers import write
from tests.runs.records import apply, dump, dump_states, flow, program, ran, skip, tensor


def diamond(seed=0, opcode="EXP", operands=(2, 3), shape=(4, 8), parts=(0, 0, 1), leaf=False):
    """Each seed numbers the same graph in its own way."""
    chance = random.Random(seed)
    number, part = chance.sample(range(1000), 20), chance.sample(range(9), 2)
    links = ((opcode, [1], [2]), ("NEG", [1], [3]), ("SUB", operands, [4]))
    operations = [
        flow(
            number[10 + i],
            name,
            *([number[t] for t in side] for side in sides),
            subgraphid=part[parts[i]],
        )
        for i, (name, *sides) in enumerate(links)
    ]
    symbol = [[1, f"sym_{number[2]}_dim_0"]]
    own = tensor(number[2], shape=shape, mem_id=number[15], dynvalidshape=symbol)
    if leaf:
        return operations, own
    chance.shuffle(operations)
    return program(*operations, tensors=[own], magic=number[16])


@pytest.fixture
def compare(model, tmp_path):
    def call(one, other, start=(0, 1)):
        dump_states(tmp_path / "a", diamond(start[0]), one, "F_5")
        dump_states(tmp_path / "b", diamond(start[1]), other, "F_9")
        return compare_runs(model, tmp_path / "a", tmp_path / "b")

    return call


@pytest.mark.parametrize("seed", range(5))
def test_numbering_is_no_difference(compare, seed):
    found = compare({"A": diamond(seed, "ABS"), "B": ""}, {"A": diamond(seed + 9, "ABS"), "B": ""})

    assert (found.same, found.first, found.functions) == (True, None, 1)


@pytest.mark.parametrize(
    ("change", "aspect"),
    [
        ({"opcode": "ABS"}, "operations"),
        ({"shape": (4, 16)}, "fields"),
        ({"operands": (3, 2)}, "connections"),
        ({"parts": (0, 1, 1)}, "connections"),
    ],
)
def test_the_first_pass_that_differs_is_named_with_how(compare, change, aspect):
    found = compare(
        {"A": "", "B": diamond(3, **change), "C": ""}, {"A": "", "B": diamond(4), "C": ""}
    )

    (divergence,) = found.divergences
    assert (found.first, divergence.last_same, divergence.aspect) == ("B", "A", aspect)
    assert divergence.opcodes == ({"ABS": (1, 0), "EXP": (0, 1)} if aspect == "operations" else {})
    assert [f.values for f in divergence.fields] == [("[4,16]", "[4,8]")] * (aspect == "fields")


@pytest.mark.parametrize(("logged", "part"), [(True, "disabled"), (False, "absent")])
def test_a_disabled_pass_is_named_with_or_without_the_log(compare, tmp_path, logged, part):
    if logged:
        write(tmp_path / "a", {"a.log": ran("A") + apply("B") + skip("B") + ran("C")})

    found = compare({"A": "", "B": None, "C": ""}, {"A": "", "B": diamond(1, "ABS"), "C": ""})

    (divergence,) = found.divergences
    assert (found.first, divergence.parts) == ("B", (part, "ran"))
    assert [change.subject for change in divergence.changes[1]] == ["ABS", "EXP"]


def test_the_order_within_a_leaf_counts(model, tmp_path):
    operations, own = diamond(leaf=True)
    for name, order in (("a", operations), ("b", [operations[1], operations[0], operations[2]])):
        leaves = (program(*each, tensors=[own], graphtype=3) for each in (operations, order))
        dump(tmp_path / name, 0, "A", *leaves)

    assert compare_runs(model, tmp_path / "a", tmp_path / "b").divergences[0].aspect == "schedule"


def test_other_kernels_differ_from_the_start(model, tmp_path):
    dump_states(tmp_path / "a", diamond(), {"A": ""})
    dump_states(tmp_path / "b", diamond(opcode="ABS"), {"A": ""})

    found = compare_runs(model, tmp_path / "a", tmp_path / "b")

    assert (found.same, found.first, found.divergences[0].name) == (False, None, None)


def test_a_pass_that_fails_in_one_run_only_is_the_difference(compare, tmp_path):
    dump(tmp_path / "a", 1, "B", diamond(), None, "F_5")

    (divergence,) = compare({"A": ""}, {"A": "", "B": ""}).divergences

    assert (divergence.name, divergence.parts) == ("B", ("failed", "ran"))


@pytest.mark.parametrize(("last", "gap"), [({}, "no readable dumps of B"), ({"B": "{"}, "damaged")])
def test_what_could_not_be_compared_is_not_called_the_same(compare, last, gap):
    found = compare({"A": ""} | last, {"A": "", "B": ""})

    assert (found.same, found.divergences) == (False, ())
    assert gap in word(found.gaps[0], "en")


def test_the_command_shows_both_values_and_ends_with_1(cli, tmp_path):
    dump_states(tmp_path / "a", diamond(), {"AutoCast": diamond(shape=(2, 2))})
    dump_states(tmp_path / "b", diamond(), {"AutoCast": ""})

    status, out, _ = cli("verify", "--sample", "--run", tmp_path / "a", "--against", tmp_path / "b")

    assert (status, out.startswith("The graphs first differ after AutoCast.")) == (1, True)
    assert "tensor.shape on 1 node: [2,2]" in out
    assert (
        cli("verify", "--sample", "--run", tmp_path / "a", "--against", tmp_path / "a").status == 0
    )
    assert cli("verify", "--sample", "--against", tmp_path / "a").status == 2
