"""What the formats share: the closing line, a finding as plain text, and its fingerprint."""

import hashlib
from collections import Counter
from collections.abc import Iterable

from passflow.lint import LintResult
from passflow.model import Finding, Lang, Message, joined, message
from passflow.model.finding import SEVERITIES, Repair
from passflow.spelling import short_commit
from passflow.wording import word


def summary(result: LintResult, lang: Lang) -> str:
    """One line: what was found, what was left out, and how much was analysed."""
    seen = result.analysed
    counts = {"strategies": seen.strategies, "passes": seen.passes, "rules": seen.declared_rules}
    if seen.declared_only:
        read = message("findings.summary.declared", read=_counted(counts))
    else:
        read = _counted(counts | {"states": seen.states, "files": seen.files})
    gaps = message("findings.summary.resolved")
    if unread := _some(
        declarations=len(seen.unresolved),
        calls=seen.unresolved_calls,
        files=len(seen.skipped_files),
    ):
        gaps = message("findings.summary.unresolved", gaps=unread)
    return word(message("findings.summary.line", found=_found(result), read=read, gaps=gaps), lang)


def _found(result: LintResult) -> Message:
    tally, base = Counter(found.severity for found in result.findings), short_commit(result.base)
    found = _some(**{severity: tally[severity] for severity in SEVERITIES})
    if found is None:
        found = message(f"findings.summary.{'none_since' if base else 'none'}", base=base)
    elif result.blocking:
        found = message("findings.summary.blocked", found=found)
    elif base:
        found = message("findings.summary.since", found=found, base=base)
    aside = _some(older=result.preexisting, accepted=len(result.accepted), excluded=result.excluded)
    return message("findings.summary.aside", found=found, aside=aside) if aside else found


def _counted(counts: dict[str, int]) -> Message:
    return joined(message(f"findings.count.{what}", n=n) for what, n in counts.items())


def _some(**counts: int) -> Message | None:
    """The counts that are not zero, if any."""
    some = {what: n for what, n in counts.items() if n}
    return _counted(some) if some else None


def repair_line(repair: Repair, is_first: bool, lang: Lang) -> str:
    """A repair that was tried on the model is a fix; any other is help."""
    kind = "help" if not repair.edits else "fix" if is_first else "or"
    return word(message(f"findings.repair.{kind}", repair=repair.message), lang)


def details(finding: Finding, lang: Lang, places: bool = True) -> list[str]:
    """The message, the other places and the repairs, a line each."""
    lines = [word(finding.message, lang)]
    lines += [f"{other.place}: {word(other.label, lang)}" for other in finding.related if places]
    for at, repair in enumerate(finding.repairs):
        lines += filter(None, (repair_line(repair, at == 0, lang), repair.code))
    return lines


def fingerprints(findings: Iterable[Finding]) -> list[str]:
    """A different one for each finding. It stays the same when lines shift."""
    seen: Counter[str] = Counter()
    found = []
    for finding in findings:
        identity = "\0".join((finding.rule, finding.source.file, *finding.faults))
        seen[identity] += 1
        data = f"{identity}\0{seen[identity]}".encode(errors="replace")
        found.append(hashlib.sha256(data).hexdigest()[:32])
    return found
