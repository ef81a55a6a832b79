"""The words in a C++ file: the names that it defines and uses, its comments and its messages."""

import re
from collections.abc import Iterator

from passflow.cpp.preprocess import live_text
from passflow.knowledge import prose
from passflow.model.prose import CodeProse
from passflow.model.words import as_lines

# The closing quote is optional, so that a line of stray quotes is scanned once.
_STRING = r'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"?'
_COMMENT = r"/(?:/[^\n]*+|\*.*?(?:\*/|\Z))"
# Every branch starts with a literal, which lets the engine skip ahead.
_PIECE = re.compile(
    rf"{_COMMENT}|{_STRING}(?:\s*+{_STRING})*+|'\\?\"'"
    r"|:(?::(?<!std::)\w{4,}+)|\n(?:class|struct) \w++",
    re.DOTALL,
)
_SEAM = re.compile(r'(?<!\\)"\s*"')
_PLACEHOLDER = re.compile(r"%[-+#0-9.*]*(?:hh|ll|[hlzjt])?[diuoxXfegscp]|\\[nt]")
_MARKS = re.compile(r"[\\@](?:file\b.*|brief\b)")
_LICENCE = re.compile(r"Copyright|SPDX-License")
_SHORTEST_MESSAGE = 4


def read_code_prose(file: str, text: str) -> CodeProse:
    text = live_text(text)
    includes: list[str] = []
    module = ""
    names: dict[str, int] = {}
    comments: list[tuple[int, str]] = []
    messages: dict[str, int] = {}
    line, counted = 1, 0
    for found in _PIECE.finditer(text):
        piece, start = found[0], found.start()
        if piece[0] == ":" and piece[2:] in names:
            continue
        line += text.count("\n", counted, start)
        counted = start
        if piece[0] == ":":
            names[piece[2:]] = line
        elif piece[0] == "\n":
            names.setdefault(piece.partition(" ")[2], line + 1)
        elif piece[0] == "/":
            comments += comment_lines(piece, line)
        elif piece[0] == '"':
            if text.endswith("#include ", 0, start):
                includes.append(piece[1:].partition('"')[0])
            elif text.endswith(f"#define {prose.LOG_MODULE_MACRO} ", 0, start):
                module = piece[1:-1]
            elif len(piece) >= _SHORTEST_MESSAGE + 2:
                messages.setdefault(_message(piece), line)
    return CodeProse(
        file,
        tuple(includes),
        module,
        as_lines((number, name) for name, number in names.items()),
        as_lines(comments),
        as_lines((number, message) for message, number in messages.items()),
    )


def comment_lines(comment: str, line: int) -> Iterator[tuple[int, str]]:
    """The lines of a comment that say something, without its frame. A licence says nothing."""
    if "\n" in comment and _LICENCE.search(comment):
        return
    for number, raw in enumerate(comment.split("\n"), line):
        said = (_MARKS.sub("", raw) if "\\" in raw or "@" in raw else raw).strip("/*!<=- \t\r")
        if said and not said.startswith("namespace"):
            yield number, said


def _message(literals: str) -> str:
    joined = _SEAM.sub("", literals[1:-1]).replace("\n", "")
    return _PLACEHOLDER.sub("…", joined).strip()
