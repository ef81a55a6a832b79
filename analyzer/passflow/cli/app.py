"""The `passflow` command: its sub-commands, and how it ends."""

import atexit
import contextlib
import gc
import io
import os
import sys
from importlib import import_module
from itertools import pairwise
from typing import Annotated, NoReturn

import typer

import passflow
from passflow.cli.output import notice, use_language
from passflow.errors import PassflowError, system_reason
from passflow.model.message import Message, message
from passflow.progress import listener
from passflow.source.signals import unwind_when_terminated

# Each has a module here with a function `command`, whose docstring is its help, and `EXAMPLES`.
COMMANDS = (
    "analyze",
    "order",
    "explain",
    "lint",
    "impact",
    "what-if",
    "diff",
    "verify",
    "record",
    "bisect",
    "trace",
    "site",
    "export",
)
EXAMPLES = (
    "passflow analyze 'graph partition' --repo path/to/pypto",
    "passflow explain GraphPartition",
    "passflow lint --base origin/master",
)

_COULD_NOT_ANALYSE = 2
_INTERRUPTED = 130
_PIPE_CLOSED = 141


def build_app(names: tuple[str, ...] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback(epilog=_epilog(EXAMPLES))(_top)
    for name in names:
        module = import_module(f"passflow.cli.{name.replace('-', '_')}")
        # Left to itself, click cuts the summary short.
        summary = (module.command.__doc__ or "").partition("\n")[0]
        app.command(name, short_help=summary, epilog=_epilog(module.EXAMPLES))(module.command)
    return app


def run(args: list[str]) -> int:
    """Run one command line and return its exit status."""
    use_language("en")
    listener.set(lambda said: notice(said, "note"))
    # Setting up the other commands would cost a commit hook time for nothing.
    app = build_app((args[0],) if args and args[0] in COMMANDS else COMMANDS)
    try:
        try:
            app(args, prog_name="passflow")
        finally:
            sys.stdout.flush()
    except SystemExit as ended:
        # typer ends with 1 on a closed pipe, which would read as a finding.
        closed = isinstance(ended.__context__, BrokenPipeError)
        return _PIPE_CLOSED if closed else int(ended.code or 0)
    except BrokenPipeError:
        return _PIPE_CLOSED
    except PassflowError as error:
        return _fail(error.message)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except MemoryError:
        return _fail(message("load.system.out_of_memory"))
    except OSError as error:
        reason = system_reason(error)
        if error.filename:
            return _fail(message("load.system.at_file", reason=reason, file=str(error.filename)))
        return _fail(message("load.system.failed", reason=reason))
    return 0


def main() -> NoReturn:
    unwind_when_terminated()
    gc.disable()  # facts hold no cycles, and collections took a fifth of a cold run
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # closed by the caller, as in `2>&-`
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    status = run([_as_typed(arg, before) for before, arg in pairwise(sys.argv)])
    # Skip the interpreter's clean-up: freeing a model takes longer than some commands do, and
    # output that could not be written has been reported already.
    atexit._run_exitfuncs()
    with contextlib.suppress(OSError):
        sys.stderr.flush()
    os._exit(status)


def _as_typed(arg: str, before: str) -> str:
    """Words from a terminal whose encoding is not the locale's. A path keeps its bytes."""
    if arg.isprintable() or arg.startswith("-") or before in ("-o", "--output"):
        return arg
    from passflow.source.text import decode_line

    garbled = any("\udc80" <= char <= "\udcff" for char in arg)
    return decode_line(os.fsencode(arg)) if garbled and not os.path.exists(arg) else arg


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"passflow {passflow.__version__}")
        raise typer.Exit


def _top(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    """Which passes of CANN PyPTO take part, in what order, and why that order matters.

    Exit status: 0 clean; 1 an error finding, a failed check or no match; 2 could not analyse.
    """


def _epilog(examples: tuple[str, ...]) -> str:
    # "\b" keeps the help formatter from wrapping the lines together.
    return "\b\nExamples:\n" + "\n".join(f"  {example}" for example in examples)


def _fail(cause: Message) -> int:
    notice(cause, "error")
    return _COULD_NOT_ANALYSE
