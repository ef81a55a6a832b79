"""`bisect`: compile again and again, with other passes disabled each time."""

import shutil
from collections.abc import Callable, Collection
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from msgspec import structs

from passflow.errors import PassflowError
from passflow.graph.edits import Candidate, disable
from passflow.graph.what_if import Judge
from passflow.model import Fact, Model, message
from passflow.progress import silent
from passflow.runs.driver.process import Exit
from passflow.runs.driver.recorder import CONSOLE, DUMPS, Recorder
from passflow.runs.driver.search import Passes, Search, TrialOutcome
from passflow.runs.facts import DumpChange, RealRun
from passflow.runs.observation import observe_recording
from passflow.runs.orders import listings_of
from passflow.workspace import Watcher

BisectVerdict = Literal["found", "not-found", "already-succeeds", "not-repeatable", "interrupted"]

CANNOT_TEST = 125
"""The status by which a command says, as to `git bisect run`, that it could not judge."""
_PATIENCE, _LEAST_SECONDS = 10, 60


class Trial(Fact, frozen=True):
    folder: str
    disabled: tuple[str, ...]
    outcome: TrialOutcome
    exit: Exit
    failed_in: str | None
    lacked: str | None = None
    """The disabled pass that the failure is likeliest to be for want of."""


class Bisection(Fact, frozen=True):
    verdict: BisectVerdict
    passes: tuple[str, ...]
    """With these disabled the command succeeds, and with any one of them on again it does not."""
    trials: tuple[Trial, ...]
    """The first has nothing disabled."""
    kept: tuple[str, ...]
    """The passes that were never disabled, because the pipeline needs them, the user said so,
    or the tree lacks them."""
    indispensable: tuple[str, ...]
    """Those without which, as it turned out, the kernel does not compile."""
    changes: dict[str, tuple[DumpChange, ...]]
    """What each of `passes` changed in the first trial, if it left dumps."""


class _InterruptedError(Exception):
    pass


