"""The chip that a question names, such as "A5" or "910B"."""

import re
from typing import NamedTuple

from passflow.graph.order import named_arch
from passflow.knowledge.declared import CHIPS
from passflow.model import Message, Model, message


class Chips(NamedTuple):
    arch: str | None
    notes: list[Message]
    rest: str
    """The question without the chips' names."""


def read_chips(question: str, model: Model, arch: str | None, *, is_log: bool) -> Chips:
    """`arch` is the user's explicit choice, which wins. The numbers of a log line are no chips."""
    by_number = {name.rpartition("_")[2]: name for name in model.arches}
    known = by_number | {chip: by_number[n] for chip, n in CHIPS.items() if n in by_number}
    chosen = named_arch(model, arch)
    if is_log or not known:
        return Chips(chosen, [], question)
    # Not the value of an option, a line number, or a part of a longer name. 910B3 is a 910B.
    pattern = re.compile(
        r"(?<![\w=:.])(?<!= )(?<!line )(?:(?:ascend|昇腾|atlas|dav)[ _-]?)?"
        rf"({'|'.join(map(re.escape, known))})(?:(?<=\dB)\d|(?<=950)(?:PR|DT))?"
        r"(?!\w|\.\d| ?(?:[个行次]|ops?\b|operations?\b|bytes\b))",
        re.IGNORECASE | re.ASCII,
    )
    said = {known[found[1].upper()]: found[0] for found in pattern.finditer(question)}
    rest = pattern.sub(" pass ", question)
    if chosen:
        others = (typed for named, typed in said.items() if named != chosen)
        return Chips(
            chosen, [message("topics.note.chip_overridden", typed=t) for t in others], rest
        )
    if len(said) == 1:
        ((named, typed),) = said.items()
        return Chips(named, [message("topics.note.chip", typed=typed, arch=named)], rest)
    return Chips(None, [message("topics.note.chips")] if said else [], rest)
