"""The fewest additions, removals and moves that turn one model's strategies into another's."""

from typing import NamedTuple

from msgspec import structs
from rapidfuzz.distance import LCSseq

from passflow.graph.diff_facts import DiffRow, PipelineChange
from passflow.model import Entry, Model


class _Loose(NamedTuple):
    """An entry outside the longest common subsequence of its strategy's two lists."""

    strategy: str
    row: int
    """Its place among the strategy's steps."""
    entry: Entry
    follows: tuple[str, ...]


def order_changes(
    old: Model, new: Model, ignored: set[str]
) -> tuple[list[PipelineChange], dict[str, tuple[DiffRow, ...]]]:
    """The changes, and both lists in one for each strategy."""
    steps: dict[str, list[DiffRow]] = {}
    gone: list[_Loose] = []
    come: list[_Loose] = []
    for name in dict.fromkeys((*new.strategies, *old.strategies)):
        was, now = (_entries(model, name, ignored) for model in (old, new))
        rows = steps[name] = []
        for block in LCSseq.opcodes([e.name for e in was], [e.name for e in now]):
            if block.tag == "delete":
                for at in range(block.src_start, block.src_end):
                    gone.append(_loose(name, len(rows), was, at))
                    rows.append(DiffRow(was[at].name, "removed", old.passes[was[at].name].stage))
            for at in range(block.dest_start, block.dest_end):
                is_kept = block.tag == "equal"
                if not is_kept:
                    come.append(_loose(name, len(rows), now, at))
                stage = new.passes[now[at].name].stage
                rows.append(DiffRow(now[at].name, "kept" if is_kept else "added", stage))

    origins = _origins(gone, come)
    for target, origin in origins.items():
        for end, fate in ((target, "arrived"), (origin, "left")):
            rows = steps[end.strategy]
            rows[end.row] = structs.replace(rows[end.row], fate=fate)
    changes = _strategy_changes(old, new)
    for end in come:
        if end in origins:
            changes.append(_move(origins[end], end, steps[end.strategy]))
        elif end.strategy in old.strategies:
            changes.append(
                PipelineChange(
                    "added",
                    end.entry.name,
                    end.entry.source,
                    "new",
                    end.strategy,
                    after=end.follows,
                )
            )
    changes += [
        PipelineChange(
            "removed", end.entry.name, end.entry.source, "old", end.strategy, end.follows
        )
        for end in gone
        if end not in origins.values() and end.strategy in new.strategies
    ]
    return changes, {name: tuple(rows) for name, rows in steps.items()}


def _entries(model: Model, strategy: str, ignored: set[str]) -> list[Entry]:
    entries = model.strategies[strategy].entries if strategy in model.strategies else ()
    return [entry for entry in entries if entry.name not in ignored]


def _loose(strategy: str, row: int, entries: list[Entry], at: int) -> _Loose:
    return _Loose(strategy, row, entries[at], (entries[at - 1].name,) if at else ())


def _origins(gone: list[_Loose], come: list[_Loose]) -> dict[_Loose, _Loose]:
    """Where each moved entry was: in its own strategy if possible."""
    origins: dict[_Loose, _Loose] = {}
    free: dict[str, list[_Loose]] = {}
    for end in gone:
        free.setdefault(end.entry.name, []).append(end)
    for anywhere in (False, True):
        for target in come:
            ends = free.get(target.entry.name, [])
            origin = next((e for e in ends if anywhere or e.strategy == target.strategy), None)
            if origin and target not in origins:
                origins[target] = origin
                ends.remove(origin)
    return origins


def _move(origin: _Loose, target: _Loose, rows: list[DiffRow]) -> PipelineChange:
    entry = target.entry
    move = PipelineChange(
        "moved", entry.name, entry.source, "new", target.strategy, origin.follows, target.follows
    )
    if origin.strategy != target.strategy:
        return structs.replace(move, from_strategy=origin.strategy)
    first, last = sorted((origin.row, target.row))
    crossed = tuple(step.name for step in rows[first:last] if step.fate == "kept")
    return structs.replace(move, others=crossed, earlier=target.row < origin.row)


def _strategy_changes(old: Model, new: Model) -> list[PipelineChange]:
    return [
        PipelineChange(
            "strategy-added", name, found.source, after=tuple(e.name for e in found.entries)
        )
        for name, found in new.strategies.items()
        if name not in old.strategies
    ] + [
        PipelineChange(
            "strategy-removed",
            name,
            found.source,
            "old",
            before=tuple(e.name for e in found.entries),
        )
        for name, found in old.strategies.items()
        if name not in new.strategies
    ]
