"""The opcodes that a change brings, which the passes and code generation may have to learn."""

import re
from collections.abc import Iterator, Sequence

from msgspec import structs

from passflow.graph.behaviours import EMITTING, writers_before
from passflow.graph.diff_behaviours import BehaviourChange
from passflow.graph.opcode_gaps import namesake, siblings
from passflow.impact.facts import NewOpcode
from passflow.knowledge.flow import OPCODE_ENUM
from passflow.model import Model, Place
from passflow.workspace import Workspace

_ENUM = re.compile(rf"\benum\s+(?:class\s+)?{OPCODE_ENUM}\b[^{{;]*\{{([^}}]*)")
_ENUMERATOR = re.compile(r"(?:^|,)\s*(\w+)")


def new_opcodes(
    base: Workspace, workspace: Workspace, old: Model, changes: Sequence[BehaviourChange]
) -> Iterator[NewOpcode]:
    """First those that a pass is now the first to emit. `old` has today's names of the passes."""
    for new in _brought(base, workspace, old, changes):
        groups = workspace.opcode_groups
        like = new.like or tuple(sibling.opcode for sibling in siblings(new.opcode, groups))
        if not like and (file := _enum_file(workspace)):
            nearest = namesake(new.opcode, list(_enumerators(workspace, file)), groups)
            like = (nearest,) if nearest else ()
        lacking = (g for g in groups if new.opcode not in g.lines and g.lines.keys() & like)
        yield structs.replace(new, like=like, unhandled=tuple(group.source for group in lacking))


def _brought(
    base: Workspace, workspace: Workspace, old: Model, changes: Sequence[BehaviourChange]
) -> Iterator[NewOpcode]:
    emitted: dict[str, NewOpcode] = {}
    for change in changes:
        if change.change == "gained" and change.verb in EMITTING and _is_first(old, change):
            found = NewOpcode(change.state, change.source, change.name, _replaced(change, changes))
            emitted.setdefault(change.state, found)
    yield from emitted.values()
    file = _enum_file(workspace)
    if file and base.tree.digest(file) not in (None, workspace.tree.digest(file)):
        known = _enumerators(base, file).keys() | emitted.keys()
        for opcode, place in _enumerators(workspace, file).items():
            if opcode not in known:
                yield NewOpcode(opcode, place)


def _enum_file(workspace: Workspace) -> str | None:
    states = workspace.model().states.values()
    return next((s.source.file for s in states if s.kind == "opcode" and s.source), None)


def _is_first(old: Model, change: BehaviourChange) -> bool:
    """Whether the passes that follow never met such an operation."""
    state, was = old.states.get(change.state), old.passes.get(change.name)
    if state is None:
        return True
    own = was and any(r.opcode == change.state and r.action in EMITTING for r in was.rewrites)
    return not (own or state.front_end or writers_before(old, change.name, change.state))


def _replaced(change: BehaviourChange, changes: Sequence[BehaviourChange]) -> tuple[str, ...]:
    """The one opcode that the pass emits less for it."""
    less = {
        other.state
        for other in changes
        if (other.name, other.verb) == (change.name, change.verb) and other.side == "old"
    }
    return tuple(less) if len(less) == 1 else ()


def _enumerators(workspace: Workspace, file: str) -> dict[str, Place]:
    text = workspace.code(file)
    body = _ENUM.search(text)
    return (
        {
            f"{OPCODE_ENUM}::{each[1]}": Place(
                file, text.count("\n", 0, body.start(1) + each.start(1)) + 1
            )
            for each in _ENUMERATOR.finditer(body[1])
        }
        if body
        else {}
    )
