"""What does work in one compile, keyed by occurrence: a pass that runs twice has two positions."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from passflow.graph.order import Slot, chosen_arches, compile_order, kept_entries, strategy_order
from passflow.model import Model


class Occurrence(NamedTuple):
    """One run of a pass. It stays the same when its entry moves, even to another strategy."""

    name: str
    identifier: str
    repeat: int = 0
    """How many earlier strategies of the compile use this identifier too."""


class Schedule:
    """Slots in the order in which they run. Disabled ones do nothing, and are left out."""

    def __init__(self, slots: Iterable[Slot]) -> None:
        self.slots: dict[Occurrence, Slot] = {}
        self.runs: dict[str, list[Occurrence]] = {}
        """The occurrences of each pass; the passes are in the order of their first."""
        seen: Counter[str] = Counter()
        for slot in slots:
            occurrence = Occurrence(slot.name, slot.identifier, seen[slot.identifier])
            seen[slot.identifier] += 1
            if not slot.disabled:
                self.slots[occurrence] = slot
                self.runs.setdefault(slot.name, []).append(occurrence)
        self.position = {occurrence: at for at, occurrence in enumerate(self.slots)}

    def __iter__(self) -> Iterator[Occurrence]:
        return iter(self.slots)

    def __len__(self) -> int:
        return len(self.slots)

    def __contains__(self, item: Occurrence | str) -> bool:
        return item in (self.runs if isinstance(item, str) else self.slots)

    def first(self, name: str) -> int:
        return self.position[self.runs[name][0]]

    def last(self, name: str) -> int:
        return self.position[self.runs[name][-1]]

    def precedes(self, before: str, after: str) -> bool:
        """Whether some run of the pass `before` comes before some run of `after`."""
        return before in self and after in self and self.first(before) < self.last(after)

    def swapped_in(self, other: "Schedule") -> list[tuple[Occurrence, Occurrence]]:
        """Each (before, after) of two passes here that `other` runs the other way round."""
        common = [(each, other.position[each]) for each in self if each in other.position]
        return [
            (before, after)
            for at, (before, there) in enumerate(common)
            for after, then in common[at + 1 :]
            if then < there and before.name != after.name
        ]

    def renamed(self, names: Mapping[str, str]) -> "Schedule":
        """For a comparison with a later tree, in which these passes have other names."""
        return Schedule(
            replace(
                slot,
                name=names.get(slot.name, slot.name),
                identifier=names.get(slot.identifier, slot.identifier),
            )
            for slot in self.slots.values()
        )


def schedule(model: Model, arch: str | None = None) -> Schedule:
    """One whole compile on `arch`. Without one, whatever runs on some architecture."""
    if arch is not None:
        return Schedule(compile_order(model, arch))
    slots = {
        (slot.strategy, slot.identifier): slot
        for each in chosen_arches(model)
        for slot in compile_order(model, each)
    }
    declared = (
        (strategy, entry.identifier)
        for strategy in strategy_order(model)
        for entry in kept_entries(model.strategies[strategy].entries)
    )
    return Schedule(slots[key] for key in declared if key in slots)
