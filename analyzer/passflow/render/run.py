"""A real compile, as text for a terminal."""

import textwrap
from collections.abc import Iterator, Sequence

from passflow.model import Place
from passflow.runs import Change, Failure, Order, PassTime, Run

_WIDTH = 100
_BAR_CELLS = 40
_EIGHTHS = " ▏▎▍▌▋▊▉"
_MOST_LISTED = 10
_MOST_UNPREDICTED = 25
_CONTEXT = 2
_ENDINGS = {
    "complete": "ran to the end",
    "stopped": "stopped early",
    "failed": "failed",
    "crashed": "broke off",
    "cut": "the record ends here",
}

BAR_CHARACTERS = _EIGHTHS + "█"


def run_text(run: Run, tree: str, blocks: bool = True) -> str:
    """Without `blocks`, the bars are drawn in ASCII."""
    sections = [
        _head(run, tree),
        *map(_failure, run.failures),
        _orders(run.orders),
        _times(run.times, run.skipped, blocks),
        _changes(run),
        _unpredicted(run),
        _titled("Dumps skipped", _cut([text.en for text in run.unreadable], _MOST_LISTED)),
        _titled("Notes", [note.en for note in run.notes]),
    ]
    return "\n\n".join(filter(None, ("\n".join(section) for section in sections)))


def _head(run: Run, tree: str) -> Iterator[str]:
    read = [_count(len(run.logs), "log")] if run.logs else []
    if run.dumps:
        read.append(f"{_count(run.dumps, 'pair')} of dumps")
    yield run.summary.en
    yield ""
    yield f"  tree          {tree}"
    yield f"  read          {', '.join(read) or 'the names of the dumps'}"
    if run.arches:
        yield f"  architecture  {' or '.join(run.arches)}"
    if run.stage is not None:
        yield f"  stage         {run.stage}"
    yield f"  skipped       {', '.join(run.skipped) or 'none'}"


def _failure(failure: Failure) -> Iterator[str]:
    yield failure.text.en
    yield f"  at {_record(failure.record)}"
    yield from (f"  | {error}" for error in failure.errors)
    for cause in failure.causes:
        yield f"  {cause.evidence}: {cause.text.en}"
        yield from (f"      {place}" for place in cause.places)
    if not failure.causes:
        yield "  No known dependency was missing, so the order does not explain it."


def _orders(orders: Sequence[Order]) -> Iterator[str]:
    yield "Order"
    # What differs or failed must survive the cut.
    shown = sorted(orders, key=lambda o: not o.difference and o.ending == "complete")
    for order in sorted(shown[:_MOST_LISTED], key=orders.index):
        verdict = "differs" if order.difference else "agrees"
        ran = f"{len(order.passes)} ran, the tree has {len(order.expected)}"
        yield f"  {order.strategy}: {verdict}; {_ENDINGS[order.ending]} ({ran})"
        functions = order.functions[:3]
        more = f" ({order.count:,} in all)" if order.count > len(functions) else ""
        yield f"    on {', '.join(functions)}{more}"
        if difference := order.difference:
            yield f"    {difference.text.en}"
            yield f"      {difference.source}"
            yield f"      tree: {_around(order.expected, difference.expected)}"
            yield f"      run:  {_around(order.passes, difference.found)}"
    if len(orders) > _MOST_LISTED:
        yield f"  {_left_out(len(orders) - _MOST_LISTED)}"


def _around(names: Sequence[str], name: str | None) -> str:
    at = names.index(name) if name in names else len(names)
    start, end = max(0, at - _CONTEXT), at + _CONTEXT + 1
    shown = [*names[start:at], f"[{name or 'end'}]", *names[at + 1 : end]]
    return " ".join(["..."] * (start > 0) + shown + ["..."] * (end < len(names)))


def _times(times: Sequence[PassTime], skipped: Sequence[str], blocks: bool) -> Iterator[str]:
    if not times:
        return
    total = sum(time.microseconds for time in times)
    longest = max(time.microseconds for time in times) or 1
    width = max(len(time.name) for time in times)
    yield f"Time ({total / 1000:,.1f} ms over all functions)"
    for time in times:
        eighths = time.microseconds * _BAR_CELLS * 8 // longest
        bar = "█" * (eighths // 8) + _EIGHTHS[eighths % 8] if blocks else "#" * (eighths // 8)
        amount = f"{time.microseconds / 1000:>10,.2f} ms {time.microseconds / (total or 1):>4.0%}"
        shown = "skipped" if time.name in skipped else bar
        yield f"  {time.name:<{width}} {amount} {shown}".rstrip()


def _changes(run: Run) -> Iterator[str]:
    if not run.changes:
        return
    yield "Changes in the dumps" + (" (? marks one that was not predicted)" * bool(run.prediction))
    for name, changes in run.changes.items():
        if changes:
            yield f"  {name}"
        for kind in dict.fromkeys(change.kind for change in changes):
            items = [_change(c, bool(run.prediction)) for c in changes if c.kind == kind]
            yield from _wrapped(f"    {kind.replace('-', ' '):<10} ", items)
    if idle := [name for name, changes in run.changes.items() if not changes]:
        yield from _wrapped("  no change: ", idle)


def _change(change: Change, judged: bool) -> str:
    count = f"({change.count})" if change.kind in ("added", "removed") else ""
    return f"{change.subject}{count}{'?' * (judged and change.match == 'none')}"


def _unpredicted(run: Run) -> Iterator[str]:
    if run.prediction is None:
        return
    yield run.prediction.en
    missed = [
        f"not predicted: {name}: {change.subject} {change.kind.replace('-', ' ')}"
        for name, changes in run.changes.items()
        for change in changes
        if change.match == "none"
    ]
    yield from (f"  {line}" for line in _cut(missed, _MOST_UNPREDICTED))


def _titled(title: str, lines: list[str]) -> list[str]:
    return [title, *(f"  {line}" for line in lines)] if lines else []


def _cut(lines: list[str], most: int) -> list[str]:
    return lines if len(lines) <= most else [*lines[:most], _left_out(len(lines) - most)]


def _left_out(count: int) -> str:
    return f"and {count} more; --format json shows all"


def _wrapped(label: str, items: list[str]) -> list[str]:
    return textwrap.wrap(
        ", ".join(items),
        _WIDTH,
        initial_indent=label,
        subsequent_indent=" " * len(label),
        break_long_words=False,
    )


def _record(place: Place) -> str:
    return str(place) if place.line else place.file


def _count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
