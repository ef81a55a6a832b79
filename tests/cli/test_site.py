import errno

import pytest

from passflow.errors import PassflowError
from passflow.render.site import builder, html_build, shares
from tests.helpers import write

QUICK = ("site", "--sample", "--declared", "--no-verify")


def files(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_only_markdown_goes_to_the_default_folder_and_is_the_same_each_time(
    cli, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    status, out, err = cli(*QUICK, "--markdown")
    assert (status, err) == (0, "") and "mkdocs.yml" in out
    folder = tmp_path / "passflow-site"
    first = files(folder)
    assert "Declared facts only" in (folder / "docs/index.md").read_text("utf-8")
    assert not any(path.suffix == ".html" for path in first)
    assert cli(*QUICK, "--markdown").status == 0 and files(folder) == first


def test_one_architecture_and_another_mermaid(cli, tmp_path):
    write(tmp_path, {"own.js": "window.mermaid = {};"})
    more = ("--arch", "2201", "--mermaid", tmp_path / "own.js")
    assert cli(*QUICK, "--markdown", "-o", tmp_path / "site", *more).status == 0
    home = (tmp_path / "site/docs/index.md").read_text("utf-8")
    assert "DAV_2201" in home and "DAV_3510" not in home
    assert (tmp_path / "site/docs/assets/mermaid.js").read_text() == "window.mermaid = {};"


def test_a_failed_build_leaves_the_previous_site_whole(cli, tmp_path, monkeypatch):
    def fail(*_):
        raise PassflowError("no build")

    assert cli(*QUICK, "--markdown", "-o", tmp_path).status == 0
    before = files(tmp_path)
    monkeypatch.setattr(html_build, "build_html", fail)
    assert cli(*QUICK, "-o", tmp_path).status == 2
    assert files(tmp_path) == before


def test_a_full_temporary_folder_is_named(cli, tmp_path, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(builder, "write_project", fail)
    status, _, err = cli(*QUICK, "-o", tmp_path)
    assert status == 2 and "temporary folder: No space left on device" in err and "TMPDIR" in err


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (("-o", "."), "passflow did not create it"),
        (("--mermaid", "notes.txt"), "not mermaid's single-file build"),
        (("--mermaid", "missing.js"), "cannot read"),
        (("--serve", "--markdown"), "nothing to serve"),
        (("--arch", "none"), "unknown architecture"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(cli, tmp_path, monkeypatch, more, message):
    monkeypatch.chdir(write(tmp_path, {"notes.txt": "mine"}))
    status, _, err = cli(*QUICK, *more)
    assert status == 2 and message in err
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_a_site_inside_the_tree_is_not_read_as_its_docs(cli, sample_copy):
    folder = sample_copy / "docs/pipeline"
    build = ("site", "--repo", sample_copy, "--no-verify", "--markdown", "-o", folder)
    assert cli(*build).status == 0
    first = files(folder)
    assert cli(*build).status == 0 and files(folder) == first


def test_the_site_is_the_same_on_any_number_of_cores(cli, tmp_path, monkeypatch):
    for spare in (0, 2):
        monkeypatch.setattr(shares, "spare_cores", lambda n=spare: n)
        assert cli(*QUICK, "-o", tmp_path / str(spare)).err == ""
    one, three = files(tmp_path / "0"), files(tmp_path / "2")
    assert len(one) > 30 and one.keys() == three.keys()
    assert [path for path in one if one[path] != three[path]] == []
