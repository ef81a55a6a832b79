"""Which options and chips select which path through a pass."""

from passflow.model import Call, Fact, Place
from passflow.model.condition import Condition
from passflow.model.flow import Branch
from passflow.report.ranked import Ranked
from passflow.report.transforms import writes
from passflow.report.view import PipelineView

_MOST_CALLS = 3
_MOST_WRITES = 2


class Path(Fact, frozen=True):
    """Inferred: what a pass does under some options, or on some chips."""

    when: Condition
    default: bool
    """It is taken with every option at its default, on at least one of the chosen chips."""
    source: Place
    calls: Ranked[Call]
    writes: Ranked[str]
    ends: str
    """As `Branch.ends`."""
    idle: bool
    """The pass then does nothing at all."""


def paths(view: PipelineView, name: str) -> list[Path]:
    """The default paths first, and of each kind the outermost."""
    telling = [access.state for access in writes(view, name)]
    branches = [b for b in view.model.passes[name].branches if view.can_run(name, b.when)]
    branches.sort(key=lambda b: (b.depth, -b.weight))
    found = [_path(view, name, b, telling) for b in branches if b.calls or b.writes or b.ends]
    return sorted(found, key=lambda path: not path.default)


def _path(view: PipelineView, name: str, branch: Branch, telling: list[str]) -> Path:
    return Path(
        branch.when,
        view.runs_by_default(name, branch.when),
        Place(branch.source.file, branch.first),
        view.cut(branch.calls, _MOST_CALLS),
        view.cut((state for state in telling if state in branch.writes), _MOST_WRITES),
        branch.ends,
        idle=branch.ends == "returns" and not (branch.depth or branch.calls or branch.writes),
    )
