"""Two runs side by side: the first pass after which their graphs differ, and how."""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path
from typing import Literal, NamedTuple

from passflow.knowledge import runs as known
from passflow.model import Fact, Message, Model, listed, message
from passflow.progress import Progress, silent
from passflow.runs.attribution import Attribution
from passflow.runs.diffs import with_skipped
from passflow.runs.dumps.canonical import colours, plain_fields
from passflow.runs.dumps.counts import count_changes, opcodes
from passflow.runs.dumps.function import shown_apart
from passflow.runs.dumps.graph import Graph, RowKey
from passflow.runs.dumps.names import PassDumps
from passflow.runs.facts import DumpChange
from passflow.runs.reading import DumpPair, OpenRun, dump_pairs, open_dumped_run

PassRole = Literal["ran", "disabled", "absent", "failed"]
"""What a pass did in one run. *absent*: it left no dumps, and the graph is as it was."""
Aspect = Literal["operations", "fields", "connections", "schedule", "outcome"]

_MOST_NAMED = 5


class FieldDifference(Fact, frozen=True):
    """A field whose values differ on `count` rows, with one of them from each run."""

    name: str
    count: int
    ids: tuple[int | None, int | None]
    values: tuple[str | None, str | None]


class Divergence(Fact, frozen=True):
    """Pairs hold what is so in the first run and in the second."""

    functions: tuple[str, str]
    name: str | None
    """The pass. None if the graphs differ before the first that both runs dumped."""
    last_same: str | None
    parts: tuple[PassRole, PassRole]
    aspect: Aspect
    """The coarsest in which they differ."""
    opcodes: dict[str, tuple[int, int]]
    fields: tuple[FieldDifference, ...]
    changes: tuple[tuple[DumpChange, ...], tuple[DumpChange, ...]]
    """What the pass changed."""


class Comparison(Fact, frozen=True):
    same: bool
    """Whether every function of either run was compared to its end, and no difference found."""
    first: str | None
    """The earliest pass among `divergences`."""
    divergences: tuple[Divergence, ...]
    functions: int
    """How many were compared."""
    disabled: tuple[tuple[str, ...], tuple[str, ...]]
    """The passes that the log of only this run calls skipped."""
    gaps: tuple[Message, ...]
    """What could not be compared."""


class _State(NamedTuple):
    """One run around one pass. `after` is None where that is not known."""

    part: PassRole
    before: Graph | None
    after: Graph | None


def compare_runs(
    model: Model, one: Path, other: Path, arch: str | None = None, progress: Progress = silent
) -> Comparison:
    runs = open_dumped_run(model, one, progress), open_dumped_run(model, other, progress)
    gaps: list[Message] = []
    pairs = list(_paired(runs, (one, other), gaps))
    found = []
    for done, sequences in enumerate(pairs):
        progress(message("runs.progress.dumps"), done, len(pairs))
        if divergence := _first_divergence(model, runs, sequences, arch, gaps):
            found.append(divergence)
    found.sort(key=lambda placed: placed[0])
    here, there = (run.log.skipped for run in runs)
    return Comparison(
        same=not (found or gaps),
        first=found[0][1].name if found else None,
        divergences=tuple(divergence for _, divergence in found),
        functions=len(pairs),
        disabled=(
            tuple(n for n in here if n not in there),
            tuple(n for n in there if n not in here),
        ),
        gaps=tuple(gaps),
    )


def _paired(
    runs: tuple[OpenRun, OpenRun], paths: tuple[Path, Path], gaps: list[Message]
) -> Iterator[tuple[list[PassDumps], list[PassDumps]]]:
    """Functions of one name, less the number at its end, that share a pass."""
    others, alone = list(runs[1].sequences), []
    for sequence in runs[0].sequences:
        names = {dumps.name for dumps in sequence}
        fitting = (
            other
            for other in others
            if _stem(other) == _stem(sequence) and any(dumps.name in names for dumps in other)
        )
        if twin := next(fitting, None):
            others = [other for other in others if other is not twin]
            yield sequence, twin
        else:
            alone.append(sequence)
    for path, unpaired in zip(paths, (alone, others), strict=True):
        if unpaired:
            functions = listed((sequence[0].function for sequence in unpaired), _MOST_NAMED)
            gaps.append(message("runs.against.only_in", path=str(path), functions=functions))


def _stem(sequence: list[PassDumps]) -> str:
    return re.sub(r"_\d+$", "", sequence[0].function)


