"""What the reference pipeline made of an order, to stand beside the verdict from the source."""

from collections.abc import Sequence
from typing import Literal

from passflow import reference
from passflow.graph.edits import Candidate
from passflow.model import Fact, Message, Model


class Execution(Fact, frozen=True):
    outcome: Literal["ok", "costlier", "unverified", "fails", "wrong-result", "not-applicable"]
    """Unverified: only passes that have no model were changed."""
    message: Message | None = None
    kernel: str | None = None
    arches: tuple[str, ...] = ()
    failed_in: str | None = None
    kind: Literal["executed"] = "executed"

    @property
    def is_failure(self) -> bool:
        return self.outcome in ("fails", "wrong-result")


def executions(model: Model, candidates: Sequence[Candidate], arch: str | None) -> list[Execution]:
    edited = (candidate.model for candidate in candidates)
    return list(map(_execution, reference.verify_changes(model, edited, arch)))


def _execution(found: reference.Verification) -> Execution:
    if run := found.trouble:
        return Execution(found.outcome, run.why, run.kernel, run.arches, run.failed_in)
    if found.blind:
        return Execution("unverified")
    if run := next((run for run in found.runs if run.dearer), None):
        return Execution("costlier", reference.listed(run.dearer), run.kernel, run.arches)
    return Execution(found.outcome)
