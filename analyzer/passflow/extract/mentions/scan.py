"""Finding pass names in one file's text: lists of them, dump folders, and misspellings."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cache, lru_cache

from passflow.knowledge import lint as known
from passflow.model.mention import FileMentions, Name

_SHORTEST_LIST = 4
_LONGEST_LINE = 5000
_SHORTEST_TYPO = 10
"""Among shorter names, one letter apart is as often another word."""

_WORD = re.compile(r"[A-Z](?<!\w.)\w{2,80}+(?!\w)", re.ASCII)
_DUMP = re.compile(r"Pass\\?_(\d{2,3})\\?_([A-Z][A-Za-z0-9]{1,80})")
_QUOTED = re.compile(r"""(["'])([A-Za-z]\w{0,80})\1""", re.ASCII)
_OPTION = re.compile(
    rf"""(?:{"|".join(known.PASS_LIST_OPTIONS)})["']?\s{{0,9}}[:=]\s{{0,9}}"""
    r"""(\[[^\]\[]{0,4000}\]|["']\w{1,80}["'])"""
)
_CALL = re.compile(
    rf"""(?:{"|".join(known.PASS_CALLS)})\([^(),]{{1,120}},\s{{0,80}}(["']\w{{1,80}}["'])"""
)
_COMPARISON = re.compile(r'[=!]= ?"([A-Z]\w{1,80})"', re.ASCII)
_LEFT_SIDE = re.compile(r"(\w+)\s*$")
# A line that is one item of a list: `"Name": 3,`, `- Name`, `3. Name`, `| 3 | Name | ... |`.
_ITEM = re.compile(
    r"""[-*+|(\[ \t]*+(?:(?P<before>\d{1,3})[.):|、,\s]++)?[*`"' ]*+"""
    r"""(?P<name>[A-Za-z]\w{2,80}+)[*`"']*+"""
    r"""(?:\s*+[:=,|]\s*+(?P<after>\d{1,3})(?=\s*(?:[,)|}#]|$))|\s*+(?:[,:：|(（#\])]|[-–—] |$))""",
    re.ASCII,
)
_BETWEEN = re.compile(r"""[*`"' ]*+(?:[,，、/]|(-{1,2}>|=>|→)|<br ?/?>)[*`"' \n\t]*+""")


def scan_text(file: str, text: str, names: frozenset[str]) -> FileMentions:
    words = set(_WORD.findall(text))
    present = words & names
    lookalikes = {word for word in words - names if _is_lookalike(word, names, bool(present))}
    line_of = _line_finder(text)
    first: dict[str, Name] = {}
    # In Python, only a string can name a pass: a class may be called the same by chance.
    is_python = file.endswith(known.PYTHON_SUFFIXES)
    for word in _WORD.finditer(text) if present or lookalikes else ():
        if is_python and not text.endswith(("'", '"'), 0, word.start()):
            continue
        if word[0] not in first and (word[0] in present or word[0] in lookalikes):
            first[word[0]] = Name(word[0], line_of(word.start()))
    dumps: dict[tuple[str, int], Name] = {}
    for dump in _DUMP.finditer(text):
        name, number = dump[2], int(dump[1])
        dumps.setdefault((name, number), Name(name, line_of(dump.start()), number))
    selected = [
        Name(quoted[2], line_of(slot.start(1) + quoted.start()))
        for pattern, keys in ((_OPTION, known.PASS_LIST_OPTIONS), (_CALL, known.PASS_CALLS))
        if any(key in text for key in keys)
        for slot in pattern.finditer(text)
        for quoted in _QUOTED.finditer(slot[1])
    ]
    runs = (*_columns(text), *_rows(text, line_of)) if len(present) >= _SHORTEST_LIST else ()
    return FileMentions(
        file,
        tuple(dict.fromkeys(tuple(run) for run in runs if _is_list(run, names))),
        tuple(dumps.values()),
        tuple(selected),
        tuple(name for name in first.values() if name.text in lookalikes),
        tuple(name for name in first.values() if name.text in present),
    )


def scan_code(file: str, text: str) -> FileMentions:
    """In C++, a string counts only where it is compared with the name of a pass."""
    variables = known.NAME_VARIABLES + known.BASE_NAME_VARIABLES * file.startswith(
        known.BASE_FOLDER
    )
    line_of = _line_finder(text)
    selected = []
    for found in _COMPARISON.finditer(text):
        before = text[max(found.start() - 200, 0) : found.start()].rpartition("\n")[2]
        left = _LEFT_SIDE.search(before)
        if left and left[1] in variables and "//" not in before:
            selected.append(Name(found[1], line_of(found.start())))
    return FileMentions(file, selected=tuple(selected))


def _line_finder(text: str) -> Callable[[int], int]:
    @cache
    def starts() -> list[int]:
        return [found.end() for found in re.finditer("\n", text)]

    return lambda offset: bisect_right(starts(), offset) + 1


def _columns(text: str) -> Iterator[list[Name]]:
    """Runs of lines that hold an item each. Comments and blank lines do not end one."""
    run: list[Name] = []
    for number, line in enumerate(text.split("\n"), 1):
        line = line[:_LONGEST_LINE].strip()
        if not line or line.startswith(("#", "//")):
            continue
        item = _ITEM.match(line)
        written = item and (item["before"] or item["after"])
        index = int(written) if written else None
        after_gap = bool(run) and run[-1].line < number - 1
        if item is None or (after_gap and index in (0, 1)):
            yield run
            run = []
        if item:
            run.append(Name(item["name"], number, index))
    yield run


def _rows(text: str, line_of: Callable[[int], int]) -> Iterator[list[Name]]:
    """Runs of words with only a comma or an arrow between them."""
    run: list[Name] = []
    end = 0
    for word in _WORD.finditer(text):
        between = _BETWEEN.fullmatch(text, end, word.start())
        if not between:
            yield run
            run = []
        run.append(Name(word[0], line_of(word.start()), after_arrow=bool(between and between[1])))
        end = word.end()
    yield run


def _is_list(run: list[Name], names: frozenset[str]) -> bool:
    passes = sum(item.text in names for item in run)
    return passes >= _SHORTEST_LIST and 3 * passes >= 2 * len(run)


def _is_lookalike(word: str, names: frozenset[str], among_passes: bool) -> bool:
    """A name in another letter case; or, in a text on passes, with one slip inside it."""
    if word.isupper() or "_" in word:
        return False
    folded = word.lower()
    exact, slipped = _spellings(names)
    if folded in exact:  # with one capital it may be an ordinary word
        return among_passes or not word.istitle()
    if not among_passes or len(word) < _SHORTEST_TYPO:
        return False
    # A longer ending makes another word, such as the scheduler of a schedule.
    candidates = {name for key in (folded, *_deletions(folded)) for name in slipped.get(key, ())}
    return any(name[0] == folded[0] and name[-1] == folded[-1] for name in candidates)


@lru_cache(maxsize=4)
def _spellings(names: frozenset[str]) -> tuple[set[str], dict[str, list[str]]]:
    """The names in lower case, and under each way to leave one letter out."""
    exact = {name.lower() for name in names}
    slipped: dict[str, list[str]] = {}
    for name in exact:
        for key in (name, *_deletions(name)):
            slipped.setdefault(key, []).append(name)
    return exact, slipped


def _deletions(word: str) -> Iterator[str]:
    return (word[:at] + word[at + 1 :] for at in range(len(word)))
