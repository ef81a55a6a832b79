"""Which files the state flow needs, and their facts: from the cache, or read on all cores."""

import posixpath

from passflow import limits
from passflow.cpp.facts import FileFacts, TypeFacts, VariableFacts
from passflow.cpp.includes import find_header, written_includes
from passflow.errors import PassflowError
from passflow.knowledge import flow, layout
from passflow.model import message
from passflow.model.code_map import Declared
from passflow.progress import Progress, silent
from passflow.source.cache import Cache
from passflow.source.tree import Tree
from passflow.source.workers import on_all_cores

_FILES_WORTH_A_WORKER = 12
_KIND = "code"


def candidate_files(tree: Tree) -> list[str]:
    """Every file whose content can change the state flow."""
    return [*_files_under(tree, (layout.PASSES, *flow.IR_FOLDERS)), *_of_the_ends(tree)]


def _files_under(tree: Tree, folders: tuple[str, ...]) -> list[str]:
    return [path for folder in folders for path in tree.files(folder, layout.CPP_SUFFIXES)]


def _of_the_ends(tree: Tree) -> list[str]:
    single = [path for path in flow.BACK_END_FILES if tree.digest(path)]
    return [*_files_under(tree, (*flow.FRONT_END_FOLDERS, *flow.BACK_END_FOLDERS)), *single]


def needed_files(tree: Tree, cache: Cache) -> dict[str, str]:
    """The passes' files, both ends', the IR headers that they include, and those headers' sources.

    Each has its digest.
    """
    optional = _files_under(tree, flow.IR_FOLDERS)
    needed = {*_files_under(tree, (layout.PASSES,)), *_of_the_ends(tree)}
    known, pending = set(optional), sorted(needed)
    by_name = {posixpath.basename(path): path for path in reversed(optional)}
    includes = _includes(tree, [*pending, *optional], cache)
    for path in pending:
        for name in includes[path]:
            if namesake := by_name.get(posixpath.basename(name)):
                header = find_header(name, path, flow.INCLUDE_ROOTS, known.__contains__)
                header = header or (namesake if namesake.endswith(f"/{name}") else None)
                if header is not None and header not in needed:
                    needed.add(header)
                    pending.append(header)
    stems = {posixpath.splitext(posixpath.basename(path))[0] for path in needed}
    needed.update(by_name[f"{stem}.cpp"] for stem in stems if f"{stem}.cpp" in by_name)
    return {path: tree.digest(path) or "" for path in sorted(needed)}


def _includes(tree: Tree, paths: list[str], cache: Cache) -> dict[str, list[str]]:
    """What each file includes. One entry holds them all, which is faster than reading each."""
    digests = {path: tree.digest(path) or "" for path in paths}
    known = cache.get("includes", str(tree.root), dict[str, list[str]]) or {}
    new = {d: written_includes(tree.read(p) or b"") for p, d in digests.items() if d not in known}
    if new:
        known = {digest: new.get(digest, known.get(digest, [])) for digest in digests.values()}
        cache.put("includes", str(tree.root), known)
    return {path: known[digest] for path, digest in digests.items()}


def cached_facts(cache: Cache, digest: str) -> FileFacts | None:
    return cache.get(_KIND, digest, FileFacts)


def declared_in(tree: Tree, path: str, cache: Cache) -> list[Declared]:
    """In the order of the file. Empty if there is no such file."""
    digest = tree.digest(path)
    facts = read_facts(tree, {path: digest}, cache, silent)[path] if digest else FileFacts()

    def one(scope: str, name: str, line: int, is_function: bool = False) -> Declared:
        return Declared(f"{scope.rpartition('::')[2]}::{name}", line, is_function)

    named: tuple[TypeFacts | VariableFacts, ...] = (*facts.types, *facts.variables)
    found = [one(each.scope, each.name, each.line) for each in named]
    found += [one(enum.name, *member) for enum in facts.types for member in enum.members]
    found += [one(f.scope, f.name, f.line, True) for f in facts.functions if not f.body]
    return sorted(found, key=lambda each: each.line)


def read_facts(
    tree: Tree, paths: dict[str, str], cache: Cache, progress: Progress
) -> dict[str, FileFacts]:
    cached = {path: cached_facts(cache, digest) for path, digest in paths.items()}
    facts = {path: found for path, found in cached.items() if found is not None}
    missing = sorted(cached.keys() - facts.keys(), key=lambda p: (-len(tree.read(p) or b""), p))
    if missing:
        facts |= zip(missing, _parse(tree, missing, cache, progress), strict=True)
    return {path: facts[path] for path in paths}


def _parse(tree: Tree, paths: list[str], cache: Cache, progress: Progress) -> list[FileFacts]:
    from passflow.cpp.declarations import TooDeepError, read_file

    def parse(at: int) -> FileFacts:
        try:
            facts = read_file(tree.text(paths[at]) or "")
        except TooDeepError as error:
            raise PassflowError(
                message("flow.error.deep", file=paths[at], most=limits.NESTING)
            ) from error
        cache.put(_KIND, tree.digest(paths[at]) or "", facts)
        return facts

    def tell(done: int) -> None:
        progress(message("flow.progress.reading"), done, len(paths))

    return on_all_cores(parse, len(paths), FileFacts, len(paths) // _FILES_WORTH_A_WORKER, tell)
