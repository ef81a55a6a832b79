"""Mermaid diagrams. Each function gives the source of as many as its subject needs.

Fills are translucent and text keeps the theme's colour, so they suit light and dark pages.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby
from typing import TypeVar

from passflow.graph.edges import Edge
from passflow.render import escape
from passflow.render.pen import Pen
from passflow.report.facts import Life, Link, Step

T = TypeVar("T")

# Far below mermaid's limits (500 edges, 50,000 characters): beyond these, nobody can read it.
_TALLEST_COLUMN = 12
_MOST_COLUMNS = 5
_MOST_EDGES = 24
_MOST_LIVES = 3
_LONGEST_LABEL = 40

_COMPACT = '%%{init: {"flowchart": {"nodeSpacing": 20, "rankSpacing": 26, "padding": 8}}}%%'
_CORE = "classDef core fill:#3b82f644,stroke:#3b82f6,stroke-width:2px"
_OTHER = "classDef other fill:#8881,stroke:#888"
_GAP = "classDef gap fill:none,stroke:none"


def flow_diagrams(steps: Sequence[Step], pen: Pen) -> list[str]:
    """The order of execution, with each stage as a column."""
    columns = []
    for _, same in groupby(steps, key=lambda step: step.stage):
        columns += _even_parts(list(same), _TALLEST_COLUMN)
    return ["\n".join(_flow(part, pen)) for part in _even_parts(columns, _MOST_COLUMNS)]


def _flow(columns: Sequence[Sequence[Step]], pen: Pen) -> Iterator[str]:
    yield from (_COMPACT, "flowchart LR")
    nodes: dict[str, str] = {}
    for at, column in enumerate(columns):
        stage = pen.t(f"stage.{column[0].stage or 'unknown'}")
        yield from (f'  subgraph s{at}["{_label(stage)}"]', "    direction TB")
        # An edge that left its column would make mermaid lay the column on its side.
        arrow = ""
        for step in column:
            if step.gap:
                gap = _label(pen.t("diagram.gap", n=step.gap))
                yield f'    {arrow and arrow[:-4] + "--- "}g{len(nodes)}["{gap}"]:::gap'
                arrow = f"g{len(nodes)} --> "
            node = f"p{len(nodes)}"
            nodes[node] = step.name
            notes = [pen.t("diagram.only", arches=", ".join(step.only))] if step.only else []
            notes += [pen.t("diagram.disabled")] if step.disabled else []
            label = "<br>".join(map(_label, [step.name, *notes]))
            yield f'    {arrow}{node}["{label}"]:::{"core" if step.core else "other"}'
            arrow = f"{node} --> "
        yield from ("  end", f"  style s{at} fill:none,stroke:#8888")
    if columns[1:]:
        yield "  " + " --> ".join(f"s{at}" for at in range(len(columns)))
    yield from (f"  {style}" for style in (_CORE, _OTHER, _GAP))
    yield from _clicks(nodes, pen)


def dependency_diagrams(
    edges: Iterable[Edge], links: Iterable[Link], core: Collection[str], pen: Pen
) -> list[str]:
    """Declared rules as solid arrows, thick for a sequence; inferred ones dotted and labelled."""
    declared: dict[tuple[str, str], str] = {}
    for edge in edges:
        if edge.kind == "sequence" or (edge.before, edge.after) not in declared:
            declared[edge.before, edge.after] = "==>" if edge.kind == "sequence" else "-->"
    arrows = [(before, arrow, after) for (before, after), arrow in declared.items()]
    for link in links:
        label = _label(link.states[0].rpartition(":")[2])
        arrows.append((link.producer, f'-.->|"{label}"|', link.consumer))
    parts = _even_parts(arrows, _MOST_EDGES)
    return ["\n".join(_dependencies(part, core, pen)) for part in parts]


def _dependencies(
    arrows: Sequence[tuple[str, str, str]], core: Collection[str], pen: Pen
) -> Iterator[str]:
    yield from (_COMPACT, "flowchart TB")
    ids: dict[str, str] = {}

    def node(name: str) -> str:
        if name in ids:
            return ids[name]
        ids[name] = f"p{len(ids)}"
        return f'{ids[name]}["{_label(name)}"]:::{"core" if name in core else "other"}'

    for before, arrow, after in arrows:
        yield f"  {node(before)} {arrow} {node(after)}"
    yield from (f"  {style}" for style in (_CORE, _OTHER))
    yield from _clicks({node_id: name for name, node_id in ids.items()}, pen)


def state_diagrams(lives: Sequence[Life], pen: Pen) -> list[str]:
    """Each state from its initial value, through its writers, to its readers."""
    return ["\n".join(_states(part, pen)) for part in _even_parts(lives, _MOST_LIVES)]


def _states(lives: Sequence[Life], pen: Pen) -> Iterator[str]:
    yield "stateDiagram-v2"
    for at, life in enumerate(lives):
        state = life.state
        start = state.initial or pen.t("diagram.front_end" if state.front_end else "diagram.unset")
        yield f'  state "{_label(state.name)}" as s{at} {{'
        yield f'    state "{_label(start)}" as s{at}_0'
        last = f"s{at}_0"
        for step, touch in enumerate(life.writers.items, 1):
            key = "first" if touch.name == life.main else touch.access.effect
            yield f'    state "{_label(pen.t(f"diagram.{key}"))}" as s{at}_{step}'
            yield f"    {last} --> s{at}_{step}: {escape.mermaid(touch.name, quoted=False)}"
            last = f"s{at}_{step}"
        readers = pen.t("diagram.read" if life.readers else "diagram.unread", n=life.readers.total)
        others = _label(pen.t("diagram.writers", n=life.writers.more))
        yield f'    state "{_label(readers)}" as s{at}_end'
        yield f"    {last} --> s{at}_end" + (f": {others}" if life.writers.more else "")
        yield "  }"


def _clicks(nodes: dict[str, str], pen: Pen) -> Iterator[str]:
    for node, name in nodes.items():
        if url := pen.links.pass_(name):
            yield f'  click {node} "{escape.markdown_target(url)}"'


def _label(text: str) -> str:
    return escape.mermaid(escape.clip(str(text), _LONGEST_LABEL))


def _even_parts(items: Sequence[T], most: int) -> list[Sequence[T]]:
    count = -(-len(items) // most)
    size = -(-len(items) // count) if items else 1
    return [items[start : start + size] for start in range(0, len(items), size)]
