import os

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


@pytest.mark.parametrize("exists", [True, False])
def test_a_link_is_written_through(tmp_path, exists):
    (tmp_path / "real").mkdir()
    if exists:
        (tmp_path / "real/out.md").write_text("old")
    (tmp_path / "first").symlink_to("real/out.md")
    (tmp_path / "second").symlink_to("first")
    write_output(tmp_path / "second", "new")
    assert (tmp_path / "real/out.md").read_text() == "new"
    assert (tmp_path / "first").is_symlink() and (tmp_path / "second").is_symlink()


def test_a_circle_of_links_is_refused(tmp_path):
    (tmp_path / "out").symlink_to("out")
    with pytest.raises(PassflowError, match="symbolic links"):
        write_output(tmp_path / "out", "new")
    assert (tmp_path / "out").is_symlink()


@pytest.mark.parametrize("name", ["pipe", "link"])
def test_a_pipe_is_written_into(tmp_path, name):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "link").symlink_to("pipe")
    with open(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_output(tmp_path / name, "new")
        assert reader.read() == b"new"
    assert (tmp_path / "pipe").is_fifo() and (tmp_path / "link").is_symlink()


@pytest.mark.skipif(not os.path.isdir("/proc/self/fd"), reason="needs /proc")
def test_a_link_to_an_open_file_adds_to_it(tmp_path):
    with open(tmp_path / "log", "ab", buffering=0) as log:
        (tmp_path / "out").symlink_to(f"/proc/self/fd/{log.fileno()}")
        log.write(b"before ")
        write_output(tmp_path / "out", "new")
        log.write(b" after")
    assert (tmp_path / "log").read_text() == "before new after"
    assert (tmp_path / "out").is_symlink()
