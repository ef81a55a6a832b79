"""Passes for a question in plain words, or none if it is about something else."""

import math
from typing import NamedTuple

from passflow.model.words import HAN, words
from passflow.topics.corpus import Corpus, TermMatch
from passflow.topics.keywords import Keyword, Query
from passflow.topics.reasons import ranked_reason
from passflow.topics.selection import Chosen

_STRONG = 0.7
"""A term in a pass's name or purpose is at least this strong."""
_TELLING = 0.5
"""One in its folder or file name is at least this strong."""
_PRESENT = 0.2
_RARE = 2
"""One mention is enough of a term that so few passes have."""
_NEAR_BEST = 0.8
"""The share of the best score that another pass needs."""
_WITH_PHRASE = 0.6
"""The share that is enough if its purpose has the topic as a phrase."""
_MOST = 8
_OWN_TOPIC = 0.66
"""The score at which a part of a question counts as a topic of its own."""
_EXPLAINED = 0.6
"""A named pass with this share of the best score accounts for the words: they are no topic."""
_WHOLE_NAME = 0.06
"""Of two passes with the same words, the one whose name says nothing else wins by so much."""
_LEAST_WEIGHT = 0.01
_OUTSIDE_GLOSSARY = 0.6
"""The weight of a word that only the tree knows, beside a term of the glossary."""

# Whether a question is on topic is counted in words: one that nothing knows counts 1 against it.
_JARGON_FOR = 2.0
_HINT_FOR = 0.5
_UNFITTING_WORD_AGAINST, _UNFITTING_TERM_AGAINST = 0.5, 0.25


class ScoredPass(NamedTuple):
    score: float
    name: str
    matches: list[tuple[Keyword, TermMatch]]


def rank(terms: list[Keyword], corpus: Corpus) -> list[ScoredPass]:
    """Every pass that has one of the terms, best first. A rare term weighs more."""
    found = [(term, corpus.matches(term.forms)) for term in terms]
    weights = [_weight(term, matches, len(corpus.passes)) for term, matches in found]
    ranked = []
    for name in corpus.passes:
        matches = [(term, by_pass[name]) for term, by_pass in found if name in by_pass]
        if matches:
            strengths = (by_pass[name].strength if name in by_pass else 0 for _, by_pass in found)
            mean = sum(w * s for w, s in zip(weights, strengths, strict=True)) / sum(weights)
            in_name = sum(
                m.needle.strip().count(b" ") + 1 for _, m in matches if m.source.field == "name"
            )
            rest_of_name = 1 - min(1, in_name / len(words(name) or "?"))
            ranked.append(ScoredPass(mean * (1 - _WHOLE_NAME * rest_of_name), name, matches))
    return sorted(ranked, key=lambda entry: (-entry.score, entry.name))


def choose(query: Query, corpus: Corpus, named: list[str]) -> list[Chosen]:
    """The passes that the words point to. Beside `named` ones, only a clear second topic counts."""
    groups = []
    for terms in (query.terms, *query.parts):
        ranked = rank(terms, corpus)
        if not ranked:
            continue
        near = [
            entry
            for entry in ranked
            if entry.score >= _NEAR_BEST * ranked[0].score
            or (entry.score >= _WITH_PHRASE * ranked[0].score and _covers(entry, terms, corpus))
        ][:_MOST]
        if terms is query.terms and not named:
            fits = _is_on_topic(query, ranked[0], corpus)
        else:
            explained = any(
                e.name in named and e.score >= _EXPLAINED * ranked[0].score for e in ranked
            )
            fits = _is_own_topic(terms, near, query) and not explained
        if fits:
            groups.append(near)
    # The best of each topic comes before the second best of any.
    merged = (group[i] for i in range(_MOST) for group in groups if i < len(group))
    return [ranked_reason(entry.name, entry.matches, corpus.model) for entry in merged]


def _covers(entry: ScoredPass, terms: list[Keyword], corpus: Corpus) -> bool:
    """Whether a pass's purpose has the topic as a phrase. One everyday word is no phrase."""
    known = [term for term in terms if term.kind != "other"]
    is_specific = len(known) > 1 or any(term.kind == "jargon" for term in known)
    forms = [term.forms for term in known]
    return is_specific and corpus.has_phrase(entry.name, forms)


def _weight(term: Keyword, matches: dict[str, TermMatch], passes: int) -> float:
    spread = sum(min(1.0, match.strength) for match in matches.values())
    rarity = math.log(1 + passes / (1 + spread))
    # A word that no pass makes much of is more likely an aside than the topic.
    peak = min(1.0, max((match.strength for match in matches.values()), default=0) / _STRONG)
    return _LEAST_WEIGHT + rarity * peak * (_OUTSIDE_GLOSSARY if term.kind == "other" else 1)


def _is_on_topic(query: Query, best: ScoredPass, corpus: Corpus) -> bool:
    """Whether the words that fit the best pass outweigh those that have nothing to do with it."""
    present = [
        term
        for term, match in best.matches
        if match.strength >= _PRESENT or len(corpus.matches(term.forms)) <= _RARE
    ]
    strong = [term for term, match in best.matches if match.strength >= _STRONG]
    jargon = sum(term.kind == "jargon" for term in present)
    known = [term for term in present if term.kind != "other"]
    # Beside one everyday term, a word that the pass merely has somewhere proves nothing.
    fitting = present if len(known) != 1 else [*known, *strong]
    stray = query.foreign + sum(
        _UNFITTING_WORD_AGAINST if term.kind == "other" else _UNFITTING_TERM_AGAINST
        for term in query.terms
        if term not in fitting
    )
    support = (
        _JARGON_FOR * jargon + max(0, len({term.said for term in known}) - 1) + query.in_setting
    )
    # An English term amid Chinese is a term of art.
    support += _HINT_FOR * (query.is_chinese and any(not HAN.match(term.said) for term in known))
    if jargon or any(term in strong for term in known):
        return stray <= support
    # No word of the glossary fits: a new pass's own words, or a helper's.
    telling = [m for _, m in best.matches if m.strength >= _TELLING or m.source.field == "docs"]
    plain = len(present) == len(query.terms) and (telling or len(present) > 1 or query.in_setting)
    return bool(strong or plain) and stray <= _HINT_FOR * query.in_setting


def _is_own_topic(terms: list[Keyword], near: list[ScoredPass], query: Query) -> bool:
    """Whether a part of a question picks passes clearly, as one common verb does not."""
    best = near[0]
    known = [term for term in terms if term.kind != "other"]
    has_jargon = any(term.kind == "jargon" for term in known)
    in_name = any(match.source.field == "name" for _, match in best.matches)
    if query.foreign > len(known) - 1 + has_jargon + query.in_setting:
        return False
    return best.score >= _OWN_TOPIC and (
        len(known) > 1 or (in_name and (has_jargon or (query.is_list and len(near) <= 2)))
    )
