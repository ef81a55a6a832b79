"""Lines for a terminal. A Chinese character takes two columns."""

import re
from collections.abc import Iterable, Iterator

from passflow.render.escape import width

INDENT = "  "
_WIDTH = 100
# Chinese may break between any two characters, but not before a closing or after an opening mark.
_PIECE = re.compile(r" *（?(?:[^\s\u3000-\uffff]+|\S)[，。、：；）]*")


def padding(text: str, columns: int) -> str:
    """The spaces that make `text` so wide."""
    return " " * (columns - width(text))


def wrap(text: str, start: str = "") -> list[str]:
    """`text` after `start`, continued under its own beginning. No name is broken."""
    lines: list[str] = []
    for piece in _PIECE.findall(text):
        if lines and width(lines[-1] + piece) <= _WIDTH:
            lines[-1] += piece
        else:
            lines.append((" " * width(start) if lines else start) + piece.lstrip())
    return lines


def indent(line: object) -> str:
    return f"{INDENT}{line}"


def indented(lines: Iterable[object]) -> Iterator[str]:
    return map(indent, filter(None, lines))
