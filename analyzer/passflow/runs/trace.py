"""One operation or tensor, followed through every dump of a run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from passflow.errors import PassflowError
from passflow.knowledge import runs as known
from passflow.model import Fact, Message, Model, joined, listed, message
from passflow.progress import Progress, silent
from passflow.runs.attribution import Attribution
from passflow.runs.diff_facts import DumpNode, NodeEdit, NodeKind
from passflow.runs.dumps.edits import Functions, edit_of, is_shared
from passflow.runs.dumps.function import DumpedFunction, NodeId, functions_of
from passflow.runs.dumps.graph import Row
from passflow.runs.dumps.names import PassDumps
from passflow.runs.error_lines import named_ids
from passflow.runs.reading import OpenRun, dump_pairs, open_dumped_run

_ID = re.compile(r"(?:(%)|([A-Za-z_][\w.]*?)[ :=]*)?[\[(]?([0-9]{1,12})[\])]?")
_MOST_NAMED = 6


class TraceStep(Fact, frozen=True):
    """What one pass did to it."""

    name: str
    index: int
    edit: NodeEdit | None
    """None if only the operations that write the tensor changed."""
    node: DumpNode
    """After the pass, or before it if the pass deleted it."""
    counterparts: tuple[DumpNode, ...] = ()
    """What it took the place of, if it was created; what took its place, if it was deleted."""
    producers: tuple[NodeEdit, ...] = ()


class Trace(Fact, frozen=True):
    function: str
    """The function that the passes were applied to."""
    first: DumpNode | None
    """As the first dump has it; None if a pass made it."""
    steps: tuple[TraceStep, ...]
    last: DumpNode
    leaf: str
    """The leaf or root that holds it in the end, if one does."""
    ends: str
    """The last pass that was dumped with it, or that deleted it."""
    broke_off: bool
    """Whether that pass left no dump after itself."""
    producers: tuple[DumpNode, ...]
    consumers: tuple[DumpNode, ...]
    """An operation's are its operands and its results."""


class Traces(Fact, frozen=True):
    traces: tuple[Trace, ...]
    """Ids are unique only within a function, or a leaf. Those of a failed function come first."""
    notes: tuple[Message, ...]


class NodeQuery(NamedTuple):
    kinds: tuple[NodeKind, ...]
    id: int
    opcode: str = ""


def parse_id(text: str) -> NodeQuery:
    """`31`, `Tensor[31]`, `%31`, `op:10032` or `COPY_IN[10032]`."""
    if not (parts := _ID.fullmatch(text.strip())):
        raise PassflowError(message("runs.trace.bad_id", id=text))
    word, number = parts[2] or "", int(parts[3])
    if parts[1] or "tensor" in word.lower():
        return NodeQuery(("tensor",), number)
    if word.lower() in ("", "magic"):
        return NodeQuery(("op", "tensor"), number)
    is_opcode = word.lower() not in ("op", "operation", "opmagic")
    return NodeQuery(("op",), number, word.upper().removeprefix("OP_") if is_opcode else "")


def trace(
    model: Model,
    path: Path,
    wanted: NodeQuery,
    function: str = "",
    arch: str | None = None,
    progress: Progress = silent,
) -> Traces:
    """`function` is a part of the name of those to look in."""
    run = open_dumped_run(model, path, progress)
    every = [sequence[0].function for sequence in run.sequences]
    names = [function] if function in every else [name for name in every if function in name]
    sequences = [each for each in run.sequences if each[0].function in names]
    if not sequences:
        there = listed(every, _MOST_NAMED)
        raise PassflowError(message("runs.trace.no_function", name=function, names=there))
    sequences.sort(key=lambda sequence: bool(sequence[-1].after))
    notes: list[Message] = []
    if (magic := _meant_by_error(run, wanted)) is not None:
        notes.append(message("runs.trace.memory_id", written=wanted.id, id=magic))
        wanted = NodeQuery(("tensor",), magic)
    follower = _Follower(model, run, arch, progress, notes)
    found = [
        each
        for sequence in sequences
        for each in follower.follow(sequence, [(kind, wanted.id) for kind in wanted.kinds])
        if not wanted.opcode or wanted.opcode in _opcodes(each)
    ]
    if follower.sharing and magic is None:
        tensors = listed(map(str, sorted(follower.sharing)), _MOST_NAMED)
        notes.append(message("runs.trace.also_memory_id", id=wanted.id, tensors=tensors))
    return Traces(tuple(found), tuple(notes))


def _meant_by_error(run: OpenRun, wanted: NodeQuery) -> int | None:
    failed = (order for order in run.log.orders() if order.errors and "tensor" in wanted.kinds)
    named = (n for o in failed for n in named_ids(run, o.passes[-1], o.functions[0], o.errors))
    return next((each.id for each in named if each.written == wanted.id), None)


def _opcodes(found: Trace) -> set[str]:
    nodes = (found.first, found.last, *(step.node for step in found.steps))
    return {node.opcode for node in nodes if node}


@dataclass
class _History:
    first: DumpNode | None
    steps: dict[tuple[int, NodeEdit | None], TraceStep] = field(default_factory=dict)
    trace: Trace | None = None


