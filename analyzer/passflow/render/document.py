"""Facts as JSON values in one language."""

from typing import Any

import msgspec

from passflow.model import Lang, Message, Text
from passflow.render.wording import word


def document(data: object, lang: Lang) -> dict[str, Any]:
    """Each message, and each statement that exists in both languages, becomes a string."""

    def said(value: Any) -> Any:
        if isinstance(value, dict):
            if value.keys() == {"en", "zh"}:
                return Text(**value).say(lang)
            if value.keys() == {"id", "args"}:
                return word(msgspec.convert(value, Message), lang)
            return {key: said(item) for key, item in value.items()}
        return [said(item) for item in value] if isinstance(value, list | tuple) else value

    return dict(said(msgspec.to_builtins(data)))
