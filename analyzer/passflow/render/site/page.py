"""One HTML file that needs nothing else: styles, scripts and mermaid are inside it."""

import base64
import hashlib
import html
import re
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from passflow.model import Lang
from passflow.render.site.assets import mermaid_script, skeleton_file

_ENDS_A_SCRIPT = re.compile(r"<(?=!--|/?script)", re.IGNORECASE)
_AFTER_A_CHINESE_STOP = re.compile(r"(<pre.*?</pre>)|(?<=[。：])\n", re.DOTALL)


def self_contained(markdown_text: str, title: str, lang: Lang, mermaid: Path | None = None) -> str:
    """A Markdown report as a page. `mermaid` names another copy of that script."""
    parser = MarkdownIt("commonmark").enable("table")
    tokens = parser.parse(markdown_text)
    _give_headings_ids(tokens)
    scripts = []
    if any(token.type == "fence" and token.info == "mermaid" for token in tokens):
        sources = (mermaid_script(mermaid), skeleton_file("assets/diagrams.js"))
        # In source text these can only stand in strings, patterns and comments.
        scripts = [_ENDS_A_SCRIPT.sub(r"\\x3c", _as_printed(source)) for source in sources]
    # Whatever the text holds, the browser then runs our scripts alone and requests nothing.
    allowed = " ".join(map(_script_hash, scripts)) or "'none'"
    policy = f"default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src {allowed}"
    lines = [
        "<!doctype html>",
        f'<html lang="{lang}">',
        '<meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{html.escape(title)}</title>",
        '<link rel="icon" href="data:,">',
        f"<style>\n{skeleton_file('page.css')}{skeleton_file('assets/diagrams.css')}</style>",
        f"<body>\n<main>\n{closed_up(parser.renderer.render(tokens, parser.options, {}))}</main>",
        *(f"<script>{script}</script>" for script in scripts),
        "</body>\n</html>\n",
    ]
    return "\n".join(lines)


def closed_up(markup: str) -> str:
    """A browser shows a line break as a space, which Chinese does not have between sentences."""
    return _AFTER_A_CHINESE_STOP.sub(r"\1", markup)


def _give_headings_ids(tokens: list[Token]) -> None:
    """The anchors that a forge would give them, so that the report's own links work."""
    seen: dict[str, int] = {}
    for opening, content in pairwise(tokens):
        if opening.type == "heading_open":
            text = "".join(c.content for c in content.children or () if c.type != "html_inline")
            slug = re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-")
            opening.attrSet("id", f"{slug}-{seen[slug]}" if slug in seen else slug)
            seen[slug] = seen.get(slug, 0) + 1


def _as_printed(source: str) -> str:
    """Control characters do not survive printing, and a changed script would fail its hash."""
    return re.sub("[\x00-\x08\x0b-\x1f\x7f-\x9f]", lambda c: f"\\x{ord(c[0]):02x}", source)


def _script_hash(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"
