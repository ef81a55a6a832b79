"""What the passes do differently in a later revision, and whom that concerns."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, get_args

from msgspec import structs

from passflow.graph.behaviours import (
    EMITTING,
    Behaviour,
    PassPlace,
    Verb,
    behaviours,
    either,
    is_link,
    readers_after,
    writers_before,
)
from passflow.graph.order import runs_on
from passflow.graph.site_pairs import Moved, paired, unknown
from passflow.model import Fact, Model, Pass, Place, Site
from passflow.model.condition import ALWAYS, Condition, Term

How = Literal["gained", "lost", "settings", "more", "fewer", "tests", "present"]
"""settings: other chips or options. more, fewer: places. tests: other tests of the graph.
present: no change, but what a piece of code does."""

_COUNTED: tuple[Verb, ...] = ("creates", "converts", "deletes", "removes", "writes", "tests")
"""The model lists every place of these."""
_CUT = "..."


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
    readers: tuple[PassPlace, ...] = ()
    """The later passes that read the state, in the new tree."""
    back_end: Place | None = None
    writers: tuple[PassPlace, ...] = ()
    """For a read, the earlier passes that originate the state, the nearest first."""


def behaviour_changes(
    old: Model, new: Model, arch: str | None = None, moved: Moved = unknown
) -> list[BehaviourChange]:
    """The most telling first. A new pass gains all that it does; of one that is gone, no word."""
    spelling = respelled(old, new)
    found: list[BehaviourChange] = []
    for name, now in new.passes.items():
        was = old.passes.get(name) or Pass(False, now.source)
        is_idle = arch is not None and not runs_on(new, name, arch)
        if (now.entry_point is None and not now.accesses) or is_idle or _is_same(was, now):
            continue
        before = {(v, spelling.get(s, s)): each for (v, s), each in behaviours(was).items()}
        found += _changes(name, _on(before, arch), _on(behaviours(now), arch), moved)
    return ranked(with_parties(new, found, arch))


def respelled(old: Model, new: Model) -> dict[str, str]:
    """The new name of each attribute whose constant was renamed: its key is what counts."""
    by_key = {s.key: s.name for s in new.states.values() if s.kind == "attribute" and s.key}
    return {
        s.name: by_key[s.key]
        for s in old.states.values()
        if s.kind == "attribute" and by_key.get(s.key, s.name) != s.name
    }


def with_parties(
    model: Model, changes: Sequence[BehaviourChange], arch: str | None
) -> list[BehaviourChange]:
    """A line that touches one member of a structure concerns only those who touch that member."""
    passed_through = {
        (change.name, change.verb, change.side, change.source, holder)
        for change in changes
        if change.state in model.states
        for holder in model.states[change.state].holders
    }
    return [
        _with_parties(model, change, arch)
        for change in changes
        if (change.name, change.verb, change.side, change.source, change.state)
        not in passed_through
    ]


def _with_parties(model: Model, change: BehaviourChange, arch: str | None) -> BehaviourChange:
    if change.verb in ("reads", "tests"):
        writers = writers_before(model, change.name, change.state, arch)
        return structs.replace(change, writers=tuple(writers))
    state = model.states.get(change.state)
    readers = tuple(readers_after(model, change.name, change.state, arch))
    return structs.replace(change, readers=readers, back_end=state.back_end if state else None)


def ranked(changes: Sequence[BehaviourChange]) -> list[BehaviourChange]:
    def rank(change: BehaviourChange) -> tuple[object, ...]:
        is_whole = change.change in ("gained", "lost", "settings", "present")
        is_passive = change.verb in ("refuses", "reads") or (
            change.verb == "tests" and not is_whole
        )
        return (
            is_passive or is_link(change.state),
            not is_whole,
            change.change == "fewer",  # mostly code that was merged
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


def _changes(
    name: str, before: Behaviours, after: Behaviours, moved: Moved
) -> Iterator[BehaviourChange]:
    told = set()
    for key, now in after.items():
        if key not in before:
            yield _whole(name, "gained", now)
        elif not is_link(now.state) and (change := _altered(name, before[key], now, moved)):
            # One new test guards a rewrite and all the writes that fill in its operation.
            whens = (change.when, change.was or ALWAYS) if change.change == "tests" else ()
            tests = tuple(tuple(map(_meaning, when.terms)) for when in whens)
            if not (tests and tests in told and now.verb == "writes"):
                yield change
            told.add(tests)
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


def _altered(name: str, was: Behaviour, now: Behaviour, moved: Moved) -> BehaviourChange | None:
    earlier, later = (either(site.when for site in each.sites) for each in (was, now))
    if _defaults(earlier) != _defaults(later):
        return structs.replace(_whole(name, "settings", now), when=later, was=earlier)
    # A pass that originates a state has its mere copies of it left out of the model.
    if now.verb not in _COUNTED or was.copies != now.copies:
        return None
    before, after = (
        _apart(each.sites) if now.verb == "tests" else each.sites for each in (was, now)
    )
    kept, gone, come = paired(before, after, moved)
    if come:
        return change_at(name, "more", now, come[0])
    # Two places that become one, in a helper or a ternary, are no loss.
    if gone and len(kept) == len({site.source for site in after}):
        return change_at(name, "fewer", was, gone[0])
    changes = (_retested(name, now, old.when, site) for old, site in kept if now.verb != "tests")
    return next(filter(None, changes), None)


def _apart(sites: Sequence[Site]) -> list[Site]:
    """A condition that tests twice for one opcode is one place, however it is wrapped."""
    lines = {site.source for site in sites}
    return [s for s in sites if Place(s.source.file, s.source.line - 1) not in lines]


def _defaults(when: Condition) -> tuple[object, ...]:
    return when.by_default, when.by_default and set(when.off_on)


def _retested(name: str, now: Behaviour, old: Condition, site: Site) -> BehaviourChange | None:
    """How the condition of one place changed. Of tests that are not listed, nothing is known."""
    new = site.when
    if (_defaults(old), set(old.options)) != (_defaults(new), set(new.options)):
        change = change_at(name, "settings", now, site)
        return structs.replace(change, when=either([new]), was=either([old]))
    # Only a rewrite's list of tests is never left empty to save room.
    is_listed = now.verb in (*EMITTING, "deletes") or (old.terms and new.terms)
    gained = () if old.more else _lacking(new.terms, old.terms)
    lost = () if new.more else _lacking(old.terms, new.terms)
    if not is_listed or not (gained or lost):
        return None
    change = change_at(name, "tests", now, site)
    return structs.replace(change, when=Condition(terms=gained), was=Condition(terms=lost))


def _lacking(terms: Sequence[Term], others: Sequence[Term]) -> tuple[Term, ...]:
    known = set(map(_meaning, others))
    left = (term for term in terms if _meaning(term) not in known)
    return tuple(term for term in left if not any(_start_alike(term, other) for other in others))


def _start_alike(one: Term, other: Term) -> bool:
    """Long code is cut short, at a place that moves with its layout."""
    shorter, longer = sorted((_squeezed(one), _squeezed(other)), key=len)
    is_cut = shorter.endswith(_CUT) and longer.startswith(shorter.removesuffix(_CUT))
    return is_cut and (one.kind, other.kind, one.holds) == ("code", "code", other.holds)


def _squeezed(term: Term) -> str:
    return "".join(term.code.replace("->", ".").split())


def _meaning(term: Term) -> tuple[object, ...]:
    if term.kind == "code":
        return _squeezed(term), term.holds
    return term.state, term.path, term.relation, frozenset(term.values)
