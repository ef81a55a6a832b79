"""From an MkDocs project to HTML."""

import json
import logging
import os
import shutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from markdown import Extension, Markdown  # type: ignore[import-untyped, unused-ignore]

from passflow.errors import PassflowError
from passflow.model import message
from passflow.progress import Progress, silent
from passflow.render.site.page import closed_up, heading_id
from passflow.render.site.shares import in_shares
from passflow.source.workers import in_worker

_INDEX = "search/search_index.json"
# These name an absolute address, which we do not know, or the day of the build.
_UNWANTED = ("404.html", "sitemap.xml", "sitemap.xml.gz")


class _PlainLinks(Extension):  # type: ignore[misc, unused-ignore]
    """Markdown matches all of a paragraph's brackets anew for each link, in case they nest.

    Ours never do, and an unfolded list has hundreds of links.
    """

    def extendMarkdown(self, md: Markdown) -> None:
        def label(text: str, start: int) -> tuple[str, int, bool]:
            end = text.find("]", start)
            return text[start:end], end + 1, end >= 0

        md.inlinePatterns.deregister("reference")
        md.inlinePatterns["link"].getText = label


def build_html(project: Path, target: Path, progress: Progress = silent) -> None:
    """Build `project` into `target`, a new folder. Each core builds some pages beside it."""
    os.environ["NO_MKDOCS_2_WARNING"] = "1"  # the theme's banner
    import mkdocs.commands.build  # noqa: F401 (once, for all the workers)

    docs = project / "docs"
    largest_first = sorted(docs.rglob("*.md"), key=lambda path: (-path.stat().st_size, path))
    pages = [path.relative_to(docs).as_posix() for path in largest_first]
    entries = []
    for folder in in_shares(partial(_build_share, project, target, pages[0], progress), pages, str):
        index = json.loads(Path(folder, _INDEX).read_text("utf-8"))
        entries += index["docs"]
        shutil.copytree(folder, target, copy_function=os.replace, dirs_exist_ok=True)
    for name in _UNWANTED:
        (target / name).unlink(missing_ok=True)
    index["docs"] = sorted(entries, key=lambda entry: entry["location"].partition("#")[0])
    text = json.dumps(index, ensure_ascii=False, separators=(",", ":"))
    (target / _INDEX).write_text(text, "utf-8")
    # From file://, the theme loads its index as a script.
    (target / _INDEX).with_suffix(".js").write_text(f"var __index = {text};\n", "utf-8")


def _build_share(
    project: Path, target: Path, first: str, progress: Progress, pages: Sequence[str]
) -> str:
    """The folder of these pages. The share with the `first` page has the other files too."""
    from mkdocs.commands.build import build
    from mkdocs.config import load_config
    from mkdocs.exceptions import MkDocsException

    folder = target.with_name(f"{target.name}-{pages[0].replace('/', '-')}")
    done = 0

    def choose(files: Any, **_: object) -> None:
        # A "dirty" build knows the whole navigation, but skips the files that are not modified.
        for file in files:
            is_ours = file.src_uri in pages if file.is_documentation_page() else first in pages
            file.is_modified = partial(bool, is_ours)

    def count(content: str, **_: object) -> str:
        nonlocal done
        done += 1
        if not in_worker():
            progress(message("site.progress.html"), done, 2 * len(pages))
        return content

    logging.getLogger("mkdocs").setLevel(logging.WARNING)
    logging.getLogger("mkdocs.commands.build").setLevel(logging.ERROR)  # it warns of being dirty
    try:
        config = load_config(str(project / "mkdocs.yml"), site_dir=str(folder))
        config.markdown_extensions.append(_PlainLinks())  # type: ignore[arg-type, unused-ignore]
        config.mdx_configs["toc"]["slugify"] = lambda text, _: heading_id(text)
        config.plugins.events["files"].append(choose)
        config.plugins.events["page_content"].append(lambda html, **_: closed_up(count(html)))
        config.plugins.events["post_page"].append(count)
        config.plugins.on_startup(command="build", dirty=False)
        build(config, dirty=True)
    except MkDocsException as error:
        raise PassflowError(message("site.error.mkdocs", reason=str(error))) from error
    return str(folder)
