"""Cutting a pass's edits into pieces that fit a screen, as a text diff has hunks."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise

from msgspec import structs

from passflow.knowledge import runs as known
from passflow.model import Place
from passflow.runs.diff_facts import DumpNode, Hunk, NodeEdit
from passflow.runs.dumps.function import DumpedFunction, NodeId
from passflow.runs.dumps.graph import Row

_MOST_EDITS = 10
_MOST_OPERANDS = 6
_MOST_NODES = 30
_MOST_SEARCHED = 200
_MOST_NEIGHBOURS = 3
_FAN_OUT = 8
"""Edits that share nothing but a tensor with more users than this are not related."""

_ACTIONS_BY_RANK = ("converted", "deleted", "created", "changed")


def hunks_of(
    edits: list[NodeEdit], before: DumpedFunction, after: DumpedFunction, name: str
) -> Iterator[Hunk]:
    by_node = {(edit.kind, edit.id): edit for edit in edits}
    left = set(by_node)
    old, new = _Side(before, by_node), _Side(after, by_node)
    for seed in sorted(by_node, key=lambda node: _rank(by_node[node])):
        if seed in left:
            group = _grown(seed, left, old, new)
            shown = _with_surroundings(group, old, new)
            yield Hunk(name, old.nodes(shown), new.nodes(shown), tuple(by_node[n] for n in group))


def ranked(hunks: Iterable[Hunk]) -> tuple[Hunk, ...]:
    """One of each kind first: those that change the structure, then the commonest."""
    kinds: dict[frozenset[object], list[Hunk]] = {}
    for hunk in hunks:
        kind = frozenset(
            (
                e.action,
                e.opcode if e.action != "changed" else "",
                e.was,
                *(f.name for f in e.fields),
            )
            for e in hunk.edits
        )
        kinds.setdefault(kind, []).append(hunk)
    groups = sorted(kinds.values(), key=_worth)
    firsts = (structs.replace(same[0], alike=len(same)) for same in groups)
    return (*firsts, *(structs.replace(hunk, alike=0) for same in groups for hunk in same[1:]))


def _worth(same: list[Hunk]) -> tuple[object, ...]:
    edits = same[0].edits
    replaces = {"created", "deleted"} <= {edit.action for edit in edits if edit.kind == "op"}
    return min(map(_rank, edits)), not replaces, -len(same)


def _rank(edit: NodeEdit) -> tuple[bool, int]:
    return edit.kind != "op" or edit.action == "changed", _ACTIONS_BY_RANK.index(edit.action)


def _grown(seed: NodeId, left: set[NodeId], old: "_Side", new: "_Side") -> list[NodeId]:
    """The edits nearest to `seed`, which are taken out of `left`."""
    group: list[NodeId] = []
    queue = deque([seed])
    while queue and len(group) < _MOST_EDITS:
        if (node := queue.popleft()) not in left:
            continue
        left.remove(node)
        group.append(node)
        if new.function.row(node) is None:
            queue.extendleft(new.next_from(old.script(node), left))
        for side in (old.function, new.function):
            for near in side.neighbours(node):
                further = [] if near in left else side.neighbours(near)
                queue.extend([near, *further] if len(further) <= _FAN_OUT else ())
    return group


def _with_surroundings(group: list[NodeId], old: "_Side", new: "_Side") -> list[NodeId]:
    """Both sides show the same nodes where they have them, so that the eye can compare."""
    sides = (old.function, new.function)
    tensors = (near for node in group if node[0] == "op" for near in _operands(node, *sides))
    users = (
        near
        for node in group
        for side in sides
        for near in (side.neighbours(node) if node[0] == "tensor" else ())
    )
    beside = [*new.beside(group), *old.beside(group)]
    shown = [*list(dict.fromkeys((*group, *tensors, *users)))[: _MOST_NODES - len(beside)], *beside]
    for side, other in ((old, new), (new, old)):
        if not any(node[0] == "op" and side.function.row(node) for node in shown):
            shown += side.landmark(shown, other)
    return list(dict.fromkeys(shown))


def _operands(node: NodeId, before: DumpedFunction, after: DumpedFunction) -> list[NodeId]:
    """Those that only one side has come first."""
    count = Counter(
        [*dict.fromkeys(before.neighbours(node)), *dict.fromkeys(after.neighbours(node))]
    )
    return sorted(count, key=count.__getitem__)[:_MOST_OPERANDS]


class _Side:
    """The function before or after the pass."""

    def __init__(self, function: DumpedFunction, edits: dict[NodeId, NodeEdit]) -> None:
        self.function, self._edits = function, edits
        self._next = dict(pairwise(function.operations))
        self._previous = {later: earlier for earlier, later in self._next.items()}
        # A pass that builds the graph anew keeps no tensor, only the lines of the user's kernel.
        self._by_script: dict[Place, deque[NodeId]] = {}
        for magic, row in function.operations.items():
            edit = edits.get(("op", magic))
            if row.script and edit and edit.action in ("created", "deleted"):
                self._by_script.setdefault(row.script, deque()).append(("op", magic))

    def script(self, node: NodeId) -> Place | None:
        row = self.function.row(node)
        return row.script if row else None

    def next_from(self, script: Place | None, left: set[NodeId]) -> list[NodeId]:
        """An operation of this side alone, from that line and in no hunk yet, if there is one."""
        waiting = self._by_script.get(script, deque()) if script else deque()
        while len(waiting) > 1 and waiting[0] not in left:
            waiting.popleft()
        return list(islice(waiting, 1))

    def landmark(self, shown: list[NodeId], other: "_Side") -> list[NodeId]:
        """For a side that would show no operation: one that tells where the other side's stand."""
        for node in shown:
            if found := self.function.neighbours(node)[:1] if node[0] == "tensor" else []:
                return found
        for script in filter(None, map(other.script, shown)):
            if alike := self._by_script.get(script):
                return [alike[0], *self.function.neighbours(alike[0])[:_MOST_NEIGHBOURS]]
        first = next((magic for kind, magic in shown if kind == "op"), -1)
        opcode = other.function.operations.get(first, Row()).get(known.OPCODE)
        for _ in range(_MOST_NODES):
            if (first := other._previous.get(first, -1)) in self.function.operations:
                return [("op", first)]
        some = list(islice(self.function.operations.items(), _MOST_SEARCHED))
        some.sort(key=lambda item: item[1][known.OPCODE] != opcode)
        return [("op", magic) for magic, _ in some[:1]]

    def beside(self, group: list[NodeId]) -> list[NodeId]:
        """What stands around a lone operation: it may have no operands, as a barrier has none."""
        if len(group) > 1 or group[0][0] != "op" or self.function.row(group[0]) is None:
            return []
        if tensors := self.function.neighbours(group[0]):
            users = (self.function.neighbours(tensor)[:_MOST_NEIGHBOURS] for tensor in tensors[:2])
            return [op for some in users for op in some]
        found: list[NodeId] = []
        for step in (self._previous, self._next):
            at = group[0][1]
            for _ in range(_MOST_OPERANDS):
                if (following := step.get(at)) is None:
                    break
                found.append(("op", at := following))
                if ("op", at) not in self._edits:
                    break
        return found

    def nodes(self, shown: list[NodeId]) -> tuple[DumpNode, ...]:
        here = [node for node in shown if self.function.row(node) is not None]
        return tuple(self._node(node, set(here)) for node in here)

    def _node(self, node: NodeId, here: set[NodeId]) -> DumpNode:
        edit = self._edits.get(node)
        whole = self.function.node(node, edit.action if edit else "same")
        if node[0] == "tensor":
            return whole
        inputs, outputs = (
            tuple(magic for magic in magics if ("tensor", magic) in here)
            for magics in (whole.inputs, whole.outputs)
        )
        hidden = len(whole.inputs + whole.outputs) - len(inputs + outputs)
        previous = self._previous.get(node[1], -1)
        chained = ("op", previous) in here and not (
            (inputs or outputs) and self.function.neighbours(("op", previous))
        )
        follows = previous if chained else None
        return structs.replace(
            whole, inputs=inputs, outputs=outputs, hidden=hidden, follows=follows
        )
