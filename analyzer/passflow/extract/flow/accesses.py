"""A pass's accesses: for each state and effect the best place, and the others."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec import structs

from passflow.cpp.effects.summary import Origin
from passflow.cpp.effects.symbolic import Const
from passflow.cpp.effects.terms import Terms, shown
from passflow.extract.flow.reach import AccessKey, Hit, Reach
from passflow.model import Access, Effect, Site

_WEAKER: dict[Effect, tuple[Effect, ...]] = {"test": ("use",), "copy": ("use", "originate")}
_WRITES_WITH_TERMS = 6
_READS_OF_A_FIELD = 3
"""For each condition. Nearly every line reads a shape or an operand."""


class Part(NamedTuple):
    """A part of a pass's code: its work, its checks, or what the general routines do for it."""

    entries: Sequence[int]
    incidental: bool = False
    in_check: bool = False


def accesses_of(
    reach: Reach, terms: Terms, part: Part, hits: Iterable[Hit]
) -> dict[AccessKey, Access]:
    grouped: dict[AccessKey, list[Hit]] = {}
    for hit in hits:
        grouped.setdefault(hit.key, []).append(hit)
    return {key: _access(reach, terms, part, each) for key, each in grouped.items()}


def _access(reach: Reach, terms: Terms, part: Part, hits: list[Hit]) -> Access:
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
            hit.part is not None and hit.part.by_default,
            len(hit.event.trail) > 2,
        )

    hits = sorted(hits, key=rank) if len(hits) > 1 else hits
    best = hits[0]
    kind, state, mode, effect = best.key
    ways = reach.ways_to(best.function, best.worlds, part.entries, part.incidental)
    chain = (*map(reach.call, ways), *reach.trail(best.function, best.event.trail))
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


def _sites(reach: Reach, terms: Terms, part: Part, hits: Sequence[Hit]) -> Iterator[Site]:
    kind, _, mode, _ = hits[0].key
    seen: set[tuple[int, int, int]] = set()
    alike: dict[int, int] = {}
    for hit in hits:
        alike[hit.worlds] = alike.get(hit.worlds, 0) + 1
        if kind == "field" and mode == "read" and alike[hit.worlds] > _READS_OF_A_FIELD:
            continue
        function, line, guards = hit.function, hit.event.line, hit.guards()
        is_elsewhere = hit.part is not None and hit.part.function != 0
        if hit.part is not None and is_elsewhere:
            function, line = hit.part.function, hit.part.line
        elif not reach.is_client(function):
            ways = reach.ways_to(function, hit.worlds, part.entries, part.incidental)
            function, line = reach.innermost(function, line, ways)
        if (function, line, hit.worlds) in seen:
            continue
        has_terms = not seen or (
            mode == "write" and kind != "opcode" and len(seen) < _WRITES_WITH_TERMS
        )
        seen.add((function, line, hit.worlds))
        if has_terms and not part.incidental:
            when = terms.condition(hit.function, guards, hit.worlds, hit.event.holder)
        else:
            when = reach.run.worlds.condition(hit.worlds)
            when = structs.replace(when, more=1) if part.incidental else when
        label = reach.functions[function].label
        yield Site(reach.place(function, line), when, hit.created, label, _value(hit))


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
    return shown(value) if type(value) is Const else ""


def _values(hits: Sequence[Hit]) -> tuple[str, ...]:
    values = tuple(dict.fromkeys(map(_value, hits)))
    return () if "" in values else values


def _overwrites(reach: Reach, hit: Hit) -> bool:
    run, event = reach.run, hit.event
    if not event.whole or hit.created or hit.rows is not run.summaries[hit.function].guards:
        return False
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
