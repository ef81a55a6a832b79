"""`passflow export`."""

from enum import StrEnum
from typing import Annotated

import msgspec
import typer

from passflow.cli import options
from passflow.cli.output import emit_json, warn_unresolved
from passflow.cli.workspace import open_workspace
from passflow.graph.check import violations
from passflow.graph.order import chosen_arches, compile_order
from passflow.graph.unresolved import unresolved_declarations

EXAMPLES = (
    "passflow export --repo path/to/pypto -o model.json",
    "passflow export --declared --rev v9.1.0",
    "passflow export --declared --arch DAV_3510 | jq '.effective[][].name'",
)


class OnlyJson(StrEnum):
    json = "json"


def command(
    repo: options.Repo = None,
    sample: options.Sample = False,
    rev: options.Rev = None,
    arch: options.Arch = None,
    declared: options.Declared = False,
    _: Annotated[OnlyJson, typer.Option("--format", help="Always JSON.")] = OnlyJson.json,
    lang: options.LangOption = None,
    output: options.Output = None,
    no_cache: options.NoCache = False,
) -> None:
    """The whole model as JSON.

    Strategies are given as declared. `effective` holds what one compile runs on each
    architecture, or on the one that --arch names.
    """
    workspace = open_workspace(repo, sample, rev, no_cache)
    model = workspace.model(declared)
    effective = {name: compile_order(model, name) for name in chosen_arches(model, arch)}
    warn_unresolved(unresolved_declarations(model))
    document = workspace.origin() | msgspec.structs.asdict(model)
    emit_json(document | {"effective": effective, "violations": violations(model)}, output)
