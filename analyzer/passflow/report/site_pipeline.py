"""What the site says of the pipeline as a whole: the compile, its strategies and its findings."""

from collections.abc import Mapping
from itertools import groupby

from passflow.graph.lineup import StrategyLineup, lineup
from passflow.graph.order import Slot, compile_order, strategy_order
from passflow.knowledge.declared import CHIPS
from passflow.lint import LintResult
from passflow.model import STAGES, Fact, Finding, Stage
from passflow.report.facts import FlowNode, Profile
from passflow.report.ranked import Ranked
from passflow.report.view import PipelineView

_MOST_OPEN = 5
_MOST_OF_A_RULE = 10


class SlotRow(Fact, frozen=True):
    slot: Slot
    opens: bool
    """It is the first of its strategy."""
    arches: tuple[str, ...]
    """Those that run it, if not all do."""
    has_error: bool


class Column(Fact, frozen=True):
    """A stretch of one compile within one stage."""

    stage: Stage | None
    rows: tuple[SlotRow, ...]


class Compile(Fact, frozen=True):
    arch: str
    chips: tuple[str, ...]
    """What engineers call the chips of this architecture."""
    columns: tuple[Column, ...]


class StrategyPage(Fact, frozen=True):
    listed: StrategyLineup
    nodes: tuple[FlowNode, ...]
    broken: tuple[Finding, ...]
    compile: tuple[str, ...]
    """The strategies of an ordinary compile."""


def compiles(view: PipelineView, lint: LintResult) -> list[Compile]:
    """One whole compile on each architecture, stage by stage."""
    faulty = {name for f in lint.findings if f.severity == "error" for name in f.passes[:1]}

    def row(slot: Slot) -> SlotRow:
        running = tuple(arch for arch in view.arches if arch in view.runs_on(slot.name))
        only = running if running != tuple(view.arches) else ()
        return SlotRow(slot, slot.index == 0, only, slot.name in faulty)

    def on(arch: str) -> Compile:
        stages = groupby(compile_order(view.model, arch), lambda s: view.model.passes[s.name].stage)
        chips = tuple(chip for chip, number in CHIPS.items() if arch.endswith(number))
        return Compile(arch, chips, tuple(Column(s, tuple(map(row, same))) for s, same in stages))

    return [on(arch) for group in view.arch_groups for arch in group]


def open_findings(lint: LintResult) -> Ranked[Finding]:
    return Ranked.of((f for f in lint.findings if f.severity != "note"), _MOST_OPEN, keep=True)


def findings_by_rule(lint: LintResult) -> dict[str, Ranked[Finding]]:
    by_rule: dict[str, list[Finding]] = {}
    for found in lint.findings:
        by_rule.setdefault(found.rule, []).append(found)
    return {rule: Ranked.of(same, _MOST_OF_A_RULE, keep=True) for rule, same in by_rule.items()}


def passes_by_stage(profiles: Mapping[str, Profile]) -> dict[str, list[Profile]]:
    """Under a stage, "unknown", or "idle" for those that no strategy runs."""
    groups: dict[str, list[Profile]] = {key: [] for key in (*STAGES, "unknown", "idle")}
    for each in profiles.values():
        groups[(each.stage or "unknown") if each.positions else "idle"].append(each)
    return {key: members for key, members in groups.items() if members}


def strategy_page(view: PipelineView, name: str) -> StrategyPage:
    (listed,) = lineup(view.model, name, view.arch, 0).strategies
    nodes = [
        FlowNode(
            row.entry.name,
            row.stage,
            core=False,
            only=tuple(row.indices) if len(row.indices) < len(view.arches) else (),
            disabled=row.disabled,
        )
        for row in listed.rows
        if not row.dropped
    ]
    sources = {row.entry.source for row in listed.rows}
    broken = [found for found in view.violations if found.source in sources]
    return StrategyPage(listed, tuple(nodes), tuple(broken), tuple(strategy_order(view.model)))
