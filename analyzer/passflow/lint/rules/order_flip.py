"""Two passes that share written state have changed places."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec import structs

from passflow.graph.schedule import Occurrence, schedule
from passflow.lint.repairs import is_harmless
from passflow.lint.rule import SEVERAL, Context, Rule, abridged
from passflow.lint.sequences import out_of_place
from passflow.model import Finding, Message, Model, joined, message
from passflow.model.finding import Edit

if TYPE_CHECKING:
    from passflow.graph.evidence import Evidence


def check(context: Context) -> Iterator[Finding]:
    if context.base is None:
        return
    earlier = _in_old_order(context, context.base.model)
    now, was = context.schedule.position, schedule(earlier).position
    common = [run for run in now if run in was]
    strays = out_of_place(common, was)
    reasons = _reasons(earlier, context.model) if strays else {}
    for at, moved in enumerate(strays):
        crossed = [
            other
            for other in common
            if other not in strays[:at] and (now[other] < now[moved]) != (was[other] < was[moved])
        ]
        for is_later in (True, False):
            side = {
                frozenset((moved.name, other.name)): other.name
                for other in crossed
                if (now[other] < now[moved]) == is_later
            }
            if shared := {side[pair]: why for pair, why in reasons.items() if pair in side}:
                yield _finding(context, moved, shared, is_later)


def _in_old_order(context: Context, base: Model) -> Model:
    """Today's passes in the base's order, so that the evidence has today's names and lines."""
    model, renamed = context.model, context.renamed
    strategies = {}
    for name, strategy in base.strategies.items():
        entries = (
            structs.replace(
                entry,
                name=renamed.get(entry.name, entry.name),
                identifier=renamed.get(entry.identifier, entry.identifier),
            )
            for entry in strategy.entries
        )
        kept = tuple(entry for entry in entries if entry.name in model.passes)
        strategies[name] = structs.replace(strategy, entries=kept)
    return structs.replace(model, strategies=strategies, default_strategy=base.default_strategy)


def _reasons(earlier: Model, model: Model) -> dict[frozenset[str], "Evidence"]:
    """What `what-if` says of each pair of passes that share state, the strongest first."""
    from passflow.graph.edits import Candidate
    from passflow.graph.what_if import Judge

    found: dict[frozenset[str], Evidence] = {}
    for evidence in Judge(earlier).judge(Candidate("", model)).evidence:
        if evidence.kind == "inferred" and evidence.states:
            found.setdefault(frozenset(evidence.passes[:2]), evidence)
    return found


def _finding(
    context: Context, moved: Occurrence, shared: dict[str, "Evidence"], is_later: bool
) -> Finding:
    name, (other, strongest) = moved.name, next(iter(shared.items()))
    first, second = (other, name) if is_later else (name, other)
    side = "later" if is_later else "earlier"
    moves = message(f"lint.order-flip.{side}", name=name, others=abridged(shared, SEVERAL))
    if strongest.verdict == "breaks":
        harm, advice = (
            strongest.message,
            message("lint.order-flip.keep", first=second, second=first),
        )
    else:
        harm = message("lint.order-flip.shares", states=abridged(strongest.states), other=other)
        advice = _advice(context, first, second)
    return RULE.finding(
        joined((moves, harm), "clause"),
        (name, *shared),
        context.schedule.slots[moved].source,
        *strongest.places,
        advice=advice,
    )


def _advice(context: Context, first: str, second: str) -> Message:
    check = message("lint.order-flip.check", first=first, second=second)
    required = context.model.passes[second].requires
    rule = Edit("requires", second, (*required, first))
    if first in required or not is_harmless(context, (rule,)):
        return check
    return joined((check, message("lint.order-flip.declare", first=first, second=second)), "clause")


RULE = Rule("order-flip", "warning", check, reads="bodies", needs_base=True)
