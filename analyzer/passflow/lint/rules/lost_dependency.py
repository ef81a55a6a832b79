"""A change makes a pass stop producing what a later one still looks for."""

from collections.abc import Iterator

from msgspec import structs

from passflow.graph.accesses import starts_unset
from passflow.graph.behaviours import EMITTING, is_link, touching
from passflow.graph.site_pairs import paired
from passflow.lint import bodies
from passflow.lint.bodies import ChangedPass, NamedAccess, bare
from passflow.lint.rule import Context, Rule
from passflow.model import Finding, Model, Place, Site, State, message


def check(context: Context) -> Iterator[Finding]:
    model = context.model
    for changed in bodies.changed_passes(context):
        swaps = {}
        for old, new, site in _swapped_opcodes(changed):
            if old not in swaps and (found := _swap(model, changed.name, old, new, site)):
                swaps[old] = found
        yield from swaps.values()
        by_line: dict[Place, Finding] = {}
        for state, site in _no_longer_produced(changed):
            if state not in swaps and (found := _orphan(context, changed, state, site)):
                by_line.setdefault(site.source, found)
        yield from by_line.values()


def _emitted(changed: ChangedPass, opcode: str) -> tuple[list[Site], list[Site]]:
    """Where the pass chooses this opcode, before and after. A copy of an operation is no choice."""
    creates, converts = (changed.sites(verb, opcode) for verb in EMITTING)
    was, now = (
        [site for site in (*made, *converted) if site.source not in changed.copying]
        for made, converted in zip(creates, converts, strict=True)
    )
    return was, now


def _opcodes(changed: ChangedPass) -> list[str]:
    return list(dict.fromkeys(opcode for verb in EMITTING for opcode in changed.states(verb)))


def _swapped_opcodes(changed: ChangedPass) -> Iterator[tuple[str, str, Site]]:
    """Where a function emits one opcode less often and another more often."""
    sides = {old: paired(*_emitted(changed, old), changed.moved) for old in _opcodes(changed)}
    come = [(new, site) for new, pairing in sides.items() for site in pairing.come]
    for old, pairing in sides.items():
        for gone in pairing.gone:
            here = [(new, site) for new, site in come if site.function == gone.function]
            if here:
                yield old, *min(here, key=lambda e: abs(e[1].source.line - gone.source.line))


def _swap(model: Model, name: str, old: str, new: str, site: Site) -> Finding | None:
    taught = {other for other, access in touching(model, new) if bodies.is_read(access)}
    for arch, order in bodies.default_runs(model, name, site):
        _, later = bodies.around(model, name, old, arch, order)
        readers = [t for t in later if bodies.is_read(t[1]) and t[0] not in taught]
        if readers:
            names = dict.fromkeys(reader for reader, _ in readers)
            who = bodies.readers_named(readers, False)
            said = message(
                "lint.lost-dependency.swapped",
                name=name,
                old=bare(old),
                new=bare(new),
                readers=who,
                n=len(names),
            )
            return RULE.finding(
                said,
                (name, *names),
                site.source,
                *bodies.labelled(readers, arch, "looks_for"),
                faults=(f"{name} {old}",),
                advice=message("lint.lost-dependency.teach", old=bare(old), new=bare(new)),
            )
    return None


def _no_longer_produced(changed: ChangedPass) -> Iterator[tuple[str, Site]]:
    """Each with its best place in the base."""
    sides = {opcode: _emitted(changed, opcode) for opcode in _opcodes(changed)}
    for state in changed.states("writes"):
        was = changed.before.get(("writes", state))
        if was and not was.copies and not is_link(state):
            sides[state] = changed.sites("writes", state)
    yield from ((state, was[0]) for state, (was, now) in sides.items() if was and not now)


def _orphan(context: Context, changed: ChangedPass, state: str, was: Site) -> Finding | None:
    model, name, known = context.model, changed.name, _state(context, changed, state)
    if known is None or (known.front_end and not starts_unset(known)):
        return None
    for arch, order in bodies.default_runs(model, name, was):
        earlier, later = bodies.around(model, name, state, arch, order)
        if any(access.effect == "originate" for _, access in earlier):
            continue
        readers, to_the_end = _until_produced(later)
        end = bodies.back_end_label(known) if to_the_end and known.kind != "opcode" else []
        if readers or end:
            names = dict.fromkeys(reader for reader, _ in readers)
            key = "opcode" if known.kind == "opcode" else "state"
            who, n = bodies.readers_named(readers, bool(end)), len(names) + len(end)
            return RULE.finding(
                message(
                    f"lint.lost-dependency.{key}", name=name, state=bare(state), readers=who, n=n
                ),
                (name, *names),
                _stand_in(model, changed, was),
                *(
                    bodies.labelled(readers, arch, "looks_for" if key == "opcode" else "reads")
                    or end
                ),
                faults=(f"{name} {state}",),
                advice=message(
                    "lint.lost-dependency.restore", state=bare(state), function=was.function
                ),
            )
    return None


def _state(context: Context, changed: ChangedPass, name: str) -> State | None:
    """The model forgets a state that no pass touches. Its last reader's line may still be there."""
    if name in context.model.states or context.base is None:
        return context.model.states.get(name)
    was = context.base.model.states.get(name)
    return was and structs.replace(was, back_end=was.back_end and changed.moved(was.back_end))


def _until_produced(later: list[NamedAccess]) -> tuple[list[NamedAccess], bool]:
    """The readers before the next pass that originates it, and whether there is no such pass."""
    maker = next((name for name, access in later if access.effect == "originate"), None)
    names = [name for name, _ in later]
    before = later[: names.index(maker)] if maker else later
    return [touch for touch in before if bodies.is_read(touch[1])], maker is None


def _stand_in(model: Model, changed: ChangedPass, was: Site) -> Place:
    """The line is gone. Today's nearest one in its function, or else the pass's entry point."""
    sites = (site for each in changed.after.values() for site in each.sites)
    near = [
        s.source for s in sites if (s.function, s.source.file) == (was.function, was.source.file)
    ]
    found = model.passes[changed.name]
    return min(
        near, key=lambda p: abs(p.line - was.source.line), default=found.entry_point or found.source
    )


RULE = Rule("lost-dependency", "warning", check, reads="bodies", needs_base=True)
