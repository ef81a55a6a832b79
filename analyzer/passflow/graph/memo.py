"""Remembering what was derived from a model, since one command asks several times."""

from collections import deque
from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from passflow.model import Model

P = ParamSpec("P")
T = TypeVar("T")

_KEPT = 16
"""Enough for two revisions on each architecture; a walk through history must not keep all."""


def per_model(derive: Callable[Concatenate[Model, P], T]) -> Callable[Concatenate[Model, P], T]:
    """Like `functools.lru_cache`, but by identity: a model holds dicts, so it has no hash.

    Callers share the result, and must not change it.
    """
    recent: deque[tuple[Model, object, T]] = deque(maxlen=_KEPT)

    @wraps(derive)
    def remembered(model: Model, /, *args: P.args, **kwargs: P.kwargs) -> T:
        for known, asked, result in recent:
            if known is model and asked == (args, kwargs):
                return result
        result = derive(model, *args, **kwargs)
        recent.append((model, (args, kwargs), result))
        return result

    return remembered
