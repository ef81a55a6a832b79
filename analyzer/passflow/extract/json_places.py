"""JSON, with the line of every key."""

import json
import re
from typing import Any, NamedTuple

from passflow import limits
from passflow.cpp.nesting import too_deep
from passflow.errors import PassflowError
from passflow.model import Place, message
from passflow.source.text import refuse_conflict_markers

KeyPath = tuple[str | int, ...]
"""Object keys and array indices, from the top."""

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"|[{}\[\],:\n]|[^\s{}\[\],:"]+')
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


class PlacedJson(NamedTuple):
    file: str
    value: Any
    lines: dict[KeyPath, int]

    def place(self, *path: str | int) -> Place:
        """Where that key or array item stands, or else the nearest one above it."""
        while path and path not in self.lines:
            path = path[:-1]
        return Place(self.file, self.lines.get(path, 1))


def parse_json(text: str, file: str) -> PlacedJson:
    """Parse the text of `file`. Of two equal keys the later counts, as it does for PyPTO."""
    refuse_conflict_markers(text, file)
    try:
        value = json.loads(text)
        if _SURROGATE.search(text):  # half a pair could not be written out again
            value = json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
    except json.JSONDecodeError as error:
        reason = error.msg.removesuffix(" at").removesuffix(" starting")
        place = Place(file, error.lineno)
        raise PassflowError(
            message("cpp.error.json", place=place, reason=reason, column=error.colno)
        ) from error
    except RecursionError as error:
        raise too_deep(file) from error
    except ValueError as error:
        raise PassflowError(message("cpp.error.json_number", file=file)) from error
    return PlacedJson(file, value, _lines(text, file))


def _lines(text: str, file: str) -> dict[KeyPath, int]:
    """Walk the tokens of valid JSON."""
    lines: dict[KeyPath, int] = {}
    path: list[str | int] = []
    line, previous = 1, ""
    for token in _TOKEN.findall(text):
        if token == "\n":
            line += 1
            continue
        if token in ("}", "]"):
            path.pop()
        elif previous in ("{", "[", ","):
            last = path[-1]
            path[-1] = last + 1 if isinstance(last, int) else json.loads(token)
            lines[tuple(path)] = line
        if token in ("{", "["):
            path.append("" if token == "{" else -1)
            if len(path) > limits.NESTING:
                raise too_deep(file)
        previous = token
    return lines
