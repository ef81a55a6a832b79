"""The inferred facts as they are cached. A warm command imports no more of the flow than this."""

from functools import lru_cache
from typing import Any

from msgspec import structs

from passflow import model as facts
from passflow.model import Access, Branch, Call, Fact, Model, Refusal, Rewrite, Step, Unresolved
from passflow.source.packing import unpack

SUMMARIES = "summaries"
"""The kind of the cache's entry that a checkout has once it has been read."""

FirstCall = tuple[int, int, int]
"""A function of the passes' own code, and the function and line that first call it."""


class Inferred(Fact, frozen=True):
    """The fields of `Pass` of these names, and what `embeddings` compares."""

    steps: tuple[Step, ...]
    accesses: tuple[Access, ...]
    rewrites: tuple[Rewrite, ...]
    refusals: tuple[Refusal, ...]
    branches: tuple[Branch, ...]
    checks: tuple[Call, ...]
    files: dict[str, int]
    calls: int
    unresolved: tuple[Unresolved, ...]
    first_calls: tuple[FirstCall, ...]


class StoredModel(Fact, frozen=True):
    outline: Model
    """Without the bulk of each pass's facts."""
    bulk: dict[str, bytes]
    """For each pass, its `Inferred`, packed."""

    def model(self) -> Model:
        passes = dict(self.outline.passes)
        for name, data in self.bulk.items():
            found: Inferred = unpacked(data)
            passes[name] = structs.replace(
                passes[name],
                steps=found.steps,
                accesses=found.accesses,
                rewrites=found.rewrites,
                refusals=found.refusals,
                branches=found.branches,
            )
        return structs.replace(self.outline, passes=passes)


_CLASSES = (
    *(Inferred, Step, Call, Access, Rewrite, Refusal, Branch, Unresolved),
    *(facts.Place, facts.Site, facts.Condition, facts.Term, facts.OptionTest, facts.Message),
)


@lru_cache(maxsize=128)  # a change and its base have most passes in common
def unpacked(data: bytes) -> Any:
    return unpack(data, _CLASSES)
