from passflow.model import Place, joined, message
from passflow.render.formatter import Formatter
from passflow.report.facts import Ranked

A, B = Place("src/a.cpp", 3), Place("src/b.cpp", 9)


def test_a_place_in_a_message_becomes_a_citation_and_the_rest_stays_text():
    said = message("common.list.more", items=joined(["<b>*x*", A]), n=2)
    assert Formatter("en", said).text(said) == r"&lt;b>\*x\*, `a.cpp:3` and 2 more"


def test_a_place_keeps_its_footnote():
    fmt = Formatter("en", footnotes=True)
    assert [fmt.cited("x", A), fmt.cited("y", B, A, None)] == ["x[^1]", "y[^2][^1]"]
    assert fmt.footnotes() == "[^1]: `src/a.cpp:3`\n[^2]: `src/b.cpp:9`"


def test_a_cut_list_names_the_flag_unless_it_can_unfold():
    fmt, cut, kept = Formatter("en"), Ranked.of("xyz", 1), Ranked.of("xyz", 1, keep=True)
    assert fmt.some(cut, str) == "x and 2 more"
    assert fmt.some(kept, str) == 'x<span class="rest" data-n="2">, y, z</span>'
    assert fmt.listing(cut, str) == "- x\n\n*2 more with `--all`.*"
    assert "<summary>2 more</summary>\n\n- y\n- z\n" in fmt.listing(kept, str)
