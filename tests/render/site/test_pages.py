import re
from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit

import pytest

from passflow.render.site.addresses import slugs
from passflow.render.site.page import self_contained


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.ids, self.links, self.loads, self.tags, self.text = set(), [], [], set(), ""
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        self.tags |= {tag, *(f"@{name}" for name in attrs)}
        self.ids.add(attrs.get("id"))
        if address := attrs.get("href") or attrs.get("src"):
            (self.links if tag == "a" else self.loads).append(address)

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("site", ["sample_site", "checkout_site"])
def test_no_link_is_broken_and_nothing_is_loaded_from_outside(site, request):
    pages = {path: Page(path) for path in request.getfixturevalue(site).rglob("*.html")}
    assert len(pages) > 30
    for path, page in pages.items():
        inside = [link for link in page.links if not link.startswith("https://gitlab.invalid/")]
        for address in inside + page.loads:
            parts = urlsplit(address)
            target = (path.parent / unquote(parts.path)).resolve() if parts.path else path
            assert not parts.netloc and target.is_file(), (path.name, address)
            if parts.fragment:
                assert unquote(parts.fragment) in pages[target].ids, (path.name, address)
        assert "Material for MkDocs" not in page.text


def test_there_is_a_page_for_each_pass_and_strategy(sample_site, sample_model):
    assert {p.stem for p in sample_site.glob("passes/*")} == {"index", *sample_model.passes}
    assert {p.stem for p in sample_site.glob("strategies/*")} == set(sample_model.strategies)
    assert "bundled sample" in Page(sample_site / "index.html").text
    assert not (sample_site / "history.html").exists()


def test_state_and_options_name_their_writers_readers_and_defaults(sample_site):
    fields = Page(sample_site / "state/field.html").text
    assert re.search(
        r"subgraphID_¶\s+.*\s+Set by: GraphPartition.*\s+(Copied by.*\s+)?Used by: .*NBufferMerge",
        fields,
    )
    assert "Default: 512" in Page(sample_site / "state/options.html").text


def test_a_violation_links_to_its_line_and_its_commit(checkout_site):
    for name in ("findings.html", "history.html"):
        links = " ".join(Page(checkout_site / name).links)
        commit = re.search(
            r"gitlab.invalid/cann/pypto/-/blob/(\w{40})/\S+pass_manager.cpp#L75", links
        )[1]
        assert f"/-/commit/{commit}" in links
    assert "InsertSync" in Page(checkout_site / "index.html").text.partition("待处理的问题")[2]


def test_nothing_is_inferred_of_a_pass_that_never_runs(checkout_site):
    text = Page(checkout_site / "passes/Idle.html").text
    assert "未注册" in text and "输出" not in text


def test_no_credential_and_no_local_path_is_written(checkout_site):
    for path in filter(lambda p: p.is_file(), checkout_site.rglob("*")):
        assert not re.search(f"hunter2|{checkout_site.parent}".encode(), path.read_bytes())


def test_text_from_the_tree_and_the_user_stays_text(checkout_site, markup):
    for name in ("history", "findings", "scenarios/own-1", "scenarios/index"):
        assert markup in Page(checkout_site / f"{name}.html").text, name
    for path in checkout_site.rglob("*.html"):
        page = Page(path)
        assert not page.tags & {"img", "@onclick"} and "b.md" not in page.links, path.name
    assert "<img" not in (checkout_site / "search/search_index.json").read_text("utf-8")


def test_no_space_comes_between_chinese_sentences(checkout_site):
    assert "。下图是" in Page(checkout_site / "index.html").text
    assert "甲。乙。" in (page := self_contained("甲。\n乙。\n\n```\n丙。\n丁\n```", "", "zh"))
    assert "丙。\n丁" in page


def test_slugs_are_safe_and_distinct_on_any_file_system():
    names = ["Pass", "PASS", "index", "../a b", "切图"]
    assert list(slugs(names).values()) == ["Pass", "PASS-2", "index-2", "a-b", "x"]


def test_one_page_holds_mermaid_only_if_it_has_a_diagram(tmp_path):
    own = tmp_path / "mermaid.js"
    own.write_text('window.mermaid = "</script>";')
    plain = self_contained("# 1. 概述\n\n| a |\n| - |\n| b |", "<b>", "zh", own)
    assert "window.mermaid" not in plain and "<title>&lt;b&gt;</title>" in plain
    assert '<h1 id="1-概述">' in plain and "<td>b</td>" in plain
    drawn = self_contained("```mermaid\nflowchart LR\n```", "t", "en", own)
    assert '<script>window.mermaid = "\\x3c/script>";</script>' in drawn
