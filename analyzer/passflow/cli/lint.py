"""`passflow lint`."""

import os
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from passflow.cli import options
from passflow.cli.output import emit, emit_json, emit_raw_json, language, notice
from passflow.cli.workspace import open_workspace
from passflow.errors import PassflowError
from passflow.lint import Base, LintResult, is_unreadable, read_and_lint
from passflow.model import Lang, message
from passflow.settings import Config, named_config
from passflow.wording import word
from passflow.workspace import Workspace

EXAMPLES = (
    "passflow lint --repo path/to/pypto",
    "passflow lint --base origin/master --format github",
    "passflow lint --accept --reason 'the rule is out of date'",
)


class FindingFormat(StrEnum):
    text = "text"
    json = "json"
    github = "github"
    gitlab = "gitlab"
    sarif = "sarif"


BaseOption = Annotated[
    str | None,
    typer.Option("--base", metavar="REV", help="Report only what is new since the merge base."),
]
Hook = Annotated[
    bool,
    typer.Option(
        "--hook", help="Compare what is staged with HEAD, or use pre-commit's from- and to-ref."
    ),
]
Staged = Annotated[
    bool, typer.Option("--staged", help="Read what the next commit will hold, not the work tree.")
]
Strict = Annotated[
    bool, typer.Option("--strict", help="Fail on warnings too, inferred ones included.")
]
ShowAll = Annotated[bool, typer.Option("--all", help="Show every note in full.")]
Accept = Annotated[
    bool,
    typer.Option(
        "--accept", help="Record the errors and warnings as accepted; with --all, the notes too."
    ),
]
Reason = Annotated[
    str | None, typer.Option("--reason", metavar="TEXT", help="The reason that --accept records.")
]
ConfigOption = Annotated[
    Path | None,
    typer.Option("--config", metavar="FILE", help="Read this file, not the tree's passflow.toml."),
]
Format = Annotated[FindingFormat, typer.Option("--format", help="How to print the findings.")]


def command(
    base: BaseOption = None,
    hook: Hook = False,
    staged: Staged = False,
    strict: Strict = False,
    show_all: ShowAll = False,
    accept: Accept = False,
    reason: Reason = None,
    config_file: ConfigOption = None,
    repo: options.Repo = None,
    sample: options.Sample = False,
    rev: options.Rev = None,
    declared: options.Declared = False,
    output_format: Format = FindingFormat.text,
    lang: options.LangOption = None,
    output: options.Output = None,
    no_cache: options.NoCache = False,
) -> None:
    """Find broken rules, risky orders and stale copies of the pipeline.

    Exit status: 1 if there is an error (with --strict, or a warning); 2 if the default strategy
    or the rules could not be checked; else 0.
    """
    if hook and base is None:
        base = os.environ.get("PRE_COMMIT_FROM_REF") or "HEAD"
        rev = rev or os.environ.get("PRE_COMMIT_TO_REF") or None
    if reason is not None and not accept:
        raise PassflowError(message("settings.accept.reason_alone"))
    if accept and (sample or rev) and config_file is None:
        raise PassflowError(message("settings.accept.no_checkout"))
    # What --accept adds to is the file on disk, so that is the one to read.
    from_index = (hook or staged) and not accept
    workspace = open_workspace(repo, sample, rev, no_cache, fall_back=False, staged=from_index)
    config = None if config_file is None else named_config(workspace.tree, config_file)
    settings = config.settings() if config else workspace.settings
    earlier = None if base is None else _open_base(workspace, base, declared)
    result = read_and_lint(
        workspace, declared, settings, base=earlier, strict=strict, config=config
    )
    if accept and not is_unreadable(workspace.model(declared)):
        _accept(workspace, result, reason, show_all, config)
        return
    for gap in result.findings[: min(result.blocking, 1)]:
        notice(message("lint.notice.blocked", place=gap.source, why=gap.message), "error")
    for said in result.notices:
        notice(said, "note")
    _print(workspace, result, output_format, language(), show_all, output)
    if result.failed:
        raise typer.Exit(2 if result.blocking else 1)


def _open_base(workspace: Workspace, base: str, declared: bool) -> Base | None:
    earlier = workspace.base(base)
    if earlier is None:
        notice(message("lint.notice.first_commit"), "note")
        return None
    try:
        return Base(earlier, earlier.model(declared))
    except PassflowError as error:  # the change may be the one that mends it
        notice(message("lint.notice.bad_base", why=error.message), "note")
        return None


def _accept(
    workspace: Workspace, result: LintResult, reason: str | None, notes: bool, config: Config | None
) -> None:
    from passflow.lint.recording import record_accepted

    if reason is None:
        reason = word(message("settings.accept.default_reason"), language())
    chosen = [found for found in result.findings if notes or found.severity != "note"]
    file, count = record_accepted(workspace.tree, chosen, reason, config)
    notice(message(f"settings.accept.{'done' if count else 'nothing'}", n=count, file=file))


def _print(
    workspace: Workspace,
    result: LintResult,
    output_format: FindingFormat,
    lang: Lang,
    show_all: bool,
    output: options.Output,
) -> None:
    if output_format is FindingFormat.json:
        from passflow.render.document import in_both_languages

        notices = in_both_languages(result.notices)
        document = msgspec.structs.asdict(result) | {"notices": notices}
        emit_json(workspace.origin() | document, output)
    elif output_format is FindingFormat.text:
        from passflow.render.findings.text import Terminal, render_text

        if output is None:
            terminal = Terminal(_wants_colour(), sys.stdout.encoding or "utf-8")
            sys.stdout.write(render_text(result, lang, show_all, terminal))
        else:
            emit(render_text(result, lang, show_all, Terminal()), output)
    else:
        _print_for_forge(workspace, result, output_format, lang, show_all, output)


def _print_for_forge(
    workspace: Workspace,
    result: LintResult,
    output_format: FindingFormat,
    lang: Lang,
    show_all: bool,
    output: options.Output,
) -> None:
    from passflow.source.forge import folder_in_repository

    folder = folder_in_repository(workspace.tree)
    if output_format is FindingFormat.github:
        from passflow.render.findings.github import render_github

        emit(render_github(result, lang, show_all, folder), output, utf8=True)
    elif output_format is FindingFormat.gitlab:
        from passflow.render.findings.gitlab import code_quality

        emit_raw_json(code_quality(result, lang, folder), output)
    else:
        from passflow.render.findings.sarif import sarif_log

        emit_raw_json(sarif_log(result, lang, folder), output)


def _wants_colour() -> bool:
    return (
        sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    )
