"""GitHub's workflow commands, which put a finding on its line in a pull request."""

from passflow.lint import LintResult
from passflow.model import Lang
from passflow.render.findings.common import details, summary

_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}


def render_github(result: LintResult, lang: Lang, show_all: bool, folder: str = "") -> str:
    """GitHub shows few annotations of each level, so old notes are left to the closing line."""
    lines = [
        f"::{_COMMANDS[found.severity]} file={_property(folder + found.source.file)},"
        f"line={found.source.line},title={_property(f'passflow {found.rule}')}::"
        + _data("\n".join(details(found, lang)))
        for found in result.findings
        if show_all or result.base or found.severity != "note"
    ]
    return "\n".join((*lines, summary(result, lang)))


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
