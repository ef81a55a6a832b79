"""A comparison as mermaid: the changed stretches of each strategy, or else the changed edges."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from passflow.graph.diff import Diff, PipelineChange
from passflow.graph.diff_facts import MARKED, DiffRow
from passflow.model import Stage
from passflow.render import diagrams
from passflow.render.formatter import Formatter

_TALLEST_COLUMN = 12
_MOST_COLUMNS = 5
_MOST_DIAGRAMS = 4
_MOST_EDGES = 16

_GREEN, _RED, _AMBER = "#22a55a", "#e5484d", "#e8930c"
_STYLES = {
    "kept": "fill:#8881,stroke:#888",
    "gap": "fill:none,stroke:none",
    "added": f"fill:{_GREEN}44,stroke:{_GREEN},stroke-width:2px",
    "removed": f"fill:{_RED}33,stroke:{_RED},stroke-dasharray:4 3",
    "arrived": f"fill:{_AMBER}44,stroke:{_AMBER},stroke-width:2px",
    "left": f"fill:none,stroke:{_AMBER},stroke-dasharray:4 3",
}


class _Box(NamedTuple):
    label: str
    style: str


class _Column(NamedTuple):
    strategy: str
    stage: Stage | None
    boxes: Sequence[_Box]


def order_diagrams(diff: Diff, fmt: Formatter) -> list[str]:
    """A column for each stage with a change; unchanged passes shrink to a count."""
    notes = {
        c.subject: str(fmt.say(f"diff.mark.{c.kind}", name=fmt.markup(" ".join(c.before))))
        for c in reversed(diff.changes)
        if c.kind in MARKED
    }
    columns = []
    for strategy, steps in diff.steps.items():
        for stage, same in groupby(steps, key=lambda step: step.stage):
            boxes = list(_boxes(list(same), notes, fmt))
            if any(box.style not in ("kept", "gap") for box in boxes):
                parts = diagrams.even_parts(boxes, _TALLEST_COLUMN)
                columns += [_Column(strategy, stage, part) for part in parts]
    starts = range(0, len(columns), _MOST_COLUMNS)[:_MOST_DIAGRAMS]
    return ["\n".join(_columns(columns[at : at + _MOST_COLUMNS], fmt)) for at in starts]


def _boxes(steps: Sequence[DiffRow], notes: dict[str, str], fmt: Formatter) -> Iterator[_Box]:
    changed = {at for at, step in enumerate(steps) if step.fate != "kept" or step.name in notes}
    near = {at + offset for at in changed for offset in (-1, 0, 1)}
    for is_near, run in groupby(enumerate(steps), key=lambda item: item[0] in near):
        stretch = [step for _, step in run]
        if not is_near and stretch[1:]:
            yield _Box(diagrams.label(fmt.say("diff.mark.gap", n=len(stretch))), "gap")
            continue
        for step in stretch:
            note = (
                notes.get(step.name) if step.fate == "kept" else fmt.say(f"diff.mark.{step.fate}")
            )
            style = "arrived" if note and step.fate == "kept" else step.fate
            yield _Box(
                "<br>".join(diagrams.label(text) for text in (step.name, note) if text), style
            )


def _columns(columns: Sequence[_Column], fmt: Formatter) -> Iterator[str]:
    yield from (diagrams.COMPACT, "flowchart LR")
    for at, (strategy, stage, boxes) in enumerate(columns):
        title = f"{strategy} / " + str(fmt.say(f"report.stage.{stage or 'unknown'}"))
        yield from (f'  subgraph s{at}["{diagrams.label(title)}"]', "    direction TB")
        for row, box in enumerate(boxes):
            arrow = f"n{at}_{row - 1} --> " if row else ""
            yield f'    {arrow}n{at}_{row}["{box.label}"]:::{box.style}'
        yield from ("  end", f"  style s{at} fill:none,stroke:#8888")
    if columns[1:]:
        yield "  " + " ~~~ ".join(f"s{at}" for at in range(len(columns)))
    used = {box.style for column in columns for box in column.boxes}
    yield from (f"  classDef {name} {style}" for name, style in _STYLES.items() if name in used)


def edge_diagrams(diff: Diff, fmt: Formatter) -> list[str]:
    """The first of the rules and flows that come and go."""
    edges = [edge for change in diff.changes for edge in _edges(change, fmt)][:_MOST_EDGES]
    if not edges:
        return []
    ids = {name: f"p{at}" for at, name in enumerate(dict.fromkeys(n for e in edges for n in e[:2]))}
    lines = [diagrams.COMPACT, "flowchart LR"]
    lines += [f'  {node}["{diagrams.label(name)}"]:::kept' for name, node in ids.items()]
    for at, (before, after, arrow, label, is_new) in enumerate(edges):
        signed = diagrams.label(f"({'+' if is_new else '−'}) {label}")
        lines.append(f'  {ids[before]} {arrow}|"{signed}"| {ids[after]}')
        lines.append(f"  linkStyle {at} stroke:{_GREEN if is_new else _RED},stroke-width:2px")
    return ["\n".join([*lines, f"  classDef kept {_STYLES['kept']}"])]


def _edges(change: PipelineChange, fmt: Formatter) -> Iterator[tuple[str, str, str, str, bool]]:
    if change.kind.startswith("flow"):
        state = (change.after or change.before)[0].rpartition(":")[2]
        yield from ((change.subject, to, "-.->", state, bool(change.after)) for to in change.others)
    elif change.kind in ("requires", "sequence"):
        old, new = (
            list(pairwise(names))
            if change.kind == "sequence"
            else [(n, change.subject) for n in names]
            for names in (change.before, change.after)
        )
        label = fmt.say(f"diff.mark.{change.kind}")
        yield from ((*pair, "-->", label, True) for pair in new if pair not in old)
        yield from ((*pair, "-->", label, False) for pair in old if pair not in new)
