"""Deeply nested input: room on the stack for it, and the refusal past the limit."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from passflow import limits
from passflow.errors import PassflowError


@contextmanager
def recursion_limit(frames: int) -> Iterator[None]:
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(frames)
    try:
        yield
    finally:
        sys.setrecursionlimit(usual)


def too_deep(where: str) -> PassflowError:
    return PassflowError(
        f"{where} nests deeper than {limits.NESTING} levels, the most that passflow reads."
    )
