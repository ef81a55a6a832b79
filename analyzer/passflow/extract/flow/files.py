"""Which files the state flow needs, and their facts: from the cache, or read on all cores."""

import posixpath
import re
from functools import partial

from passflow import limits
from passflow.errors import PassflowError
from passflow.extract.flow.facts import FileFacts
from passflow.knowledge import flow, layout
from passflow.progress import Progress, silent
from passflow.source.cache import Cache
from passflow.source.tree import Tree
from passflow.source.workers import Job, spare_cores

_INCLUDE = re.compile(r'#[ \t]*include[ \t]*["<]([^">\n]+)')
_FILES_WORTH_A_WORKER = 12
_KIND = "code"


def candidate_files(tree: Tree) -> list[str]:
    """Every file whose content can change the state flow."""
    folders = dict.fromkeys((layout.PASSES, *flow.IR_FOLDERS, *flow.FRONT_END_FOLDERS))
    return [path for folder in folders for path in tree.files(folder, layout.CPP_SUFFIXES)]


def needed_files(tree: Tree) -> list[str]:
    """The passes' files, the IR headers that they include, and those headers' source files."""
    known = set(candidate_files(tree))
    by_name: dict[str, list[str]] = {}
    for path in sorted(known):
        by_name.setdefault(posixpath.basename(path), []).append(path)
    pending = tree.files(layout.PASSES, layout.CPP_SUFFIXES)
    needed = set(pending)
    while pending:
        path = pending.pop()
        for written in _INCLUDE.findall(tree.text(path) or ""):
            header = _find_header(path, written, known, by_name)
            if header is not None and header not in needed:
                needed.add(header)
                pending.append(header)
    stems = {posixpath.splitext(posixpath.basename(path))[0] for path in needed}
    return sorted(needed.union(*(by_name.get(f"{stem}.cpp", ()) for stem in stems)))


def in_passes(path: str) -> bool:
    return path.startswith(f"{layout.PASSES}/")


def _find_header(
    includer: str, written: str, known: set[str], by_name: dict[str, list[str]]
) -> str | None:
    for root in (posixpath.dirname(includer), *flow.INCLUDE_ROOTS):
        if (path := posixpath.normpath(f"{root}/{written}")) in known:
            return path
    namesakes = by_name.get(posixpath.basename(written), ())
    return next((path for path in namesakes if path.endswith(f"/{written}")), None)


def read_facts(
    tree: Tree, paths: list[str], cache: Cache, progress: Progress
) -> dict[str, FileFacts]:
    cached = {path: cache.get(_KIND, tree.digest(path) or "", FileFacts) for path in paths}
    facts = {path: found for path, found in cached.items() if found is not None}
    missing = sorted(cached.keys() - facts.keys(), key=lambda p: (-len(tree.read(p) or b""), p))
    if missing:
        import passflow.extract.flow.declarations  # noqa: F401 (once, before workers fork)

        shares = min(spare_cores(), len(missing) // _FILES_WORTH_A_WORKER) + 1
        jobs = [
            Job(partial(_parse, tree, missing[n::shares], cache, silent), dict[str, FileFacts])
            for n in range(1, shares)
        ]
        facts |= _parse(tree, missing[::shares], cache, progress)
        for job in jobs:
            facts |= job.result()
    return {path: facts[path] for path in paths}


def _parse(tree: Tree, paths: list[str], cache: Cache, progress: Progress) -> dict[str, FileFacts]:
    from passflow.extract.flow.declarations import TooDeepError, read_file

    facts = {}
    total, done = sum(len(tree.read(path) or b"") for path in paths), 0
    for path in paths:
        progress("Reading C++", done, total)
        try:
            facts[path] = read_file(tree.text(path) or "")
        except TooDeepError as error:
            raise PassflowError(
                f"{path} nests its code more than {limits.NESTING} levels deep, the most that "
                "passflow reads. Use --declared, which skips pass bodies."
            ) from error
        cache.put(_KIND, tree.digest(path) or "", facts[path])
        done += len(tree.read(path) or b"")
    return facts
