"""What a reader meets on a page: in a browser, on a phone and on paper."""

import re
import subprocess
from itertools import combinations

import pypdfium2
import pytest

from passflow.render.site.page import self_contained
from tests.render.site.browsing import PHONE, PICTURES, drawn, opened, overlap

LOOP = "for (auto& op : function.Operations()) {"
SCENARIO = "scenarios/graph-partition.html"
# The words of a page that lie on two lines.
BROKEN_WORDS = """() => {
  const content = document.querySelector(".md-content, body > main");
  const walker = document.createTreeWalker(content, NodeFilter.SHOW_TEXT), broken = [];
  while (walker.nextNode()) {
    for (const word of walker.currentNode.data.matchAll(/\\w{4,}/g)) {
      const range = new Range();
      range.setStart(walker.currentNode, word.index);
      range.setEnd(walker.currentNode, word.index + word[0].length);
      if (range.getClientRects().length > 1) broken.push(word[0]);
    }
  }
  return broken;
}"""


def section(page, heading):
    """The text under a heading, folded or not."""
    return page.locator(heading).evaluate("""at => {
      let text = "";
      while ((at = at.nextElementSibling) && at.tagName !== "H2") text += at.textContent;
      return text;
    }""")


def test_what_a_move_breaks_is_near_the_top_and_as_what_if_says(browser, sample_site, cli):
    with opened(browser, sample_site, "passes/GraphPartition.html") as page:
        assert page.locator("h2").first.inner_text().startswith("What breaks if I move it")
        assert page.locator("#order").bounding_box()["y"] < 450
        assert "Safe in PVC2_OOO: " in section(page, "#order")
        verdicts = page.locator(".verdicts li > strong:first-child").all_inner_texts()
        assert verdicts[0] == "Breaks"
        assert verdicts == sorted(verdicts, key=["Breaks", "Risky", "No harm found"].index)
        text = page.locator(".verdicts").inner_text()
        moves = re.findall(r"(Breaks|Risky): moving it (before|after) (\w+)", text)
    assert len(moves) >= 2
    for verdict, side, anchor in moves:
        told = cli("what-if", "--sample", "--move", "GraphPartition", f"--{side}", anchor).out
        assert f"\n{verdict.lower()}: " in f"\n{told}"


def test_tallies_and_lists_of_experiments_agree(browser, sample_site, cli):
    groups = "#order ~ details:has(li)"
    with opened(browser, sample_site, "verification.html") as page:
        everything = dict(
            re.findall(r"(.+) \((\d+)\)", "\n".join(page.locator("h2").all_inner_texts()))
        )
        for outcome, count in everything.items():
            assert section(page, f"h2:has-text('{outcome} (')").count("→") >= int(count)
        drawn(page, (sample_site / "passes/GraphPartition.html").as_uri())
        said = int(re.search(r"its (\d+) dependencies", section(page, "#order"))[1])
        listed = {
            group.locator("summary").first.inner_text(): group.locator("li").count()
            for group in page.locator(groups).all()
            if re.search(r"\(\d+\)$", group.locator("summary").first.inner_text())
        }
    assert all(title.endswith(f"({n})") for title, n in listed.items())
    assert sum(listed.values()) == said and next(iter(listed)).startswith(("Wrong", "Fails"))
    told = " ".join(cli("verify", "--sample").out.split())
    assert f"fails {everything['Fails']}" in told


def test_the_rest_of_a_list_unfolds_with_its_citations(browser, sample_site):
    with opened(browser, sample_site, "passes/GraphPartition.html") as page:
        rest = page.locator("button.more:visible + .rest").first.element_handle()
        assert not rest.is_visible()
        page.locator("button.more:visible").first.click()
        assert re.search(r"\.(cpp|h):\d+", rest.inner_text()) and rest.is_visible()
        drawn(page, (sample_site / "state/field.html").as_uri())
        lines = page.locator("article li:has(> a[href*='passes/'])").all()
        assert len(lines) > 10
        for line in lines:
            text = line.text_content()
            assert len(re.findall(r":\d+\)", text)) >= line.locator("a").count(), text


