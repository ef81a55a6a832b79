"""What a short question asks: a symptom or an action, and the words that may be names."""

import re
import unicodedata
from collections.abc import Mapping
from typing import NamedTuple

from passflow.knowledge import diagnostics as known

_NAME = re.compile(r"[A-Za-z_](?:[\w:./]*\w)?", re.ASCII)
_IDENTIFIER = re.compile(r"[a-z][A-Z]|[A-Z]{2}|_|::|\.\w|[A-Za-z]\d")
_INDEX = re.compile(
    r"\bpass[ _#-]*(\d{1,3})(?!\w)|第 ?(\d{1,3}) ?[个号]? ?pass", re.IGNORECASE | re.ASCII
)


class Intent(NamedTuple):
    symptom: str
    """A key of `SYMPTOMS`, or nothing."""
    action: str
    """A key of `ACTIONS`, or nothing."""
    side: str
    """`after`, `before`, or nothing."""
    identifiers: tuple[str, ...]
    words: tuple[str, ...]
    """The ordinary words. A few of them in a row may spell a name."""
    topic: str
    """What is left without the symptom and the words that any question has."""


def read_intent(question: str) -> Intent:
    text = unicodedata.normalize("NFKC", question)
    text = _INDEX.sub(lambda found: f" Pass_{found[1] or found[2]} ", text)
    names = _NAME.findall(text)
    # The `Remove` of a pass's name asks nothing.
    rest = _NAME.sub(lambda found: " " if _IDENTIFIER.search(found[0]) else found[0], text)
    rest += "".join(f" {name}" for name in names if name.startswith("SIG") or name == "NaN")
    return Intent(
        _first(known.SYMPTOMS, rest),
        _first(known.ACTIONS, rest),
        _first(known.SIDES, rest),
        tuple(dict.fromkeys(name for name in names if _IDENTIFIER.search(name))),
        tuple(name for name in names if not _IDENTIFIER.search(name)),
        re.sub("|".join((*known.SYMPTOMS.values(), known.FILLER)), "", rest, flags=re.IGNORECASE),
    )


def _first(kinds: Mapping[str, str], text: str) -> str:
    flags = re.IGNORECASE | re.ASCII
    return next((kind for kind, pattern in kinds.items() if re.search(pattern, text, flags)), "")
