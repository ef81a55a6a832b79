"""The whole model of a tree."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

import msgspec
from msgspec import structs

from passflow.extract.declared import read_declared
from passflow.model import Fact, Model, Option, Purpose
from passflow.model.invariant import Invariant, Omission
from passflow.progress import Progress
from passflow.source.cache import Cache
from passflow.source.tree import Tree

if TYPE_CHECKING:
    from passflow.extract.flow.survey import Survey
    from passflow.model.code_map import CodeMap

Meanwhile = Callable[[Model, Cache], object]
"""Work on the declared model that fills the cache, done on a spare core during a cold read."""


class _Descriptions(Fact, frozen=True):
    options: dict[str, Option]
    purposes: dict[str, tuple[Purpose, ...]]


class Loader:
    """Reads one tree. Its model and its code map share the work on pass bodies."""

    def __init__(self, tree: Tree, cache: Cache, overrides: Mapping[str, str]) -> None:
        self._tree, self._cache, self._overrides = tree, cache, overrides
        self._survey: Survey | None = None

    def model(self, declared: bool, progress: Progress, meanwhile: Meanwhile | None) -> Model:
        if declared:
            return self._declared
        model = self._with_state_flow(progress, meanwhile)
        described = self._described
        passes = {
            name: structs.replace(found, purposes=described.purposes.get(name, ()))
            for name, found in model.passes.items()
        }
        return structs.replace(model, passes=passes, options=described.options, declared_only=False)

    def code_map(self, progress: Progress) -> "CodeMap":
        from passflow.extract.flow.code_map import LinkedCode

        return LinkedCode(self._surveyed(progress), self._described.options, self._overrides)

    def omissions(
        self, invariant: Invariant, verify: bool, code_map: Callable[[], "CodeMap"]
    ) -> list[Omission]:
        from passflow.extract.flow.files import candidate_files

        asked = (self._declared, invariant.when, invariant.also, invariant.passes, verify)
        key = self._tree.fingerprint(candidate_files(self._tree))
        key += msgspec.json.encode(asked).decode()
        return self._cache.memo(
            "omissions", key, list[Omission], lambda: code_map().omissions(invariant, verify)
        )

    @cached_property
    def _declared(self) -> Model:
        return read_declared(self._tree, self._cache)

    @cached_property
    def _described(self) -> _Descriptions:
        return _descriptions(self._tree, self._declared, self._cache)

    def _surveyed(self, progress: Progress) -> "Survey":
        from passflow.extract.flow.survey import survey_tree

        if self._survey is None:
            self._survey = survey_tree(self._tree, self._declared, self._cache, progress)
        return self._survey

    def _with_state_flow(self, progress: Progress, meanwhile: Meanwhile | None) -> Model:
        from passflow.extract.flow.files import candidate_files
        from passflow.extract.flow.stored import SUMMARIES, StoredModel
        from passflow.extract.options import OPTION_FILES

        tree, cache, model = self._tree, self._cache, self._declared

        def the_rest(into: Cache) -> None:
            _descriptions(tree, model, into)
            if meanwhile:
                meanwhile(model, into)

        def infer() -> StoredModel:
            from passflow.source.workers import ahead

            # After an edit the rest is mostly cached, and a worker would cost more than it saves.
            is_cold = not cache.has(SUMMARIES, str(tree.root))
            wait = ahead(cache, the_rest) if is_cold or meanwhile else lambda: None
            survey = self._surveyed(progress)
            wait()
            from passflow.extract.flow.link import link

            return link(survey, self._described.options, self._overrides, cache, progress)

        files = tree.fingerprint((*candidate_files(tree), *OPTION_FILES))
        key = files + msgspec.json.encode((model, self._overrides)).decode()
        return cache.memo("flow", key, StoredModel, infer).model()


def _descriptions(tree: Tree, model: Model, cache: Cache) -> _Descriptions:
    from passflow.extract.options import OPTION_FILES, read_options
    from passflow.extract.prose.purposes import purpose_files, purposes_key, read_purposes

    options = cache.memo(
        "options",
        tree.fingerprint(OPTION_FILES),
        dict[str, Option],
        lambda: read_options(tree),
    )
    names, shape = " ".join(model.passes), dict[str, tuple[Purpose, ...]]

    def after_an_edit() -> dict[str, tuple[Purpose, ...]]:
        key = purposes_key(tree, model) + names
        return cache.memo("purposes", key, shape, lambda: read_purposes(tree, model))

    exact = tree.fingerprint(purpose_files(tree, model)) + names  # it reads no file of a revision
    return _Descriptions(options, cache.memo("purposes", exact, shape, after_an_edit))
