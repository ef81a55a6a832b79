"""A question to the passes that it is about."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path

from passflow.errors import PassflowError
from passflow.graph.order import timeline
from passflow.knowledge import prose
from passflow.model import Lang, Model, message
from passflow.model.prose import Prose
from passflow.model.words import HAN, words
from passflow.topics import ranking
from passflow.topics.chips import read_chips
from passflow.topics.context import context_passes
from passflow.topics.corpus import Corpus
from passflow.topics.glossary import Glossary
from passflow.topics.keywords import Query, QueryReader
from passflow.topics.logged import logged_by
from passflow.topics.named import NameReader, read_as
from passflow.topics.selection import MOST_CORE, Selection, core, distinct
from passflow.workspace import Workspace

_LONGEST_QUESTION = 4000
_MOST_SUGGESTED = 3
_WORTH_SUGGESTING = 0.4
"""A lower score rests on a few mentions, and the suggestion would seem random."""


def select_passes(
    question: str,
    workspace: Workspace,
    model: Model,
    *,
    docs: Sequence[Path] = (),
    arch: str | None = None,
) -> Selection:
    """The passes that a question is about, each with its reason; none if it is off topic.

    `docs` are further folders of Markdown. An `arch` beats a chip that the question names.
    With a model of declared facts, only names and passflow's own summaries are searched.
    """
    if len(question) > _LONGEST_QUESTION:
        raise PassflowError(message("topics.error.too_long", n=_LONGEST_QUESTION))
    text = unicodedata.normalize("NFKC", question)
    lang = language_of(text)
    corpus = Corpus(model, Prose() if model.declared_only else workspace.prose(docs))
    terms = Glossary(workspace.settings.glossary)
    names = NameReader(workspace, corpus, terms)

    logged, is_log = logged_by(text, corpus)
    chips = read_chips(text, model, arch, is_log=is_log)
    named = names.read(chips.rest, look_in_code=not is_log)
    found = [*(logged if is_log else ()), *named.passes, *named.users]

    name_words = sorted({word for name in corpus.passes for word in words(name)})
    reader = QueryReader(terms, corpus.occurrences, name_words)
    query = reader.read("" if is_log else named.rest)
    if not is_log:
        found += ranking.choose(query, corpus, [chosen.name for chosen in found])
        found += [
            core(name, message("topics.named.spelt_out"), source)
            for name in names.spelt_out(named.rest)
            if name in corpus.passes and (source := model.passes[name].source)
        ]
        found += logged

    passes = distinct(found)[:MOST_CORE]
    mended = [read_as(*typo) for typo in query.mended.items()] if passes else []
    return Selection(
        question,
        lang,
        (*passes, *context_passes([chosen.name for chosen in passes], model, chips.arch)),
        tuple(dict.fromkeys(named.options)),
        tuple(dict.fromkeys(named.states)),
        tuple(dict.fromkeys([*chips.notes, *named.notes, *mended])),
        () if passes else _suggestions(query, lang, reader, corpus),
        chips.arch,
    )


def language_of(question: str) -> Lang:
    return "zh" if HAN.search(question) else "en"


def _suggestions(query: Query, lang: Lang, reader: QueryReader, corpus: Corpus) -> tuple[str, ...]:
    """The passes nearest to the words, then a question of each kind that this tree can answer."""
    model = corpus.model
    best = ranking.rank(query.terms, corpus)[:_MOST_SUGGESTED]
    near = [entry.name for entry in best if entry.score >= _WORTH_SUGGESTING]
    needed = [
        name for found in model.passes.values() for name in (*found.requires, *found.sequence)
    ]
    central = sorted(timeline(model), key=lambda name: -needed.count(name))
    options = [
        key for key, option in model.options.items() if option.python and key in corpus.readers
    ]
    topics = [t for t in prose.EXAMPLE_TOPICS[lang] if ranking.choose(reader.read(t), corpus, [])]
    return tuple(dict.fromkeys([*near, *topics, *central[:1], *options[:1]]))
