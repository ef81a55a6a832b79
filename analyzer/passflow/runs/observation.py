"""From a log or dump folder to everything that passflow says of that compile."""

from pathlib import Path

from msgspec import structs

from passflow.errors import PassflowError
from passflow.graph.order import chosen_arches, strategy_order
from passflow.knowledge import layout
from passflow.knowledge import runs as known
from passflow.model import Model, Text
from passflow.progress import Progress, silent
from passflow.runs import wording
from passflow.runs.causes import causes
from passflow.runs.changes import compare_dumps
from passflow.runs.dumps import dump_traces, find_steps
from passflow.runs.facts import Failure, Order, Run
from passflow.runs.files import find_files
from passflow.runs.log import Log, read_logs
from passflow.runs.orders import homes_of, judge
from passflow.runs.trace import FUNCTIONS_NAMED, Trace

_MOST_EXPLAINED = 10
_BROKEN = ("failed", "crashed")


def observe(model: Model, path: Path, arch: str | None = None, progress: Progress = silent) -> Run:
    """Read a PyPTO log, a dump folder, or a folder that holds both, against `model`."""
    chosen_arches(model, arch)  # refuse a wrong name before the long read
    files, homes = find_files(path), homes_of(model)
    log = read_logs(files, homes, progress)
    steps = find_steps(files, homes)
    logged, dumped = log.traces(), dump_traces(files, steps, homes)
    if not (logged or dumped):
        raise _no_pass_lines(path, log)

    notes: list[Text] = []
    orders = [judge(model, trace, arch) for trace in logged]
    from_dumps = [judge(model, _with_log(trace, log), arch) for trace in dumped]
    if not orders:
        orders = from_dumps
    elif _first_differing(orders) is None and (stray := _first_differing(from_dumps)):
        orders.append(stray)
        notes.append(wording.DUMPS_DIFFER)
    if logged and not any(order.ending in _BROKEN for order in orders):
        # A crash can cost a log its last lines, and a log without times cannot show one.
        orders += [order for order in from_dumps if order.ending in _BROKEN]
    orders = _arranged(model, orders)

    position = {name: i for i, name in enumerate(n for order in orders for n in order.passes)}
    steps.sort(key=lambda step: (position.get(step.name, len(position)), step.index))
    compared = compare_dumps(model, files, steps, progress)
    arches = [a for a in chosen_arches(model, arch) if all(a in o.arches for o in orders)]
    cut = any(order.ending == "cut" for order in orders)
    if not arches:
        notes.append(wording.SEVERAL_ARCHES)
    if logged and cut and not log.times():
        notes.append(wording.NO_TIMES)
    if log.times() and steps:
        notes.append(wording.TIMES_WITH_DUMPS)

    # A failure that is logged as one comes before a pass that merely never returned.
    failed = [o for ending in _BROKEN for o in orders if o.ending == ending]
    differing, stage = _first_differing(orders), _stage(orders, log)
    changes = [change for found in compared.changes.values() for change in found]
    return Run(
        agrees=differing is None,
        failed_in=failed[0].passes[-1] if failed else None,
        skipped=tuple(dict.fromkeys((*(n for o in orders for n in o.skipped), *log.skipped))),
        summary=wording.summary(differing, failed[0] if failed else None, stage, cut),
        arches=tuple(arches),
        stage=stage,
        logs=tuple(log.files),
        dumps=compared.pairs,
        orders=tuple(orders),
        failures=tuple(_failure(model, order) for order in failed[:_MOST_EXPLAINED]),
        times=log.times(),
        changes=compared.changes,
        prediction=None if model.declared_only else wording.prediction(changes),
        unreadable=tuple(compared.unreadable),
        notes=tuple(dict.fromkeys((*(n for order in orders for n in order.notes), *notes))),
    )


def _no_pass_lines(path: Path, log: Log) -> PassflowError:
    message = f"found no pass lines ('Apply pass <...> on function') in {path}."
    if log.failed:
        message += f" It only says that {log.failed[0]} failed ({log.failed[1]})."
    return PassflowError(f"{message} Compile again with {known.LOG_LEVEL}.")


def _with_log(trace: Trace, log: Log) -> Trace:
    """A log above the INFO level has no order, but says what was skipped and what failed."""
    skipped = tuple(name for name in log.skipped if name not in trace.passes)
    if len(trace.indices) <= trace.indices[-1]:
        trace = structs.replace(trace, skipped=skipped)
    if log.failed and log.failed[0] == trace.passes[-1] and trace.ending == "crashed":
        trace = structs.replace(trace, ending="failed", source=log.failed[1])
    return trace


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


def _failure(model: Model, order: Order) -> Failure:
    return Failure(
        order.passes[-1],
        order.functions[0],
        wording.failure(order),
        order.record,
        order.errors,
        causes(model, order),
    )
