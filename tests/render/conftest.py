import os
import shutil

import pytest

_QUIET = (
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    if program is None:
        if os.environ.get("PASSFLOW_REQUIRE_BROWSER"):
            pytest.fail("PASSFLOW_REQUIRE_BROWSER is set, but there is no chromium on PATH")
        pytest.skip("no chromium on PATH, so the site is not tested in a browser")

    from playwright.sync_api import sync_playwright

    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    with sync_playwright() as playwright:
        flags = [*_QUIET, *(["--no-sandbox"] if is_root else [])]
        yield playwright.chromium.launch(executable_path=program, args=flags)
