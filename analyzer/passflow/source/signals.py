"""The signals that ask a process to end."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

_ENDING = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if name in dir(signal)]


def unwind_when_terminated() -> None:
    """Let SIGTERM and SIGHUP clean up as Ctrl-C does, and end with the shell's 128 + N."""
    for number in _ENDING:
        if signal.getsignal(number) is signal.SIG_DFL:  # under nohup, SIGHUP stays ignored
            signal.signal(number, _unwind)


def end_at_once() -> None:
    """For a forked worker, which must never unwind into its parent's code."""
    for number in _ENDING:
        if number == signal.SIGTERM or signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _ENDING)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold these signals back until a short step is done."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, _ENDING)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _unwind(number: int, _: object) -> NoReturn:
    # `timeout` signals the process and then its group. The second must not cut the clean-up short.
    signal.signal(number, lambda *_: None)
    raise SystemExit(128 + number)
