"""A short question to its answer."""

import shlex
from collections.abc import Iterator

from passflow.knowledge import prose
from passflow.model import Fact, Message, Place, Purpose
from passflow.report.explain.actions import about_action
from passflow.report.explain.answers import Answer, NextStep, step
from passflow.report.explain.by_name import about_names
from passflow.report.explain.intent import Intent, read_intent
from passflow.report.explain.short import ShortAnswer, shortened
from passflow.report.explain.subjects import Subject, SubjectFinder
from passflow.report.explain.symptoms import NEXT_STEPS, about_symptom
from passflow.report.facts import Ranked
from passflow.report.profile import profile
from passflow.report.purposes import headline
from passflow.report.view import PipelineView
from passflow.report.vocabulary import meaning, member_of
from passflow.spelling import closest
from passflow.topics.chips import read_chips
from passflow.workspace import Workspace

_LONGEST_QUESTION = 400
_LONGEST_NAME = 4
"""In ordinary words."""
_LONGEST_ACRONYM = 5
_NEARLY = 0.85
_MOST_PASSES = 6


class TopicPass(Fact, frozen=True):
    name: str
    purpose: Purpose | None
    why: Message
    source: Place | None


class TopicAnswer(Answer, frozen=True, tag="topic"):
    passes: Ranked[TopicPass]
    next: tuple[NextStep, ...]


def about_question(
    view: PipelineView, workspace: Workspace, names: SubjectFinder, text: str, is_alone: bool
) -> list[Answer]:
    """Nothing if it names nothing. A bare symptom counts if the text `is_alone`, and no quote."""
    if len(text) > _LONGEST_QUESTION:
        return []
    chips = read_chips(text, view.model, view.arch, is_log=False)
    if chips.arch != view.arch:
        view = PipelineView(
            view.model, chips.arch, everything=view.everything, read=workspace.tree.text
        )
    intent = read_intent(text)
    subjects = list(dict.fromkeys(_subjects(view, names, intent, text)))
    passes = [s for s in subjects if s.kind in ("pass", "folder")]
    states = [s for s in subjects if s.kind == "state"]
    if intent.symptom and (passes or (is_alone and not subjects and _is_general(intent))):
        return [
            about_symptom(view, workspace, intent.symptom, intent.side, next(iter(passes), None))
        ]
    if not subjects and is_alone and (intent.symptom or intent.action):
        _refuse_misspelt(view, names, intent)
    if intent.action and states and not passes:
        return [about_action(view, states[0].name, intent.action)]
    named = [s for s in passes if s.name]
    chosen = [*named, *(s for s in subjects if s.kind in ("state", "option"))][:2] if named else []
    chosen = chosen if len({s.name for s in chosen}) == len(chosen) else chosen[:1]
    if not (chosen := chosen or subjects[:1]):
        return []
    spelt = [_spelling(subject) for subject in chosen]
    answer = about_names(view, spelt, [[subject] for subject in chosen])[0]
    short = answer if view.everything else shortened(answer)
    return [ShortAnswer(short, () if short == answer else (step("whole", "explain", *spelt),))]


def _refuse_misspelt(view: PipelineView, names: SubjectFinder, intent: Intent) -> None:
    """Read as a topic, a misspelt name would get a confident answer about something else."""
    for word in intent.identifiers:
        is_long = len(word) > _LONGEST_ACRONYM
        is_pass = is_long and closest(word, view.model.passes, _NEARLY)
        if is_pass or word.startswith((prose.OPCODE_PREFIX, "Pass_")):
            raise names.unknown(word)


def _is_general(intent: Intent) -> bool:
    """Whether it says no more than that the compile goes wrong."""
    return not intent.identifiers and not intent.topic


def _spelling(subject: Subject) -> str:
    if subject.index is not None:
        return f"Pass_{subject.index:02d}_{subject.name}".rstrip("_")
    return member_of(subject.name) if subject.kind == "state" else subject.name


def _subjects(
    view: PipelineView, names: SubjectFinder, intent: Intent, text: str
) -> Iterator[Subject]:
    for identifier in intent.identifiers:
        yield from _best(view, names.find(identifier))
    for length in range(_LONGEST_NAME, 1, -1):
        for at in range(len(intent.words) - length + 1):
            spelt = names.find("_".join(intent.words[at : at + length]))
            yield from _best(view, [subject for subject in spelt if subject.kind != "file"])
    if intent.action:
        yield from _best(view, _by_meaning(view, text.lower()))
        for word in intent.words:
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
        TopicPass(c.name, headline(profile(view, c.name), selection.lang), c.why, c.source)
        for c in selection.passes
        if c.role == "core"
    ]
    whole = step("analyze", "analyze", shlex.quote(" ".join(text.split())))
    steps = (*NEXT_STEPS.get(read_intent(text).symptom, ()), whole)
    return TopicAnswer(view.cut(found, _MOST_PASSES), steps) if found else None
