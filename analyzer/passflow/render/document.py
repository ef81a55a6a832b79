"""Facts as JSON values, with their messages worded."""

from typing import Any

import msgspec

from passflow.model import Lang, Message, Text
from passflow.wording import word

IN_BOTH_LANGUAGES = ("message", "label")
"""A message under one of these keys is given in English, and under `KEY_zh` in Chinese."""


def document(data: object, lang: Lang) -> dict[str, Any]:
    """Each message, and each statement that exists in both languages, becomes a string."""
    return dict(_said(msgspec.to_builtins(data), lang, texts=True))


def worded(data: object, lang: Lang) -> Any:
    """Each message becomes a string. A statement in both languages keeps both."""
    return _said(msgspec.to_builtins(data), lang, texts=False)


def in_both_languages(value: Any) -> Any:
    """Each message becomes an object with `en` and `zh`, and every field is kept."""
    if isinstance(value, Message):
        return {"en": word(value, "en"), "zh": word(value, "zh")}
    if isinstance(value, msgspec.Struct):
        value = msgspec.structs.asdict(value)
    if isinstance(value, dict):
        return {key: in_both_languages(item) for key, item in value.items()}
    return [in_both_languages(item) for item in value] if isinstance(value, list | tuple) else value


def _said(value: Any, lang: Lang, texts: bool) -> Any:
    if isinstance(value, dict):
        if texts and value.keys() == {"en", "zh"}:
            return Text(**value).say(lang)
        if value.keys() == {"id", "args"}:
            return word(msgspec.convert(value, Message), lang)
        said: dict[str, Any] = {}
        for key, item in value.items():
            if key in IN_BOTH_LANGUAGES and isinstance(item, dict) and "args" in item:
                said |= {key: _said(item, "en", texts), f"{key}_zh": _said(item, "zh", texts)}
            else:
                said[key] = _said(item, lang, texts)
        return said
    if isinstance(value, list | tuple):
        return [_said(item, lang, texts) for item in value]
    return value
