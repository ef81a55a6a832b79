"""Findings for a terminal, in the manner of rustc. No rich here: a commit hook waits for this."""

import re
import unicodedata
from typing import NamedTuple

from passflow.lint import RULES, LintResult
from passflow.model import Finding, Lang, Place, message
from passflow.model.finding import Excerpt
from passflow.render.findings.common import repair_line, summary
from passflow.wording import word

_COLOURS = {"error": "1;31", "warning": "1;33", "note": "1;32", "frame": "1;34", "bold": "1"}
_MOST_UNFOLDED = 3
# Text from a tree must neither steer the terminal nor turn a line round.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


class Terminal(NamedTuple):
    """What the terminal can show."""

    colour: bool = False
    encoding: str = "utf-8"

    def safe(self, text: str) -> str:
        """The text as it will appear, so that its width is known."""
        text = _UNSAFE.sub("?", text.replace("\t", "    "))
        return text.encode(self.encoding, "replace").decode(self.encoding)

    def paint(self, text: str, role: str) -> str:
        text = self.safe(text)
        return f"\x1b[{_COLOURS[role]}m{text}\x1b[0m" if self.colour else text


def render_text(result: LintResult, lang: Lang, show_all: bool, look: Terminal) -> str:
    if look.safe("中") != "中":
        lang = "en"
    notes = [found for found in result.findings if found.severity == "note"]
    folded = [] if show_all or len(notes) <= _MOST_UNFOLDED else notes
    shown = result.findings[: len(result.findings) - len(folded)]
    blocks = [_finding(found, lang, look) for found in shown]
    if folded:
        blocks.append(_folded(folded, lang, look))
    blocks.append([look.paint(summary(result, lang), "bold")])
    return "\n\n".join("\n".join(block) for block in blocks) + "\n"


def _finding(finding: Finding, lang: Lang, look: Terminal) -> list[str]:
    gutter = len(str(max((finding.source.line, *(r.line for r in finding.related)))))
    said = finding.message
    if finding.evidence == "inferred":
        said = message("findings.text.inferred", finding=said)
    lines = [_heading(finding, lang, look) + look.paint(f": {word(said, lang)}", "bold")]

    def snippet(place: Place, excerpt: Excerpt | None, label: str | None) -> None:
        arrow, mark, role = (
            ("-->", "^", finding.severity) if label is None else (":::", "-", "frame")
        )
        lines.append(f"{'':{gutter}}{look.paint(arrow, 'frame')} {look.safe(str(place))}")
        if excerpt is None:
            lines[-1] += look.safe(f": {label}" if label else "")
            return
        text, start, end = excerpt.text, excerpt.start, excerpt.end
        indent = min(len(text) - len(text.lstrip()), start)
        before, marked = (_width(look.safe(part)) for part in (text[indent:start], text[start:end]))
        underline = look.paint(f"{mark * max(marked, 1)} {label or ''}".rstrip(), role)
        lines.append(
            f"{look.paint(f'{place.line:{gutter}} |', 'frame')} {look.safe(text[indent:])}"
        )
        lines.append(f"{'':{gutter}} {look.paint('|', 'frame')} {' ' * before}{underline}")

    snippet(finding.source, finding.excerpt, None)
    for related in finding.related:
        snippet(related.place, related.excerpt, word(related.label, lang))
    for at, repair in enumerate(finding.repairs):
        line = look.safe(repair_line(repair, at == 0, lang))
        lines.append(f"{'':{gutter}} {look.paint('=', 'frame')} {line}")
        if repair.code:
            lines.append(f"{'':{gutter}}     {look.safe(repair.code)}")
    return lines


def _heading(finding: Finding, lang: Lang, look: Terminal) -> str:
    level = word(message(f"findings.severity.{finding.severity}"), lang)
    return look.paint(f"{level}[{finding.rule}]", finding.severity)


def _folded(notes: list[Finding], lang: Lang, look: Terminal) -> list[str]:
    """A line for each rule."""
    lines = []
    for name, rule in RULES.items():
        if group := [found for found in notes if found.rule == name]:
            subjects = list(dict.fromkeys(name for found in group for name in found.passes[:1]))
            some = ", ".join(subjects[:3]) + (", ..." if len(subjects) > 3 else "")
            said = f" x{len(group)}: {word(rule.summary, lang)}" + (f" ({some})" if some else "")
            lines.append(_heading(group[0], lang, look) + look.safe(said))
    return [*lines, look.safe(word(message("findings.text.folded", n=len(notes)), lang))]


def _width(text: str) -> int:
    """How many columns a terminal gives the text."""
    return sum(
        2 if unicodedata.east_asian_width(char) in "WF" else 1
        for char in text
        if unicodedata.category(char) not in ("Mn", "Me", "Cf")
    )