@dataclass
class _Follower:
    model: Model
    run: OpenRun
    arch: str | None
    progress: Progress
    notes: list[Message]
    sharing: set[int] = field(default_factory=set)
    """The other tensors whose memory id is the number that is looked for."""

    def follow(self, sequence: list[PassDumps], nodes: list[NodeId]) -> Iterator[Trace]:
        histories: dict[tuple[NodeId, int], _History] = {}
        for dumps, before, after, problem in dump_pairs(self.run.files, sequence, self.progress):
            if problem:
                self.notes.append(joined((problem, message("runs.trace.gap")), "clause"))
            if not before:
                continue
            old = functions_of(before)
            new = old if after is None or after is before else functions_of(after)
            for node in nodes:
                self._pass(histories, node, dumps, old, new)
        for history in {id(history): history for history in histories.values()}.values():
            if history.trace:
                yield structs.replace(history.trace, steps=tuple(history.steps.values()))

    def _pass(
        self,
        histories: dict[tuple[NodeId, int], _History],
        node: NodeId,
        dumps: PassDumps,
        old: Functions,
        new: Functions,
    ) -> None:
        whole = next(iter(new), -1)
        for owner in {**old, **new}:
            before, after = (
                old.get(owner) or DumpedFunction(Row()),
                new.get(owner) or DumpedFunction(Row()),
            )
            if node[0] == "tensor":
                rows = after.tensors.items()
                self.sharing.update(m for m, t in rows if t.get(known.MEMORY_ID) == node[1] != m)
            holder = after if after.row(node) is not None else before
            if holder.row(node) is None:
                continue
            # A leaf shares rows with the function that it came from: theirs is one history.
            inherited = (node, owner) not in histories and (node, whole) in histories
            inherited = inherited and is_shared(node, holder, new[whole])
            first = before.node(node) if before.row(node) is not None else None
            history = histories[node, whole] if inherited else _History(first)
            history = histories.setdefault((node, owner), history)
            if old is not new and (owner in old or not inherited):
                step = _step(
                    node, dumps, before, after, Attribution(self.model, dumps.name, self.arch)
                )
                key = step and (step.index, step.edit)
                if step and key and (key not in history.steps or step.producers):
                    history.steps[key] = step
            leaf = holder.own.name if owner != whole else ""
            # The function's own copy outlives one that a pass deletes from a leaf.
            if leaf or history.trace is None or not history.trace.leaf:
                state = "same" if holder is after else "deleted"
                history.trace = Trace(
                    dumps.function,
                    history.first,
                    (),
                    holder.node(node, state),  # type: ignore[arg-type]
                    leaf,
                    dumps.name,
                    not dumps.after,
                    *_around(node, holder),
                )


def _step(
    node: NodeId,
    dumps: PassDumps,
    before: DumpedFunction,
    after: DumpedFunction,
    lines: Attribution,
) -> TraceStep | None:
    edit = edit_of(node, before, after)
    writers = (*before.producers.get(node[1], ()), *after.producers.get(node[1], ()))
    theirs = (edit_of(("op", op), before, after) for op in dict.fromkeys(writers))
    producers = tuple(
        lines.annotated(e, before, after)
        for e in theirs
        if node[0] == "tensor" and e and e.action != "changed"
    )
    if not (edit or producers):
        return None
    gone = after.row(node) is None
    here, there = (before, after) if gone else (after, before)
    others = _counterparts(node, here, there) if there.row(node) is None else ()
    edit = edit and lines.annotated(edit, before, after)
    return TraceStep(dumps.name, dumps.index, edit, here.node(node), others, producers)


def _counterparts(
    node: NodeId, here: DumpedFunction, there: DumpedFunction
) -> tuple[DumpNode, ...]:
    """What stands in its place on the side that lacks it."""
    kind, magic = node
    found: list[int] = []
    if kind == "tensor":
        for op in here.consumers.get(magic, ()):
            mine = here.operations[op][known.INPUTS]
            other = there.operations.get(op, Row()).get(known.INPUTS, ())
            if len(mine) == len(other):
                found += (b for a, b in zip(mine, other, strict=True) if a == magic)
    else:
        row = here.operations[magic]
        results = row.get(known.OUTPUTS, ())
        writers = (op for tensor in results for op in there.producers.get(tensor, ()))
        # A graph that is built anew keeps only the lines of the user's kernel.
        alike = (
            op
            for op, other in there.operations.items()
            if row.script and (other.script, other[known.OPCODE]) == (row.script, row[known.OPCODE])
        )
        found = [op for op in writers if op not in here.operations]
        found = found or [op for op in alike if op not in here.operations]
    return tuple(there.node((kind, m)) for m in dict.fromkeys(found) if m in there.rows(kind))


def _around(
    node: NodeId, function: DumpedFunction
) -> tuple[tuple[DumpNode, ...], tuple[DumpNode, ...]]:
    kind, magic = node
    if kind == "tensor":
        sides = [function.producers.get(magic, []), function.consumers.get(magic, [])]
    else:
        sides = [function.operations[magic].get(key, []) for key in (known.INPUTS, known.OUTPUTS)]
    other: NodeKind = "op" if kind == "tensor" else "tensor"
    into, out = (
        tuple(function.node((other, m)) for m in dict.fromkeys(side) if m in function.rows(other))
        for side in sides
    )
    return into, out
