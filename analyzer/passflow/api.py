"""`passflow.load_model`, for Python callers: they get English where commands get messages."""

from collections.abc import Callable
from typing import TypeVar

from msgspec import structs

from passflow.errors import english
from passflow.extract.load import Loader, Meanwhile
from passflow.model import Model, Pass, Strategy
from passflow.source.cache import Cache
from passflow.source.tree import Tree

_WithGaps = TypeVar("_WithGaps", Model, Pass, Strategy)


def load_model(
    tree: Tree,
    *,
    declared: bool = False,
    cache: Cache | None = None,
    progress: Callable[[str, int, int], None] = lambda task, done, total: None,
    meanwhile: Meanwhile | None = None,
) -> Model:
    """Read a tree. With `declared`, skip pass bodies, options and docs, which is much faster.

    Raises PassflowError if the tree cannot be analysed. Without a `cache` nothing is kept.
    """
    model = Loader(tree, cache or Cache(), {}).model(
        declared, lambda task, done, total: progress(english(task), done, total), meanwhile
    )
    return structs.replace(
        _gaps_in_english(model),
        strategies={name: _gaps_in_english(found) for name, found in model.strategies.items()},
        passes={name: _gaps_in_english(found) for name, found in model.passes.items()},
    )


def _gaps_in_english(fact: _WithGaps) -> _WithGaps:
    gaps = tuple(structs.replace(gap, what=english(gap.what)) for gap in fact.unresolved)
    return structs.replace(fact, unresolved=gaps)
