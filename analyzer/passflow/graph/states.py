"""Who does what to each piece of shared state, over one whole compile."""

import math

from passflow.graph.accesses import direct_accesses, on_default_path, starts_unset
from passflow.graph.memo import per_model
from passflow.graph.order import declared_order, runs_on, timeline
from passflow.knowledge import layout
from passflow.model import Access, Fact, Model, State

_MANY_ORIGINATORS = 8
"""State that more passes than this originate is common property: being first means nothing."""

_FROM_FRONT_END = 0.3
"""What is left of a state's weight if it is there before any pass, which then only adjusts it."""


class StateUse(Fact, frozen=True):
    """The passes that touch a state by themselves, each group in the order of the compile.

    What only a check or a general routine of the IR does is left out. An access stands at a place
    that runs by default if it has one. The front end writes before them all (`state.front_end`),
    and code generation reads after them all (`state.back_end`).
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
    """How much sharing this state says of a pair of passes, from 0 to 1. It ranks, and no verdict
    rests on it."""
    off: frozenset[tuple[str, str]] = frozenset()
    """Each (pass, effect) that does not happen with every option at its default."""

    @property
    def readers(self) -> dict[str, Access]:
        return self.testers | self.users

    @property
    def writers(self) -> dict[str, Access]:
        return self.copiers | self.removers | self.originators

    @property
    def rewriters(self) -> dict[str, Access]:
        """The passes that by default change or remove it in objects that they found."""
        changers = self.removers | ({} if self.state.kind == "opcode" else self.originators)
        return {p: a for p, a in changers.items() if not a.created and self.by_default(p, a)}

    @property
    def is_optional(self) -> bool:
        """Whether its main originator sets it in some nodes only, and leaves the rest unset.

        So it does if it picks them by opcode, or if its only write stands behind a test.
        """
        write = self.originators.get(self.main or "")
        if write is None or not starts_unset(self.state):
            return False
        is_selective = write.sites == 1 and bool(write.when.terms) and not write.overwrites
        return bool(write.opcodes) or (is_selective and not write.created)

    def by_default(self, name: str, access: Access) -> bool:
        return (name, access.effect) not in self.off


@per_model
def state_uses(model: Model, arch: str | None = None) -> dict[str, StateUse]:
    """Every state that a scheduled pass touches by itself, on `arch` or else on any."""
    order = [name for name in timeline(model) if arch is None or runs_on(model, name, arch)]
    groups: dict[str, dict[str, dict[str, Access]]] = {}
    off: dict[str, set[tuple[str, str]]] = {}
    for name in order:
        for access in direct_accesses(model)[name]:
            if access.mode == "read" and access.effect == "copy":
                continue
            if (default := on_default_path(access, arch)) is None:
                conditions = (access.when, *(site.when for site in access.others))
                if not any(when.is_possible(arch) for when in conditions):
                    continue
                off.setdefault(access.state, set()).add((name, access.effect))
            by_effect = groups.setdefault(access.state, {})
            by_effect.setdefault(access.effect, {})[name] = default or access
    early = front_end_passes(model)
    uses = {}
    for name, by_effect in sorted(groups.items()):
        any_access = next(iter(next(iter(by_effect.values())).values()))
        state = model.states.get(name) or State(name, any_access.kind)
        originators, idle = by_effect.get("originate", {}), frozenset(off.get(name, ()))
        makers = {p: access for p, access in originators.items() if p not in early}
        active = {p: access for p, access in makers.items() if (p, "originate") not in idle}
        touching = {p for accesses in by_effect.values() for p in accesses}
        uses[name] = StateUse(
            state,
            originators,
            copiers=by_effect.get("copy", {}),
            removers=by_effect.get("remove", {}),
            users=by_effect.get("use", {}),
            testers=by_effect.get("test", {}),
            main=_main_originator(model, state, active or makers),
            weight=_weight(state, len(makers), len(touching), len(order)),
            off=idle,
        )
    return uses


def front_end_passes(model: Model) -> set[str]:
    """The passes that the front end itself runs, on another function, before the pipeline."""
    before = [s for s in layout.STRATEGIES_BEFORE if s in model.strategies]
    return {name for strategy in before for name in declared_order(model, strategy)}


def overwrites(model: Model, name: str, write: Access) -> bool:
    """Whether the write replaces the value everywhere.

    In a pass that adds operations, a write under no test may only be filling those in.
    """
    return write.overwrites and all(r.action != "creates" for r in model.passes[name].rewrites)


def _main_originator(model: Model, state: State, originators: dict[str, Access]) -> str | None:
    if state.kind == "config" or state.front_end or not originators:
        return None
    if state.kind == "opcode":
        # The pass that lowers another opcode to it owns it, not one that makes a few in passing.
        lowering = (
            name
            for name in originators
            if any(r.opcode == state.name and r.replaces for r in model.passes[name].rewrites)
        )
        return next(lowering, next(iter(originators)))
    if state.nested and next(iter(originators.values())).created:
        return None  # a part of each node, which this pass only fills in for its own
    if not starts_unset(state):
        return next(iter(originators)) if len(originators) <= _MANY_ORIGINATORS else None
    # Some passes put a constant into a few nodes. The first to compute it for any node decides it.
    found = {name: write for name, write in originators.items() if not write.created} or originators
    computing = (name for name, write in found.items() if not write.opcodes and not write.values)
    return next(computing, None) or max(found, key=lambda name: found[name].sites)


def _weight(state: State, originators: int, touching: int, passes: int) -> float:
    """State that few passes make, and that not everyone touches, tells most."""
    rarity = math.log(1 + passes / max(touching, 2)) / math.log(1 + max(passes, 2) / 2)
    from_outside = _FROM_FRONT_END if state.front_end else 1.0
    return round(from_outside * rarity / math.sqrt(max(originators, 1)), 3)
