"""The tree's own words for a line of code: the statement, and the comment above it."""

import re
from collections.abc import Callable, Sequence
from functools import cache

from passflow.model import Place

_LONGEST_STATEMENT = 3
_LONGEST_COMMENT = 2
"""In lines. A longer comment is an essay, whose start need not be a summary."""
_SHORTEST_COMMENT = 6
"""In characters. A shorter one says no more than the name of the call."""
_BEFORE_NAME = re.compile(r"\s*(?!return|else)\w[\w:<>,*& ]*(?<=[ :*&])")
_AFTER_NAME = re.compile(r" ?[(={]")
_COMMENT = re.compile(r"\s*(?://+|/\*+|\*+(?!\w))[!<]?\s*(.*?)\s*(?:\*/)?\s*")
_BLOCK_COMMENT = re.compile(r"/\*.*?\*/")
_NUMBERING = re.compile(r"^(?:[\\@]brief|(?:step|case|步骤)?\s*\d+[.:：、)])\s*", re.IGNORECASE)
_NO_PROSE = re.compile(r"^[\\@=\-*/]|[;{}]$|^TODO|^NOLINT")


class Excerpts:
    """`read` gives the text of a file of the tree, or None."""

    def __init__(self, read: Callable[[str], str | None] = lambda file: None) -> None:
        self._text = cache(lambda file: read(file) or "")
        self._lines = cache(lambda file: self._text(file).split("\n"))
        self._defined = cache(self._definition_in)

    def line(self, place: Place) -> str:
        return "".join(self._lines(place.file)[place.line - 1 : place.line])

    def definition(self, name: str, files: Sequence[str]) -> tuple[Place, str] | None:
        """The first function or constant of this name in these files, without its comments."""
        return next(filter(None, (self._defined(name, file) for file in files)), None)

    def _definition_in(self, name: str, file: str) -> tuple[Place, str] | None:
        text, at = self._text(file), -1
        while (at := text.find(name, at + 1)) >= 0:
            start = text.rfind("\n", 0, at) + 1
            if _BEFORE_NAME.fullmatch(text, start, at) and _AFTER_NAME.match(text, at + len(name)):
                place = Place(file, text.count("\n", 0, at) + 1)
                code = self._through_its_end(place)
                if "{" in code or "(" not in code:  # and not a mere declaration or call
                    return place, code
        return None

    def _through_its_end(self, start: Place) -> str:
        code, depth = "", 0
        for line in self._lines(start.file)[start.line - 1 :]:
            line = line.partition("//")[0].rstrip()
            code, depth = f"{code} {line}", depth + line.count("{") - line.count("}")
            if depth <= 0 and line.endswith((";", "}")):
                break
        return _BLOCK_COMMENT.sub("", code)

    def statement(self, place: Place) -> str:
        """The statement that starts on this line, if it is a short one."""
        lines = self._lines(place.file)[place.line - 1 : place.line - 1 + _LONGEST_STATEMENT]
        code = ""
        for line in lines:
            code = f"{code} {line.partition('//')[0].strip()}".strip()
            if code.endswith(";") and code.count("(") == code.count(")"):
                return "" if code.startswith(("if ", "for ", "}")) else code[:-1]
        return ""

    def comment(self, place: Place) -> str:
        """The short comment that stands directly above this line."""
        said: list[str] = []
        for line in reversed(self._lines(place.file)[: place.line - 1]):
            if not (found := _COMMENT.fullmatch(line)):
                break
            said.insert(0, _NUMBERING.sub("", found[1]))
        prose = [text for text in said if text and not _NO_PROSE.search(text)]
        text = " ".join(prose)
        return text if len(prose) <= _LONGEST_COMMENT and len(text) >= _SHORTEST_COMMENT else ""

    def purpose(self, place: Place, function: str) -> str:
        """The comment above a line, or else above the definition of the function that holds it."""
        start = re.compile(rf"\S.*\b{re.escape(function.rpartition(':')[2])}\(")
        above = enumerate(self._lines(place.file)[: place.line], 1)
        heads = [number for number, line in above if function and start.match(line)]
        return self.comment(place) or (self.comment(Place(place.file, heads[-1])) if heads else "")
