"""The ways into the reference pipeline. They load it only when something must be run."""

from collections.abc import Iterable, Sequence

import msgspec

from passflow.model import Model
from passflow.reference.plan import Claim, Plan, claims_of, plan_for
from passflow.reference.results import Listing, Verification
from passflow.source.cache import Cache


def verify_passes(
    model: Model,
    passes: Iterable[str] | None = None,
    arch: str | None = None,
    cache: Cache | None = None,
    *,
    kernels: Sequence[str] = (),
    stage: int = 0,
) -> Verification:
    """Run the tree's order, then break each dependency that touches `passes` (default: all).

    The runs are of the whole order; experiments, effects and `not_modelled` are of `passes`.
    """
    plan, claims = plan_for(model, arch, stage), claims_of(model)
    wanted = set(model.passes if passes is None else passes)
    chosen = [name for name in plan.passes if name in wanted]
    key = msgspec.json.encode((plan, claims, chosen, [ascii(k) for k in kernels])).decode()
    return (cache or Cache()).memo(
        "verification", key, Verification, lambda: _verify(plan, claims, chosen, kernels)
    )


def verify_changes(
    model: Model,
    changed: Iterable[Model],
    arch: str | None = None,
    *,
    kernels: Sequence[str] = (),
    stage: int = 0,
) -> list[Verification]:
    """Run each edited model's order, without experiments, and compare it with the tree's own."""
    from passflow.reference.bench import Bench

    bench, own = Bench(kernels), plan_for(model, arch, stage)
    own_runs = bench.verify(own).runs
    return [bench.compare(plan_for(each, arch, stage), own, own_runs) for each in changed]


def ir_after(
    model: Model, name: str, arch: str | None = None, *, kernels: Sequence[str] = (), stage: int = 0
) -> list[Listing]:
    from passflow.reference.bench import Bench

    return Bench(kernels).listings(plan_for(model, arch, stage), name)


def _verify(
    plan: Plan, claims: Sequence[Claim], passes: Sequence[str], kernels: Sequence[str]
) -> Verification:
    from passflow.reference.bench import Bench
    from passflow.reference.experiments import experiments

    bench = Bench(kernels)
    plain = bench.verify(plan)
    return msgspec.structs.replace(
        plain,
        not_modelled=tuple(skipped for skipped in plain.not_modelled if skipped.name in passes),
        experiments=tuple(experiments(bench, plan, claims, passes)),
        effects=bench.effects(plan, passes),
    )
