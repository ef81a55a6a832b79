"""Which findings are shown in full. Many old notes would bury what a change has to mend."""

from passflow.lint import LintResult
from passflow.model import Finding

_MOST_UNFOLDED = 3


def fold_notes(result: LintResult, everything: bool) -> tuple[list[Finding], list[Finding]]:
    """For a terminal: those in full, and the notes that are only counted."""
    notes = [found for found in result.findings if found.severity == "note"]
    if everything or len(notes) <= _MOST_UNFOLDED:
        return list(result.findings), []
    return [found for found in result.findings if found.severity != "note"], notes


def worth_annotating(result: LintResult, everything: bool) -> list[Finding]:
    """A forge shows few annotations of each level, so a note gets one only if it is new."""
    return [f for f in result.findings if everything or result.base or f.severity != "note"]
