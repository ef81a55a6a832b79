"""What one pass does to the graph, in a form in which two revisions compare, and who reads it."""

from collections.abc import Iterable, Iterator
from typing import Literal

from passflow.graph.accesses import is_direct
from passflow.graph.memo import per_model
from passflow.graph.order import chosen_arches
from passflow.graph.schedule import Schedule, schedule
from passflow.knowledge.lint import STRUCTURE
from passflow.knowledge.report import BOOKKEEPING, BOOKKEEPING_CLASSES
from passflow.model import Access, Fact, Model, Pass, Place, Site
from passflow.model.condition import Condition

Verb = Literal["creates", "converts", "deletes", "removes", "writes", "refuses", "tests", "reads"]
"""The most telling first. The first three, and `tests`, are said of opcodes."""
EMITTING: tuple[Verb, ...] = ("creates", "converts")
_LINKS = frozenset(name.rstrip("_") for name in STRUCTURE)


class Behaviour(Fact, frozen=True):
    """All the places where a pass does one thing to one state, the best first."""

    verb: Verb
    state: str
    """For a refusal, its message."""
    sites: tuple[Site, ...]
    replaces: tuple[str, ...] = ()
    copies: bool = False
    """A write only takes the value over from another object."""


class PassPlace(Fact, frozen=True):
    """A pass, and where it touches the state in question."""

    name: str
    source: Place


def is_telling(state: str) -> bool:
    """Whether it is more than the IR's own bookkeeping."""
    owner, _, member = state.rpartition("::")
    return member.rstrip("_") not in BOOKKEEPING and owner not in BOOKKEEPING_CLASSES


def is_link(state: str) -> bool:
    """Whether it is the graph's own structure, which every rewrite changes."""
    return state.rpartition("::")[2].rstrip("_") in _LINKS


def sites_of(access: Access) -> tuple[Site, ...]:
    return (
        Site(access.source, access.when, access.created, access.function, access.value),
        *access.others,
    )


def behaviours(found: Pass) -> dict[tuple[Verb, str], Behaviour]:
    """Without what only its checks or the IR's general routines do."""
    merged: dict[tuple[Verb, str], Behaviour] = {}
    for each in _behaviours(found):
        if first := merged.get((each.verb, each.state)):
            replaces = tuple(dict.fromkeys(first.replaces + each.replaces))
            sites = each.sites + first.sites if first.copies else first.sites + each.sites
            each = Behaviour(each.verb, each.state, sites, replaces, first.copies and each.copies)
        merged[each.verb, each.state] = each
    return merged


def _behaviours(found: Pass) -> Iterator[Behaviour]:
    for rewrite in found.rewrites:
        site = Site(rewrite.source, rewrite.when, rewrite.action == "creates", rewrite.function)
        yield Behaviour(rewrite.action, rewrite.opcode, (site,), rewrite.replaces)
    for access in filter(is_direct, found.accesses):
        if (verb := _verb(access)) and is_telling(access.state):
            yield Behaviour(verb, access.state, sites_of(access), copies=access.effect == "copy")
    for refusal in found.refusals:
        if refusal.message and not refusal.check:
            site = Site(refusal.source, refusal.when, function=refusal.function)
            yield Behaviour("refuses", " ".join(refusal.message.split()), (site,))


def _verb(access: Access) -> Verb | None:
    if access.mode == "write":
        if access.kind == "opcode":
            return None  # the rewrites say it better
        return "removes" if access.effect == "remove" else "writes"
    if access.effect == "copy":
        return None  # the write says it
    return "tests" if access.kind == "opcode" else "reads"


def either(conditions: Iterable[Condition]) -> Condition:
    """The chips and options under which at least one of these can hold."""
    first, *rest = every = list(conditions)
    usual = [each for each in every if each.by_default]
    off_on = tuple(a for a in (usual or every)[0].off_on if all(a in c.off_on for c in usual))
    switches = dict.fromkeys(test for each in every for test in each.enabled_by)
    return Condition(
        bool(usual),
        off_on,
        tuple(a for a in first.never_on if all(a in each.never_on for each in rest)),
        tuple(t for t in first.options if all(t in each.options for each in rest)),
        tuple(switches) if off_on or not usual else (),
    )


@per_model
def schedules(model: Model) -> dict[str, Schedule]:
    return {arch: schedule(model, arch) for arch in chosen_arches(model)}


@per_model
def _touching(model: Model) -> dict[str, list[tuple[str, Access]]]:
    found: dict[str, list[tuple[str, Access]]] = {}
    for name in schedule(model).runs:
        for access in filter(is_direct, model.passes[name].accesses):
            found.setdefault(access.state, []).append((name, access))
    return found


def touching(model: Model, state: str) -> list[tuple[str, Access]]:
    """Each scheduled pass's own accesses to a state, in the order of the compile."""
    return _touching(model).get(state, [])


def readers_after(model: Model, name: str, state: str, arch: str | None = None) -> list[PassPlace]:
    """The passes that read a state after this one: first those that do so by default."""
    reads = (
        (other, access)
        for other, access in touching(model, state)
        if _verb(access) in ("reads", "tests") and _precedes(model, name, other, arch)
    )
    return _parties(reads, arch)


def writers_before(model: Model, name: str, state: str, arch: str | None = None) -> list[PassPlace]:
    """The passes that originate a state before this one, the nearest first."""
    writes = (
        (other, access)
        for other, access in reversed(touching(model, state))
        if access.effect == "originate" and _precedes(model, other, name, arch)
    )
    return _parties(writes, arch)


def _precedes(model: Model, first: str, second: str, arch: str | None) -> bool:
    return first != second and any(
        order.precedes(first, second)
        for each, order in schedules(model).items()
        if arch in (None, each)
    )


def _parties(accesses: Iterable[tuple[str, Access]], arch: str | None) -> list[PassPlace]:
    found: dict[str, PassPlace] = {}
    for name, access in sorted(accesses, key=lambda each: not each[1].site_on(arch)):
        possible = [site for site in sites_of(access) if site.when.is_possible(arch)]
        if possible:
            found.setdefault(name, PassPlace(name, (access.site_on(arch) or possible[0]).source))
    return list(found.values())
