"""Which passes run a piece of code, and when."""

from collections.abc import Sequence

from passflow.graph.behaviours import either, schedules
from passflow.graph.order import timeline
from passflow.impact.facts import RunningPass, Target
from passflow.impact.targets import TargetCode
from passflow.model import Model
from passflow.model.code_map import CodeMap, Reached


def target_of(model: Model, code: CodeMap, spot: TargetCode, arch: str | None) -> Target:
    """A pass runs the target if it runs any of its lines."""
    by_pass: dict[str, list[Reached]] = {}
    for line in code.reached(spot.lines, arch):
        for reached in line:
            by_pass.setdefault(reached.name, []).append(reached)
    order = dict.fromkeys((*timeline(model), *by_pass))
    runners = (_runner(model, by_pass[name], arch) for name in order if name in by_pass)
    ranked = sorted(runners, key=lambda runner: not runner.by_default)
    return Target(spot.target, spot.function, spot.source, tuple(ranked))


def _runner(model: Model, lines: Sequence[Reached], arch: str | None) -> RunningPass:
    best = min(lines, key=lambda line: (line.in_check, not line.when.is_default(arch)))
    when = either(line.when for line in lines)
    possible = (a for a in model.arches if any(a in line.arches for line in lines))
    arches = tuple(a for a in possible if arch in (None, a))
    running = [a for a in arches if best.name in schedules(model)[a]]
    return RunningPass(
        best.name,
        any(map(when.is_default, running)),
        arches,
        tuple(dict.fromkeys((*when.options, *when.enabled_by))),
        when,
        bool(running),
        best.in_check,
        best.chain,
    )
