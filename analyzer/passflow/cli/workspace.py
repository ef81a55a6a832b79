"""From the shared options to a tree, a cache and a model."""

from pathlib import Path
from typing import NamedTuple

from passflow.cli.output import notice, progress_bar
from passflow.errors import PassflowError
from passflow.extract.load import Meanwhile, load_model
from passflow.knowledge import layout
from passflow.model import Model
from passflow.source.cache import Cache
from passflow.source.locate import find_root, is_sparse_pypto, open_sample, open_tree
from passflow.source.tree import Tree


class Workspace(NamedTuple):
    tree: Tree
    cache: Cache

    def model(self, declared: bool = False, meanwhile: Meanwhile | None = None) -> Model:
        with progress_bar() as progress:
            model = load_model(
                self.tree,
                declared=declared,
                cache=self.cache,
                progress=progress,
                meanwhile=meanwhile,
            )
        if _lacks_the_ir(model):
            notice(
                f"warning: {self.tree.describe()} lacks the IR's classes, so no state flow is "
                f"inferred. In a sparse checkout, add {layout.INTERFACE} or use --rev HEAD."
            )
        return model

    def origin(self) -> dict[str, object]:
        """What a JSON document says of the tree that it describes."""
        return {"sample": self.tree.is_sample, "revision": self.tree.commit}


def open_workspace(
    repo: Path | None, sample: bool, rev: str | None, no_cache: bool, fall_back: bool = True
) -> Workspace:
    """With `fall_back`, the sample stands in when no checkout is named or in sight."""
    cache = Cache() if no_cache else Cache.default()
    if sample:
        if rev is not None:
            raise PassflowError("the sample has no revisions. Leave out --rev or --sample.")
        return Workspace(open_sample(), cache)
    here = repo or Path.cwd()
    if (
        fall_back
        and repo is None
        and rev is None
        and not (find_root(here) or is_sparse_pypto(here))
    ):
        notice("note: no PyPTO checkout here, so this is the bundled sample. Name one with --repo.")
        return Workspace(open_sample(), cache)
    return Workspace(open_tree(here, rev), cache)


def _lacks_the_ir(model: Model) -> bool:
    """Whether pass bodies were read, yet none touches a field."""
    has_fields = any(state.kind == "field" for state in model.states.values())
    return not has_fields and any(found.entry_point for found in model.passes.values())
