"""`verify --run`: a real compile against the source."""

import sys
from pathlib import Path

from passflow.cli.output import emit, emit_json, progress_bar
from passflow.cli.workspace import Workspace
from passflow.model import Lang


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
    if run.failed_in or not run.agrees:
        return 1
    return 0 if run.complete else 2


def _can_print(text: str) -> bool:
    try:
        text.encode(sys.stdout.encoding or "ascii")
    except UnicodeEncodeError:
        return False
    return True
