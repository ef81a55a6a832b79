"""The answer for a name or two, cut down for a question: it has to fit twenty lines."""

from msgspec.structs import replace

from passflow.report.description import Description
from passflow.report.explain.answers import Answer, NextStep
from passflow.report.explain.by_name import OptionAnswer, PassAnswer
from passflow.report.explain.pairs import PairAnswer
from passflow.report.explain.states import PassStateAnswer, StateAnswer
from passflow.report.ranked import Ranked

_MOST_READERS = 9
_MOST_ACCESSES = 4
_MOST_NEIGHBOURS = 2
_MOST_RULES = 2


class ShortAnswer(Answer, frozen=True, tag="short"):
    """A question that comes down to a name or two. What `answer` lacks may well exist."""

    answer: Answer
    next: tuple[NextStep, ...]


def shortened(answer: Answer) -> Answer:
    match answer:
        case PassAnswer(description=Description() as description):
            return replace(answer, description=_gist(description))
        case OptionAnswer(steering=use):
            kept = Ranked.of(use.readers, _MOST_READERS)
            return replace(answer, steering=replace(use, readers=kept.items), more=kept.more)
        case StateAnswer():
            writers = answer.writers.sorted(lambda each: each.name != answer.main)
            return replace(
                answer,
                writers=writers.first(_MOST_ACCESSES).sorted(answer.writers.items.index),
                readers=answer.readers.first(_MOST_ACCESSES),
                copiers=Ranked(),
                indirect=Ranked(),
                like=None,
            )
        case PassStateAnswer():
            return replace(
                answer,
                written_before=answer.written_before.first(_MOST_NEIGHBOURS),
                read_after=answer.read_after.first(_MOST_NEIGHBOURS),
                written_after=Ranked(),
            )
        case PairAnswer():
            has_more_to_say = answer.path or answer.contrary or answer.hazard or answer.embedded
            return replace(answer, flows=answer.flows.first(1 if has_more_to_say else 2))
    return answer


def _gist(found: Description) -> Description:
    """When it acts, how it decides or else what it reads, and what it does."""
    if found.idle:
        return found
    return replace(
        found,
        occasions=found.occasions[:1],
        # One path alone, such as that of one architecture, would read as the only one.
        paths=Ranked() if found.occasions else found.paths,
        other_paths=Ranked(),
        reached=(),
        ahead=(),
        before=Ranked() if found.notes else found.before,
        requires=Ranked(),
        notes=found.notes[:1],
        rules=found.rules.first(_MOST_RULES),
        other_rules=Ranked(),
        steps=Ranked(),
        refuses=Ranked(),
        after=Ranked(),
        ensures=Ranked(),
    )
