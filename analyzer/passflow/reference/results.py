"""What a verification found. Plain data: reading it needs neither NumPy nor the passes."""

from typing import Literal

from passflow.model import Fact, Text

NOTICE = Text(
    "These results come from passflow's reference pipeline, a small model that runs on the host. "
    "They were not measured on PyPTO or on an NPU.",
    "以下结果来自 passflow 的参考流水线（在主机上运行的简化模型），并非 PyPTO 或 NPU 上的实测。",
)

Outcome = Literal["ok", "fails", "wrong-result", "not-applicable"]
Finding = Literal["fails", "wrong-result", "costlier", "no-effect", "not-modelled"]
Kind = Literal["prerequisite", "sequence", "inferred"]

WORDS = {
    "ok": Text("ok", "结果正确"),
    "fails": Text("fails", "失败"),
    "wrong-result": Text("wrong result", "结果错误"),
    "not-applicable": Text("not applicable", "不适用"),
    "costlier": Text("costlier", "代价更高"),
    "no-effect": Text("no effect seen", "未观察到影响"),
    "indirect": Text("hidden by a pass in between", "被中间的 pass 掩盖"),
    "not-modelled": Text("not modelled", "未建模"),
}
"""How each Outcome and Finding is said."""

FIGURE_NAMES = {
    "operations": Text("operations", "算子数"),
    "subgraphs": Text("subgraphs", "子图数"),
    "ddr_bytes": Text("DDR traffic (bytes)", "DDR 搬运量（字节）"),
    "peak_bytes": Text("peak on-chip memory (bytes)", "片上内存峰值（字节）"),
    "workspace_bytes": Text("DDR workspace (bytes)", "DDR workspace（字节）"),
    "buffers": Text("on-chip buffers", "片上 buffer 数"),
    "copies": Text("copy operations", "搬运算子数"),
    "flags": Text("set and wait flags", "同步指令数"),
    "dynamic_tensors": Text("tensors with run-time shapes", "动态 shape 的 tensor 数"),
    "parameters": Text("leaf function parameters", "叶子函数参数个数"),
    "task_edges": Text("dependencies between tasks", "任务间依赖数"),
}
COSTS = ("operations", "subgraphs", "ddr_bytes", "peak_bytes", "workspace_bytes")
"""The figures by which one finished program is costlier than another."""

Figures = dict[str, int]
"""A value for each key of FIGURE_NAMES."""


class Change(Fact, frozen=True):
    figure: str
    before: int
    after: int

    @property
    def rise(self) -> float:
        """From -1 (gone) to 1 (new)."""
        return (self.after - self.before) / max(self.after, self.before)

    def text(self) -> Text:
        name, values = FIGURE_NAMES[self.figure], f"{self.before:,} -> {self.after:,}"
        return Text(f"{name.en} {values}", f"{name.zh} {values}")


class Run(Fact, frozen=True):
    """One kernel, compiled and executed for architectures that run the same passes."""

    kernel: str
    arches: tuple[str, ...]
    outcome: Outcome
    failed_in: str | None = None
    """The pass that refused. None if the trouble showed only in the execution."""
    why: Text | None = None
    """A whole statement, with the place; None if the outcome is ok."""
    figures: Figures = {}
    dearer: tuple[Change, ...] = ()
    """For a changed order that costs more than the tree's own, the costs that differ."""


class Experiment(Fact, frozen=True):
    """What happened when `producer` no longer ran before `consumer`."""

    producer: str
    consumer: str
    kinds: tuple[Kind, ...]
    """Who says that it must: a declared prerequisite or sequence, or inference."""
    outcome: Finding
    why: Text
    change: Text | None = None
    """The move that was made; None if nothing was run."""
    also_breaks: tuple[tuple[str, str], ...] = ()
    """Other (producer, consumer) that no single move could spare. The effect may be theirs."""
    kernel: str | None = None
    """With `arches`, the run that `why` describes."""
    arches: tuple[str, ...] = ()
    failed_in: str | None = None
    changes: tuple[Change, ...] = ()
    """The costs that differ from those of the unchanged order."""
    indirect: bool = False
    """The same happens when the move stops one place short: it shows nothing about this pair."""

    @property
    def declared(self) -> bool:
        return self.kinds != ("inferred",)


class PassEffect(Fact, frozen=True):
    """A pass's figures before and after, on the kernel where it changes them most."""

    name: str
    kernel: str
    arches: tuple[str, ...]
    changes: tuple[Change, ...]
    """Only the figures that differ."""
    rewrites: tuple[str, ...]
    """The kernels whose IR it changes at all."""


class NotModelled(Fact, frozen=True):
    name: str
    why: Text


class Listing(Fact, frozen=True):
    """A kernel's IR after a pass, or why the compile did not get so far."""

    kernel: str
    arches: tuple[str, ...]
    after: str
    text: str


class Verification(Fact, frozen=True):
    """The result for one order. With "not-applicable" nothing ran, and `runs` say why."""

    outcome: Outcome
    runs: tuple[Run, ...]
    not_modelled: tuple[NotModelled, ...]
    """Passes of the order that were skipped. Nothing here speaks for them."""
    experiments: tuple[Experiment, ...] = ()
    effects: tuple[PassEffect, ...] = ()
    blind: bool = False
    """The order was changed, but only in passes that are not modelled."""
    notice: Text = NOTICE

    @property
    def trouble(self) -> Run | None:
        """The first run that explains an outcome other than ok."""
        return next((r for r in self.runs if r.outcome == self.outcome != "ok"), None)


def listed(changed: tuple[Change, ...]) -> Text:
    texts = [change.text() for change in changed]
    return Text("; ".join(text.en for text in texts), "；".join(text.zh for text in texts))


def changes(before: Figures, after: Figures, among: tuple[str, ...] = ()) -> tuple[Change, ...]:
    """The figures that differ, all of them by default."""
    return tuple(Change(f, before[f], after[f]) for f in among or before if before[f] != after[f])


def costlier(before: Run, after: Run) -> tuple[Change, ...]:
    """The costs that differ between two right runs, if they rose on the whole."""
    if before.outcome != "ok" or after.outcome != "ok":
        return ()
    differing = changes(before.figures, after.figures, COSTS)
    return differing if sum(change.rise for change in differing) > 0 else ()
