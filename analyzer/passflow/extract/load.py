"""The whole model of a tree."""

from collections.abc import Callable

import msgspec
from msgspec import structs

from passflow.extract.declared import read_declared
from passflow.model import Fact, Model, Option, Place, Purpose
from passflow.progress import Progress, silent
from passflow.source.cache import Cache
from passflow.source.tree import Tree

Meanwhile = Callable[[Model, Cache], object]
"""Work on the declared model that fills the cache, done on a spare core during a cold read."""


class _Descriptions(Fact, frozen=True):
    options: dict[str, Option]
    purposes: dict[str, tuple[Purpose, ...]]


def load_model(
    tree: Tree,
    *,
    declared: bool = False,
    cache: Cache | None = None,
    progress: Progress = silent,
    meanwhile: Meanwhile | None = None,
) -> Model:
    """Read a tree. With `declared`, skip pass bodies, options and docs, which is much faster.

    Raises PassflowError if the tree cannot be analysed. Without a `cache` nothing is kept.
    """
    cache = cache or Cache()
    model = read_declared(tree, cache)
    if declared:
        return model
    model = _with_state_flow(tree, model, cache, progress, meanwhile)
    described = _descriptions(tree, model, cache)
    passes = {
        name: structs.replace(found, purposes=described.purposes.get(name, ()))
        for name, found in model.passes.items()
    }
    return structs.replace(model, passes=passes, options=described.options, declared_only=False)


def _with_state_flow(
    tree: Tree, model: Model, cache: Cache, progress: Progress, meanwhile: Meanwhile | None
) -> Model:
    from passflow.extract.flow.files import candidate_files, needed_files, read_facts

    def infer() -> Model:
        from passflow.extract.flow.front_end import scan_front_end
        from passflow.extract.flow.link import link
        from passflow.source.workers import ahead

        def the_rest(into: Cache) -> None:
            scan_front_end(tree, into)
            _descriptions(tree, model, into)
            if meanwhile:
                meanwhile(model, into)

        def front_end() -> dict[str, Place]:
            wait()
            return scan_front_end(tree, cache)

        files = read_facts(tree, needed_files(tree), cache, progress)
        wait = ahead(cache, the_rest)  # linking keeps only one core busy
        return link(model, files, front_end, progress)

    key = tree.fingerprint(candidate_files(tree)) + msgspec.json.encode(model).decode()
    return cache.memo("flow", key, Model, infer)


def _descriptions(tree: Tree, model: Model, cache: Cache) -> _Descriptions:
    from passflow.extract.options import option_files, read_options
    from passflow.extract.purposes import purpose_files, read_purposes

    key = tree.fingerprint((*option_files(tree), *purpose_files(tree, model)))
    return cache.memo(
        "descriptions",
        key + " ".join(model.passes),
        _Descriptions,
        lambda: _Descriptions(read_options(tree), read_purposes(tree, model)),
    )
