"""The lines of a log that matter, found a chunk at a time so that no file or line is too long."""

import re
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from passflow.knowledge import runs as known
from passflow.runs.logs.text import read_text

_PREFIX_BYTES = 400
_MOST_THREADS = 64
_PATTERNS = [
    (pattern, re.compile(pattern))
    for pattern in (
        *(
            known.APPLY,
            known.BROKEN_APPLY,
            known.RUNTIME,
            known.SKIPPED,
            known.FAILED,
            known.STOPPED,
        ),
        *(known.NO_CODEGEN, known.STRATEGY, known.PLANNED, known.REGISTERED, known.ERROR),
    )
]


class LogEvent(NamedTuple):
    pattern: bytes
    """Which of the known patterns matched."""
    groups: tuple[bytes, ...]
    thread: bytes
    line: int


def scan(path: Path, advance: Callable[[int], None]) -> Iterator[LogEvent]:
    """The file's events in order. `advance` hears of each number of bytes read."""
    previous: dict[bytes, tuple[bytes, tuple[bytes, ...]]] = {}
    for event in _events(path, advance):
        # Two handlers, or a `tee`, write each line twice.
        if previous.get(event.thread) != (event.pattern, event.groups):
            yield event
        if len(previous) > _MOST_THREADS:
            previous.clear()
        previous[event.thread] = (event.pattern, event.groups)


def _events(path: Path, advance: Callable[[int], None]) -> Iterator[LogEvent]:
    window, start, line = b"", 0, 1
    for chunk in chain(filter(None, read_text(path, advance)), [b""]):
        window += chunk
        # A match that starts near the end may be incomplete, so it waits for the next chunk.
        end = max(start, len(window) - known.LONGEST_MATCH) if chunk else len(window)
        found = [
            (at, pattern, match.groups(b""))
            for pattern, regex in _PATTERNS
            for match in regex.finditer(window, start)
            if (at := match.start()) < end
        ]
        for at, pattern, groups in sorted(found):
            line += window.count(b"\n", start, at)
            start = at
            # The thread follows the level, and precedes everything else.
            before = at + len(groups[0]) if pattern is known.ERROR else at
            yield LogEvent(pattern, groups, _thread(window, at, before), line)
        line += window.count(b"\n", start, end)
        start = min(end, _PREFIX_BYTES)
        window = window[end - start :]


def _thread(window: bytes, at: int, before: int) -> bytes:
    earliest = max(0, at - _PREFIX_BYTES)
    mark = window.rfind(known.THREAD_MARK, earliest, before)
    if mark < 0 or window.find(b"\n", mark, at) >= 0:
        return b""
    return window[mark : mark + 32].partition(b")")[0]
