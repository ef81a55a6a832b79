"""What the IR's states mean to a reader."""

from functools import cache

from passflow.knowledge import prose, report
from passflow.model import Text


def member_of(state: str) -> str:
    return state.rpartition("::")[2]


def meaning(state: str) -> Text | None:
    """passflow's own words for a field or attribute, if it has any."""
    return _meanings().get(state)


@cache
def _meanings() -> dict[str, Text]:
    return {state: Text(**words) for state, words in prose.table("states").items()}


def is_bookkeeping(state: str) -> bool:
    owner, _, member = state.rpartition("::")
    return member in report.BOOKKEEPING or owner in report.BOOKKEEPING_CLASSES
