"""Reports as Markdown that GitHub, MkDocs and a terminal show alike.

Templates get the formatter as `fmt` and its phrases as `say`. Whatever they print is escaped unless
the formatter made it. They join with `fmt.join`: jinja's `join` and `~` would escape for HTML.
"""

import re
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Any

import jinja2

from passflow.render import diagrams, escape, overview, sections, summary
from passflow.render.description import description
from passflow.render.formatter import Links, Markdown, aligned
from passflow.render.phrases import Phrases
from passflow.render.pictures import picture
from passflow.report.contents import Report
from passflow.resources import data_folder

_LONGEST_TITLE = 100


def render_report(report: Report, links: Links | None = None, unfolds: bool = False) -> str:
    named = (report.files, report.caveats)  # elsewhere a file has its full path, in a footnote
    fmt = Phrases(
        report.lang, named, links, everything=report.everything, footnotes=True, unfolds=unfolds
    )
    return render("report.md.j2", fmt, report=report, title=report_title(report))


def report_title(report: Report) -> str:
    """As plain text."""
    question = escape.clip(report.question, _LONGEST_TITLE)
    return str(Phrases(report.lang, plain=True).say("report.title.report", question=question))


def render(template: str, fmt: Phrases, **values: object) -> str:
    """A template of `report_templates/`. It imports macros `with context`."""
    text = environment().get_template(template).render(fmt=fmt, say=fmt.say, **values)
    return re.sub(r"\n{3,}", "\n\n", text).strip("\n") + "\n"


@cache
def environment() -> jinja2.Environment:
    env = jinja2.Environment(
        loader=jinja2.FileSystemLoader(data_folder("report_templates")),
        autoescape=True,
        finalize=Markdown.escape,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        optimized=False,  # folding constants takes longer than it saves
    )
    env.filters |= {"table": table, "mermaid": diagrams.fenced, "bullets": bullets, "each": _each}
    env.globals |= {
        "description": description,
        "diagrams": diagrams,
        "overview": overview,
        "picture": picture,
        "sections": sections,
        "summary": summary,
        "worded": partial,
    }
    return env


def table(rows: str) -> Markdown:
    """Lines of cells between `|`, the first the head, as a table that lines up in a terminal."""
    cells = [[cell.strip() for cell in row.split("|")] for row in str(rows).splitlines() if row]
    return aligned(cells) + Markdown("\n")


def bullets(items: Iterable[object]) -> Markdown:
    return Markdown("\n".join(f"- {Markdown.escape(item)}" for item in items))


def _each(items: Iterable[Any], phrase: Callable[[Any], object]) -> list[object]:
    return [phrase(item) for item in items]
