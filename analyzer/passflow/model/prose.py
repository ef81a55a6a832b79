"""What a tree says in words: names, comments and messages in code, and passages of docs."""

from typing import Literal

from passflow.knowledge import prose
from passflow.model.basics import Fact, Place, Text
from passflow.model.message import Message
from passflow.model.pipeline import Purpose

ClaimKind = Literal["after", "before", "requires", "stage", "file", "folder", "index", "stop"]


class Lines(Fact, frozen=True):
    """Pieces of one file's text. `words` holds a row of searchable words for each piece."""

    numbers: tuple[int, ...] = ()
    texts: tuple[str, ...] = ()
    words: bytes = b""


class CodeProse(Fact, frozen=True):
    """One C++ file, reduced to its words. It depends on the file's bytes alone."""

    file: str
    includes: tuple[str, ...]
    module: str
    """The name that the file's log lines carry."""
    names: Lines
    comments: Lines
    messages: Lines


class DocProse(Fact, frozen=True):
    """The passages of one document that are about the same passes, options or source files."""

    file: str
    tie: Literal["goal", "entry", "mention", "nearby"]
    """They state the goal in a note on one pass or helper, are the rest of such a note, name
    their subject themselves, or share a short section with passages that do."""
    passes: tuple[str, ...]
    options: tuple[str, ...]
    sources: tuple[str, ...]
    """The base names of the source files that a note on a helper class lists."""
    lines: Lines


class Claim(Fact, frozen=True):
    """What a document states about a pass, in a form that the code can confirm.

    after, before: the pass runs after or before the pass `value`. requires: a declared rule names
    `value`. stage: its stage is one of the words of `value`. file, folder: `value` exists.
    index: its dump folder has that number. stop: a compile stage ends once it has run.
    """

    subject: str
    kind: ClaimKind
    value: str
    source: Place


class DocFacts(Fact, frozen=True):
    passages: tuple[DocProse, ...] = ()
    claims: tuple[Claim, ...] = ()


class Prose(Fact, frozen=True):
    """All the text that questions are ranked from."""

    code: tuple[CodeProse, ...] = ()
    passages: tuple[DocProse, ...] = ()
    claims: tuple[Claim, ...] = ()


class Statement(Fact, frozen=True):
    """A sentence of the tree, word for word, on what a pass gains or when it is used."""

    kind: Literal["value", "use"]
    text: Text
    source: Place
    option: str = ""
    """The option that its passage is about, which "this parameter" in it refers to."""


class Disagreement(Fact, frozen=True):
    """A claim of the docs that the code contradicts. `passes` names its subject first."""

    text: Message
    doc: Place
    code: Place
    passes: tuple[str, ...]
    kind: ClaimKind


def own_purposes(name: str) -> tuple[Purpose, ...]:
    """passflow's wording for a pass, if it has one."""
    said = prose.table("purposes").get(name)
    return (Purpose(Text(said["en"], said["zh"])),) if said else ()
