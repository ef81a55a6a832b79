"""The commits that may have changed the pipeline, and its model at each."""

from collections.abc import Sequence
from functools import partial

from passflow.errors import PassflowError
from passflow.knowledge import declared, layout
from passflow.model import Model
from passflow.model.message import message
from passflow.progress import Progress
from passflow.source import log
from passflow.source.revision import RevisionTree
from passflow.source.workers import Job, spare_cores
from passflow.workspace import Workspace

READING = message("load.task.history")
_WORTH_A_WORKER = 8


class Revisions:
    """Every commit that changes a file of the passes or their configuration, oldest first."""

    def __init__(self, workspace: Workspace, head: str) -> None:
        root = workspace.tree.root
        self._root, self._head, self._workspace = root, head, workspace
        self.commits = log.commits(root, head, (layout.PASSES, layout.CONFIG, layout.PLATFORM))
        self._models: dict[int, Model | None] = {}

    def likely(self, model: Model) -> list[int]:
        """The first and the last, and those that touch what `model` was declared by."""
        declaring = {layout.PASS_MANAGER, layout.PASS_DEPENDENCY}
        declaring |= {entry.source.file for s in model.strategies.values() for entry in s.entries}
        switches = f'{declared.DISABLE_KEY}|"{declared.DEFAULT_STRATEGY_KEYS[0][-1]}"'
        searched = {
            commit.id
            for path, pattern in ((layout.PASSES, declared.SET_ARCHES), (layout.CONFIG, switches))
            for commit in log.commits(self._root, self._head, (path,), pattern)
        }
        return [
            at
            for at, commit in enumerate(self.commits)
            if at in (0, len(self.commits) - 1)
            or commit.id in searched
            or not declaring.isdisjoint(commit.files)
        ]

    def model(self, at: int) -> Model | None:
        """None if that commit cannot be analysed."""
        if at not in self._models:
            commit = self.commits[at].id
            try:
                self._models[at] = self._workspace.memo(
                    "revision",
                    f"{self._root}\0{commit}",
                    Model,
                    lambda: Workspace(RevisionTree(self._root, commit)).model(declared=True),
                )
            except PassflowError:
                self._models[at] = None
        return self._models[at]

    def prepare(self, wanted: Sequence[int], progress: Progress) -> None:
        """Read these on all cores. Neighbours share most files, so each core gets a stretch."""
        shares = max(1, min(spare_cores() + 1, len(wanted) // _WORTH_A_WORKER))
        own, *others = (
            wanted[len(wanted) * i // shares : len(wanted) * (i + 1) // shares]
            for i in range(shares)
        )
        jobs = [Job(partial(self._read, share), dict[int, Model | None]) for share in others]
        for done, at in enumerate(own):
            progress(READING, done * shares, len(wanted))
            self.model(at)
        for job in jobs:
            self._models |= job.result()

    def _read(self, share: Sequence[int]) -> dict[int, Model | None]:
        return {at: self.model(at) for at in share}
