"""Pass names in scripts, configuration and docs. Each file is reduced to a few facts."""

import re
import zlib
from collections.abc import Collection, Iterator

from passflow.errors import PassflowError
from passflow.knowledge import layout
from passflow.knowledge import lint as known
from passflow.model.mention import FileMentions, Mentions
from passflow.source.cache import Cache
from passflow.source.history import project_files
from passflow.source.tree import Tree, without_sites

_BUCKETS = 32
"""Files share cache entries: one each is slow to read back, one for all is slow to renew.
Code, which is edited most and scanned fastest, has buckets of its own."""


def read_mentions(tree: Tree, names: Collection[str], cache: Cache) -> Mentions:
    """What the tree's text says of these passes, and of words that stand where a pass should."""
    buckets: dict[tuple[bool, int], list[str]] = {}
    skipped = []
    for path in _searched_files(tree):
        try:
            if tree.digest(path):
                bucket = zlib.crc32(path.encode(errors="surrogateescape")) % _BUCKETS
                buckets.setdefault((path.endswith(layout.CPP_SUFFIXES), bucket), []).append(path)
        except PassflowError:
            skipped.append(path)

    found: list[FileMentions] = []
    wanted = frozenset(names)
    for paths in buckets.values():
        key = tree.fingerprint(paths) + " ".join(sorted(wanted))
        stored = cache.get("mentions", key, Mentions)
        if stored is None:
            stored = _read(tree, paths, wanted)
            if not stored.skipped:
                cache.put("mentions", key, stored)
        found += stored.files
        skipped += stored.skipped
    searched = len({path for paths in buckets.values() for path in paths}.difference(skipped))
    return Mentions(tuple(sorted(found, key=lambda f: f.file)), searched, tuple(sorted(skipped)))


def _read(tree: Tree, paths: list[str], names: frozenset[str]) -> Mentions:
    from passflow.extract.mentions.scan import scan_code, scan_text

    found, skipped = [], []
    for path in paths:
        try:
            text = tree.text(path) or ""
        except PassflowError:
            skipped.append(path)
            continue
        is_code = path.endswith(layout.CPP_SUFFIXES)
        facts = scan_code(path, text) if is_code else scan_text(path, text, names)
        if facts != FileMentions(path):
            found.append(facts)
    return Mentions(tuple(found), len(paths), tuple(skipped))


def _searched_files(tree: Tree) -> Iterator[str]:
    listed = project_files(tree.root) if tree.on_disk else None
    suffixes = (*known.DOC_SUFFIXES, *known.SCRIPT_SUFFIXES)
    code_folders = tuple(f"{folder}/" for folder in known.CODE_FOLDERS)
    is_history = re.compile(known.HISTORY_FILES).search
    for path in without_sites(tree.files() if listed is None else listed):
        is_code = path.startswith(code_folders) and path.endswith(layout.CPP_SUFFIXES)
        if is_code or path.endswith(suffixes):
            parts = path.split("/")
            is_ours = parts[0] not in known.OUTPUT_FOLDERS and path.isprintable()
            if is_ours and known.SKIPPED_FOLDERS.isdisjoint(parts) and not is_history(parts[-1]):
                yield path
