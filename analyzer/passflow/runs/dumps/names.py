"""What the names of dump files say: which pass ran on which function, under which index."""

import filecmp
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from passflow.knowledge import runs as known
from passflow.model import Place
from passflow.runs.files import RunFiles, readable
from passflow.runs.recorded import Listings, RecordedOrder, merged, shape_of


@dataclass
class PassDumps:
    """The dumps around one pass on one function: the function's own, its root's and its leaves'."""

    index: int
    name: str
    function: str
    folder: Path
    before: list[Path] = field(default_factory=list)
    after: list[Path] = field(default_factory=list)

    @property
    def top(self) -> Path:
        """A pass's folder lies in its compile's or its strategy's, unless the files were moved."""
        return self.folder.parent if known.PASS_FOLDER.fullmatch(self.folder.name) else self.folder


def _by_pass(files: RunFiles, listings: Listings) -> list[PassDumps]:
    steps: dict[tuple[Path, int, str], PassDumps] = {}
    for path in files.dumps:
        if parts := known.DUMP_FILE.fullmatch(path.name):
            index, rest = int(parts["index"]), readable(parts["rest"])
            key = (path.parent, index, rest)
            if key not in steps:
                steps[key] = PassDumps(
                    index, *_split(rest, path.parent.name, listings), path.parent
                )
            (steps[key].before if parts["side"] == "Before" else steps[key].after).append(path)
    return list(steps.values())


def _split(rest: str, folder: str, listings: Listings) -> tuple[str, str]:
    """The identifier and the function. Both may hold the underscore that joins them."""
    own = folder.split("_", 2)[2:] if known.PASS_FOLDER.fullmatch(folder) else []
    fitting = [name for name in (*own, *listings) if rest.startswith(f"{name}_")]
    name = max(fitting, key=len, default=rest.partition("_")[0])
    return name, rest[len(name) + 1 :]


def dump_sequences(
    files: RunFiles, listings: Listings, strategies: Sequence[str]
) -> list[list[PassDumps]]:
    """One for each function and strategy. `strategies` are in the order in which they run."""
    by_function: dict[tuple[Path, str], list[PassDumps]] = {}
    for dumps in sorted(_by_pass(files, listings), key=lambda dumps: dumps.index):
        by_function.setdefault((dumps.top, dumps.function), []).append(dumps)

    def turn(sequence: list[PassDumps]) -> tuple[Path, int, int, str]:
        first = sequence[0]
        listed_in = (at for at, s in enumerate(strategies) if s in listings.get(first.name, ()))
        magic = first.function.rpartition("_")[2]
        number = int(magic) if magic.isdecimal() else 0
        return first.top, next(listed_in, len(strategies)), number, first.function

    found = (run for together in by_function.values() for run in _by_strategy(together, listings))
    return sorted(found, key=turn)


def dumped_orders(files: RunFiles, sequences: list[list[PassDumps]]) -> list[RecordedOrder]:
    orders: dict[RecordedOrder, RecordedOrder] = {}
    for sequence in sequences:
        named = known.STRATEGY_FOLDER.fullmatch(sequence[0].top.name)
        recorded = _recorded(files, sequence, readable(named[1]) if named else "")
        shape = shape_of(recorded)
        orders[shape] = merged(orders[shape], recorded) if shape in orders else recorded
    return list(orders.values())


def _by_strategy(steps: list[PassDumps], listings: Listings) -> list[list[PassDumps]]:
    """Each strategy counts from 0, and the older layout puts them all in one folder."""
    runs: list[list[PassDumps]] = []
    for step in steps:
        free = [run for run in runs if run[-1].index < step.index]
        listed_in = listings.get(step.name, frozenset())
        related = [
            run for run in free if any(listed_in & listings.get(s.name, frozenset()) for s in run)
        ]
        if free:
            max(related or free, key=len).append(step)
        else:
            runs.append([step])
    return runs


def _recorded(files: RunFiles, steps: list[PassDumps], strategy: str) -> RecordedOrder:
    last = steps[-1]
    idle = [
        index
        for earlier, later in pairwise(steps)
        if later.index - earlier.index > 1 and _same(earlier.after, later.before)
        for index in range(earlier.index + 1, later.index)
    ]
    return RecordedOrder(
        tuple(step.name for step in steps),
        "cut" if last.after else "crashed",
        (last.function,),
        Place(files.name((last.after or last.before)[0]), 0),
        strategy=strategy,
        indices=tuple(step.index for step in steps),
        idle=(*range(steps[0].index), *idle),
    )


def _same(left: list[Path], right: list[Path]) -> bool:
    try:
        return len(left) == len(right) and all(
            filecmp.cmp(one, other, shallow=False) for one, other in zip(left, right, strict=True)
        )
    except OSError:
        return False  # the comparison of dumps names the file
