"""Pages do not depend on each other, so each core makes a share of them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from passflow.source.workers import Job, spare_cores

T = TypeVar("T")


def in_shares(work: Callable[[Sequence[str]], T], items: Sequence[str], shape: type[T]) -> list[T]:
    """The results of `work` on every n-th item. This process takes the first share."""
    count = max(1, min(spare_cores() + 1, len(items)))
    own, *others = (items[start::count] for start in range(count))
    jobs = [Job(partial(work, share), shape) for share in others]
    return [work(own), *(job.result() for job in jobs)]
