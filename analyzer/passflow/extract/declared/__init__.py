"""The declared facts: strategies, registrations, rules, architectures and configuration.

The evaluator in `cpp/constants` is run on the code that `files` names. The other modules each ask
it for one kind of fact, and `assemble` joins them.
"""

from passflow.extract.declared.files import KEY_FILES, pass_files, pass_sources
from passflow.model import Fact, Model
from passflow.source.cache import Cache
from passflow.source.tree import Tree


class _Stored(Fact, frozen=True):
    model: Model
    consulted: tuple[str, ...]
    """The files that the evaluation looked for. Only the evaluation can tell which they are."""
    fingerprint: str


def read_declared(tree: Tree, cache: Cache) -> Model:
    """The model of declared facts. Raises PassflowError if the tree cannot be analysed."""
    files = pass_files(tree)
    key = tree.fingerprint((*KEY_FILES, *files))
    stored = cache.get("declared", key, _Stored)
    if stored and tree.fingerprint(stored.consulted) == stored.fingerprint:
        return stored.model

    from passflow.extract.declared.assemble import assemble

    sources = pass_sources(tree)
    model = assemble(sources)
    consulted = tuple(sorted(sources.consulted.difference(files)))
    cache.put("declared", key, _Stored(model, consulted, tree.fingerprint(consulted)))
    return model
