"""`passflow order`."""

from typing import Annotated

import msgspec
import typer

from passflow.cli import options
from passflow.cli.output import emit, emit_json, language
from passflow.cli.workspace import open_workspace
from passflow.errors import choose
from passflow.graph.lineup import lineup
from passflow.render.order import render_order

EXAMPLES = (
    "passflow order --repo path/to/pypto",
    "passflow order --arch DAV_3510 --stage 2",
    "passflow order --strategy PVC2_OOO --rev v9.1.0 --format json",
)

StrategyOption = Annotated[
    str | None,
    typer.Option(
        "--strategy", metavar="NAME", help="One strategy. Default: those of a whole compile."
    ),
]


def command(
    strategy: StrategyOption = None,
    stage: options.CompileStage = 0,
    arch: options.Arch = None,
    repo: options.Repo = None,
    sample: options.Sample = False,
    rev: options.Rev = None,
    declared: options.Declared = False,
    lang: options.LangOption = None,
    output_format: options.Format = options.TextOrJson.text,
    no_cache: options.NoCache = False,
) -> None:
    """What really runs, with the index of each pass's dump folder.

    The order rests on declared facts alone, so --declared changes nothing.
    """
    workspace = open_workspace(repo, sample, rev, no_cache)
    model = workspace.model(declared=True)
    chosen = None if strategy is None else choose("strategy", strategy, model.strategies)
    result = lineup(model, chosen, arch, stage)
    if output_format is options.TextOrJson.json:
        emit_json(workspace.origin() | msgspec.structs.asdict(result))
    else:
        emit(render_order(result, workspace.tree.is_sample, language()))
