import threading
from contextlib import contextmanager
from urllib.parse import unquote

import pytest

from passflow.knowledge import layout
from passflow.render.site.page import self_contained
from passflow.render.site.server import listen
from tests.helpers import commit, edit

SOURCES = "pre.diagram, code.language-mermaid"
PICTURES = ".picture-view > svg:not(.state-map)"


@contextmanager
def watched(browser, home, **options):
    """A page on which an error, or a request for anything outside `home`, fails the test."""
    page, trouble = browser.new_page(**options), []

    def route(request):
        if request.request.url.startswith((home, "blob:")):
            request.continue_()
        else:
            trouble.append(f"outside request: {request.request.url}")
            request.abort()

    page.route("**/*", route)
    page.on("console", lambda said: said.type == "error" and trouble.append(said.text))
    page.on("pageerror", lambda error: trouble.append(str(error)))
    try:
        yield page
    finally:
        page.close()
        assert trouble == []


@contextmanager
def served(folder):
    with listen(folder, 0) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
            thread.join()


def drawn(page, url):
    """Open a page, and count its diagrams once they are all drawn."""
    page.goto(url)
    page.locator(SOURCES).first.wait_for(state="detached")
    return page.locator(PICTURES).count()


def search(page, url, query):
    """The addresses of the first results."""
    page.goto(url)
    page.locator(".md-search__input").click()
    page.keyboard.insert_text(query)
    page.keyboard.press("End")  # the theme searches when a key is released
    results = page.locator(".md-search-result__item > a")
    results.first.wait_for()
    return " ".join(results.evaluate_all("links => links.slice(0, 3).map(link => link.href)"))


def test_every_diagram_is_drawn_from_files_and_every_page_fits_a_phone(browser, sample_site):
    total = 0
    with watched(browser, sample_site.as_uri(), viewport={"width": 390, "height": 800}) as page:
        for path in sorted(sample_site.rglob("*.html")):
            expected = path.read_text("utf-8").count('<pre class="diagram">')
            assert drawn(page, path.as_uri()) == expected, path.name
            assert page.evaluate("document.documentElement.scrollWidth") <= 390, path.name
            total += expected
    assert total > 20


def test_a_pass_in_a_picture_leads_to_its_page(browser, sample_site):
    with watched(browser, sample_site.as_uri()) as page:
        for start, link in (
            ("index.html", ".pipeline a:visible"),
            ("strategies/PVC2_OOO.html", "svg a"),
            ("state/index.html", "svg a"),
        ):
            drawn(page, (sample_site / start).as_uri())
            page.locator(link, has_text="NBufferMerge").click()
            page.wait_for_url("**/passes/NBufferMerge.html")


def test_each_architecture_has_its_tab(browser, sample_site):
    with watched(browser, sample_site.as_uri()) as page:
        page.goto((sample_site / "index.html").as_uri())
        assert "15 MixSubgraphSplit" in page.locator(".pipeline").inner_text()
        page.locator("label", has_text="DAV_2201").click()
        assert "15 GlobalMemoryReuse" in page.locator(".pipeline").inner_text()


def test_a_diagram_is_enlarged_and_follows_the_theme(browser, checkout_site):
    with watched(browser, checkout_site.as_uri(), viewport={"width": 600, "height": 800}) as page:
        drawn(page, (checkout_site / "strategies/PVC2_OOO.html").as_uri())
        picture = page.locator(PICTURES)
        width, light = picture.bounding_box()["width"], picture.get_attribute("id")
        page.get_by_title("放大查看").click()
        page.get_by_title("放大", exact=True).click()
        assert page.locator("dialog .picture-view > svg").bounding_box()["width"] > width
        page.keyboard.press("Escape")
        page.get_by_title("深色").click()
        page.locator(f".picture svg:not(#{light})").wait_for()


@pytest.mark.parametrize("site", ["sample_site", "checkout_site"])
def test_search_in_both_languages(browser, site, request):
    with served(request.getfixturevalue(site)) as home, watched(browser, home) as page:
        for query in ("partition", "GraphPartition", "切图"):
            assert "passes/GraphPartition.html" in search(page, home, query), query
        assert "h=切+图" in unquote(search(page, home, "切图"))  # the last character counts too
        assert "state/options.html" in search(page, home, "sgPgLowerBound")


def test_search_without_a_server(browser, sample_site):
    with watched(browser, sample_site.as_uri()) as page:
        start = (sample_site / "passes/AutoCast.html").as_uri()
        assert "passes/GraphPartition.html" in search(page, start, "切图")


def test_a_report_is_one_page_that_draws_its_own_diagrams(browser, cli, tmp_path):
    file = tmp_path / "report.html"
    assert cli("analyze", "切图", "--sample", "--format", "html", "-o", file).status == 0
    with watched(browser, file.as_uri()) as page:
        assert drawn(page, file.as_uri()) == file.read_text("utf-8").count('"language-mermaid"') > 1


def test_the_diagrams_of_a_diff_are_drawn(browser, cli, sample_copy, tmp_path):
    commit(sample_copy)
    file = tmp_path / "diff.html"
    for path, old, new, label in (
        (
            layout.PASS_DEPENDENCY,
            "{PassName::OOO_SCHEDULE}",
            "{PassName::ADD_ALLOC}",
            "prerequisite",
        ),
        (layout.PASS_MANAGER, "        PassName::ADD_ALLOC,\n", "", "removed"),
    ):
        edit(sample_copy, path, old, new)
        text = cli("diff", "HEAD", "--repo", sample_copy, "--format", "markdown").out
        file.write_text(self_contained(text, "diff", "en"), "utf-8")
        with watched(browser, file.as_uri()) as page:
            assert drawn(page, file.as_uri()) == 1
            assert label in page.locator(PICTURES).text_content()
