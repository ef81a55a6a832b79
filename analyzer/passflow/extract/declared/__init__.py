"""The declared facts: strategies, registrations, rules, architectures and configuration.

`sources` and `units` find definitions; `machine`, `expressions`, `statements`, `calls` and
`library` evaluate them; the other modules each ask for one kind of fact, and `assemble` joins them.
"""

from passflow.cpp.constants.sources import KEY_FILES, Sources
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
    sources = Sources(tree)
    key = tree.fingerprint((*KEY_FILES, *sources.pass_files))
    stored = cache.get("declared", key, _Stored)
    if stored and tree.fingerprint(stored.consulted) == stored.fingerprint:
        return stored.model

    from passflow.extract.declared.assemble import assemble

    model = assemble(sources)
    consulted = tuple(sorted(sources.consulted.difference(sources.pass_files)))
    cache.put("declared", key, _Stored(model, consulted, tree.fingerprint(consulted)))
    return model
