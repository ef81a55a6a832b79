"""The text that questions are ranked from: the words of pass code, and the docs.

The readers are imported on a cache miss only: compiling their patterns costs more than a hit.
"""

from collections.abc import Sequence
from functools import partial
from itertools import groupby
from pathlib import Path

from passflow import limits
from passflow.errors import PassflowError
from passflow.knowledge import layout, prose
from passflow.knowledge.options import FILES as CONFIG_FILES
from passflow.model import Model, message
from passflow.model.prose import CodeProse, DocFacts, Prose
from passflow.source.cache import Cache
from passflow.source.folder import FolderTree
from passflow.source.tree import Tree, without_sites

_MOST_USER_DOCS = 10 * limits.PASSES


def read_prose(tree: Tree, model: Model, cache: Cache, docs: Sequence[Path] = ()) -> Prose:
    """The words of a tree, and of the folders `docs`. The declared model is enough.

    It is cached folder by folder, so a worker can call it ahead of time and drop the result.
    """
    code: list[CodeProse] = []
    files = sorted(code_files(tree), key=_shard)
    for _, group in groupby(files, _shard):
        paths = list(group)
        read = partial(_read_code, tree, paths)
        code += cache.memo("prose", tree.fingerprint(paths), tuple[CodeProse, ...], read)

    def facts(source: Tree, paths: list[str], prefix: str) -> DocFacts:
        passes = sorted(model.passes)
        key = repr((source.fingerprint(paths), tree.fingerprint(CONFIG_FILES), prefix, passes))
        read = partial(_read_docs, source, paths, prefix, passes, tree)
        return cache.memo("docs", key, DocFacts, read)

    found = [facts(tree, doc_files(tree), ""), *(facts(*_user_docs(folder)) for folder in docs)]
    return Prose(
        tuple(code),
        tuple(passage for part in found for passage in part.passages),
        tuple(claim for part in found for claim in part.claims),
    )


def code_files(tree: Tree) -> list[str]:
    plumbing = tuple(f"{layout.PASSES}/{folder}/" for folder in prose.PLUMBING_FOLDERS)
    return [p for p in tree.files(layout.PASSES, layout.CPP_SUFFIXES) if not p.startswith(plumbing)]


def doc_files(tree: Tree) -> list[str]:
    """The pages that can be about passes, judged by their paths."""

    def wanted(path: str) -> bool:
        return any(word in path.lower() for word in prose.WANTED_DOC_WORDS)

    skipped = set(prose.SKIPPED_DOC_FOLDERS)
    pages = [path for path in without_sites(tree.files(prose.USER_DOCS)) if path.endswith(".md")]
    return [
        *filter(wanted, tree.files(prose.NOTES, (".md",))),
        *(path for path in pages if skipped.isdisjoint(path.split("/")) or wanted(path)),
        *tree.files(layout.PASSES, (".md",)),
    ]


def _shard(path: str) -> list[str]:
    """The folder at most two levels under the passes folder: one cache entry each."""
    return path.removeprefix(layout.PASSES).split("/")[1:-1][:2]


def _read_code(tree: Tree, paths: list[str]) -> tuple[CodeProse, ...]:
    from passflow.extract.prose.code import read_code_prose

    return tuple(read_code_prose(path, tree.text(path) or "") for path in paths)


def _read_docs(
    source: Tree, paths: list[str], prefix: str, passes: list[str], tree: Tree
) -> DocFacts:
    from passflow.extract.options import pass_option_names
    from passflow.extract.prose.docs import read_doc

    names, options = frozenset(passes), pass_option_names(tree)
    pages = [read_doc(prefix + path, source.text(path) or "", names, options) for path in paths]
    return DocFacts(
        tuple(passage for page in pages for passage in page.passages),
        tuple(claim for page in pages for claim in page.claims),
    )


def _user_docs(folder: Path) -> tuple[Tree, list[str], str]:
    """A folder of the user's, its pages, and the prefix under which they are cited."""
    if not folder.is_dir():
        raise PassflowError(message("cpp.error.docs_folder", folder=str(folder)))
    source = FolderTree(folder)
    paths = source.files("", prose.DOC_SUFFIXES)
    if not 0 < len(paths) <= _MOST_USER_DOCS:
        what = "cpp.error.too_many_docs" if paths else "cpp.error.no_docs"
        suffixes = ", ".join(prose.DOC_SUFFIXES)
        raise PassflowError(
            message(what, folder=str(folder), most=_MOST_USER_DOCS, suffixes=suffixes)
        )
    return source, paths, f"{folder.as_posix().rstrip('/')}/"
