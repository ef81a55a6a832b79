"""Anti-dependencies: nothing is handed over, but a later pass changes what an earlier reads."""

from collections import Counter

from passflow.graph.constraints import Constraint, constraints
from passflow.graph.order import arch_groups
from passflow.model import Fact, Model, Place

_FEW_PAIRS = 2


class AntiDependency(Fact, frozen=True):
    """Inferred: `first` reads what `second` then rewrites or removes.

    The places are those of the first state.
    """

    first: str
    second: str
    removes: bool
    states: tuple[str, ...]
    read: Place
    write: Place
    particular: bool
    """The first state orders few other pairs, so it tells something about this one."""


def anti_dependencies(model: Model, arch: str | None = None) -> list[AntiDependency]:
    """One for each pair of passes whose swap would break a compile; the particular ones first."""
    by_pair: dict[tuple[str, str], dict[str, Constraint]] = {}
    for group in arch_groups(model, arch):
        for found in constraints(model, group[0]):
            if found.breaking and found.cause in ("rewritten", "removed"):
                by_pair.setdefault((found.first, found.second), {}).setdefault(found.state, found)
    pairs = Counter(state for by_state in by_pair.values() for state in by_state)
    ranked = [sorted(each.values(), key=lambda c: pairs[c.state]) for each in by_pair.values()]
    return [
        AntiDependency(
            best.first,
            best.second,
            best.cause == "removed",
            (best.state, *(other.state for other in rest)),
            best.first_access.source,
            best.second_access.source,
            pairs[best.state] <= _FEW_PAIRS,
        )
        for best, *rest in sorted(ranked, key=lambda each: pairs[each[0].state])
    ]


# Former names.
Hazard = AntiDependency
hazards = anti_dependencies
