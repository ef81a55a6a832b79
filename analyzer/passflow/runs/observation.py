"""From a log or dump folder to everything that passflow says of that compile."""

from pathlib import Path

from msgspec import structs

from passflow.errors import PassflowError
from passflow.graph.order import chosen_arches, strategy_order
from passflow.knowledge import layout
from passflow.knowledge import runs as known
from passflow.model import Message, Model, joined, listed, message
from passflow.progress import Progress, silent
from passflow.runs.causes import causes
from passflow.runs.changes import compare_dumps
from passflow.runs.dumps.names import dumped_orders
from passflow.runs.error_lines import named_ids, refusal_behind
from passflow.runs.facts import DumpChange, Failure, Order, RealRun
from passflow.runs.logs.reader import Log, LoggedError
from passflow.runs.orders import match_order
from passflow.runs.reading import OpenRun, dump_pairs, open_run
from passflow.runs.recorded import FUNCTIONS_NAMED, RecordedOrder

_MOST_EXPLAINED = 10
_MOST_ARCHIVES = 3
_BROKEN = ("failed", "crashed")


def observe(
    model: Model, path: Path, arch: str | None = None, progress: Progress = silent
) -> RealRun:
    """Read a PyPTO log, a dump folder, or a folder that holds both, against `model`."""
    chosen_arches(model, arch)  # refuse a wrong name before the long read
    run = open_run(model, path, progress)
    if not (run.log.orders() or run.sequences):
        raise _no_pass_lines(path, run.log)
    return _observed(model, run, arch, progress, compare=True)


def observe_recording(
    model: Model, folder: Path, arch: str | None, progress: Progress, compare: bool = True
) -> RealRun | None:
    """None if the command ran no pass. Without `compare`, no pair of dumps is compared."""
    if not any(folder.rglob("*.log")) and not any(folder.rglob("Pass_*")):
        return None
    run = open_run(model, folder, progress)
    has_passes = run.log.orders() or run.sequences
    return _observed(model, run, arch, progress, compare) if has_passes else None


def _observed(
    model: Model, run: OpenRun, arch: str | None, progress: Progress, compare: bool
) -> RealRun:
    files, log, sequences = run
    logged, dumped = log.orders(), dumped_orders(files, sequences)
    notes: list[Message] = []
    orders = [match_order(model, recorded, arch) for recorded in logged]
    from_dumps = [match_order(model, _with_log(recorded, log), arch) for recorded in dumped]
    if not orders:
        orders = from_dumps
    elif _first_differing(orders) is None and (stray := _first_differing(from_dumps)):
        orders.append(stray)
        notes.append(message("runs.note.dumps_differ"))
    if logged and not any(order.ending in _BROKEN for order in orders):
        # A crash can cost a log its last lines, and a log without times cannot show one.
        orders += [order for order in from_dumps if order.ending in _BROKEN]
    orders = _arranged(model, orders)

    arches = [a for a in chosen_arches(model, arch) if all(a in o.arches for o in orders)]
    wanted = [dumps for sequence in sequences for dumps in sequence if compare]
    pairs = dump_pairs(files, wanted, progress)
    compared = compare_dumps(model, pairs, arches[-1] if arches else None)
    cut = any(order.ending == "cut" for order in orders)
    if not arches:
        notes.append(message("runs.note.several_arches"))
    if logged and cut and not log.times():
        notes.append(message("runs.note.no_times"))
    if log.times() and sequences:
        notes.append(message("runs.note.times_with_dumps"))

    failures = _failures(model, orders, run)
    if not failures and (loose := log.unexplained or log.outside):
        notes.append(message("runs.note.errors", place=loose.record, error=loose.errors[0]))
    differing, stage = _first_differing(orders), _stage(orders, log)
    summary = _summary(orders, failures, stage, log)
    if files.archives:
        names = listed(map(files.name, files.archives), _MOST_ARCHIVES)
        summary = joined((summary, message("runs.summary.archives", names=names)), "sentence")
    changes = [change for found in compared.changes.values() for change in found]
    return RealRun(
        agrees=differing is None,
        complete=not (cut or (log.unexplained and not failures)),
        failed_in=failures[0].name if failures else None,
        skipped=tuple(dict.fromkeys((*(n for o in orders for n in o.skipped), *log.skipped))),
        summary=summary,
        arches=tuple(arches),
        stage=stage,
        logs=tuple(log.files),
        dumps=compared.pairs,
        orders=tuple(orders),
        failures=tuple(failures),
        times=log.times(),
        changes=compared.changes,
        prediction=None if model.declared_only else _prediction(changes),
        unreadable=tuple(compared.unreadable),
        notes=tuple(dict.fromkeys((*(n for order in orders for n in order.notes), *notes))),
    )


