"""What the passes do differently in a later revision, and whom that concerns."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, get_args

from msgspec import structs

from passflow.graph.behaviours import (
    EMITTING,
    Behaviour,
    Party,
    Verb,
    behaviours,
    either,
    readers_after,
    writers_before,
)
from passflow.graph.order import runs_on
from passflow.model import Fact, Model, Pass, Place, Site
from passflow.model.condition import ALWAYS, Condition, Term

How = Literal["gained", "lost", "settings", "more", "fewer", "tests", "present"]
"""settings: other chips or options. more, fewer: places. tests: other tests of the graph.
present: no change, but what a piece of code does."""

_COUNTED: tuple[Verb, ...] = ("creates", "converts", "deletes", "removes", "writes")
"""The model lists every place of these."""


class BehaviourChange(Fact, frozen=True):
    """One thing that the pass `name` does differently."""

    name: str
    change: How
    verb: Verb
    state: str
    """An opcode, field, attribute or option; for a refusal, its message."""
    source: Place
    side: Literal["old", "new"] = "new"
    """The tree that `source` is in."""
    when: Condition = ALWAYS
    was: Condition | None = None
    """The earlier condition, if that is what changed. With `tests`, each of the two lists only
    the terms that the other lacks."""
    replaces: tuple[str, ...] = ()
    created: bool = False
    """It is done to an object that the pass has just created."""
    copies: bool = False
    readers: tuple[Party, ...] = ()
    """The later passes that read the state, in the new tree."""
    back_end: Place | None = None
    writers: tuple[Party, ...] = ()
    """For a read, the earlier passes that originate the state, the nearest first."""


def behaviour_changes(old: Model, new: Model, arch: str | None = None) -> list[BehaviourChange]:
    """The most telling first. A new pass gains all that it does; of one that is gone, no word."""
    spelling = respelled(old, new)
    found: list[BehaviourChange] = []
    for name, now in new.passes.items():
        was = old.passes.get(name) or Pass(False, now.source)
        is_idle = arch is not None and not runs_on(new, name, arch)
        if (now.entry_point is None and not now.accesses) or is_idle or _is_same(was, now):
            continue
        before = {(v, spelling.get(s, s)): each for (v, s), each in behaviours(was).items()}
        found += _changes(name, _on(before, arch), _on(behaviours(now), arch))
    return ranked([with_parties(new, change, arch) for change in found])


def respelled(old: Model, new: Model) -> dict[str, str]:
    """The new name of each attribute whose constant was renamed: its key is what counts."""
    by_key = {s.key: s.name for s in new.states.values() if s.kind == "attribute" and s.key}
    return {
        s.name: by_key[s.key]
        for s in old.states.values()
        if s.kind == "attribute" and by_key.get(s.key, s.name) != s.name
    }


def with_parties(model: Model, change: BehaviourChange, arch: str | None) -> BehaviourChange:
    if change.verb in ("reads", "tests"):
        writers = writers_before(model, change.name, change.state, arch)
        return structs.replace(change, writers=tuple(writers))
    state = model.states.get(change.state)
    readers = tuple(readers_after(model, change.name, change.state, arch))
    return structs.replace(change, readers=readers, back_end=state.back_end if state else None)


def ranked(changes: Sequence[BehaviourChange]) -> list[BehaviourChange]:
    def rank(change: BehaviourChange) -> tuple[object, ...]:
        is_whole = change.change in ("gained", "lost", "settings", "present")
        is_passive = change.verb in ("refuses", "reads")
        return (
            is_passive,
            not is_whole,
            change.verb == "writes" and change.created,
            get_args(Verb).index(change.verb),
            not change.when.by_default,
            not (change.readers or change.back_end),
        )

    return sorted(changes, key=rank)


def change_at(name: str, how: How, behaviour: Behaviour, site: Site) -> BehaviourChange:
    return BehaviourChange(
        name,
        how,
        behaviour.verb,
        behaviour.state,
        site.source,
        "old" if how in ("lost", "fewer") else "new",
        site.when,
        replaces=behaviour.replaces,
        created=site.created,
        copies=behaviour.copies,
    )


def added_sites(before: Sequence[Site], after: Sequence[Site]) -> list[Site]:
    """The places that `after` has more than `before`. Lines shift, and code moves to helpers, so
    they are counted; the new ones are those that least resemble an old one."""
    old, new = ({site.source: site for site in reversed(side)} for side in (before, after))
    spare, left = list(old.values())[::-1], list(new.values())[::-1]
    for likeness in (_same_tests, _same_function, _same_file, _anywhere):
        for site in list(left) if len(new) > len(old) else ():
            twin = next((other for other in spare if likeness(site, other)), None)
            if twin is not None:
                spare.remove(twin)
                left.remove(site)
    return left if len(new) > len(old) else []


def _same_tests(one: Site, other: Site) -> bool:
    codes = ([term.code for term in site.when.terms] for site in (one, other))
    return _same_function(one, other) and next(codes) == next(codes)


def _same_function(one: Site, other: Site) -> bool:
    return one.function == other.function and _same_file(one, other)


def _same_file(one: Site, other: Site) -> bool:
    return one.source.file == other.source.file


def _anywhere(_one: Site, _other: Site) -> bool:
    return True


def _is_same(was: Pass, now: Pass) -> bool:
    return (was.accesses, was.rewrites, was.refusals) == (now.accesses, now.rewrites, now.refusals)


Behaviours = Mapping[tuple[Verb, str], Behaviour]


def _on(found: Behaviours, arch: str | None) -> Behaviours:
    if arch is None:
        return found
    return {
        key: structs.replace(each, sites=sites)
        for key, each in found.items()
        if (sites := tuple(site for site in each.sites if site.when.is_possible(arch)))
    }


def _changes(name: str, before: Behaviours, after: Behaviours) -> Iterator[BehaviourChange]:
    for key, now in after.items():
        if key not in before:
            yield _whole(name, "gained", now)
        elif change := _altered(name, before[key], now):
            yield change
    yield from (_whole(name, "lost", was) for key, was in before.items() if key not in after)


def _whole(name: str, how: How, behaviour: Behaviour) -> BehaviourChange:
    """Its condition is that of all its places together."""
    sites = behaviour.sites
    best = next((site for site in sites if site.when.by_default), sites[0])
    change = change_at(name, how, behaviour, best)
    if len(sites) == 1:
        return change
    when = either(site.when for site in sites)
    return structs.replace(change, when=when, created=all(site.created for site in sites))


def _altered(name: str, was: Behaviour, now: Behaviour) -> BehaviourChange | None:
    earlier, later = (either(site.when for site in each.sites) for each in (was, now))
    if _defaults(earlier) != _defaults(later):
        return structs.replace(_whole(name, "settings", now), when=later, was=earlier)
    # A pass that originates a state has its mere copies of it left out of the model.
    if now.verb not in _COUNTED or was.copies != now.copies:
        return None
    if added := added_sites(was.sites, now.sites):
        return change_at(name, "more", now, added[0])
    if removed := added_sites(now.sites, was.sites):
        return change_at(name, "fewer", was, removed[0])
    return _retested(name, was, now)


def _defaults(when: Condition) -> tuple[object, ...]:
    return when.by_default, when.by_default and set(when.off_on)


def _retested(name: str, was: Behaviour, now: Behaviour) -> BehaviourChange | None:
    """The first place whose tests changed. Where some tests are not listed, nothing is known."""
    for site in now.sites:
        own, twins = ([s for s in each.sites if _same_function(s, site)] for each in (now, was))
        if len(own) != len(twins):
            continue
        own, twins = (sorted(each, key=lambda s: s.source) for each in (own, twins))
        old, new = twins[own.index(site)].when, site.when
        if either([old]) != either([new]) and (old.options, old.off_on) != (
            new.options,
            new.off_on,
        ):
            change = change_at(name, "settings", now, site)
            return structs.replace(change, when=either([new]), was=either([old]))
        # Only a rewrite's list of tests is never left empty to save room.
        is_listed = now.verb in (*EMITTING, "deletes") or (old.terms and new.terms)
        gained = () if old.more else _lacking(new.terms, old.terms)
        lost = () if new.more else _lacking(old.terms, new.terms)
        if is_listed and (gained or lost):
            change = change_at(name, "tests", now, site)
            return structs.replace(change, when=Condition(terms=gained), was=Condition(terms=lost))
    return None


def _lacking(terms: Sequence[Term], others: Sequence[Term]) -> tuple[Term, ...]:
    known = set(map(_meaning, others))
    return tuple(term for term in terms if _meaning(term) not in known)


def _meaning(term: Term) -> tuple[object, ...]:
    if term.kind == "code":
        return "".join(term.code.split()), term.holds
    return term.state, term.path, term.relation, frozenset(term.values)
