"""`passflow bisect`."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated

import typer

from passflow import reference
from passflow.cli import driving, options
from passflow.cli.output import emit, emit_json, language, notice, progress_bar
from passflow.cli.verify_run import tree_options
from passflow.cli.workspace import open_workspace
from passflow.graph.edits import disable
from passflow.graph.order import chosen_arches
from passflow.model import Model, message

EXAMPLES = (
    "passflow bisect -- python test_kernel.py",
    "passflow bisect --timeout 300 --keep AutoCast -- pytest -x test_kernel.py",
)

Keep = Annotated[
    list[str] | None,
    typer.Option("--keep", metavar="PASS", help="Never disable this pass. Repeatable."),
]
Also = Annotated[
    list[str] | None,
    typer.Option(
        "--also", metavar="PASS", help="Try this pass though it seems needed. Repeatable."
    ),
]

_STATUS = {"found": 0, "not-found": 1, "interrupted": driving.INTERRUPTED}


def command(
    words: driving.Command = None,
    folder: driving.Folder = None,
    keep: Keep = None,
    also: Also = None,
    settings: driving.Settings = None,
    timeout: driving.Timeout = None,
    no_dumps: driving.NoDumps = False,
    base_config: driving.BaseConfig = None,
    arch: options.Arch = None,
    repo: options.Repo = None,
    sample: options.Sample = False,
    rev: options.Rev = None,
    lang: options.LangOption = None,
    output_format: options.Format = options.TextOrJson.text,
    no_cache: options.NoCache = False,
) -> None:
    """Find the passes whose disabling makes a failing command succeed.

    The command's exit status decides: 0 is right, 125 is "cannot judge", anything else is wrong.
    The status is 0 if passes were found, 1 if none, and 2 if there was nothing to search for.
    """
    from passflow.render.document import in_both_languages
    from passflow.render.runs.recording import bisection_text, trial_line
    from passflow.runs.driver.bisection import Bisector
    from passflow.runs.driver.recorder import new_folder

    workspace = open_workspace(repo, sample, rev, no_cache, fall_back=False)
    recorder = driving.make_recorder(workspace, words, base_config, settings, not no_dumps)
    model = recorder.model
    chosen_arches(model, arch)
    kept, tried = driving.identifiers(model, keep), driving.identifiers(model, also)
    folder = new_folder(folder, "passflow-bisect")
    notice(message("runs.record.started", folder=str(folder)))
    bisector = Bisector(
        recorder,
        folder,
        timeout,
        arch,
        lambda number, trial: notice(trial_line(number, trial)),
        progress_bar,
    )
    found = bisector.bisect(kept, tried, partial(_harmful, model))
    if output_format is options.TextOrJson.json:
        emit_json(workspace.origin() | in_both_languages(found))
    else:
        emit(bisection_text(found, str(folder), tree_options(repo, sample, rev), language()))
    raise typer.Exit(_STATUS.get(found.verdict, 2))


def _harmful(model: Model, passes: Sequence[str], arch: str) -> list[str]:
    """The passes without which the reference pipeline goes wrong."""
    results = reference.verify_changes(model, (disable(model, name) for name in passes), arch)
    return [name for name, found in zip(passes, results, strict=True) if found.outcome != "ok"]
