"""A change makes a pass erase state that a later pass, or code generation, still reads."""

from collections.abc import Iterator

from passflow.graph.behaviours import is_link
from passflow.graph.states import starts_unset
from passflow.knowledge.ordering import UNSET
from passflow.lint import bodies
from passflow.lint.bodies import ChangedPass, Touch
from passflow.lint.rule import Context, Rule
from passflow.model import Finding, Model, Site, message


def check(context: Context) -> Iterator[Finding]:
    model = context.model
    for changed in bodies.changed_passes(context):
        for state, site in erasures(model, changed):
            if found := _finding(model, changed.name, state, site):
                yield found


def erasures(model: Model, changed: ChangedPass) -> Iterator[tuple[str, Site]]:
    """A removal, or a write of the value that means "undecided"; one for each state."""
    for state in changed.states("removes"):
        refills = {site.function for site in changed.sites("writes", state)[1] if not site.created}
        is_moved = bool(changed.added("writes", state) or changed.added("writes", state, True))
        sites = [site for site in changed.added("removes", state) if site.function not in refills]
        if sites and not is_moved and not is_link(state):
            yield state, sites[0]
    for access in model.passes[changed.name].accesses:
        resets = access.values and all(UNSET.fullmatch(value) for value in access.values)
        if resets and starts_unset(model.states[access.state]):
            yield from ((access.state, site) for site in changed.added("writes", access.state)[:1])


def _finding(model: Model, name: str, state: str, site: Site) -> Finding | None:
    for arch, order in bodies.default_runs(model, name, site):
        earlier, later = bodies.around(model, name, state, arch, order)
        makers = [touch for touch in earlier if touch[1].effect == "originate"]
        if not makers and not model.states[state].front_end:
            continue
        readers, to_the_end = _until_set_anew(later, bodies.tested_opcodes(site))
        end = bodies.back_end_label(model.states[state]) if to_the_end else []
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


def _until_set_anew(later: list[Touch], opcodes: tuple[str, ...]) -> tuple[list[Touch], bool]:
    """The readers that meet the erased state, and whether it is still erased at the end."""
    anew = next((name for name, access in later if access.overwrites), None)
    readers = []
    for name, access in later:
        if name == anew:
            break
        if bodies.is_read(access) and bodies.may_meet(opcodes, access.opcodes):
            readers.append((name, access))
    return readers, anew is None


RULE = Rule("erased-state", "warning", check, reads="bodies", needs_base=True)
