from passflow.render.escape import width
from passflow.render.terminal import wrap


def test_chinese_wraps_by_columns_and_keeps_names_and_marks_together():
    text = "（片上内存）不足，见 GraphPartition、AddAlloc；" * 12

    lines = wrap(text, "  说明：")

    assert 85 < max(map(width, lines)) <= 100
    assert "".join(lines).replace(" ", "") == f"说明：{text}".replace(" ", "")
    assert sum(line.count("GraphPartition") for line in lines) == 12
    assert all(line[:8].isspace() and line[8] not in " ，、；）" for line in lines[1:])
