"""A graph before and after a pass, side by side as a mermaid diagram."""

import re
from collections.abc import Iterator

from markupsafe import Markup

from passflow.render.diagrams import COMPACT, fenced, label
from passflow.render.formatter import Formatter
from passflow.report.pictures import Box, GraphPicture, PictureSide

_STYLES = {
    "same": "fill:#8881,stroke:#888",
    "added": "fill:#22c55e44,stroke:#22c55e,stroke-width:2px",
    "removed": "fill:#e5484d33,stroke:#e5484d,stroke-dasharray:4",
    "changed": "fill:#f59e0b44,stroke:#f59e0b,stroke-width:3px",
}
_FRAME = "fill:#f59e0b18,stroke:#f59e0b,stroke-width:2px"
_SHAPE = re.compile(r"\[(\d+(?:,\d+)*)\]")


def picture(found: GraphPicture, fmt: Formatter) -> Markup:
    """Its caption, which says where it comes from, and the diagram."""
    caption = [
        fmt.say(f"pass.picture.{found.origin}", of=fmt.code(found.of), arch=found.arch),
        found.note
        and fmt.cited(fmt.prose(found.note.text), found.note.source, *found.note.related),
        found.ordered and fmt.say("pass.picture.ordered"),
        found.ordered and found.origin == "model" and fmt.say("pass.picture.listed"),
        (found.before.crossings or found.after.crossings) and fmt.say("pass.picture.crossing"),
    ]
    return fmt.paragraphs([fmt.join(caption, "sentence"), fenced([picture_diagram(found, fmt)])])


def picture_diagram(found: GraphPicture, fmt: Formatter) -> str:
    lines = [COMPACT, "flowchart LR"]
    for name, side in (("before", found.before), ("after", found.after)):
        lines += _side(name, side, fmt)
    marks = {box.mark for side in (found.before, found.after) for box in side.boxes}
    styles = (f"  classDef {mark} {style}" for mark, style in _STYLES.items() if mark in marks)
    return "\n".join([*lines, "  before ==> after", *styles])


def _side(name: str, side: PictureSide, fmt: Formatter) -> Iterator[str]:
    yield f'  subgraph {name}["{label(fmt.say(f"pass.label.{name}"))}"]'
    yield "    direction TB"
    ids = {box.id: f"{name[0]}{at}" for at, box in enumerate(side.boxes)}
    for subgraph in dict.fromkeys(box.subgraph for box in side.boxes):
        boxes = [f"    {ids[b.id]}{_box(b, fmt)}" for b in side.boxes if b.subgraph == subgraph]
        if subgraph is None:
            yield from boxes
            continue
        frame, title = f"{name}{subgraph}", label(fmt.say("pass.picture.subgraph", n=subgraph))
        # With a direction of its own, a frame would catch the arrows that lead to its boxes.
        yield from (f'    subgraph {frame}["{title}"]', *boxes, "    end")
        yield f"    style {frame} {_FRAME}"
    for start, end in side.arrows:
        yield f"    {ids[start]} {'==>' if (start, end) in side.crossings else '-->'} {ids[end]}"
    yield from ("  end", f"  style {name} fill:none,stroke:#8888")


def _box(box: Box, fmt: Formatter) -> str:
    lines = [_SHAPE.sub(lambda shape: shape[1].replace(",", "×"), box.label), *box.notes]
    if box.mark in ("added", "removed"):  # colour alone is lost in print
        lines.append(fmt.say(f"pass.picture.{box.mark}"))
    text = "<br>".join(map(label, lines))
    return (f'(["{text}"])' if box.tensor else f'["{text}"]') + f":::{box.mark}"
