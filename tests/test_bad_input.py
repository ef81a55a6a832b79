"""Odd surroundings, met by the real process: streams, signals, encodings, clones and caches."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys

import pytest

from passflow.knowledge import layout
from tests.helpers import commit, edit, git, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's devices and names")

PASSFLOW = (sys.executable, "-m", "passflow")
AUTO_CAST = f"{layout.PASSES}/tensor_graph_pass/auto_cast.cpp"


def start(*args, env=None, **streams):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.Popen([*PASSFLOW, *args], env=os.environ | (env or {}), **streams)


def finish(process):
    out, err = process.communicate(timeout=120)
    return process.returncode, out, err


@pytest.mark.parametrize("command", ["order", "export"])  # within one buffer, and beyond it
def test_a_closed_pipe_is_quiet_and_is_no_finding(command):
    reading, writing = os.pipe()
    os.close(reading)
    process = start(command, "--sample", stdout=writing)
    os.close(writing)
    assert finish(process) == (141, None, b"")


@pytest.mark.parametrize(
    ("line", "status", "said"),
    [
        ("--sample >&-", 0, b""),
        ("--sample 2>&-", 0, b""),
        ("--sample >/dev/full", 2, b"error: No space left on device.\n"),
        ("--repo /no/such/folder 2>/dev/full", 2, b""),
    ],
)
def test_a_closed_or_full_stream(line, status, said):
    command = ["sh", "-c", f'"$@" order {line}', "sh", *PASSFLOW]
    done = subprocess.run(command, capture_output=True, check=False)
    assert (done.returncode, done.stderr) == (status, said)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_ends_the_workers_and_leaves_no_draft(tmp_path, number):
    script = f"""if True:
        import os, signal
        from passflow.cli import app, export
        from passflow.source import workers
        from passflow.source.writing import replace_file

        def write_for_ever():
            while True:
                replace_file({str(tmp_path / "entry")!r}, bytes(1 << 20))

        def command():
            job = workers.Job(write_for_ever, int)
            while not os.path.exists({str(tmp_path / "entry")!r}):
                os.sched_yield()
            os.kill(os.getpid(), {number})
            job.result()

        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGHUP, signal.SIG_DFL)
        workers.spare_cores = lambda: 1
        export.command = command
        app.main()"""
    process = subprocess.Popen(
        [sys.executable, "-c", script, "export"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    )
    assert finish(process) == (128 + number, b"", b"")
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    assert not list(tmp_path.rglob("*.tmp"))


def test_sigterm_removes_a_half_built_site(tmp_path):
    script = """if True:
        import os, signal
        from passflow.cli.app import main
        from passflow.render.site import html_build

        html_build.build_html = lambda *_: os.kill(os.getpid(), signal.SIGTERM)
        main()"""
    site = ("site", "--sample", "--declared", "-o", tmp_path / "site")
    env = os.environ | {"TMPDIR": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", script, *site], env=env, check=False)
    assert (done.returncode, list(tmp_path.iterdir())) == (143, [])


def test_sigterm_ends_the_server_quietly(tmp_path):
    process = start("site", "--sample", "--declared", "--serve", "--port", "0", "-o", tmp_path)
    assert b"http://127.0.0.1:" in process.stderr.readline()
    process.terminate()
    status, _, err = finish(process)
    assert (status, err) == (143, b"")


@pytest.mark.parametrize(
    "command",
    [
        ("analyze", "切图", "--no-verify", "--format", "json"),
        ("analyze", "切图", "--no-verify", "--format", "html"),
        ("diff", "HEAD", "--format", "markdown"),
        ("lint", "--format", "github"),
        ("lint", "--format", "gitlab"),
        ("lint", "--format", "sarif"),
    ],
)
def test_formats_for_machines_are_utf8_in_any_locale(sample_copy, command):
    commit(sample_copy)
    edit(sample_copy, layout.PASS_MANAGER, "PassName::AUTO_CAST,", "")
    shared = ("--declared", "--lang", "zh", "--repo", sample_copy)
    _, out, _ = finish(start(*command, *shared, env={"PYTHONIOENCODING": "gbk"}))
    assert re.search("[一-鿿]", out.decode("utf-8"))


def test_two_cold_runs_on_one_cache_agree(tmp_path):
    env = {"PASSFLOW_CACHE_DIR": str(tmp_path)}
    one, other = map(finish, [start("export", "--sample", env=env) for _ in range(2)])
    assert one == other
    assert one[0] == 0


@pytest.mark.parametrize(
    ("typed", "shown", "expected"),
    [("gbk", "gbk", "切图".encode("gbk")), ("utf-8", "ascii", rb"\u5207\u56fe")],
)
def test_a_question_from_and_to_another_encoding(typed, shown, expected):
    env = {"PYTHONIOENCODING": shown, "LC_ALL": "C.UTF-8"}
    question = "切图 partition".encode(typed)
    status, out, _ = finish(start("analyze", question, "--sample", "--no-verify", env=env))
    assert status == 0
    assert expected + b" partition" in out


@pytest.mark.parametrize("revision", [(), ("--rev", "HEAD")])
def test_a_file_name_that_is_not_utf8(cli, sample_copy, revision):
    (sample_copy / AUTO_CAST).rename(sample_copy / layout.PASSES / os.fsdecode(b"\xd6\xd0.cpp"))
    commit(sample_copy)
    passes = json.loads(cli("export", "--repo", sample_copy, *revision).out)["passes"]
    assert passes["AutoCast"]["entry_point"]["file"] == rf"{layout.PASSES}/\xd6\xd0.cpp"


def test_a_checkout_without_the_ir_says_so(cli, sample_copy):
    for folder in ("function", "operation", "tensor", "program"):
        shutil.rmtree(sample_copy / layout.INTERFACE / folder)
    result = cli("export", "--repo", sample_copy)
    assert result.status == 2
    assert "lacks the IR's classes" in result.err


def test_a_worktree_whose_name_starts_with_a_dash(cli, sample_copy, tmp_path, monkeypatch):
    head = commit(sample_copy)
    git(sample_copy, "worktree", "add", "--detach", str(tmp_path / "-side"))
    monkeypatch.chdir(tmp_path)
    result = cli("export", "--declared", "--repo=-side", "--rev", "HEAD")
    assert json.loads(result.out)["revision"] == head


def test_the_current_folder_may_be_gone(cli, sample_copy, tmp_path, monkeypatch):
    (tmp_path / "gone").mkdir()
    monkeypatch.chdir(tmp_path / "gone")
    (tmp_path / "gone").rmdir()
    assert cli("order", "--repo", sample_copy).status == 0


def test_cyclic_includes_and_links_end(cli, sample_copy):
    before = cli("export", "--repo", sample_copy)
    write(sample_copy / layout.PASSES, {"a.h": '#include "b.h"', "b.h": '#include "a.h"'})
    (sample_copy / layout.PASSES / "again").symlink_to(".")
    assert cli("export", "--repo", sample_copy) == before


def test_the_fast_path_imports_nothing_heavy_with_an_empty_cache(tmp_path):
    env = {"PYTHONPROFILEIMPORTTIME": "1", "PASSFLOW_CACHE_DIR": str(tmp_path)}
    _, _, listing = finish(start("lint", "--declared", "--sample", env=env))
    imported = {line.split("|")[-1].strip().split(".")[0] for line in listing.decode().split("\n")}
    assert "passflow" in imported
    assert imported.isdisjoint({"networkx", "numpy", "jinja2", "rich"})
