"""`verify --run`: a real compile against the source."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from passflow.cli.output import emit, emit_json, language, progress_bar
from passflow.graph.order import named_arch
from passflow.wording import word
from passflow.workspace import Workspace

if TYPE_CHECKING:
    from passflow.runs.facts import RealRun


def check_run(
    workspace: Workspace,
    path: Path,
    arch: str | None,
    declared: bool,
    as_json: bool,
    tree_words: Sequence[str],
) -> int:
    """Print what the compile did. The status is 1 if it failed or ran another order."""
    from passflow.render.document import in_both_languages
    from passflow.render.runs.summary import run_text
    from passflow.runs.observation import observe

    model = workspace.model(declared)
    with progress_bar() as progress:
        run = observe(model, path, arch, progress)
    if as_json:
        emit_json({**workspace.origin(), **in_both_languages(run)})
    else:
        tree, offer = word(workspace.tree.name, language()), (str(path), *tree_words)
        emit(run_text(run, tree, language(), offer, can_draw_bars()))
    return run_status(run)


def view_run(
    workspace: Workspace,
    path: Path,
    arch: str | None,
    declared: bool,
    output: Path | None,
) -> int:
    """Write the viewer. The status is that of `check_run`."""
    from passflow.render.viewer.page import viewer_html
    from passflow.runs.diffs import pass_diffs
    from passflow.runs.observation import observe

    model = workspace.model(declared)
    with progress_bar() as progress:
        run = observe(model, path, arch, progress)
        diffs = pass_diffs(model, path, progress=progress, arch=next(reversed(run.arches), None))
        page = viewer_html(workspace, model, run, diffs, language())
    emit(page, output, utf8=True)
    return run_status(run)


def compare(
    workspace: Workspace,
    paths: tuple[Path, Path],
    arch: str | None,
    declared: bool,
    as_json: bool,
) -> int:
    """Print where two runs part. As with `diff`, the status is 1 if they do."""
    from passflow.render.document import in_both_languages
    from passflow.render.runs.comparison import comparison_text
    from passflow.runs.comparison import compare_runs

    model = workspace.model(declared)
    arch = named_arch(model, arch)
    with progress_bar() as progress:
        found = compare_runs(model, *paths, arch, progress)
    if as_json:
        emit_json(workspace.origin() | in_both_languages(found))
    else:
        emit(comparison_text(found, (str(paths[0]), str(paths[1])), language()))
    return 1 if found.divergences else 0 if found.same else 2


def run_status(run: "RealRun") -> int:
    if run.failed_in or not run.agrees:
        return 1
    return 0 if run.complete else 2


def tree_options(repo: Path | None, sample: bool, rev: str | None) -> list[str]:
    """The words that make an offered command read the same tree."""
    named = (("--repo", str(repo or "")), ("--rev", rev))
    return (
        ["--sample"]
        if sample
        else [word for name, value in named if value for word in (name, value)]
    )


def can_draw_bars() -> bool:
    from passflow.render.runs.summary import BAR_CHARACTERS

    try:
        BAR_CHARACTERS.encode(sys.stdout.encoding or "ascii")
    except UnicodeEncodeError:
        return False
    return True
