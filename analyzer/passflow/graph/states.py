"""Who does what to each piece of shared state, over one whole compile."""

import math

from passflow.graph.memo import per_model
from passflow.graph.order import declared_order, timeline
from passflow.knowledge import layout, ordering
from passflow.model import Access, Fact, Model, State

_MANY_ORIGINATORS = 8
"""State that more passes than this originate is common property: being first means nothing."""


class StateUse(Fact, frozen=True):
    """The passes that touch a state by themselves, each group in the order of the compile.

    What only a check or a general routine of the IR does is left out.
    """

    state: State
    originators: dict[str, Access]
    copiers: dict[str, Access]
    removers: dict[str, Access]
    users: dict[str, Access]
    testers: dict[str, Access]
    main: str | None
    """The pass that brings the state into being. None if it comes from outside the passes."""
    weight: float
    """How much sharing this state says of a pair of passes, from 0 to 1."""

    @property
    def readers(self) -> dict[str, Access]:
        return self.testers | self.users

    @property
    def writers(self) -> dict[str, Access]:
        return self.copiers | self.removers | self.originators


def is_direct(access: Access) -> bool:
    return not access.incidental and not access.in_check


@per_model
def state_uses(model: Model) -> dict[str, StateUse]:
    """Every state that a scheduled pass touches by itself."""
    order = timeline(model)
    groups: dict[str, dict[str, dict[str, Access]]] = {}
    for name in order:
        for access in filter(is_direct, model.passes[name].accesses):
            if access.mode == "write" or access.effect != "copy":
                groups.setdefault(access.state, {}).setdefault(access.effect, {})[name] = access
    early = front_end_passes(model)
    uses = {}
    for name in sorted(groups):
        by_effect = groups[name]
        any_access = next(iter(next(iter(by_effect.values())).values()))
        state = model.states.get(name) or State(name, any_access.kind)
        originators = by_effect.get("originate", {})
        makers = {p: access for p, access in originators.items() if p not in early}
        touching = {p for accesses in by_effect.values() for p in accesses}
        uses[name] = StateUse(
            state,
            originators,
            copiers=by_effect.get("copy", {}),
            removers=by_effect.get("remove", {}),
            users=by_effect.get("use", {}),
            testers=by_effect.get("test", {}),
            main=_main_originator(state, makers),
            weight=_weight(state, len(makers), len(touching), len(order)),
        )
    return uses


def front_end_passes(model: Model) -> set[str]:
    """The passes that the front end itself runs, on another function, before the pipeline."""
    before = [s for s in layout.STRATEGIES_BEFORE if s in model.strategies]
    return {name for strategy in before for name in declared_order(model, strategy)}


def starts_unset(state: State) -> bool:
    """Whether its initial value says that nobody has decided it yet."""
    return state.name != ordering.OPCODE_FIELD and bool(ordering.UNSET.fullmatch(state.initial))


def _main_originator(state: State, originators: dict[str, Access]) -> str | None:
    if state.kind == "config" or not originators:
        return None
    busiest = max(originators, key=lambda name: originators[name].sites)
    if state.front_end is not None:
        # The front end fills in some values, and leaves the rest for a pass to decide.
        return busiest if starts_unset(state) else None
    if len(originators) > _MANY_ORIGINATORS:
        return None
    # A pass that makes one such operation in passing does not own the opcode.
    return busiest if state.kind == "opcode" else next(iter(originators))


def _weight(state: State, originators: int, touching: int, passes: int) -> float:
    """State that few passes make, and that not everyone touches, tells most."""
    rarity = math.log(1 + passes / max(touching, 2)) / math.log(1 + max(passes, 2) / 2)
    from_outside = 0.3 if state.front_end else 1.0
    return round(from_outside * rarity / math.sqrt(max(originators, 1)), 3)
