"""A pass's accesses: for each state and effect the best place, and the others."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import dropwhile, filterfalse
from typing import NamedTuple

from msgspec import structs

from passflow.cpp.effects.summary import Origin
from passflow.cpp.effects.symbolic import NOTHING_AT_ALL, Const, Var
from passflow.cpp.effects.terms import Terms, shown
from passflow.extract.flow.hits import AccessKey, Hit
from passflow.extract.flow.reach import Reach
from passflow.knowledge.ordering import EMPTY
from passflow.model import Access, Call, Condition, Effect, Site

_WEAKER: dict[Effect, tuple[Effect, ...]] = {"test": ("use",), "copy": ("use", "originate")}
_WRITES_WITH_TERMS = 6
_READS_OF_A_FIELD = 3
"""For each condition. Nearly every line reads a shape or an operand."""


class CodePart(NamedTuple):
    """A part of a pass's code: its work, its checks, or what the general routines do for it."""

    entries: Sequence[int]
    incidental: bool = False
    in_check: bool = False


def accesses_of(
    reach: Reach, terms: Terms, part: CodePart, hits: Iterable[Hit]
) -> dict[AccessKey, Access]:
    grouped: dict[AccessKey, list[Hit]] = {}
    for hit in hits:
        grouped.setdefault(hit.key, []).append(hit)
    found = ((key, _access(reach, terms, part, each)) for key, each in grouped.items())
    return {key: access for key, access in found if access}


def _access(reach: Reach, terms: Terms, part: CodePart, hits: list[Hit]) -> Access | None:
    run = reach.run
    default = run.worlds.default

    def rank(hit: Hit) -> tuple[object, ...]:
        chips = (hit.worlds & default).bit_count()
        is_remote = not reach.is_client(hit.function)
        return (
            not chips,
            hit.created,
            -chips,
            is_remote,
            hit.key[3] == "originate" and not _overwrites(reach, hit),
            len(hit.event.trail) > 2,
        )

    def is_ruled_out(hit: Hit) -> bool:
        return reach.ways_to_hit(hit, part.entries, part.incidental) is None

    hits = sorted(hits, key=rank) if len(hits) > 1 else hits
    # Most hits are reads, of which only the best is cited with its chain.
    sift = filterfalse if hits[0].key[2] == "write" else dropwhile
    if not (hits := list(sift(is_ruled_out, hits))):
        return None
    best = hits[0]
    kind, state, mode, effect = best.key
    chain = _chain(reach, part, best)
    is_direct = not part.incidental and not part.in_check
    site, *others = _sites(reach, terms, part, hits if is_direct else hits[:1])
    access = Access(
        state, kind, mode, effect, site.source, chain, len(hits), part.incidental, part.in_check,
        when=site.when, created=all(hit.created for hit in hits), function=site.function,
        value=site.value, others=tuple(others),
    )  # fmt: skip
    if not is_direct:
        return access
    usual = [hit for hit in hits if hit.worlds & default] or hits
    if mode == "read":
        followed = any(hit.event.whole for hit in usual)
        return structs.replace(access, opcodes=_opcodes(terms, usual), dereferenced=followed)
    usual = [hit for hit in usual if not hit.created] or usual
    return structs.replace(
        access,
        opcodes=_opcodes(terms, usual),
        values=_values(usual),
        overwrites=effect == "originate" and any(_overwrites(reach, hit) for hit in usual),
    )


def _filled_in(hit: Hit) -> int:
    """The function of a pass that fills in the part which this stores, or 0."""
    return hit.part.function if hit.part else 0


def _chain(reach: Reach, part: CodePart, hit: Hit) -> tuple[Call, ...]:
    if filler := _filled_in(hit):
        return tuple(map(reach.call, reach.ways_to(filler, hit.worlds, part.entries, True) or ()))
    ways = reach.ways_to_hit(hit, part.entries, part.incidental) or ()
    return (*map(reach.call, ways), *reach.trail(hit.function, hit.event.trail))


