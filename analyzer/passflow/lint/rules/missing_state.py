"""A change makes a pass create an object without state that every such object has by then."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from passflow.graph.accesses import starts_unset
from passflow.graph.behaviours import is_link, is_telling, schedules
from passflow.graph.site_pairs import paired
from passflow.knowledge.lint import CREATION, NODE_CLASSES
from passflow.lint import bodies
from passflow.lint.bodies import ChangedPass, NamedAccess
from passflow.lint.omissions import new_omissions
from passflow.lint.rule import Context, Rule
from passflow.model import Finding, Model, Place, State, message
from passflow.model.invariant import NEW, Invariant, Omission
from passflow.source.changes import edited_lines
from passflow.workspace import Workspace

_MANY_READERS = 3
"""So many passes take a field for granted only if every object has it."""


class _Need(NamedTuple):
    """A field that every object of its class has when a pass runs, and that later ones read."""

    state: str
    arch: str
    giver: NamedAccess
    readers: list[NamedAccess]


def check(context: Context) -> Iterator[Finding]:
    workspace, base = context.workspace, context.base.workspace if context.base else None
    if workspace is None or base is None:
        return
    seen: set[tuple[Place, str]] = set()
    for changed in bodies.changed_passes(context):
        creates_more = _creates_more(workspace, base, changed)
        by_line: dict[Place, Finding] = {}
        for need in _needs(context.model, changed.name):
            # Following objects takes the code of both trees, which most changes need not load.
            if creates_more or paired(*changed.sites("writes", need.state), changed.moved).gone:
                for omission in _omissions(workspace, base, changed, need):
                    if (omission.source, need.state) not in seen:
                        seen.add((omission.source, need.state))
                        by_line.setdefault(omission.source, _finding(changed.name, need, omission))
        yield from by_line.values()


def _creates_more(workspace: Workspace, base: Workspace, changed: ChangedPass) -> bool:
    """The model lists new operations, but not new tensors: for those the edited lines are read."""
    made = ((verb, state) for verb, state in changed.after if verb in ("creates", "writes"))
    if any(changed.added(verb, state, created=True) for verb, state in made):
        return True
    for file in workspace.model().passes[changed.name].files:
        if base.tree.digest(file) != workspace.tree.digest(file):
            text = workspace.code(file)
            lines, written = text.split("\n"), edited_lines(base.code(file), text).written
            if any(re.search(CREATION, lines[number - 1]) for number in written):
                return True
    return False


def _needs(model: Model, name: str) -> Iterator[_Need]:
    for state in filter(_is_decided_by_passes, model.states.values()):
        for arch, order in schedules(model).items():
            earlier, later = bodies.around(model, name, state.name, arch, order)
            giver = _giver(state, earlier, later, arch)
            readers = [touch for touch in bodies.before_overwritten(later) if _relies(touch)]
            if giver and readers and not _overwrites(model, name, state.name):
                yield _Need(state.name, arch, giver, readers)
                break


def _is_decided_by_passes(state: State) -> bool:
    is_own_field = state.kind == "field" and state.name.rpartition("::")[0] in NODE_CLASSES
    is_value = is_telling(state.name) and not is_link(state.name)
    return is_own_field and is_value and (state.front_end is None or starts_unset(state))


def _giver(
    state: State, earlier: list[NamedAccess], later: list[NamedAccess], arch: str
) -> NamedAccess | None:
    is_common = len({t[0] for t in (*earlier, *later) if _relies(t)}) >= _MANY_READERS
    for name, access in earlier:
        is_general = not access.opcodes and bodies.changes_found(access, arch)
        if is_general and (access.overwrites or (is_common and starts_unset(state))):
            return name, access
    return None


def _relies(touch: NamedAccess) -> bool:
    return touch[1].effect == "use" and not touch[1].opcodes


def _overwrites(model: Model, name: str, state: str) -> bool:
    return any(access.overwrites for access in model.passes[name].accesses if access.state == state)


def _omissions(
    workspace: Workspace, base: Workspace, changed: ChangedPass, need: _Need
) -> list[Omission]:
    """Those that the change brings, on lines that run by default."""
    created = NEW + need.state.rpartition("::")[0]

    def omitted(side: Workspace, name: str) -> list[Omission]:
        invariant = Invariant((created,), (need.state,), "", (name,))
        return side.omissions(invariant, verify=False)

    now = omitted(workspace, changed.name)
    if now and changed.before:
        before = omitted(base, changed.old_name)
        if _does_without(base.model(), changed, need.state, before):
            return []
        now = new_omissions(now, workspace.tree, before, base.tree)
    reached = workspace.code_map().reached([each.source for each in now], need.arch)
    return [
        omission
        for omission, passes in zip(now, reached, strict=True)
        if any(each.name == changed.name and each.when.is_default(need.arch) for each in passes)
    ]


def _does_without(base: Model, changed: ChangedPass, state: str, before: list[Omission]) -> bool:
    """Whether the code in the pass's own folder left the state out more often than it set it.

    Then the later readers evidently cope with the objects that this pass makes.
    """
    folder = posixpath.dirname(base.passes[changed.old_name].source.file)
    own = [omission for omission in before if omission.source.file.startswith(f"{folder}/")]
    return len(own) > len(changed.sites("writes", state)[0])


def _finding(name: str, need: _Need, omission: Omission) -> Finding:
    readers = dict.fromkeys(reader for reader, _ in need.readers)
    said = message(
        "lint.missing-state.lacks",
        name=name,
        cls=omission.trigger.removeprefix(NEW),
        state=need.state,
        giver=need.giver[0],
        readers=bodies.readers_named(need.readers, False),
        n=len(readers),
    )
    return RULE.finding(
        said,
        (name, *readers),
        omission.source,
        *bodies.labelled(need.readers, need.arch, "reads"),
        *bodies.labelled([need.giver], need.arch, "sets"),
        faults=(f"{name} {need.state} {omission.function}",),
        advice=message("lint.missing-state.give", state=need.state),
    )


RULE = Rule("missing-state", "warning", check, reads="bodies", needs_base=True)
