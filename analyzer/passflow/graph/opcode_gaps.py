"""The code that handles the opcodes that a new one is like, and not the new one."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, Protocol, get_args

from passflow.graph.order import timeline
from passflow.knowledge import diagnostics, flow
from passflow.model import Fact, Model, Place
from passflow.model.code_map import Reached, Routine
from passflow.model.opcode_group import GroupKind, OpcodeGroup

Area = Literal["registry", "passes", "shared", "back_end", "other", "earlier"]
"""Who runs the code: start-up, which fills tables for all; a few passes; many; code generation;
none of these; only passes that come before any that creates the new opcode."""

_FEW_PASSES = 3
"""Code that more passes run is a shared utility, and is listed once rather than by pass."""
_MOST_SIBLINGS = 3
"""Each further one brings in all the code that names it."""
_WEAKEST_SIBLING = 0.3
"""As a part of the closest one's score."""


class Sibling(Fact, frozen=True):
    opcode: str
    shared: int
    """How many sets, tables, switches and conditions name both."""


class OpcodeGap(Fact, frozen=True):
    """Code that names the opcodes `handles`, and not the new one."""

    kind: GroupKind
    source: Place
    """Where it names the first of them."""
    name: str
    """Of the set or table."""
    function: str
    handles: tuple[str, ...]
    area: Area
    passes: tuple[str, ...]
    """Those that can run it, in their order; if any can meet the new opcode, those alone."""
    named_nearby: bool
    """Another test in the same function names the new opcode."""


class LineMap(Protocol):
    """The part of a `CodeMap` that is asked, and only of the groups' own lines."""

    def routine_at(self, place: Place) -> Routine | None: ...

    def reached(self, places: Sequence[Place]) -> list[list[Reached]]: ...


def siblings(new: str, groups: Sequence[OpcodeGroup]) -> list[Sibling]:
    """The opcodes that it is most often named with. A small set says more than a large one."""
    shared, closeness = Counter[str](), dict[str, float]()
    for group in groups:
        if new in group.lines and group.kind != "registry":
            for other in (o for o in group.lines if o != new and not _are_opposite(new, o)):
                shared[other] += 1
                closeness[other] = closeness.get(other, 0) + len(group.lines) ** -0.5
    scores = {other: closeness[other] * (1 + _likeness(new, other)) for other in closeness}
    best = sorted(scores, key=lambda other: (-scores[other], other))
    # The nearest are often as new as it is. One that is handled nowhere else teaches nothing.
    older = [o for o in best if any(o in g.lines and new not in g.lines for g in groups)]
    close = [o for o in older if scores[o] >= _WEAKEST_SIBLING * scores[older[0]]]
    return [Sibling(other, shared[other]) for other in close[:_MOST_SIBLINGS]]


def namesake(new: str, declared: Sequence[str], groups: Sequence[OpcodeGroup]) -> str | None:
    """For an opcode that no code names yet: the most alike in name, else the nearest in the enum.

    Of two neighbours the earlier wins, since an opcode is mostly added below its model.
    """
    if new not in declared:
        return None
    named = {opcode for group in groups if group.kind != "registry" for opcode in group.lines}
    own = declared.index(new)
    ranked = (
        (-_likeness(new, other), abs(at - own), at, other)
        for at, other in enumerate(declared)
        if other != new and other in named and not _are_opposite(new, other)
    )
    return min(ranked, default=(None,))[-1]


def _are_opposite(one: str, other: str) -> bool:
    return diagnostics.OPPOSITE_WORDS.get(one.rpartition("_")[2]) == other.rpartition("_")[2]


def _likeness(one: str, other: str) -> float:
    """The share of their names' words that both have."""
    first, second = (set(name.split("_")[1:]) for name in (one, other))
    return 2 * len(first & second) / max(len(first | second), 1)


def opcode_gaps(
    model: Model, code: LineMap, groups: Sequence[OpcodeGroup], new: str, like: Sequence[str]
) -> list[OpcodeGap]:
    """By area, then by the first pass. Opcodes are spelt as states: `Opcode::OP_VIEW`."""
    lacking = [g for g in groups if new not in g.lines and not g.lines.keys().isdisjoint(like)]
    handled = [tuple(old for old in like if old in group.lines) for group in lacking]
    places = [Place(g.source.file, g.lines[h[0]]) for g, h in zip(lacking, handled, strict=True)]
    naming = {code.routine_at(Place(g.source.file, g.lines[new])) for g in groups if new in g.lines}
    order = {name: at for at, name in enumerate(dict.fromkeys((*timeline(model), *model.passes)))}
    since = _first_seen(model, new, order)
    # A set outside any function is run by whoever runs the lines that name it.
    lines = [
        [place] if code.routine_at(place) else list(group.uses)
        for group, place in zip(lacking, places, strict=True)
    ]
    inside = sorted({line for each in lines for line in each if code.routine_at(line)})
    reached = dict(zip(inside, code.reached(inside), strict=True))
    gaps = []
    for group, handles, place, own in zip(lacking, handled, places, lines, strict=True):
        names = {each.name for line in own for each in reached.get(line, ())}
        every = sorted(names, key=order.__getitem__)
        later = [name for name in every if order[name] >= since]
        area: Area = "earlier" if every else "other"
        if group.kind == "registry":
            area = "registry"
        elif later:
            area = "passes" if len(later) <= _FEW_PASSES else "shared"
        elif any(map(_in_back_end, (place, *own))):
            area = "back_end"
        routine = code.routine_at(place) if group.kind != "registry" else None
        nearby = routine is not None and routine in naming and group.kind == "condition"
        function, passes = routine.name if routine else "", tuple(later or every)
        gaps.append(
            OpcodeGap(group.kind, place, group.name, function, handles, area, passes, nearby)
        )

    def rank(gap: OpcodeGap) -> tuple[object, ...]:
        passes = [order[name] for name in gap.passes] if gap.area == "passes" else []
        return get_args(Area).index(gap.area), passes, gap.kind == "condition", gap.source

    return sorted(gaps, key=rank)


def _in_back_end(place: Place) -> bool:
    return place.file.startswith((*flow.BACK_END_FOLDERS, *flow.BACK_END_FILES))


def _first_seen(model: Model, opcode: str, order: dict[str, int]) -> int:
    """The position from which a graph may hold it. Where nothing is known to make it, any."""
    state = model.states.get(opcode)
    makers = (
        order[name]
        for name, found in model.passes.items()
        if any(r.opcode == opcode and r.action != "deletes" for r in found.rewrites)
    )
    return 0 if state and state.front_end else min(makers, default=0)
