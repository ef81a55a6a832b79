"""What one run of the rules takes and gives."""

from typing import NamedTuple

from passflow.model import Fact, Finding, Message, Model, Unresolved
from passflow.workspace import Workspace


class Base(NamedTuple):
    """The tree that a change started from."""

    workspace: Workspace
    model: Model


class Coverage(Fact, frozen=True):
    """How much was analysed, and what could not be."""

    strategies: int
    passes: int
    declared_rules: int
    declared_only: bool
    states: int
    calls: int
    unresolved_calls: int
    files: int
    """Docs, scripts, configuration and sources that were searched for pass names."""
    skipped_files: tuple[str, ...]
    unresolved: tuple[Unresolved, ...]


class LintResult(Fact, frozen=True):
    findings: tuple[Finding, ...]
    """Errors first, then by place."""
    analysed: Coverage
    failed: bool
    accepted: tuple[Finding, ...] = ()
    base: str | None = None
    """The commit compared with."""
    preexisting: int = 0
    """Findings left out because the base has them too."""
    excluded: int = 0
    notices: tuple[Message, ...] = ()
    blocking: int = 0
    """How many findings, the first ones, are gaps that leave the run without a verdict."""
