"""The user's configuration: `passflow.toml`, or `[tool.passflow]` in `pyproject.toml`.

It is data. Nothing in it names a program to run, a module to import or a path to write.
"""

from typing import Any, Literal

import msgspec

from passflow.errors import PassflowError, unknown
from passflow.model import Fact
from passflow.source.tree import Tree

OWN_FILE = "passflow.toml"
SHARED_FILE = "pyproject.toml"


class Accepted(Fact, frozen=True):
    """A finding that the project lives with."""

    rule: str
    reason: str
    passes: tuple[str, ...] = ()
    file: str = ""


class Settings(Fact, frozen=True):
    severity: dict[str, Literal["error", "warning", "note", "off"]] = {}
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
    text = tree.text(SHARED_FILE)
    return parse_settings(text, SHARED_FILE) if text and "passflow" in text else Settings()


def parse_settings(text: str, file: str) -> Settings:
    import tomllib

    try:
        table: Any = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise PassflowError(f"{file} is not valid TOML: {error}.") from error
    if file.endswith(SHARED_FILE):
        table = table.get("tool", {}).get("passflow", {})
    try:
        _refuse_unknown_keys(table, Settings)
        settings = msgspec.convert(table, Settings)
        for entry in table.get("accept", ()):
            _refuse_unknown_keys(entry, Accepted)
    except (msgspec.ValidationError, PassflowError) as error:
        raise PassflowError(f"{file}: {error}") from error
    return settings


def _refuse_unknown_keys(table: object, shape: type[Fact]) -> None:
    for key in table if isinstance(table, dict) else ():
        if key not in shape.__struct_fields__:
            raise unknown("key", key, shape.__struct_fields__)
