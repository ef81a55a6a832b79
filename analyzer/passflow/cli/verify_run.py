"""`verify --run`: a real compile against the source."""

import sys
from pathlib import Path

from msgspec import structs

from passflow.cli.output import emit, emit_json, progress_bar
from passflow.cli.workspace import Workspace
from passflow.model import Lang


def check_run(
    workspace: Workspace, path: Path, arch: str | None, declared: bool, lang: Lang, as_json: bool
) -> int:
    """Print what the compile did. The status is 1 if it failed or ran another order."""
    from passflow.render.run import BAR_CHARACTERS, run_text
    from passflow.runs import observe

    model = workspace.model(declared)
    with progress_bar() as progress:
        run = observe(model, path, arch, progress)
    if as_json:
        emit_json({**workspace.origin(), **structs.asdict(run)})
    else:
        emit(run_text(run, workspace.tree.describe(), lang, blocks=_can_print(BAR_CHARACTERS)))
    return 0 if run.agrees and run.failed_in is None else 1


def _can_print(text: str) -> bool:
    try:
        text.encode(sys.stdout.encoding or "ascii")
    except UnicodeEncodeError:
        return False
    return True
