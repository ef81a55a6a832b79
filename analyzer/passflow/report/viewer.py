"""What the viewer shows of a real compile, one pass at a time."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, partial
from typing import Literal

from passflow.model import Fact, Model, Place
from passflow.model.condition import ALWAYS, Condition
from passflow.report.conditions import essential
from passflow.runs.diff_facts import (
    EditKind,
    FieldChange,
    Hunk,
    NodeEdit,
    NodeKind,
    PassDiff,
    PassStatus,
)
from passflow.runs.facts import Failure, MatchKind, RealRun
from passflow.workspace import Workspace

Status = PassStatus | Literal["unfinished", "undumped"]

_MOST_TERMS = 5
_MOST_NOTES = 2
_LONGEST_NOTE = 24
"""A longer value makes a box too wide. The table under the picture has it."""


class SourceLine(Fact, frozen=True):
    """Inferred: a line of the tree that can make a change. Dumps do not say which line did."""

    source: Place | None
    code: str
    match: MatchKind
    others: tuple[Place, ...]
    """The other lines of the pass that can; `source` is the likeliest."""
    when: Condition


class ChangeRow(Fact, frozen=True):
    """One change to one or more operations or tensors: an edit, or one field of an edit."""

    action: EditKind
    kind: NodeKind
    opcode: str
    was: str
    field: FieldChange | None
    cause: SourceLine
    ids: tuple[int, ...]


class ShownPass(Fact, frozen=True):
    diff: PassDiff
    status: Status
    opens: bool
    """It starts the passes of another function, or of another strategy."""
    counts: dict[EditKind, int]
    """How many operations and tensors each action concerns."""
    failure: Failure | None
    source: Place | None
    """None if the tree has no such pass."""


def shown_passes(model: Model, run: RealRun, diffs: Iterable[PassDiff]) -> Iterator[ShownPass]:
    """Each dumped pass; for a run without dumps, each pass of its log."""
    last: PassDiff | None = None
    for diff, status in _or_logged(run, diffs):
        opens = last is None or last.function != diff.function or last.index >= diff.index
        counts = Counter(edit.action for hunk in diff.hunks for edit in hunk.edits)
        failure = next((each for each in run.failures if _is_of(each, diff)), None)
        known = model.passes.get(diff.name)
        source = (known.entry_point or known.source) if known else None
        yield ShownPass(diff, "failed" if failure else status, opens, dict(counts), failure, source)
        last = diff


def _is_of(failure: Failure, diff: PassDiff) -> bool:
    if failure.function and diff.function:
        return (failure.name, failure.function) == (diff.name, diff.function)
    return failure.name == diff.name and diff.status == "failed"


def _or_logged(run: RealRun, diffs: Iterable[PassDiff]) -> Iterator[tuple[PassDiff, Status]]:
    is_dumped = False
    for diff in diffs:
        is_dumped = True
        # A dump may be missing because the user stopped the compile.
        yield diff, "unfinished" if diff.status == "failed" else diff.status
    times = {time.name: time.microseconds for time in run.times}
    for order in () if is_dumped else run.orders:
        for index, name in enumerate(order.passes, order.unseen):
            if name in order.skipped:
                yield PassDiff(name, index, "", "skipped"), "skipped"
            elif order.ending in ("failed", "crashed") and name == order.passes[-1]:
                yield PassDiff(name, index, "", "failed"), "failed"
            else:
                yield PassDiff(name, index, "", "unreadable", times.get(name)), "undumped"


class Explainer:
    """Ties the edits of a hunk to the text of the tree's lines."""

    def __init__(self, workspace: Workspace) -> None:
        self._lines_of = cache(lambda file: (workspace.tree.text(file) or "").split("\n"))
        self._essential = cache(partial(essential, most=_MOST_TERMS))

    def lines(self, hunk: Hunk) -> list[ChangeRow]:
        """Edits that differ only in what they are done to share a line."""
        ids: dict[
            tuple[EditKind, NodeKind, str, str, FieldChange | None, SourceLine], list[int]
        ] = {}
        for edit in hunk.edits:
            if edit.action != "changed":
                cause = self._cause(edit, self._essential(edit.rule.when) if edit.rule else ALWAYS)
                key = (edit.action, edit.kind, edit.opcode, edit.was, None, cause)
                ids.setdefault(key, []).append(edit.id)
        for edit in hunk.edits:
            for field in edit.fields:
                cause = self._cause(field, ALWAYS)
                ids.setdefault(("changed", edit.kind, "", "", field, cause), []).append(edit.id)
        return [ChangeRow(*key, tuple(same)) for key, same in ids.items()]

    def _cause(self, change: NodeEdit | FieldChange, when: Condition) -> SourceLine:
        source = change.source
        code = self._lines_of(source.file)[source.line - 1 : source.line] if source else []
        return SourceLine(source, "".join(code).strip(), change.match, change.others, when)


def noted_fields(edit: NodeEdit) -> list[FieldChange]:
    """The changed fields that are short enough to stand in the picture."""
    short = (
        field
        for field in edit.fields
        if max(len(field.before or ""), len(field.after or "")) <= _LONGEST_NOTE
    )
    return list(short)[:_MOST_NOTES]
