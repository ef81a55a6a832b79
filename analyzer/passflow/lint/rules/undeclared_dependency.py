"""An order that the code needs and that no declared rule protects."""

from collections.abc import Iterator

from msgspec import structs

from passflow.graph.edges import declared_dependencies
from passflow.graph.flows import is_needed
from passflow.graph.order import chosen_arches, declared_order, runs_on
from passflow.graph.rule_text import rule_line
from passflow.graph.states import StateUse
from passflow.lint.repairs import smallest
from passflow.lint.rule import Context, Rule, abridged
from passflow.model import (
    Finding,
    Model,
    Related,
    message,
)
from passflow.model.finding import Edit, Repair


def check(context: Context) -> Iterator[Finding]:
    model = context.model
    needs: dict[tuple[str, str], list[StateUse]] = {}
    for use in context.uses.values():
        if len(use.originators) == 1 and use.main and not use.state.front_end:
            for reader in use.users:
                if reader != use.main and is_needed(use, reader):
                    needs.setdefault((reader, use.main), []).append(use)
    edges = declared_dependencies(model)
    for (reader, maker), uses in needs.items():
        ahead = {reader}
        while more := {edge.before for edge in edges if edge.after in ahead} - ahead:
            ahead |= more
        if maker in ahead or not _can_be_declared(model, reader, maker):
            continue
        uses.sort(key=lambda use: -use.weight)
        states = abridged(use.state.name for use in uses)
        yield RULE.finding(
            message("lint.undeclared-dependency.found", reader=reader, states=states, maker=maker),
            (reader, maker),
            uses[0].users[reader].source,
            Related.at(
                uses[0].originators[maker].source, message("lint.label.set_here", name=maker)
            ),
        )


def _can_be_declared(model: Model, reader: str, maker: str) -> bool:
    """Upstream checks each strategy alone, so a rule across two would be broken at once."""
    orders = (declared_order(model, strategy) for strategy in model.strategies)
    arches = [arch for arch in chosen_arches(model) if runs_on(model, reader, arch)]
    return (
        bool(arches)
        and all(runs_on(model, maker, arch) for arch in arches)
        and all(maker in order[: order.index(reader)] for order in orders if reader in order)
    )


def repair(context: Context, finding: Finding) -> Iterator[Repair]:
    """A pass has one rule, which a second would replace, so the line holds all that it lacks."""
    reader, maker = finding.passes
    makers = [found.passes[1] for found in check(context) if found.passes[0] == reader]
    old = context.model.passes[reader].requires
    candidates = [(Edit("requires", reader, (*old, *new)),) for new in (makers, [maker])]
    for found in smallest(context, finding, candidates):
        tree, needed = context.tree, found.edits[0].passes
        code = rule_line(context.model, tree.text, reader, needed) if tree else ""
        yield structs.replace(found, code=code)


RULE = Rule("undeclared-dependency", "note", check, repair, reads="bodies")
