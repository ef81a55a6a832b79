"""The file that `--orders` names: one order a line, or one order with a pass on each line."""

import re
from functools import cache
from unicodedata import normalize

from passflow import limits
from passflow.errors import PassflowError
from passflow.graph.edits import Candidate, entry_or_pass_named
from passflow.graph.order import with_order
from passflow.model import Model, Place, joined, message

_SEPARATOR = re.compile("[,、;\t|]|-+>|→")
_COMMENT = re.compile("(#|//|```).*")
# Spreadsheets quote their cells, C++ lists have braces, and joined files have a byte order mark.
_PADDING = " \r\u200b\ufeff\"'“”‘’{}[]"
_LONGEST_NAME = 200
"""A longer cell is no misspelt name, and is neither matched against the passes nor echoed."""

_Line = tuple[int, list[str]]


def read_orders(model: Model, text: str, file: str) -> list[Candidate]:
    """One candidate for each order; each replaces the default strategy."""
    lines = [
        (number, names)
        for number, line in enumerate(re.split("\r\n|\r|\n", text), 1)
        if (names := _names(line))
    ]
    if not lines:
        raise PassflowError(message("edits.orders.empty", file=file))
    orders = _orders(lines, file)
    if len(orders) > limits.ORDERS:
        raise PassflowError(message("edits.orders.too_many", file=file, most=f"{limits.ORDERS:,}"))

    @cache
    def resolve(name: str) -> str:
        if len(name) > _LONGEST_NAME or "\0" in name:
            raise PassflowError(message("edits.orders.no_name"))
        if len(name.split()) > 1:
            raise PassflowError(message("edits.orders.spaces", name=repr(name)))
        return entry_or_pass_named(model, name)

    candidates = []
    for order in orders:
        passes: list[str] = []
        for number, names in order:
            try:
                if len(passes) + len(names) > limits.PASSES:
                    raise PassflowError(message("edits.orders.too_long", most=f"{limits.PASSES:,}"))
                passes += map(resolve, names)
            except PassflowError as error:
                said = message("edits.orders.at", file=file, line=number, what=error.message)
                raise PassflowError(said) from None
        edited = with_order(model, model.default_strategy, passes)
        candidates.append(Candidate(joined([Place(file, order[0][0])]), edited))
    return candidates


def _names(line: str) -> list[str]:
    # A Chinese keyboard gives full-width commas and letters.
    cells = _SEPARATOR.split(_COMMENT.sub("", normalize("NFKC", line)))
    return [name for cell in cells if (name := cell.strip(_PADDING))]


def _orders(lines: list[_Line], file: str) -> list[list[_Line]]:
    """The lines of each order. Nobody means a pipeline of one pass, so such lines are a column."""
    single = [number for number, names in lines if len(names) == 1]
    if len(single) == len(lines):
        return [lines]
    if single[1:] and 2 * len(single) > len(lines):
        crowded = next(number for number, names in lines if names[1:])
        raise PassflowError(message("edits.orders.mixed", file=file, line=crowded))
    return [[line] for line in lines]
