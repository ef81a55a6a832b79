"""Finding the tree that the user means."""

import os
from pathlib import Path

from passflow.errors import PassflowError
from passflow.knowledge import layout
from passflow.model.message import Message, message
from passflow.resources import data_folder
from passflow.source.folder import FolderTree, find_git_root, is_sparse
from passflow.source.tree import Tree


def find_root(start: Path) -> Path | None:
    """The root of the PyPTO checkout around `start`, or None if there is none."""
    start = start.resolve()
    for folder in (start, *start.parents):
        if os.path.isdir(folder / layout.PASSES):
            return folder
        if os.path.isfile(folder / layout.NAMESAKE_MARKER):
            raise _namesake(str(folder))
    return None


def open_tree(path: str | Path = ".", rev: str | None = None) -> Tree:
    """The PyPTO checkout that holds `path`: its files on disk, or those of revision `rev`."""
    start = _existing(path)
    root = find_root(start)
    if rev is None:
        if root is None:
            raise _no_tree(start)
        if is_sparse(root):
            from passflow.source.sparse import SparseTree

            return SparseTree(root)
        return FolderTree(root)

    from passflow.source.revision import RevisionTree

    # A sparse or bare clone has the passes in git alone.
    return _with_passes(RevisionTree(root or find_git_root(start) or start, rev))


def open_staged(path: str | Path = ".") -> Tree:
    """What the next commit will hold, in the PyPTO checkout that holds `path`."""
    from passflow.source.index import IndexTree

    start = _existing(path)
    if (root := find_root(start) or find_git_root(start)) is None:
        raise _no_tree(start)
    return _with_passes(IndexTree(root))


def _existing(path: str | Path) -> Path:
    start = Path(os.path.expanduser(path))
    if not os.path.exists(start):
        raise PassflowError(message("load.tree.no_path", path=str(start)))
    return start


def _with_passes(tree: Tree) -> Tree:
    if not tree.files(layout.PASSES):
        if tree.digest(layout.NAMESAKE_MARKER):
            raise _namesake(tree.name)
        raise PassflowError(message("load.tree.no_passes", tree=tree.name, folder=layout.PASSES))
    return tree


def open_sample() -> Tree:
    """The small PyPTO-shaped tree that ships with passflow."""
    return FolderTree(data_folder("samples") / "tree", is_sample=True)


def is_sparse_pypto(start: Path) -> bool:
    """Whether `start` lies in a clone whose HEAD has the passes that its work tree lacks."""
    if (root := find_git_root(start)) is None:
        return False

    from passflow.source import git

    return bool(git.ask(root, "ls-tree", "HEAD", layout.PASS_MANAGER))


def _no_tree(start: Path) -> PassflowError:
    if is_sparse_pypto(start):
        root = str(find_git_root(start))
        return PassflowError(message("load.sparse.no_passes", folder=layout.PASSES, root=root))
    return PassflowError(message("load.tree.not_found", path=str(start), folder=layout.PASSES))


def _namesake(tree: Message | str) -> PassflowError:
    return PassflowError(message("load.tree.namesake", tree=tree, file=layout.NAMESAKE_MARKER))
