"""SARIF 2.1.0, with what GitHub's code scanning asks for beyond the standard."""

import re
from urllib.parse import quote

import passflow
from passflow.lint import RULES, LintResult
from passflow.model import Finding, Lang, Place, message
from passflow.render.findings.common import details, fingerprints, summary
from passflow.wording import word

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)

_Json = dict[str, object]


def sarif_log(result: LintResult, lang: Lang, folder: str = "") -> _Json:
    rules = [
        {
            "id": rule.name,
            "shortDescription": {"text": word(rule.summary, lang)},
            "fullDescription": {
                "text": word(
                    message("findings.text.described", title=rule.summary, help=rule.advice), lang
                )
            },
            "help": {"text": word(rule.advice, lang)},
            "defaultConfiguration": {"level": rule.severity},
            "properties": {"tags": [rule.evidence]},
        }
        for rule in RULES.values()
    ]
    closing = {"level": "note", "message": _message(summary(result, lang))}
    run = {
        "tool": {"driver": {"name": "passflow", "version": passflow.__version__, "rules": rules}},
        "invocations": [
            {"executionSuccessful": not result.blocking, "toolExecutionNotifications": [closing]}
        ],
        "results": [
            _result(found, fingerprint, lang, folder)
            for found, fingerprint in zip(
                result.findings, fingerprints(result.findings), strict=True
            )
        ],
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _result(finding: Finding, fingerprint: str, lang: Lang, folder: str) -> _Json:
    said, *repairs = map(_escaped, details(finding, lang, places=False))
    # GitHub shows a related place only if the message links to it.
    links = [
        f"[{_escaped(word(related.label, lang))}]({at})"
        for at, related in enumerate(finding.related, 1)
    ]
    return {
        "ruleId": finding.rule,
        "ruleIndex": list(RULES).index(finding.rule),
        "level": finding.severity,
        "message": {"text": "\n".join((said, *links, *repairs))},
        "locations": [_location(finding.source, folder)],
        "relatedLocations": [
            _location(related.place, folder)
            | {"id": at, "message": _message(word(related.label, lang))}
            for at, related in enumerate(finding.related, 1)
        ],
        # GitHub reads only the second.
        "partialFingerprints": {
            "passflow/v1": fingerprint,
            "primaryLocationLineHash": f"{fingerprint[:16]}:1",
        },
    }


def _message(text: str) -> _Json:
    return {"text": _escaped(text)}


def _escaped(text: str) -> str:
    """In a SARIF message, brackets make links and braces make placeholders."""
    return re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r"[\[\]\\]", r"\\\g<0>", text))


def _location(place: Place, folder: str) -> _Json:
    artifact = {
        "uri": quote(folder + place.file, errors="surrogateescape"),
        "uriBaseId": "%SRCROOT%",
    }
    return {"physicalLocation": {"artifactLocation": artifact, "region": {"startLine": place.line}}}
