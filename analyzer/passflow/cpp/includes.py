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


def find_header(
    name: str, includer: str, roots: Iterable[str], exists: Callable[[str], bool]
) -> str | None:
    """Search as a compiler does: beside the including file, then under each root."""
    if "." not in name:  # the standard library's
        return None
    folders = (posixpath.dirname(includer), *roots)
    paths = (posixpath.normpath(posixpath.join(folder, name)) for folder in folders)
    return next(filter(exists, paths), None)
