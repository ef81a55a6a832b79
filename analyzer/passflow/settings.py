"""The user's configuration: `passflow.toml`, or `[tool.passflow]` in `pyproject.toml`.

It is data. Nothing in it names a program to run, a module to import or a path to write.
"""

import os
import re
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

import msgspec

from passflow.errors import PassflowError, choose, unknown
from passflow.model import Fact, Message, Place, joined, message
from passflow.model.finding import SEVERITIES
from passflow.model.invariant import NEW, Invariant
from passflow.source.text import read_user_file
from passflow.source.tree import Tree

OWN_FILE = "passflow.toml"
SHARED_FILE = "pyproject.toml"

RuleLevel = Literal["error", "warning", "note", "off"]

_RULE_KEY = re.compile(r"""\brule["']?\s*=\s*["']([\w-]+)""")


class Accepted(Fact, frozen=True):
    """A finding that the project lives with."""

    rule: str
    reason: str
    passes: tuple[str, ...] = ()
    file: str = ""
    code: str = ""
    """For `unresolved` and `broken-invariant`: the text of the line."""


class Settings(Fact, frozen=True):
    severity: dict[str, RuleLevel] = {}
    exclude: tuple[str, ...] = ()
    accept: tuple[Accepted, ...] = ()
    glossary: tuple[tuple[str, ...], ...] = ()
    """Groups of terms that mean the same thing, in any language."""
    scenarios: tuple[str, ...] = ()
    """Questions that get a page of their own on the site."""
    forge: str = ""
    """The repository's web address, where the git remote does not give it."""
    invariant: tuple[Invariant, ...] = ()


class Config(NamedTuple):
    """The file that holds the settings, or that would."""

    file: str = OWN_FILE
    """From the tree's root, if it lies in the tree."""
    text: str = ""

    def settings(self) -> Settings:
        return parse_settings(self.text, self.file) if self.text else Settings()


def load_settings(tree: Tree) -> Settings:
    """The tree's configuration, or the defaults."""
    return own_config(tree).settings()


def own_config(tree: Tree) -> Config:
    if (text := tree.text(OWN_FILE)) is not None:
        return Config(OWN_FILE, text)
    if tree.on_disk and os.path.lexists(tree.root / OWN_FILE):
        raise PassflowError(message("settings.error.link", file=OWN_FILE))
    text = tree.text(SHARED_FILE)
    if text and "passflow" in text and _table(text, SHARED_FILE) is not None:
        return Config(SHARED_FILE, text)
    return Config()


def named_config(tree: Tree, path: Path) -> Config:
    """A file that the user names in place of the tree's own."""
    text, whole, root = read_user_file(path), path.resolve(), tree.root.resolve()
    file = (whole.relative_to(root) if whole.is_relative_to(root) else whole).as_posix()
    if _table(text, file) is None:
        raise PassflowError(message("settings.error.no_table", file=file))
    return Config(file, text)


def accept_places(config: Config, settings: Settings) -> list[Place]:
    """Where each accepted entry names its rule."""
    file = config.file
    lines = [
        (number, rule)
        for number, line in enumerate(config.text.split("\n"), 1)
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
        _refuse_unknown_keys(table, Settings, file)
        if isinstance(table, dict):
            entries, levels = table.get("accept"), table.get("severity")
            for entry in entries if isinstance(entries, list) else ():
                _refuse_unknown_keys(entry, Accepted, file)
            if isinstance(levels, dict):
                table["severity"] = {rule: _level(rule, level) for rule, level in levels.items()}
            stated = table.get("invariant")
            for entry in stated if isinstance(stated, list) else ():
                _tidy_invariant(entry, file)
        settings = msgspec.convert(table, Settings)
    except (msgspec.ValidationError, PassflowError) as error:
        problem = _explained(error, file)
        raise PassflowError(message("settings.error.in", file=file, problem=problem)) from error
    if blank := next((entry for entry in settings.accept if not entry.reason.strip()), None):
        raise PassflowError(message("settings.error.no_reason", file=file, rule=blank.rule))
    for n, each in enumerate(settings.invariant, 1):
        filled = {"when": each.when, "also": each.also, "reason": each.reason.strip()}
        if key := next((key for key, value in filled.items() if not value), None):
            problem = message("invariants.error.empty", key=key)
            raise PassflowError(message("invariants.error.in", file=file, n=n, problem=problem))
    return settings


def _tidy_invariant(entry: object, file: str) -> None:
    """One name needs no list, and an accessor may be written as a call."""
    _refuse_unknown_keys(entry, Invariant, file)
    if not isinstance(entry, dict):
        return
    for key in entry.keys() & {"when", "also", "passes"}:
        names = [entry[key]] if isinstance(entry[key], str) else entry[key]
        if isinstance(names, list) and all(isinstance(name, str) for name in names):
            plain = (" ".join(name.split()).removesuffix("()") for name in names)
            entry[key] = [re.sub(f"(?i)^{NEW}", NEW, name) for name in plain]
    if "severity" in entry:
        entry["severity"] = choose("severity", str(entry["severity"]), SEVERITIES)


def _explained(error: Exception, file: str) -> Message | str:
    """With an example of how to write the key that msgspec's message ends with."""
    if isinstance(error, PassflowError):
        return error.message
    problem = str(error).replace("`$.", "`")
    keys = "accept|passes|exclude|severity|invariant|when|also"
    key = re.search(rf"at `(?:.*\.)?({keys})(?:\[\d+\])?`$", problem)
    prefix = "tool.passflow." if file.endswith(SHARED_FILE) else ""
    return message(f"settings.example.{key[1]}", problem=problem, prefix=prefix) if key else problem


def _level(rule: str, level: object) -> str:
    if rule in Settings.__struct_fields__:  # TOML puts all that follows `[severity]` into it
        raise PassflowError(message("settings.error.under_severity", key=repr(rule)))
    return choose("severity", str(level), get_args(RuleLevel))


def _table(text: str, file: str) -> Any:
    """passflow's part of the file; None if a shared file has none."""
    import tomllib

    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        said = message("settings.error.toml", file=file, problem=str(error))
        raise PassflowError(joined((said, *_culprit(text, error)), "sentence")) from error
    if not file.endswith(SHARED_FILE):
        return document
    tools = document.get("tool")
    return tools.get("passflow") if isinstance(tools, dict) else None


def _culprit(text: str, error: Exception) -> list[Message]:
    """Name the character if it only looks like TOML's: an input method's quote, comma or space."""
    if not (at := re.search(r"line (\d+), column (\d+)", str(error))):
        return []
    line, column = map(int, at.groups())
    char = "".join(text.split("\n")[line - 1 : line])[column - 1 : column]
    if char.isascii():
        return []
    return [message("settings.error.not_ascii", char=repr(char), code=f"{ord(char):04X}")]


def _refuse_unknown_keys(table: object, shape: type[Fact], file: str) -> None:
    for key in table if isinstance(table, dict) else ():
        if key not in shape.__struct_fields__:
            said = [unknown("key", key, shape.__struct_fields__).message]
            if key == "tool" and not file.endswith(SHARED_FILE):
                said.append(message("settings.error.prefix", file=SHARED_FILE))
            raise PassflowError(joined(said, "sentence"))
