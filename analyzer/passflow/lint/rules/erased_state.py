"""A change makes a pass erase state that a later pass, or code generation, still reads."""

from collections.abc import Iterator

from passflow.graph.accesses import starts_unset
from passflow.graph.behaviours import is_link
from passflow.knowledge.ordering import EMPTY, UNSET
from passflow.lint import bodies
from passflow.lint.bodies import ChangedPass
from passflow.lint.rule import Context, Rule
from passflow.model import Finding, Model, Site, State, message

_NOTHING = (EMPTY, "nullptr")


def check(context: Context) -> Iterator[Finding]:
    model = context.model
    for changed in bodies.changed_passes(context):
        for state, site in erasures(model, changed):
            if found := _finding(model, changed.name, state, site):
                yield found


def erasures(model: Model, changed: ChangedPass) -> Iterator[tuple[str, Site]]:
    """A removal, or a write of nothing or of an "undecided" value; one for each state."""
    for state in changed.states("removes"):
        sites = [s for s in changed.added("removes", state) if not _is_refilled(changed, state, s)]
        if sites and not is_link(state):
            yield state, sites[0]
    for state in changed.states("writes"):
        resets = [s for s in changed.added("writes", state) if _resets(model.states[state], s)]
        if resets and not _is_refilled(changed, state, resets[0]):
            yield state, resets[0]


def _resets(state: State, write: Site) -> bool:
    if write.value in _NOTHING and not is_link(state.name):
        return True
    return starts_unset(state) and bool(UNSET.fullmatch(write.value))


def _is_refilled(changed: ChangedPass, state: str, erasure: Site) -> bool:
    """Whether the pass sets it again: further down in that function, or at another new place."""
    was, now = changed.sites("writes", state)
    known = {changed.moved(site.source) for site in was}
    return any(
        site.function == erasure.function and site.source > erasure.source
        if site.source in known
        else site.source != erasure.source
        for site in now
        if site.value != EMPTY and not UNSET.fullmatch(site.value)
    )


def _finding(model: Model, name: str, state: str, site: Site) -> Finding | None:
    for arch, order in bodies.default_runs(model, name, site):
        earlier, later = bodies.around(model, name, state, arch, order)
        makers = [touch for touch in earlier if touch[1].effect == "originate"]
        makers.sort(key=lambda touch: (bool(touch[1].opcodes), not touch[1].overwrites))
        if not makers and not model.states[state].front_end:
            continue
        meeting, opcodes = bodies.before_overwritten(later), bodies.tested_opcodes(site)
        readers = [
            (reader, access)
            for reader, access in meeting
            if bodies.is_read(access) and bodies.may_meet(opcodes, access.opcodes)
        ]
        end = bodies.back_end_label(model.states[state]) if meeting == later else []
        if readers or end:
            who = bodies.readers_named(readers, bool(end))
            n = len({reader for reader, _ in readers}) + len(end)
            return RULE.finding(
                message("lint.erased-state.erases", name=name, state=state, readers=who, n=n),
                (name, *(reader for reader, _ in readers)),
                site.source,
                *(bodies.labelled(readers, arch, "reads") or end),
                *bodies.labelled(makers[:1], arch, "sets"),
                faults=(f"{name} {state}",),
                advice=message("lint.erased-state.keep", state=state),
            )
    return None


RULE = Rule("erased-state", "warning", check, reads="bodies", needs_base=True)
