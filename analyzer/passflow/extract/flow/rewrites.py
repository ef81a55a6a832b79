"""Which operations a pass creates, converts and deletes."""

from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import structs

from passflow.cpp.effects.symbolic import Read
from passflow.cpp.effects.terms import Terms
from passflow.extract.flow.hits import Hit
from passflow.extract.flow.reach import Reach
from passflow.model import Rewrite

RewriteAction = Literal["creates", "converts", "deletes"]


def rewrites_of(
    reach: Reach, terms: Terms, entries: Sequence[int], hits: Iterable[Hit]
) -> list[tuple[list[Hit], Rewrite]]:
    """Each with its hits. Those that run by default come first."""
    lines: dict[tuple[RewriteAction, str, int, int], list[Hit]] = {}
    for hit in hits:
        action = _action(reach, hit)
        if action and reach.ways_to_hit(hit, entries, False) is not None:
            lines.setdefault((action, hit.key[1], hit.function, hit.event.line), []).append(hit)
    found = [(same, _rewrite(reach, terms, entries, key[0], same)) for key, same in lines.items()]
    return sorted(found, key=lambda each: (not each[1].when.by_default, each[1].source))


def _action(reach: Reach, hit: Hit) -> RewriteAction | None:
    kind, _, mode, effect = hit.key
    if kind != "opcode" or mode != "write":
        return None
    if effect == "originate":
        writer = reach.functions[hit.event.trail[-1][0] if hit.event.trail else hit.function]
        return "converts" if writer.is_routine else "creates"
    return None if hit.event.state in reach.program.ir.opcode_fields else "deletes"


def _rewrite(
    reach: Reach, terms: Terms, entries: Sequence[int], action: RewriteAction, hits: list[Hit]
) -> Rewrite:
    hit, worlds = hits[0], 0
    for each in hits:
        worlds |= each.worlds
    # The line may be reached under several tests, as in a lambda. Those in common are necessary.
    guards = [guard for guard in hit.guards() if all(guard in each.guards() for each in hits[1:])]
    when = terms.condition(hit.function, guards, worlds, None if hit.created else hit.event.holder)
    was_tested_here = any(term.kind == "opcode" and term.own for term in when.terms)
    is_listed = not when.terms or (action == "deletes" and not was_tested_here)
    if is_listed or len(guards) < len(hit.guards()):
        when = structs.replace(when, more=when.more + 1)  # such as those that put it on a list
    ways = reach.ways_to_hit(hit._replace(worlds=worlds), entries, False) or ()
    return Rewrite(
        action,
        hit.key[1],
        reach.place(hit.function, hit.event.line),
        tuple(dict.fromkeys(opcode for each in hits for opcode in each.replaces)),
        when,
        tuple(map(reach.call, ways)),
        reach.functions[hit.function].label,
        copied=type(hit.event.key) is Read,
    )
