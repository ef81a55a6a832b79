import pytest

from passflow.model import Place
from passflow.model.condition import Condition, OptionTest, Term
from passflow.report.conditions import common, essential, own_opcodes, without_locals

AT = Place("a.cpp", 1)


def code(text, holds=True):
    return Term("code", AT, text, holds)


def opcode(relation, *values):
    return Term("opcode", AT, "", own=True, relation=relation, values=values)


@pytest.mark.parametrize(
    ("terms", "left", "more"),
    [
        ([code("!IsBig(op)", False)], [("IsBig(op)", True)], 0),
        ([code("a->n != b->n", False)], [("a->n == b->n", True)], 0),
        ([code("!(size < 2)")], [("size >= 2", True)], 0),
        ([code("isIn || Fits(a, b)", False)], [("isIn", False), ("Fits(a, b)", False)], 0),
        ([code("!isIn && !isOut", False)], [("isIn || isOut", True)], 0),
        ([code("Any(a || b)", False)], [("Any(a || b)", False)], 0),
        ([code("isIn && Fits(a)", False), code("!isIn")], [("isIn", False)], 0),
        ([code("op == nullptr", False), code("list.empty()", False)], [], 0),
        ([code("seen.count(op) == 0")], [], 1),
        ([code(f"Is{n}(op)") for n in "ABCD"], [(f"Is{n}(op)", True) for n in "BCD"], 1),
    ],
)
def test_what_is_left_of_a_condition(terms, left, more):
    found = essential(Condition(terms=tuple(terms)))
    assert ([(term.code, term.holds) for term in found.terms], found.more) == (left, more)


def test_on_the_default_path_an_architecture_that_needs_an_option_is_left_out():
    test = OptionTest("mode", ("2",))
    when = Condition(off_on=("OLD",), options=(test,), enabled_by=(test,))
    assert essential(when, by_default=True) == Condition(off_on=("OLD",), never_on=("OLD",))


def test_the_opcodes_of_a_rule_are_those_that_pass_every_test():
    terms = (opcode("in", "A", "B", "C"), opcode("not-in", "B"), code("isBig"))
    assert own_opcodes(Condition(terms=terms)) == (("A", "C"), Condition(terms=terms[2:]))
    assert own_opcodes(Condition(terms=terms[1:]))[0] == ()


def test_two_places_share_only_what_holds_at_both():
    both, one = code("isBig"), code("isOdd")
    first = Condition(never_on=("OLD",), terms=(both, one))
    assert common([first, Condition(never_on=("NEW",), terms=(both,))]) == Condition(terms=(both,))


def test_bare_variables_are_only_counted():
    terms = (code("allAlike == true"), code("color != i"), code("IsBig(op)"))
    assert without_locals(Condition(terms=terms)) == Condition(terms=terms[2:], more=2)
