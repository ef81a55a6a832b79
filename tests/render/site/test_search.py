import re

import pytest

from tests.render.site.browsing import opened, served, watched

RESULTS = ".md-search-result__item > a:first-child"


def answered(page, act):
    """The pages that are found, best first, once the search has answered to `act`."""
    page.locator(".md-search__input").click()
    said = page.locator(".md-search-result__meta")
    if page.locator(".md-search__input").input_value():
        page.locator(".md-search__input").fill("")
    said.filter(has_text=re.compile("Type to start|键入以开始")).wait_for()
    act()
    said.filter(has_text=re.compile("matching doc|符合条件")).wait_for()
    return page.locator(RESULTS).evaluate_all("all => all.map(a => a.pathname.split('/').at(-1))")


def search(page, query):
    return answered(page, lambda: page.keyboard.insert_text(query))


def test_every_pass_comes_first_for_its_name_in_lower_case(browser, sample_site, sample_model):
    with opened(browser, sample_site, "index.html") as page:
        for name in sample_model.passes:
            assert search(page, name.lower())[0] == f"{name}.html"


@pytest.mark.parametrize("site", ["sample_site", "checkout_site"])
def test_parts_of_names_and_both_languages(browser, site, request):
    with served(request.getfixturevalue(site)) as home, watched(browser, home) as page:
        page.goto(home)
        for query, first in {
            "buffermer": "NBufferMerge",
            "partition": "GraphPartition",
            "GRAPH_PARTITION": "GraphPartition",
            "insert sync": "InsertSync",
            "ｉｎｓｅｒｔｓｙｎｃ": "InsertSync",
            "乱序调度": "OoOSchedule",
            "pg_lower_bound": "options",
        }.items():
            assert search(page, query)[0] == f"{first}.html", query
        assert "GraphPartition.html" in search(page, "切图")[:3]
        assert "options.html" in search(page, "sgPgLowerBound")[:3]
        for query in ("苹果香蕉", "图果", "artition", "([*\\"):
            assert search(page, query) == [], query


def test_a_dump_index_finds_its_pass_on_each_architecture(browser, sample_site):
    with opened(browser, sample_site, "passes/AutoCast.html") as page:
        for query in ("Pass_15", "pass 15", "Pass_015"):
            found = search(page, query)
            assert set(found[:2]) == {"MixSubgraphSplit.html", "GlobalMemoryReuse.html"}
        tags = page.locator(".md-search-result .md-tag").all_inner_texts()
        assert "Pass_15_MixSubgraphSplit · DAV_3510" in tags and len(tags) == 2
        assert "MixSubgraphSplit.html" not in search(page, "Pass_1")[:2]


def test_an_input_method_searches_when_it_commits(browser, sample_site):
    with opened(browser, sample_site, "index.html") as page:
        session = page.context.new_cdp_session(page)

        def compose():
            spelt = {"text": "luan'xu", "selectionStart": 7, "selectionEnd": 7}
            session.send("Input.imeSetComposition", spelt)
            session.send("Input.insertText", {"text": "乱序调度"})

        assert answered(page, compose)[0] == "OoOSchedule.html"


def test_text_in_results_stays_text(browser, checkout_site):
    with opened(browser, checkout_site, "index.html") as page:
        assert "history.html" in search(page, "<img src=x>")
        assert "<img src=x>" in page.locator(".md-search-result").text_content()
        assert page.locator(".md-search-result img").count() == 0
