"""From the shared options to a workspace."""

from pathlib import Path

from passflow.cli.output import notice, progress_bar
from passflow.errors import PassflowError
from passflow.model.message import message
from passflow.source.locate import find_root, is_sparse_pypto, open_sample, open_staged, open_tree
from passflow.workspace import Workspace


def open_workspace(
    repo: Path | None,
    sample: bool,
    rev: str | None,
    no_cache: bool,
    fall_back: bool = True,
    staged: bool = False,
) -> Workspace:
    """With `fall_back`, the sample stands in when no checkout is named or in sight.

    With `staged` and no `rev`, the tree is what the next commit will hold.
    """
    here = repo or Path.cwd()
    if sample:
        if rev is not None:
            raise PassflowError(message("load.sample.with_rev"))
        tree = open_sample()
    elif staged and rev is None:
        tree = open_staged(here)
    elif fall_back and repo is None and rev is None and not _in_a_checkout(here):
        notice(message("load.sample.stands_in"), "note")
        tree = open_sample()
    else:
        tree = open_tree(here, rev)
    return Workspace.open(tree, cached=not no_cache, watch=progress_bar)


def _in_a_checkout(folder: Path) -> bool:
    return bool(find_root(folder)) or is_sparse_pypto(folder)
