"""Messages in English or Chinese, from the catalogues in `report_templates/wording/`."""

import tomllib
from functools import cache

from passflow.model import Lang, Message, Text
from passflow.model.message import QUOTE
from passflow.resources import data_folder


def word(said: Message | Text | str, lang: Lang) -> str:
    """Plain text. Arguments are put in as they are, and never read as a format."""
    if isinstance(said, str):
        return said
    if isinstance(said, Text):
        return said.say(lang)
    args = dict(said.args)
    if said.id == QUOTE:
        return Text(str(args["en"]), str(args["zh"])).say(lang)
    filled: dict[str, object] = {}
    for name, value in args.items():
        if isinstance(value, tuple):
            separator = phrase(f"common.separator.{args['by']}", lang)
            filled[name] = separator.join(word(item, lang) for item in value)
        else:
            filled[name] = word(value, lang) if isinstance(value, Message) else value
    return phrase(said.id, lang, one=args.get("n") == 1).format_map(filled)


def phrase(id: str, lang: Lang, one: bool = False) -> str:
    """The format string of a message."""
    catalogue, _, key = id.partition(".")
    phrases = wording(lang, catalogue)
    return (one and phrases.get(f"{key}_one")) or phrases[key]


@cache
def wording(lang: Lang, book: str = "report") -> dict[str, str]:
    """The phrases of one catalogue, under `table.key`."""
    path = data_folder("report_templates") / "wording" / f"{book}.{lang}.toml"
    tables = tomllib.loads(path.read_text("utf-8"))
    return {f"{name}.{key}": text for name, table in tables.items() for key, text in table.items()}
