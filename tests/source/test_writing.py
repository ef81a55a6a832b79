import pytest

from passflow.errors import PassflowError
from passflow.source.writing import write_output


def test_a_file_is_replaced_and_keeps_its_mode(tmp_path):
    path = tmp_path / "new folder" / "out.md"
    write_output(path, "old")
    path.chmod(0o600)
    write_output(path, "切分图")
    assert (path.read_text("utf-8"), path.stat().st_mode & 0o777) == ("切分图", 0o600)


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "out.md"
    path.write_text("old")
    monkeypatch.setattr("os.replace", full_disk)
    with pytest.raises(PassflowError, match="No space left"):
        write_output(path, "new")
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")
