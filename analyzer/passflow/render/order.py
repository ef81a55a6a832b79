"""The effective order as plain text."""

from collections.abc import Iterator, Sequence
from posixpath import basename

from passflow.graph.lineup import Lineup, LineupRow, StrategyLineup
from passflow.model import Lang, Message, Place, Unresolved, joined, message
from passflow.render.escape import width
from passflow.render.terminal import padding
from passflow.wording import word

_ABSENT = "-"


def render_order(lineup: Lineup, is_sample: bool, lang: Lang) -> str:
    def lines(said: Iterator[Message], indent: str = "") -> list[str]:
        return [indent + word(each, lang) for each in said]

    blocks = [[word(message("order.legend.sample"), lang)]] if is_sample else []
    blocks.append(lines(_legend(lineup)))
    tables = [[_cells(lineup, s, row, lang) for row in _shown(s)] for s in lineup.strategies]
    columns = [word(message(f"order.column.{key}"), lang) for key in ("pass", "stage", "line")]
    header = [*map(_column, lineup.arch_groups), *columns, ""]
    every = [header, *(cells for table in tables for cells in table)]
    widths = [max(width(cells[column]) for cells in every) for column in range(len(header))]
    for strategy, table in zip(lineup.strategies, tables, strict=True):
        rows = [header, *table] if table else []
        blocks.append(
            [
                word(_title(lineup, strategy), lang),
                *(_aligned(cells, widths, len(lineup.arch_groups)) for cells in rows),
                *lines(_stop(lineup, strategy), "  "),
                *_unresolved(message("order.legend.incomplete"), strategy.unresolved, "  ", lang),
            ]
        )
    blocks.append(
        list(_unresolved(message("order.legend.unresolved"), lineup.unresolved, "", lang))
    )
    if others := lineup.other_strategies:
        blocks.append([word(message("order.legend.others", names=joined(others)), lang)])
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def _legend(lineup: Lineup) -> Iterator[Message]:
    yield message("order.legend.numbers")
    for group in lineup.arch_groups:
        if group[1:]:
            yield message("order.legend.group", column=_column(group), arches=joined(group))
    if lineup.compile_stage and not lineup.stop and all(s.reached for s in lineup.strategies):
        yield message("order.legend.no_stop", stage=lineup.compile_stage)


def _column(group: tuple[str, ...]) -> str:
    return f"{group[0]}+{len(group) - 1}" if group[1:] else group[0]


def _shown(strategy: StrategyLineup) -> list[LineupRow]:
    return [row for row in strategy.rows if strategy.reached and row.dropped != "stage"]


def _title(lineup: Lineup, strategy: StrategyLineup) -> Message:
    if not strategy.reached:
        return message("order.title.unreached", name=strategy.name, stage=lineup.compile_stage)
    (first, column), *rest = (
        (sum(group[0] in row.indices for row in strategy.rows), _column(group))
        for group in lineup.arch_groups
    )
    size = message("order.title.size", n=first)
    if any(count != first for count, _ in rest):
        others = joined(message("order.title.other", n=n, column=other) for n, other in rest)
        size = message("order.title.size_on", n=first, column=column, others=others)
    return message("order.title.strategy", name=strategy.name, size=size, source=strategy.source)


def _cells(lineup: Lineup, strategy: StrategyLineup, row: LineupRow, lang: Lang) -> list[str]:
    indices = (str(row.indices.get(group[0], _ABSENT)) for group in lineup.arch_groups)
    stage = (row.stage or _ABSENT).removesuffix("_graph")
    line = _line(row.entry.source, strategy.source)
    return [*indices, row.entry.name, stage, line, word(joined(_notes(row), "clause"), lang)]


def _line(place: Place, heading: Place) -> str:
    return str(place.line) if place.file == heading.file else f"{basename(place.file)}:{place.line}"


def _notes(row: LineupRow) -> Iterator[Message]:
    if row.entry.identifier != row.entry.name:
        yield message("order.note.alias", identifier=row.entry.identifier)
    if row.dropped in ("repeated", "unregistered"):
        yield message(f"order.note.{row.dropped}")
    elif row.arches:
        yield message("order.note.arches", arches=joined(row.arches))
    if row.disabled and not row.dropped:
        yield message("order.note.disabled")
    if row.entry.condition:
        yield message("order.note.condition", condition=row.entry.condition)


def _aligned(cells: Sequence[str], widths: Sequence[int], numbers: int) -> str:
    padded = (
        padding(cell, size) + cell if column < numbers else cell + padding(cell, size)
        for column, (cell, size) in enumerate(zip(cells, widths, strict=True))
    )
    return ("  " + "  ".join(padded)).rstrip()


def _stop(lineup: Lineup, strategy: StrategyLineup) -> Iterator[Message]:
    cut = sum(row.dropped == "stage" for row in strategy.rows)
    if (stop := lineup.stop) and strategy.reached and cut:
        yield message(
            "order.stop.before" if stop.before else "order.stop.after",
            stage=stop.stage,
            identifier=stop.identifier,
            left=message("order.stop.left", n=cut),
            source=stop.source,
        )


def _unresolved(
    heading: Message, gaps: Sequence[Unresolved], indent: str, lang: Lang
) -> Iterator[str]:
    if gaps:
        yield indent + word(heading, lang)
        yield from (f"{indent}  {gap.source}: {word(gap.what, lang)}" for gap in gaps)