def test_a_long_report_has_contents(browser, checkout_report):
    with opened(browser, checkout_report, viewport={"width": 1300, "height": 700}) as page:
        titles = page.locator("nav.contents > ul > li > a")
        assert titles.all_inner_texts() == page.locator("h2").all_inner_texts()
        titles.nth(9).click()
        assert 0 <= page.locator("h2").nth(9).bounding_box()["y"] + 1 < 700
        assert 0 <= titles.first.bounding_box()["y"] < 700  # still in sight


@pytest.mark.parametrize("viewport", [{"width": 1300, "height": 420}, PHONE | {"height": 420}])
def test_the_state_maps_names_stay_in_sight(browser, sample_site, viewport):
    with opened(browser, sample_site, "state/index.html", viewport=viewport) as page:
        scroller = page.locator(".scroller")
        scroller.evaluate("it => { it.scrollIntoView(false); it.scrollTo(9999, 9999) }")
        assert scroller.evaluate("it => it.scrollTop") > 0
        for name in (".state-map thead a", ".state-map tbody th a"):
            on_top = """it => {
              const box = it.getBoundingClientRect();
              return it.contains(document.elementFromPoint(box.right - 3, box.bottom - 3));
            }"""
            assert page.locator(name).last.evaluate(on_top), name


@pytest.mark.parametrize("viewport", [{"width": 1300, "height": 800}, PHONE])
def test_no_name_breaks_and_no_labels_overlap(browser, sample_site, checkout_report, viewport):
    places = [
        (sample_site, p) for p in (SCENARIO, "passes/GraphPartition.html", "state/field.html")
    ]
    for root, path in (*places, (checkout_report, "")):
        with opened(browser, root, path, viewport=viewport) as page:
            assert page.evaluate(BROKEN_WORDS) == [], path
            for picture in page.locator(PICTURES).all():
                labels = picture.locator(".nodeLabel, span.edgeLabel").evaluate_all(
                    "all => all.map(it => [it.textContent, it.getBoundingClientRect().toJSON()])"
                )
                assert [(a, b) for (a, x), (b, y) in combinations(labels, 2) if overlap(x, y)] == []


def test_labels_are_plain(browser, sample_site, checkout_site):
    with opened(browser, sample_site, "index.html") as page:
        assert page.locator(".tabbed-labels label").first.inner_text() == "DAV_3510 (950, A5)"
        rows = page.locator(".pipeline li li:visible").all_inner_texts()
        firsts = [rows[at - 1] for at, row in enumerate(rows) if row.startswith("00")]
        assert firsts and all(row.startswith("strategy ") for row in firsts)
        drawn(page, (sample_site / "passes/GlobalMemoryReuse.html").as_uri())
        lead = page.locator(".lead").inner_text()
        assert "previous: MixSubgraphSplit (on DAV_3510) or InsertSync (on DAV_" in lead
    with opened(browser, checkout_site, "findings.html") as page:
        headings = page.locator("h2").all_inner_texts()
        assert headings and all(re.search("[\u4e00-\u9fff]", text) for text in headings)
        assert page.locator("h2#missing-prerequisite").count() == 1


@pytest.mark.parametrize(("lang", "labels"), [("en", ["in Chinese"]), ("zh", [])])
def test_chinese_on_an_english_page_is_marked(browser, tmp_path, lang, labels):
    file = tmp_path / "page.html"
    file.write_text(
        self_contained("- Purpose: L1 上的 `x` 复用。(a.md)\n- plain", "", lang), "utf-8"
    )
    with opened(browser, file) as page:
        assert page.locator(".language").all_inner_texts() == labels
        if labels:
            assert page.locator("li").first.inner_text().startswith("Purpose:in Chinese L1")
            assert page.locator("li [lang=zh]").all_inner_texts() == ["上的", "复用。"]


def test_a_quotation_that_says_it_is_chinese_gets_no_second_mark(browser, tmp_path):
    file = tmp_path / "page.html"
    file.write_text(self_contained("- “复用” (in Chinese)", "", "en"), "utf-8")
    with opened(browser, file) as page:
        assert page.locator("li").first.inner_text().count("in Chinese") == 1


