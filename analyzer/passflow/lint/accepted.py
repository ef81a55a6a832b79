"""Findings that the project lives with."""

from collections.abc import Iterable

from passflow.model import Finding
from passflow.settings import Accepted


def covers(entry: Accepted, finding: Finding) -> bool:
    """An entry stops covering a finding that grows to involve a pass that it does not list."""
    if entry.rule != finding.rule or entry.file not in ("", finding.source.file):
        return False
    names_subject = not entry.file and entry.passes == finding.passes[:1]
    return not entry.passes or names_subject or set(finding.passes) <= set(entry.passes)


def unused(entries: Iterable[Accepted], findings: list[Finding]) -> list[Accepted]:
    return [entry for entry in entries if not any(covers(entry, found) for found in findings)]
