"""What a rule is, and what it may look at."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Literal, NamedTuple

from passflow.graph.schedule import Schedule, schedule
from passflow.graph.states import StateUse, state_uses
from passflow.model import (
    Finding,
    Message,
    Model,
    Place,
    Related,
    Severity,
    joined,
    listed,
    message,
)
from passflow.model.finding import EvidenceKind, Repair
from passflow.model.mention import Mentions
from passflow.settings import Config, Settings, own_config
from passflow.source.tree import Tree
from passflow.workspace import Workspace

_FEW = 3
"""The names that a sentence has room for beside its own words."""
SEVERAL = 4
"""For a list that is what the sentence is about."""


class Context:
    """One side of a comparison, or the only tree."""

    def __init__(
        self,
        model: Model,
        rules: Mapping[str, "Rule"],
        tree: Tree | None = None,
        mentions: Mentions | None = None,
        base: "Context | None" = None,
        renamed: Mapping[str, str] | None = None,
        *,
        workspace: Workspace | None = None,
        settings: Settings | None = None,
        config: Config | None = None,
    ) -> None:
        self.model, self.tree, self.base = model, tree, base
        self.rules = rules
        """Every rule, since a repair for one must not break another."""
        self.mentions = mentions or Mentions()
        self.renamed = renamed or {}
        """From a pass's name in `base` to its name here."""
        self.workspace, self.settings = workspace, settings or Settings()
        """The base has the default settings: the change's own hold for both sides."""
        self.older: set[Finding] = set()
        """What a rule that compares the two sides itself has found in `base` too."""
        self._config = config
        self.faults: dict[str, Counter[str]] = {}
        """What each rule finds, kept while repairs are tried."""

    @cached_property
    def config(self) -> Config:
        """The file that was named for the run, or else the tree's own."""
        return self._config or (own_config(self.tree) if self.tree else Config())

    @cached_property
    def uses(self) -> dict[str, StateUse]:
        return state_uses(self.model)

    @cached_property
    def schedule(self) -> Schedule:
        return schedule(self.model)

    def entry_place(self, name: str) -> Place:
        """Where a pass is first scheduled, or else defined."""
        entries = (e for strategy in self.model.strategies.values() for e in strategy.entries)
        return next((e.source for e in entries if e.name == name), self.model.passes[name].source)

    def runs_here(self, name: str) -> Related:
        return Related.at(self.entry_place(name), message("lint.label.runs_here", name=name))


class Rule(NamedTuple):
    """Its phrases are in the table of its name in the catalogue `lint`."""

    name: str
    severity: Severity
    check: Callable[[Context], Iterable[Finding]]
    repair: Callable[[Context, Finding], Iterable[Repair]] | None = None
    """The search for repairs. It runs only for the findings that are reported."""
    reads: Literal["declarations", "text", "bodies"] = "declarations"
    """Docs and scripts, or pass bodies: `--declared` reads neither."""
    also_reads_text: bool = False
    """It finds more when docs and scripts are read."""
    needs_base: bool = False

    @property
    def summary(self) -> Message:
        return message(f"lint.{self.name}.title")

    @property
    def advice(self) -> Message:
        """What to do about such findings in general, for tools that show a rule's help."""
        return message(f"lint.{self.name}.help")

    @property
    def reads_text(self) -> bool:
        return self.reads == "text" or self.also_reads_text

    @property
    def evidence(self) -> EvidenceKind:
        return "inferred" if self.reads == "bodies" else "declared"

    def finding(
        self,
        said: Message,
        passes: Iterable[str],
        source: Place,
        *related: Related,
        faults: Iterable[str] = (),
        strategy: str = "",
        advice: Message | None = None,
        severity: Severity | None = None,
    ) -> Finding:
        """A finding of this rule. Without `faults`, its passes tell it from the others."""
        names = tuple(dict.fromkeys(passes))
        return Finding(
            self.name,
            severity or self.severity,
            said,
            names,
            source,
            related,
            self.evidence,
            strategy,
            tuple(faults) or (" ".join((strategy, *names)).strip(),),
            (Repair(advice),) if advice else (),
        )


def abridged(names: Iterable[str | Message], most: int = _FEW) -> Message:
    """A list that may be cut, in a form that can stand in the middle of a sentence."""
    every = list(dict.fromkeys(names))
    if len(every) <= most:
        return listed(every)
    return message("lint.list.more", items=joined(every[: most - 1]), n=len(every) - most + 1)
