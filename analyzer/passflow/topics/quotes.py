"""Sentences of the tree on what a pass gains and when it is used, to be quoted."""

import re
from collections.abc import Iterable, Iterator

from passflow.knowledge import prose
from passflow.model import Model, Place
from passflow.model.prose import Prose, Statement
from passflow.model.words import in_its_language, sentences
from passflow.topics.corpus import Corpus

_VALUE = re.compile(prose.VALUE_WORDS, re.IGNORECASE)
_USE = re.compile(prose.USE_WORDS, re.IGNORECASE)
# A sentence that points outside itself cannot be quoted alone.
_NOT_QUOTABLE = re.compile(r"^(?:该|此|这种)(?:方式|方法)|如下|下面|以下|[:：]$")
_CELL_LABEL = re.compile(r"^.{2,4}：")
_SENTENCE_LENGTHS = range(12, 260)
_MOST_STATEMENTS = 3


def statements(
    passes: Iterable[str], text: Prose, model: Model
) -> dict[str, tuple[Statement, ...]]:
    """For each pass, the tree's sentences on its value and its use: a few of each, best first."""
    found: dict[str, list[Statement]] = {name: [] for name in passes}
    if model.declared_only:
        return dict.fromkeys(found, ())
    corpus = Corpus(model, text)
    for name, said in found.items():
        for purpose in model.passes[name].purposes:
            if purpose.source:
                said += _quotable(purpose.text.say("en"), purpose.source, "")
    for passage in sorted(corpus.prose.passages, key=lambda passage: passage.tie == "nearby"):
        # The rest of a maintainer's note is advice on debugging, whatever words it uses.
        is_note = passage.file.startswith(prose.NOTES) or bool(passage.sources)
        subjects = set(corpus.subjects(passage))
        if (
            len(subjects) == 1
            and subjects <= found.keys()
            and (passage.tie == "goal" or not is_note)
        ):
            for line, said_there in zip(passage.lines.numbers, passage.lines.texts, strict=True):
                option = min(passage.options, key=said_there.find, default="")
                found[min(subjects)] += _quotable(said_there, Place(passage.file, line), option)

    def best(said: list[Statement], kind: str) -> list[Statement]:
        distinct = {s.text: s for s in reversed(said) if s.kind == kind}
        return [s for s in dict.fromkeys(said) if distinct.get(s.text) == s][:_MOST_STATEMENTS]

    return {name: (*best(said, "value"), *best(said, "use")) for name, said in found.items()}


def _quotable(text: str, place: Place, option: str) -> Iterator[Statement]:
    for whole in (s for cell in text.split("|") for s in sentences(cell)):
        sentence = _CELL_LABEL.sub("", whole)
        if len(sentence) in _SENTENCE_LENGTHS and not _NOT_QUOTABLE.search(sentence):
            if _USE.search(sentence):
                yield Statement("use", in_its_language(sentence), place, option)
            elif _VALUE.search(sentence):
                yield Statement("value", in_its_language(sentence), place, option)
