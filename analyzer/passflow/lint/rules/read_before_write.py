"""State that a pass takes for granted before any pass has made it."""

from collections.abc import Iterator

from msgspec import structs

from passflow.graph.accesses import is_direct, is_update, starts_unset
from passflow.graph.behaviours import sites_of
from passflow.graph.flows import is_needed
from passflow.graph.order import declared_order, timeline
from passflow.graph.states import StateUse, front_end_passes
from passflow.lint.repairs import moves, smallest
from passflow.lint.rule import Context, Rule, abridged
from passflow.model import Access, Finding, Model, Related, State, message
from passflow.model.finding import Repair


def check(context: Context) -> Iterator[Finding]:
    model = context.model
    if model.declared_only:
        return
    running = context.schedule
    early, idle = front_end_passes(model), _idle_originators(context)
    found: dict[tuple[str, str], list[tuple[Access, Access]]] = {}
    for name, use in context.uses.items():
        is_value = use.state.kind in ("field", "attribute")
        if not is_value or _comes_from_the_front_end(model, use.state):
            continue
        makers = {p: a for p, a in use.originators.items() if p not in early} | idle.get(name, {})
        active = sorted((maker for maker in makers if maker in running), key=running.first)
        made_at = running.first(active[0]) if active else len(running)
        too_soon = [r for r in use.readers if r in running and running.first(r) < made_at]
        makers = {p: write for p, write in makers.items() if not _only_updates(use, p, write)}
        # Where most passes ask whether it is set, being unset is one of its ordinary values.
        if not makers or 2 * sum(reader in use.testers for reader in too_soon) > len(too_soon):
            continue
        for reader in too_soon:
            if reader not in early and _takes_for_granted(use, reader):
                maker = next(p for p in (*active, *makers) if p in makers)
                found.setdefault((reader, maker), []).append((use.users[reader], makers[maker]))
    for (reader, maker), accesses in found.items():
        yield _finding(context, reader, maker, accesses, maker in running)


def _comes_from_the_front_end(model: Model, state: State) -> bool:
    """Setting a structure as a whole sets its members, except those that start as undecided."""
    holders = () if starts_unset(state) else map(model.states.get, state.holders)
    return any(each and each.front_end for each in (state, *holders))


def _only_updates(use: StateUse, name: str, write: Access) -> bool:
    """Whether each of a pass's writes builds on the value, which must then come from elsewhere.

    To read a state that starts as undecided may be to ask whether it still is.
    """
    read = use.users.get(name)
    return not starts_unset(use.state) and all(
        is_update(structs.replace(write, source=site.source, function=site.function), read)
        for site in sites_of(write)
    )


def _idle_originators(context: Context) -> dict[str, dict[str, Access]]:
    """What registered passes that no compile runs would originate."""
    found: dict[str, dict[str, Access]] = {}
    scheduled = set(timeline(context.model))
    for name, idle in context.model.passes.items():
        if idle.registered and name not in scheduled:
            for access in filter(is_direct, idle.accesses):
                if access.effect == "originate":
                    found.setdefault(access.state, {})[name] = access
    return found


def _takes_for_granted(use: StateUse, reader: str) -> bool:
    return is_needed(use, reader) and reader not in use.originators and reader not in use.testers


def _finding(
    context: Context, reader: str, maker: str, accesses: list[tuple[Access, Access]], runs: bool
) -> Finding:
    read, write = accesses[0]
    states = abridged((access.state for access, _ in accesses))
    said = message("lint.read-before-write.early", reader=reader, states=states, maker=maker)
    advice = message("lint.read-before-write.move", reader=reader, maker=maker)
    if not runs:
        said = message("lint.read-before-write.never", reader=reader, states=states, maker=maker)
        advice = message("lint.read-before-write.enable", reader=reader, maker=maker)
    return RULE.finding(
        said,
        (reader, maker),
        read.source,
        Related.at(write.source, message("lint.label.set_here", name=maker)),
        context.runs_here(reader),
        faults=(f"{reader} {access.state}" for access, _ in accesses),
        advice=advice,
    )


def repair(context: Context, finding: Finding) -> Iterator[Repair]:
    reader, maker = finding.passes
    for strategy in context.model.strategies:
        order = declared_order(context.model, strategy)
        if reader in order and maker in order:
            past = [
                (edit,)
                for (edit,) in moves(context.model, strategy, finding.passes)
                if edit.passes[0]
                in (
                    order[order.index(maker) :]
                    if edit.name == reader
                    else order[: order.index(reader) + 1]
                )
            ]
            return smallest(context, finding, past)
    return iter(())


RULE = Rule("read-before-write", "warning", check, repair, reads="bodies")
