"""Test each claimed dependency by breaking it with one move, and see what happens."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from passflow.model import Text
from passflow.reference import catalog
from passflow.reference.bench import Bench
from passflow.reference.plan import Claim, Plan, Step, Target
from passflow.reference.results import Change, Experiment, Run, costlier, listed

Pair = tuple[str, str]

_NO_EFFECT = Text(
    "every kernel is right, and none is costlier", "各 kernel 结果正确，总体代价也没有增加"
)
_INDIRECT = Text(
    " (a pass in between already causes this, so it does not confirm the dependency)",
    "（两者之间的其他 pass 已会导致同样的结果，因此不能据此确认该依赖）",
)


def experiments(
    bench: Bench, plan: Plan, claims: Sequence[Claim], passes: Sequence[str]
) -> Iterator[Experiment]:
    """One for each claim that touches `passes`, if both of its passes run; in pipeline order."""
    sound = list(bench.sound_runs(plan))
    place = {name: at for at, name in enumerate(plan.passes)}
    for claim in sorted(claims, key=lambda c: (place.get(c.consumer, 0), place.get(c.producer, 0))):
        pair = {claim.producer, claim.consumer}
        runs = [(target, run) for target, run in sound if pair <= set(target.passes)]
        if runs and not pair.isdisjoint(passes):
            yield _experiment(bench, plan, claim, claims, runs)


def _experiment(
    bench: Bench, plan: Plan, claim: Claim, claims: Sequence[Claim], runs: list[tuple[Target, Run]]
) -> Experiment:
    producer, consumer = claim.producer, claim.consumer
    result = partial(Experiment, producer, consumer, claim.kinds)
    for name in (producer, consumer):
        if name not in catalog.MODULES:
            why = catalog.LEFT_OUT.get(name, catalog.NO_MODEL)
            return result("not-modelled", Text(f"{name}: {why.en}", f"{name}：{why.zh}"))

    longest = max((target.steps for target, _ in runs), key=len)
    if (producer, consumer) in _broken(longest, [claim]):
        en = f"{consumer} already runs before {producer}, and the results are right"
        return result("no-effect", Text(en, f"{consumer} 本就排在 {producer} 之前，且结果正确"))

    # Either pass can move. The smaller change is the one that breaks fewer other dependencies.
    def casualties(delay: bool) -> tuple[Pair, ...]:
        known = {(producer, consumer), *_broken(longest, claims)}
        return tuple(p for p in _broken(_moved(longest, claim, delay), claims) if p not in known)

    trials = []
    for delay in sorted((True, False), key=lambda delay: len(casualties(delay))):
        trial = _trial(bench, plan, claim, runs, partial(_moved, claim=claim, delay=delay))
        trials.append(replace(trial, change=_change(claim, delay), also_breaks=casualties(delay)))
        if trial.outcome == "no-effect":
            return trials[-1]
        # The control passes everything on the way, but not the other pass itself.
        short = partial(_moved, claim=claim, delay=delay, short=True)
        if _gist(_trial(bench, plan, claim, runs, short)) != _gist(trial):
            return trials[-1]
    why = trials[0].why
    return replace(trials[0], indirect=True, why=Text(why.en + _INDIRECT.en, why.zh + _INDIRECT.zh))


def _trial(
    bench: Bench,
    plan: Plan,
    claim: Claim,
    runs: list[tuple[Target, Run]],
    move: Callable[[Sequence[Step]], tuple[Step, ...]],
) -> Experiment:
    """The first kernel that the move breaks, or else the one that it costs most."""
    result = partial(Experiment, claim.producer, claim.consumer, claim.kinds)
    dearer: list[tuple[Run, tuple[Change, ...]]] = []
    for target, before in runs:
        run = bench.run(plan, replace(target, steps=move(target.steps)), before.kernel)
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


def _gist(experiment: Experiment) -> str:
    """What happened, without the numbers of tensors, which any move may shift."""
    return re.sub(r"%\d+", "%", experiment.why.en)


def _change(claim: Claim, delay: bool) -> Text:
    producer, consumer = claim.producer, claim.consumer
    if delay:
        return Text(f"move {producer} after {consumer}", f"把 {producer} 移到 {consumer} 之后")
    return Text(f"move {consumer} before {producer}", f"把 {consumer} 移到 {producer} 之前")


def _moved(
    steps: Sequence[Step], claim: Claim, delay: bool, short: bool = False
) -> tuple[Step, ...]:
    """With `delay` the producer goes just after the consumer; else that goes just before it."""
    names = [step.name for step in steps]
    early, late = names.index(claim.producer), names.index(claim.consumer)
    moved = list(steps)
    if delay:
        moved.insert(late - short, moved.pop(early))
    else:
        moved.insert(early + short, moved.pop(late))
    return tuple(moved)


def _broken(steps: Sequence[Step], claims: Sequence[Claim]) -> list[Pair]:
    """The claims between modelled passes that this order has the wrong way round."""
    first = {s.name: at for at, s in reversed(list(enumerate(steps))) if s.name in catalog.MODULES}
    pairs = ((claim.producer, claim.consumer) for claim in claims)
    return [(a, b) for a, b in pairs if a in first and b in first and first[a] > first[b]]
