"""One pass as a story: when it acts, what it finds, what it does, refuses and leaves behind."""

from passflow.knowledge.report import CHECK_SWITCHES
from passflow.model import Fact
from passflow.model.flow import Refusal
from passflow.report import dataflow
from passflow.report.dataflow import Input, Milestone, Output
from passflow.report.facts import Note
from passflow.report.notes import notes
from passflow.report.profile import options_of
from passflow.report.ranked import Ranked
from passflow.report.refusals import refusals
from passflow.report.steps import KeyStep, key_steps
from passflow.report.transforms import Transform, transforms
from passflow.report.triggers import OptionPath, paths
from passflow.report.view import PipelineView

_MOST_PATHS = 4
_MOST_STATES = 3
_MOST_MILESTONES = 2
_MOST_RULES = 6
_MOST_OTHER_RULES = 4
_MOST_REFUSALS = 2


class Description(Fact, frozen=True):
    """Inferred. Of the default path on the chosen architectures, unless a part says so."""

    name: str
    arches: tuple[str, ...]
    """The chosen architectures that run it."""
    unconditional: bool
    """It reads no option, and no branch of it depends on the architecture."""
    paths: Ranked[OptionPath]
    other_paths: Ranked[OptionPath]
    """Those that other options select."""
    occasions: tuple[Note, ...]
    """What in a graph makes it act."""
    reached: tuple[Milestone, ...]
    """The last milestones before it."""
    ahead: tuple[Milestone, ...]
    """The next one, which may be its own."""
    before: Ranked[Input]
    requires: Ranked[Refusal]
    """What its pre-checks reject."""
    notes: tuple[Note, ...]
    rules: Ranked[Transform]
    other_rules: Ranked[Transform]
    """Those that other options turn on."""
    steps: Ranked[KeyStep]
    refuses: Ranked[Refusal]
    after: Ranked[Output]
    ensures: Ranked[Refusal]
    """What its post-checks reject."""

    @property
    def idle(self) -> bool:
        """With these options it returns at once, and changes nothing."""
        return not self.rules and any(path.outcome == "idle" for path in self.paths.items)


def describe(view: PipelineView, name: str) -> Description:
    every_path = paths(view, name)
    rules, other_rules = transforms(view, name)
    every, made = dataflow.milestones(view), [made for rule in rules for made in rule.results]
    pre_check, post_check = CHECK_SWITCHES
    return Description(
        name,
        tuple(arch for arch in view.arches if arch in view.runs_on(name)),
        not (view.model.passes[name].branches or options_of(view, [name])),
        view.cut((path for path in every_path if path.default), _MOST_PATHS),
        view.cut((path for path in every_path if not path.default), _MOST_PATHS),
        notes(view, name, "when"),
        tuple(m for m in every if view.precedes(m.name, name))[-_MOST_MILESTONES:],
        tuple(m for m in every if m.name == name or view.precedes(name, m.name))[:1],
        view.cut(dataflow.inputs(view, name), _MOST_STATES),
        view.cut(refusals(view, name, pre_check), _MOST_REFUSALS),
        notes(view, name, "how"),
        view.cut(rules, _MOST_RULES),
        view.cut(other_rules, _MOST_OTHER_RULES),
        key_steps(view, name),
        view.cut(refusals(view, name), _MOST_REFUSALS),
        view.cut(dataflow.outputs(view, name, made), _MOST_STATES),
        view.cut(refusals(view, name, post_check), _MOST_REFUSALS + 1),
    )
