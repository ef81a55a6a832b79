"""The effective order as plain text."""

from collections.abc import Iterator, Sequence
from posixpath import basename

from passflow.graph.lineup import Lineup, Row, StrategyLineup
from passflow.model import Place, Unresolved
from passflow.render.wording import word

_ABSENT = "-"


def render_order(lineup: Lineup, is_sample: bool) -> str:
    blocks = [["This is passflow's bundled sample, not a PyPTO checkout."]] if is_sample else []
    blocks.append(list(_legend(lineup)))
    tables = [[_cells(lineup, s, row) for row in _shown(s)] for s in lineup.strategies]
    header = [*(_column(group) for group in lineup.arch_groups), "pass", "stage", "line", ""]
    every = [header, *(cells for table in tables for cells in table)]
    widths = [max(len(cells[column]) for cells in every) for column in range(len(header))]
    for strategy, table in zip(lineup.strategies, tables, strict=True):
        rows = [header, *table] if table else []
        blocks.append(
            [
                _title(lineup, strategy),
                *(_aligned(cells, widths, len(lineup.arch_groups)) for cells in rows),
                *_stop(lineup, strategy),
                *_unresolved("  This list may be incomplete. Unresolved:", strategy.unresolved),
            ]
        )
    blocks.append(list(_unresolved("Unresolved:", lineup.unresolved)))
    if lineup.other_strategies:
        blocks.append([f"Also registered (see --strategy): {', '.join(lineup.other_strategies)}"])
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def _legend(lineup: Lineup) -> Iterator[str]:
    yield "The numbers are the NN of the dump folders Pass_NN_<pass>; each strategy counts from 0."
    for group in lineup.arch_groups:
        if group[1:]:
            yield f"{_column(group)} stands for {', '.join(group)}, which run the same passes."
    if lineup.compile_stage and not lineup.stop and all(s.reached for s in lineup.strategies):
        yield f"compile_stage {lineup.compile_stage} stops none of these passes."


def _column(group: tuple[str, ...]) -> str:
    return f"{group[0]}+{len(group) - 1}" if group[1:] else group[0]


def _shown(strategy: StrategyLineup) -> list[Row]:
    return [row for row in strategy.rows if strategy.reached and row.dropped != "stage"]


def _title(lineup: Lineup, strategy: StrategyLineup) -> str:
    if not strategy.reached:
        return f"{strategy.name}: not reached with compile_stage {lineup.compile_stage}"
    counts = [
        (sum(group[0] in row.indices for row in strategy.rows), _column(group))
        for group in lineup.arch_groups
    ]
    (first, column), *rest = counts
    summary = f"{first} pass{'' if first == 1 else 'es'}"
    if any(count != first for count, _ in rest):
        summary += f" on {column}" + "".join(f", {count} on {other}" for count, other in rest)
    return f"{strategy.name}: {summary} ({strategy.source})"


def _cells(lineup: Lineup, strategy: StrategyLineup, row: Row) -> list[str]:
    indices = (str(row.indices.get(group[0], _ABSENT)) for group in lineup.arch_groups)
    stage = (row.stage or _ABSENT).removesuffix("_graph")
    line = _line(row.entry.source, strategy.source)
    return [*indices, row.entry.name, stage, line, "; ".join(_notes(row))]


def _line(place: Place, heading: Place) -> str:
    return str(place.line) if place.file == heading.file else f"{basename(place.file)}:{place.line}"


def _notes(row: Row) -> Iterator[str]:
    if row.entry.identifier != row.entry.name:
        yield f"as {row.entry.identifier}"
    if row.dropped == "repeated":
        yield "dropped: its identifier is already in the list"
    elif row.dropped == "unregistered":
        yield "dropped: not registered"
    elif row.arches:
        yield f"only on {', '.join(row.arches)}"
    if row.disabled and not row.dropped:
        yield "disabled: keeps its number, does nothing"
    if row.entry.condition:
        yield f"only if {row.entry.condition} (numbered as if so)"


def _aligned(cells: Sequence[str], widths: Sequence[int], numbers: int) -> str:
    padded = (
        cell.rjust(width) if column < numbers else cell.ljust(width)
        for column, (cell, width) in enumerate(zip(cells, widths, strict=True))
    )
    return ("  " + "  ".join(padded)).rstrip()


def _stop(lineup: Lineup, strategy: StrategyLineup) -> Iterator[str]:
    cut = sum(row.dropped == "stage" for row in strategy.rows)
    if lineup.stop and strategy.reached and cut:
        stop = lineup.stop
        where = f"{'before' if stop.before else 'after'} {stop.identifier}"
        left = f"{cut} {'entry is' if cut == 1 else 'entries are'} not reached"
        yield f"  compile_stage {stop.stage} stops {where}; {left} ({stop.source})"


def _unresolved(heading: str, items: Sequence[Unresolved]) -> Iterator[str]:
    if items:
        yield heading
        indent = " " * (len(heading) - len(heading.lstrip()) + 2)
        yield from (f"{indent}{item.source}: {word(item.what, 'en')}" for item in items)
