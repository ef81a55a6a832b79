"""A small graph before and after a pass: from a real compile, a note, the model, or a rule."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Literal

from msgspec import structs

from passflow.knowledge.prose import OPCODE_PREFIX
from passflow.knowledge.report import MILESTONES
from passflow.model import Fact, Pass
from passflow.reference import results as reference
from passflow.report.facts import Note
from passflow.report.notes import Written, checked
from passflow.report.transforms import Transform
from passflow.report.view import PipelineView
from passflow.report.vocabulary import best_known, member_of

if TYPE_CHECKING:
    from passflow.runs.diff_facts import DumpNode, FieldChange, Hunk, PassDiff

BoxMark = Literal["same", "added", "removed", "changed"]
BoxKey = tuple[str, int]

_MOST_BOXES = 9
_MOST_FIELDS = 2
_SUBGRAPH = re.compile(r"subgraph(?:id)? ?= ?(-?\d+)")
_FIELDS = re.compile(r"\S+=\S+|[^=]+$")
_MEMORY = re.compile(r"\] (\w+)$")
_SHAPE = re.compile(r"\[([\d,]+)\]")
_MARKS: dict[str, BoxMark] = {"same": "same", "created": "added", "deleted": "removed"}


class Box(Fact, frozen=True):
    id: str
    label: str
    mark: BoxMark = "same"
    notes: tuple[str, ...] = ()
    tensor: bool = False
    subgraph: int | None = None
    """Given only if the pass changes which operations share one."""


class PictureSide(Fact, frozen=True):
    boxes: tuple[Box, ...]
    arrows: tuple[tuple[str, str], ...]

    @property
    def crossings(self) -> set[tuple[str, str]]:
        """The arrows from one subgraph into another."""
        of = {box.id: box.subgraph for box in self.boxes if box.subgraph is not None}
        return {(a, b) for a, b in self.arrows if a in of and b in of and of[a] != of[b]}


class GraphPicture(Fact, frozen=True):
    origin: Literal["run", "note", "model", "rule"]
    before: PictureSide
    after: PictureSide
    of: str = ""
    """The function of the run, or the kernel of the model."""
    arch: str = ""
    ordered: bool = False
    """Its arrows are the order of execution, and not the flow of data."""
    note: Note | None = None


def best(
    view: PipelineView,
    name: str,
    rules: Sequence[Transform],
    dumped: GraphPicture | None,
    modelled: reference.PassEffect | None,
) -> GraphPicture | None:
    """A note has a picture only where the model's would serve badly, so it comes first."""
    found = dumped or next((of_note(*each) for each in checked(view, name, "picture")), None)
    drawn = modelled.picture if modelled else None
    if not found and drawn and is_borne_out(drawn, view.model.passes[name], rules):
        found = of_model(drawn)
    return _with_subgraphs(found) if found else of_rules(rules)


def _with_subgraphs(found: GraphPicture) -> GraphPicture:
    """A subgraph id becomes a frame, and a box that changes in nothing else loses its mark."""

    def framed(box: Box) -> Box:
        ids = [int(match[1]) for note in box.notes if (match := _SUBGRAPH.fullmatch(note))]
        notes = tuple(note for note in box.notes if not _SUBGRAPH.fullmatch(note))
        return structs.replace(box, notes=notes, subgraph=next((n for n in ids if n >= 0), None))

    sides = [
        PictureSide(tuple(map(framed, s.boxes)), s.arrows) for s in (found.before, found.after)
    ]
    if all(box.subgraph is None for side in sides for box in side.boxes):
        return found
    before, after = _compared(*sides)
    return structs.replace(found, before=before, after=after)


def _compared(before: PictureSide, after: PictureSide) -> tuple[PictureSide, PictureSide]:
    """Marks each box by what the two sides show of it."""

    def looks(side: PictureSide) -> dict[str, object]:
        return {
            box.id: (box.label, box.notes, {start for start, end in side.arrows if end == box.id})
            for box in side.boxes
        }

    old, new = looks(before), looks(after)

    def marked(side: PictureSide, other: Mapping[str, object], alone: BoxMark) -> PictureSide:
        def mark(box: Box) -> BoxMark:
            if box.id not in other:
                return alone
            return "same" if old[box.id] == new[box.id] else "changed"

        return PictureSide(tuple(structs.replace(b, mark=mark(b)) for b in side.boxes), side.arrows)

    return marked(before, new, "removed"), marked(after, old, "added")


