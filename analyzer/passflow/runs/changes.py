"""What each pass changed in the dumps, set against the writes inferred from its code."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple, get_args

from msgspec import structs

from passflow.knowledge import runs as known
from passflow.model import Access, Message, Model, message
from passflow.progress import Progress
from passflow.runs.dumps import PassDumps
from passflow.runs.facts import Change, ChangeKind, Match
from passflow.runs.files import RunFiles
from passflow.runs.graph_diff import ChangeCounts, UnreadableDumpError, compare, opcodes, read_graph
from passflow.runs.orders import pass_of

_ATTRIBUTE = f"{known.ROW_NAMES[known.OPERATIONS]}.{known.ATTRIBUTES}."
_KINDS = get_args(ChangeKind)


class Compared(NamedTuple):
    changes: dict[str, tuple[Change, ...]]
    pairs: int
    unreadable: list[Message]


def compare_dumps(
    model: Model, files: RunFiles, steps: list[PassDumps], progress: Progress
) -> Compared:
    seen: dict[str, ChangeCounts] = {}
    present: dict[str, set[str]] = {}
    unreadable, pairs = [], 0
    for done, step in enumerate(steps):
        progress("Comparing dumps", done, len(steps))
        sides = [
            [p for p in side if ".json" in p.suffixes[-2:]] for side in (step.before, step.after)
        ]
        try:
            before, after = map(read_graph, sides)
            _check_parts(*sides)
        except UnreadableDumpError as error:
            unreadable.append(message("runs.dump.why", file=files.name(error.path), why=error.why))
            continue
        if all(sides):
            pairs += 1
            seen.setdefault(step.name, Counter()).update(compare(before, after))
            present.setdefault(step.name, set()).update(opcodes(before))
    changes = {
        name: tuple(
            predict(model, name, Change(kind, subject, count), subject in present[name])
            for (kind, subject), count in sorted(
                found.items(), key=lambda item: (_KINDS.index(item[0][0]), item[0][1])
            )
        )
        for name, found in seen.items()
    }
    return Compared(changes, pairs, unreadable)


def _check_parts(before: list[Path], after: list[Path]) -> None:
    """No pass takes the root or every leaf away, so then the dump was not written to its end."""
    if after and len(after) < min(len(before), 3):
        raise UnreadableDumpError(after[0], message("runs.dump.parts_missing"))


def predict(model: Model, identifier: str, change: Change, was_present: bool) -> Change:
    """The change with the write that foresaw it. `was_present` is about an opcode."""
    found = model.passes.get(pass_of(model, identifier))
    writes = [a for a in found.accesses if a.mode == "write"] if found else []
    fitting = [
        (match == "general" or access.incidental, rank, len(access.chain), access)
        for rank, (match, fits) in enumerate(_tests(model, change, was_present))
        for access in filter(fits, writes)
    ]
    if not fitting:
        return change
    general, _, _, write = min(fitting, key=lambda fit: fit[:3])
    return structs.replace(
        change, match="general" if general else "exact", state=write.state, source=write.source
    )


def _tests(
    model: Model, change: Change, was_present: bool
) -> Iterator[tuple[Match, Callable[[Access], bool]]]:
    """The kinds of write that would foresee a change."""
    subject = change.subject
    if change.kind in ("added", "removed"):
        opcode = _fold(known.OPCODE_PREFIX + known.OPCODE_SPELLINGS.get(subject, subject))
        removed = change.kind == "removed"
        yield "exact", lambda a: _fold(a.state) == opcode and (a.effect == "remove") == removed
        if removed:
            yield "general", lambda a: a.state == known.DELETED_FIELD
            yield "general", lambda a: a.state == known.OPERATION_LIST and a.effect == "remove"
            yield "general", lambda a: a.state == known.OPCODE_FIELD and not a.incidental
        elif was_present:  # it may be a copy of an operation that was there
            yield "general", lambda a: a.state == known.OPERATION_LIST and a.effect != "remove"
    elif subject.startswith(_ATTRIBUTE):
        key = subject.removeprefix(_ATTRIBUTE)
        yield "exact", lambda a: a.kind == "attribute" and key in _spellings(model, a.state)
    else:
        members, classes = known.FIELDS.get(subject, ()), known.OBJECTS.get(subject, ())
        yield "exact", lambda a: a.state in members
        yield "exact", lambda a: a.state.rpartition("::")[0].endswith(classes)
        yield "general", lambda a: a.state == known.HOLDERS.get(subject)


def _spellings(model: Model, state: str) -> tuple[str, str]:
    declared = model.states.get(state)
    return (declared.key if declared else ""), state.strip('"')


def _fold(opcode: str) -> str:
    return re.sub(r"[^A-Z0-9]", "", opcode.upper())
