"""Messages in English or Chinese, from the catalogues in `report_templates/wording/`."""

import tomllib
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from string import Formatter

from passflow.model import Lang, Message, Place, Text
from passflow.model.message import PLACE, QUOTE, place_in
from passflow.resources import data_folder


def word(said: Message | Text | str, lang: Lang) -> str:
    """Plain text. Arguments are put in as they are, and never read as a format."""
    if isinstance(said, Text):
        return said.say(lang)
    return said if isinstance(said, str) else "".join(map(str, _tokens(said, lang)))


def pieces(said: Message, lang: Lang) -> Iterator[str | Place]:
    """The same text, parted at the places in it, so that they can become citations."""
    for is_text, run in groupby(_tokens(said, lang), lambda token: isinstance(token, str)):
        same = list(run)
        yield from ["".join(map(str, same))] if is_text else same


def _tokens(said: Message | str, lang: Lang) -> Iterator[str | Place]:
    if isinstance(said, str):
        yield said
        return
    args = dict(said.args)
    if said.id == QUOTE:
        yield Text(str(args["en"]), str(args["zh"])).say(lang)
    elif said.id == PLACE:
        yield place_in(said) or ""
    else:
        put: list[str | Place] = []
        for literal, name, spec, _ in _parsed(phrase(said.id, lang, one=args.get("n") == 1)):
            # A full-width bracket brings its own space.
            is_spaced = lang == "zh" and put and str(put[-1]).endswith("）")
            yield literal.removeprefix(" ") if is_spaced else literal
            put = []
            value = args[name] if name else ""
            if isinstance(value, tuple):
                for at, item in enumerate(value):
                    put += [phrase(f"common.separator.{args['by']}", lang)] if at else []
                    put += _tokens(item, lang)
            elif isinstance(value, Message):
                put += filter(None, _tokens(value, lang))
            else:
                put.append(format(value, spec or ""))
            yield from put


@cache
def _parsed(text: str) -> list[tuple[str, str | None, str | None, str | None]]:
    return list(Formatter().parse(text))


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
