"""Conditional compilation, without a build: what is dead, and what the rest stands under.

tree-sitter parses `#if 0` blocks as live code and loses its way at an `#ifdef` inside a list, so
conditionals are taken out before parsing.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from passflow import limits
from passflow.model import Message, message

COMMENT = r"//(?:\\\n|[^\n])*+|/\*.*?(?:\*/|\Z)"
LITERAL = (
    r'"(?<=R")(?P<fence>[^ ()\\\n"]{0,16})\(.*?(?:\)(?P=fence)"|\Z)'
    r'|"(?:[^"\\\n]|\\.)*+"'
    r"|'(?:[^'\\\n]|\\.[0-9a-fA-F]{0,8})'"
)
"""Patterns, for re.DOTALL, of the parts of C++ that are not code."""
NOT_CODE_OR_DIRECTIVE = re.compile(rf"{COMMENT}|{LITERAL}|#(?:\\\r?\n|[^\n])*+", re.DOTALL)
DEFINE = re.compile(r"#\s*define\s+(\w+)(.*)", re.DOTALL)
"""In one whole directive: the macro's name, and what follows it."""

_WORDS = r"(?:if|ifdef|ifndef|elif|elifdef|elifndef|else|endif)\b"
_ANY_CONDITIONAL = re.compile(rf"#[ \t]*{_WORDS}")
_CONSTANT_TEST = re.compile(r"#[ \t]*(?:el)?if\b[\s!(]*(?:\d|true|false|/\*|\\)")
_SCAN = re.compile(
    rf"{COMMENT}|{LITERAL}|#[ \t]*(?P<word>{_WORDS})(?P<test>(?:{COMMENT}|\\\n|[^\n])*+)", re.DOTALL
)
_NOT_CODE = re.compile(f"{COMMENT}|{LITERAL}", re.DOTALL)
_COMMENTS = re.compile(rf"{COMMENT}|\\\n", re.DOTALL)
_ONLY_COMMENTS = re.compile(rf"(?:\s|{COMMENT}|#[ \t]*pragma[^\n]*)*+", re.DOTALL)
_BEFORE_DIRECTIVE = re.compile(r"\s*|.*\*/\s*")
_NEXT_DEFINE = re.compile(rf"(?:\s|{COMMENT})*+#[ \t]*define[ \t]+(\w+)", re.DOTALL)
_NOT_DEFINED = re.compile(r"!\s*defined[\s(]*(\w+)[\s)]*")
_SIMPLE = re.compile(r"!?(?:\w+|defined\s*\(\s*\w+\s*\)|\([^()]*\))")
_CONSTANT = re.compile(r"(!?)[\s(]*(\d+|true|false)[uUlL]*[\s)]*(?:(&&|\|\|)(.*))?")


class LiveSource(NamedTuple):
    text: str
    """The source without conditional directives and dead blocks. Every line keeps its number."""
    changes: tuple[tuple[int, str], ...] = ()
    """(line, condition) wherever the condition changes."""
    doubts: tuple[tuple[int, Message], ...] = ()
    """(line, what) for each conditional that could not be taken out cleanly."""

    def condition(self, line: int) -> str:
        """The preprocessor condition of a line (from 1), such as `defined(X)`; empty if none."""
        at = bisect_right(self.changes, line, key=lambda change: change[0])
        return self.changes[at - 1][1] if at else ""


def live_source(text: str) -> LiveSource:
    """Take the conditionals out of `text`, which has LF line ends. It never fails."""
    if not _ANY_CONDITIONAL.search(text):
        return LiveSource(text)
    kept: list[str] = []
    changes: list[tuple[int, str]] = []
    doubts: list[tuple[int, Message]] = []
    groups: list[_Group] = []
    position, line = 0, 1
    directives = list(_directives(text))
    guard = _include_guard(text, directives)
    for directive in directives:
        between = text[position : directive.start()]
        kept.append(between if not groups or groups[-1].live else _blank(between))
        kept.append(_blank(directive[0]))
        line += between.count("\n")
        word = directive["word"]
        if word.startswith("if"):
            live = not groups or groups[-1].live
            groups.append(_Group(line, len(kept), settled=not live))
            groups[-1].enter("1" if directive is guard else _test(directive))
        elif not groups:
            doubts.append((line, message("cpp.gap.no_if", word=word)))
        elif word == "endif":
            groups.pop()
        else:
            group = groups[-1]
            if group.live and not group.settled and not _is_balanced(kept[group.first_piece :]):
                # Two alternative openings of one block cannot both be parsed.
                group.settled = True
                doubts.append((line, message("cpp.gap.split_block", word=word)))
            group.first_piece = len(kept)
            group.enter(_test(directive))
        changes.append((line, all_of(*(g.condition for g in groups[: limits.NESTING]))))
        line += directive[0].count("\n")
        position = directive.end()
    rest = text[position:]
    kept.append(rest if not groups or groups[-1].live else _blank(rest))
    doubts += [(group.line, message("cpp.gap.no_endif")) for group in groups[:1]]
    conditional = any(condition for _, condition in changes)
    return LiveSource("".join(kept), tuple(changes) if conditional else (), tuple(doubts))


