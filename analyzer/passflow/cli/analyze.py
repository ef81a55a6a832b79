"""`passflow analyze`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from passflow.cli import options
from passflow.cli.output import emit, emit_json, language, notice, progress_bar, use_language
from passflow.cli.workspace import open_workspace
from passflow.errors import PassflowError
from passflow.model import Lang, joined, message
from passflow.workspace import Workspace

if TYPE_CHECKING:
    from passflow.report.contents import Report
    from passflow.topics import Selection

EXAMPLES = (
    "passflow analyze 'graph partition' --repo path/to/pypto",
    "passflow analyze 切图合图 --arch DAV_3510 -o report.md",
    "passflow analyze 'VF fusion on A5' --brief --set enable_vf=false",
    "passflow analyze 'memory reuse' --run path/to/output --format html -o report.html",
)
_LONGEST_ECHO = 80


class ReportFormat(StrEnum):
    markdown = "markdown"
    json = "json"
    html = "html"


Topic = Annotated[
    list[str],
    typer.Argument(
        metavar="TOPIC",
        help="In English or Chinese: a scenario, a pass, an option, a file, an error message.",
    ),
]
Format = Annotated[ReportFormat, typer.Option("--format", help="How to write the report.")]
Docs = Annotated[
    list[Path] | None,
    typer.Option("--docs", metavar="DIR", help="Also search this folder of Markdown. Repeatable."),
]
RunPath = Annotated[
    Path | None,
    typer.Option("--run", metavar="PATH", help="Add what a real compile's log or dumps show."),
]
Brief = Annotated[
    bool, typer.Option("--brief", help="Only the answer: about 40 lines, or short JSON.")
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Assume this value of an option. Repeatable."),
]


def command(
    topic: Topic,
    lang: options.LangOption = None,
    output_format: Format = ReportFormat.markdown,
    output: options.Output = None,
    everything: options.Everything = False,
    brief: Brief = False,
    settings: Settings = None,
    docs: Docs = None,
    no_verify: options.NoVerify = False,
    run: RunPath = None,
    mermaid: options.Mermaid = None,
    arch: options.Arch = None,
    repo: options.Repo = None,
    sample: options.Sample = False,
    rev: options.Rev = None,
    declared: options.Declared = False,
    no_cache: options.NoCache = False,
) -> None:
    """Which passes a topic involves, in what order, and why that order matters.

    The report is in the language of the topic. If no pass matches, the exit status is 1.
    """
    from passflow.report.build import build_report
    from passflow.report.view import PipelineView
    from passflow.topics import language_of, select_passes

    question = " ".join(topic).encode(errors="replace").decode().strip()
    if not question:
        raise PassflowError(message("report.error.empty"))
    if mermaid and output_format is not ReportFormat.html:
        raise PassflowError(message("report.error.mermaid"))
    if docs and declared:
        raise PassflowError(message("report.error.docs"))
    if settings and declared:
        raise PassflowError(message("report.error.set_declared"))
    if brief and (everything or output_format is ReportFormat.html):
        raise PassflowError(message("report.error.brief"))
    if lang is None:
        use_language(language_of(question))
    workspace = open_workspace(repo, sample, rev, no_cache)
    model = workspace.model(declared, ahead=lambda spare: spare.prose(docs or ()))
    if settings:
        from passflow.lookup.assignments import overrides

        workspace = workspace.with_options(overrides(settings, model.options))
        model = workspace.model()
    selection = select_passes(question, workspace, model, docs=docs or (), arch=arch)
    arch = selection.arch
    view = PipelineView(
        model,
        arch,
        everything=everything,
        unfolds=output_format is ReportFormat.html,
        read=workspace.tree.text,
    )
    if not selection.core:
        _no_match(selection, workspace, language(), output_format is ReportFormat.json, output)
        raise typer.Exit(1)

    verification = observed = dumped = None
    if run is not None:
        from passflow.report.pictures import of_run
        from passflow.runs.diffs import pass_diffs
        from passflow.runs.observation import observe

        with progress_bar() as progress:
            observed = observe(model, run, arch, progress)
            if not brief:
                dumped = of_run(pass_diffs(model, run, selection.core, progress, arch))
    if not (no_verify or declared or brief):
        from passflow.reference import verify_passes

        verification = verify_passes(model, selection.core, arch, workspace)
    report = build_report(
        view,
        selection,
        workspace,
        lang=language(),
        docs=docs or (),
        verification=verification,
        run=observed,
        dumped=dumped,
    )
    if brief:
        _write_brief(report, workspace, output_format is ReportFormat.json, output)
    else:
        _write(report, workspace, output_format, output, mermaid)


def _write_brief(
    report: "Report", workspace: Workspace, as_json: bool, output: Path | None
) -> None:
    from passflow.render.brief import brief_document, brief_text
    from passflow.report.brief import brief
    from passflow.report.build import source_files

    if as_json:
        emit_json(workspace.origin() | brief_document(brief(report)), output)
    else:
        emit(brief_text(brief(report), source_files(workspace)), output)


def _write(
    report: "Report",
    workspace: Workspace,
    output_format: ReportFormat,
    output: Path | None,
    mermaid: Path | None,
) -> None:
    if output_format is ReportFormat.json:
        from passflow.render.document import document

        emit_json(workspace.origin() | document(report, report.lang), output)
        return

    from passflow.render.markdown import render_report, report_title

    if output_format is ReportFormat.markdown:
        emit(render_report(report), output)
        return

    from passflow.render.formatter import Links
    from passflow.render.site.page import self_contained

    text = render_report(report, Links(workspace.linker()), unfolds=True)
    emit(self_contained(text, report_title(report), report.lang, mermaid), output, utf8=True)


def _no_match(
    selection: "Selection", workspace: Workspace, lang: Lang, as_json: bool, output: Path | None
) -> None:
    from passflow.render.document import document
    from passflow.render.escape import clip

    if as_json:
        emit_json(workspace.origin() | document(selection, lang) | {"lang": lang}, output)
    key = "report.none.sample" if workspace.tree.is_sample else "report.none.tree"
    for line in (message(key, question=clip(selection.question, _LONGEST_ECHO)), *selection.notes):
        notice(line)
    if selection.suggestions:
        notice(message("report.none.suggestions", questions=joined(selection.suggestions)))
