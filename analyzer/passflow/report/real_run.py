"""What is shown of a real compile. Its JSON holds everything."""

from collections.abc import Sequence

from passflow.model import Message
from passflow.report.ranked import Ranked
from passflow.runs.comparison import Comparison, Divergence, FieldDifference
from passflow.runs.facts import DumpChange, Failure, NamedId, Order, RealRun
from passflow.runs.trace import Trace, Traces

_MOST_ORDERS = 10
_MOST_UNPREDICTED = 25
_MOST_PROBLEMS = 10
_MOST_IDS = 3
_MOST_FUNCTIONS = 3
_MOST_FIELDS = 8


def telling_orders(orders: Sequence[Order]) -> Ranked[Order]:
    """What differs or failed survives the cut."""
    ranked = sorted(orders, key=lambda order: not order.difference and order.ending == "complete")
    return Ranked.of(ranked, _MOST_ORDERS).sorted(orders.index)


def unpredicted(run: RealRun) -> Ranked[tuple[str, DumpChange]]:
    """Each with its pass."""
    missed = ((name, c) for name, every in run.changes.items() for c in every if c.match == "none")
    return Ranked.of(missed, _MOST_UNPREDICTED)


def first_problems(problems: Sequence[Message]) -> Ranked[Message]:
    """Of the dumps that could not be read or compared."""
    return Ranked.of(problems, _MOST_PROBLEMS)


def worth_tracing(failure: Failure) -> Sequence[NamedId]:
    return failure.ids[:_MOST_IDS]


def first_traces(found: Traces, only_one: bool) -> Ranked[Trace]:
    return Ranked.of(found.traces, 1 if only_one else _MOST_FUNCTIONS)


def first_divergences(found: Comparison) -> Ranked[Divergence]:
    return Ranked.of(found.divergences, _MOST_FUNCTIONS)


def first_fields(found: Divergence) -> Ranked[FieldDifference]:
    return Ranked.of(found.fields, _MOST_FIELDS)
