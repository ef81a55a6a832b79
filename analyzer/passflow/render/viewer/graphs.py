"""The two sides of a hunk as mermaid. The page's styles colour the nodes by their classes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from passflow.render import escape
from passflow.report.viewer import noted_fields
from passflow.runs.diff_facts import DumpNode, DumpNodeState, Hunk

Arrow = tuple[str, str, str]

_SIDES = ("before", "after")
_WIDEST_FAN = 5
_SIGNS: dict[DumpNodeState, str] = {
    "created": "+ ",
    "deleted": "− ",
    "converted": "~ ",
    "changed": "~ ",
}
"""Colour alone would be lost on paper, and on some readers."""
_UNSET = "∅"
_LONGEST_LABEL = 44


def graphs(hunk: Hunk) -> dict[str, str]:
    """Both run the same way. A side without nodes is empty."""
    arrows = {side: list(_arrows(getattr(hunk, side))) for side in _SIDES}
    direction = "LR" if any(map(_is_wide, arrows.values())) else "TB"
    return {
        side: "\n".join([f"flowchart {direction}", *boxes, *map(" ".join, arrows[side])])
        if (boxes := list(_boxes(hunk, side)))
        else ""
        for side in _SIDES
    }


def _boxes(hunk: Hunk, side: str) -> Iterator[str]:
    fields = {(edit.kind, edit.id): noted_fields(edit) for edit in hunk.edits}
    for node in getattr(hunk, side):
        notes = (
            f"{field.name.rpartition('.')[2]} = {getattr(field, side) or _UNSET}"
            for field in fields.get((node.kind, node.id), ())
        )
        label = "<br>".join(map(_label, (*_title(node), *notes)))
        shape = f'["{label}"]' if node.kind == "op" else f'(["{label}"])'
        yield f"{_name(node.kind, node.id)}{shape}:::{node.state}"


def _arrows(nodes: Sequence[DumpNode]) -> Iterator[Arrow]:
    operations = {node.id for node in nodes if node.kind == "op"}
    for node in nodes:
        own = _name(node.kind, node.id)
        yield from ((_name("tensor", each), "-->", own) for each in dict.fromkeys(node.inputs))
        yield from ((own, "-->", _name("tensor", each)) for each in dict.fromkeys(node.outputs))
        if node.follows is not None and node.follows in operations:
            yield _name("op", node.follows), "-.->", own


def _is_wide(arrows: Sequence[Arrow]) -> bool:
    """Boxes are wider than tall, so a tensor with many readers is better drawn on its side."""
    ends = Counter(end for start, _, stop in arrows for end in ((start, "out"), (stop, "in")))
    return max(ends.values(), default=0) > _WIDEST_FAN


def _title(node: DumpNode) -> tuple[str, ...]:
    sign = _SIGNS.get(node.state, "")
    if node.kind == "op":
        return (f"{sign}{node.label} #{node.id}",)
    # A tensor's name and type, then its shape and memory.
    head, bracket, tail = node.label.partition("[")
    return (f"{sign}#{node.id} {head}", *([bracket + tail] if bracket else []))


def _name(kind: str, id: int) -> str:
    return f"{kind}_{id}".replace("-", "m")


@lru_cache(maxsize=4096)
def _label(text: str) -> str:
    return escape.mermaid(escape.clip(text, _LONGEST_LABEL))
