"""`--set KEY=VALUE`: options as users type them, checked against the tree's own."""

import json
from collections.abc import Mapping, Sequence

from passflow.errors import PassflowError, unknown
from passflow.model import Option, joined, message

_PYTHON = {"True": "true", "False": "false"}


def overrides(typed: Sequence[str], options: Mapping[str, Option]) -> dict[str, str]:
    """Each value as JSON, under its option's full key. A later one replaces an earlier."""
    found = {}
    for setting in typed:
        name, equals, value = (part.strip() for part in setting.partition("="))
        if not (name and equals and value):
            raise PassflowError(message("report.error.setting", typed=repr(setting)))
        option = _option(name, options)
        found[option.key] = _value(option, value)
    return found


def _option(name: str, options: Mapping[str, Option]) -> Option:
    """The end of a key is enough where no other key has it."""
    keys = [name] if name in options else [key for key in options if key.endswith(f".{name}")]
    if not keys:
        raise unknown("option", name, (key.rpartition(".")[2] for key in options))
    if keys[1:]:
        raise PassflowError(message("report.error.which", typed=name, keys=joined(keys, "or")))
    return options[keys[0]]


def _value(option: Option, typed: str) -> str:
    default = json.loads(option.default)
    try:
        value = json.loads(_PYTHON.get(typed, typed))
    except (ValueError, RecursionError):
        value = typed.strip("'")
    if isinstance(default, str) and not isinstance(value, str):
        value = typed
    if isinstance(default, bool) and value in (0, 1):
        value = bool(value)
    if type(value) is not type(default) and (type(value), type(default)) != (int, float):
        said = message("report.error.value", key=option.key, typed=typed, default=option.default)
        raise PassflowError(said)
    return json.dumps(value, ensure_ascii=False)
