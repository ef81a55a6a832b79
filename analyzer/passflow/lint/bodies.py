"""What the rules on changed pass bodies share: each pass's behaviour before and after."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from passflow.graph.accesses import is_update
from passflow.graph.behaviours import Verb, behaviours, schedules, sites_of, touching
from passflow.graph.diff_behaviours import Behaviours, respelled
from passflow.graph.schedule import Schedule
from passflow.graph.site_pairs import Moved, paired, unknown
from passflow.knowledge.flow import OPCODE_ENUM
from passflow.lint.rule import Context, abridged
from passflow.model import Access, Message, Model, Pass, Place, Related, Site, State, message
from passflow.source.changes import line_mover

_MOST_RELATED = 2

NamedAccess = tuple[str, Access]


class ChangedPass(NamedTuple):
    """A scheduled pass whose code does something else. A new pass did nothing before."""

    name: str
    old_name: str
    before: Behaviours
    after: Behaviours
    moved: Moved
    copying: frozenset[Place]
    """The lines of either tree that give a new operation the opcode of one that is there."""

    def sites(self, verb: Verb, state: str) -> tuple[list[Site], list[Site]]:
        """Those that run by default, before and after."""
        was, now = (
            [site for site in side[verb, state].sites if site.when.by_default]
            if (verb, state) in side
            else []
            for side in (self.before, self.after)
        )
        return was, now

    def added(self, verb: Verb, state: str, created: bool = False) -> list[Site]:
        """The new places that act on objects which the pass found, or else `created`."""
        was, now = ([s for s in side if s.created == created] for side in self.sites(verb, state))
        return paired(was, now, self.moved).come

    def states(self, verb: Verb) -> list[str]:
        return list(dict.fromkeys(s for v, s in (*self.after, *self.before) if v == verb))


def changed_passes(context: Context) -> list[ChangedPass]:
    model, base = context.model, context.base
    if base is None or model.declared_only:
        return []
    moved = line_mover(base.tree, context.tree) if base.tree and context.tree else unknown
    old_names = {now: was for was, now in context.renamed.items()}
    spelling = respelled(base.model, model)
    found = []
    for name in context.schedule.runs:
        old_name = old_names.get(name, name)
        was, now = base.model.passes.get(old_name), model.passes[name]
        if was and (was.accesses, was.rewrites) == (now.accesses, now.rewrites):
            continue
        # A body that could not be read has lost nothing; `unresolved` reports it.
        if any(gap.part == "body" for side in (was, now) if side for gap in side.unresolved):
            continue
        before = behaviours(was).items() if was else ()
        old = {(verb, spelling.get(state, state)): each for (verb, state), each in before}
        rewrites = now.rewrites + (was.rewrites if was else ())
        copying = frozenset(rewrite.source for rewrite in rewrites if rewrite.copied)
        found.append(ChangedPass(name, old_name, old, behaviours(now), moved, copying))
    return found


def default_runs(model: Model, name: str, site: Site) -> Iterator[tuple[str, Schedule]]:
    """The architectures on which this place of a pass runs by default, with their compiles."""
    for arch, order in schedules(model).items():
        if name in order and site.when.is_default(arch):
            yield arch, order


def around(
    model: Model, name: str, state: str, arch: str, order: Schedule
) -> tuple[list[NamedAccess], list[NamedAccess]]:
    """The other passes' accesses that run by default there: before this pass, and after it."""
    usual = [
        (other, access)
        for other, access in touching(model, state)
        if other != name and other in order and access.site_on(arch)
    ]
    return (
        [touch for touch in usual if order.precedes(touch[0], name)],
        [touch for touch in usual if order.precedes(name, touch[0])],
    )


def before_overwritten(later: list[NamedAccess]) -> list[NamedAccess]:
    """The accesses of the passes before the next that sets the state anew on every object.

    One that renumbers builds on the old value, and hands on what was wrong with it.
    """
    reads = {name: access for name, access in later if access.effect == "use"}
    writes = (touch for touch in later if touch[1].overwrites)
    anew = next((name for name, write in writes if not is_update(write, reads.get(name))), None)
    return list(takewhile(lambda touch: touch[0] != anew, later))


def is_read(access: Access) -> bool:
    """A pass that only hands a value on does not depend on it."""
    return access.mode == "read" and access.effect != "copy"


def changes_found(access: Access, arch: str) -> bool:
    """Whether it gives objects that were there another value."""
    usual = (site for site in sites_of(access) if site.when.is_default(arch))
    return access.effect == "originate" and not all(site.created for site in usual)


def may_be_new(found: Pass, site: Site) -> bool:
    """Whether the function has created an object by then. The model can lose track of one."""
    made = [(r.function, r.source) for r in found.rewrites if r.action == "creates"]
    made += [(s.function, s.source) for a in found.accesses for s in sites_of(a) if s.created]
    return any(
        (function, place.file) == (site.function, site.source.file) and place <= site.source
        for function, place in made
    )


def may_meet(one: Sequence[str], other: Sequence[str]) -> bool:
    """Whether two accesses that are limited to these opcodes can act on the same operation."""
    return not one or not other or not set(one).isdisjoint(other)


def tested_opcodes(site: Site) -> tuple[str, ...]:
    """Those that the object of an effect is known to have."""
    tests = (t for t in site.when.terms if t.kind == "opcode" and t.own and not t.path)
    return next((t.values for t in reversed(list(tests)) if t.relation == "in"), ())


def labelled(touches: Iterable[NamedAccess], arch: str, label: str) -> list[Related]:
    """The first few, each where it runs by default. `label` is a key of `lint.access`."""
    places: dict[Place, str] = {}
    for name, access in touches:
        if name not in places.values():
            places.setdefault((access.site_on(arch) or access).source, name)
    return [
        Related.at(place, message(f"lint.access.{label}", name=name))
        for place, name in list(places.items())[:_MOST_RELATED]
    ]


def readers_named(readers: Sequence[NamedAccess], to_the_end: bool) -> Message:
    names: list[str | Message] = [name for name, _ in readers]
    return abridged([*names, *([message("lint.access.back_end")] if to_the_end else [])])


def back_end_label(state: State) -> list[Related]:
    said = message("lint.access.back_end_reads")
    return [Related.at(state.back_end, said)] if state.back_end else []


def bare(state: str) -> str:
    return state.removeprefix(f"{OPCODE_ENUM}::")
