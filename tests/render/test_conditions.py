import pytest

from passflow.model import Place
from passflow.model.condition import Condition, OptionTest, Term
from passflow.render.conditions import condition
from passflow.render.formatter import Formatter

AT, ARCHES = Place("a.cpp", 4), ("X1", "X2", "X3")
FAST, SLOW = OptionTest("pass.fast", ("true",)), OptionTest("pass.fast", ("true",), negated=True)
IN_DDR = Term(
    "state",
    AT,
    "",
    own=True,
    path=("Operation::iOperand",),
    state="LogicalTensor::memoryTypeOriginal_",
    values=("MemoryType::DDR",),
)
SKIPS = Term("opcode", AT, "", own=True, relation="not-in", values=("Opcode::A", "Opcode::B"))


@pytest.mark.parametrize(
    ("when", "english", "chinese"),
    [
        (Condition(), "", ""),
        (Condition(off_on=ARCHES[1:], never_on=ARCHES[1:]), "only on X1", "仅限 X1"),
        (Condition(off_on=("X1",), never_on=("X1",)), "not on X1", "X1 除外"),
        (Condition(options=(SLOW,)), "pass.fast is false", "pass.fast 为 false"),
        (Condition(False, enabled_by=(FAST,)), "pass.fast is true", "pass.fast 为 true"),
        (Condition(False), "off by default", "默认关闭"),
        (
            Condition(off_on=("X2",), enabled_by=(FAST,)),
            "on X2 only if pass.fast is true",
            "在 X2 上还需 pass.fast 为 true",
        ),
        (Condition(terms=(IN_DDR,)), "its input's memory type is DDR", "其输入的内存类型为 DDR"),
        (Condition(terms=(SKIPS,), more=1), "it is not A or B; further conditions apply", None),
        (Condition(terms=(Term("code", AT, "n > 2", False),)), "n > 2 is false", "n > 2 不成立"),
    ],
)
def test_a_condition_in_words(when, english, chinese):
    assert condition(when, Formatter("en", plain=True), ARCHES) == english
    assert chinese in (None, condition(when, Formatter("zh", plain=True), ARCHES))


def test_code_stays_text_and_a_test_is_cited():
    when = Condition(terms=(Term("code", AT, "a | <b>"),))
    assert condition(when, Formatter("en"), cite=True) == "a &#124; &lt;b> (`a.cpp:4`)"
