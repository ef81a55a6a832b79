"""A log's text as PyPTO wrote it, whatever packed, encoded, coloured or wrapped it since."""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from pathlib import Path

from passflow.errors import PassflowError
from passflow.knowledge import runs as known
from passflow.model import message
from passflow.runs.files import UNPACK_ERRORS, cannot_read, unpacked
from passflow.source.text import wide_or_marked_encoding

CHUNK_BYTES = 1 << 20

_LONGEST_RECORD = 1 << 13
_OTHER_ARCHIVES = (b"PK\x03\x04", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf")
_TAR_MAGIC, _TAR_MAGIC_AT = b"ustar", 257
_NO_BREAK_SPACE = "\u00a0".encode()
_COLOUR = re.compile(rb"\x1b(?:\[[0-9;:]*[mK]|\(B)")
_MOST_PADDING = 32  # PyPTO aligns names with spaces, which a wrap may swallow
_KNOWN_LINES = [
    re.compile(pattern)
    for pattern in (known.APPLY, known.RUNTIME, known.PLANNED, known.SKIPPED, known.FAILED)
]
_WHOLE_APPLY = re.compile(known.APPLY + rb"\Z")


def read_text(path: Path, advance: Callable[[int], None]) -> Iterator[bytes]:
    """The log in pieces, in an encoding that extends ASCII. Every line keeps its number."""
    for block in _whole_records(_chunks(path, advance)):
        block = block.replace(_NO_BREAK_SPACE, b" ")  # from a web page or a chat
        yield _unwrapped(_COLOUR.sub(b"", block) if b"\x1b" in block else block)


def _chunks(path: Path, advance: Callable[[int], None]) -> Iterator[bytes]:
    try:
        with unpacked(path) as file:
            data = file.read(CHUNK_BYTES)
            if data.startswith(_OTHER_ARCHIVES) or data.startswith(_TAR_MAGIC, _TAR_MAGIC_AT):
                raise PassflowError(message("runs.error.archive", path=str(path)))
            encoding = wide_or_marked_encoding(data)
            decoder = codecs.getincrementaldecoder(encoding)("replace") if encoding else None
            only_cr = b"\n" not in data and b"\r" in data[:-4]
            while data:
                advance(len(data))
                if decoder:
                    data = decoder.decode(data).encode()
                yield data.replace(b"\r", b"\n" if only_cr else b"")
                data = file.read(CHUNK_BYTES)
    except UNPACK_ERRORS as error:
        raise PassflowError(message("runs.error.damaged_archive", path=str(path))) from error
    except OSError as error:
        raise cannot_read(path, error) from error


def _whole_records(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """The same bytes, cut where no record and no colour code is."""
    data = b""
    for chunk in chunks:
        earliest = max(0, len(data) - _LONGEST_RECORD)
        mark = data.rfind(known.THREAD_MARK, earliest)
        newline = data.rfind(b"\n", earliest, mark if mark >= 0 else len(data))
        cut = newline + 1 if newline >= 0 else earliest
        yield data[:cut]
        data = data[cut:] + chunk
    yield data


def _unwrapped(block: bytes) -> bytes:
    """Each record that a terminal or an editor broke at some column, on its first line again."""
    if block.count(b"\n") <= block.count(known.THREAD_MARK):
        return block
    lines = block.split(b"\n")
    starts = (line for line in lines if known.THREAD_MARK in line and line.isascii())
    width = max(map(len, starts), default=0)
    followed = [(a, b) for a, b in pairwise(lines) if known.THREAD_MARK in a and _is_no_record(b)]
    broken = [line for line, following in followed if _continues(line, following, width)]
    if not broken:
        return block
    # In any log the longest lines may be followed by other output, so the layouts compete:
    # the one that restores the most known lines wins, and the likelier one on a tie.
    at_words = sum(len(line) < width for line in broken) * 2 > len(broken)
    joined = [_joined(lines, width, at_words), _joined(lines, width, not at_words)]
    is_wrapped = len(broken) > 1 and len(broken) * 2 > len(followed)
    return max([*joined, block] if is_wrapped else [block, *joined], key=_known_lines)


def _joined(wrapped: list[bytes], width: int, at_words: bool) -> bytes:
    lines = list(wrapped)
    start, previous = None, b""
    for number, line in enumerate(wrapped):
        if (
            start is not None
            and _continues(previous, line, width, _MOST_PADDING)
            and len(lines[start]) < _LONGEST_RECORD
            and not _WHOLE_APPLY.search(lines[start])
        ):
            lost_space = not previous.endswith(b" ") and (at_words or len(previous) < width)
            lines[start] += b" " + line.lstrip() if lost_space else line
            lines[number] = b""
        else:
            start = number if known.THREAD_MARK in line else None
        previous = line
    return b"\n".join(lines)


def _known_lines(block: bytes) -> int:
    found = (match for pattern in _KNOWN_LINES for match in pattern.finditer(block))
    return sum(match.lastindex or 0 for match in found)


def _is_no_record(line: bytes) -> bool:
    return bool(line) and known.THREAD_MARK not in line


def _continues(line: bytes, following: bytes, width: int, padding: int = 1) -> bool:
    """Whether `following` is no record, and its first word had no room on `line`."""
    fits = _is_no_record(following) and (len(following) <= width or not following.isascii())
    return fits and len(line) + padding + len(following.lstrip().partition(b" ")[0]) >= width
