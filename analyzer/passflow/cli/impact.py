"""`passflow impact`."""

from typing import Annotated

import msgspec
import typer

from passflow.cli import options
from passflow.cli.output import emit, emit_json, language, notice
from passflow.cli.workspace import open_workspace
from passflow.errors import PassflowError
from passflow.model import message

EXAMPLES = (
    "passflow impact --base origin/master",
    "passflow impact generate_move_op.cpp:107 --arch DAV_2201",
    "passflow impact GraphUtils::CopyDynStatus",
    "passflow impact --base origin/master --format markdown -o comment.md",
)


Targets = Annotated[
    list[str] | None,
    typer.Argument(metavar="[TARGET]...", help="Files, FILE:LINE, functions or passes."),
]
Base = Annotated[
    str | None,
    typer.Option("--base", metavar="REV", help="Take the targets from the change since REV."),
]


def command(
    targets: Targets = None,
    base: Base = None,
    repo: options.Repo = None,
    sample: options.Sample = False,
    rev: options.Rev = None,
    arch: options.Arch = None,
    everything: options.Everything = False,
    lang: options.LangOption = None,
    output_format: options.FormatOrMarkdown = options.TextMarkdownOrJson.text,
    output: options.Output = None,
    no_cache: options.NoCache = False,
) -> None:
    """Which passes run this code and when, what a change makes them do, which tests to run.

    It describes and does not judge: the status is 0 whatever changed. `lint --base` is the gate.
    """
    from passflow.impact.assess import impact_of_change, impact_of_targets

    if bool(targets) == (base is not None):
        raise PassflowError(message("impact.error.both" if targets else "impact.error.neither"))
    workspace = open_workspace(repo, sample, rev, no_cache, fall_back=base is None)
    earlier = None if base is None else workspace.base(base)
    if targets:
        impact = impact_of_targets(workspace, targets, arch)
    elif earlier is None:
        raise PassflowError(message("impact.error.no_commit"))
    else:
        impact = impact_of_change(earlier, workspace, arch)
    for said in impact.notices:
        notice(said, "note")
    if output_format is options.TextMarkdownOrJson.json:
        emit_json(workspace.origin() | msgspec.structs.asdict(impact), output)
        return

    from passflow.knowledge import layout
    from passflow.render.formatter import Links
    from passflow.render.impact import impact_markdown, impact_text

    if output_format is options.TextMarkdownOrJson.text:
        files = workspace.tree.files(layout.SOURCES, layout.CPP_SUFFIXES)
        emit(impact_text(impact, language(), files, everything), output)
        return

    old, new = Links(workspace.linker(earlier)), Links(workspace.linker())
    emit(impact_markdown(impact, language(), old, new, everything), output, utf8=True)
