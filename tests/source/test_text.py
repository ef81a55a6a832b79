import pytest

from passflow.errors import PassflowError
from passflow.source.text import decode, read_user_file


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gbk"]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_is_read_as_people_save_it(encoding, line_end):
    text = "int first_line; // 切分图\nint second_line;\n"
    assert decode(text.replace("\n", line_end).encode(encoding)) == text


def test_one_gbk_line_does_not_garble_the_others():
    assert decode("切分图\n".encode() + "合并图".encode("gbk")) == "切分图\n合并图"


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(PassflowError, match=r"cannot read .*orders\.txt"):
        read_user_file(tmp_path / "orders.txt")
