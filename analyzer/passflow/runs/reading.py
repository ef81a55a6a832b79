"""A run's files, opened: its log, and its dumps in the order in which they were written."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from passflow.errors import PassflowError
from passflow.graph.order import strategy_order
from passflow.knowledge import runs as known
from passflow.model import Message, Model, message
from passflow.progress import Progress
from passflow.runs.dumps.graph import DumpReader, Graph, UnreadableDumpError
from passflow.runs.dumps.names import PassDumps, dump_sequences
from passflow.runs.files import RunFiles, find_files
from passflow.runs.logs.reader import Log, read_logs
from passflow.runs.orders import listings_of

_WHOLE_ROOT_AND_LEAF = 3


class OpenRun(NamedTuple):
    files: RunFiles
    log: Log
    sequences: list[list[PassDumps]]
    """For each function and strategy, the passes that left dumps."""


class DumpPair(NamedTuple):
    """The graphs around one pass on one function. None is a side without a readable dump."""

    dumps: PassDumps
    before: Graph | None
    after: Graph | None
    problem: Message | None = None


def open_run(model: Model, path: Path, progress: Progress) -> OpenRun:
    files, listings = find_files(path), listings_of(model)
    sequences = dump_sequences(files, listings, strategy_order(model))
    dumped = {sequence[0].function for sequence in sequences}
    return OpenRun(files, read_logs(files, listings, progress, dumped), sequences)


def open_dumped_run(model: Model, path: Path, progress: Progress) -> OpenRun:
    """For what cannot be done with a log alone."""
    run = open_run(model, path, progress)
    if not any(graph_files(dumps.before) for sequence in run.sequences for dumps in sequence):
        raise PassflowError(message("runs.error.no_dumps", path=str(path), dumps=known.DUMP_OPTION))
    return run


def dump_pairs(files: RunFiles, wanted: list[PassDumps], progress: Progress) -> Iterator[DumpPair]:
    """One at a time. Where a pass changed nothing, `before is after`."""
    reader = DumpReader()
    for done, dumps in enumerate(wanted):
        progress(message("runs.progress.dumps"), done, len(wanted))
        old, new = graph_files(dumps.before), graph_files(dumps.after)
        before = after = problem = None
        try:
            before = reader.read(old) if old else None
            # No pass takes the root or every leaf away, so the dump was not written to its end.
            if new and len(new) < min(len(old), _WHOLE_ROOT_AND_LEAF):
                raise UnreadableDumpError(new[0], message("runs.dump.parts_missing"))
            after = reader.read(new) if new else None
        except UnreadableDumpError as error:
            problem = message("runs.dump.why", file=files.name(error.path), why=error.why)
        yield DumpPair(dumps, before, after, problem)


def graph_files(paths: list[Path]) -> list[Path]:
    return [path for path in paths if ".json" in path.suffixes[-2:]]
