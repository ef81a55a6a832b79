"""GitHub's workflow commands, which put a finding on its line in a pull request."""

from passflow.lint import LintResult
from passflow.model import Lang
from passflow.render.findings.common import details, summary
from passflow.report.findings import worth_annotating

_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}


def render_github(result: LintResult, lang: Lang, show_all: bool, folder: str = "") -> str:
    lines = [
        f"::{_COMMANDS[found.severity]} file={_property(folder + found.source.file)},"
        f"line={found.source.line},title={_property(f'passflow {found.rule}')}::"
        + _data("\n".join(details(found, lang)))
        for found in worth_annotating(result, show_all)
    ]
    return "\n".join((*lines, summary(result, lang)))


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