def test_on_a_phone_a_diagram_is_uncovered_and_back_only_closes_it(browser, sample_site):
    with opened(browser, sample_site, "index.html", viewport=PHONE) as page:
        drawn(page, address := (sample_site / SCENARIO).as_uri())
        for picture in page.locator(".picture").all():
            button, view = (picture.locator(part) for part in ("button", ".picture-view"))
            assert not overlap(button.bounding_box(), view.bounding_box())
        page.get_by_title("Enlarge").first.click()
        page.go_back()
        page.locator("dialog").wait_for(state="detached")
        assert page.url == address
        page.get_by_title("Enlarge").first.click()
        page.get_by_title("Close").click()
        page.wait_for_function("!history.state?.enlarged")
        page.go_back()
        assert page.url.endswith("index.html")


def test_on_a_phone_a_wide_table_says_that_it_scrolls(browser, sample_site, checkout_report):
    hinted = """all => all.map(it => [
      it.scrollWidth > it.clientWidth + 1, it.previousElementSibling.offsetHeight > 0])"""
    for root, path in ((sample_site, SCENARIO), (checkout_report, "")):
        with opened(browser, root, path, viewport=PHONE) as page:
            page.locator(".scroll-hint:visible").first.wait_for()
            tables = page.locator(".scroller:has(table):visible").evaluate_all(hinted)
            assert [True, True] in tables and all(wide == hint for wide, hint in tables)


def printed(page):
    """The characters that land on A4 paper, in no order."""
    characters = []
    for sheet in pypdfium2.PdfDocument(page.pdf(format="A4")):
        characters.append(sheet.get_textpage().get_text_bounded(0, 0, *sheet.get_size()))
    return re.sub(r"[^A-Za-z0-9]", "", "".join(characters))


def test_printed_tables_and_folded_lists_are_whole(browser, sample_site, checkout_report, tmp_path):
    cells = [f"AVeryLongNameOfSomeState{column}End" for column in range(7)]
    wide = f"|{'|'.join('abcdefg')}|\n{'|-' * 7}|\n|{'|'.join(cells)}|\n\n"
    folded = '<details><summary>a</summary>InBlock</details>\n\nb<span class="rest">InLine</span>'
    (file := tmp_path / "wide.html").write_text(self_contained(wide + folded, "", "en"), "utf-8")
    with opened(browser, file) as page:
        paper = printed(page)
        assert [word for word in (*cells, "InBlock", "InLine") if word not in paper] == []
        assert page.locator("details[open]").count() == 0
    for root, path in ((sample_site, SCENARIO), (checkout_report, "")):
        with opened(browser, root, path) as page:
            paper, ends = printed(page), page.locator("td:last-child").all_text_contents()
            words = [word for end in ends for word in re.findall("[A-Za-z0-9]{4,}", end)]
            assert len(words) > 30 and [word for word in words if word not in paper] == []


def test_citations_lead_to_their_lines_on_the_forge(browser, checkout_site, checkout_report):
    root = checkout_site.parent / "t"
    head = subprocess.check_output(["git", "-C", root, "rev-parse", "HEAD"], text=True).strip()
    form = rf"https://gitlab\.invalid/cann/pypto/-/blob/{head}/([^?]+)(?:\?plain=1)?#L(\d+)"
    for top, path in ((checkout_site, "passes/GraphPartition.html"), (checkout_report, "")):
        with opened(browser, top, path) as page:
            links = page.locator("a[href*='/blob/']:not(.timeline a)").evaluate_all(
                "all => all.map(a => [a.title || a.textContent, a.href])"
            )
        assert len(links) > 10
        for label, address in links:
            file, line = re.fullmatch(form, address).groups()
            assert f"{file}:{line}".endswith(label) or file.endswith(label)
            assert int(line) <= len((root / file).read_text("utf-8").splitlines())


