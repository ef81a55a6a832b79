import pytest

from passflow.report.explain.intent import read_intent


@pytest.mark.parametrize(
    ("question", "symptom", "action", "side", "name"),
    [
        ("compile hangs after Pass_27", "hangs", "", "after", "Pass_27"),
        ("编译卡在pass 27之后", "hangs", "", "after", "Pass_27"),
        ("segfault before RemoveAlloc", "crashes", "", "before", "RemoveAlloc"),
        ("who deletes OP_UB_ALLOC?", "", "deletes", "", "OP_UB_ALLOC"),
        ("OP_VIEW是谁创建的", "", "creates", "", "OP_VIEW"),
        ("what does RemoveAlloc do", "", "", "", "RemoveAlloc"),
    ],
)
def test_what_a_question_asks(question, symptom, action, side, name):
    assert read_intent(question)[:4] == (symptom, action, side, (name,))
