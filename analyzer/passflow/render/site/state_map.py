"""The pass-by-state map as SVG: time runs to the right, and each line is one state's life."""

from collections.abc import Iterator, Sequence
from html import escape as html
from itertools import groupby

from markupsafe import Markup

from passflow.model import Stage
from passflow.render import escape
from passflow.render.pen import Markdown, Pen
from passflow.report.site_states import MapRow, Mark

_COLUMN, _ROW = 18, 20
_LETTER = 6.6
"""The width of a letter of a label, at most."""
_LONGEST_LABEL = 40
_BAND = 20
_SHAPES: dict[Mark, str] = {
    "first": '<rect class="first" x="-6.5" y="-6.5" width="13" height="13" rx="2"/>',
    "originate": '<rect class="originate" x="-5.5" y="-5.5" width="11" height="11" rx="2"/>',
    "other": '<rect class="other" x="-5" y="-5" width="10" height="10" rx="2"/>',
    "needed": '<circle class="needed" r="4"/>',
    "read": '<circle class="read" r="3"/>',
}


def state_map_svg(rows: Sequence[MapRow], passes: dict[str, Stage | None], pen: Pen) -> Markup:
    left = round(_LETTER * max(escape.width(_short(row.state)) for row in rows)) + 14
    reach = _LETTER * max(escape.width(_short(name)) for name in passes)
    top = round(reach * 0.87) + 8 + _BAND
    width, height = left + _COLUMN * len(passes) + round(reach / 2), top + _ROW * len(rows)
    xs = {name: left + _COLUMN * at + _COLUMN // 2 for at, name in enumerate(passes)}
    parts = [*_stages(passes, xs, top, height, pen)]
    for name, x in xs.items():
        slanted = f"translate({x + 3} {top - _BAND - 5}) rotate(-60)"
        label = f'<text transform="{slanted}">{html(_short(name))}</text>'
        parts.append(_linked(label, pen.links.pass_(name)))
    for at, row in enumerate(rows):
        parts.append(f'<g class="row" transform="translate(0 {top + _ROW * at + _ROW // 2})">')
        parts += [*_row(row, xs, left, pen), "</g>"]
    title = html(pen.t("map.title"))
    svg = f'<svg class="state-map" viewBox="0 0 {width} {height}" aria-label="{title}">'
    return Markdown(f"<div data-search-exclude>{svg}\n" + "\n".join(parts) + "\n</svg></div>")


def legend(pen: Pen) -> Markup:
    keys = (
        f'<span><svg viewBox="-8 -8 16 16" width="16">{shape}</svg>'
        f"{html(pen.t(f'map.{mark}'))}</span>"
        for mark, shape in _SHAPES.items()
    )
    return Markdown(f'<p class="map-legend">{" ".join(keys)}</p>')


def _stages(
    passes: dict[str, Stage | None], xs: dict[str, int], top: int, bottom: int, pen: Pen
) -> Iterator[str]:
    for stage, same in groupby(passes, passes.get):
        names = list(same)
        x, width, y = xs[names[0]] - _COLUMN // 2, _COLUMN * len(names), top - _BAND
        yield f'<rect class="stage {stage}" x="{x}" y="{y}" width="{width}" height="{bottom - y}"/>'
        title = str(pen.t(f"stage.{stage or 'unknown'}"))
        if _LETTER * escape.width(title) < width:
            yield f'<text class="title" x="{x + width // 2}" y="{top - 6}">{html(title)}</text>'


def _row(row: MapRow, xs: dict[str, int], left: int, pen: Pen) -> Iterator[str]:
    width = left + _COLUMN * len(xs)
    yield f'<rect class="stripe" y="{-_ROW // 2}" width="{width}" height="{_ROW}"/>'
    label = f'<text class="state" x="{left - 8}" y="4">{html(_short(row.state))}</text>'
    yield _linked(label, pen.links.state(row.state))
    begin = next((n for n, marks in row.marks.items() if "first" in marks), next(iter(row.marks)))
    yield f'<line x1="{xs[begin]}" x2="{max(xs[name] for name in row.marks)}"/>'
    for name, marks in row.marks.items():
        doing = pen.join(pen.t(f"map.{mark}") for mark in marks)
        tip = html(escape.line(f"{name} · {row.state} · {doing}"))
        shapes = "".join(_SHAPES[mark] for mark in marks)
        yield f'<g transform="translate({xs[name]})"><title>{tip}</title>{shapes}</g>'


def _short(name: str) -> str:
    name = escape.line(name.removeprefix("Opcode::"))
    return name if len(name) <= _LONGEST_LABEL else "…" + name[1 - _LONGEST_LABEL :]


def _linked(label: str, page: str | None) -> str:
    # MkDocs rewrites only the links that are written in Markdown.
    return f'<a href="{html(page.replace(".md", ".html"))}">{label}</a>' if page else label
