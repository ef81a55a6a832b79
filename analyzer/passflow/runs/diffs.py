"""Pass by pass, the part of the graph that changed: what the viewer and the reports draw."""

from collections.abc import Collection, Iterator
from pathlib import Path

from passflow.knowledge import runs as known
from passflow.model import Model
from passflow.progress import Progress, silent
from passflow.runs.attribution import Attribution
from passflow.runs.diff_facts import Hunk, PassDiff, PassStatus
from passflow.runs.dumps.counts import count_changes, opcodes
from passflow.runs.dumps.edits import Functions, edits_between, reordered
from passflow.runs.dumps.function import DumpedFunction, functions_of
from passflow.runs.dumps.graph import Row
from passflow.runs.dumps.hunks import hunks_of, ranked
from passflow.runs.dumps.names import PassDumps
from passflow.runs.logs.reader import Log
from passflow.runs.reading import DumpPair, dump_pairs, open_run


def pass_diffs(
    model: Model,
    path: Path,
    only: Collection[str] | None = None,
    progress: Progress = silent,
    arch: str | None = None,
) -> Iterator[PassDiff]:
    """Function by function, each pass in its turn, or `only` those. A log alone gives nothing.

    Only the dumps around one pass are in memory at a time.
    """
    run = open_run(model, path, progress)
    steps = (dumps for sequence in run.sequences for dumps in with_skipped(sequence, run.log))
    wanted = [dumps for dumps in steps if only is None or dumps.name in only]
    for pair in dump_pairs(run.files, wanted, progress):
        if diff := _diff(pair, Attribution(model, pair.dumps.name, arch), run.log):
            yield diff


def with_skipped(sequence: list[PassDumps], log: Log) -> list[PassDumps]:
    """Also the passes that the log calls skipped, which have no files."""
    first, dumped = sequence[0], {dumps.index for dumps in sequence}
    skipped = (
        PassDumps(index, name, first.function, first.folder)
        for order in log.orders()
        if all(order.passes[d.index : d.index + 1] == (d.name,) for d in sequence)
        for index, name in enumerate(order.passes)
        if name in order.skipped and index not in dumped
    )
    return sorted({dumps.index: dumps for dumps in (*sequence, *skipped)}.values(), key=_index)


def _index(dumps: PassDumps) -> int:
    return dumps.index


def _diff(pair: DumpPair, lines: Attribution, log: Log) -> PassDiff | None:
    dumps, before, after, problem = pair
    head = (dumps.name, dumps.index, dumps.function)
    time = log.function_times.get((dumps.name, dumps.function))
    if problem:
        return PassDiff(*head, "unreadable", time, problem=problem)
    if not (dumps.before or dumps.after):
        return PassDiff(*head, "skipped")
    if before is None:
        return None
    old = functions_of(before)
    if after is None:
        return PassDiff(*head, "failed", time, (_size(old), 0))
    if before is after:
        return PassDiff(*head, "idle", time, (_size(old), _size(old)))
    new = functions_of(after)
    changes = lines.changes(count_changes(before, after), opcodes(before))
    hunks, moved = ranked(_hunks(old, new, lines)), reordered(old, new)
    status: PassStatus = "changed" if changes or hunks or moved else "idle"
    return PassDiff(*head, status, time, (_size(old), _size(new)), changes, moved, hunks)


def _hunks(old: Functions, new: Functions, lines: Attribution) -> Iterator[Hunk]:
    for owner, edits in edits_between(old, new).items():
        # A new root or leaf has no past, but the tensors that it took over have.
        whole = next(iter(old.values()), None) or DumpedFunction(Row())
        before = old.get(owner) or DumpedFunction(whole.own, {}, whole.tensors, whole.raw)
        after = new.get(owner) or DumpedFunction(before.own)
        annotated = [lines.annotated(edit, before, after) for edit in edits]
        yield from hunks_of(annotated, before, after, after.own.name)


def _size(functions: Functions) -> int:
    leaves = [f for f in functions.values() if f.own.get(known.GRAPH_TYPE) == known.LEAF_GRAPH]
    return sum(len(function.operations) for function in leaves or list(functions.values())[:1])
