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
from passflow.graph.placement import placement
from passflow.graph.rule_text import rule_line
from passflow.graph.unresolved import unresolved_declarations
from passflow.graph.what_if import Judge
from passflow.model import Model, message
from passflow.render.placement import placement_blocks
from passflow.render.what_if import View, framed, what_if_text
from passflow.report.what_if import executions
from passflow.workspace import Workspace

EXAMPLES = (
    "passflow what-if --move AddAlloc --after OoOSchedule",
    "passflow what-if --move InferDynShape --lang zh",
    "passflow what-if --place InsertSync",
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
    place: Annotated[
        str | None,
        typer.Option("--place", metavar="PASS", help="Where it may stand, scheduled or not."),
    ] = None,
    whole: Annotated[bool, typer.Option("--all", help="Show all the evidence.")] = False,
    no_verify: options.NoVerify = False,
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

    With --move alone, show how far that pass can move. The status is 1 if an order breaks.
    """
    is_edit = bool(drop or disable or move or before or after or orders)
    if place is not None and (is_edit or declared):
        key = "what_if.error.place_alone" if is_edit else "what_if.error.place_declared"
        raise PassflowError(message(key))
    if place is None and not is_edit:
        raise PassflowError(message("what_if.error.nothing"))
    workspace = open_workspace(repo, sample, rev, no_cache)
    model = workspace.model(declared)
    view = View(language(), whole, declared, workspace.tree.is_sample)
    if place is not None:
        as_json = output_format is options.TextOrJson.json
        raise typer.Exit(_place(workspace, model, place, arch, view, as_json))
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
        emit(what_if_text(judged, freedom, unresolved, view))
    if any(result.verdict == "breaks" for result in results):
        raise typer.Exit(1)


def _place(
    workspace: Workspace, model: Model, name: str, arch: str | None, view: View, as_json: bool
) -> int:
    """The status is 1 if the pass stands where it breaks, or has no place that does not."""
    name = entry_or_pass_named(model, name)
    if name in model.passes and not model.passes[name].registered:
        raise PassflowError(message("what_if.error.unregistered", name=name))
    found, unresolved = placement(model, name, arch), unresolved_declarations(model)
    text_of = workspace.tree.text
    code = {p: rule_line(model, text_of, p, needed) for p, needed in found.rules.items()}
    if as_json:
        document = {"placement": asdict(found) | {"code": code}, "unresolved": unresolved}
        emit_json(workspace.origin() | document)
    else:
        emit(framed(placement_blocks(found, code, view), unresolved, view))
    return int(found.verdict == "breaks" or not found.allowed)
