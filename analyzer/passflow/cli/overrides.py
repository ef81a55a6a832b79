"""`--set KEY=VALUE`: options as users type them, checked against the tree's own."""

import json
from collections.abc import Mapping, Sequence

from passflow.lookup.assignments import key_named, split_assignment, value_like
from passflow.model import Option


def overrides(typed: Sequence[str], options: Mapping[str, Option]) -> dict[str, str]:
    """Each value as JSON, under its option's full key. A later one replaces an earlier."""
    found = {}
    for setting in typed:
        name, text = split_assignment(setting)
        key = key_named(name, options)
        value = value_like(json.loads(options[key].default), text, key)
        found[key] = json.dumps(value, ensure_ascii=False)
    return found
