"""From pages of Markdown to an MkDocs project, and from that to HTML."""

import html
import logging
import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml  # type: ignore[import-untyped, unused-ignore]

from passflow.errors import PassflowError, system_reason
from passflow.model import Fact, Lang, message
from passflow.progress import Progress, silent
from passflow.render.site.assets import skeleton_file
from passflow.render.site.page import closed_up, heading_id
from passflow.render.wording import word

Navigation = Sequence[tuple[str, "str | Navigation"]]
"""Titles, each with a page's path or a section's entries. An empty title marks an index."""

# These name an absolute address, which we do not know, or the day of the build.
_UNWANTED = ("404.html", "sitemap.xml", "sitemap.xml.gz")


class Pages(Fact, frozen=True):
    name: str
    lang: Lang
    navigation: Navigation
    markdown: dict[str, str]


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Where a site is built before it is moved in."""
    try:
        with tempfile.TemporaryDirectory() as scratch:
            yield Path(scratch)
    except OSError as error:
        reason = system_reason(error)
        raise PassflowError(message("site.error.scratch", reason=reason)) from error


def write_project(folder: Path, pages: Pages, assets: dict[str, str]) -> None:
    """Write mkdocs.yml and docs/ into an empty folder."""
    files = {f"docs/{path}": text for path, text in (pages.markdown | assets).items()}
    for path, text in (files | {"mkdocs.yml": _configuration(pages)}).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(text.encode(errors="backslashreplace"))


def build_html(project: Path, target: Path, progress: Progress = silent) -> None:
    """Build `project` into `target`, which MkDocs empties first: it must be a folder of ours."""
    os.environ["NO_MKDOCS_2_WARNING"] = "1"  # the theme's banner

    from mkdocs.commands.build import build
    from mkdocs.config import load_config
    from mkdocs.exceptions import MkDocsException

    total, done = 2 * len(list(project.rglob("*.md"))), 0

    def count(content: str, **_: object) -> str:
        nonlocal done
        done += 1
        progress(message("site.progress.html"), done, total)
        return content

    logging.getLogger("mkdocs").setLevel(logging.WARNING)
    try:
        config = load_config(str(project / "mkdocs.yml"), site_dir=str(target))
        config.mdx_configs["toc"]["slugify"] = lambda text, _: heading_id(text)
        config.plugins.events["page_content"].append(lambda html, **_: closed_up(count(html)))
        config.plugins.events["post_page"].append(count)
        config.plugins.on_startup(command="build", dirty=False)
        build(config)
    except MkDocsException as error:
        raise PassflowError(message("site.error.mkdocs", reason=str(error))) from error
    for name in _UNWANTED:
        (target / name).unlink(missing_ok=True)
    _search_without_server(target)


def _configuration(pages: Pages) -> str:
    config = yaml.safe_load(skeleton_file("mkdocs.yml"))
    config["site_name"] = _title(pages.name)
    config["nav"] = _nav(pages.navigation)
    config["theme"]["language"] = pages.lang
    for palette in config["theme"]["palette"]:
        toggle = palette["toggle"]
        toggle["name"] = word(message(f"site.theme.{toggle['name']}"), pages.lang)
    return str(yaml.safe_dump(config, allow_unicode=True, sort_keys=False, width=200))


def _nav(entries: Navigation) -> list[Any]:
    return [
        {_title(title): to if isinstance(to, str) else _nav(to)} if title else to
        for title, to in entries
    ]


def _title(text: str) -> str:
    """The theme writes a title as it is, but unescapes it for <title>: no escape suits both."""
    return html.escape(text.replace("<", "‹").replace(">", "›"))


def _search_without_server(site: Path) -> None:
    """From file://, the theme loads its index as a script."""
    index = (site / "search/search_index.json").read_text("utf-8")
    (site / "search/search_index.js").write_text(f"var __index = {index};\n", "utf-8")
