"""The pass-by-state map as a table: time runs to the right, and each row is one state."""

from collections.abc import Iterator, Sequence
from html import escape as html
from itertools import groupby
from typing import get_args

from markupsafe import Markup

from passflow.model import Stage
from passflow.render import escape
from passflow.render.formatter import Formatter, Markdown
from passflow.report.site_states import CellMark, MapRow


def state_map(rows: Sequence[MapRow], passes: dict[str, Stage | None], fmt: Formatter) -> Markup:
    stages = [(stage or "unknown", len(list(same))) for stage, same in groupby(passes.values())]
    names = (_linked(_text(name), fmt.links.pass_(name)) for name in passes)
    lines = [
        '<div data-search-exclude><table class="state-map">',
        "<col>" + "".join(f'<col class="{stage}" span="{n}">' for stage, n in stages),
        "<thead><tr><th></th>",
        *(f'<th class="{s}" colspan="{n}">{fmt.say(f"report.stage.{s}")}</th>' for s, n in stages),
        "</tr><tr><th></th>",
        *(f'<th scope="col"><span>{name}</span></th>' for name in names),
        "</tr></thead><tbody>",
        *(f"<tr>{''.join(_cells(row, list(passes), fmt))}</tr>" for row in rows),
        "</tbody></table></div>",
    ]
    return Markdown("\n".join(lines))


def legend(fmt: Formatter) -> Markup:
    keys = (
        f'<span><i class="{m}"></i>{fmt.say(f"site.map.{m}")}</span>' for m in get_args(CellMark)
    )
    return Markdown(f'<p class="map-legend">{" ".join(keys)}</p>')


def _cells(row: MapRow, passes: list[str], fmt: Formatter) -> Iterator[str]:
    owner, colons, member = row.state.removeprefix("Opcode::").rpartition("::")
    label = f"<small>{_text(owner + colons)}</small>{_text(member)}"
    yield f'<th scope="row">{_linked(label, fmt.links.state(row.state))}</th>'
    begin = next((n for n, marks in row.marks.items() if "first" in marks), next(iter(row.marks)))
    live = passes[passes.index(begin) : passes.index(list(row.marks)[-1]) + 1]
    for name in passes:
        marks = row.marks.get(name, ())
        doing = fmt.join(fmt.say(f"site.map.{mark}") for mark in marks)
        tip = f' title="{_text(f"{name} · {row.state} · {doing}")}"' if marks else ""
        line = ' class="live"' if name in live else ""
        shapes = "".join(f'<i class="{mark}"></i>' for mark in marks)
        yield f"<td{line}{tip}>{shapes}</td>"


def _text(text: str) -> str:
    return html(escape.line(text))


def _linked(label: str, page: str | None) -> str:
    # MkDocs rewrites only the links that are written in Markdown.
    return f'<a href="{html(page.replace(".md", ".html"))}">{label}</a>' if page else label
