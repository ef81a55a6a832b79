"""The default path through a pass: its main calls in order, each with what it changes."""

import re

from passflow.knowledge import report
from passflow.model import Fact, Place
from passflow.model.condition import Condition
from passflow.model.flow import Rewrite, Step
from passflow.report.conditions import essential
from passflow.report.ranked import Ranked
from passflow.report.transforms import writes
from passflow.report.view import PipelineView

_MOST_STEPS = 8
_MOST_CHANGES = 3
_REPORTING = re.compile(f"({'|'.join(report.REPORTING_VERBS)})(?![a-z])")


class KeyStep(Fact, frozen=True):
    """Inferred."""

    function: str
    source: Place
    when: Condition
    rewrites: Ranked[Rewrite]
    writes: Ranked[str]
    comment: str
    """What the tree says above the call, or else above the function."""


def key_steps(view: PipelineView, name: str) -> Ranked[KeyStep]:
    found = view.model.passes[name]
    telling = [access.state for access in writes(view, name)]
    usual = [s for s in found.steps if view.runs_by_default(name, s.when) and not reports(s)]

    def key_step(step: Step) -> KeyStep:
        made = (found.rewrites[at] for at in step.rewrites)
        rewrites = {(r.action, r.opcode): r for r in made if view.runs_by_default(name, r.when)}
        return KeyStep(
            step.function,
            step.source,
            essential(step.when, by_default=True, most=0),
            view.cut(rewrites.values(), _MOST_CHANGES),
            view.cut((state for state in telling if state in step.writes), _MOST_CHANGES),
            view.excerpts.comment(step.source)
            or view.excerpts.comment(step.definition or step.source),
        )

    return view.cut(usual, _MOST_STEPS).map(key_step)


def reports(step: Step) -> bool:
    """Whether a call only logs or dumps."""
    return bool(_REPORTING.match(step.function.rpartition(":")[2]))