def test_a_footnote_shows_its_text_and_leads_to_its_link(browser, tmp_path):
    text = 'a[^7] b[^x] c[^7]\n\n[^x]: `"><b>.h:2`\n[^7]: [`a.cpp:1`](https://forge.invalid/a#L1)\n'
    (file := tmp_path / "notes.html").write_text(self_contained(text, "", "en"), "utf-8")
    with opened(browser, file) as page:
        marks = page.locator("sup a").evaluate_all(
            "all => all.map(a => [a.textContent, a.title, a.getAttribute('href')])"
        )
        linked = ["[1]", "a.cpp:1", "https://forge.invalid/a#L1"]
        assert marks == [linked, ["[2]", '"><b>.h:2', "#fn2"], linked]
        assert page.locator("#fn2").inner_text().strip() == '"><b>.h:2'


def test_a_pass_page_tells_what_becomes_of_the_graph(browser, sample_site):
    with opened(browser, sample_site, "passes/GenerateMoveOp.html") as page:
        told = section(page, "#work")
        assert "Before" in told and "After" in told and "AssignMemoryType" in told
        assert "COPY_IN" in page.locator(PICTURES).first.text_content()


def test_a_mention_of_a_section_leads_to_it(browser, checkout_site, checkout_report):
    for root, path in ((checkout_report, ""), (checkout_site, SCENARIO)):
        with opened(browser, root, path) as page:
            content, mention = (
                page.locator(".md-content, body > main"),
                r"section (\d+)|第 (\d+) 节",
            )
            links = content.locator("a", has_text=re.compile(mention)).all()
            assert len(links) == len(re.findall(mention, content.text_content())) > 0
            number = re.search(r"\d+", links[0].inner_text())[0]
            links[0].click()
            target = page.locator(":target").evaluate("it => it.closest('h2').textContent")
            assert target.startswith(f"{number}. ")


def test_the_repairs_offered_for_one_pass_are_one_line(browser, cli, sample_copy, tmp_path):
    for name, old, new in (
        ("operation.h", "class Operation {", "class Operation { public: int a_ = -1; int b_ = -1;"),
        ("auto_cast.cpp", LOOP, f"{LOOP} op->a_ = 1;"),
        ("remove_redundant_op.cpp", LOOP, f"{LOOP} op->b_ = 2;"),
        (
            "codegen_preproc.cpp",
            "leaf->Operations()) {",
            "leaf->Operations()) { fuse = op->a_ > op->b_;",
        ),
    ):
        file = next(sample_copy.rglob(name))
        file.write_text(file.read_text("utf-8").replace(old, new, 1), "utf-8")
    site = tmp_path / "site"
    assert cli("site", "--repo", sample_copy, "--no-verify", "-o", site).status == 0
    with opened(browser, site, "findings.html") as page:
        lines = page.locator(".finding code", has_text="(PassName::").all_text_contents()
    lines = [line for line in lines if line.startswith("require(PassName::CODEGEN_PREPROC,")]
    assert len(lines) > 1 and len(set(lines)) == 1
    assert "AUTO_CAST" in lines[0] and "REMOVE_REDUNDANT_OP" in lines[0]


def test_the_labels_of_crossing_arrows_are_set_apart(browser, tmp_path):
    arrows = ["a0x", "b1y", "b2x", "a3y", "c4x", "y5d", "e6x", "y7f"]
    graph = "".join(
        f'{a}{"Pass" * 4} -.->|"state number {n}"| {b}{"Pass" * 4}\n' for a, n, b in arrows
    )
    text = f"```mermaid\nflowchart LR\n{graph}```"
    (file := tmp_path / "arrows.html").write_text(self_contained(text, "", "en"), "utf-8")
    with opened(browser, file) as page:
        boxes = [label.bounding_box() for label in page.locator("span.edgeLabel").all()]
    assert len(boxes) == 8 and not any(overlap(*pair) for pair in combinations(boxes, 2))


def test_no_page_sends_its_reader_to_a_terminal_or_abbreviates_chips(
    browser, sample_site, checkout_report
):
    cut = r"--all|DAV_\d+\+\d|and \d+ more"
    with opened(browser, checkout_report) as page:
        assert re.findall(cut, page.locator("main").text_content()) == []
    for path in sample_site.rglob("*.html"):
        assert re.findall(cut, re.sub("<[^>]*>", "", path.read_text("utf-8"))) == [], path.name
