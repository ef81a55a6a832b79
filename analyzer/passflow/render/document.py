"""Report data as JSON values in one language."""

from typing import Any

import msgspec

from passflow.model import Fact, Lang, Text


def document(data: Fact, lang: Lang) -> dict[str, Any]:
    """Each statement that exists in both languages becomes a string in `lang`."""

    def said(value: Any) -> Any:
        if isinstance(value, dict):
            if value.keys() == {"en", "zh"}:
                return Text(**value).say(lang)
            return {key: said(item) for key, item in value.items()}
        return [said(item) for item in value] if isinstance(value, list | tuple) else value

    return dict(said(msgspec.to_builtins(data)))
