"""Why a pass may have failed: the passes that should have run before it and did not."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from passflow.graph.flows import Dependency, dependencies
from passflow.graph.order import declared_order, runs_on, with_order
from passflow.graph.schedule import schedule
from passflow.lookup.names import pass_of
from passflow.model import Access, Message, Model, Place, Refusal, listed, message
from passflow.runs.facts import Cause, NamedId, Order

MOST_CAUSES = 5
_STATES_NAMED = 4


class _Need(NamedTuple):
    missing: str
    needed_by: str
    places: tuple[Place, ...]
    states: tuple[str, ...] = ()
    """Empty for a declared rule."""


def causes(
    model: Model, order: Order, refusal: Refusal | None = None, ids: Sequence[NamedId] = ()
) -> tuple[Cause, ...]:
    """The likeliest first: what the failed pass itself needs, then what those before it needed.

    The states that its `refusal` tests come before all others. `ids` are what its errors name.
    """
    tested = refusal.states if refusal else ()
    # What a log lost with its start is not known to be missing.
    done = (*order.expected[: order.unseen], *order.passes)
    ran = [pass_of(model, name) for name in done if name not in order.skipped]
    if not ran:
        return ()
    absent = _absent(model, order, ran)
    needs = [*_declared(model, ran), *_inferred(model, order, ran, absent, refusal, ids)]
    needs.sort(
        key=lambda need: (
            set(tested).isdisjoint(need.states),
            need.needed_by != ran[-1],
            bool(need.states),
        )
    )
    found: dict[tuple[str, bool], Cause] = {}
    for need in needs:
        how = _how(model, order, need.missing)
        found.setdefault((need.missing, bool(need.states)), _cause(need, how))
    explained = {missing for missing, _ in found}
    unexplained = [
        _bare(name, _how(model, order, name)) for name in absent if name not in explained
    ]
    return (*found.values(), *unexplained)[:MOST_CAUSES]


def _absent(model: Model, order: Order, ran: list[str]) -> list[str]:
    """The passes that the tree puts before the failed one, but whose work was not done."""
    failed = order.passes[-1]
    earlier = order.expected[: order.expected.index(failed)] if failed in order.expected else ()
    names = (pass_of(model, name) for name in (*earlier, *order.skipped))
    return [name for name in dict.fromkeys(names) if name not in ran]


def _declared(model: Model, ran: list[str]) -> Iterator[_Need]:
    for at, name in reversed(list(enumerate(ran))):
        if rules := model.passes.get(name):
            for wanted in rules.requires:
                if wanted not in ran[:at]:
                    yield _Need(wanted, name, (rules.requires_source or rules.source,))


def _inferred(
    model: Model,
    order: Order,
    ran: list[str],
    absent: list[str],
    refusal: Refusal | None,
    ids: Sequence[NamedId],
) -> Iterator[_Need]:
    tested = refusal.states if refusal else ()
    labels = {word for named in ids for word in named.label.split()}

    def rank(state: str) -> tuple[bool, bool]:
        # For a tensor in UB, OP_UB_ALLOC matters and its siblings do not.
        return state not in tested, labels.isdisjoint(state.rpartition("::")[2].split("_"))

    known = dependencies(model, order.arches[0])
    missed = [found for found in known if found.producer in absent and found.consumer in ran]
    for dependency in (*missed, *_on_unscheduled(model, order, ran)):
        flow = min(dependency.flows, key=lambda flow: rank(flow.state))
        states = tuple(sorted(dependency.states, key=rank))
        places = (flow.write.source, _nearest(flow.read, refusal))
        yield _Need(dependency.producer, dependency.consumer, places, states)


def _nearest(read: Access, refusal: Refusal | None) -> Place:
    """Of the lines that read it, one beside the refusal says most."""
    if refusal is None:
        return read.source
    places = (read.source, *(site.source for site in read.others))
    beside = (place for place in places if place.file == refusal.source.file)
    return min(beside, key=lambda p: abs(p.line - refusal.source.line), default=read.source)


def _on_unscheduled(model: Model, order: Order, ran: list[str]) -> Iterator[Dependency]:
    """The tree itself may have dropped a pass: what would only that one give the failed pass?"""
    arch, failed = order.arches[0], ran[-1]
    names, scheduled = declared_order(model, order.strategy), schedule(model)
    if failed not in names:
        return
    at = names.index(failed)
    made = {state for state, found in model.states.items() if found.front_end} | {
        access.state
        for name in ran[:-1]
        if name in model.passes
        for access in model.passes[name].accesses
        if access.effect == "originate"
    }
    for name in model.passes:
        if name not in scheduled and name not in ran and runs_on(model, name, arch):
            edited = with_order(model, order.strategy, [*names[:at], name, *names[at:]])
            for found in dependencies(edited, arch):
                if (found.producer, found.consumer) == (name, failed) and set(found.states) - made:
                    yield found


def _how(model: Model, order: Order, name: str) -> Message:
    disabled = name in (pass_of(model, skipped) for skipped in order.skipped)
    return message("runs.cause.disabled" if disabled else "runs.cause.not_run")


def _cause(need: _Need, how: Message) -> Cause:
    missing, user = need.missing, need.needed_by
    if not need.states:
        text = message("runs.cause.declared", missing=missing, how=how, user=user)
        return Cause(missing, user, "declared", text, need.places)
    states = listed(need.states, _STATES_NAMED)
    text = message("runs.cause.inferred", missing=missing, how=how, user=user, states=states)
    return Cause(missing, user, "inferred", text, need.places, need.states)


def _bare(name: str, how: Message) -> Cause:
    return Cause(name, "", "order", message("runs.cause.order", missing=name, how=how))
