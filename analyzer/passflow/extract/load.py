"""The whole model of a tree."""

from collections.abc import Callable, Mapping

import msgspec
from msgspec import structs

from passflow.extract.declared import read_declared
from passflow.model import Fact, Model, Option, Purpose
from passflow.model.code_map import CodeMap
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
    options: Mapping[str, str] | None = None,
) -> Model:
    """Read a tree. With `declared`, skip pass bodies, options and docs, which is much faster.

    `options` holds values, as JSON, that stand in for the defaults of these dotted keys.
    Raises PassflowError if the tree cannot be analysed. Without a `cache` nothing is kept.
    """
    cache = cache or Cache()
    model = read_declared(tree, cache)
    if declared:
        return model
    model = _with_state_flow(tree, model, cache, progress, meanwhile, options or {})
    described = _descriptions(tree, model, cache)
    passes = {
        name: structs.replace(found, purposes=described.purposes.get(name, ()))
        for name, found in model.passes.items()
    }
    return structs.replace(model, passes=passes, options=described.options, declared_only=False)


def load_code_map(
    tree: Tree, cache: Cache, progress: Progress = silent, options: Mapping[str, str] | None = None
) -> CodeMap:
    from passflow.extract.flow.code_map import LinkedCode
    from passflow.extract.flow.survey import survey_tree

    model = read_declared(tree, cache)
    known = _descriptions(tree, model, cache).options
    return LinkedCode(survey_tree(tree, model, cache, progress), known, options or {})


def _with_state_flow(
    tree: Tree,
    model: Model,
    cache: Cache,
    progress: Progress,
    meanwhile: Meanwhile | None,
    overrides: Mapping[str, str],
) -> Model:
    from passflow.extract.flow.files import candidate_files
    from passflow.extract.flow.stored import StoredModel
    from passflow.extract.options import option_files

    def infer() -> StoredModel:
        from passflow.extract.flow.link import link
        from passflow.extract.flow.survey import survey_tree
        from passflow.source.workers import ahead

        def the_rest(into: Cache) -> None:
            _descriptions(tree, model, into)
            if meanwhile:
                meanwhile(model, into)

        wait = ahead(cache, the_rest)
        survey = survey_tree(tree, model, cache, progress)
        wait()
        return link(survey, _descriptions(tree, model, cache).options, overrides, cache, progress)

    files = tree.fingerprint((*candidate_files(tree), *option_files(tree)))
    key = files + msgspec.json.encode((model, overrides)).decode()
    return cache.memo("flow", key, StoredModel, infer).model()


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
