"""From a log's events to traces and times, in memory that does not grow with the log."""

import re
from dataclasses import dataclass, field

from passflow import limits
from passflow.errors import PassflowError
from passflow.knowledge import runs as known
from passflow.model import Place
from passflow.progress import Progress
from passflow.runs.facts import Ending, PassTime
from passflow.runs.files import RunFiles
from passflow.runs.scan import Event, scan
from passflow.runs.trace import Homes, Trace, merged, shape_of
from passflow.source.text import decode_line

MOST_ORDERS = 500
_MOST_AT_ONCE = 512
_ERRORS_KEPT = 3


@dataclass
class _Plan:
    strategy: str = ""
    passes: dict[str, None] = field(default_factory=dict)


@dataclass
class _Open:
    """A trace that later lines may extend."""

    function: bytes
    plan: _Plan
    headless: bool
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


class Log:
    """Everything that the logs of a compile say."""

    def __init__(self, homes: Homes) -> None:
        self.files: dict[str, None] = {}
        """Those with a pass line."""
        self.no_codegen = False
        # Skips and failures are logged at levels that leave out every other line.
        self.skipped: dict[str, None] = {}
        self.failed: tuple[str, Place] | None = None
        self._homes = homes
        self._names: dict[bytes, str] = {}
        self._times: dict[str, list[int]] = {}
        self._traces: dict[Trace, tuple[int, Trace]] = {}
        self._open: dict[tuple[bytes, bytes], _Open] = {}
        self._current: dict[bytes, _Open] = {}
        self._plans: dict[bytes, _Plan] = {}
        self._serial = 0
        self._begun = self._timed = False
        self._lost_start = False
        self._torn = b""
        """The function of a first line that lost its prefix, and with it its thread."""

    def traces(self) -> list[Trace]:
        return [trace for _, trace in sorted(self._traces.values(), key=lambda kept: kept[0])]

    def times(self) -> tuple[PassTime, ...]:
        return tuple(PassTime(name, total, runs) for name, (total, runs) in self._times.items())

    def take(self, event: Event, file: str) -> None:
        pattern, groups, thread, line = event
        if line == 1 and not thread and pattern is known.APPLY:
            self._torn = groups[1]
        elif self._torn and thread and self._torn in groups:
            self._rejoin(self._torn, thread)
        if pattern is known.APPLY:
            self._apply(event, file)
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
        elif trace := self._current.get(thread):
            if pattern is known.STOPPED:
                trace.stopped_at, trace.returned = self._name(groups[0]), True
            elif not (trace.returned or trace.failed) and len(trace.errors) < _ERRORS_KEPT:
                trace.errors.append(groups[0])

    def end_process(self) -> None:
        """No later line belongs to what has been read so far."""
        for key in list(self._open):
            self._close(key)
        self._plans.clear()
        self._begun = self._timed = self._lost_start = False

    def _rejoin(self, function: bytes, thread: bytes) -> None:
        self._torn = b""
        if trace := self._open.pop((b"", function), None):
            self._current.pop(b"", None)
            self._open[thread, function] = self._current[thread] = trace

    def _apply(self, event: Event, file: str) -> None:
        name, function = self._name(event.groups[0]), event.groups[1]
        key = (event.thread, function)
        plan = self._plans.pop(event.thread, None)
        self._lost_start |= not (self._begun or plan)
        # Where the start is lost, each thread's first function may have begun in it.
        headless = self._lost_start and not plan and event.thread not in self._current
        trace = self._open.get(key)
        if trace and (plan or self._starts_anew(trace, name)):
            trace.left = True
            self._close(key)
            trace = None
        if trace is None:
            if earlier := self._current.get(event.thread):
                earlier.left = True
            self._serial += 1
            trace = _Open(function, plan or _Plan(), headless, self._serial)
            self._begun = True
            if len(self._open) >= _MOST_AT_ONCE:
                self._close(next(iter(self._open)))
        else:
            del self._open[key]  # to put it last again
        self._open[key] = self._current[event.thread] = trace
        trace.passes[name] = self.files[file] = None
        trace.last, trace.file, trace.line = name, file, event.line
        trace.returned = trace.left = False
        trace.errors.clear()

    def _starts_anew(self, trace: _Open, name: str) -> bool:
        """Whether `name` begins another strategy on the same function. None repeats a pass."""
        if trace.failed or trace.stopped_at or name in trace.passes:
            return True
        if name in trace.plan.passes:
            return False
        before, now = self._homes.get(trace.last), self._homes.get(name)
        return bool(before and now and before.isdisjoint(now))

    def _runtime(self, event: Event) -> None:
        identifier, function, microseconds = event.groups
        name = self._name(identifier)
        self._timed = True
        trace = self._open.get((event.thread, function)) or self._current.get(event.thread)
        if trace and trace.last == name:
            trace.returned, trace.failed = True, False
        if microseconds:
            time = self._times.setdefault(name, [0, 0])
            time[0] += int(microseconds)
            time[1] += 1

    def _skip_or_fail(self, event: Event, file: str) -> None:
        name = self._name(event.groups[0])
        trace = self._current.get(event.thread)
        if trace is None or trace.last != name:
            # These lines name no function, and some logs name no thread.
            waiting = (t for (thread, _), t in self._open.items() if thread == event.thread)
            trace = next((t for t in waiting if t.last == name and not t.returned), None)
        if event.pattern is known.SKIPPED:
            self.skipped[name] = None
            if trace:
                trace.skipped[name], trace.returned = None, True
        else:
            self.failed = self.failed or (name, Place(file, event.line))
            if trace:
                trace.failed = True

    def _crashed(self, trace: _Open) -> bool:
        return self._timed and not trace.returned

    def _ending(self, trace: _Open) -> Ending:
        if trace.failed:
            return "failed"
        if trace.stopped_at:
            return "stopped"
        if self._crashed(trace):
            return "crashed"
        planned = trace.plan.passes
        finished = trace.last == next(reversed(planned)) if planned else trace.left
        return "complete" if finished else "cut"

    def _close(self, key: tuple[bytes, bytes]) -> None:
        done = self._open.pop(key)
        if self._current.get(key[0]) is done:
            del self._current[key[0]]
        ending, function = self._ending(done), decode_line(done.function)
        trace = Trace(
            tuple(done.passes),
            ending,
            (function,),
            Place(done.file, done.line),
            skipped=tuple(done.skipped),
            strategy=done.plan.strategy,
            planned=tuple(done.plan.passes),
            stopped_at=done.stopped_at,
            errors=_messages(done.errors) if ending in ("failed", "crashed") else (),
            headless=done.headless,
        )
        serial, shape = done.serial, shape_of(trace)
        if kept := self._traces.get(shape):
            (serial, first), (_, second) = sorted((kept, (serial, trace)), key=lambda t: t[0])
            trace = merged(first, second)
        elif len(self._traces) >= MOST_ORDERS:
            raise PassflowError(
                f"{done.file} holds more than {MOST_ORDERS} different pass orders. "
                "Give --run the log of one compile."
            )
        self._traces[shape] = (serial, trace)

    def _name(self, identifier: bytes) -> str:
        name = self._names.get(identifier)
        if name is None:
            if len(self._names) >= limits.PASSES:
                raise PassflowError(
                    f"the log names more than {limits.PASSES:,} passes. Is it a PyPTO log?"
                )
            name = self._names[identifier] = identifier.decode()
        return name


def _messages(errors: list[bytes]) -> tuple[str, ...]:
    """Without their prefixes, and without the line that only repeats that the pass failed."""
    lines = (decode_line(line) for line in errors if not re.search(known.FAILED, line))
    return tuple(known.ERROR_PREFIX.sub(r"\1 ", line).strip() for line in lines)


def read_logs(files: RunFiles, homes: Homes, progress: Progress) -> Log:
    log = Log(homes)
    total = sum(path.stat().st_size for process in files.logs for path in process)
    done = 0

    def advance(size: int) -> None:
        nonlocal done
        done += size
        progress("Reading the log", done, max(total, done))  # a pipe has no size

    for process in files.logs:
        for path in process:
            name = files.name(path)
            for event in scan(path, advance):
                log.take(event, name)
        log.end_process()
    return log
