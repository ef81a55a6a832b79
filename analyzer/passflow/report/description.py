"""One pass as a story: when it acts, what it finds, what it does, refuses and leaves behind."""

from passflow.model import Fact
from passflow.model.flow import Refusal
from passflow.report import handovers
from passflow.report.facts import Handover, Profile
from passflow.report.profile import profile
from passflow.report.ranked import Ranked
from passflow.report.refusals import refusals
from passflow.report.steps import KeyStep, key_steps
from passflow.report.transforms import Transform, transforms
from passflow.report.triggers import Path, paths
from passflow.report.view import PipelineView

_MOST_PATHS = 4
_MOST_STATES = 3
_MOST_RULES = 7
_MOST_OTHER_RULES = 4
_MOST_REFUSALS = 3


class Description(Fact, frozen=True):
    """Inferred, and of the default path on the chosen chips unless a part says otherwise."""

    name: str
    arches: tuple[str, ...]
    """The chosen architectures that run it."""
    paths: Ranked[Path]
    other_paths: Ranked[Path]
    """Those that other options select."""
    before: Ranked[Handover]
    rules: Ranked[Transform]
    other_rules: Ranked[Transform]
    """Those that other options turn on."""
    steps: Ranked[KeyStep]
    requires: Ranked[Refusal]
    """What the checks that run by default insist on."""
    refuses: Ranked[Refusal]
    after: Ranked[Handover]


def describe(view: PipelineView, name: str, known: Profile | None = None) -> Description:
    """`known` is the pass's profile, if the caller has it already."""
    known = known or profile(view, name)
    enabled = {c.call.function.rpartition(":")[2] for c in known.checks if c.enabled}
    refused, every_path = refusals(view, name), paths(view, name)
    rules, other_rules = transforms(view, name)
    return Description(
        name,
        tuple(arch for arch in view.arches if arch in view.runs_on(name)),
        view.cut((path for path in every_path if path.default), _MOST_PATHS),
        view.cut((path for path in every_path if not path.default), _MOST_PATHS),
        view.cut(handovers.inputs(view, name), _MOST_STATES),
        view.cut(rules, _MOST_RULES),
        view.cut(other_rules, _MOST_OTHER_RULES),
        key_steps(view, name),
        view.cut((r for r in refused if r.check.rpartition(":")[2] in enabled), _MOST_REFUSALS),
        view.cut((r for r in refused if not r.check), _MOST_REFUSALS),
        view.cut(handovers.outputs(view, name), _MOST_STATES),
    )
