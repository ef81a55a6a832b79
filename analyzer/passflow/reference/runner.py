"""Run a plan: every chosen kernel, on every target."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from passflow.errors import PassflowError, choose
from passflow.model import joined, message
from passflow.reference import catalog
from passflow.reference.builder import build
from passflow.reference.chip import Chip
from passflow.reference.ir import Program
from passflow.reference.kernels import KERNELS
from passflow.reference.pass_manager import PassManager
from passflow.reference.pictures import picture
from passflow.reference.plan import ArchGroup, Plan
from passflow.reference.printing import show
from passflow.reference.results import (
    Listing,
    NotModelled,
    Outcome,
    PassEffect,
    Reason,
    Run,
    Verification,
    changes,
    costlier,
)

_WORST_FIRST: tuple[Outcome, ...] = ("fails", "wrong-result", "ok", "not-applicable")
# Thousands of unlike orders would otherwise keep every program that they pass through.
_MOST_REMEMBERED = 2_000


class Runner:
    """Keeps its pass managers, so that a later order costs only what differs from earlier ones."""

    def __init__(self, kernels: Sequence[str] = ()) -> None:
        try:
            chosen = [choose("kernel", name, KERNELS) for name in kernels or KERNELS]
        except PassflowError as error:  # no other output lists them
            raise PassflowError(
                message("reference.error.kernel", unknown=error.message, kernels=joined(KERNELS))
            ) from None
        self.kernels = list(dict.fromkeys(chosen))
        self._managers: dict[tuple[str, Chip], PassManager] = {}

    def manager(self, kernel: str, chip: Chip) -> PassManager:
        known = self._managers.get((kernel, chip))
        if known is None or known.remembered > _MOST_REMEMBERED:
            known = self._managers[kernel, chip] = PassManager(build(KERNELS[kernel], chip))
        return known

    def run(self, plan: Plan, target: ArchGroup, kernel: str) -> Run:
        needs = (*catalog.EVERY_KERNEL_NEEDS, *catalog.KERNEL_NEEDS.get(kernel, ()))
        if lacking := [name for name in needs if name in plan.absent]:
            why = Reason.of(message("reference.result.lacking", passes=joined(lacking)))
            return Run(kernel, target.arches, "not-applicable", why=why)
        verdict, last = self.manager(kernel, target.chip).run(target.steps, plan.stopped)
        return Run(kernel, target.arches, *verdict, {} if verdict[0] == "fails" else last.figures)

    def verify(self, plan: Plan) -> Verification:
        """The order as it is, without experiments."""
        runs = tuple(self.run(plan, target, k) for target in plan.targets for k in self.kernels)
        outcome = min((run.outcome for run in runs), key=_WORST_FIRST.index)
        return Verification(outcome, runs, _not_modelled(plan.passes))

    def compare(self, plan: Plan, own: Plan, own_runs: Sequence[Run]) -> Verification:
        """A changed order, with what it costs more than the tree's own."""
        before = {(run.kernel, arch): run for run in own_runs for arch in run.arches}
        found = self.verify(plan)
        runs = (replace(r, dearer=costlier(before[r.kernel, r.arches[0]], r)) for r in found.runs)
        same_model = plan.by_arch(modelled_only=True) == own.by_arch(modelled_only=True)
        return replace(
            found,
            runs=tuple(runs),
            not_modelled=_not_modelled([*own.passes, *plan.passes]),
            blind=same_model and plan.by_arch() != own.by_arch(),
        )

    def correct_runs(self, plan: Plan) -> Iterator[tuple[ArchGroup, Run]]:
        """The runs that come out right. Only they can show what a pass or a change does."""
        for target in plan.targets:
            for kernel in self.kernels:
                if (run := self.run(plan, target, kernel)).outcome == "ok":
                    yield target, run

    def effects(self, plan: Plan, passes: Sequence[str]) -> tuple[PassEffect, ...]:
        seen: dict[str, list[PassEffect]] = {name: [] for name in passes if name in catalog.MODULES}
        examples: dict[str, tuple[str, tuple[str, ...], Program, Program]] = {}
        for target, run in self.correct_runs(plan):
            manager = self.manager(run.kernel, target.chip)
            before = manager.start
            for step, after in manager.trace(target.steps):
                assert not isinstance(after, Reason)
                if step.name in seen:
                    rewrites = () if after is before else (run.kernel,)
                    moved = changes(before.figures, after.figures) if rewrites else ()
                    where = (run.kernel, target.arches)
                    seen[step.name].append(PassEffect(step.name, *where, moved, rewrites))
                    known = examples.get(step.name, ("",))[0]
                    better = known != run.kernel == catalog.SHOWN_ON.get(step.name)
                    if rewrites and (better or not known):
                        examples[step.name] = (*where, before.program, after.program)
                before = after
        pictures = {name: picture(*example) for name, example in examples.items()}
        return tuple(
            replace(_clearest(effects), picture=pictures.get(name))
            for name, effects in seen.items()
            if effects
        )

    def listings(self, plan: Plan, after: str) -> list[Listing]:
        found = []
        for target in plan.targets:
            for kernel in self.kernels if after in target.passes else ():
                steps = target.steps[: target.passes.index(after) + 1]
                *_, (_, last) = self.manager(kernel, target.chip).trace(steps)
                text = last if isinstance(last, Reason) else show(last.program)
                found.append(Listing(kernel, target.arches, after, text, after in catalog.MODULES))
        if not found:
            raise PassflowError(message("reference.error.not_run", name=after))
        return found


def _not_modelled(names: list[str]) -> tuple[NotModelled, ...]:
    return tuple(
        NotModelled(name, catalog.why_not_modelled(name))
        for name in dict.fromkeys(names)
        if name not in catalog.MODULES
    )


def _clearest(effects: list[PassEffect]) -> PassEffect:
    def size(effect: PassEffect) -> tuple[float, bool]:
        return sum(abs(change.rise) for change in effect.changes), bool(effect.rewrites)

    best = max(effects, key=size)
    rewrites = tuple(dict.fromkeys(kernel for effect in effects for kernel in effect.rewrites))
    return PassEffect(best.name, best.kernel, best.arches, best.changes, rewrites)
