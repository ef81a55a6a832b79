"""A real compile, as text for a terminal."""

from collections.abc import Iterable, Iterator, Sequence
from shlex import join

from msgspec import structs

from passflow.model import Lang, Place, message
from passflow.model.condition import Condition
from passflow.render.conditions import condition
from passflow.render.formatter import Formatter
from passflow.render.runs.phrases import change_lines, counted, in_a_row, node_name, say
from passflow.render.terminal import indented, padding, wrap
from passflow.report.real_run import first_problems, telling_orders, unpredicted, worth_tracing
from passflow.runs.facts import DumpChange, Failure, Order, RealRun
from passflow.wording import word

_BAR_CELLS = 40
_EIGHTHS = " ▏▎▍▌▋▊▉"
_MOST_FUNCTIONS = 3
_LABEL_COLUMNS = 14
_TERMS_SHOWN = 2
_CONTEXT = 2
_ABOUT_TIMES = message("runs.note.times_with_dumps")

BAR_CHARACTERS = _EIGHTHS + "█"


def run_text(run: RealRun, tree: str, lang: Lang, offer: Sequence[str], blocks: bool = True) -> str:
    """`offer` is the run's path and the options that name the tree, for commands to try next.

    Without `blocks`, the bars are drawn in ASCII.
    """
    return _sections(
        _head(run, tree, lang),
        *(_failure(failure, lang, offer, bool(run.dumps)) for failure in run.failures),
        _orders(run.orders, lang),
        # Before the long lists, since they qualify the verdict.
        *_caveats(run, lang),
        _times(run, lang, blocks),
        _changes(run, lang),
        _unpredicted(run, lang),
    )


def failure_text(run: RealRun, tree: str, lang: Lang, offer: Sequence[str]) -> str:
    """Only what bears on a failure, which comes last."""
    run = structs.replace(run, notes=tuple(n for n in run.notes if n != _ABOUT_TIMES))
    return _sections(
        _head(run, tree, lang),
        () if run.agrees else _orders(run.orders, lang),
        *_caveats(run, lang),
        [say("run.everything", lang), f"  {join(['passflow', 'verify', '--run', *offer])}"],
        *(_failure(failure, lang, offer, bool(run.dumps)) for failure in run.failures),
    )


def _sections(*sections: Iterable[str]) -> str:
    return "\n\n".join(filter(None, map("\n".join, sections)))


def _caveats(run: RealRun, lang: Lang) -> Iterator[list[str]]:
    yield _titled(say("run.notes", lang), [word(note, lang) for note in run.notes])
    unreadable = counted(first_problems(run.unreadable), lambda text: word(text, lang), lang)
    yield _titled(say("run.unreadable", lang), unreadable)


def _head(run: RealRun, tree: str, lang: Lang) -> Iterator[str]:
    counts = {"run.logs": len(run.logs), "run.dumps": run.dumps}
    read = in_a_row((say(key, lang, n=n) for key, n in counts.items() if n), lang)
    rows = {
        "run.tree": tree,
        "run.read": read or say("run.names_only", lang),
        "run.arch": in_a_row(run.arches, lang, "or"),
        "run.stage": run.stage,
        "run.skipped": in_a_row(run.skipped, lang) or say("run.none", lang),
    }
    yield from (word(run.summary, lang), "")
    for key, value in rows.items():
        if value:
            label = say(key, lang)
            yield f"  {label}{padding(label, _LABEL_COLUMNS)}{value}"


def _failure(failure: Failure, lang: Lang, offer: Sequence[str], dumped: bool) -> Iterator[str]:
    yield word(failure.text, lang)
    yield f"  {say('run.at', lang, place=_record(failure.record))}"
    yield from (f"  | {error}" for error in failure.errors)
    if refusal := failure.refusal:
        yield f"  {say('run.refusal', lang, function=refusal.function, place=refusal.source)}"
        violated = Condition(terms=refusal.when.terms[-_TERMS_SHOWN:])
        if when := condition(violated, Formatter(lang, plain=True)):
            yield f"      {say('trace.when', lang, condition=when)}"
    for cause in failure.causes:
        evidence = say(f"evidence.{cause.evidence}", lang)
        yield f"  {say('join.label', lang, label=evidence, text=word(cause.text, lang))}"
        yield from (f"      {place}" for place in cause.places)
    if failure.function and not failure.causes:
        yield f"  {say('run.unexplained', lang)}"
    for named in worth_tracing(failure):
        key = "run.follow" if named.written is None else "run.follow_alias"
        yield f"  {say(key, lang, node=node_name(named, lang), written=named.written)}"
        wanted = [f"{named.kind}:{named.id}", "--function", failure.function]
        yield f"      {join(['passflow', 'trace', offer[0], *wanted, *offer[1:]])}"
    if failure.errors and not (dumped or failure.ids):
        yield f"  {say('run.record_it', lang)}"


