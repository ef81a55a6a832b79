import pytest

from passflow.runs.dumps.function import shown, shown_apart

SHAPE, ATTRIBUTE = "tensor.dynvalidshape", "op.attr"
N, ROW = [1, "n"], [2, 5, 1, "i", 0, 16]


@pytest.mark.parametrize(
    ("scalar", "text"),
    [
        ([0, 32], "32"),
        ([0, 2**64 - 1], "-1"),
        ([2, 17, 2, 2, 4, *N, *ROW, 0, 16], "min(n-i*16,16)"),
        ([2, 15, *N, 0, 1], "max(n,1)"),
        ([2, 6, 2, 3, *N, 0, 15, 0, 16], "(n+15)/16"),
        ([2, 4, *N, 2, 4, *N, 0, 1], "n-(n-1)"),
        ([2, 1, 2, 3, *N, 0, 1], "-(n+1)"),
        ([2, 16, 3, 1, "DimOf", 1, "x", 0, 0], "DimOf(x,0)"),
    ],
)
def test_a_scalar_is_shown_as_an_expression(scalar, text):
    assert shown(SHAPE, [scalar, [0, 8]]) == f"[{text},8]"


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ([0, 1, 8, 1, ROW, 1, N], "mem=UB offset=[8] dynoffset=[i*16] dynvalidshape=[n]"),
        ([23, 1, 0, 0, 0], "mem=23 offset=[0]"),
        (
            [1, 1, 1, 1, ROW, 1, [0, 16], 2, 4, 0],
            "mem=L1 offset=[i*16] shape=[16] rawshape=[param4]",
        ),
        ([987, 1, 2, N, ROW, 1, N], "callee=987 args=[[n,i*16]] linear=[n]"),
    ],
)
def test_an_attribute_is_shown_by_its_parts(value, text):
    assert shown(ATTRIBUTE, value) == text


@pytest.mark.parametrize(
    "scalar", [[], [0], [0, 1, 2], [1, 7], [2, 99, 0, 1], [2, 16, 0], [2, 17, 10**9], 4, [-1, 0]]
)
def test_what_has_no_known_form_stays_as_the_dump_has_it(scalar):
    assert shown(SHAPE, [scalar]) == str([scalar]).replace(" ", "")


def test_a_very_deep_expression_stays_raw():
    assert shown(SHAPE, [[2, 1] * 5000 + N]).startswith("[[2,1,")


def test_of_an_attribute_only_the_parts_that_differ_are_shown():
    before, after = ([memory, 1, 8, 1, ROW, 1, N] for memory in (0, 1))
    assert shown_apart(ATTRIBUTE, before, after) == ["mem=UB", "mem=L1"]
    assert shown_apart(ATTRIBUTE, None, [0, 1, 8, 0, 0]) == [None, "mem=UB offset=[8]"]
