"""The two sides of a hunk as mermaid. The page's styles colour the nodes by their classes."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from passflow.render import escape
from passflow.report.viewer import noted_fields
from passflow.runs.diff_facts import Hunk, Node, NodeState

_SIGNS: dict[NodeState, str] = {
    "created": "+ ",
    "deleted": "− ",
    "converted": "~ ",
    "changed": "~ ",
}
"""Colour alone would be lost on paper, and on some readers."""
_UNSET = "∅"
_LONGEST_LABEL = 44


def graph(hunk: Hunk, side: Literal["before", "after"]) -> str:
    return "\n".join(_statements(hunk, side))


def _statements(hunk: Hunk, side: Literal["before", "after"]) -> Iterator[str]:
    nodes: tuple[Node, ...] = getattr(hunk, side)
    fields = {(edit.kind, edit.id): noted_fields(edit) for edit in hunk.edits}
    present = {_name(node.kind, node.id) for node in nodes}
    yield "flowchart TB"
    for node in nodes:
        notes = (
            f"{field.name.rpartition('.')[2]} = {getattr(field, side) or _UNSET}"
            for field in fields.get((node.kind, node.id), ())
        )
        label = "<br>".join(map(_label, (*_title(node), *notes)))
        shape = f'["{label}"]' if node.kind == "op" else f'(["{label}"])'
        yield f"{_name(node.kind, node.id)}{shape}:::{node.state}"
    for node in nodes:
        own = _name(node.kind, node.id)
        yield from (f"{_name('tensor', each)} --> {own}" for each in dict.fromkeys(node.inputs))
        yield from (f"{own} --> {_name('tensor', each)}" for each in dict.fromkeys(node.outputs))
        if node.follows is not None and _name("op", node.follows) in present:
            yield f"{_name('op', node.follows)} -.-> {own}"


def _title(node: Node) -> tuple[str, ...]:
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
