"""A prerequisite rule as a line of source, to paste among the tree's own."""

import re
from collections.abc import Callable, Sequence

from passflow.model import Model

_LONGEST_LINE = 300
"""The pattern below backtracks, so a tree must not choose how much text it gets."""


def rule_line(
    model: Model, text_of: Callable[[str], str | None], name: str, needed: Sequence[str]
) -> str:
    """The whole rule, written the way that the tree writes one of its shortest; else empty."""
    key = {member.name: key for key, member in model.enumerators.items()}
    if not all(n in key for n in (name, *needed)):
        return ""
    for other, found in model.passes.items():
        if len(found.requires) == 1 and (place := found.requires_source):
            lines = (text_of(place.file) or "").split("\n")
            line = "".join(lines[place.line - 1 : place.line]).strip()[:_LONGEST_LINE]
            subject, item = (re.escape(key.get(n, n)) for n in (other, found.requires[0]))
            shape = rf"(.*\b){subject}(\b.*\{{\s*)([^{{}}]*\b){item}(\b[^{{}}]*?)(\s*\}}.*[;,])"
            if parts := re.fullmatch(shape, line):
                items = ", ".join(f"{parts[3]}{key[n]}{parts[4]}" for n in needed)
                return f"{parts[1]}{key[name]}{parts[2]}{items}{parts[5]}"
    return ""
