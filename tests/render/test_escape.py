import html
import random
import re

import markdown
import pytest
from markdown_it import MarkdownIt

from passflow.render import escape
from passflow.render.formatter import Formatter, Links, Markdown, short_names
from passflow.render.markdown import table

AWKWARD = [
    "<script>alert(1)</script>",
    "<img src=x onerror=y> a < b",
    "[text](javascript:x) ![](y) [ref]",
    "*a* **b** _c_ __d__ ~~e~~ subgraphID_ x_",
    "`code` ``more`` \\",
    "a | b \\| c",
    "&amp; &#60; && &x",
    "# heading #",
    "> quote",
    "- item",
    "+ item",
    "1. item",
    "12) item",
    "---",
    "!!! note",
    "title {: onclick='x'}",
    "https://example.invalid www.example.invalid",
    "<!-- hidden -->",
    "$x$ 切图_合图_",
]
_random = random.Random(1)
SCRAMBLED = ["".join(_random.choices("ab1 _*`\\|<>&#;[]()!{}:~.-+=", k=9)) for _ in range(150)]
RENDERERS = {
    "commonmark": MarkdownIt("commonmark").enable(["table", "strikethrough"]).render,
    "python-markdown": markdown.Markdown(extensions=["tables", "attr_list", "admonition"]).convert,
}
PLACES = {"{}": {"p"}, "# {}": {"h1"}, "- {}": {"ul", "li"}}
TABLE = {"table", "thead", "tbody", "tr", "th", "td"}


def shown(page):
    return html.unescape(re.sub(r"<[^>]*>", "", page)).strip(), set(re.findall(r"<(\w+)", page))


@pytest.mark.parametrize("renderer", RENDERERS)
@pytest.mark.parametrize("escaped", [escape.markdown, escape.markdown_code])
def test_text_stays_text_in_markdown(renderer, escaped):
    for text in map(escape.line, AWKWARD + SCRAMBLED):
        for place, tags in PLACES.items():
            words, found = shown(RENDERERS[renderer](place.format(escaped(text))))
            assert (words, found - {"code"}) == (text, tags), place.format(escaped(text))
        words, found = shown(RENDERERS[renderer](str(table(f"x|y\nz|{escaped(text)}"))))
        assert (words.split(None, 3)[3], found - {"code"}) == (text, TABLE)


@pytest.mark.parametrize("text", ["pg_lower_bound", "a < b, c -> d", "R&D (x): 切图。"])
def test_harmless_text_is_left_readable(text):
    assert escape.markdown(text) == text.replace("&D", "&amp;D")


def test_a_line_cannot_steer_a_terminal():
    assert escape.line("a\x1b[2J\r\n\tb\u202e\udc80") == "a?[2J b??"


def test_mermaid_labels_hold_no_syntax():
    assert escape.mermaid('a"]; <b>%%`') == "a#34;#93;#59; #60;b#62;#37;#37;#96;"
    assert escape.mermaid("Op::id_ :::x") == "Op::id_ #58;#58;#58;x"
    assert escape.mermaid("direction LR") == "direction#32;LR"


@pytest.mark.parametrize(
    ("text", "clipped"),
    [
        ("short", "short"),
        ("merges two subgraphs", "merges two…"),
        ("合并两个相同的子图", "合并两个相同…"),
    ],
)
def test_clip_counts_columns_and_keeps_words_whole(text, clipped):
    assert escape.clip(text, 14) == clipped


def test_a_pen_escapes_values_once():
    fmt = Formatter("en")
    said = fmt.say("report.join.label", label="*a*", text=fmt.join([fmt.code("b_"), "<c>"]))
    assert isinstance(said, Markdown)
    assert said == "\\*a\\*: `b_`, &lt;c>"


def test_a_link_cannot_end_early():
    fmt = Formatter("en", links=Links(pass_=lambda name: f"passes/{name}.md"))
    assert fmt.name("A) |]") == "[A) &#124;\\]](passes/A%29%20%7C%5D.md)"


def test_short_names_are_unambiguous():
    files = ["a/x/pass.cpp", "a/legacy/pass.cpp", "b/legacy/pass.cpp", "a/other.h", "other.h"]
    assert short_names([*files, "c/own.h"]) == {
        "a/x/pass.cpp": "x/pass.cpp",
        "a/legacy/pass.cpp": "a/legacy/pass.cpp",
        "b/legacy/pass.cpp": "b/legacy/pass.cpp",
        "a/other.h": "a/other.h",
        "other.h": "other.h",
        "c/own.h": "own.h",
    }
