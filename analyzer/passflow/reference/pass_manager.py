"""The pass manager: compile a kernel in a given order, execute it, and compare with NumPy."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from importlib import import_module

import numpy as np

from passflow.model import Message, message
from passflow.reference import catalog
from passflow.reference.arithmetic import Array
from passflow.reference.builder import Case
from passflow.reference.figures import measure
from passflow.reference.ir import InvalidIRError, Program
from passflow.reference.machine import evaluate, execute
from passflow.reference.plan import PassSpec
from passflow.reference.results import Figures, Outcome, Reason

_TOLERANCE = 1e-3
"""Relative and absolute. Tiling changes the order of a sum, and so its rounding."""

RunEnding = tuple[Outcome, str | None, Reason | None]
"""The outcome, the pass that failed, and why."""


class Snapshot:
    """A program between two passes, and all that is known to become of it."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.after: dict[PassSpec, Snapshot | Reason] = {}
        self.verdicts: dict[bool, RunEnding] = {}

    @cached_property
    def figures(self) -> Figures:
        return measure(self.program)


class PassManager:
    """Compiles one case in any number of orders.

    A pass sees only the IR, so orders that reach the same program share all work from there on.
    """

    def __init__(self, case: Case) -> None:
        self.case = case
        self._seen: dict[Hashable, Snapshot] = {}
        self.start = self._snapshot(case.program)

    @property
    def remembered(self) -> int:
        return len(self._seen)

    def trace(self, steps: Sequence[PassSpec]) -> Iterator[tuple[PassSpec, Snapshot | Reason]]:
        """The program after each step, up to the reason why one fails."""
        now = self.start
        for step in steps:
            if step not in now.after:
                now.after[step] = self._apply(step, now)
            result = now.after[step]
            yield step, result
            if isinstance(result, Reason):
                return
            now = result

    def run(self, steps: Sequence[PassSpec], stopped: bool = False) -> tuple[RunEnding, Snapshot]:
        """How the order ends, and its last program. If `stopped`, that may still be a graph."""
        last = self.start
        for step, result in self.trace(steps):
            if isinstance(result, Reason):
                return ("fails", step.name, result), last
            last = result
        as_graph = stopped and not last.program.tasks
        if as_graph not in last.verdicts:
            last.verdicts[as_graph] = self._judge(last.program, as_graph)
        return last.verdicts[as_graph], last

    def _snapshot(self, program: Program) -> Snapshot:
        return self._seen.setdefault(program.key(), Snapshot(program))

    def _apply(self, step: PassSpec, before: Snapshot) -> Snapshot | Reason:
        if step.name not in catalog.MODULES or not step.acts:
            return before
        module = import_module(f"passflow.reference.passes.{catalog.MODULES[step.name]}")
        program = before.program.copy()
        phases = {"pre_check": step.pre_check, "run": True, "post_check": step.post_check}
        for phase, wanted in phases.items():
            try:
                if wanted and hasattr(module, phase):
                    getattr(module, phase)(program)
            except InvalidIRError as error:
                failure = message(f"reference.result.{phase}", name=step.name, why=error.why)
                return Reason.of(failure)
        return self._snapshot(program)

    def _judge(self, program: Program, as_graph: bool) -> RunEnding:
        try:
            with np.errstate(all="ignore"):  # a wrong program computes with garbage
                for outputs in self._outputs(program, as_graph):
                    if why := self._difference(outputs, as_graph):
                        return "wrong-result", None, Reason.of(why)
        except InvalidIRError as error:
            return "fails", None, Reason.of(message("reference.result.cannot_run", why=error.why))
        return "ok", None, None

    def _outputs(self, program: Program, as_graph: bool) -> Iterator[dict[str, Array]]:
        if as_graph:
            yield evaluate(program, self.case.inputs)
            return
        for last_task_first in (True, False):
            yield execute(program, self.case.inputs, self.case.sizes, last_task_first)

    def _difference(self, outputs: dict[str, Array], as_graph: bool) -> Message | None:
        for name, expected in self.case.expected.items():
            close = abs(outputs[name] - expected) <= _TOLERANCE * (1 + abs(expected))
            # NaN marks the rows to leave alone, which only a lowered program knows to do.
            right = np.where(np.isnan(expected), as_graph | np.isnan(outputs[name]), close)
            if wrong := int(right.size - right.sum()):
                return message("reference.result.differs", wrong=wrong, total=right.size, name=name)
        return None
