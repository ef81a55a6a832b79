"""Changes to a pipeline, made on the model alone. Each returns an edited copy."""

import re
from functools import cache

from passflow import limits
from passflow.errors import PassflowError, choose
from passflow.graph.order import declared_order, strategy_order, with_disabled, with_order
from passflow.model import Fact, Model

_COMMA = re.compile("[,，、]")
# Spreadsheets quote their cells, and joined files have a byte order mark in the middle.
_PADDING = " \t\r\u3000\xa0\ufeff\"'"


class Candidate(Fact, frozen=True):
    """A pipeline to judge, and what to call it."""

    label: str
    model: Model
    label_zh: str = ""


def pass_named(model: Model, name: str) -> str:
    """The pass that a user means by `name`, in any letter case."""
    return choose("pass", name, model.passes)


def strategies_with(model: Model, name: str) -> list[str]:
    """The strategies that list this pass, those of an ordinary compile first."""
    strategies = dict.fromkeys((*strategy_order(model), *model.strategies))
    return [strategy for strategy in strategies if name in declared_order(model, strategy)]


def drop(model: Model, name: str) -> Model:
    """Take the pass out of every strategy."""
    for strategy in _scheduled(model, name, "there is nothing to drop"):
        rest = [other for other in declared_order(model, strategy) if other != name]
        model = with_order(model, strategy, rest)
    return model


def disable(model: Model, name: str) -> Model:
    """Switch the pass off. It keeps its place, so the declared rules still see it."""
    _scheduled(model, name, "there is nothing to disable")
    return with_disabled(model, [name])


def move(model: Model, name: str, anchor: str, after: bool) -> Model:
    """Put the pass next to `anchor`, in that one's strategy. An unscheduled pass is inserted."""
    if name == anchor:
        raise PassflowError(f"cannot move {name} next to itself. Name another pass.")
    target = _scheduled(model, anchor, f"{name} cannot be put next to it")[0]
    compiled = strategy_order(model)
    for strategy in strategies_with(model, name):
        if strategy != target and strategy in compiled and target in compiled:
            rest = [other for other in declared_order(model, strategy) if other != name]
            model = with_order(model, strategy, rest)
    names = [other for other in declared_order(model, target) if other != name]
    names.insert(names.index(anchor) + after, name)
    return with_order(model, target, names)


def read_orders(model: Model, text: str, file: str) -> list[Candidate]:
    """One candidate for each line of an orders file; each replaces the default strategy."""
    lines = [
        (number, names)
        for number, line in enumerate(text.split("\n"), 1)
        if not line.lstrip(_PADDING).startswith("#")
        and (names := [name for cell in _COMMA.split(line) if (name := cell.strip(_PADDING))])
    ]
    if not lines:
        raise PassflowError(f"{file} holds no order. Write one a line: pass names between commas.")
    if len(lines) > limits.ORDERS:
        raise PassflowError(f"{file} holds more than {limits.ORDERS:,} orders. Split the file.")

    @cache
    def resolve(name: str) -> str:
        if len(name) > 200 or "\0" in name:
            raise PassflowError("this is no pass name. Write pass names between commas.")
        if len(name.split()) > 1 or ";" in name:
            raise PassflowError(f"{name!r} is no pass name. Put commas between the names.")
        return pass_named(model, name)

    candidates = []
    for number, names in lines:
        try:
            if len(names) > limits.PASSES:
                raise PassflowError(f"an order may hold at most {limits.PASSES:,} passes.")
            edited = with_order(model, model.default_strategy, [resolve(name) for name in names])
        except PassflowError as error:
            raise PassflowError(f"{file}:{number}: {error}") from None
        candidates.append(Candidate(f"{file}:{number}", edited))
    return candidates


def _scheduled(model: Model, name: str, otherwise: str) -> list[str]:
    if strategies := strategies_with(model, name):
        return strategies
    raise PassflowError(f"{name} is in no strategy, so {otherwise}.")
