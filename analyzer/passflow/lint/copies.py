"""Which lists in scripts and docs are copies of a strategy's order, and how they differ from it."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from passflow.graph.memo import per_model
from passflow.graph.order import arch_groups, declared_order, effective_order
from passflow.knowledge import lint as known
from passflow.lint.sequences import out_of_place
from passflow.model import Model
from passflow.model.mention import Name

_FEWEST = 5
_MOSTLY = 0.75


class ListDrift(NamedTuple):
    """How a list differs from what a strategy runs on some architectures."""

    strategy: str
    arches: tuple[str, ...]
    order: list[str]
    """What the list should be."""
    missing: list[str]
    extra: list[Name]
    misplaced: list[Name]
    misnumbered: list[tuple[Name, int]]

    @property
    def size(self) -> int:
        """Wrong numbers count for less than one wrong name."""
        names = len(self.missing) + len(self.extra) + len(self.misplaced)
        return 2 * names + bool(self.misnumbered)


def is_placeholder(word: str) -> bool:
    return re.fullmatch(known.NOT_PASSES, word) is not None


def nearest_order(model: Model, items: tuple[Name, ...]) -> ListDrift | None:
    """The least drift from any effective order. None if the list is no copy of an order."""
    if all(item.number is not None for item in items):  # the numbers say the order
        items = tuple(sorted(items, key=lambda item: item.number or 0))
    drifts = [drift for name in model.strategies for drift in _drifts(model, name, items)]
    return min(drifts, key=lambda drift: drift.size, default=None)


def _drifts(model: Model, strategy: str, items: tuple[Name, ...]) -> Iterator[ListDrift]:
    if model.strategies[strategy].unresolved:
        return
    declared = list(dict.fromkeys(declared_order(model, strategy)))
    elsewhere = {e.name for s in model.strategies.values() for e in s.entries} - set(declared)
    own = {
        item.text: item
        for item in reversed(items)
        if item.text not in elsewhere and item.text[0].isupper() and not is_placeholder(item.text)
    }
    listed = [item for item in items if own.get(item.text) is item]
    position = {name: at for at, name in enumerate(declared)}
    members = [item.text for item in listed if item.text in position]
    moved = out_of_place(members, position)
    steady = [name for name in members if name not in moved]
    if len(steady) < max(_FEWEST, _MOSTLY * len(members)):
        return
    is_numbered = all(item.number is not None for item in listed)
    states_order = is_numbered or all(item.after_arrow for item in items[1:])
    # A list may also show the strategy as it is declared, before any filter.
    for arches, order in (*_orders(model, strategy).items(), ((), declared)):
        if len(members) < _MOSTLY * len(order):
            # Part of the order is a copy only with numbers or arrows: any selection may be sorted.
            first, last = position[steady[0]], position[steady[-1]]
            order = [n for n in order if first <= position[n] <= last or n in moved]
            if not states_order or len(members) < _MOSTLY * len(order):
                continue
        drift = ListDrift(
            strategy,
            arches,
            order,
            [name for name in order if name not in own],
            [item for item in listed if item.text not in order],
            [own[name] for name in moved if name in order],
            [],
        )
        if is_numbered and not drift.size:
            drift.misnumbered.extend(_misnumbered(items, listed))
        yield drift


@per_model
def _orders(model: Model, strategy: str) -> dict[tuple[str, ...], list[str]]:
    return {
        arches: [slot.name for slot in effective_order(model, strategy, arches[0])]
        for arches in arch_groups(model)
    }


def _misnumbered(items: tuple[Name, ...], listed: list[Name]) -> Iterator[tuple[Name, int]]:
    """Numbers go up by one, or by more across an entry that is no pass of this strategy."""
    if len({item.number for item in listed}) == 1:  # Markdown numbers such a list by itself
        return
    for before, item in pairwise(listed):
        between = items.index(item) - items.index(before)
        if not 1 <= (item.number or 0) - (before.number or 0) <= between:
            yield item, (before.number or 0) + 1
