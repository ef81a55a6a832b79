"""What the IR's states, the field's terms and the chips' names mean to a reader."""

import re
from collections.abc import Iterable, Sequence
from functools import cache

from passflow.knowledge import prose, report
from passflow.knowledge.declared import CHIPS
from passflow.model import Text


def member_of(state: str) -> str:
    return state.rpartition("::")[2]


def field_of(state: str) -> str:
    """As `knowledge.report` spells it."""
    return member_of(state).rstrip("_")


def is_opcode(state: str) -> bool:
    return member_of(state).startswith(prose.OPCODE_PREFIX)


def meaning(state: str) -> Text | None:
    """passflow's own words for a field or attribute, if it has any."""
    return _meanings().get(state)


@cache
def _meanings() -> dict[str, Text]:
    return {state: Text(**words) for state, words in prose.table("states").items()}


def is_bookkeeping(state: str) -> bool:
    owner = state.rpartition("::")[0]
    return field_of(state) in report.BOOKKEEPING or owner in report.BOOKKEEPING_CLASSES


def terms_in(texts: Iterable[str]) -> dict[str, Text]:
    """The terms of art in these English texts, each with what it means."""
    text = " ".join(texts)
    known = prose.table("terms").items()
    return {term: Text(t["en"], t["zh"]) for term, t in known if re.search(t["pattern"], text)}


def chips_of(arch: str) -> list[str]:
    """What engineers call the chips of an architecture."""
    return [chip for chip, number in CHIPS.items() if arch.endswith(f"_{number}")]


def best_known(arches: Sequence[str]) -> str:
    """The one to name where several behave alike."""
    return max(arches, key=lambda arch: len(chips_of(arch)), default="")
