"""`passflow what-if`."""

from itertools import zip_longest
from typing import Annotated

import typer
from msgspec.structs import asdict

from passflow.cli import changes, options
from passflow.cli.output import emit, emit_json, language
from passflow.cli.workspace import open_workspace
from passflow.errors import PassflowError
from passflow.graph.edits import entry_or_pass_named
from passflow.graph.unresolved import unresolved_declarations
from passflow.graph.what_if import Judge
from passflow.model import message
from passflow.render.what_if import View, what_if_text
from passflow.report.what_if import executions

EXAMPLES = (
    "passflow what-if --move AddAlloc --after OoOSchedule",
    "passflow what-if --move InferDynShape --lang zh",
    "passflow what-if --disable GraphPartition --arch DAV_3510",
    "passflow what-if --orders orders.txt --format json",
)


def command(
    drop: changes.Drop = None,
    disable: changes.Disable = None,
    move: changes.Move = None,
    before: changes.Before = None,
    after: changes.After = None,
    orders: changes.Orders = None,
    whole: Annotated[bool, typer.Option("--all", help="Show all the evidence.")] = False,
    no_verify: Annotated[
        bool, typer.Option("--no-verify", help="Do not run the reference pipeline.")
    ] = False,
    arch: options.Arch = None,
    repo: options.Repo = None,
    sample: options.Sample = False,
    rev: options.Rev = None,
    declared: options.Declared = False,
    lang: options.LangOption = None,
    output_format: options.Format = options.TextOrJson.text,
    no_cache: options.NoCache = False,
) -> None:
    """Judge another order without editing: breaks, risky or safe.

    With --move alone, show where that pass can stand. The status is 1 if an order breaks.
    """
    if not (drop or disable or move or before or after or orders):
        raise PassflowError(message("what_if.error.nothing"))
    workspace = open_workspace(repo, sample, rev, no_cache)
    model = workspace.model(declared)
    range_only = bool(
        move and len(move) == 1 and not (before or after or drop or disable or orders)
    )
    edited = (
        [] if range_only else changes.candidates(model, drop, disable, move, before, after, orders)
    )
    unresolved = unresolved_declarations(model)
    judge = Judge(model, arch)
    results = [judge.judge(candidate) for candidate in edited]
    ran = executions(model, edited, arch) if edited and not (declared or no_verify) else []
    judged = list(zip_longest(results, ran))
    subjects = move or [*(drop or ()), *(disable or ())]
    freedom = judge.freedom(entry_or_pass_named(model, subjects[0])) if len(subjects) == 1 else None
    if freedom is None and range_only:
        raise PassflowError(message("what_if.error.unscheduled", name=subjects[0]))
    if output_format is options.TextOrJson.json:
        listed = [asdict(result) | {"executed": executed} for result, executed in judged]
        limits = {"declared_only": declared, "unresolved": unresolved}
        emit_json(workspace.origin() | {"results": listed, "range": freedom} | limits)
    else:
        view = View(language(), whole, declared, workspace.tree.is_sample)
        emit(what_if_text(judged, freedom, unresolved, view))
    if any(result.verdict == "breaks" for result in results):
        raise typer.Exit(1)
