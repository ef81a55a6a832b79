"""`passflow verify`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from passflow import reference
from passflow.cli import changes, options
from passflow.cli.output import emit, emit_json, language, warn_unresolved
from passflow.cli.workspace import open_workspace
from passflow.errors import PassflowError
from passflow.graph.edits import Candidate, pass_named
from passflow.graph.unresolved import unresolved_declarations
from passflow.model import message
from passflow.render.verification import (
    listings_text,
    orders_text,
    verification_document,
    verification_text,
)
from passflow.wording import word

EXAMPLES = (
    "passflow verify --repo path/to/pypto",
    "passflow verify --move GlobalMemoryReuse --before MixSubgraphSplit",
    "passflow verify --kernel add --arch DAV_3510 --print-after InsertSync",
    "passflow verify --run path/to/output",
    "passflow verify --run path/to/output --format html -o compile.html",
    "passflow verify --run bad-run --against good-run",
)


class VerifyFormat(StrEnum):
    text = "text"
    json = "json"
    html = "html"


Format = Annotated[
    VerifyFormat, typer.Option("--format", help="With --run, html is a viewer of each pass's work.")
]
Output = Annotated[
    Path | None, typer.Option("-o", "--output", metavar="FILE", help="Where to write the viewer.")
]
Kernels = Annotated[
    list[str] | None,
    typer.Option("--kernel", metavar="NAME", help="Run this kernel. Repeatable. Default: all."),
]
PrintAfter = Annotated[
    str | None, typer.Option("--print-after", metavar="PASS", help="Print the IR after this pass.")
]
RunPath = Annotated[
    Path | None,
    typer.Option("--run", metavar="PATH", help="Check a real compile's log or dumps instead."),
]
Against = Annotated[
    Path | None,
    typer.Option(
        "--against", metavar="PATH", help="With --run: find where this run's graphs part."
    ),
]


def command(
    kernel: Kernels = None,
    drop: changes.Drop = None,
    disable: changes.Disable = None,
    move: changes.Move = None,
    before: changes.Before = None,
    after: changes.After = None,
    orders: changes.Orders = None,
    print_after: PrintAfter = None,
    stage: options.CompileStage = 0,
    run: RunPath = None,
    against: Against = None,
    arch: options.Arch = None,
    repo: options.Repo = None,
    sample: options.Sample = False,
    rev: options.Rev = None,
    declared: options.Declared = False,
    lang: options.LangOption = None,
    output_format: Format = VerifyFormat.text,
    output: Output = None,
    no_cache: options.NoCache = False,
) -> None:
    """Run the tree's pass order on the reference pipeline, a small model on the host.

    Each dependency is then broken by one move, to show what it protects. A changed order is
    only run. With --run, check a real compile against the tree instead.
    """
    as_json, as_html = output_format is VerifyFormat.json, output_format is VerifyFormat.html
    if (as_html and run is None) or (output and not as_html):
        raise PassflowError(message("viewer.error.options"))
    if against and (run is None or as_html):
        raise PassflowError(message("runs.against.alone"))
    edited = bool(drop or disable or move or before or after or orders)
    if run is not None and (edited or kernel or print_after or stage):
        raise PassflowError(message("reference.error.run_options"))
    if orders and print_after:
        raise PassflowError(message("reference.error.one_order"))
    workspace = open_workspace(repo, sample, rev, no_cache)
    if run is not None:
        from passflow.cli.verify_run import check_run, compare, tree_options, view_run

        if against:
            raise typer.Exit(compare(workspace, (run, against), arch, declared, as_json))
        if as_html:
            raise typer.Exit(view_run(workspace, run, arch, declared, output))
        tree_words = tree_options(repo, sample, rev)
        raise typer.Exit(check_run(workspace, run, arch, declared, as_json, tree_words))

    only_run, kernels = edited or print_after is not None, kernel or ()
    model = workspace.model(declared or only_run)
    warn_unresolved(unresolved := unresolved_declarations(model))
    candidates = changes.candidates(model, drop, disable, move, before, after, orders)
    candidates = candidates or [Candidate("", model)]
    shown = None if print_after is None else pass_named(model, print_after)
    if only_run:
        models = (candidate.model for candidate in candidates)
        results = reference.verify_changes(model, models, arch, kernels=kernels, stage=stage)
    else:
        own = reference.verify_passes(model, None, arch, workspace, kernels=kernels, stage=stage)
        results = [own]
    if (trouble := results[0].trouble) and trouble.outcome == "not-applicable" and trouble.why:
        raise PassflowError(
            message("reference.error.nothing", kernel=trouble.kernel, why=trouble.why)
        )
    listings = []
    if shown:
        listings = reference.ir_after(
            candidates[0].model, shown, arch, kernels=kernels, stage=stage
        )

    labels = (word(each.label, "en" if as_json else language()) for each in candidates)
    labelled = list(zip(labels, results, strict=True))
    if as_json:
        found = verification_document(labelled, listings)
        emit_json(workspace.origin() | found | {"unresolved": unresolved})
    elif orders:
        emit(orders_text(labelled, language()))
    else:
        tree = None if workspace.tree.is_sample else workspace.tree.describe()
        change = word(candidates[0].label, language())
        text = verification_text(results[0], tree, change, language(), stage)
        emit(f"{listings_text(listings, language())}\n\n{text}" if listings else text)
    if any(found.outcome != "ok" for found in results):
        raise typer.Exit(1)
