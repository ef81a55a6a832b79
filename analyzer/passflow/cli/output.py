"""Results go to stdout, progress and notices to stderr."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from passflow.model import Lang, Message, Unresolved
from passflow.model.message import message
from passflow.progress import Progress, silent
from passflow.wording import word

if TYPE_CHECKING:
    from rich.progress import Progress as Bars

SCHEMA = 1

NoticeLevel = Literal["note", "warning", "error"]

_language: ContextVar[Lang] = ContextVar("language", default="en")

# Text from a tree must not steer the terminal.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    return _CONTROL.sub("?", text)


def use_language(lang: Lang) -> None:
    """Word errors and notices in `lang` from now on. `--lang` calls this."""
    _language.set(lang)


def language() -> Lang:
    return _language.get()


def notice(said: Message, level: NoticeLevel | None = None) -> None:
    """Say something on stderr in the user's language, after "note: " or the like."""

    text = word(message(f"load.level.{level}", text=said) if level else said, language())
    with suppress(OSError):  # a notice that cannot be written must not change the status
        print(printable(text), file=sys.stderr)


def warn_unresolved(gaps: Iterable[Unresolved]) -> None:
    for gap in gaps:
        notice(message("load.notice.unresolved", place=gap.source, what=gap.what), "warning")


def emit(text: str, path: Path | None = None, utf8: bool = False) -> None:
    """Print a result that holds no colour, or write it to `path`.

    A file is always UTF-8. So is stdout with `utf8`, which formats for machines and browsers need.
    """
    _write(printable(text if text.endswith("\n") or not text else text + "\n"), path, utf8)


def emit_json(document: Mapping[str, object], path: Path | None = None) -> None:
    """Print one of passflow's own JSON documents. Its values may be facts."""
    from passflow.render.document import worded

    emit_raw_json(worded({"schema": SCHEMA, **document}, "en"), path)


def emit_raw_json(value: object, path: Path | None = None) -> None:
    """Print JSON, in UTF-8 whatever the terminal's encoding."""
    import msgspec

    _write(msgspec.json.format(msgspec.json.encode(value), indent=2).decode() + "\n", path, True)


def _write(text: str, path: Path | None, utf8: bool) -> None:
    if path is not None:
        from passflow.source.writing import write_output

        write_output(path, text)
    elif utf8:
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode(errors="backslashreplace"))
    else:
        sys.stdout.write(text)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on stderr if that is a terminal. It appears with the first report of progress."""
    if not sys.stderr.isatty():
        yield silent
        return
    bars: Bars | None = None

    def show(doing: Message, done: int, total: int) -> None:

        nonlocal bars
        task = word(doing, language())
        if bars is None:
            from rich.console import Console
            from rich.progress import Progress as Bars

            # No refresh thread: workers are forked while the bar is up.
            bars = Bars(console=Console(stderr=True), transient=True, auto_refresh=False)
            bars.add_task(task)
            bars.start()
        shown = bars.tasks[0]
        if task != shown.description or abs(done - shown.completed) * 50 >= total:
            bars.update(shown.id, description=task, completed=done, total=total, refresh=True)

    try:
        yield show
    finally:
        if bars is not None:
            bars.stop()
