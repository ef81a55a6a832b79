"""`passflow record`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from passflow.cli import driving, options
from passflow.cli.output import emit, emit_json, language, notice, progress_bar
from passflow.cli.verify_run import can_draw_bars, run_status, tree_options
from passflow.cli.workspace import open_workspace
from passflow.graph.order import chosen_arches
from passflow.model import Model, message
from passflow.wording import word

if TYPE_CHECKING:
    from passflow.runs.driver.recorder import Recording
    from passflow.runs.facts import RealRun
    from passflow.runs.trace import Traces

EXAMPLES = (
    "passflow record -- python kernel.py",
    "passflow record --disable AddAlloc -o no-alloc -- python kernel.py",
    "passflow record --set host.compile_stage=3 --timeout 600 -- pytest test_kernel.py",
)

Disable = Annotated[
    list[str] | None,
    typer.Option("--disable", metavar="PASS", help="Switch this pass off. Repeatable."),
]


def command(
    words: driving.Command = None,
    folder: driving.Folder = None,
    disable: Disable = None,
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
    """Run your own compile with PyPTO's log and dumps on, and read the result.

    The script needs no edit. Everything goes into a new folder, which `verify --run` and `trace`
    read. The status is 1 if the command fails or runs another order than the tree's.
    """
    from passflow.render.document import in_both_languages
    from passflow.render.runs.recording import recording_text
    from passflow.render.runs.summary import failure_text, run_text
    from passflow.render.runs.trace import traces_text
    from passflow.runs.driver.recorder import last_output, new_folder, with_exit
    from passflow.runs.observation import observe_recording

    workspace = open_workspace(repo, sample, rev, no_cache, fall_back=False)
    recorder = driving.make_recorder(workspace, words, base_config, settings, not no_dumps)
    model = recorder.model
    chosen_arches(model, arch)
    disabled = driving.identifiers(model, disable)
    folder = new_folder(folder, "passflow-run")
    notice(message("runs.record.started", folder=str(folder)))
    with progress_bar() as progress:
        made = recorder.record(folder, disabled, timeout, progress)
        run = observe_recording(model, folder, arch, progress, not made.exit.interrupted)
    run = run and with_exit(run, made.exit)
    traces = _trace_of_error(model, folder, run)
    status = _status(made, run)

    if output_format is options.TextOrJson.json:
        found = {"record": made, "traces": traces.traces if traces else ()}
        emit_json(workspace.origin() | in_both_languages(run or {}) | in_both_languages(found))
        raise typer.Exit(status)
    explained = made.exit.succeeded or (run and run.failures and run.failures[0].errors)
    blocks = [recording_text(made, () if explained and run else last_output(folder), language())]
    tree, offer = (
        word(workspace.tree.name, language()),
        (str(folder), *tree_options(repo, sample, rev)),
    )
    if run and (run.failures or not made.exit.succeeded):
        blocks.append(failure_text(run, tree, language(), offer))
    elif run:
        blocks.append(run_text(run, tree, language(), offer, can_draw_bars()))
    if traces:
        blocks.append(traces_text(traces, language(), only_one=True))
    emit("\n\n".join(blocks))
    raise typer.Exit(status)


def _trace_of_error(model: Model, folder: Path, run: "RealRun | None") -> "Traces | None":
    from passflow.runs.trace import NodeQuery, trace

    if not (run and run.failures and run.failures[0].ids):
        return None
    failure = run.failures[0]
    named, arch = failure.ids[0], next(reversed(run.arches), None)
    with progress_bar() as progress:
        return trace(
            model, folder, NodeQuery((named.kind,), named.id), failure.function, arch, progress
        )


def _status(made: "Recording", run: "RealRun | None") -> int:
    from passflow.runs.driver.bisection import still_ran

    if made.exit.interrupted:
        return driving.INTERRUPTED
    if run is None:
        notice(message("runs.record.no_pass"), "error")
        return 2
    if ignored := still_ran(run, made.disabled):
        notice(message("runs.record.not_disabled", name=ignored[0]), "error")
        return 2
    return run_status(run) if made.exit.succeeded else 1
