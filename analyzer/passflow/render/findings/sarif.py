"""SARIF 2.1.0, with what GitHub's code scanning asks for beyond the standard."""

import re
from urllib.parse import quote

import passflow
from passflow.lint import RULES, LintResult
from passflow.model import Finding, Lang, Place
from passflow.render.findings.common import details, fingerprints, summary

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)

Json = dict[str, object]


def sarif_log(result: LintResult, lang: Lang) -> Json:
    rules = [
        {
            "id": rule.name,
            "shortDescription": {"text": rule.summary.say(lang)},
            "fullDescription": {"text": f"{rule.summary.en}. {rule.advice}"},
            "help": {"text": rule.advice},
            "defaultConfiguration": {"level": rule.severity},
            "properties": {"tags": [rule.evidence]},
        }
        for rule in RULES.values()
    ]
    closing = {"level": "note", "message": _message(summary(result, lang))}
    run = {
        "tool": {"driver": {"name": "passflow", "version": passflow.__version__, "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": [closing]}],
        "results": [
            _result(found, fingerprint, lang)
            for found, fingerprint in zip(
                result.findings, fingerprints(result.findings), strict=True
            )
        ],
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _result(finding: Finding, fingerprint: str, lang: Lang) -> Json:
    return {
        "ruleId": finding.rule,
        "ruleIndex": list(RULES).index(finding.rule),
        "level": finding.severity,
        "message": _message("\n".join(details(finding, lang, places=False))),
        "locations": [_location(finding.source)],
        "relatedLocations": [
            _location(related.place) | {"id": at, "message": _message(related.say(lang))}
            for at, related in enumerate(finding.related, 1)
        ],
        "partialFingerprints": {"passflow/v1": fingerprint},
    }


def _message(text: str) -> Json:
    """In a SARIF message, brackets make links and braces make placeholders."""
    return {"text": re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r"[\[\]]", r"\\\g<0>", text))}


def _location(place: Place) -> Json:
    artifact = {"uri": quote(place.file, errors="surrogateescape"), "uriBaseId": "%SRCROOT%"}
    return {"physicalLocation": {"artifactLocation": artifact, "region": {"startLine": place.line}}}