def of_note(written: Written, note: Note) -> GraphPicture:
    def box(id: str, text: str) -> Box:
        label, *fields = text.split("; ")
        return Box(id, label.strip("()"), notes=tuple(fields), tensor=label.startswith("("))

    def side(drawn: Written) -> PictureSide:
        paths = drawn.get("arrows", written["before"]["arrows"])
        arrows = tuple(pair for path in paths for pair in pairwise(path.split()))
        return PictureSide(tuple(box(*each) for each in drawn["boxes"].items()), arrows)

    def moved(side: PictureSide) -> PictureSide:
        boxes = (structs.replace(b, mark="changed") if b.id in ids else b for b in side.boxes)
        return PictureSide(tuple(boxes), side.arrows)

    before, after = side(written["before"]), side(written["after"])
    # In a list that is reordered, every neighbour of a moved box has another arrow too.
    ids = written.get("moved", ())
    sides = (moved(before), moved(after)) if ids else _compared(before, after)
    return GraphPicture("note", *sides, ordered=written.get("ordered", False), note=note)


def is_borne_out(drawn: reference.Picture, of: Pass, rules: Sequence[Transform]) -> bool:
    """Whether the pass's C++ can do what the model's picture shows to the operations."""
    actions = {rule.action for rule in rules}
    if drawn.ordered:
        return bool(of.rewrites) or not actions.isdisjoint(("reorders", "deletes"))
    ids = {match[1] for node in drawn.after if (match := _SUBGRAPH.search(node.note))}
    numbering = [rule for rule in rules if MILESTONES["partitioned"] in rule.results]
    if len(ids) > 1 and numbering and all(rule.value for rule in numbering):
        return False  # on these chips it gives every operation the same id
    deleted = {node.label for node in drawn.before if (node.kind, node.state) == ("op", "deleted")}
    named = {opcode for rewrite in of.rewrites for opcode in (rewrite.opcode, *rewrite.replaces)}
    named |= {v for rule in rules for term in rule.when.terms for v in term.values}
    named |= {opcode for rule in rules for opcode in rule.opcodes}
    deletes_any = any(rule.action == "deletes" and not rule.opcodes for rule in rules)
    return deletes_any or deleted <= {member_of(o).removeprefix(OPCODE_PREFIX) for o in named}


def of_run(diffs: Iterable["PassDiff"]) -> dict[str, GraphPicture]:
    """For each pass, a part of the most telling hunk of the first function that it changes."""
    found: dict[str, GraphPicture] = {}
    for diff in diffs:
        if diff.hunks and diff.name not in found:
            hunk = diff.hunks[0]
            kept = _excerpt(hunk)
            sides = _simplified(_side(hunk, kept, before=True), _side(hunk, kept, before=False))
            found[diff.name] = GraphPicture("run", *sides, diff.function)
    return found


def of_model(found: reference.Picture) -> GraphPicture:
    def side(nodes: Sequence[reference.Node]) -> PictureSide:
        boxes = [_box(node, tuple(_FIELDS.findall(node.note))) for node in nodes]
        keys = [(node.kind, node.id) for node in nodes]
        return _joined(boxes, pairwise(keys) if found.ordered else _arrows(nodes))

    sides = _simplified(side(found.before), side(found.after))
    return GraphPicture("model", *sides, found.kernel, best_known(found.arches), found.ordered)


def _arrows(nodes: Sequence["DumpNode | reference.Node"]) -> list[tuple[BoxKey, BoxKey]]:
    arrows: list[tuple[BoxKey, BoxKey]] = []
    for node in nodes:
        arrows += [(("tensor", tensor), ("op", node.id)) for tensor in node.inputs]
        arrows += [(("op", node.id), ("tensor", tensor)) for tensor in node.outputs]
        if (follows := getattr(node, "follows", None)) is not None:
            arrows.append((("op", follows), ("op", node.id)))
    return arrows


def _box(node: "DumpNode | reference.Node", notes: tuple[str, ...]) -> Box:
    mark = _MARKS.get(node.state, "changed")
    return Box(f"{node.kind}{node.id}", node.label, mark, notes, node.kind == "tensor")


def _joined(boxes: Sequence[Box], arrows: Iterable[tuple[BoxKey, BoxKey]]) -> PictureSide:
    ids = {box.id for box in boxes}
    pairs = (("{}{}".format(*start), "{}{}".format(*end)) for start, end in arrows)
    return PictureSide(
        tuple(boxes), tuple(pair for pair in dict.fromkeys(pairs) if ids.issuperset(pair))
    )


