"""The graphs that a pass gives up on, the most instructive first."""

from msgspec import structs

from passflow.model.flow import Refusal
from passflow.report.conditions import essential, is_defensive
from passflow.report.view import PipelineView
from passflow.report.vocabulary import meaning

_MOST_TERMS = 2


def refusals(view: PipelineView, name: str) -> list[Refusal]:
    """Those of the default path that say something, each message once."""

    def rank(refusal: Refusal) -> tuple[bool, bool, bool, bool]:
        return (
            bool(refusal.when.terms) and is_defensive(refusal.when.terms[-1]),
            view.is_borrowed(name, refusal.source.file),
            not any(map(meaning, refusal.states)),
            refusal.how == "logs",
        )

    first: dict[str, Refusal] = {}
    for refusal in sorted(view.model.passes[name].refusals, key=rank):
        if refusal.message and view.runs_by_default(name, refusal.when):
            when = essential(refusal.when, by_default=True, most=_MOST_TERMS)
            first.setdefault(refusal.message, structs.replace(refusal, when=when))
    return list(first.values())
