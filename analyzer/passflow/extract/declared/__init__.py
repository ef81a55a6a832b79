"""The declared facts: strategies, registrations, rules, architectures and configuration.

The evaluator in `cpp/constants` is run on the code that `files` names. The other modules each ask
it for one kind of fact, and `assemble` joins them.
"""

from passflow.cpp.constants.sources import Sources, has_word
from passflow.extract.declared.files import KEY_FILES, may_register, pass_files, pass_sources
from passflow.knowledge import layout
from passflow.model import Fact, Model
from passflow.source.cache import Cache
from passflow.source.tree import Tree


class _Stored(Fact, frozen=True):
    model: Model
    depends_on: tuple[str, ...]
    """The files that matter beside those in the key. Only the evaluation can tell which."""
    fingerprint: str
    skimmed: dict[str, tuple[str | None, str]] = {}
    """The files that were only searched: the digest of each, and the words that it lacked."""


def read_declared(tree: Tree, cache: Cache) -> Model:
    """The model of declared facts. Raises PassflowError if the tree cannot be analysed."""
    files, sources = pass_files(tree), pass_sources(tree)
    # Most edits are to the body of a pass, which leaves the last evaluation valid.
    bodies = {path for path in files if not path.endswith(layout.CPP_HEADERS)} - {*KEY_FILES}
    but_bodies = tree.fingerprint((*KEY_FILES, *(p for p in files if p not in bodies)))
    but_bodies += "\0".join(files)
    exact = tree.fingerprint((*KEY_FILES, *files))
    for key in (exact, but_bodies):
        if (stored := cache.get("declared", key, _Stored)) and _is_valid(stored, sources):
            return stored.model

    from passflow.extract.declared.assemble import assemble

    model, trail = assemble(sources), sources.trail
    outside = tuple(sorted(trail.consulted.difference(files)))
    cache.put("declared", exact, _Stored(model, outside, tree.fingerprint(outside)))
    used = (*outside, *sorted(bodies & trail.used))
    skimmed = {p: (tree.digest(p), " ".join(trail.lacking.get(p, ()))) for p in bodies - trail.used}
    cache.put("declared", but_bodies, _Stored(model, used, tree.fingerprint(used), skimmed))
    return model


def _is_valid(stored: _Stored, sources: Sources) -> bool:
    def has_more(path: str, words: str) -> bool:
        data = sources.data(path)
        return may_register(sources, path) or any(has_word(data, w.encode()) for w in words.split())

    tree = sources.tree
    return tree.fingerprint(stored.depends_on) == stored.fingerprint and not any(
        tree.digest(path) != digest and has_more(path, words)
        for path, (digest, words) in stored.skimmed.items()
    )