def _simplified(before: PictureSide, after: PictureSide) -> tuple[PictureSide, PictureSide]:
    """Tensors become arrows, unless they change or explain why an operation is converted."""
    labels = {box.id: box.label for box in before.boxes}
    if any(b.mark == "changed" and (b.tensor or labels.get(b.id) != b.label) for b in after.boxes):
        return before, after
    simpler = _without_tensors(before), _without_tensors(after)
    return simpler if all(side.boxes for side in simpler) else (before, after)


def _without_tensors(side: PictureSide) -> PictureSide:
    tensors = {box.id for box in side.boxes if box.tensor}
    arrows = [pair for pair in side.arrows if tensors.isdisjoint(pair)]
    arrows += [(a, b) for a, t in side.arrows if t in tensors for u, b in side.arrows if u == t]

    def explained(box: Box) -> Box:
        """What would be lost with the tensors: a move's memories, and why a deleted box can go."""
        ends = _ends(side, box, _MEMORY)
        if len(set(ends)) < 2:
            ends = _ends(side, box, _SHAPE) if box.mark == "removed" else []
        said = "→".join(ends).replace(",", "×")
        return structs.replace(box, notes=(said, *box.notes)) if said else box

    boxes = tuple(explained(box) for box in side.boxes if not box.tensor)
    return PictureSide(boxes, tuple(dict.fromkeys(arrows)))


def _ends(side: PictureSide, box: Box, part: re.Pattern[str]) -> list[str]:
    """This part of the labels of an operation's one input and its one output."""
    parts = {each.id: found[1] for each in side.boxes if (found := part.search(each.label))}
    sources = [parts.get(start, "") for start, end in side.arrows if end == box.id]
    targets = [parts.get(end, "") for start, end in side.arrows if start == box.id]
    ends = sources + targets
    return ends if len(sources) == len(targets) == 1 and all(ends) else []


def _excerpt(hunk: "Hunk") -> set[BoxKey]:
    """The nodes around the first edit, edited ones first."""
    edited = [(edit.kind, edit.id) for edit in hunk.edits]
    arrows = _arrows(hunk.before) + _arrows(hunk.after)
    kept: list[BoxKey] = [*edited[:1]] or [(hunk.after[0].kind, hunk.after[0].id)]
    while len(kept) < _MOST_BOXES:
        near = [b for key in kept for pair in arrows if key in pair for b in pair if b not in kept]
        if not near:
            break
        kept.append(min(near, key=lambda key: key not in edited))
    return set(kept)


def _side(hunk: "Hunk", kept: set[BoxKey], before: bool) -> PictureSide:
    changed = {(e.kind, e.id): e.fields for e in hunk.edits if e.action == "changed"}
    nodes = [n for n in (hunk.before if before else hunk.after) if (n.kind, n.id) in kept]
    boxes = [_box(node, _notes(changed.get((node.kind, node.id), ()), before)) for node in nodes]
    return _joined(boxes, _arrows(nodes))


def _notes(fields: Sequence["FieldChange"], before: bool) -> tuple[str, ...]:
    """The values of the fields that are quickest to read."""
    drawn = [f for f in fields if not f.name.endswith("operands")]  # the arrows show those
    shortest = sorted(drawn, key=lambda f: len(f.before or "") + len(f.after or ""))
    values = ((f.name, f.before if before else f.after) for f in shortest[:_MOST_FIELDS])
    return tuple(f"{name.rpartition('.')[2]} = {value}" for name, value in values if value)


def of_rules(rules: Sequence[Transform]) -> GraphPicture | None:
    """The first rule that converts or deletes a known opcode, between any two neighbours."""
    rule = next((r for r in rules if r.opcodes and r.action in ("converts", "deletes")), None)
    if rule is None:
        return None
    mark: BoxMark = "changed" if rule.results else "removed"
    before, after = (
        tuple(Box("op", member_of(opcode), mark) for opcode in opcodes[:1])
        for opcodes in (rule.opcodes, rule.results)
    )
    return GraphPicture("rule", _between(before), _between(after))


def _between(middle: tuple[Box, ...]) -> PictureSide:
    """Where the operation is gone, one box is left: the rule does not tell what is joined."""
    if not middle:
        return PictureSide((Box("rest", "…"),), ())
    return PictureSide((Box("in", "…"), *middle, Box("out", "…")), (("in", "op"), ("op", "out")))
