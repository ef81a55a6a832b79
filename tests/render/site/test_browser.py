from passflow.knowledge import layout
from passflow.render.site.page import self_contained
from tests.helpers import commit, edit
from tests.render.site.browsing import PICTURES, drawn, watched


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
            ("state/index.html", ".state-map a"),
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
