"""The entry that the troubleshooting pages have for each error code."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from passflow.extract.markdown import plain, read_sections
from passflow.knowledge import diagnostics as known
from passflow.model import Place
from passflow.model.diagnostics import Advice, ErrorCode

_TITLE = re.compile(
    r"(?:(?P<code>F[0-9A-F]{5})\W{1,4})?(?:\w+::)?(?P<name>[A-Z][A-Z_0-9]{3,})(?![a-zA-Z0-9_])"
    r"(?:\s*[(（](?:0x|F)?(?P<value>[0-9A-F]{5})U?[)）])?\s*(?:$|[:：|]\s*(?P<rest>.*))"
)
_LABELS = {
    part: re.compile(rf"(?:{pattern})\s*(?:$|[:：]\s*(.*))", re.IGNORECASE)
    for part, pattern in known.ADVICE_LABELS.items()
}
_NO_HEADING = 99


class _Line(NamedTuple):
    number: int
    level: int
    is_item: bool
    text: str


def read_advice(pages: Mapping[str, str], codes: Sequence[ErrorCode]) -> dict[str, Advice]:
    """By the code's name. An entry starts with the enumerator, as a heading or in a list."""
    by_member: dict[str, list[ErrorCode]] = {}
    for code in codes:
        by_member.setdefault(code.name.rpartition("::")[2], []).append(code)
    found: dict[str, Advice] = {}
    for page, text in pages.items():
        lines = list(_lines(text))
        titles = {at: title for at, line in enumerate(lines) if (title := _TITLE.match(line.text))}
        starts = [at for at, title in titles.items() if title["name"] in by_member or title["code"]]
        for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
            title = titles[start]
            meant = by_member.get(title["name"], [])
            if len(meant) > 1:  # several enums have this enumerator
                number = title["code"] or f"{known.CODE_PREFIX}{title['value']}"
                meant = [code for code in meant if code.code == number]
            advice = _advice(page, lines[start], title["rest"] or "", lines[start + 1 : end])
            for code in meant:
                found[code.name] = max(found.get(code.name, advice), advice, key=_size)
    return {name: advice for name, advice in found.items() if _size(advice)}


def _lines(text: str) -> Iterator[_Line]:
    for section in read_sections(text):
        yield _Line(section.line, section.level, False, plain(section.title))
        for block in section.blocks:
            if block.kind != "code":
                said = plain(block.text).strip("| ")
                yield _Line(block.line, _NO_HEADING, block.kind == "item", said)


def _advice(page: str, title: _Line, rest: str, body: Sequence[_Line]) -> Advice:
    parts: dict[str, list[str]] = {part: [] for part in _LABELS}
    parts["description"] += [rest] if rest else []
    part = ""
    for line in body:
        label = next(((p, m) for p, each in _LABELS.items() if (m := each.match(line.text))), None)
        if label:
            part = label[0]
            parts[part] += [label[1][1]] if label[1][1] else []
        elif line.level < _NO_HEADING and line.level <= title.level:
            break
        elif part or title.level < _NO_HEADING:
            parts[part or ("remedies" if line.is_item else "description")].append(line.text)
    return Advice(
        Place(page, title.number),
        " ".join(parts["description"]),
        tuple(parts["causes"]),
        tuple(parts["remedies"]),
    )


def _size(advice: Advice) -> int:
    return bool(advice.description) + len(advice.causes) + len(advice.remedies)
