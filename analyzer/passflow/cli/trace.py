"""`passflow trace`."""

from pathlib import Path
from typing import Annotated

import typer

from passflow.cli import options
from passflow.cli.output import emit, emit_json, language, notice, progress_bar
from passflow.cli.workspace import open_workspace
from passflow.graph.order import named_arch
from passflow.model import message

EXAMPLES = (
    "passflow trace passflow-run-1 31",
    "passflow trace passflow-run-1 'COPY_IN[10032]' --function hiddenfunc0_5",
)

RunPath = Annotated[Path, typer.Argument(metavar="RUN", help="A folder with a compile's dumps.")]
Id = Annotated[
    str,
    typer.Argument(metavar="ID", help="As a log shows it: 31, Tensor[31], op:10032, ADD[10032]."),
]
FunctionName = Annotated[
    str, typer.Option("--function", metavar="NAME", help="Only functions with this in their name.")
]


def command(
    run: RunPath,
    id: Id,
    function: FunctionName = "",
    arch: options.Arch = None,
    repo: options.Repo = None,
    sample: options.Sample = False,
    rev: options.Rev = None,
    lang: options.LangOption = None,
    output_format: options.Format = options.TextOrJson.text,
    no_cache: options.NoCache = False,
) -> None:
    """Follow one operation or tensor through a real compile's dumps.

    Which pass made it, changed which field, replaced or deleted it, each with a line that can do
    so. The status is 1 if no dump has it.
    """
    from passflow.render.document import in_both_languages
    from passflow.render.runs.trace import traces_text
    from passflow.runs.trace import parse_id, trace

    wanted = parse_id(id)
    workspace = open_workspace(repo, sample, rev, no_cache)
    model = workspace.model()
    arch = named_arch(model, arch)
    with progress_bar() as progress:
        found = trace(model, run, wanted, function, arch, progress)
    if output_format is options.TextOrJson.json:
        emit_json(workspace.origin() | in_both_languages(found))
    else:
        emit(traces_text(found, language()))
    if not found.traces:
        notice(message("runs.trace.not_found", id=id, path=str(run)))
        raise typer.Exit(1)
