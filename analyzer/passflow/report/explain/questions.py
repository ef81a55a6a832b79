"""A short question to its answer."""

import shlex
from collections.abc import Iterator
from difflib import get_close_matches

from passflow.knowledge import prose
from passflow.report.explain.answers import Answer
from passflow.report.explain.by_name import about_names
from passflow.report.explain.diagnosis import step
from passflow.report.explain.failure_answers import Candidate, ShortAnswer, TopicAnswer
from passflow.report.explain.names import Names, Subject
from passflow.report.explain.symptoms import NEXT_STEPS, about_symptom
from passflow.report.explain.who import about_who
from passflow.report.profile import profile
from passflow.report.purposes import headline
from passflow.report.view import PipelineView
from passflow.report.vocabulary import meaning, member_of
from passflow.topics.asking import Asking, read_question
from passflow.topics.chips import read_chips
from passflow.workspace import Workspace

_LONGEST_QUESTION = 400
_LONGEST_NAME = 4
"""In ordinary words."""
_LONGEST_ACRONYM = 5
_NEARLY = 0.85
_MOST_PASSES = 6


def about_question(
    view: PipelineView, workspace: Workspace, names: Names, text: str, is_alone: bool
) -> list[Answer]:
    """Nothing if it names nothing. A bare symptom counts if the text `is_alone`, and no quote."""
    if len(text) > _LONGEST_QUESTION:
        return []
    chips = read_chips(text, view.model, view.arch, is_log=False)
    if chips.arch != view.arch:
        view = PipelineView(
            view.model, chips.arch, everything=view.everything, read=workspace.tree.text
        )
    asking = read_question(text)
    subjects = list(dict.fromkeys(_subjects(view, names, asking, text)))
    passes = [s for s in subjects if s.kind in ("pass", "folder")]
    states = [s for s in subjects if s.kind == "state"]
    if asking.symptom and (passes or (is_alone and not subjects and _is_bare(asking))):
        return [
            about_symptom(view, workspace, asking.symptom, asking.side, next(iter(passes), None))
        ]
    if not subjects and is_alone and (asking.symptom or asking.action):
        _refuse_misspelt(view, names, asking)
    if asking.action and states and not passes:
        return [about_who(view, states[0].name, asking.action)]
    named = [s for s in passes if s.name]
    chosen = [*named, *(s for s in subjects if s.kind in ("state", "option"))][:2] if named else []
    chosen = chosen if len({s.name for s in chosen}) == len(chosen) else chosen[:1]
    if not (chosen := chosen or subjects[:1]):
        return []
    spelt = [_spelling(subject) for subject in chosen]
    answer = about_names(view, spelt, [[subject] for subject in chosen])[0]
    return [ShortAnswer(answer, (step("whole", "explain", *spelt),))]


def _refuse_misspelt(view: PipelineView, names: Names, asking: Asking) -> None:
    """Read as a topic, a misspelt name would get a confident answer about something else."""
    for word in asking.identifiers:
        is_long = len(word) > _LONGEST_ACRONYM
        is_pass = is_long and get_close_matches(word, view.model.passes, cutoff=_NEARLY)
        if is_pass or word.startswith((prose.OPCODE_PREFIX, "Pass_")):
            raise names.unknown(word)


def _is_bare(asking: Asking) -> bool:
    """Whether it says no more than that the compile goes wrong."""
    return not asking.identifiers and not asking.topic


def _spelling(subject: Subject) -> str:
    if subject.index is not None:
        return f"Pass_{subject.index:02d}_{subject.name}".rstrip("_")
    return member_of(subject.name) if subject.kind == "state" else subject.name


def _subjects(view: PipelineView, names: Names, asking: Asking, text: str) -> Iterator[Subject]:
    for identifier in asking.identifiers:
        yield from _best(view, names.find(identifier))
    for length in range(_LONGEST_NAME, 1, -1):
        for at in range(len(asking.words) - length + 1):
            spelt = names.find("_".join(asking.words[at : at + length]))
            yield from _best(view, [subject for subject in spelt if subject.kind != "file"])
    if asking.action:
        yield from _best(view, _by_meaning(view, text.lower()))
        for word in asking.words:
            yield from _best(view, [s for s in names.find(word) if s.kind == "state"])


def _by_meaning(view: PipelineView, text: str) -> list[Subject]:
    """The states that it calls by passflow's own words for them. The longest words count."""
    packed = text.replace(" ", "")
    found = {
        state: len(said)
        for state in view.model.states
        if (words := meaning(state))
        for said in (words.en.lower(), words.zh.lower())
        if said and (said in text if said.isascii() else said.replace(" ", "") in packed)
    }
    return [Subject("state", state) for state in found if found[state] == max(found.values())]


def _best(view: PipelineView, subjects: list[Subject]) -> list[Subject]:
    """Of states with one name, that which the most passes read."""

    def readers(subject: Subject) -> int:
        return len(view.uses[subject.name].readers) if subject.name in view.uses else 0

    return [max(subjects, key=readers)] if subjects else []


def about_topic(view: PipelineView, workspace: Workspace, text: str) -> TopicAnswer | None:
    from passflow.topics.select import select_passes

    selection = select_passes(text, workspace, view.model, arch=view.arch)
    found = [
        Candidate(c.name, headline(profile(view, c.name), selection.lang), c.why, c.source)
        for c in selection.passes
        if c.role == "core"
    ]
    whole = step("analyze", "analyze", shlex.quote(" ".join(text.split())))
    steps = (*NEXT_STEPS.get(read_question(text).symptom, ()), whole)
    return TopicAnswer(view.cut(found, _MOST_PASSES), steps) if found else None
