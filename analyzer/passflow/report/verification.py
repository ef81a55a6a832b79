"""What `verify` makes of the reference pipeline's results."""

from typing import get_args

from passflow.model import Message, message
from passflow.reference.results import WORDS, Experiment, ExperimentOutcome, Verification


def verdict_of(found: Verification) -> Message:
    """A bare "ok" would hide a cost, or pass off a change that the model cannot see as tested."""
    if found.outcome == "ok" and found.blind:
        return message("reference.outcome.unverified")
    dearer = found.outcome == "ok" and any(run.dearer for run in found.runs)
    return WORDS["costlier" if dearer else found.outcome]


def experiments_by_outcome(found: Verification) -> dict[str, list[Experiment]]:
    """The gravest first."""
    return {
        outcome: group
        for outcome in get_args(ExperimentOutcome)
        if (group := [each for each in found.experiments if each.outcome == outcome])
    }
