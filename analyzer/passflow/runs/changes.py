"""What each pass changed in the dumps, set against the writes inferred from its code."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from passflow.model import Message, Model
from passflow.runs.attribution import Attribution
from passflow.runs.dumps.counts import ChangeCounts, count_changes, opcodes
from passflow.runs.facts import DumpChange
from passflow.runs.reading import DumpPair


class Compared(NamedTuple):
    changes: dict[str, tuple[DumpChange, ...]]
    pairs: int
    unreadable: list[Message]


def compare_dumps(model: Model, pairs: Iterable[DumpPair], arch: str | None) -> Compared:
    """Summed over functions."""
    counts: dict[str, ChangeCounts] = {}
    present: dict[str, set[str]] = {}
    unreadable, compared = [], 0
    for dumps, before, after, problem in pairs:
        if problem:
            unreadable.append(problem)
        elif before is not None and after is not None:
            compared += 1
            counts.setdefault(dumps.name, Counter()).update(count_changes(before, after))
            present.setdefault(dumps.name, set()).update(opcodes(before))
    changes = {
        name: Attribution(model, name, arch).changes(found, present[name])
        for name, found in counts.items()
    }
    return Compared(changes, compared, unreadable)
