"""One HTML file that needs nothing else: styles, scripts and mermaid are inside it."""

import base64
import hashlib
import html
import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from passflow.model import Lang, message
from passflow.render.site.assets import mermaid_script, skeleton_file, words_script
from passflow.wording import word

_ENDS_A_SCRIPT = re.compile(r"<(?=!--|/?script)", re.IGNORECASE)
_AFTER_A_CHINESE_STOP = re.compile(r"(<pre.*?</pre>)|(?<=[。：])\n", re.DOTALL)
_FEWEST_SECTIONS = 4
"""A page with fewer needs no contents."""


class _Heading(NamedTuple):
    tag: str
    id: str
    text: str


def self_contained(markdown_text: str, title: str, lang: Lang, mermaid: Path | None = None) -> str:
    """A Markdown report as a page. `mermaid` names another copy of that script."""
    parser = MarkdownIt("commonmark").enable("table").use(footnote_plugin, inline=False)
    tokens = parser.parse(markdown_text)
    notes = _footnotes(tokens)

    def cite(_: object, inline: Sequence[Token], at: int, *__: object) -> str:
        number = inline[at].meta["id"] + 1
        text, address = notes[number - 1]
        target, tip = html.escape(address or f"#fn{number}"), html.escape(text)
        return f'<sup><a href="{target}" title="{tip}">[{number}]</a></sup>'

    parser.add_render_rule("footnote_ref", cite)
    parser.add_render_rule("footnote_anchor", lambda *_: "")
    contents = _contents(_give_headings_ids(tokens), lang)
    body = closed_up(parser.renderer.render(tokens, parser.options, {}))
    scripts = [
        words_script(lang, "site"),
        *map(skeleton_file, ("assets/base.js", "assets/reading.js")),
    ]
    if any(token.type == "fence" and token.info == "mermaid" for token in tokens):
        scripts += [mermaid_script(mermaid), skeleton_file("assets/diagrams.js")]
    body = body.replace("</h1>", f"</h1>{contents}", 1)
    styles = ("page.css", "assets/reading.css", "assets/diagrams.css")
    return offline_page(title, lang, f"<main>\n{body}</main>", styles, scripts)


def offline_page(
    title: str, lang: Lang, body: str, styles: Sequence[str], scripts: Sequence[str]
) -> str:
    """`body` is HTML, `styles` are files of the skeleton, and `scripts` are source text."""
    # In source text these can only stand in strings, patterns and comments.
    scripts = [_ENDS_A_SCRIPT.sub(r"\\x3c", _as_printed(source)) for source in scripts]
    # Whatever the text holds, the browser then runs our scripts alone and requests nothing.
    allowed = " ".join(map(_script_hash, scripts))
    policy = f"default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src {allowed}"
    lines = [
        "<!doctype html>",
        f'<html lang="{lang}">',
        '<meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{html.escape(title)}</title>",
        '<link rel="icon" href="data:,">',
        f"<style>\n{''.join(map(skeleton_file, styles))}</style>",
        f"<body>\n{body}",
        *(f"<script>{script}</script>" for script in scripts),
        "</body>\n</html>\n",
    ]
    return "\n".join(lines)


def closed_up(markup: str) -> str:
    """A browser shows a line break as a space, which Chinese does not have between sentences."""
    return _AFTER_A_CHINESE_STOP.sub(r"\1", markup)


def heading_id(text: str) -> str:
    """The anchor that a forge would give a heading, so that a report's own links work."""
    return re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-")


def _footnotes(tokens: Sequence[Token]) -> list[tuple[str, str]]:
    """The text of each, and its address if it is one link: its mark then leads straight there."""
    notes = []
    for at, token in enumerate(tokens):
        if token.type == "footnote_open":
            parts = (tokens[at + 2].children or []) if at + 2 < len(tokens) else []
            links = [str(part.attrs["href"]) for part in parts if part.type == "link_open"]
            notes.append(("".join(p.content for p in parts), links[0] if len(links) == 1 else ""))
    return notes


def _give_headings_ids(tokens: list[Token]) -> list[_Heading]:
    headings, seen = [], dict[str, int]()
    for opening, content in pairwise(tokens):
        if opening.type == "heading_open":
            text = "".join(c.content for c in content.children or () if c.type != "html_inline")
            slug = heading_id(text)
            headings.append(
                _Heading(opening.tag, f"{slug}-{seen[slug]}" if slug in seen else slug, text)
            )
            opening.attrSet("id", headings[-1].id)
            seen[slug] = seen.get(slug, 0) + 1
    return headings


def _contents(headings: Sequence[_Heading], lang: Lang) -> str:
    sections: list[list[str]] = []
    for heading in headings:
        link = f'<a href="#{heading.id}">{html.escape(heading.text)}</a>'
        if heading.tag == "h2":
            sections.append([link])
        elif heading.tag == "h3" and sections:
            sections[-1].append(f"<li>{link}</li>")
    if len(sections) < _FEWEST_SECTIONS:
        return ""
    items = "".join(f"<li>{link}<ul>{''.join(parts)}</ul></li>" for link, *parts in sections)
    title = word(message("site.site.contents"), lang)
    return f'\n<nav class="contents" aria-label="{title}"><b>{title}</b><ul>{items}</ul></nav>'


def _as_printed(source: str) -> str:
    """Control characters do not survive printing, and a changed script would fail its hash."""
    return re.sub("[\x00-\x08\x0b-\x1f\x7f-\x9f]", lambda c: f"\\x{ord(c[0]):02x}", source)


def _script_hash(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"
