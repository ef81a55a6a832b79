"""A change makes a pass alter state by which an earlier pass has already decided."""

from collections.abc import Iterator

from passflow.graph.accesses import starts_unset
from passflow.graph.behaviours import is_link
from passflow.lint import bodies
from passflow.lint.bodies import ChangedPass, NamedAccess
from passflow.lint.rule import Context, Rule, abridged
from passflow.lint.rules.erased_state import erasures
from passflow.model import Finding, Model, Place, Site, State, message


def check(context: Context) -> Iterator[Finding]:
    model = context.model
    every = bodies.changed_passes(context)
    for changed in every:
        by_line: dict[Place, Finding] = {}
        for state, site in _first_writes(model, changed):
            # A reader that comes with the same change was written with this write in view.
            aware = {each.name for each in every if ("reads", state) not in each.before}
            if found := _finding(model, changed.name, state, site, aware):
                by_line.setdefault(site.source, found)
        yield from by_line.values()


def _first_writes(model: Model, changed: ChangedPass) -> list[tuple[str, Site]]:
    """The states that the pass used to leave alone or only to copy. Members come first."""
    erased = {site.source for _, site in erasures(model, changed)}
    found = []
    for state in changed.states("writes"):
        was, now = ([s for s in side if not s.created] for side in changed.sites("writes", state))
        before, after = (side.get(("writes", state)) for side in (changed.before, changed.after))
        # Its copies were mostly to new objects, which the model cannot always tell.
        only_copied = before and after and before.copies and not after.copies
        known = {changed.moved(site.source) for site in was}
        fresh = [site for site in now if site.source not in known and (only_copied or not was)]
        fresh = [site for site in fresh if not bodies.may_be_new(model.passes[changed.name], site)]
        if fresh and fresh[0].source not in erased and not is_link(state):
            found.append((state, fresh[0]))
    return sorted(found, key=lambda each: not _is_nested(model, each[0]))


def _is_nested(model: Model, state: str) -> bool:
    return model.states[state].nested


def _finding(model: Model, name: str, state: str, site: Site, aware: set[str]) -> Finding | None:
    opcodes = bodies.tested_opcodes(site)
    for arch, order in bodies.default_runs(model, name, site):
        earlier, later = bodies.around(model, name, state, arch, order)
        deciders = [
            (other, access)
            for other, access in _relying(model.states[state], earlier, later, arch)
            if access.effect == "use" and bodies.may_meet(opcodes, access.opcodes)
            if other not in aware
        ]
        if deciders:
            deciders.sort(key=lambda touch: -touch[1].sites)
            names = [other for other, _ in deciders]
            who, first = abridged(names), min(names, key=order.first)
            said = message(
                "lint.stale-decision.changes", name=name, state=state, passes=who, n=len(names)
            )
            return RULE.finding(
                said,
                (name, *names),
                site.source,
                *bodies.labelled(deciders, arch, "decides"),
                faults=(f"{name} {state}",),
                advice=message("lint.stale-decision.move", first=first),
            )
    return None


def _relying(
    state: State, earlier: list[NamedAccess], later: list[NamedAccess], arch: str
) -> list[NamedAccess]:
    """The accesses of the earlier passes that could take the state for settled.

    What comes from the front end, such as a shape, is adjusted all along the pipeline: it is
    settled only after its last writer. What a pass decides is settled from then on.
    """
    names = [name for name, _ in earlier]
    writers = [name for name, access in earlier if bodies.changes_found(access, arch)]

    def after(writer: str) -> list[NamedAccess]:
        return [touch for touch in earlier[names.index(writer) :] if touch[0] not in writers]

    if writers and (state.front_end is None or starts_unset(state)):
        # A pass that sets it for a few opcodes, or in passing, has not decided it yet.
        writes = (touch for touch in earlier if bodies.changes_found(touch[1], arch))
        main, _ = max(writes, key=lambda touch: (not touch[1].opcodes, touch[1].sites))
        return after(writers[-1]) or after(main)
    if any(bodies.changes_found(access, arch) for _, access in later):
        return []
    return after(writers[-1]) if writers else earlier


RULE = Rule("stale-decision", "warning", check, reads="bodies", needs_base=True)
