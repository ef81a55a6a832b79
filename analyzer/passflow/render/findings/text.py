"""Findings for a terminal, in the manner of rustc. No rich here: a commit hook waits for this."""

from typing import NamedTuple

from passflow.lint import RULES, LintResult
from passflow.model import Finding, Lang, Place, message
from passflow.model.finding import Excerpt
from passflow.render import escape
from passflow.render.findings.common import repair_line, summary
from passflow.report.findings import fold_notes
from passflow.wording import word

_COLOURS = {"error": "1;31", "warning": "1;33", "note": "1;32", "frame": "1;34", "bold": "1"}
_MOST_SUBJECTS = 3


class Terminal(NamedTuple):
    """What the terminal can show."""

    colour: bool = False
    encoding: str = "utf-8"

    def safe(self, text: str) -> str:
        """The text as it will appear, so that its width is known."""
        text = escape.inert(text.replace("\t", "    "))
        return text.encode(self.encoding, "replace").decode(self.encoding)

    def paint(self, text: str, role: str) -> str:
        text = self.safe(text)
        return f"\x1b[{_COLOURS[role]}m{text}\x1b[0m" if self.colour else text


def render_text(result: LintResult, lang: Lang, show_all: bool, terminal: Terminal) -> str:
    if terminal.safe("中") != "中":
        lang = "en"
    shown, folded = fold_notes(result, show_all)
    blocks = [_finding(found, lang, terminal) for found in shown]
    if folded:
        blocks.append(_folded(folded, lang, terminal))
    blocks.append([terminal.paint(summary(result, lang), "bold")])
    return "\n\n".join("\n".join(block) for block in blocks) + "\n"


def _finding(finding: Finding, lang: Lang, terminal: Terminal) -> list[str]:
    gutter = len(str(max((finding.source.line, *(r.line for r in finding.related)))))
    said = finding.message
    if finding.evidence == "inferred":
        said = message("findings.text.inferred", finding=said)
    lines = [_heading(finding, lang, terminal) + terminal.paint(f": {word(said, lang)}", "bold")]

    def snippet(place: Place, excerpt: Excerpt | None, label: str | None) -> None:
        arrow, mark, role = (
            ("-->", "^", finding.severity) if label is None else (":::", "-", "frame")
        )
        lines.append(f"{'':{gutter}}{terminal.paint(arrow, 'frame')} {terminal.safe(str(place))}")
        if excerpt is None:
            lines[-1] += terminal.safe(f": {label}" if label else "")
            return
        text, start, end = excerpt.text, excerpt.start, excerpt.end
        indent = min(len(text) - len(text.lstrip()), start)
        before, marked = (
            escape.width(terminal.safe(part)) for part in (text[indent:start], text[start:end])
        )
        underline = terminal.paint(f"{mark * max(marked, 1)} {label or ''}".rstrip(), role)
        lines.append(
            f"{terminal.paint(f'{place.line:{gutter}} |', 'frame')} {terminal.safe(text[indent:])}"
        )
        lines.append(f"{'':{gutter}} {terminal.paint('|', 'frame')} {' ' * before}{underline}")

    snippet(finding.source, finding.excerpt, None)
    for related in finding.related:
        snippet(related.place, related.excerpt, word(related.label, lang))
    for at, repair in enumerate(finding.repairs):
        line = terminal.safe(repair_line(repair, at == 0, lang))
        lines.append(f"{'':{gutter}} {terminal.paint('=', 'frame')} {line}")
        if repair.code:
            lines.append(f"{'':{gutter}}     {terminal.safe(repair.code)}")
    return lines


def _heading(finding: Finding, lang: Lang, terminal: Terminal) -> str:
    level = word(message(f"findings.severity.{finding.severity}"), lang)
    return terminal.paint(f"{level}[{finding.rule}]", finding.severity)


def _folded(notes: list[Finding], lang: Lang, terminal: Terminal) -> list[str]:
    """A line for each rule."""
    lines = []
    for name, rule in RULES.items():
        if group := [found for found in notes if found.rule == name]:
            subjects = list(dict.fromkeys(name for found in group for name in found.passes[:1]))
            some = ", ".join(subjects[:_MOST_SUBJECTS]) + (
                ", ..." if subjects[_MOST_SUBJECTS:] else ""
            )
            said = f" x{len(group)}: {word(rule.summary, lang)}" + (f" ({some})" if some else "")
            lines.append(_heading(group[0], lang, terminal) + terminal.safe(said))
    return [*lines, terminal.safe(word(message("findings.text.folded", n=len(notes)), lang))]