def _first_divergence(
    model: Model,
    runs: tuple[OpenRun, OpenRun],
    sequences: tuple[list[PassDumps], list[PassDumps]],
    arch: str | None,
    gaps: list[Message],
) -> tuple[int, Divergence] | None:
    functions = (sequences[0][0].function, sequences[1][0].function)
    lists = [with_skipped(sequence, run.log) for sequence, run in zip(sequences, runs, strict=True)]
    turns = _aligned(*lists)
    walks = (_states(run, [turn[side] for turn in turns], gaps) for side, run in enumerate(runs))
    last_same, unknown = None, []
    settled: tuple[Graph | None, Graph | None] = (None, None)

    def differ(one: Graph | None, other: Graph | None) -> Aspect | None:
        nonlocal settled
        if one is None or other is None or (one is settled[0] and other is settled[1]):
            return None
        settled = (one, other)
        return _aspect(one, other)

    for at, (turn, a, b) in enumerate(zip(turns, *walks, strict=True)):
        name, parts = next(filter(None, turn)).name, (a.part, b.part)
        if last_same is None and (aspect := differ(a.before, b.before)):
            how = _how(a.before or {}, b.before or {})
            return -1, Divergence(functions, None, None, parts, aspect, *how, ((), ()))
        aspect = "outcome" if parts.count("failed") == 1 else differ(a.after, b.after)
        if aspect:
            how = _how(a.after, b.after) if a.after and b.after else ({}, ())
            lines = Attribution(model, name, arch)
            changes = (_changes(a, lines), _changes(b, lines))
            return at, Divergence(functions, name, last_same, parts, aspect, *how, changes)
        if a.after is not None and b.after is not None:
            last_same = name
        elif "failed" not in parts:
            unknown.append(name)
    if unknown:
        names = listed(unknown, _MOST_NAMED)
        gaps.append(message("runs.against.not_dumped", function=functions[0], names=names))
    return None


def _aligned(
    one: list[PassDumps], other: list[PassDumps]
) -> list[tuple[PassDumps | None, PassDumps | None]]:
    names = ([dumps.name for dumps in side] for side in (one, other))
    turns: list[tuple[PassDumps | None, PassDumps | None]] = []
    for how, i, j, k, m in SequenceMatcher(None, *names, autojunk=False).get_opcodes():  # type: ignore[call-overload]
        if how == "equal":
            turns += zip(one[i:j], other[k:m], strict=True)
        else:
            turns += [*((dumps, None) for dumps in one[i:j]), *((None, d) for d in other[k:m])]
    return turns


def _states(run: OpenRun, turns: list[PassDumps | None], gaps: list[Message]) -> Iterator[_State]:
    """The run's graph at each turn, also at those of passes that left no dumps in it."""
    dumped = [dumps for dumps in turns if dumps and (dumps.before or dumps.after)]
    pairs = dump_pairs(run.files, dumped, silent)
    coming: DumpPair | None = next(pairs, None)
    graph = coming.before if coming else None
    started = False
    for dumps in turns:
        if coming and dumps is coming.dumps:
            if coming.problem:
                gaps.append(coming.problem)
            yield _State("ran" if dumps and dumps.after else "failed", coming.before, coming.after)
            graph, coming, started = coming.after, next(pairs, None), True
        elif dumps:
            yield _State("disabled", graph, graph)
        else:
            unchanged = started and coming is not None and coming.before is graph
            is_first = not started and coming is not None and coming.dumps.index == 0
            yield _State("absent", *[graph if unchanged or is_first else None] * 2)


def _aspect(one: Graph, other: Graph) -> Aspect | None:
    if list(one.items()) == list(other.items()):
        return None
    counts, fields = _how(one, other)
    if counts or fields:
        return "operations" if counts else "fields"
    here, there = colours(one), colours(other)
    if here.graph != there.graph:
        return "connections"
    return None if here.schedule == there.schedule else "schedule"


def _changes(state: _State, lines: Attribution) -> tuple[DumpChange, ...]:
    if state.before is None or state.after is None:
        return ()
    return lines.changes(count_changes(state.before, state.after), opcodes(state.before))


def _how(
    one: Graph, other: Graph
) -> tuple[dict[str, tuple[int, int]], tuple[FieldDifference, ...]]:
    """Fields are compared only where the operations are the same: else all of them differ."""
    one, other = _program(one), _program(other)
    here, there = (
        Counter(r[known.OPCODE] for r in g.values() if known.OPCODE in r) for g in (one, other)
    )
    counts = {
        name: (here[name], there[name])
        for name in sorted(here | there)
        if here[name] != there[name]
    }
    return counts, () if counts else tuple(_field_differences(one, other))


def _program(graph: Graph) -> Graph:
    """Once there are leaves, the function that they came from only repeats them."""
    if not any(row.get(known.GRAPH_TYPE) == known.LEAF_GRAPH for row in graph.values()):
        return graph
    whole = next(iter(graph))[0]
    return {key: row for key, row in graph.items() if key[0] != whole}


def _field_differences(one: Graph, other: Graph) -> Iterator[FieldDifference]:
    values = _values(one), _values(other)
    for name in sorted(values[0].keys() | values[1].keys()):
        here, there = (side.get(name, {}) for side in values)
        surplus = [
            [keys[-1] for held, keys in mine.items() for _ in keys[len(theirs.get(held, ())) :]]
            for mine, theirs in ((here, there), (there, here))
        ]
        if any(surplus):
            a, b = (min(keys, default=None) for keys in surplus)
            b = a if a in surplus[1] else b
            left, right = shown_apart(name, a and one[a][name], b and other[b][name])
            count = max(map(len, surplus))
            yield FieldDifference(
                name, count, (a[2] if a else None, b[2] if b else None), (left, right)
            )


def _values(graph: Graph) -> dict[str, dict[tuple[object, bytes], list[RowKey]]]:
    """For each field, the rows by their opcode and value."""
    found: dict[str, dict[tuple[object, bytes], list[RowKey]]] = {}
    for key, row in graph.items():
        for name, value in plain_fields(row) if key[1] != known.FUNCTION else ():
            found.setdefault(name, {}).setdefault((row.get(known.OPCODE), value), []).append(key)
    return found