def _no_pass_lines(path: Path, log: Log) -> PassflowError:
    said = [message("runs.error.no_pass_lines", path=str(path))]
    if first := next(iter(log.failures.values()), None):
        said.append(message("runs.error.only_failure", name=first.failed_pass, place=first.record))
    said.append(message("runs.error.raise_level", level=known.LOG_LEVEL))
    return PassflowError(joined(said, "sentence"))


def _with_log(recorded: RecordedOrder, log: Log) -> RecordedOrder:
    """A log above the INFO level has no order, but says what was skipped and what failed."""
    skipped = tuple(name for name in log.skipped if name not in recorded.passes)
    if len(recorded.indices) <= recorded.indices[-1]:
        recorded = structs.replace(recorded, skipped=skipped)
    if recorded.ending == "crashed" and (logged := log.failures.get(recorded.passes[-1])):
        return structs.replace(
            recorded, ending="failed", source=logged.record, errors=logged.errors
        )
    return recorded


def _first_differing(orders: list[Order]) -> Order | None:
    return next((order for order in orders if order.difference), None)


def _arranged(model: Model, orders: list[Order]) -> list[Order]:
    """In the order of strategies, joining those that differ only in how they were recorded."""
    rank = {name: i for i, name in enumerate(strategy_order(model))}
    joined: dict[tuple[object, ...], Order] = {}
    for order in sorted(orders, key=lambda order: rank.get(order.strategy, len(rank))):
        key = (order.strategy, order.passes, order.skipped, order.ending, order.difference)
        if first := joined.get(key):
            functions = tuple(dict.fromkeys(first.functions + order.functions))[:FUNCTIONS_NAMED]
            order = structs.replace(first, functions=functions, count=first.count + order.count)
        joined[key] = order
    return list(joined.values())


def _stage(orders: list[Order], log: Log) -> int | None:
    for order in orders:
        if order.stage is not None:
            return order.stage
    finished = all(order.ending == "complete" for order in orders)
    went_on = any(order.strategy in layout.STRATEGIES_AFTER for order in orders)
    return layout.LAST_STAGE_BEFORE_EXECUTE if log.no_codegen and finished and not went_on else None


def _failures(model: Model, orders: list[Order], run: OpenRun) -> list[Failure]:
    # A failure that is logged as one comes before a pass that merely never returned.
    broken = [order for ending in _BROKEN for order in orders if order.ending == ending]
    found = [_failure(model, order, run) for order in broken[:_MOST_EXPLAINED]]
    known_passes = {order.passes[-1] for order in broken}
    alone = [logged for name, logged in run.log.failures.items() if name not in known_passes]
    return [*found, *(_failure_without_order(model, each) for each in alone)][:_MOST_EXPLAINED]


def _failure(model: Model, order: Order, run: OpenRun) -> Failure:
    name, function = order.passes[-1], order.functions[0]
    how = "failed" if order.ending == "failed" else "no_return" if order.record.line else "no_dump"
    text = message(f"runs.failure.{how}", name=name, function=function)
    refusal = refusal_behind(model, name, order.errors)
    ids = named_ids(run, name, function, order.errors)
    return Failure(
        name,
        function,
        text,
        order.record,
        order.errors,
        causes(model, order, refusal, ids),
        refusal,
        ids,
    )


def _failure_without_order(model: Model, logged: LoggedError) -> Failure:
    text = message("runs.failure.errors_only", name=logged.failed_pass, level=known.LOG_LEVEL)
    refusal = refusal_behind(model, logged.failed_pass, logged.errors)
    return Failure(logged.failed_pass, "", text, logged.record, logged.errors, (), refusal)


def _summary(orders: list[Order], failures: list[Failure], stage: int | None, log: Log) -> Message:
    """What went wrong comes first, and "agrees" never stands alone over a doubt."""
    differing = _first_differing(orders)
    said = []
    if failures:
        name = failures[0].name
        crashed = all(o.ending != "failed" for o in orders) and failures[0].function
        said.append(
            message("runs.summary.crashed" if crashed else "runs.summary.failed", name=name)
        )
    elif any(order.ending == "cut" for order in orders):
        said.append(message("runs.summary.cut"))
    elif log.unexplained:
        said.append(message("runs.summary.errors", file=log.unexplained.record.file))
    if differing:
        return joined(
            [*said, message("runs.summary.differs", strategy=differing.strategy)], "sentence"
        )
    if said:
        return joined([*said, message("runs.summary.same_so_far")], "sentence")
    stopped = [] if stage is None else [message("runs.summary.stopped", stage=stage)]
    verdict = message("runs.summary.other_errors" if log.outside else "runs.summary.agrees")
    return joined([verdict, *stopped], "sentence")


def _prediction(changes: list[DumpChange]) -> Message | None:
    matches = [change.match for change in changes]
    if not matches:
        return None
    total, exact, general = len(matches), matches.count("exact"), matches.count("general")
    return message(
        "runs.change.prediction",
        predicted=exact + general,
        total=total,
        share=(exact + general) * 100 // total,
        exact=exact,
        general=general,
    )
