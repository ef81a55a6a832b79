"""Which place of an old revision is which of the new. Lines shift, and code moves to helpers."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from passflow.model import Place, Site

Moved = Callable[[Place], Place | None]
"""Where a line of the old tree is in the new one. None if it was edited, or is not known."""


class Pairing(NamedTuple):
    kept: list[tuple[Site, Site]]
    """Those that are surely the same place: the old one, and the new."""
    gone: list[Site]
    come: list[Site]
    """Only what one side has more than the other, so one of the two lists is empty."""


def unknown(_: Place) -> None:
    """Without the trees, places are told apart by their functions alone."""


def paired(before: Sequence[Site], after: Sequence[Site], moved: Moved) -> Pairing:
    old, new = _by_line(before), _by_line(after)
    kept = []
    for place in list(old):
        if (now := moved(place)) in new:
            kept.append((old.pop(place), new.pop(now)))
    for likeness in (_function, _file, _anywhere):
        for place in sorted(old):
            alike = likeness(old[place])
            twins = sorted(now for now, site in new.items() if likeness(site) == alike)
            rivals = sum(likeness(site) == alike for site in old.values())
            if twins:
                pair = old.pop(place), new.pop(twins[0])
                kept += [pair] if likeness is _function and rivals == len(twins) else []
    return Pairing(kept, list(old.values()), list(new.values()))


def _by_line(sites: Sequence[Site]) -> dict[Place, Site]:
    found: dict[Place, Site] = {}
    for site in sites:
        found.setdefault(site.source, site)
    return found


def _function(site: Site) -> tuple[str, ...]:
    return site.source.file, site.function


def _file(site: Site) -> tuple[str, ...]:
    return (site.source.file,)


def _anywhere(_: Site) -> tuple[str, ...]:
    return ()