@dataclass
class Bisector:
    recorder: Recorder
    folder: Path
    timeout: float | None = None
    arch: str | None = None
    tell: Callable[[int, Trial], None] = lambda number, trial: None
    watch: Watcher = lambda: nullcontext(silent)
    trials: list[Trial] = field(default_factory=list)

    def bisect(
        self,
        keep: Collection[str],
        also: Collection[str],
        harmful: Callable[[Passes, str], Collection[str]],
    ) -> Bisection:
        """`harmful` names the passes without which the reference pipeline goes wrong on a chip."""
        kept: Passes = ()
        try:
            first = self._first()
            if first is None:
                return self._result("already-succeeds")
            self._attempt(())
            if _symptom(self.trials[0]) != _symptom(self.trials[1]):
                return self._result("not-repeatable")
            arch = (first.arches or first.orders[0].arches)[-1]
            listed = listings_of(self.recorder.model)
            foreign = tuple(name for name in _ran(first) if name not in listed)
            ran = tuple(name for name in _ran(first) if name in listed)
            # Either prediction can be wrong, and a compile is cheap: only both leave a pass on.
            breaks, wrong = _breaking(self.recorder.model, ran, arch), {*harmful(ran, arch)}
            kept = tuple(p for p in ran if p in keep or (p in breaks & wrong and p not in also))
            kept += foreign
            optional = tuple(name for name in ran if name not in kept)
            groups = [
                tuple(p for p in optional if (p in breaks | wrong) == d) for d in (False, True)
            ]
            suspects = [name for name in reversed(optional) if first.changes.get(name, True)]
            found = Search(self._attempt, lambda: self.trials[-1].lacked).culprits(groups, suspects)
            if found and self._attempt(found) != "succeeds":
                return self._result("not-repeatable", kept)
        except (_InterruptedError, KeyboardInterrupt):
            return self._result("interrupted", kept)
        changes = {name: first.changes[name] for name in found if name in first.changes}
        result = self._result("found" if found else "not-found", kept)
        return structs.replace(result, passes=found, changes=changes)

    def _first(self) -> RealRun | None:
        run = self._compile(())
        if self.trials[0].outcome == "succeeds":
            return None
        if run is None:
            console = Path(self.trials[0].folder, CONSOLE).as_posix()
            raise PassflowError(message("runs.bisect.no_pass", console=console))
        if self.timeout is None:  # a pipeline with holes in it may never end
            self.timeout = max(_LEAST_SECONDS, _PATIENCE * self.trials[0].exit.seconds)
        return run

    def _attempt(self, disabled: Passes) -> TrialOutcome:
        self._compile(disabled)
        return self.trials[-1].outcome

    def _compile(self, disabled: Passes) -> RealRun | None:
        if len(self.trials) > 1:  # the first trial's dumps and the last one's are what is needed
            shutil.rmtree(self._folder(len(self.trials)) / DUMPS, ignore_errors=True)
        folder = self._folder(len(self.trials) + 1)
        folder.mkdir()
        with self.watch() as progress:
            made = self.recorder.record(folder, disabled, self.timeout, progress)
            if made.exit.interrupted:
                raise _InterruptedError
            compare = not self.trials
            run = observe_recording(self.recorder.model, folder, self.arch, progress, compare)
        if run and (ignored := still_ran(run, disabled)):
            raise PassflowError(message("runs.record.not_disabled", name=ignored[0]))
        trial = Trial(
            made.folder,
            disabled,
            "still-wrong",
            made.exit,
            run.failed_in if run else None,
            _lacked(run, disabled),
        )
        self.trials.append(structs.replace(trial, outcome=self._outcome(trial, run)))
        self.tell(len(self.trials), self.trials[-1])
        return run

    def _folder(self, number: int) -> Path:
        return self.folder / f"{number:02d}"

    def _outcome(self, trial: Trial, run: RealRun | None) -> TrialOutcome:
        if trial.exit.succeeded and not trial.failed_in:
            return "succeeds"
        if not trial.disabled:
            return "still-wrong"
        first = self.trials[0]
        another_pass = trial.failed_in not in (None, first.failed_in)
        crashes = trial.exit.status is None and first.exit.status is not None
        gave_up = run is None or trial.exit.status == CANNOT_TEST != first.exit.status
        return "cannot-compile" if another_pass or crashes or gave_up else "still-wrong"

    def _result(self, verdict: BisectVerdict, kept: Passes = ()) -> Bisection:
        alone = (t.disabled for t in self.trials if t.outcome == "cannot-compile")
        indispensable = tuple(disabled[0] for disabled in alone if len(disabled) == 1)
        return Bisection(verdict, (), tuple(self.trials), kept, indispensable, {})


def still_ran(run: RealRun, disabled: Collection[str]) -> list[str]:
    """The passes that did their work although the configuration switched them off."""
    ran = (name for order in run.orders for name in order.passes)
    return [name for name in dict.fromkeys(ran) if name in disabled and name not in run.skipped]


def _lacked(run: RealRun | None, disabled: Passes) -> str | None:
    causes = run.failures[0].causes if run and run.failures else ()
    return next((c.missing for c in causes if c.needed_by and c.missing in disabled), None)


def _symptom(trial: Trial) -> tuple[object, ...]:
    # Where a timeout strikes depends on the machine's load.
    return (trial.outcome, trial.exit.timed_out or (trial.exit.status, trial.failed_in))


def _ran(run: RealRun) -> Passes:
    ran = dict.fromkeys(name for order in run.orders for name in order.passes)
    return tuple(name for name in ran if name not in run.skipped)


def _breaking(model: Model, passes: Passes, arch: str) -> set[str]:
    """Those whose disabling `what-if` calls a break."""
    judge = Judge(model, arch)
    return {p for p in passes if judge.judge(Candidate("", disable(model, p))).verdict == "breaks"}
