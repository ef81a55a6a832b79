"""The order of passes as a log or the dumps record it, before it meets the model."""

from collections.abc import Mapping

from msgspec import structs

from passflow.model import Fact, Place
from passflow.runs.facts import Ending

Listings = Mapping[str, frozenset[str]]
"""The strategies that list each identifier. They tell where one strategy's run ends."""

FUNCTIONS_NAMED = 20


class RecordedOrder(Fact, frozen=True):
    """One strategy's run over a function, as recorded. Functions that fared alike share one."""

    passes: tuple[str, ...]
    ending: Ending
    functions: tuple[str, ...]
    """The first few of `count`."""
    source: Place
    """Where the record of its last pass is. A dump has line 0."""
    count: int = 1
    skipped: tuple[str, ...] = ()
    strategy: str = ""
    planned: tuple[str, ...] = ()
    """The whole list, where the log announces it."""
    stopped_at: str = ""
    errors: tuple[str, ...] = ()
    """The first error messages of the last pass."""
    lost_start: bool = False
    """The log may have lost its start."""
    indices: tuple[int, ...] = ()
    """From dumps only: the index of each pass. A pass without dumps leaves a gap."""
    idle: tuple[int, ...] = ()
    """The indices in the gaps across which the graph stays the same."""


def shape_of(recorded: RecordedOrder) -> RecordedOrder:
    """What the orders of functions that fared alike have in common."""
    return structs.replace(recorded, functions=(), source=Place("", 0), count=0, errors=())


def merged(first: RecordedOrder, second: RecordedOrder) -> RecordedOrder:
    functions = tuple(dict.fromkeys(first.functions + second.functions))[:FUNCTIONS_NAMED]
    return structs.replace(first, functions=functions, count=first.count + second.count)
