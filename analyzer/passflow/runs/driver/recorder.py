"""One compile with its log and dumps on, in a folder of its own."""

import json
import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import msgspec
from msgspec import structs

from passflow.errors import PassflowError, system_reason
from passflow.knowledge import recording as known
from passflow.knowledge.runs import APPLY
from passflow.model import Fact, Model, message
from passflow.progress import Progress, silent
from passflow.runs.driver.config import PyptoConfig, for_recording
from passflow.runs.driver.process import Exit, run_command
from passflow.runs.facts import Failure, RealRun
from passflow.source.text import decode, decode_line

# The console's name is none that would be taken for a log.
CONSOLE, DUMPS, LOGS = "console.output", "dumps", "log"
_CONFIG, _MANIFEST = "config.json", "record.json"
_TAIL_BYTES = 1 << 16
_LAST_LINES = 12


class Recording(Fact, frozen=True):
    folder: str
    command: tuple[str, ...]
    config: str
    """The file that the folder's configuration is a changed copy of."""
    disabled: tuple[str, ...]
    exit: Exit


@dataclass(frozen=True)
class Recorder:
    """What all compiles of one command have in common."""

    model: Model
    command: tuple[str, ...]
    config: PyptoConfig
    dumps: bool = True

    def record(
        self,
        folder: Path,
        disabled: Sequence[str] = (),
        timeout: float | None = None,
        progress: Progress = silent,
    ) -> Recording:
        """`folder` is empty. The command runs where the user is, with their environment."""
        content = for_recording(self.config, self.model, disabled, self.dumps)
        (folder / _CONFIG).write_text(json.dumps(content, indent=2) + "\n", "utf-8")
        (folder / LOGS).mkdir()
        order = [e.identifier for e in self.model.strategies[self.model.default_strategy].entries]

        def tick() -> None:
            name, function = _running(folder / LOGS)
            task = message("runs.progress.running", name=name, function=function)
            done = order.index(name) if name in order else 0
            progress(task if name else message("runs.progress.starting"), done, len(order))

        ended = run_command(self.command, _environment(folder), folder / CONSOLE, timeout, tick)
        words = tuple(decode_line(os.fsencode(word)) for word in (str(folder), *self.command))
        made = Recording(words[0], words[1:], self.config.origin, tuple(disabled), ended)
        (folder / _MANIFEST).write_bytes(msgspec.json.format(msgspec.json.encode(made)) + b"\n")
        return made


def checked_command(words: Sequence[str]) -> tuple[str, ...]:
    """Refuses a command that cannot start, before any folder is made for it."""
    if not words:
        raise PassflowError(message("runs.record.no_command"))
    if shutil.which(words[0]) is None:
        why = "not_executable" if Path(words[0]).is_file() else "not_found"
        if why == "not_found" and re.search(r"[\s=|&;<>]", words[0]):
            why = "needs_shell"
        raise PassflowError(message(f"runs.record.{why}", name=words[0]))
    return tuple(words)


def new_folder(named: Path | None, stem: str) -> Path:
    """The folder that the user named, if it is new or empty, or the first free `stem-N`."""
    for folder in [named] if named else (Path(f"{stem}-{n}") for n in count(1)):
        try:
            folder.mkdir(parents=True)
        except FileExistsError:
            if not (named and folder.is_dir() and not any(folder.iterdir())):
                continue
        except OSError as error:
            why = system_reason(error)
            raise PassflowError(
                message("runs.record.no_folder", path=str(folder), why=why)
            ) from None
        return folder
    raise PassflowError(message("runs.record.not_empty", path=str(named)))


def last_output(folder: Path) -> tuple[str, ...]:
    """The last lines that the command printed."""
    lines = decode(_tail(folder / CONSOLE)).splitlines()
    return tuple([line for line in lines if line.strip()][-_LAST_LINES:])


def _environment(folder: Path) -> dict[str, str]:
    environment = dict(os.environ) | known.FIXED_VARIABLES
    environment.pop(known.MODULE_LEVEL_VARIABLE, None)
    if environment.get(known.LEVEL_VARIABLE) != known.DEBUG:
        environment[known.LEVEL_VARIABLE] = known.INFO
    places = {known.CONFIG_VARIABLE: _CONFIG, known.DUMPS_VARIABLE: DUMPS, known.LOG_VARIABLE: LOGS}
    return environment | {name: str(folder.absolute() / path) for name, path in places.items()}


def _running(logs: Path) -> tuple[str, str]:
    """The pass and the function that the newest log named last."""
    newest = max(logs.rglob("*.log"), key=lambda path: path.name.rpartition("_")[2], default=None)
    applied = re.findall(APPLY, _tail(newest)) if newest else []
    return (decode_line(applied[-1][0]), decode_line(applied[-1][1])) if applied else ("", "")


def _tail(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            file.seek(max(0, path.stat().st_size - _TAIL_BYTES))
            return file.read(_TAIL_BYTES)
    except OSError:
        return b""


def with_exit(run: RealRun, ended: Exit) -> RealRun:
    """A log cannot tell why a pass never returned, but the command's end can."""

    def completed(failure: Failure) -> Failure:
        names = {"name": failure.name, "function": failure.function}
        if failure.text != message("runs.failure.no_return", **names):
            return failure
        text = message("runs.failure.running", how=ended.summary, **names)
        return structs.replace(failure, text=text)

    return structs.replace(run, failures=tuple(map(completed, run.failures)))
