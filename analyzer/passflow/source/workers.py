"""Spreading work over the machine's cores."""

import contextlib
import functools
import os
import select
import signal
import threading
import weakref
from collections.abc import Callable
from typing import Generic, TypeVar

import msgspec

from passflow.errors import PassflowError
from passflow.source.cache import Cache
from passflow.source.signals import end_at_once, uninterrupted

T = TypeVar("T")
_TICKETS = 256
"""Work is handed out by the byte through a pipe, and any pipe holds this many."""


_in_worker = False


def in_worker() -> bool:
    return _in_worker


def spare_cores() -> int:
    """How many processes may work beside this one."""
    # Forking is what makes a worker cheap, and it is safe only in a single thread.
    if _in_worker or not hasattr(os, "fork") or threading.active_count() > 1:
        return 0
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min((cores or 1) - 1, 7)


class Job(Generic[T]):
    """Work that starts now in a forked process.

    If that process cannot start or fails, `result` does the work itself, so that an error is
    raised where the caller can report it.
    """

    def __init__(self, work: Callable[[], T], shape: type[T]) -> None:
        self._work, self._shape = work, shape
        self._pipe: int | None = None
        if not spare_cores():
            return
        with uninterrupted():  # until the worker is on record, and so will be ended with us
            self._fork()

    def _fork(self) -> None:
        global _in_worker
        reading, writing = os.pipe()
        try:
            child = os.fork()
        except OSError:
            os.close(reading)
            os.close(writing)
            return
        if child == 0:
            try:
                _in_worker = True
                end_at_once()
                os.close(reading)
                with open(writing, "wb") as pipe:
                    pipe.write(msgspec.msgpack.encode((self._work(),)))
            finally:
                os._exit(0)
        os.close(writing)
        self._pipe = reading
        self._end = weakref.finalize(self, _end, child, reading)

    def is_done(self) -> bool:
        """Whether `result` would not have to wait for the other process."""
        return self._pipe is not None and bool(select.select([self._pipe], [], [], 0)[0])

    def result(self) -> T:
        if self._pipe is not None:
            with open(self._pipe, "rb", closefd=False) as pipe:
                data = pipe.read()
            self._pipe = None
            self._end()
            try:
                answer: tuple[T] = msgspec.msgpack.decode(data, type=tuple[self._shape])  # type: ignore[name-defined]
                return answer[0]
            except msgspec.DecodeError:
                pass
        return self._work()


def on_all_cores(
    work: Callable[[int], T], count: int, shape: type[T], workers: int, tell: Callable[[int], None]
) -> list[T]:
    """The results for 0 up to `count`, with up to so many `workers` beside this process.

    Whoever is free takes the next, so let the largest come first. `tell` hears about how many are
    done.
    """
    done: dict[int, T] = {}
    if workers := min(workers, spare_cores()):
        queue, filling = os.pipe()
        os.write(filling, bytes(range(min(count, _TICKETS))))
        os.close(filling)

        def share(hear: Callable[[int], None] | None = None) -> dict[int, T]:
            results: dict[int, T] = {}
            while ticket := os.read(queue, 1):
                if hear:
                    hear(ticket[0] * count // min(count, _TICKETS))
                results |= {at: work(at) for at in range(ticket[0], count, _TICKETS)}
            return results

        try:
            jobs = [Job(share, dict[int, shape]) for _ in range(workers)]  # type: ignore[valid-type]
            done = share(tell)
            for job in jobs:
                done |= job.result()
        finally:
            os.close(queue)
    for at in range(count):
        if at not in done:  # there is no worker, or one has failed
            tell(len(done))
            done[at] = work(at)
    return [done[at] for at in range(count)]


def ahead(cache: Cache, work: Callable[[Cache], object]) -> Callable[[], None]:
    """Start work whose results go into the cache, and return what waits for them.

    It only saves time: whatever it does not get done is a cache miss later.
    """

    def fill() -> dict[str, bytes]:
        holding = cache.holding()
        with contextlib.suppress(PassflowError):
            work(holding)
        return holding.held

    if not spare_cores():
        return lambda: None
    job = Job(fill, dict[str, bytes])
    return functools.cache(lambda: cache.held.update(job.result()))


def _end(child: int, pipe: int) -> None:
    os.close(pipe)
    os.kill(child, signal.SIGTERM)  # unlike SIGKILL, it lets a cache entry be written to its end
    os.waitpid(child, 0)
