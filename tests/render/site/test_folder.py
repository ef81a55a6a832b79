import errno
import shutil

import pytest

from passflow.errors import PassflowError
from passflow.render.site.folder import MANIFEST, install
from tests.helpers import write


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != MANIFEST)
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


@pytest.fixture
def site(tmp_path):
    install(write(tmp_path / "first", {"index.html": "1", "old/page.html": "1"}), tmp_path / "site")
    return tmp_path / "site"


@pytest.fixture
def second(tmp_path):
    return write(tmp_path / "second", {"index.html": "2", "new/page.html": "2"})


def test_a_second_build_replaces_only_what_the_first_wrote(site, second):
    write(site, {"CNAME": "mine"})
    install(second, site)
    assert contents(site) == {"index.html": "2", "new/page.html": "2", "CNAME": "mine"}
    assert not (site / "old").exists()


def test_a_folder_or_file_of_the_users_is_refused(tmp_path, site, second):
    theirs = write(tmp_path / "theirs", {"index.html": "mine"})
    write(site, {"new/page.html": "mine"})
    for target, why in (
        (theirs, "did not create"),
        (theirs / "index.html", "not a folder"),
        (site, "in the way"),
    ):
        with pytest.raises(PassflowError, match=why):
            install(second, target)
    assert contents(theirs) == {"index.html": "mine"}
    assert contents(site)["index.html"] == "1"


def test_a_full_disk_leaves_the_previous_site_whole(site, second, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(shutil, "copyfile", full)
    with pytest.raises(PassflowError, match="cannot write the site"):
        install(second, site)
    assert contents(site) == {"index.html": "1", "old/page.html": "1"}


def test_a_damaged_manifest_reaches_nothing_outside(tmp_path, site, second):
    outside = write(tmp_path / "outside", {"kept": "mine"})
    (site / "link").symlink_to(outside)
    with (site / MANIFEST).open("a") as manifest:
        manifest.write(f"../outside/kept\n{outside}/kept\nlink/kept\n\n")
    install(second, site)
    assert contents(outside) == {"kept": "mine"}
