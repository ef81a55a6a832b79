"""From an `#include` to the file that it means."""

import posixpath
import re
from collections.abc import Callable, Iterable

from passflow.source.text import decode

HEADER_SUFFIXES = (".h", ".hpp")

_INCLUDE = re.compile(rb'#[ \t]*include[ \t]*["<]([^">\n]+)')


def written_includes(source: bytes) -> list[str]:
    """The names that a file includes, in quotes or in angle brackets."""
    return [decode(name) for name in _INCLUDE.findall(source)]


def include_lines(text: str) -> dict[str, int]:
    """The same, each with its line. One in a `//` comment is left out."""
    source = text.encode(errors="replace")
    return {
        decode(found[1]): source.count(b"\n", 0, found.start()) + 1
        for found in _INCLUDE.finditer(source)
        if not source[source.rfind(b"\n", 0, found.start()) + 1 : found.start()].strip()
    }


def find_header(
    name: str, includer: str, roots: Iterable[str], exists: Callable[[str], bool]
) -> str | None:
    """Search as a compiler does: beside the including file, then under each root."""
    if "." not in name:  # the standard library's
        return None
    folders = (posixpath.dirname(includer), *roots)
    paths = (posixpath.normpath(posixpath.join(folder, name)) for folder in folders)
    return next(filter(exists, paths), None)
