"""Running the command that the user typed, without a shell, and ending all that it started."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from passflow.errors import PassflowError, system_reason
from passflow.model import Fact, Message, message

_TICK_SECONDS = 0.25
_GRACE_SECONDS = 2


class Exit(Fact, frozen=True):
    """How a command ended."""

    status: int | None
    """None if a signal ended it."""
    seconds: float
    signal: str = ""
    timed_out: bool = False
    interrupted: bool = False

    @property
    def succeeded(self) -> bool:
        return self.status == 0 and not (self.timed_out or self.interrupted)

    @property
    def summary(self) -> Message:
        how = "signal" if self.signal else "status" if self.status else "succeeded"
        how = "interrupted" if self.interrupted else "timed_out" if self.timed_out else how
        seconds = f"{self.seconds:.1f}"
        return message(
            f"runs.exit.{how}", status=str(self.status), signal=self.signal, seconds=seconds
        )


def run_command(
    command: Sequence[str],
    environment: Mapping[str, str],
    console: Path,
    timeout: float | None,
    tick: Callable[[], None],
) -> Exit:
    """What it prints goes to `console`. `tick` is called while it runs."""
    start = time.monotonic()
    timed_out = interrupted = False
    with console.open("xb") as output:
        try:
            # In a session of its own, so that its children can be ended with it.
            process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                env=environment,
                start_new_session=True,
            )
        except OSError as error:
            why = system_reason(error)
            raise PassflowError(
                message("runs.record.cannot_run", name=command[0], why=why)
            ) from None
    try:
        while not timed_out and not _ended(process, _TICK_SECONDS):
            timed_out = timeout is not None and time.monotonic() - start >= timeout
            tick()
    except KeyboardInterrupt:
        interrupted = True
    finally:
        if process.poll() is None:
            _stop(process)
    status, seconds = process.returncode, round(time.monotonic() - start, 2)
    if status >= 0:
        return Exit(status, seconds, "", timed_out, interrupted)
    name = next((each.name for each in signal.Signals if each == -status), str(-status))
    return Exit(None, seconds, name, timed_out, interrupted)


def _ended(process: "subprocess.Popen[bytes]", seconds: float) -> bool:
    with suppress(subprocess.TimeoutExpired):
        process.wait(seconds)
    return process.returncode is not None


def _stop(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        process.kill()
    else:
        try:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)
            _ended(process, _GRACE_SECONDS)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
    process.wait()
