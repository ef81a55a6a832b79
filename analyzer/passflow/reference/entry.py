"""The ways into the reference pipeline. They load it only when something must be run."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Protocol, TypeVar

import msgspec

from passflow.model import Model
from passflow.reference.drift import drift
from passflow.reference.plan import ModelDependency, Plan, dependencies_of, plan_for
from passflow.reference.results import Listing, Verification

T = TypeVar("T")


class Memo(Protocol):
    """Whatever remembers results, such as a workspace's cache."""

    def memo(self, kind: str, key: str, shape: type[T], compute: Callable[[], T]) -> T: ...


def verify_passes(
    model: Model,
    passes: Iterable[str] | None = None,
    arch: str | None = None,
    cache: Memo | None = None,
    *,
    kernels: Sequence[str] = (),
    stage: int = 0,
) -> Verification:
    """Run the tree's order, then break each dependency that touches `passes` (default: all).

    The runs are of the whole order; experiments, effects and `not_modelled` are of `passes`.
    """
    plan, dependencies = plan_for(model, arch, stage), dependencies_of(model)
    wanted = set(model.passes if passes is None else passes)
    chosen = [name for name in plan.passes if name in wanted]
    key = msgspec.json.encode((plan, dependencies, chosen, [ascii(k) for k in kernels])).decode()
    verify = partial(_verify, plan, dependencies, chosen, kernels)
    found = cache.memo("verification", key, Verification, verify) if cache else verify()
    return _with_drift(found, model, chosen)


def verify_changes(
    model: Model,
    changed: Iterable[Model],
    arch: str | None = None,
    *,
    kernels: Sequence[str] = (),
    stage: int = 0,
) -> list[Verification]:
    """Run each edited model's order, without experiments, and compare it with the tree's own."""
    from passflow.reference.runner import Runner

    runner, own = Runner(kernels), plan_for(model, arch, stage)
    own_runs = runner.verify(own).runs
    found = (runner.compare(plan_for(each, arch, stage), own, own_runs) for each in changed)
    return [_with_drift(each, model, own.passes) for each in found]


def verify_order(model: Model, changed: Model, arch: str | None = None) -> Verification:
    """One edited model's order. For several, `verify_changes` shares the work between them."""
    return verify_changes(model, [changed], arch)[0]


def ir_after(
    model: Model, name: str, arch: str | None = None, *, kernels: Sequence[str] = (), stage: int = 0
) -> list[Listing]:
    from passflow.reference.runner import Runner

    return Runner(kernels).listings(plan_for(model, arch, stage), name)


def _with_drift(found: Verification, model: Model, passes: Sequence[str]) -> Verification:
    if not any(each.rewrites for each in model.passes.values()):  # as in a declared model
        return found
    return msgspec.structs.replace(found, drift=tuple(drift(model, passes)))


def _verify(
    plan: Plan,
    dependencies: Sequence[ModelDependency],
    passes: Sequence[str],
    kernels: Sequence[str],
) -> Verification:
    from passflow.reference.experiments import experiments
    from passflow.reference.runner import Runner

    runner = Runner(kernels)
    plain = runner.verify(plan)
    return msgspec.structs.replace(
        plain,
        not_modelled=tuple(skipped for skipped in plain.not_modelled if skipped.name in passes),
        experiments=tuple(experiments(runner, plan, dependencies, passes)),
        effects=runner.effects(plan, passes),
    )
