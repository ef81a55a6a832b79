"""From pages of Markdown to an MkDocs project, and from that to HTML."""

import html
import json
import logging
import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml  # type: ignore[import-untyped, unused-ignore]

from passflow.errors import PassflowError
from passflow.model import Fact, Lang
from passflow.progress import Progress, silent
from passflow.render.site.assets import skeleton_file
from passflow.render.site.page import closed_up

Navigation = Sequence[tuple[str, "str | Navigation"]]
"""Titles, each with a page's path or a section's entries. An empty title marks an index."""

# These name an absolute address, which we do not know, or the day of the build.
_UNWANTED = ("404.html", "sitemap.xml", "sitemap.xml.gz")
_TOGGLES_ZH = ("深色", "浅色")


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
        raise PassflowError(
            f"cannot build the site in the temporary folder: {error.strerror or error}. "
            "Make room there, or name another with TMPDIR."
        ) from error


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
        progress("Building the pages", done, total)
        return content

    logging.getLogger("mkdocs").setLevel(logging.WARNING)
    try:
        config = load_config(str(project / "mkdocs.yml"), site_dir=str(target))
        config.plugins.events["page_content"].append(lambda html, **_: closed_up(count(html)))
        config.plugins.events["post_page"].append(count)
        config.plugins.on_startup(command="build", dirty=False)
        build(config)
    except MkDocsException as error:
        raise PassflowError(f"MkDocs could not build the site: {error}") from error
    for name in _UNWANTED:
        (target / name).unlink(missing_ok=True)
    _search_without_server(target)


def _configuration(pages: Pages) -> str:
    config = yaml.safe_load(skeleton_file("mkdocs.yml"))
    config["site_name"] = _title(pages.name)
    config["nav"] = _nav(pages.navigation)
    config["theme"]["language"] = pages.lang
    if pages.lang == "zh":
        for palette, name in zip(config["theme"]["palette"], _TOGGLES_ZH, strict=True):
            palette["toggle"]["name"] = name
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
    """From file://, the theme loads its index as a script. See assets/search.js."""
    index = (site / "search/search_index.json").read_text("utf-8")
    workers = sorted(site.glob("assets/javascripts/workers/search*.js"))
    worker = json.dumps(workers[0].read_text("utf-8") if workers else "")
    script = f"var __index = {index};\nvar searchWorkerSource = {worker};\n"
    (site / "search/search_index.js").write_text(script, "utf-8")
