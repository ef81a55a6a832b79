"""GitLab's Code Quality report."""

from passflow.lint import LintResult
from passflow.model import Lang
from passflow.render.findings.common import details, fingerprints

_SEVERITIES = {"error": "critical", "warning": "minor", "note": "info"}


def code_quality(result: LintResult, lang: Lang, folder: str = "") -> list[dict[str, object]]:
    return [
        {
            "type": "issue",
            "check_name": found.rule,
            "description": " | ".join(details(found, lang, places=False)),
            "categories": ["Bug Risk"],
            "fingerprint": fingerprint,
            "severity": _SEVERITIES[found.severity],
            "location": {"path": folder + found.source.file, "lines": {"begin": found.source.line}},
        }
        for found, fingerprint in zip(result.findings, fingerprints(result.findings), strict=True)
    ]
