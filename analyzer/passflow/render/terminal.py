"""Lines for `verify`'s terminal output. A Chinese character takes two columns."""

import re

from passflow.model import Lang
from passflow.render.escape import width
from passflow.render.wording import wording

_WIDTH = 100
# Chinese may break between any two characters, but not before a closing or after an opening mark.
_PIECE = re.compile(r" *（?(?:[^\s\u3000-\uffff]+|\S)[，。、：；）]*")


def say(key: str, lang: Lang, **values: object) -> str:
    """A phrase of the `verify` wording. With `n` of 1, its `_one` form if the language has one."""
    words = wording(lang, "verify")
    phrase = words.get(f"{key}_one") if values.get("n") == 1 else None
    return (phrase or words[key]).format_map(values)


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
