import os
import shutil
from typing import NamedTuple

import pytest

import passflow
from passflow.cli.app import run
from passflow.workspace import Workspace


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(scope="session", autouse=True)
def _own_environment(tmp_path_factory):
    """Keep the user's cache, checkout and git configuration out of the tests."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PASSFLOW_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        for name in ("PASSFLOW_REPO", "NO_COLOR", "FORCE_COLOR", "GIT_DIR", "GIT_INDEX_FILE"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture
def cli(capsys):
    """Run a command line in this process: cli("order", "--sample")."""

    def call(*args):
        status = run([str(arg) for arg in args])
        return Result(status, *capsys.readouterr())

    return call


@pytest.fixture(scope="session")
def sample_model():
    return Workspace(passflow.open_sample()).model()


@pytest.fixture
def sample_copy(tmp_path):
    """The root of a copy of the sample that a test may edit."""
    return shutil.copytree(passflow.open_sample().root, tmp_path / "tree")
