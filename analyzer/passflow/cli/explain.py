"""`passflow explain`."""

import sys
from typing import Annotated

import typer

from passflow.cli import options
from passflow.cli.output import emit, emit_json, language, use_language
from passflow.cli.workspace import open_workspace
from passflow.errors import PassflowError
from passflow.model import message

EXAMPLES = (
    "passflow explain GraphPartition --arch DAV_3510    # does it run, and in which dump folder?",
    "passflow explain GraphPartition NBufferMerge       # why must one precede the other?",
    "passflow explain NBufferMerge subgraphID           # who writes it before, and reads after?",
    "passflow explain OP_UB_ALLOC                       # which pass creates this opcode?",
    "passflow explain vec_nbuffer_setting               # which passes does this option steer?",
    "passflow explain Pass_20                           # whose dump folder is this?",
    "passflow explain graph_utils.cpp                   # which passes run code in this file?",
    "passflow explain F40005                            # what is this error, and who raises it?",
    "passflow explain 'Operation Loop detected'         # who logs this, and when?",
    "passflow explain compile hangs after Pass_27       # which passes can that be?",
    "passflow explain who deletes OP_UB_ALLOC",
    "passflow explain OP_NEW --like OP_COPY_IN          # where is my new opcode missing?",
)
_LONGEST_PASTE = 1 << 20

Asked = Annotated[
    list[str],
    typer.Argument(
        metavar="WHAT...",
        help="A pass, option, state, opcode, dump folder, source file, C++ function or error code, "
        "in any spelling; a log line; or a short question. - reads log lines from standard input.",
    ),
]
Like = Annotated[
    list[str] | None,
    typer.Option(
        "--like",
        metavar="OPCODE",
        help="List the code that handles this opcode and not the one asked about. Repeatable.",
    ),
]
Everything = Annotated[
    bool, typer.Option("--all", help="Cut no list short, and give each call of a chain its place.")
]


def command(
    asked: Asked,
    like: Like = None,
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
    """Ask with what you have: a name, an error code, a log line or a question.

    With two passes: why one precedes the other. With a pass and a state: who writes the state
    before that pass, and who reads it after. A question in Chinese is answered in Chinese.
    """
    from passflow.report.explain.dispatch import explain, is_asked_in_chinese
    from passflow.report.view import PipelineView

    if lang is None and is_asked_in_chinese(asked):
        use_language("zh")
    workspace = open_workspace(repo, sample, rev, no_cache)
    typed = [_pasted()] if asked == ["-"] else asked
    view = PipelineView(
        workspace.model(declared), arch, everything=everything, read=workspace.tree.text
    )
    answers = explain(view, workspace, typed, like or ())
    if output_format is options.TextOrJson.json:
        from passflow.render.document import document

        said = [document(answer, language()) for answer in answers]
        emit_json(workspace.origin() | {"declared_only": declared, "answers": said})
        return

    from passflow.render.explain.text import render_answers

    emit(render_answers(answers, view, language(), sample=workspace.tree.is_sample))


def _pasted() -> str:
    from passflow.source.text import decode

    data = sys.stdin.buffer.read(_LONGEST_PASTE + 1)
    if len(data) > _LONGEST_PASTE:
        raise PassflowError(message("failures.error.long"))
    return decode(data)
