"""Facts as JSON values in one language."""

from typing import Any

import msgspec

from passflow.model import Lang, Message, Text
from passflow.render.wording import word


def document(data: object, lang: Lang) -> dict[str, Any]:
    """Each message, and each statement that exists in both languages, becomes a string."""
    return dict(_said(msgspec.to_builtins(data), lang, texts=True))


def worded(data: object, lang: Lang) -> Any:
    """Each message becomes a string. A statement in both languages keeps both."""
    return _said(msgspec.to_builtins(data), lang, texts=False)


def _said(value: Any, lang: Lang, texts: bool) -> Any:
    if isinstance(value, dict):
        if texts and value.keys() == {"en", "zh"}:
            return Text(**value).say(lang)
        if value.keys() == {"id", "args"}:
            return word(msgspec.convert(value, Message), lang)
        return {key: _said(item, lang, texts) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_said(item, lang, texts) for item in value]
    return value
