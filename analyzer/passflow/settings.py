"""The user's configuration: `passflow.toml`, or `[tool.passflow]` in `pyproject.toml`.

It is data. Nothing in it names a program to run, a module to import or a path to write.
"""

import os
import re
from typing import Any, Literal, get_args

import msgspec

from passflow.errors import PassflowError, choose, unknown
from passflow.model import Fact, Place
from passflow.source.tree import Tree

OWN_FILE = "passflow.toml"
SHARED_FILE = "pyproject.toml"

Level = Literal["error", "warning", "note", "off"]

_RULE_KEY = re.compile(r"""\brule["']?\s*=\s*["']([\w-]+)""")


class Accepted(Fact, frozen=True):
    """A finding that the project lives with."""

    rule: str
    reason: str
    passes: tuple[str, ...] = ()
    file: str = ""


class Settings(Fact, frozen=True):
    severity: dict[str, Level] = {}
    exclude: tuple[str, ...] = ()
    accept: tuple[Accepted, ...] = ()
    glossary: tuple[tuple[str, ...], ...] = ()
    """Groups of terms that mean the same thing, in any language."""
    scenarios: tuple[str, ...] = ()
    """Questions that get a page of their own on the site."""
    forge: str = ""
    """The repository's web address, where the git remote does not give it."""


def load_settings(tree: Tree) -> Settings:
    """The tree's configuration, or the defaults."""
    if (text := tree.text(OWN_FILE)) is not None:
        return parse_settings(text, OWN_FILE)
    if tree.commit is None and os.path.lexists(tree.root / OWN_FILE):
        raise PassflowError(
            f"{OWN_FILE} is not a plain file, and passflow follows no link. Replace it with one."
        )
    text = tree.text(SHARED_FILE)
    return parse_settings(text, SHARED_FILE) if text and "passflow" in text else Settings()


def settings_file(tree: Tree) -> str:
    """The file that holds the tree's configuration, or that would."""
    text = None if tree.read(OWN_FILE) is not None else tree.text(SHARED_FILE)
    has_table = text and "passflow" in text and _table(text, SHARED_FILE) is not None
    return SHARED_FILE if has_table else OWN_FILE


def accept_places(tree: Tree, settings: Settings) -> list[Place]:
    """Where each accepted entry names its rule."""
    file = settings_file(tree)
    lines = [
        (number, rule)
        for number, line in enumerate((tree.text(file) or "").split("\n"), 1)
        for rule in _RULE_KEY.findall(line.partition("#")[0])
    ]
    places = []
    for entry in settings.accept:
        at = next((i for i, (_, rule) in enumerate(lines) if rule == entry.rule), None)
        places.append(Place(file, 1 if at is None else lines.pop(at)[0]))
    return places


def parse_settings(text: str, file: str) -> Settings:
    table = _table(text, file)
    if table is None:
        return Settings()
    try:
        _refuse_unknown_keys(table, Settings)
        if isinstance(table, dict):
            entries, levels = table.get("accept"), table.get("severity")
            for entry in entries if isinstance(entries, list) else ():
                _refuse_unknown_keys(entry, Accepted)
            if isinstance(levels, dict):
                table["severity"] = {rule: _level(rule, level) for rule, level in levels.items()}
        settings = msgspec.convert(table, Settings)
    except (msgspec.ValidationError, PassflowError) as error:
        said = str(error).replace("`$.", "`")
        raise PassflowError(f"{file}: {said}{_example(said, file)}") from error
    if blank := next((entry for entry in settings.accept if not entry.reason.strip()), None):
        raise PassflowError(f"{file}: the accepted {blank.rule} has no reason. Say why it stays.")
    return settings


def _example(problem: str, file: str) -> str:
    """How to write the key that msgspec's message ends with."""
    prefix = "tool.passflow." if file.endswith(SHARED_FILE) else ""
    if problem.startswith("unknown key 'tool'") and not prefix:
        return f" Only {SHARED_FILE} needs `tool.passflow` before them."
    examples = {
        "accept": f'each entry under [[{prefix}accept]], with rule = "..." and reason = "..."',
        "passes": 'passes = ["Name"]',
        "exclude": 'exclude = ["path"]',
        "severity": f'rule-name = "warning" under [{prefix}severity]',
    }
    key = re.search(r"at `(?:.*\.)?(\w+)(?:\[\d+\])?`$", problem)
    return f". Write {examples[key[1]]}." if key and key[1] in examples else ""


def _level(rule: str, level: object) -> str:
    if rule in Settings.__struct_fields__:  # TOML puts all that follows `[severity]` into it
        raise PassflowError(f"{rule!r} stands under [severity]. Move it above that line.")
    return choose("severity", str(level), get_args(Level))


def _table(text: str, file: str) -> Any:
    """passflow's part of the file; None if a shared file has none."""
    import tomllib

    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise PassflowError(f"{file} is not valid TOML: {error}.{_culprit(text, error)}") from error
    if not file.endswith(SHARED_FILE):
        return document
    tools = document.get("tool")
    return tools.get("passflow") if isinstance(tools, dict) else None


def _culprit(text: str, error: Exception) -> str:
    """Name the character if it only looks like TOML's: an input method's quote, comma or space."""
    if not (at := re.search(r"line (\d+), column (\d+)", str(error))):
        return ""
    line, column = map(int, at.groups())
    char = "".join(text.split("\n")[line - 1 : line])[column - 1 : column]
    return "" if char.isascii() else f" That is {char!r} (U+{ord(char):04X}): type it in ASCII."


def _refuse_unknown_keys(table: object, shape: type[Fact]) -> None:
    for key in table if isinstance(table, dict) else ():
        if key not in shape.__struct_fields__:
            raise unknown("key", key, shape.__struct_fields__)
