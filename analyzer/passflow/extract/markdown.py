"""A Markdown page as sections of paragraphs, list items and table rows, each with its line."""

import re
from typing import Literal, NamedTuple

_HEADING = re.compile(r"(#{1,6})\s+(.*)|\*\*([^*]{1,60})\*\*[:：]?$")
_ITEM = re.compile(r"(?:[-*+]|\d{1,3}[.)])\s+(?:\[[ x]\]\s+)?")
_LINK = re.compile(r"!\[[^\]\[]*\]\([^()]*\)|\[([^\]\[]*)\]\([^()]*\)")
_BREAK = re.compile(r"(?:<br ?/?>\s*)+")
_BOLD_HEADING = 7
_LONGEST = 2000


class Block(NamedTuple):
    line: int
    kind: Literal["paragraph", "item", "row", "code"]
    text: str

    @property
    def cells(self) -> list[str]:
        return [cell.strip() for cell in self.text.strip("|").split("|")]


class Section(NamedTuple):
    """A heading and what stands under it, up to the next heading of any level."""

    level: int
    title: str
    blocks: list[Block]
    line: int = 1


def read_sections(text: str) -> list[Section]:
    sections = [Section(0, "", [])]
    fenced = continues = False
    for number, raw in enumerate(text.split("\n"), 1):
        line, blocks = raw.strip().lstrip("> "), sections[-1].blocks
        was_open, continues = continues, False
        if line.startswith(("```", "~~~")):
            fenced = not fenced
        elif not line.strip("|-:= "):
            continue
        elif fenced:
            blocks.append(Block(number, "code", line))
        elif line[0] in "#*" and (heading := _HEADING.match(line)):
            level = len(heading[1]) if heading[1] else _BOLD_HEADING
            sections.append(Section(level, heading[2] or heading[3] or "", [], number))
        elif line[0] == "|":
            blocks.append(Block(number, "row", line))
        elif item := _ITEM.match(line):
            blocks.append(Block(number, "item", line[item.end() :]))
            continues = True
        elif was_open and len(blocks[-1].text) < _LONGEST and blocks[-1].text[-1:] not in ".。":
            blocks[-1] = blocks[-1]._replace(text=f"{blocks[-1].text} {line}")
            continues = True
        else:
            blocks.append(Block(number, "paragraph", line))
            continues = True
    return sections


def plain(text: str) -> str:
    """Text without links, images, emphasis and code marks. A line break in a cell becomes `|`."""
    if "](" in text:
        text = _LINK.sub(lambda link: link[1] or "", text)
    if "<br" in text:
        text = _BREAK.sub(" | ", text)
    return text.replace("**", "").replace("`", "").replace("\\_", "_").strip()
