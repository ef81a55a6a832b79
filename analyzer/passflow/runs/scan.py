"""The lines of a log that matter, found a chunk at a time so that no file or line is too long."""

import codecs
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from passflow.errors import PassflowError
from passflow.knowledge import runs as known
from passflow.source.text import wide_or_marked_encoding

CHUNK_BYTES = 1 << 20

_PREFIX_BYTES = 400
_ARCHIVES = (b"\x1f\x8b", b"PK\x03\x04", b"\xfd7zXZ", b"BZh9", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf")
_PATTERNS = [
    (pattern, re.compile(pattern))
    for pattern in (
        *(known.APPLY, known.RUNTIME, known.SKIPPED, known.FAILED, known.STOPPED),
        *(known.NO_CODEGEN, known.STRATEGY, known.PLANNED, known.REGISTERED, known.ERROR),
    )
]


class Event(NamedTuple):
    pattern: bytes
    """Which of the known patterns matched."""
    groups: tuple[bytes, ...]
    thread: bytes
    line: int


def scan(path: Path, advance: Callable[[int], None]) -> Iterator[Event]:
    """The file's events in order. `advance` hears of each number of bytes read."""
    window, start, line = b"", 0, 1
    for chunk in _chunks(path, advance):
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
            yield Event(pattern, groups, _thread(window, at, before), line)
        line += window.count(b"\n", start, end)
        start = min(end, _PREFIX_BYTES)
        window = window[end - start :]


def _thread(window: bytes, at: int, before: int) -> bytes:
    earliest = max(0, at - _PREFIX_BYTES)
    mark = window.rfind(known.THREAD_MARK, earliest, before)
    if mark < 0 or window.find(b"\n", mark, at) >= 0:
        return b""
    return window[mark : mark + 32].partition(b")")[0]


def _chunks(path: Path, advance: Callable[[int], None]) -> Iterator[bytes]:
    """The file in an encoding that extends ASCII, with LF in every line end; then one b""."""
    try:
        with path.open("rb") as file:
            data = file.read(CHUNK_BYTES)
            if data.startswith(_ARCHIVES):
                raise PassflowError(f"{path} is compressed. Unpack it first.")
            encoding = wide_or_marked_encoding(data)
            decoder = codecs.getincrementaldecoder(encoding)("replace") if encoding else None
            only_cr = b"\n" not in data and b"\r" in data[:-4]
            while data:
                advance(len(data))
                if decoder:
                    data = decoder.decode(data).encode()
                if data:
                    yield data.replace(b"\r", b"\n") if only_cr else data
                data = file.read(CHUNK_BYTES)
    except OSError as error:
        raise PassflowError(f"cannot read {path}: {error.strerror}.") from error
    yield b""
