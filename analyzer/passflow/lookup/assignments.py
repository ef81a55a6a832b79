"""`--set KEY=VALUE`, checked against the keys of a configuration and their present values."""

import json
from collections.abc import Collection, Mapping, Sequence

from passflow.errors import PassflowError, unknown
from passflow.model import Option, joined, message


def overrides(typed: Sequence[str], options: Mapping[str, Option]) -> dict[str, str]:
    """Each value as JSON, under its option's full key. A later one replaces an earlier."""
    found = {}
    for setting in typed:
        name, text = split_assignment(setting)
        key = key_named(name, options)
        value = value_like(json.loads(options[key].default), text, key)
        found[key] = json.dumps(value, ensure_ascii=False)
    return found


def split_assignment(typed: str) -> tuple[str, str]:
    name, equals, value = (part.strip() for part in typed.partition("="))
    if not (name and equals):
        raise PassflowError(message("load.set.form", typed=repr(typed)))
    return name, value


def key_named(name: str, keys: Collection[str]) -> str:
    """The end of a dotted key is enough where no other key has it."""
    found = [name] if name in keys else [key for key in keys if key.endswith(f".{name}")]
    if not found:
        raise unknown("option", name, keys if "." in name else (k.rpartition(".")[2] for k in keys))
    if found[1:]:
        raise PassflowError(message("load.set.which", typed=name, keys=joined(found, "or")))
    return found[0]


def value_like(now: object, typed: str, key: str) -> object:
    """In JSON's or Python's spelling. PyPTO throws on another type, far from the cause."""
    try:
        value = json.loads(typed.lower() if isinstance(now, bool) else typed)
    except (ValueError, RecursionError):
        value = typed.strip("'")
    if isinstance(now, str):
        return value if isinstance(value, str) else typed
    if isinstance(now, bool) and value in (0, 1):
        return bool(value)
    if type(value) is not type(now) and (type(value), type(now)) != (int, float):
        shown = json.dumps(now, ensure_ascii=False)
        raise PassflowError(message("load.set.value", key=key, typed=repr(typed), default=shown))
    return value
