"""Who does what to each piece of shared state, over one whole compile."""

import math
from collections import Counter

from passflow.graph.memo import per_model
from passflow.graph.order import declared_order, timeline
from passflow.knowledge import layout
from passflow.model import Access, Fact, Model, State

_DOMINANCE = 3
"""A pass that sets a state at this many times the sites of any other is its main originator."""
_DOMINANT_SITES = 12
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
    opcodes_made = Counter(
        name
        for by_effect in groups.values()
        for name, access in by_effect.get("originate", {}).items()
        if access.kind == "opcode"
    )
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
            main=_main_originator(state, makers, opcodes_made),
            weight=_weight(state, len(makers), len(touching), len(order)),
        )
    return uses


def front_end_passes(model: Model) -> set[str]:
    """The passes that the front end itself runs, on another function, before the pipeline."""
    before = [s for s in layout.STRATEGIES_BEFORE if s in model.strategies]
    return {name for strategy in before for name in declared_order(model, strategy)}


def _main_originator(
    state: State, originators: dict[str, Access], opcodes_made: Counter[str]
) -> str | None:
    if state.kind == "config" or not originators:
        return None
    if state.front_end is None and len(originators) <= _MANY_ORIGINATORS:
        first, *later = originators
        # A pass that makes one such operation in passing does not own the opcode.
        if state.kind == "opcode" and later:
            return max(originators, key=lambda name: opcodes_made[name] >= 2 * opcodes_made[first])
        return first
    # Others fill in some values, yet one pass may decide nearly all of them.
    first, *later = sorted(originators, key=lambda name: -originators[name].sites)
    rival = max((originators[name].sites for name in later), default=1)
    return first if originators[first].sites >= max(_DOMINANCE * rival, _DOMINANT_SITES) else None


def _weight(state: State, originators: int, touching: int, passes: int) -> float:
    """State that few passes make, and that not everyone touches, tells most."""
    rarity = math.log(1 + passes / max(touching, 2)) / math.log(1 + max(passes, 2) / 2)
    from_outside = 0.3 if state.front_end else 1.0
    return round(from_outside * rarity / math.sqrt(max(originators, 1)), 3)
