"""The log statements and assertions of one file, and its other sentences."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import cast

from passflow.cpp.tokens import Branch, Span, Tokens
from passflow.knowledge import diagnostics as known
from passflow.model import Place
from passflow.model.diagnostics import VALUE, LogLevel, LogStatement, Test

_CALL = re.compile(r"\b(?:([A-Z_][A-Z_0-9]{3,}+)|throw [\w:]++)\s*+\(")
_STREAM = re.compile(r"\s*<<")
_ENUMERATOR = re.compile(r"\b\w++::[A-Z][A-Z_0-9]*+\b(?!::)")
_FORMAT = re.compile(f"%%|{known.FORMAT}")
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_VALUES = re.compile(r"(?:\{\}){2,}")
_SEAM = re.compile(r"\s*(?:PRI\w+\s*)?")
_SENTENCE = re.compile(r"[A-Za-z]{2,}[,:]? [A-Za-z]+[,:]? [A-Za-z]{2,}")
_LONGEST_TEST = 240


def read_log_statements(file: str, tokens: Tokens, codes: Mapping[str, str]) -> list[LogStatement]:
    """`codes` maps an enumerator, or a macro that has a default, to the name of an error code."""
    found: list[LogStatement] = []
    done = 0
    for call in _CALL.finditer(tokens.code):
        level = _level(call[1]) if call[1] else "error"
        if level and call.start() >= done and (arguments := tokens.split(call.end(), ",")):
            found += _loose(file, tokens, (done, call.start()), codes)
            stream = _STREAM.match(tokens.code, arguments[-1][1] + 1)
            streamed = tokens.split(stream.end(), "<<") if stream else []
            done = (streamed or arguments)[-1][1]
            found.append(_statement(file, tokens, call, level, arguments, streamed, codes))
    return [*found, *_loose(file, tokens, (done, len(tokens.code)), codes)]


@cache
def _level(macro: str) -> LogLevel | None:
    fitting = (level for level, pattern in known.LEVELS.items() if re.search(pattern, macro))
    return cast(LogLevel | None, next(fitting, None))


def _statement(
    file: str,
    tokens: Tokens,
    call: re.Match[str],
    level: LogLevel,
    arguments: list[Span],
    streamed: list[Span],
    codes: Mapping[str, str],
) -> LogStatement:
    last = tokens.line((streamed or arguments)[-1][1])
    named = (codes.get(name) for name in _ENUMERATOR.findall(tokens.code, *arguments[0]))
    code = next(filter(None, named), "")
    formats = [span for span in arguments if tokens.code[slice(*span)].lstrip().startswith('"')]
    before = arguments[: arguments.index(formats[0])] if formats else arguments
    if level == "assertion":
        # Of two arguments before a stream, the first is a code even if it is a variable.
        is_named = _ENUMERATOR.fullmatch(tokens.written(arguments[0]))
        has_code = len(before) > 1 and bool(code or streamed or is_named)
        asserted = [(span, False) for span in before[has_code:][:1]]
        code = code if has_code else codes.get(call[1], "")
    else:
        asserted = [(branch.condition, branch.holds) for branch in _branches(tokens, call, level)]
        code = code or codes.get(call[1], "")
    written = ((tokens.written(span)[:_LONGEST_TEST], holds) for span, holds in asserted)
    tests = tuple(Test(*test) for test in written if test[0] not in ("false", "0", ""))
    parts = streamed or formats[:1] or (arguments[-1:] if level != "assertion" else [])
    text = "".join(_text(tokens, part, is_format=not streamed) for part in parts)
    place = Place(file, tokens.line(call.start()))
    return LogStatement(place, last, level, _tidy(text), code, tests)


def _branches(tokens: Tokens, call: re.Match[str], level: LogLevel) -> list[Branch]:
    inner = tokens.branch_around(call.start())
    if inner is None:
        guard = tokens.guard_before(call.start())
        return [guard] if guard and level == "error" else []
    if level != "error" or tokens.returns_after(call.start()):
        return [inner]
    outer = tokens.guard_before(inner.start) or tokens.branch_around(inner.start)
    return [outer, inner] if outer and outer != inner._replace(holds=False) else [inner]


def _text(tokens: Tokens, span: Span, is_format: bool) -> str:
    """What an expression prints. Strings within a call or a choice are values like any other."""
    if tokens.code[slice(*span)].strip() == "std::endl":
        return " "
    text, done, depth = "", span[0], 0
    for (start, end), literal in tokens.strings(span):
        between = tokens.code[done:start]
        depth += between.count("(") - between.count(")")
        text += "" if _SEAM.fullmatch(between) else VALUE
        text += VALUE if depth else _unescaped(literal, is_format)
        done = end
    return text if _SEAM.fullmatch(tokens.code, done, span[1]) else text + VALUE


def _unescaped(literal: str, is_format: bool) -> str:
    text = _ESCAPE.sub(lambda found: " " if found[1] in "nrt\n" else found[1], literal)
    return _FORMAT.sub(lambda f: "%" if f[0] == "%%" else VALUE, text) if is_format else text


def _tidy(text: str) -> str:
    return _VALUES.sub(VALUE, " ".join(text.split()))


def _loose(
    file: str, tokens: Tokens, span: Span, codes: Mapping[str, str]
) -> Iterator[LogStatement]:
    """Sentences and error codes that a variable or a helper may carry to a log."""
    for (start, _), literal in tokens.strings(span):
        if _SENTENCE.search(literal):
            line = tokens.line(start)
            text = _tidy(_unescaped(literal, is_format=True))
            yield LogStatement(Place(file, line), line, "text", text)
    for found in _ENUMERATOR.finditer(tokens.code, *span):
        if found[0] in codes:
            line = tokens.line(found.start())
            yield LogStatement(Place(file, line), line, "text", code=codes[found[0]])
