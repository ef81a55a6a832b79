"""What a rule is, and what it may look at."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Literal, NamedTuple

from passflow.graph.order import timeline
from passflow.graph.states import StateUse, state_uses
from passflow.lint.wording import tidy
from passflow.model import Finding, Model, Place, Related, Severity, Text
from passflow.model.finding import Evidence, Repair
from passflow.model.mention import Mentions
from passflow.source.tree import Tree


class Context:
    """One side of a comparison, or the only tree."""

    def __init__(
        self,
        model: Model,
        tree: Tree | None = None,
        mentions: Mentions | None = None,
        base: "Context | None" = None,
        renamed: Mapping[str, str] | None = None,
    ) -> None:
        self.model, self.tree, self.base = model, tree, base
        self.mentions = mentions or Mentions()
        self.renamed = renamed or {}
        """From a pass's name in `base` to its name here."""
        self.faults: dict[str, Counter[str]] = {}
        """What each rule finds, kept while repairs are tried."""

    @cached_property
    def uses(self) -> dict[str, StateUse]:
        return state_uses(self.model)

    @cached_property
    def position(self) -> dict[str, int]:
        """Each pass's place in one whole compile."""
        return {name: at for at, name in enumerate(timeline(self.model))}

    def entry_place(self, name: str) -> Place:
        """Where a pass is first scheduled, or else defined."""
        entries = (e for strategy in self.model.strategies.values() for e in strategy.entries)
        return next((e.source for e in entries if e.name == name), self.model.passes[name].source)


class Rule(NamedTuple):
    name: str
    severity: Severity
    summary: Text
    advice: str
    """What to do about such findings in general, for tools that show a rule's help."""
    check: Callable[[Context], Iterable[Finding]]
    repair: Callable[[Context, Finding], Iterable[Repair]] | None = None
    """The search for repairs. It runs only for the findings that are reported."""
    reads: Literal["declarations", "text", "bodies"] = "declarations"
    """Docs and scripts, or pass bodies: `--declared` reads neither."""
    also_reads_text: bool = False
    """It finds more when docs and scripts are read."""
    needs_base: bool = False

    @property
    def reads_text(self) -> bool:
        return self.reads == "text" or self.also_reads_text

    @property
    def evidence(self) -> Evidence:
        return "inferred" if self.reads == "bodies" else "declared"

    def finding(
        self,
        message: Text,
        passes: Iterable[str],
        source: Place,
        *related: Related,
        faults: Iterable[str] = (),
        strategy: str = "",
        advice: Text | None = None,
        severity: Severity | None = None,
    ) -> Finding:
        """A finding of this rule. Without `faults`, its passes tell it from the others."""
        names = tuple(dict.fromkeys(passes))
        return Finding(
            self.name,
            severity or self.severity,
            message.en,
            names,
            source,
            related,
            tidy(message.zh),
            self.evidence,
            strategy,
            tuple(faults) or (" ".join((strategy, *names)).strip(),),
            (Repair(advice.en, tidy(advice.zh)),) if advice else (),
        )