def live_text(text: str) -> str:
    """`text` without its dead blocks, for a reader that other directives do not disturb."""
    # Nearly every header has a guard, and only a constant test makes code dead.
    return live_source(text).text if _CONSTANT_TEST.search(text) else text


def without_comments(text: str) -> str:
    """The live code of a file, with its literals. Every line keeps its number."""
    return _NOT_CODE.sub(
        lambda found: " " + _blank(found[0]) if found[0][0] == "/" else found[0], live_text(text)
    )


def code_only(text: str) -> str:
    """`text` without comments and literals. Every line keeps its number."""
    return _NOT_CODE.sub(lambda found: " " + _blank(found[0]), text)


def all_of(*conditions: str) -> str:
    """One condition that holds when all these do. An empty one always holds."""
    parts = list(dict.fromkeys(filter(None, conditions)))
    return " && ".join(f"({p})" if "||" in p and len(parts) > 1 else p for p in parts)


def negated(condition: str) -> str:
    if not _SIMPLE.fullmatch(condition):
        return f"!({condition})"
    return condition[1:] if condition.startswith("!") else f"!{condition}"


@dataclass
class _Group:
    """An open `#if`, in one of its branches."""

    line: int
    first_piece: int
    settled: bool
    """Whether every later branch is dead."""
    live: bool = False
    condition: str = ""
    failed: list[str] = field(default_factory=list)

    def enter(self, test: str) -> None:
        known = _constant(test)
        self.live = not self.settled and known is not False
        self.condition = all_of(*self.failed, test if known is None else "") if self.live else ""
        self.settled |= known is True
        if known is None and len(self.failed) < limits.NESTING:
            self.failed.append(negated(test))


def _directives(text: str) -> Iterator[re.Match[str]]:
    for found in _SCAN.finditer(text):
        if found["word"]:
            start = found.start()
            if _BEFORE_DIRECTIVE.fullmatch(text, text.rfind("\n", 0, start) + 1, start):
                yield found


def _test(directive: re.Match[str]) -> str:
    word, test = directive["word"], " ".join(_COMMENTS.sub(" ", directive["test"]).split())
    if word.endswith("def"):
        return f"{'!' if word.endswith('ndef') else ''}defined({test})"
    return "1" if word == "else" else test


def _constant(test: str) -> bool | None:
    """The value of a test that no build setting can change: `0`, `!1`, `0 && X`, `1 || X`."""
    if not (found := _CONSTANT.fullmatch(test)):
        return None
    value = (found[2] != "false" and bool(found[2].strip("0"))) != bool(found[1])
    if found[3] and (test.startswith("!") or "?" in test):
        return None
    if found[3] == "&&":
        return False if not value and "||" not in found[4] else None
    return value if not found[3] or (value and not test.startswith("(")) else None


def _include_guard(text: str, directives: list[re.Match[str]]) -> re.Match[str] | None:
    """The first directive, if it tests a name that the next line defines, before any code."""
    if not directives or not (tested := _NOT_DEFINED.fullmatch(_test(first := directives[0]))):
        return None
    defined = _NEXT_DEFINE.match(text, first.end())
    if defined and defined[1] == tested[1]:
        return first
    # A guard whose #define is misspelt is still meant as one.
    wraps_file = _ONLY_COMMENTS.fullmatch(text, 0, first.start()) and _ONLY_COMMENTS.fullmatch(
        text, directives[-1].end()
    )
    return first if defined and wraps_file else None


def _is_balanced(pieces: list[str]) -> bool:
    code = code_only("".join(pieces))
    return code.count("{") == code.count("}")


def _blank(text: str) -> str:
    return "\n" * text.count("\n")
