"""From pages of Markdown to an MkDocs project."""

import html
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml  # type: ignore[import-untyped, unused-ignore]

from passflow.errors import PassflowError, system_reason
from passflow.model import Fact, Lang, message
from passflow.render.site.assets import skeleton_file
from passflow.wording import word

Navigation = Sequence[tuple[str, "str | Navigation"]]
"""Titles, each with a page's path or a section's entries. An empty title marks an index."""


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
