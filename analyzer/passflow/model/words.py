"""Text to searchable words, the same way for code, docs and questions."""

import re
from collections.abc import Iterable

from passflow.model.basics import Text
from passflow.model.prose import Lines

HAN = re.compile(r"[一-鿿]")

# Camel case is split, but `L0C`, `BF16` and `OoO` stay whole. Chinese runs stay whole too:
# they are searched by substring, which needs no dictionary.
_WORD = re.compile(
    r"[a-z][a-z0-9]*|[A-Z](?:[a-z][A-Z](?![a-z0-9])|[a-z][a-z0-9]*|[A-Z0-9]*(?![a-z]))"
    r"|[一-鿿]+|\n"
)
_SENTENCE = re.compile(r"(?<=[。！？])|(?<=[a-z)`][.!?])(?<!e\.g\.)(?<!i\.e\.)\s+(?=[A-Z`])")


def words(text: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(text) if word != "\n"]


def searchable(text: str) -> bytes:
    """The words of each line in lower case, each with a space on either side."""
    return f" {' '.join(_WORD.findall(text))} ".encode().lower()


def as_lines(pieces: Iterable[tuple[int, str]]) -> Lines:
    """Pieces of text, each on one line and with its line number, made searchable."""
    numbers, texts = tuple(zip(*pieces, strict=True)) or ((), ())
    return Lines(numbers, texts, searchable("\n".join(texts)) if texts else b"")


def sentences(text: str) -> list[str]:
    return [sentence for part in _SENTENCE.split(text) if (sentence := part.strip())]


def in_its_language(text: str) -> Text:
    return Text("", text) if HAN.search(text) else Text(text)
