"""The options that `record` and `bisect` share, and the way from them to a recorder."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from passflow.cli.output import notice
from passflow.errors import PassflowError
from passflow.graph.edits import entry_or_pass_named
from passflow.model import Model, message
from passflow.workspace import Workspace

if TYPE_CHECKING:
    from passflow.runs.driver.recorder import Recorder

INTERRUPTED = 130

Command = Annotated[
    list[str] | None,
    typer.Argument(metavar="-- CMD...", help="The command that compiles. No shell is used."),
]
Folder = Annotated[
    Path | None,
    typer.Option("-o", "--output", metavar="DIR", help="Record into this new or empty folder."),
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a configuration key. Repeatable."),
]
Timeout = Annotated[
    float | None,
    typer.Option("--timeout", metavar="SECONDS", min=0.1, help="End a compile that takes longer."),
]
BaseConfig = Annotated[
    Path | None,
    typer.Option(
        "--base-config",
        metavar="FILE",
        help="The tile_fwk_config.json to start from. Default: the installed PyPTO's.",
    ),
]
NoDumps = Annotated[bool, typer.Option("--no-dumps", help="Record the log only, which is faster.")]


def make_recorder(
    workspace: Workspace,
    words: Sequence[str] | None,
    base_config: Path | None,
    settings: Sequence[str] | None,
    dumps: bool,
) -> "Recorder":
    """Whatever is wrong with the arguments is refused here, before anything is written."""
    from passflow.runs.driver.config import find_config, with_settings
    from passflow.runs.driver.recorder import Recorder, checked_command

    command = checked_command(words or ())
    config = find_config(command, workspace.tree, base_config, os.environ)
    config = with_settings(config, settings or ())
    for doubt in config.doubts:
        notice(doubt, "warning")
    return Recorder(workspace.model(), command, config, dumps)


def identifiers(model: Model, names: Sequence[str] | None) -> tuple[str, ...]:
    """The entries that the user means: a pass's name stands for every run of it."""
    entries = [entry for strategy in model.strategies.values() for entry in strategy.entries]
    found: list[str] = []
    for name in (entry_or_pass_named(model, name) for name in names or ()):
        meant = [entry.identifier for entry in entries if name in (entry.name, entry.identifier)]
        if not meant:
            raise PassflowError(message("runs.record.unscheduled", name=name))
        found += meant
    return tuple(dict.fromkeys(found))
