"""From a log's events to pass orders and times, in memory that does not grow with the log."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from passflow import limits
from passflow.errors import PassflowError
from passflow.knowledge import runs as known
from passflow.model import Place, message
from passflow.progress import Progress
from passflow.runs.facts import Ending, PassTime
from passflow.runs.files import RunFiles
from passflow.runs.logs.scan import LogEvent, scan
from passflow.runs.recorded import Listings, RecordedOrder, merged, shape_of
from passflow.source.text import decode_line

MOST_ORDERS = 500
_MOST_AT_ONCE = 512
_ERRORS_KEPT = 3


@dataclass
class _Plan:
    strategy: str = ""
    passes: dict[str, None] = field(default_factory=dict)


@dataclass
class _OpenOrder:
    """A recorded order that later lines may extend."""

    function: bytes
    plan: _Plan
    lost_start: bool
    serial: int
    passes: dict[str, None] = field(default_factory=dict)
    skipped: dict[str, None] = field(default_factory=dict)
    errors: list[bytes] = field(default_factory=list)
    last: str = ""
    file: str = ""
    line: int = 0
    returned: bool = False
    """Whether the last pass is known to have returned."""
    failed: bool = False
    stopped_at: str = ""
    left: bool = False
    """Whether its thread went on to other work."""


class LoggedError(NamedTuple):
    """Errors that belong to no recorded order, as in a log above the INFO level."""

    failed_pass: str
    """Empty if no line names one."""
    record: Place
    errors: tuple[str, ...]


class Log:
    """Everything that the logs of a compile say."""

    def __init__(self, listings: Listings, dumped: Collection[str]) -> None:
        self.files: dict[str, None] = {}
        """Those with a pass line."""
        self.no_codegen = False
        self.function_times: dict[tuple[str, str], int] = {}
        """By pass and function, for the functions that were `dumped`."""
        self._dumped = {function.encode(): function for function in dumped}
        # Skips and failures are logged at levels that leave out every other line.
        self.skipped: dict[str, None] = {}
        self.failures: dict[str, LoggedError] = {}
        """By pass, those outside every recorded order."""
        self.unexplained: LoggedError | None = None
        """The first errors of a process that logs neither a pass nor a failed pass."""
        self.outside: LoggedError | None = None
        """The first errors that a process logs before, between or after its passes."""
        self._loose: dict[bytes, Place] = {}
        self._applied = False
        self._listings = listings
        self._names: dict[bytes, str] = {}
        self._times: dict[str, list[int]] = {}
        self._orders: dict[RecordedOrder, tuple[int, RecordedOrder]] = {}
        self._open: dict[tuple[bytes, bytes], _OpenOrder] = {}
        self._current: dict[bytes, _OpenOrder] = {}
        self._plans: dict[bytes, _Plan] = {}
        self._serial = 0
        self._begun = self._timed = False
        self._lost_start = False
        self._torn = b""
        """The function of a first line that lost its prefix, and with it its thread."""

    def orders(self) -> list[RecordedOrder]:
        return [recorded for _, recorded in sorted(self._orders.values(), key=lambda kept: kept[0])]

    def times(self) -> tuple[PassTime, ...]:
        return tuple(PassTime(name, total, runs) for name, (total, runs) in self._times.items())

    def take(self, event: LogEvent, file: str) -> None:
        pattern, groups, thread, line = event
        if line == 1 and not thread and pattern is known.APPLY:
            self._torn = groups[1]
        elif self._torn and thread and self._torn in groups:
            self._rejoin(self._torn, thread)
        if pattern is known.APPLY:
            self._apply(event, file)
        elif pattern is known.BROKEN_APPLY:
            raise PassflowError(message("runs.error.broken_line", place=Place(file, line)))
        elif pattern is known.RUNTIME:
            self._runtime(event)
        elif pattern is known.PLANNED:
            if plan := self._plans.get(thread):
                plan.passes[self._name(groups[0])] = None
        elif pattern is known.STRATEGY:
            self._plans[thread] = _Plan(self._name(groups[0]))
            if len(self._plans) > _MOST_AT_ONCE:
                del self._plans[next(iter(self._plans))]
        elif pattern is known.REGISTERED:
            self._begun, self._lost_start = True, False
        elif pattern is known.NO_CODEGEN:
            self.no_codegen = True
        elif pattern in (known.SKIPPED, known.FAILED):
            self._skip_or_fail(event, file)
        elif pattern is known.ERROR:
            self._error(event, file)
        elif recorded := self._current.get(thread):
            recorded.stopped_at, recorded.returned = self._name(groups[0]), True

    def end_process(self) -> None:
        """No later line belongs to what has been read so far."""
        for key in list(self._open):
            self._close(key)
        if self._loose:
            found = LoggedError("", next(iter(self._loose.values())), _messages(self._loose))
            if self._applied:
                self.outside = self.outside or found
            else:
                self.unexplained = self.unexplained or found
        self._plans.clear()
        self._loose.clear()
        self._begun = self._timed = self._lost_start = self._applied = False

    def _error(self, event: LogEvent, file: str) -> None:
        text, running = event.groups[0], self._current.get(event.thread)
        if re.search(known.FAILED, text) or (running and running.failed):
            return  # it only repeats that the pass failed
        if running and not running.returned:
            if len(running.errors) < _ERRORS_KEPT and text not in running.errors:
                running.errors.append(text)
        elif event.thread and len(self._loose) < _ERRORS_KEPT:
            self._loose.setdefault(text, Place(file, event.line))

    def _rejoin(self, function: bytes, thread: bytes) -> None:
        self._torn = b""
        if recorded := self._open.pop((b"", function), None):
            self._current.pop(b"", None)
            self._open[thread, function] = self._current[thread] = recorded

    def _apply(self, event: LogEvent, file: str) -> None:
        name, function = self._name(event.groups[0]), event.groups[1]
        key = (event.thread, function)
        plan = self._plans.pop(event.thread, None)
        self._lost_start |= not (self._begun or plan)
        # Where the start is lost, each thread's first function may have begun in it.
        lost_start = self._lost_start and not plan and event.thread not in self._current
        recorded = self._open.get(key)
        if recorded and (plan or self._starts_anew(recorded, name)):
            recorded.left = True
            self._close(key)
            recorded = None
        if recorded is None:
            if earlier := self._current.get(event.thread):
                earlier.left = True
            self._serial += 1
            recorded = _OpenOrder(function, plan or _Plan(), lost_start, self._serial)
            self._begun = True
            if len(self._open) >= _MOST_AT_ONCE:
                self._close(next(iter(self._open)))
        else:
            del self._open[key]  # to put it last again
        self._open[key] = self._current[event.thread] = recorded
        recorded.passes[name] = self.files[file] = None
        recorded.last, recorded.file, recorded.line = name, file, event.line
        recorded.returned = recorded.left = False
        recorded.errors.clear()
        self._applied = True

    def _starts_anew(self, recorded: _OpenOrder, name: str) -> bool:
        """Whether `name` begins another strategy on the same function. None repeats a pass."""
        if recorded.failed or recorded.stopped_at or name in recorded.passes:
            return True
        if name in recorded.plan.passes:
            return False
        before, now = self._listings.get(recorded.last), self._listings.get(name)
        return bool(before and now and before.isdisjoint(now))

    def _runtime(self, event: LogEvent) -> None:
        identifier, function, microseconds = event.groups
        name = self._name(identifier)
        self._timed = True
        recorded = self._open.get((event.thread, function)) or self._current.get(event.thread)
        if recorded and recorded.last == name:
            recorded.returned, recorded.failed = True, False
        if microseconds:
            time = self._times.setdefault(name, [0, 0])
            time[0] += int(microseconds)
            time[1] += 1
            if function in self._dumped:
                self.function_times[name, self._dumped[function]] = int(microseconds)

    def _skip_or_fail(self, event: LogEvent, file: str) -> None:
        name = self._name(event.groups[0])
        recorded = self._current.get(event.thread)
        if recorded is None or recorded.last != name:
            # These lines name no function, and some logs name no thread.
            waiting = (t for (thread, _), t in self._open.items() if thread == event.thread)
            recorded = next((t for t in waiting if t.last == name and not t.returned), None)
        if event.pattern is known.SKIPPED:
            self.skipped[name] = None
            if recorded:
                recorded.skipped[name], recorded.returned = None, True
        elif recorded:
            recorded.failed = True
        else:
            found = LoggedError(name, Place(file, event.line), _messages(self._loose))
            self.failures.setdefault(name, found)
            self._loose.clear()

    def _crashed(self, recorded: _OpenOrder) -> bool:
        ends_in_errors = bool(recorded.errors) and not recorded.left
        return (self._timed or ends_in_errors) and not recorded.returned

    def _ending(self, recorded: _OpenOrder) -> Ending:
        if recorded.failed:
            return "failed"
        if recorded.stopped_at:
            return "stopped"
        if self._crashed(recorded):
            return "crashed"
        planned = recorded.plan.passes
        finished = recorded.last == next(reversed(planned)) if planned else recorded.left
        return "complete" if finished else "cut"

    def _close(self, key: tuple[bytes, bytes]) -> None:
        done = self._open.pop(key)
        if self._current.get(key[0]) is done:
            del self._current[key[0]]
        ending, function = self._ending(done), decode_line(done.function)
        recorded = RecordedOrder(
            tuple(done.passes),
            ending,
            (function,),
            Place(done.file, done.line),
            skipped=tuple(done.skipped),
            strategy=done.plan.strategy,
            planned=tuple(done.plan.passes),
            stopped_at=done.stopped_at,
            errors=_messages(done.errors) if ending in ("failed", "crashed") else (),
            lost_start=done.lost_start,
        )
        serial, shape = done.serial, shape_of(recorded)
        if kept := self._orders.get(shape):
            (serial, first), (_, second) = sorted((kept, (serial, recorded)), key=lambda t: t[0])
            recorded = merged(first, second)
        elif len(self._orders) >= MOST_ORDERS:
            raise PassflowError(message("runs.error.many_orders", path=done.file, n=MOST_ORDERS))
        self._orders[shape] = (serial, recorded)

    def _name(self, identifier: bytes) -> str:
        name = self._names.get(identifier)
        if name is None:
            if len(self._names) >= limits.PASSES:
                raise PassflowError(message("runs.error.many_passes", n=limits.PASSES))
            name = self._names[identifier] = identifier.decode()
        return name


def _messages(errors: Iterable[bytes]) -> tuple[str, ...]:
    return tuple(known.ERROR_PREFIX.sub(r"\1 ", decode_line(line)).strip() for line in errors)


def read_logs(
    files: RunFiles, listings: Listings, progress: Progress, dumped: Collection[str] = ()
) -> Log:
    log = Log(listings, dumped)
    total = sum(path.stat().st_size for process in files.logs for path in process)
    done = 0

    def advance(size: int) -> None:
        nonlocal done
        done += size
        # A pipe or an archive holds more than its size.
        progress(message("runs.progress.log"), done, max(total, done))

    for process in files.logs:
        for path in process:
            name = files.name(path)
            for event in scan(path, advance):
                log.take(event, name)
        log.end_process()
    return log
