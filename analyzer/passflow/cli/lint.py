"""`passflow lint`."""

import os
import sys
from enum import StrEnum
from typing import Annotated

import msgspec
import typer

from passflow.cli import options
from passflow.cli.output import emit, emit_json, emit_raw_json, notice
from passflow.cli.workspace import Workspace, open_workspace
from passflow.errors import PassflowError
from passflow.lint import Base, LintResult, run_lint
from passflow.model import Lang, Model
from passflow.settings import load_settings
from passflow.source.cache import Cache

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
    bool, typer.Option("--hook", help="Compare with HEAD, or use pre-commit's from- and to-ref.")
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
Format = Annotated[FindingFormat, typer.Option("--format", help="How to print the findings.")]


def command(
    base: BaseOption = None,
    hook: Hook = False,
    strict: Strict = False,
    show_all: ShowAll = False,
    accept: Accept = False,
    reason: Reason = None,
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

    Exit status: 1 if there is an error (with --strict, or a warning), else 0.
    """
    if hook and base is None:
        base = os.environ.get("PRE_COMMIT_FROM_REF") or "HEAD"
        rev = rev or os.environ.get("PRE_COMMIT_TO_REF") or None
    if reason is not None and not accept:
        raise PassflowError("--reason is what --accept records. Add --accept.")
    if accept and (sample or rev):
        raise PassflowError("--accept writes to a checkout. Leave out --rev and --sample.")
    workspace = open_workspace(repo, sample, rev, no_cache, fall_back=False)
    tree, settings = workspace.tree, load_settings(workspace.tree)
    earlier = None if base is None else _open_base(workspace, base, declared)

    def scan_docs(known: Model, into: Cache) -> None:
        from passflow.extract.mentions import read_mentions

        read_mentions(tree, {*known.passes, *(earlier.model.passes if earlier else ())}, into)

    model = workspace.model(declared, scan_docs)
    result = run_lint(tree, model, settings, base=earlier, strict=strict, cache=workspace.cache)
    language: Lang = "zh" if lang is options.Language.zh else "en"
    for said in result.notices:
        notice(f"note: {said.say(language)}")
    if accept:
        from passflow.lint.recording import record_accepted

        chosen = [found for found in result.findings if show_all or found.severity != "note"]
        file, count = record_accepted(tree, chosen, reason)
        notice(f"accepted {count} more in {file}." if count else "there is nothing to accept.")
        return
    _print(workspace, result, output_format, language, show_all, output)
    if result.failed:
        raise typer.Exit(1)


def _open_base(workspace: Workspace, base: str, declared: bool) -> Base | None:
    from passflow.source.history import merge_base
    from passflow.source.locate import open_tree

    tree = workspace.tree
    if tree.is_sample:
        raise PassflowError("the sample has no revisions. Leave out --base or --sample.")
    commit = merge_base(tree.root, base, tree.commit)
    if commit is None:
        notice("note: this is the first commit, so every finding is new.")
        return None
    try:
        earlier = Workspace(open_tree(tree.root, commit), workspace.cache)
        return Base(earlier.tree, earlier.model(declared))
    except PassflowError as error:  # the change may be the one that mends it
        notice(f"note: the base cannot be analysed, so every finding counts as new: {error}")
        return None


def _print(
    workspace: Workspace,
    result: LintResult,
    output_format: FindingFormat,
    lang: Lang,
    show_all: bool,
    output: options.Output,
) -> None:
    if output_format is FindingFormat.json:
        emit_json(workspace.origin() | msgspec.structs.asdict(result), output)
    elif output_format is FindingFormat.text:
        from passflow.render.findings.text import Look, render_text

        if output is None:
            look = Look(_wants_colour(), sys.stdout.encoding or "utf-8")
            sys.stdout.write(render_text(result, lang, show_all, look))
        else:
            emit(render_text(result, lang, show_all, Look()), output)
    elif output_format is FindingFormat.github:
        from passflow.render.findings.github import render_github

        emit(render_github(result, lang, show_all), output)
    elif output_format is FindingFormat.gitlab:
        from passflow.render.findings.gitlab import code_quality

        emit_raw_json(code_quality(result, lang), output)
    else:
        from passflow.render.findings.sarif import sarif_log

        emit_raw_json(sarif_log(result, lang), output)


def _wants_colour() -> bool:
    return (
        sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    )
