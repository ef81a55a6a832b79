"""The options by which `what-if` and `verify` change an order."""

from pathlib import Path
from typing import Annotated

import typer

from passflow.errors import PassflowError
from passflow.graph import edits
from passflow.graph.edits import Candidate
from passflow.graph.order import with_disabled
from passflow.graph.orders_file import read_orders
from passflow.model import Model, joined, message
from passflow.source.text import read_user_file

Drop = Annotated[
    list[str] | None,
    typer.Option("--drop", metavar="PASS", help="Take this pass out. Repeatable."),
]
Disable = Annotated[
    list[str] | None,
    typer.Option("--disable", metavar="PASS", help="Set disable_pass for this pass. Repeatable."),
]
# Lists, so that a second move is refused rather than silently replacing the first.
Move = Annotated[
    list[str] | None,
    typer.Option("--move", metavar="PASS", help="Move this pass; needs --before or --after."),
]
Before = Annotated[
    list[str] | None,
    typer.Option("--before", metavar="PASS", help="Put the moved pass directly before this one."),
]
After = Annotated[
    list[str] | None,
    typer.Option("--after", metavar="PASS", help="Put the moved pass directly after this one."),
]
Orders = Annotated[
    Path | None,
    typer.Option(
        "--orders",
        metavar="FILE",
        help="Whole orders to judge: one a line, pass names separated by commas.",
    ),
]


def candidates(
    model: Model,
    drop: list[str] | None = None,
    disable: list[str] | None = None,
    move: list[str] | None = None,
    before: list[str] | None = None,
    after: list[str] | None = None,
    orders: Path | None = None,
) -> list[Candidate]:
    """One candidate for each order of the file, or one with all the edits; none with no option."""
    anchors = (before or []) + (after or [])
    if anchors and not move:
        raise PassflowError(message("edits.error.no_move"))
    if move and (len(move) != 1 or len(anchors) != 1):
        raise PassflowError(message("edits.error.one_move"))
    dropped, disabled = _passes(model, drop), _passes(model, disable)

    if orders is not None:
        if dropped or move:
            raise PassflowError(message("edits.error.whole_orders"))
        listed = read_orders(model, read_user_file(orders), orders.name)
        return [Candidate(each.label, with_disabled(each.model, disabled)) for each in listed]

    labels = []
    moved = _passes(model, move)
    if both := [name for name in dropped if name in (*moved, *disabled)]:
        raise PassflowError(message("edits.error.dropped", name=both[0]))
    if moved:
        anchor = edits.entry_or_pass_named(model, anchors[0])
        model = edits.move(model, moved[0], anchor, after=bool(after))
        side = "edits.label.after" if after else "edits.label.before"
        labels.append(message(side, name=moved[0], anchor=anchor))
    for name in dropped:
        model = edits.drop(model, name)
        labels.append(message("edits.label.drop", name=name))
    for name in disabled:
        model = edits.disable(model, name)
        labels.append(message("edits.label.disable", name=name))
    return [Candidate(joined(labels), model)] if labels else []


def _passes(model: Model, names: list[str] | None) -> list[str]:
    return list(dict.fromkeys(edits.entry_or_pass_named(model, name) for name in names or ()))
