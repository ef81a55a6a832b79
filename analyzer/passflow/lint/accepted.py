"""Findings that the project lives with."""

from collections.abc import Iterable

from passflow.errors import PassflowError
from passflow.lint.rule import Context
from passflow.model import Finding
from passflow.settings import Accepted


def covers(entry: Accepted, finding: Finding) -> bool:
    """An entry stops covering a finding that grows to involve a pass that it does not list."""
    if entry.rule != finding.rule or entry.file not in ("", finding.source.file):
        return False
    if entry.code and "".join(entry.code.split()) != "".join(code_of(finding).split()):
        return False
    names_subject = not entry.file and entry.passes == finding.passes[:1]
    return not entry.passes or names_subject or set(finding.passes) <= set(entry.passes)


def code_of(finding: Finding) -> str:
    """The line of a gap or an omission: passes do not tell those apart. Others have none yet."""
    return finding.excerpt.text.strip() if finding.excerpt else ""


def accepted_in(base: Context | None) -> tuple[Accepted, ...]:
    try:
        return base.config.settings().accept if base else ()
    except PassflowError:  # the change may be what mends the file
        return ()


def unused(entries: Iterable[Accepted], findings: list[Finding]) -> list[Accepted]:
    return [entry for entry in entries if not any(covers(entry, found) for found in findings)]
