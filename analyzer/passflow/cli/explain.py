"""`passflow explain`."""

from typing import Annotated

import typer

from passflow.cli import options
from passflow.cli.output import emit, emit_json, language
from passflow.cli.workspace import open_workspace

EXAMPLES = (
    "passflow explain GraphPartition --arch DAV_3510    # does it run, and in which dump folder?",
    "passflow explain GraphPartition NBufferMerge       # why must one precede the other?",
    "passflow explain NBufferMerge subgraphID           # who writes it before, and reads after?",
    "passflow explain OP_UB_ALLOC                       # which pass creates this opcode?",
    "passflow explain vec_nbuffer_setting               # which passes does this option steer?",
    "passflow explain Pass_20                           # whose dump folder is this?",
    "passflow explain graph_utils.cpp                   # which passes run code in this file?",
)

Names = Annotated[
    list[str],
    typer.Argument(
        metavar="NAME [NAME]",
        help="A pass, option, state, opcode, dump folder or source file, in any spelling.",
    ),
]
Everything = Annotated[
    bool, typer.Option("--all", help="Cut no list short, and give each call of a chain its place.")
]


def command(
    names: Names,
    everything: Everything = False,
    arch: options.Arch = None,
    lang: options.LangOption = None,
    repo: options.Repo = None,
    sample: options.Sample = False,
    rev: options.Rev = None,
    declared: options.Declared = False,
    output_format: options.Format = options.TextOrJson.text,
    no_cache: options.NoCache = False,
) -> None:
    """All that is known of one name, or of a pass and a second name.

    With two passes: why one precedes the other. With a pass and a state: who writes the state
    before that pass, and who reads it after.
    """
    from passflow.report.explain import explain
    from passflow.report.view import PipelineView

    workspace = open_workspace(repo, sample, rev, no_cache)
    view = PipelineView(workspace.model(declared), arch, everything=everything)
    answers = explain(view, workspace.tree, names)
    if output_format is options.TextOrJson.json:
        from passflow.render.document import document

        said = [document(answer, language()) for answer in answers]
        emit_json(workspace.origin() | {"declared_only": declared, "answers": said})
        return

    from passflow.render.explain import render_answers

    is_sample = workspace.tree.is_sample
    emit(
        render_answers(
            answers, language(), sample=is_sample, declared=declared, everything=everything
        )
    )