def _orders(orders: Sequence[Order], lang: Lang) -> Iterator[str]:
    yield say("order.title", lang)
    shown = telling_orders(orders)
    yield from (f"  {line}" for order in shown.items for line in _order(order, lang))
    if shown.more:
        yield f"  {say('join.rest', lang, n=shown.more)}"


def _order(order: Order, lang: Lang) -> Iterator[str]:
    yield say(
        "order.line",
        lang,
        strategy=order.strategy,
        verdict=say("order.differs" if order.difference else "order.agrees", lang),
        ending=say(f"order.{order.ending}", lang),
        ran=len(order.passes),
        expected=len(order.expected),
    )
    functions = order.functions[:_MOST_FUNCTIONS]
    more = say("order.in_all", lang, n=order.count) if order.count > len(functions) else ""
    yield f"  {say('order.on', lang, functions=in_a_row(functions, lang))}{more}"
    if difference := order.difference:
        yield f"  {word(difference.text, lang)}"
        yield f"    {difference.source}"
        yield f"    {say('order.tree', lang)}{_around(order.expected, difference.expected, lang)}"
        yield f"    {say('order.run', lang)}{_around(order.passes, difference.found, lang)}"


def _around(names: Sequence[str], name: str | None, lang: Lang) -> str:
    at = names.index(name) if name in names else len(names)
    start, end = max(0, at - _CONTEXT), at + _CONTEXT + 1
    shown = [*names[start:at], f"[{name or say('order.end', lang)}]", *names[at + 1 : end]]
    return " ".join(["..."] * (start > 0) + shown + ["..."] * (end < len(names)))


def _times(run: RealRun, lang: Lang, blocks: bool) -> Iterator[str]:
    if not run.times:
        return
    total = sum(time.microseconds for time in run.times)
    longest = max(time.microseconds for time in run.times) or 1
    width = max(len(time.name) for time in run.times)
    yield say("run.times", lang, ms=total / 1000)
    for time in run.times:
        eighths = time.microseconds * _BAR_CELLS * 8 // longest
        bar = "█" * (eighths // 8) + _EIGHTHS[eighths % 8] if blocks else "#" * (eighths // 8)
        amount = f"{time.microseconds / 1000:>10,.2f} ms {time.microseconds / (total or 1):>4.0%}"
        shown = say("run.skipped", lang) if time.name in run.skipped else bar
        yield f"  {time.name:<{width}} {amount} {shown}".rstrip()


def _changes(run: RealRun, lang: Lang) -> Iterator[str]:
    if not run.changes:
        return
    judged = run.prediction is not None
    yield say("change.title", lang) + say("change.legend", lang) * judged
    for name, changes in run.changes.items():
        if changes:
            yield f"  {name}"
        yield from change_lines(changes, lang, "    ", marked=judged)
    idle = (name for name, changes in run.changes.items() if not changes)
    yield from wrap(in_a_row(idle, lang), f"  {say('change.idle', lang)}")


def _unpredicted(run: RealRun, lang: Lang) -> Iterator[str]:
    if run.prediction is None:
        return
    yield word(run.prediction, lang)

    def line(missed: tuple[str, DumpChange]) -> str:
        name, change = missed
        kind = say(f"change.{change.kind}", lang)
        return say("change.missed", lang, name=name, subject=change.subject, kind=kind)

    yield from indented(counted(unpredicted(run), line, lang))


def _titled(title: str, lines: list[str]) -> list[str]:
    return [title, *(f"  {line}" for line in lines)] if lines else []


def _record(place: Place) -> str:
    return str(place) if place.line else place.file
