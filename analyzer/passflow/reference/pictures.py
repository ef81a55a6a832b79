"""A few operations before and after a pass, small enough to draw, with the changes marked."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from operator import itemgetter

from passflow.reference.diffing import Fields, OpPair, ProgramDiff, ProgramSide
from passflow.reference.ir import Flag, Program
from passflow.reference.opcodes import opcode_of
from passflow.reference.results import Node, NodeState, Picture

_MOST_NODES = 14
"""On each side, operations and tensors together; of whole subgraphs, operations."""
_ENOUGH = 3
"""So many operations tell the story, and edits beside them would only repeat it."""
_MOST_UNEDITED = 3
"""Neighbours that are drawn only as context."""
_MOST_LISTED = 10
"""Lines on each side of a picture of a schedule."""


def picture(kernel: str, arches: tuple[str, ...], before: Program, after: Program) -> Picture:
    diff = ProgramDiff(before, after)
    if edited := [match for match in diff.matches if diff.is_edited(match)]:
        shown = _whole_subgraphs(diff, edited) or _excerpt(diff, edited)
        more = sum(match not in shown for match in edited)
        return Picture(kernel, arches, _graph(diff, shown, 0), _graph(diff, shown, 1), more=more)
    return Picture(kernel, arches, *_lists(before, after), ordered=True)


def _whole_subgraphs(diff: ProgramDiff, edited: list[OpPair]) -> list[OpPair]:
    """Where only subgraph ids change: the whole of a small graph, or the first merged subgraph."""
    pairs = [(m, m.before.subgraph, m.after.subgraph) for m in diff.matches if m.before and m.after]
    if len(pairs) < len(diff.matches) or any(diff.op_changes(m) != ["subgraph"] for m in edited):
        return []
    for joined in dict.fromkeys(new for _, _, new in pairs):
        if len({old for _, old, new in pairs if new == joined}) > 1:
            pairs = [pair for pair in pairs if pair[2] == joined]
            break
    return [match for match, _, _ in pairs] if len(pairs) <= _MOST_NODES else []


def _excerpt(diff: ProgramDiff, edited: list[OpPair]) -> list[OpPair]:
    """Grow from one edit to its neighbours, as long as the picture stays small."""
    first = min(edited, key=lambda match: diff.op_state(match) in ("same", "changed"))
    shown = _sharing_ddr(diff, edited) or [first]
    rest = {match: match in edited for match in diff.matches if match not in shown}
    unedited = 0
    while near := [(rank, m) for m in rest if (rank := _rank(m, rest[m], shown))]:
        _, best = min(near, key=itemgetter(0))
        is_edit = rest.pop(best)
        if _size([*shown, best]) <= _MOST_NODES and (is_edit or unedited < _MOST_UNEDITED):
            shown.append(best)
            unedited += not is_edit
    return shown


def _sharing_ddr(diff: ProgramDiff, edited: list[OpPair]) -> list[OpPair]:
    """Two operations whose results were given the same bytes of the workspace."""
    writer: dict[int | None, OpPair] = {}
    for match in edited:
        out = match.sides[0].out
        tensor = diff.after.program[out]
        if tensor.memory == "DDR" and "address" in diff.tensor_changes(out):
            other = writer.setdefault(tensor.address, match)
            if other.sides[0].out != out:
                return [other, match]
    return []


def _rank(match: OpPair, is_edit: bool, shown: list[OpPair]) -> tuple[int, ...]:
    """The flow of data comes first, then a subgraph that was joined, then edits side by side."""
    for distance, other in enumerate(shown):
        if any(a.out in b.ins or b.out in a.ins for a in match.sides for b in other.sides):
            return 0, not (is_edit or _feeds_anew(match, other)), distance
    for other in shown:
        if match.after and other.before and other.after:
            merged = other.before.subgraph not in (None, other.after.subgraph)
            if merged and match.after.subgraph == other.after.subgraph:
                return (1,)
    beside = any(not {*_tensors(match)}.isdisjoint(_tensors(other)) for other in shown)
    return (2,) if beside and is_edit and len(shown) < _ENOUGH else ()


def _feeds_anew(match: OpPair, reader: OpPair) -> bool:
    before, after = (op is not None and match.sides[0].out in op.ins for op in reader)
    return after and not before


def _tensors(match: OpPair) -> list[int]:
    return [tensor for op in match.sides for tensor in (*op.ins, op.out)]


def _size(shown: list[OpPair]) -> int:
    sides = ([op for op in side if op] for side in zip(*shown, strict=True))
    return max(len(ops) + len({t for op in ops for t in (*op.ins, op.out)}) for ops in sides)


def _graph(diff: ProgramDiff, shown: list[OpPair], which: int) -> tuple[Node, ...]:
    """Each operation notes the fields that the pass changed anywhere in the excerpt."""
    side: ProgramSide = (diff.before, diff.after)[which]
    noted = {name for match in shown for name in diff.op_changes(match)}
    noted |= {name for match in shown for t in _tensors(match) for name in diff.tensor_changes(t)}
    place = {op: at for at, op in enumerate(side.program.every_op())}
    ops = {op: number for number, match in enumerate(shown) if (op := match[which])}
    tensors: dict[int, Node] = {}
    nodes = []
    for op in sorted(ops, key=place.__getitem__):
        state, note = diff.op_state(shown[ops[op]]), _note(side.op_fields(op), noted)
        nodes.append(
            Node("op", ops[op], opcode_of(side.program, op), state, note, op.ins, (op.out,))
        )
        for t in (*op.ins, op.out):
            # Which buffer is shared shows only if its first owner names it too.
            wanted = {*diff.tensor_changes(t), *(noted & {"buffer"})} - {"memory"}
            note = _note(side.tensor_fields(t), wanted)
            tensors[t] = Node("tensor", t, _label(side.program, t), diff.tensor_state(t), note)
    return (*nodes, *tensors.values())


def _note(fields: Fields, wanted: set[str]) -> str:
    known = ((name, value) for name, value in fields.items() if value is not None)
    return " ".join(f"{name}={_compact(value)}" for name, value in known if name in wanted)


def _label(program: Program, index: int) -> str:
    tensor = program[index]
    words = (tensor.name or f"%{index}", tensor.dtype.upper(), _compact(list(tensor.shape)))
    return " ".join((*words, tensor.memory) if tensor.memory else words)


def _compact(value: object) -> str:
    return str(value).replace(" ", "")


def _lists(before: Program, after: Program) -> tuple[tuple[Node, ...], tuple[Node, ...]]:
    """The instructions around the first difference, in the order in which they are issued."""
    old, new = list(_instructions(before)), list(_instructions(after))
    first = next((at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), 0)
    start = max(first - 1, 0)
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    kept = [(a + n, b + n) for a, b, size in matcher.get_matching_blocks() for n in range(size)]
    ids = {key: number for number, (key, _, _) in enumerate((*old, *new))}

    def nodes(which: int, absent: NodeState) -> Iterator[Node]:
        own, other = (old, new)[which], {key for key, _, _ in (new, old)[which]}
        unmoved = {pair[which] for pair in kept}
        for at, (key, label, note) in list(enumerate(own))[start : start + _MOST_LISTED]:
            if at > start and label == "CALL" and at in unmoved:
                break
            state = "same" if at in unmoved else "changed" if key in other else absent
            yield Node("op", ids[key], label, state, note)

    return tuple(nodes(0, "deleted")), tuple(nodes(1, "created"))


def _instructions(program: Program) -> Iterator[tuple[object, str, str]]:
    """What identifies each, its opcode, and a note. A leaf function starts with its call."""
    for op in program.ops:
        yield op, opcode_of(program, op), f"%{op.out}"
    for index, task in enumerate(program.tasks):
        arguments = (*(f"%{tensor}" for tensor in task.pointers), *task.scalars)
        yield index, "CALL", f"leaf{index}({','.join(arguments)})"
        for item in task.body:
            note = f"{item.pipe} #{item.number}" if isinstance(item, Flag) else f"%{item.out}"
            yield (index, item), opcode_of(program, item), note
