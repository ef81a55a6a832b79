"""Test each dependency by breaking it with one move, and see what happens."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from passflow.model import Message, message
from passflow.reference import catalog
from passflow.reference.plan import ArchGroup, ModelDependency, PassSpec, Plan
from passflow.reference.results import Change, Experiment, Reason, Run, costlier, listed
from passflow.reference.runner import Runner

Pair = tuple[str, str]

_NO_EFFECT = Reason.of(message("reference.experiment.no_effect"))


def experiments(
    runner: Runner, plan: Plan, dependencies: Sequence[ModelDependency], passes: Sequence[str]
) -> Iterator[Experiment]:
    """One for each dependency of `passes` whose two passes both run, in pipeline order."""
    correct = list(runner.correct_runs(plan))
    place = {name: at for at, name in enumerate(plan.passes)}
    for dependency in sorted(
        dependencies, key=lambda c: (place.get(c.consumer, 0), place.get(c.producer, 0))
    ):
        pair = {dependency.producer, dependency.consumer}
        runs = [(target, run) for target, run in correct if pair <= set(target.passes)]
        if runs and not pair.isdisjoint(passes):
            yield _experiment(runner, plan, dependency, dependencies, runs)


def _experiment(
    runner: Runner,
    plan: Plan,
    dependency: ModelDependency,
    dependencies: Sequence[ModelDependency],
    runs: list[tuple[ArchGroup, Run]],
) -> Experiment:
    producer, consumer = dependency.producer, dependency.consumer
    result = partial(Experiment, producer, consumer, dependency.kinds)
    for name in (producer, consumer):
        if name not in catalog.MODULES:
            why = message("reference.text.label", label=name, text=catalog.why_not_modelled(name))
            return result("not-modelled", Reason.of(why))

    longest = max((target.steps for target, _ in runs), key=len)
    if (producer, consumer) in _broken(longest, [dependency]):
        why = message("reference.experiment.already", producer=producer, consumer=consumer)
        return result("no-effect", Reason.of(why))

    # Either pass can move. The smaller change is the one that breaks fewer other dependencies.
    def also_broken(delay: bool) -> tuple[Pair, ...]:
        known = {(producer, consumer), *_broken(longest, dependencies)}
        return tuple(
            p for p in _broken(_moved(longest, dependency, delay), dependencies) if p not in known
        )

    trials = []
    for delay in sorted((True, False), key=lambda delay: len(also_broken(delay))):
        trial = _trial(
            runner, plan, dependency, runs, partial(_moved, dependency=dependency, delay=delay)
        )
        trials.append(
            replace(trial, change=_change(dependency, delay), also_breaks=also_broken(delay))
        )
        if trial.outcome == "no-effect":
            return trials[-1]
        # The control passes everything on the way, but not the other pass itself.
        short = partial(_moved, dependency=dependency, delay=delay, short=True)
        if _without_numbers(_trial(runner, plan, dependency, runs, short).why) != _without_numbers(
            trial.why
        ):
            return trials[-1]
    why = message("reference.experiment.indirect", why=trials[0].why)
    return replace(trials[0], outcome="indirect", indirect=True, why=Reason.of(why))


def _trial(
    runner: Runner,
    plan: Plan,
    dependency: ModelDependency,
    runs: list[tuple[ArchGroup, Run]],
    move: Callable[[Sequence[PassSpec]], tuple[PassSpec, ...]],
) -> Experiment:
    """The first kernel that the move breaks, or else the one that it costs most."""
    result = partial(Experiment, dependency.producer, dependency.consumer, dependency.kinds)
    dearer: list[tuple[Run, tuple[Change, ...]]] = []
    for target, before in runs:
        run = runner.run(plan, replace(target, steps=move(target.steps)), before.kernel)
        if run.why and (run.outcome == "fails" or run.outcome == "wrong-result"):
            return result(
                run.outcome, run.why, kernel=run.kernel, arches=run.arches, failed_in=run.failed_in
            )
        if costs := costlier(before, run):
            dearer.append((run, costs))
    if not dearer:
        return result("no-effect", _NO_EFFECT)
    run, costs = max(dearer, key=lambda each: sum(change.rise for change in each[1]))
    return result("costlier", listed(costs), kernel=run.kernel, arches=run.arches, changes=costs)


def _without_numbers(why: Message) -> object:
    """What happened, without the numbers of tensors, which any move may shift."""
    return why.id, [
        _without_numbers(value) if isinstance(value, Message) else value
        for name, value in why.args
        if name not in ("op", "tensor", "buffer")
    ]


def _change(dependency: ModelDependency, delay: bool) -> Reason:
    key = "reference.experiment.after" if delay else "reference.experiment.before"
    return Reason.of(message(key, producer=dependency.producer, consumer=dependency.consumer))


def _moved(
    steps: Sequence[PassSpec], dependency: ModelDependency, delay: bool, short: bool = False
) -> tuple[PassSpec, ...]:
    """With `delay` the producer goes just after the consumer; else that goes just before it.

    Of a producer that runs several times, every run before the consumer's first is delayed.
    """
    names = [step.name for step in steps]
    early, late = names.index(dependency.producer), names.index(dependency.consumer)
    if delay:
        passed = steps[: late + 1 - short]
        return (*sorted(passed, key=lambda s: s.name == dependency.producer), *steps[len(passed) :])
    moved = list(steps)
    moved.insert(early + short, moved.pop(late))
    return tuple(moved)


def _broken(steps: Sequence[PassSpec], dependencies: Sequence[ModelDependency]) -> list[Pair]:
    """The dependencies between modelled passes that this order has the wrong way round."""
    first = {s.name: at for at, s in reversed(list(enumerate(steps))) if s.name in catalog.MODULES}
    pairs = ((dependency.producer, dependency.consumer) for dependency in dependencies)
    return [(a, b) for a, b in pairs if a in first and b in first and first[a] > first[b]]
