"""Deeply nested input: room on the stack for it, and the refusal past the limit."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import ParamSpec, TypeVar

from passflow import limits
from passflow.errors import PassflowError
from passflow.model import Message, message

P = ParamSpec("P")
T = TypeVar("T")
_DEEP_STACK = 200_000


@contextmanager
def recursion_limit(frames: int) -> Iterator[None]:
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(frames)
    try:
        yield
    finally:
        sys.setrecursionlimit(usual)


def on_a_deep_stack(function: Callable[P, T]) -> Callable[P, T]:
    """For work that nests as deeply as the analysed calls do. Its frames take no C stack."""

    def run(*args: P.args, **kwargs: P.kwargs) -> T:
        with recursion_limit(_DEEP_STACK):
            return function(*args, **kwargs)

    # CPython maps memory whenever frames outgrow their block, and unmaps it on return, which took
    # a seventh of the summaries' time. A frame this large gets a block with room for all the rest.
    run.__code__ = run.__code__.replace(co_stacksize=1 << 20)
    return wraps(function)(run)


def too_deep(where: str | Message) -> PassflowError:
    return PassflowError(message("cpp.error.too_deep", where=where, most=limits.NESTING))
