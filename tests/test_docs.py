"""The manual's links lead somewhere, and the README quotes real output."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), anchor


@pytest.mark.parametrize("suffix", [".md", ".zh.md"])
def test_the_readme_quotes_the_samples_report(suffix):
    quoted = re.search(r"```text\n(.*?)```", (ROOT / f"README{suffix}").read_text("utf-8"), re.S)
    assert quoted[1] in (ROOT / "samples" / f"report{suffix}").read_text("utf-8")
