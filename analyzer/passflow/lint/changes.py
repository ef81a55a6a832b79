"""Which findings a change brings. Lines may shift, files may move, passes may be renamed."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from passflow.model import Finding


def introduced(
    findings: Sequence[Finding], before: Sequence[Finding], renamed: Mapping[str, str]
) -> list[Finding]:
    """The findings with a fault that `before` lacks, or has only as a doubt.

    One that only shrank is not new.
    """
    errors, old_errors = ([f for f in side if f.severity == "error"] for side in (findings, before))
    new = {*_gained(findings, before, renamed), *_gained(errors, old_errors, renamed)}
    return [found for found in findings if found in new]


def _gained(
    findings: Sequence[Finding], before: Iterable[Finding], renamed: Mapping[str, str]
) -> list[Finding]:
    old = Counter(
        (found.rule, renamed_fault(fault, renamed), file)
        for found in before
        for fault, file in _faults(found)
    )
    new = Counter((found.rule, *fault) for found in findings for fault in _faults(found))
    # A fault that left one file and came to another has moved with its text.
    left = Counter((rule, fault) for rule, fault, _ in (old - new).elements())

    def is_new(rule: str, fault: str, file: str) -> bool:
        if old[rule, fault, file]:
            old[rule, fault, file] -= 1
        elif left[rule, fault]:
            left[rule, fault] -= 1
        else:
            return True
        return False

    return [f for f in findings if sum(is_new(f.rule, *fault) for fault in _faults(f))]


def renamed_fault(fault: str, renamed: Mapping[str, str]) -> str:
    """A fault of the base, in today's names."""
    return " ".join(renamed.get(word, word) for word in fault.split(" "))


def _faults(finding: Finding) -> list[tuple[str, str]]:
    return [(fault, finding.source.file) for fault in finding.faults]
