"""Calls, strings and enclosing tests, found in a file's text without parsing it.

It is for reading all of a large tree quickly, and for macros, which mislead a parser.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from passflow.cpp.preprocess import DEFINE, NOT_CODE_OR_DIRECTIVE, live_text

Span = tuple[int, int]

_NOT_NEWLINE = re.compile(r"[^\n]")
_STRING = re.compile(r'"_*+"')
_BRACE = re.compile(r"[{}]")
_IF = re.compile(r"\s*(?:else\s+)?if\s*(?:constexpr\s*)?\(")
_LEAVES = re.compile(r"\{\s*(?:continue|return\b[^;{}]*);\s*\}\Z")
_EXIT = re.compile(r"[{}]|\b(?:return|throw)\b")
_LONGEST = 6000
"""No statement is followed further, so that unbalanced text costs no more than any other."""


class Branch(NamedTuple):
    start: int
    """Of its `if` statement."""
    condition: Span
    holds: bool


class Tokens:
    """`code` is the text with blanks for comments and directives, and `_` within strings."""

    def __init__(self, text: str) -> None:
        self.macros: dict[str, str] = {}
        """What follows the name in each `#define`."""
        self._text = live_text(text)
        self.code = NOT_CODE_OR_DIRECTIVE.sub(self._masked, self._text)

    def _masked(self, found: re.Match[str]) -> str:
        piece = found[0]
        if piece[0] == '"':
            return f'"{"_" * (len(piece) - 2)}"'
        if define := DEFINE.match(piece):
            self.macros.setdefault(define[1], define[2])
        return _NOT_NEWLINE.sub(" ", piece) if "\n" in piece else " " * len(piece)

    def line(self, at: int) -> int:
        return bisect_right(self._line_ends, at) + 1

    def written(self, span: Span) -> str:
        """A piece of code on one line, without its comments."""
        kept = NOT_CODE_OR_DIRECTIVE.sub(
            lambda m: " " if m[0][0] == "/" else m[0], self._text[slice(*span)]
        )
        return " ".join(kept.split())

    def strings(self, span: Span) -> Iterator[tuple[Span, str]]:
        """The string literals in a span, each with what stands between its quotes."""
        for found in _STRING.finditer(self.code, *span):
            yield found.span(), self._text[found.start() + 1 : found.end() - 1]

    def split(self, start: int, separator: str) -> list[Span]:
        """The parts from `start` to the bracket that closes around it, or to a `;`."""
        parts, depth, limit = [], 0, start + _LONGEST
        for mark in re.compile(rf"[(\[{{}}\]);]|{separator}").finditer(self.code, start, limit):
            if mark[0] in "([{":
                depth += 1
            elif depth:
                depth -= mark[0] in ")]}"
            else:
                parts.append((start, mark.start()))
                if mark[0] in ")]};":
                    return parts
                start = mark.end()
        return []

    def branch_around(self, at: int) -> Branch | None:
        """The branch of an `if` in which the statement at `at` directly lies."""
        head = self.statement_start(at)
        if self.code[head:at].strip():
            return self._branch(head, at, True)  # it has no braces
        if (brace := self.opening(at)) is None:
            return None
        head = self.statement_start(brace)
        if self.code[head:brace].strip() != "else":
            return self._branch(head, brace, True)
        return self._skipped(head)

    def guard_before(self, at: int) -> Branch | None:
        """The `if` just before the statement at `at`, if its one statement skips what follows."""
        head = self.statement_start(at)
        return self._skipped(head) if _LEAVES.search(self.code, max(0, head - 200), head) else None

    def _skipped(self, end: int) -> Branch | None:
        """Of the block that ends just before `end`."""
        brace = self.opening(end - 1) if self.code[end - 1 : end] == "}" else None
        return None if brace is None else self._branch(self.statement_start(brace), brace, False)

    def _branch(self, head: int, end: int, holds: bool) -> Branch | None:
        found = _IF.match(self.code, head, end)
        parts = self.split(found.end(), ";") if found else []
        return Branch(head, parts[-1], holds) if parts and parts[-1][1] < end else None

    def returns_after(self, at: int) -> bool:
        """Whether a `return` or a `throw` follows in the block around `at`."""
        depth = 0
        for mark in _EXIT.finditer(self.code, at, at + _LONGEST):
            depth += {"{": 1, "}": -1}.get(mark[0], 0)
            if depth < 0 or (depth == 0 and mark[0] not in "{}"):
                return depth == 0
        return False

    def statement_start(self, at: int) -> int:
        """Where the statement starts that goes on at `at`."""
        earliest = max(0, at - _LONGEST)
        return max(earliest, *(self.code.rfind(mark, earliest, at) + 1 for mark in ";{}"))

    def opening(self, at: int) -> int | None:
        """The innermost brace that is open at `at`."""
        places, open_after = self._braces
        index = bisect_right(places, at - 1) - 1
        return open_after[index] if index >= 0 else None

    @cached_property
    def _braces(self) -> tuple[list[int], list[int | None]]:
        """Each brace's place, and that of the innermost one that is open after it."""
        places: list[int] = []
        open_after: list[int | None] = []
        stack: list[int] = []
        for brace in _BRACE.finditer(self.code):
            if brace[0] == "{":
                stack.append(brace.start())
            elif stack:
                stack.pop()
            places.append(brace.start())
            open_after.append(stack[-1] if stack else None)
        return places, open_after

    @cached_property
    def _line_ends(self) -> list[int]:
        return list(accumulate(len(line) + 1 for line in self._text.split("\n")))
