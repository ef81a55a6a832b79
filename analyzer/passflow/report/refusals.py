"""The graphs that a pass gives up on, the most instructive first."""

import re

from msgspec import structs

from passflow.knowledge import report
from passflow.model.condition import Condition
from passflow.model.flow import Refusal
from passflow.report.conditions import essential, is_defensive
from passflow.report.view import PipelineView
from passflow.report.vocabulary import field_of, meaning

_FEWEST_WORDS = 5
_ADVICE = re.compile(report.ADVICE)
_INTERNAL = re.compile(report.INTERNAL_ERRORS)


def refusals(view: PipelineView, name: str, check: str = "") -> list[Refusal]:
    """Those of the default path, or of the checks whose names end in `check`; each message once.

    Those of a check count even if it is switched off, for they say what the pass expects.
    """

    def rank(refusal: Refusal) -> tuple[int, bool, bool, bool]:
        states = (state for state in refusal.states if field_of(state) not in report.NEIGHBOURS)
        return (
            0 if check else view.distance(name, refusal.source.file),
            refusal.how == "logs",
            not any(map(meaning, states)),
            not refusal.when.by_default,
        )

    runs = view.can_run if check else view.runs_by_default
    first: dict[str, Refusal] = {}
    for refusal in sorted(view.model.passes[name].refusals, key=rank):
        fits = refusal.check.endswith(check) if check else not refusal.check
        text = _ADVICE.sub("", refusal.message)
        if (
            fits
            and text
            and runs(name, refusal.when)
            and (view.everything or _tells(refusal, text))
        ):
            when = _violation(refusal)
            when = structs.replace(when, never_on=(), off_on=()) if not check else when
            first.setdefault(text, structs.replace(refusal, message=text, when=when))
    return list(first.values())


def _violation(refusal: Refusal) -> Condition:
    """The failed test, and the operation that fails it. The tests before only distract."""
    terms = refusal.when.terms
    failed = [term for term in terms if term.source == terms[-1].source]
    which = [term for term in terms if term.kind == "opcode" and term.relation == "in"][-1:]
    others = [term for term in terms if term not in (*failed, *which) and not is_defensive(term)]
    unsaid = [*others, *filter(is_defensive, failed)]
    return essential(refusal.when, by_default=True, without=unsaid)


def _tells(refusal: Refusal, text: str) -> bool:
    """Whether it is about a graph that a user could build, and says what is wrong with it."""
    violated = refusal.when.terms[-1:]
    tests_the_graph = any(t.kind != "code" for t in refusal.when.terms[-2:]) or refusal.states
    if not (tests_the_graph or refusal.check):
        return False
    is_null = any(t.kind != "code" and is_defensive(t) for t in violated)
    return len(text.split()) >= _FEWEST_WORDS and not is_null and not _INTERNAL.search(text)
