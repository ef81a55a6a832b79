"""Deeply nested input: room on the stack for it, and the refusal past the limit."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from passflow import limits
from passflow.errors import PassflowError
from passflow.model import Message, message


@contextmanager
def recursion_limit(frames: int) -> Iterator[None]:
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(frames)
    try:
        yield
    finally:
        sys.setrecursionlimit(usual)


def too_deep(where: str | Message) -> PassflowError:
    return PassflowError(message("cpp.error.too_deep", where=where, most=limits.NESTING))
