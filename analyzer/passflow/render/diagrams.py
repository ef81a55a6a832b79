"""Mermaid diagrams. Each function gives the source of as many as its subject needs.

Fills are translucent and text keeps the theme's colour, so they suit light and dark pages.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple, TypeVar

from passflow.graph.edges import DeclaredDependency
from passflow.render import escape
from passflow.render.formatter import Formatter, Markdown
from passflow.report.facts import FlowNode, PassDependency
from passflow.report.vocabulary import meaning, member_of

T = TypeVar("T")

# Far below mermaid's limits (500 edges, 50,000 characters): beyond these, nobody can read it.
_SHORT_COLUMN = 6
_TALLEST_COLUMN = 12
_WIDEST_ROW = 3
_MOST_COLUMNS = 5
_MOST_EDGES = 24
_LONGEST_LABEL = 40

COMPACT = '%%{init: {"flowchart": {"nodeSpacing": 20, "rankSpacing": 26, "padding": 8}}}%%'
_CORE = "classDef core fill:#3b82f644,stroke:#3b82f6,stroke-width:2px"
_OTHER = "classDef other fill:#8881,stroke:#888"


class _Arrow(NamedTuple):
    before: str
    after: str
    line: str
    red: bool = False


def flow_diagrams(steps: Sequence[FlowNode], fmt: Formatter) -> list[str]:
    """The order of execution, with each stage of a strategy as a column."""
    tallest = min(max(len(steps) // 3, _SHORT_COLUMN), _TALLEST_COLUMN)
    columns = []
    for _, same in groupby(steps, key=lambda step: (step.strategy, step.stage)):
        columns += even_parts(list(same), tallest)
    return ["\n".join(_flow(part, fmt)) for part in even_parts(columns, _MOST_COLUMNS)]


def _flow(columns: Sequence[Sequence[FlowNode]], fmt: Formatter) -> Iterator[str]:
    yield from (COMPACT, "flowchart LR")
    nodes: dict[str, str] = {}
    for at, column in enumerate(columns):
        stage = fmt.say(f"report.stage.{column[0].stage or 'unknown'}")
        title = f"{column[0].strategy}: {stage}" if column[0].strategy else stage
        yield from (f'  subgraph s{at}["{label(title)}"]', "    direction TB")
        # An edge that left its column would make mermaid lay the column on its side.
        for row, step in enumerate(column):
            arrow = f"p{len(nodes) - 1} {_onward(step, fmt)} " if row else ""
            node = f"p{len(nodes)}"
            nodes[node] = step.name
            notes = (
                [fmt.say("report.diagram.only", arches=", ".join(step.only))] if step.only else []
            )
            notes += [fmt.say("report.diagram.disabled")] if step.disabled else []
            text = "<br>".join(map(label, [step.name, *notes]))
            yield f'    {arrow}{node}["{text}"]:::{"core" if step.core else "other"}'
        yield from ("  end", f"  style s{at} fill:none,stroke:#8888")
    for at, column in enumerate(columns[1:]):
        yield f"  s{at} {_onward(column[0], fmt)} s{at + 1}"
    yield from (f"  {style}" for style in (_CORE, _OTHER))
    yield from _clicks(nodes, fmt)


def _onward(step: FlowNode, fmt: Formatter) -> str:
    key = "gap_most" if step.gap_varies else "gap"
    return f'-->|"{label(fmt.say(f"report.diagram.{key}", n=step.gap))}"|' if step.gap else "-->"


def rule_diagrams(
    edges: Iterable[DeclaredDependency],
    core: Collection[str],
    fmt: Formatter,
    broken: Collection[DeclaredDependency] = (),
) -> list[str]:
    """Declared rules as solid arrows, thick for a sequence, but for those that others imply."""
    by_pair: dict[tuple[str, str], DeclaredDependency] = {}
    for edge in sorted(edges, key=lambda edge: (edge not in broken, edge.kind != "sequence")):
        by_pair.setdefault((edge.before, edge.after), edge)
    arrows = []
    for pair, edge in by_pair.items():
        line = "==>" if edge.kind == "sequence" else "-->"
        if edge in broken:
            arrows.append(
                _Arrow(*pair, f'{line}|"{label(fmt.say("report.diagram.broken"))}"|', red=True)
            )
        elif edge.kind == "sequence" or not _is_implied(pair, by_pair):
            arrows.append(_Arrow(*pair, line))
    return ["\n".join(_graph(part, core, fmt)) for part in even_parts(arrows, _MOST_EDGES)]


def dependency_diagrams(
    links: Iterable[PassDependency], core: Collection[str], fmt: Formatter
) -> list[str]:
    """Inferred dependencies as dotted arrows, each with the state that it hands over."""

    def carried(link: PassDependency) -> str:
        words = meaning(link.states[0])
        return label(words.say(fmt.lang) if words else member_of(link.states[0]))

    arrows = [_Arrow(link.producer, link.consumer, f'-.->|"{carried(link)}"|') for link in links]
    return ["\n".join(_graph(part, core, fmt)) for part in even_parts(arrows, _MOST_EDGES)]


def _is_implied(pair: tuple[str, str], pairs: Collection[tuple[str, str]]) -> bool:
    reached, frontier = {pair[0]}, {pair[0]}
    while frontier:
        frontier = {b for a, b in pairs if a in frontier and (a, b) != pair} - reached
        reached |= frontier
    return pair[1] in reached


def _graph(arrows: Sequence[_Arrow], core: Collection[str], fmt: Formatter) -> Iterator[str]:
    yield from (COMPACT, f"flowchart {_direction(arrows)}")
    ids: dict[str, str] = {}

    def node(name: str) -> str:
        if name in ids:
            return ids[name]
        ids[name] = f"p{len(ids)}"
        return f'{ids[name]}["{label(name)}"]:::{"core" if name in core else "other"}'

    for arrow in arrows:
        yield f"  {node(arrow.before)} {arrow.line} {node(arrow.after)}"
    if red := [str(at) for at, arrow in enumerate(arrows) if arrow.red]:
        yield f"  linkStyle {','.join(red)} stroke:#e5484d"
    yield from (f"  {style}" for style in (_CORE, _OTHER))
    yield from _clicks({node_id: name for name, node_id in ids.items()}, fmt)


def _direction(arrows: Sequence[_Arrow]) -> str:
    """Names are wide, so a graph with more of them in a row than it has rows lies on its side."""
    depth = {name: 0 for arrow in arrows for name in (arrow.before, arrow.after)}
    for _ in depth:
        for arrow in arrows:
            depth[arrow.after] = max(depth[arrow.after], depth[arrow.before] + 1)
    rows = Counter(depth.values())
    return "LR" if max(rows.values()) > max(_WIDEST_ROW, len(rows)) else "TB"


def _clicks(nodes: dict[str, str], fmt: Formatter) -> Iterator[str]:
    for node, name in nodes.items():
        if url := fmt.links.pass_(name):
            yield f'  click {node} "{escape.markdown_target(url)}"'


def fenced(sources: Iterable[str]) -> Markdown:
    return Markdown("\n\n".join(f"```mermaid\n{source}\n```" for source in sources))


def label(text: str) -> str:
    return escape.mermaid(escape.clip(str(text), _LONGEST_LABEL))


def even_parts(items: Sequence[T], most: int) -> list[Sequence[T]]:
    count = -(-len(items) // most)
    size = -(-len(items) // count) if items else 1
    return [items[start : start + size] for start in range(0, len(items), size)]
