"""`verify --run`: a real compile against the source."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from passflow.cli.output import emit, emit_json, progress_bar
from passflow.model import Lang
from passflow.workspace import Workspace

if TYPE_CHECKING:
    from passflow.runs.facts import Run


def check_run(
    workspace: Workspace,
    path: Path,
    arch: str | None,
    declared: bool,
    lang: Lang,
    as_json: bool,
) -> int:
    """Print what the compile did. The status is 1 if it failed or ran another order."""
    from passflow.render.run import BAR_CHARACTERS, run_text
    from passflow.render.run_phrases import in_both_languages
    from passflow.render.wording import word
    from passflow.runs import observe

    model = workspace.model(declared)
    with progress_bar() as progress:
        run = observe(model, path, arch, progress)
    if as_json:
        emit_json({**workspace.origin(), **in_both_languages(run)})
    else:
        emit(
            run_text(run, word(workspace.tree.name, lang), lang, blocks=_can_print(BAR_CHARACTERS))
        )
    return _status(run)


def view_run(
    workspace: Workspace,
    path: Path,
    arch: str | None,
    declared: bool,
    lang: Lang,
    output: Path | None,
) -> int:
    """Write the viewer. The status is that of `check_run`."""
    from passflow.render.viewer.page import viewer_html
    from passflow.runs import observe
    from passflow.runs.diffs import pass_diffs

    model = workspace.model(declared)
    with progress_bar() as progress:
        run = observe(model, path, arch, progress)
        diffs = pass_diffs(model, path, progress=progress, arch=arch)
        page = viewer_html(workspace, model, run, diffs, lang)
    emit(page, output, utf8=True)
    return _status(run)


def _status(run: "Run") -> int:
    if run.failed_in or not run.agrees:
        return 1
    return 0 if run.complete else 2


def _can_print(text: str) -> bool:
    try:
        text.encode(sys.stdout.encoding or "ascii")
    except UnicodeEncodeError:
        return False
    return True
