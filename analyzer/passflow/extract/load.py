"""The whole model of a tree."""

from passflow.model import Model
from passflow.progress import Progress, silent
from passflow.source.cache import Cache
from passflow.source.tree import Tree


def load_model(
    tree: Tree, *, declared: bool = False, cache: Cache | None = None, progress: Progress = silent
) -> Model:
    """Read a tree. With `declared`, skip pass bodies, options and docs, which is much faster.

    Raises PassflowError if the tree cannot be analysed. Without a `cache` nothing is kept.
    """
    from passflow.extract.declared import read_declared

    return read_declared(tree, cache or Cache())
