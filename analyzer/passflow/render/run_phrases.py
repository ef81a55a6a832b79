"""What the outputs about real compiles share: their phrases, and their form in JSON."""

from typing import Any

import msgspec

from passflow.model import Lang, Message
from passflow.render.wording import phrase, word


def say(key: str, lang: Lang, **values: object) -> str:
    """A phrase of the `runs` catalogue."""
    return phrase(f"runs.{key}", lang, one=values.get("n") == 1).format_map(values)


def in_both_languages(value: Any) -> Any:
    """Facts as JSON values, each message as an object with `en` and `zh`."""
    if isinstance(value, Message):
        return {"en": word(value, "en"), "zh": word(value, "zh")}
    if isinstance(value, msgspec.Struct):
        value = msgspec.structs.asdict(value)
    if isinstance(value, dict):
        return {key: in_both_languages(item) for key, item in value.items()}
    return [in_both_languages(item) for item in value] if isinstance(value, list | tuple) else value
