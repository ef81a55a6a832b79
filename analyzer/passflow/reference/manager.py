"""The pass manager: compile a kernel in a given order, execute it, and compare with NumPy."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from importlib import import_module

import numpy as np

from passflow.model import Text
from passflow.reference import catalog
from passflow.reference.arithmetic import Array
from passflow.reference.builder import Case
from passflow.reference.figures import measure
from passflow.reference.ir import Program, UnfitError
from passflow.reference.machine import evaluate, execute
from passflow.reference.plan import Step
from passflow.reference.results import Figures, Outcome

_TOLERANCE = 1e-3

Verdict = tuple[Outcome, str | None, Text | None]
"""The outcome, the pass that failed, and why."""


class Snapshot:
    """A program between two passes, and all that is known to become of it."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.after: dict[Step, Snapshot | Text] = {}
        self.verdicts: dict[bool, Verdict] = {}

    @cached_property
    def figures(self) -> Figures:
        return measure(self.program)


class Compiler:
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

    def trace(self, steps: Sequence[Step]) -> Iterator[tuple[Step, Snapshot | Text]]:
        """The program after each step, up to the reason why one fails."""
        now = self.start
        for step in steps:
            if step not in now.after:
                now.after[step] = self._apply(step, now)
            result = now.after[step]
            yield step, result
            if isinstance(result, Text):
                return
            now = result

    def run(self, steps: Sequence[Step], stopped: bool = False) -> tuple[Verdict, Snapshot]:
        """How the order ends, and its last program. If `stopped`, that may still be a graph."""
        last = self.start
        for step, result in self.trace(steps):
            if isinstance(result, Text):
                return ("fails", step.name, result), last
            last = result
        as_graph = stopped and not last.program.tasks
        if as_graph not in last.verdicts:
            last.verdicts[as_graph] = self._judge(last.program, as_graph)
        return last.verdicts[as_graph], last

    def _snapshot(self, program: Program) -> Snapshot:
        return self._seen.setdefault(program.key(), Snapshot(program))

    def _apply(self, step: Step, before: Snapshot) -> Snapshot | Text:
        if step.name not in catalog.MODULES:
            return before
        module = import_module(f"passflow.reference.passes.{catalog.MODULES[step.name]}")
        program = before.program.copy()
        for phase, wanted, en, zh in (
            ("pre_check", step.pre_check, "'s pre-check", " 的前置检查"),
            ("run", True, "", " "),
            ("post_check", step.post_check, "'s post-check", " 的后置检查"),
        ):
            try:
                if wanted and hasattr(module, phase):
                    getattr(module, phase)(program)
            except UnfitError as error:
                return Text(
                    f"{step.name}{en} fails: {error.why.en}", f"{step.name}{zh}失败：{error.why.zh}"
                )
        return self._snapshot(program)

    def _judge(self, program: Program, as_graph: bool) -> Verdict:
        try:
            with np.errstate(all="ignore"):  # a wrong program computes with garbage
                for outputs in self._outputs(program, as_graph):
                    if why := self._difference(outputs, as_graph):
                        return "wrong-result", None, why
        except UnfitError as error:
            why = Text(f"the program cannot run: {error.why.en}", f"程序无法运行：{error.why.zh}")
            return "fails", None, why
        return "ok", None, None

    def _outputs(self, program: Program, as_graph: bool) -> Iterator[dict[str, Array]]:
        if as_graph:
            yield evaluate(program, self.case.inputs)
            return
        for last_task_first in (True, False):
            yield execute(program, self.case.inputs, self.case.sizes, last_task_first)

    def _difference(self, outputs: dict[str, Array], as_graph: bool) -> Text | None:
        for name, expected in self.case.expected.items():
            close = abs(outputs[name] - expected) <= _TOLERANCE * (1 + abs(expected))
            # NaN marks the rows to leave alone, which only a lowered program knows to do.
            right = np.where(np.isnan(expected), as_graph | np.isnan(outputs[name]), close)
            if wrong := int(right.size - right.sum()):
                return Text(
                    f"{wrong:,} of the {right.size:,} values of output {name} differ from NumPy's",
                    f"输出 {name} 的 {right.size:,} 个值中有 {wrong:,} 个与 NumPy 不一致",
                )
        return None