def _sites(reach: Reach, terms: Terms, part: CodePart, hits: Sequence[Hit]) -> Iterator[Site]:
    kind, _, mode, _ = hits[0].key
    for at, ((function, line, worlds), same) in enumerate(_by_place(reach, part, hits).items()):
        hit = same[0]
        has_terms = not at or (mode == "write" and kind != "opcode" and at < _WRITES_WITH_TERMS)
        if has_terms and not part.incidental and _filled_in(hit) not in (0, hit.function):
            # The tests on the way to where the part is stored are not passed here.
            when = terms.condition(function, (), worlds)
            when = structs.replace(when, more=when.more + 1)
        elif has_terms and not part.incidental:
            paths = [(each.function, each.guards()) for each in same]
            when = terms.condition(*paths[0], worlds, hit.event.holder, others=paths[1:])
            when = _necessary(reach, hit, when)
        else:
            when = reach.run.worlds.condition(worlds)
            when = structs.replace(when, more=1) if part.incidental else when
        label, created = reach.functions[function].label, all(each.created for each in same)
        values = {_value(each) for each in same}
        value = values.pop() if len(values) == 1 else ""
        yield Site(reach.place(function, line), when, created, label, value)


def _by_place(
    reach: Reach, part: CodePart, hits: Sequence[Hit]
) -> dict[tuple[int, int, int], list[Hit]]:
    """Under their function, line and worlds. All of the library's stand at a pass's call."""
    kind, _, mode, _ = hits[0].key
    places: dict[tuple[int, int, int], list[Hit]] = {}
    alike: Counter[int] = Counter()
    for hit in hits:
        function, line = hit.function, hit.event.line
        if hit.part and _filled_in(hit):
            function, line = hit.part.function, hit.part.line
        elif not reach.is_client(function):
            ways = reach.ways_to_hit(hit, part.entries, part.incidental) or ()
            function, line = reach.innermost(function, line, ways)
        if (place := (function, line, hit.worlds)) not in places:
            alike[hit.worlds] += 1
            if (kind, mode) == ("field", "read") and alike[hit.worlds] > _READS_OF_A_FIELD:
                continue
        places.setdefault(place, []).append(hit)
    return places


def _necessary(reach: Reach, hit: Hit, when: Condition) -> Condition:
    """All of the library's reads of a state stand at one call, and only some of them are kept.

    So the library's tests before this one need not hold there.
    """
    if hit.event.mode == "write" or reach.is_client(hit.function):
        return when
    own = tuple(term for term in when.terms if reach.program.is_client(term.source.file))
    return structs.replace(when, terms=own, more=when.more + len(when.terms) - len(own))


def _opcodes(terms: Terms, hits: Sequence[Hit]) -> tuple[str, ...]:
    found: dict[str, None] = {}
    for hit in hits:
        passed = (
            each.term for each in reversed(terms.passed(hit.function, hit.guards(), hit.worlds))
        )
        match = next((t for t in passed if t.kind == "opcode" and t.relation == "in"), None)
        if match is None:
            return ()
        found.update(dict.fromkeys(match.values))
    return tuple(found)


def _value(hit: Hit) -> str:
    value = hit.event.value if hit.part is None and hit.key[0] != "opcode" else None
    if value == NOTHING_AT_ALL:
        return EMPTY
    return shown(value) if type(value) is Const else ""


def _values(hits: Sequence[Hit]) -> tuple[str, ...]:
    values = tuple(dict.fromkeys(map(_value, hits)))
    return () if "" in values else values


def _overwrites(reach: Reach, hit: Hit) -> bool:
    run, event = reach.run, hit.event
    if not event.whole or hit.created or hit.rows is not run.summaries[hit.function].guards:
        return False
    if _filled_in(hit) not in (0, hit.function) or type(event.holder) is Var:
        return False  # which objects these are is decided elsewhere
    is_rewrite = hit.key[0] == "opcode" or event.state in reach.program.ir.deleted_flags
    if is_rewrite or Origin(event.state, event.key) in run.traced(hit.function, event.sources):
        return False
    return bool(run.certain_at(hit.function, event.guard) & hit.worlds & run.worlds.default)


def strongest(found: Mapping[AccessKey, Access]) -> Iterator[Access]:
    """Leave an access out if the pass does something stronger to its state, no less directly."""
    for key, access in sorted(found.items()):
        stronger = (found.get((*key[:3], effect)) for effect in _WEAKER.get(access.effect, ()))
        shares = access.mode == "write" and not access.created  # between objects that were there
        if (shares and not access.incidental) or not any(
            each and _covers(each, access) for each in stronger
        ):
            uses_attribute = access.kind == "attribute" and access.effect == "use"
            test = found.get((*key[:3], "test")) if uses_attribute else None
            guarded = test is not None and _covers(test, access)
            yield structs.replace(access, guarded=True) if guarded else access


def _covers(one: Access, other: Access) -> bool:
    return (
        one.incidental <= other.incidental
        and one.in_check <= other.in_check
        and one.when.by_default >= other.when.by_default
    )
