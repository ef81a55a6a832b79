"""Which changes a comparison of two trees shows, and under which heading."""

from passflow.graph.diff import Diff, PipelineChange
from passflow.report.behaviours import BehaviourGroup, grouped
from passflow.report.ranked import Ranked

_MOST_BEHAVIOURS = 10

# Each heading, the kinds of change under it, and how many of them are shown.
_HEADINGS = {
    "order": (
        "renamed added removed moved registered unregistered stage "
        "strategy-added strategy-removed default-strategy stage-stop",
        60,
    ),
    "rules": ("requires sequence", 30),
    "switches": ("platforms arches disabled enabled", 30),
    "options": ("option-default option-added option-removed", 12),
    "flow": ("flow-reversed flow-gained flow-lost", 8),
}


def changes_by_heading(diff: Diff, everything: bool) -> dict[str, Ranked[PipelineChange]]:
    return {
        key: Ranked.of(
            (change for change in diff.changes if change.kind in kinds.split()),
            None if everything else most,
        )
        for key, (kinds, most) in _HEADINGS.items()
    }


def changed_behaviours(diff: Diff, everything: bool) -> Ranked[BehaviourGroup]:
    return Ranked.of(grouped(diff.behaviours), None if everything else _MOST_BEHAVIOURS)
