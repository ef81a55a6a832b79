"""What the reference pipeline and a real compile showed of a report's passes."""

from collections import Counter
from collections.abc import Sequence

from passflow.reference.results import Experiment, Verification
from passflow.report.facts import ModelCheck, Observed, PassRun
from passflow.report.ranked import in_turn
from passflow.report.view import PipelineView
from passflow.runs.facts import RealRun

_TELLING_FIRST = ("wrong-result", "fails", "costlier", "no-effect", "indirect", "not-modelled")
_MOST_EXPERIMENTS = 4
_MOST_CHANGES = 4


def trial(
    view: PipelineView, found: Verification, core: Sequence[str], names: Sequence[str]
) -> ModelCheck:
    """`core` is best first; `names` are all the passes of the report."""

    def rank(tried: Experiment) -> tuple[bool, bool, int, bool, int]:
        pair = (tried.producer, tried.consumer)
        return (
            tried.indirect,
            bool(tried.also_breaks),  # the effect may be another dependency's
            -sum(name in names for name in pair),
            not tried.declared,
            min(core.index(name) if name in core else len(core) for name in pair),
        )

    counts = Counter(t.outcome for t in found.experiments)
    run = sorted((tried for tried in found.experiments if tried.change), key=rank)
    *harmful, harmless, hidden, _ = (
        [t for t in run if t.outcome == word] for word in _TELLING_FIRST
    )
    # Six failures of one kind say less than a few of each kind.
    best = view.cut([*in_turn(harmful), *harmless, *hidden], _MOST_EXPERIMENTS)
    return ModelCheck(
        notice=found.notice,
        outcome=found.outcome,
        kernels=tuple(dict.fromkeys(each.kernel for each in found.runs)),
        trouble=found.trouble,
        counts={word: counts[word] for word in _TELLING_FIRST if counts[word]},
        confirmed=sum(not tried.indirect for same in harmful for tried in same),
        experiments=best.sorted(lambda tried: _TELLING_FIRST.index(tried.outcome)),
        effects={effect.name: effect for effect in found.effects},
        not_modelled=found.not_modelled,
    )


def observed(view: PipelineView, run: RealRun, names: Sequence[str]) -> Observed:
    return Observed(
        agrees=run.agrees,
        summary=run.summary,
        arches=run.arches,
        difference=next((order.difference for order in run.orders if order.difference), None),
        failures=run.failures[:1],
        notes=(*run.notes, *run.unreadable),
        passes={name: _pass_run(view, run, name) for name in names},
    )


def _pass_run(view: PipelineView, run: RealRun, name: str) -> PassRun:
    time = next((spent for spent in run.times if spent.name == name), None)
    changes = None
    if name in run.changes:
        ranked = sorted(run.changes[name], key=lambda c: (c.kind == "changed", -c.count))
        changes = view.cut(ranked, _MOST_CHANGES)
    if name == run.failed_in:
        return PassRun("failed", None, None)
    if name in run.skipped:
        return PassRun("skipped", None, None)
    ran = any(name in order.passes for order in run.orders)
    return PassRun("ran" if ran else "absent", time, changes)
