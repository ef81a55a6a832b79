"""Which of PyPTO's files the evaluator is given, and which are worth parsing for what."""

import re

from passflow.cpp.constants.sources import Memo, Project, Sources
from passflow.errors import PassflowError
from passflow.knowledge import declared, layout
from passflow.model import Message, message
from passflow.source.tree import Tree

KEY_FILES = (layout.PASS_MANAGER, layout.PASS_DEPENDENCY, layout.PASS_TYPE, layout.CONFIG)

_HEAD = rb"\b((?:[^;{}()/]++|//[^\n]*+|/\*.{0,4000}?\*/){1,64}+)\{"
# Two patterns: one that starts with a literal is searched for many times faster.
_HEADS = [re.compile(keyword + _HEAD, re.DOTALL) for keyword in (b"class", b"struct")]
_WORD = re.compile(rb"\w+")
_REGISTERING = (declared.REGISTER_PASS.encode(), declared.REGISTER_STRATEGY.encode())

_bases: Memo[frozenset[str]] = Memo(20_000)
_registering: Memo[bool] = Memo(20_000)


def pass_files(tree: Tree) -> list[str]:
    return tree.files(layout.PASSES, layout.CPP_SUFFIXES)


def pass_sources(tree: Tree) -> Sources:
    project = Project(
        files=(*pass_files(tree), layout.PLATFORM),
        include_roots=(layout.SOURCES, layout.PUBLIC_HEADERS, layout.PASSES, layout.INTERFACE),
        reporting_macro=declared.REPORTING_MACRO,
        # Most of a pass's header declares methods that say nothing of the pipeline.
        abridged_folders=tuple(f"{layout.PASSES}/{folder}/" for folder in layout.STAGE_FOLDERS),
        kept_method=declared.PASS_ENTRY_POINT,
    )
    return Sources(tree, project)


def require(sources: Sources, path: str, holds: Message) -> None:
    if not sources.exists(path):
        tree = sources.tree.name
        raise PassflowError(message("cpp.error.no_file", tree=tree, file=path, holds=holds))


def may_register(sources: Sources, path: str) -> bool:
    return _registering.get(sources.tree, path, lambda: _may_register(sources.data(path)))


def base_words(sources: Sources, path: str) -> frozenset[str]:
    """The words in the heads of a file's derived classes. Comments count: only "no" is certain."""
    return _bases.get(sources.tree, path, lambda: _base_words(path, sources.data(path)))


def _may_register(data: bytes) -> bool:
    return any(word in data for word in _REGISTERING)


def _base_words(path: str, data: bytes) -> frozenset[str]:
    if not path.endswith(layout.CPP_HEADERS) and not _may_register(data):
        return frozenset()  # nothing could register a class of this file
    heads = b" ".join(
        head.partition(b":")[2] for pattern in _HEADS for head in pattern.findall(data)
    )
    return frozenset(word.decode() for word in _WORD.findall(heads))
