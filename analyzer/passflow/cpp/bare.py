"""A file's text, made ready for the parser. Every line keeps its number."""

import re

from passflow.cpp.preprocess import COMMENT, LITERAL, live_source

ERROR_LOG = "__error_log"
"""What stands for a macro that logs an error: `__error_log("message", "code")`."""
EMPTY_BRACES = "__empty"
"""What stands for `{}` as a default argument."""

# What these macros are given only goes to the log, so it is not something that the code needs.
_LOG_MACRO = r"[A-Z_]*LOG(?:[DIWE]|_[A-Z_]+)"
_STRING = r'"(?:[^"\\\n]|\\.)*+"'
# Every alternative starts with a plain character, which lets the search skip to the next such one.
_NOISE = re.compile(
    rf"{COMMENT}|{LITERAL}"
    rf"|\n(?<!\\\n){_LOG_MACRO}\("  # not in a macro's text, which would then end early
    rf"""(?:[^;"'{{}}\n]++|{_STRING}|\n(?!{_LOG_MACRO}))*+(?=;)"""
    r"|\n#[ \t]*(?:(?:include|pragma|undef)[^\n]*|define +\w+ *(?=\n|//))"
    r"|\n[A-Z][A-Z_0-9]++\([^;{}()\n]*+\)(?= *\n\s*+[#\w}])"  # a macro that declares
    r"|\[\[\w+\]\]",
    re.DOTALL,
)
_LOGGED_ERROR = re.compile(
    rf'\n\w*(?:LOGE|LOG_ERROR)\w*\(\s*([^"]*+)((?:{_STRING}\s*+)*+)', re.DOTALL
)
_ERROR_CODE = re.compile(r"\w*Err\w*::\w+")
_TYPENAME_CALL = re.compile(r"typename (?=[\w:]+\()")
# The grammar has no braces as a default argument.
_EMPTY_DEFAULT = re.compile(r"= ?\{\}(?=\s*[,)])")
# Nor has it GNU's named variadic parameter, `#define F(args...)`.
_NAMED_DOTS = re.compile(r"(#define \w+\([\w, ]*\w)\.\.\.")
# It reads `op.Set<0>(x)` as two comparisons. Which instance is called does not matter here.
_VALUE_TEMPLATE = re.compile(r"<(?<=\w<)(?:\d+|true|false)(?:, ?\w+)*>\(")
_MEMBER_BEFORE = re.compile(r"(?:\.|->)\w+\Z")
_DEFINE = re.compile(r"\n#define (\w+)\(([\w, ]*)\)((?:[^\n\\]++|\\\n?)*+)")
_CASE_OR_CALL = re.compile(r"^case |(?:\.|->)[A-Z]\w*\(")
_LONGEST_MACRO = 400


def bare_code(text: str) -> str:
    """Live code in ASCII, without comments and logging, and with its own small macros expanded.

    In ASCII a node's byte offsets index the text too, which is faster than decoding each node.
    """
    # Indentation is a fifth of the text, and the parser is slow to skip it.
    code = "\n".join([line.lstrip(" \t") for line in ("\n" + live_source(text).text).split("\n")])
    code = _TYPENAME_CALL.sub(" ", _NOISE.sub(_without_noise, code))
    code = _NAMED_DOTS.sub(r"\1", _EMPTY_DEFAULT.sub(f"= {EMPTY_BRACES}", code))
    code = _VALUE_TEMPLATE.sub(_without_values, _expanded(code))[1:]
    return code if code.isascii() else code.encode("ascii", "backslashreplace").decode()


def literal_text(literals: str) -> str:
    """What adjacent string literals of bare code say."""
    text = "".join(part[1:-1] for part in re.findall(_STRING, literals))
    if "\\" in text:
        text = re.sub(r"\\(x[0-9a-f]{2}|u[0-9a-f]{4}|.)", _unescaped, text)
    return text


def _unescaped(escape: re.Match[str]) -> str:
    what = escape[1]
    if len(what) > 1:
        return chr(int(what[1:], 16)).encode(errors="replace").decode()
    return " " if what in "nrt" else what


def _without_noise(found: re.Match[str]) -> str:
    text = found[0]
    if text[0] in "\"'":
        return text
    lines = text.count("\n")
    if text[0] == "\n" and (error := _LOGGED_ERROR.match(text)):
        code = _ERROR_CODE.search(error[1])
        message = error[2].replace("\n", " ") or '""'
        return f'\n{ERROR_LOG}({message}, "{code[0] if code else ""}")' + "\n" * (lines - 1)
    return "\n" * lines or " "


def _without_values(found: re.Match[str]) -> str:
    before = found.string[max(found.start() - 80, 0) : found.start()]
    return "(" if _MEMBER_BEFORE.search(before) else found[0]


def _expanded(code: str) -> str:
    """Expand the file's macros that stand for a `case` or call a method, until redefined."""
    for define in reversed(list(_DEFINE.finditer(code))):
        name, text = define[1], define[3].replace("\\\n", " ").strip()
        if len(text) > _LONGEST_MACRO or "#" in text.replace("##", ""):
            continue
        if _CASE_OR_CALL.search(text) and not text.startswith(("class ", "struct ")):
            end = code.find(f"\n#define {name}(", define.end())
            end = len(code) if end < 0 else end
            parameters = [word.strip() for word in define[2].split(",")]
            uses = _with_macro(code[define.end() : end], name, parameters, text)
            code = code[: define.end()] + uses + code[end:]
    return code


def _with_macro(code: str, name: str, parameters: list[str], text: str) -> str:
    def expand(use: re.Match[str]) -> str:
        arguments = [word.strip() for word in use[1].split(",")]
        if len(arguments) != len(parameters):
            return use[0]
        given = dict(zip(parameters, arguments, strict=True))
        filled = re.sub(r"\w+", lambda word: given.get(word[0], word[0]), text)
        return "\n" + re.sub(r"\s*##\s*", "", filled)

    return re.sub(rf"\n{name}\(([^()\n]*)\)", expand, code)
