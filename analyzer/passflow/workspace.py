"""The one place that loads: a tree, its cache, and the frozen facts that are read from them.

Each reader is imported when its facts are first asked for, since a commit hook waits for imports.
"""

import functools
from collections.abc import Callable, Collection, Mapping, Sequence, Set
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from passflow.errors import PassflowError
from passflow.extract.load import Loader
from passflow.knowledge import layout
from passflow.model import Model
from passflow.model.message import message
from passflow.progress import Progress, silent
from passflow.source.cache import Cache, analyses_version
from passflow.source.locate import open_tree
from passflow.source.tree import Tree

if TYPE_CHECKING:
    from passflow.model.code_map import CodeMap, Declared
    from passflow.model.diagnostics import Diagnostics
    from passflow.model.invariant import Invariant, Omission
    from passflow.model.mention import Mentions
    from passflow.model.opcode_group import OpcodeGroup
    from passflow.model.prose import Prose
    from passflow.model.unit_test import UnitTestFile
    from passflow.settings import Settings
    from passflow.source.forge import Forge, Linker

T = TypeVar("T")

Watcher = Callable[[], AbstractContextManager[Progress]]
"""Opens what shows the progress of one long read."""


def _unwatched() -> AbstractContextManager[Progress]:
    return nullcontext(silent)


class Workspace:
    """Each fact is read once. Without a `cache`, nothing outlasts the workspace."""

    def __init__(
        self,
        tree: Tree,
        cache: Cache | None = None,
        watch: Watcher = _unwatched,
        options: Mapping[str, str] | None = None,
    ) -> None:
        self.tree = tree
        self._cache = cache or Cache()
        self._watch = watch
        self.options = dict(options or {})
        """The values, as JSON, that stand in for the defaults of these dotted keys."""
        self._loader = Loader(tree, self._cache, self.options)
        self._models: dict[bool, Model] = {}
        self._code_map: CodeMap | None = None
        self._prose: dict[tuple[Path, ...], Prose] = {}

    @classmethod
    def open(cls, tree: Tree, *, cached: bool = True, watch: Watcher = _unwatched) -> "Workspace":
        """A workspace that uses the user's cache."""
        return cls(tree, Cache.default() if cached else None, watch)

    def model(
        self,
        declared: bool = False,
        *,
        ahead: Callable[["Workspace"], object] | None = None,
    ) -> Model:
        """The tree's model. With `declared`, without pass bodies, options and docs.

        `ahead` asks a workspace for the prose that the caller will want next.
        A cold read runs it on a spare core, and a warm one not at all.
        """

        def fill(known: Model, into: Cache) -> None:
            twin = Workspace(self.tree, into, options=self.options)
            twin._models[True] = known
            if ahead:
                ahead(twin)

        if declared not in self._models:
            if not declared and self.tree.left_out(layout.INTERFACE, layout.CPP_HEADERS):
                raise self._without_ir("load.sparse.no_ir")
            with self._watch() as progress:
                model = self._loader.model(declared, progress, fill if ahead else None)
            if _lacks_the_ir(model):
                raise self._without_ir("load.tree.no_ir")
            self._models[declared] = model
        return self._models[declared]

    def code_map(self) -> "CodeMap":
        """The tree's functions, and which passes run them. It costs more than a warm model."""
        if self._code_map is None:
            with self._watch() as progress:
                self._code_map = self._loader.code_map(progress)
        return self._code_map

    def omissions(self, invariant: "Invariant", verify: bool = True) -> "list[Omission]":
        """The code map's answer, which is cached: a base is asked the same for every change."""
        return self._loader.omissions(invariant, verify, self.code_map)

    def prose(self, docs: Sequence[Path] = ()) -> "Prose":
        """The words of the passes' code, of the tree's docs and of the folders `docs`."""
        from passflow.extract.prose import read_prose

        if (key := tuple(docs)) not in self._prose:
            self._prose[key] = read_prose(self.tree, self._any_model(), self._cache, docs)
        return self._prose[key]

    def mentions(self, also: Collection[str] = ()) -> "Mentions":
        """Where scripts, configuration and docs name the tree's passes, or those of `also`."""
        from passflow.extract.mentions import read_mentions

        return read_mentions(self.tree, {*self._any_model().passes, *also}, self._cache)

    def unit_tests(self) -> "Callable[[Set[str]], dict[str, UnitTestFile]]":
        """Finds the test files that have one of some names or header stems, and what they use.

        A spare core indexes them meanwhile, so ask for this before the model.
        """
        from passflow.extract.unit_tests import index_unit_tests, read_unit_tests
        from passflow.source.workers import Job

        job = Job(lambda: index_unit_tests(self.tree, self._cache), dict[str, str])
        index = functools.cache(job.result)
        return lambda words: read_unit_tests(self.tree, self._cache, index(), words)

    @cached_property
    def diagnostics(self) -> "Diagnostics":
        """What the tree can print: its log statements, assertions and error codes."""
        from passflow.extract.diagnostics import read_diagnostics

        return read_diagnostics(self.tree, self._cache)

    @cached_property
    def opcode_groups(self) -> "tuple[OpcodeGroup, ...]":
        """The sets, tables, switches and conditions that name opcodes."""
        from passflow.extract.opcode_groups import read_opcode_groups

        return read_opcode_groups(self.tree, self._cache)

    def code(self, file: str) -> str:
        """A C++ file without its comments and dead branches. Every line keeps its number."""
        from passflow.cpp.preprocess import without_comments

        return without_comments(self.tree.text(file) or "")

    def declared_in(self, file: str) -> "list[Declared]":
        from passflow.extract.flow.files import declared_in

        return declared_in(self.tree, file, self._cache)

    @cached_property
    def settings(self) -> "Settings":
        from passflow.settings import load_settings

        return load_settings(self.tree)

    @cached_property
    def head(self) -> str | None:
        """The commit that is read, or that the files on disk were checked out from, if any."""
        from passflow.source.log import head_of

        return head_of(self.tree)

    @cached_property
    def forge(self) -> "Forge | None":
        from passflow.source.forge import find_forge

        return find_forge(self.tree, self.settings.forge)

    def linker(self, other: "Workspace | None" = None) -> "Linker":
        """From a place in this tree, or in an `other` revision of it, to its page on the forge."""
        from passflow.source.forge import linker

        return linker((other or self).tree, self.forge)

    def origin(self) -> dict[str, object]:
        """What a JSON document says of the tree that it describes."""
        return {"sample": self.tree.is_sample, "revision": self.tree.commit}

    def memo(self, kind: str, key: str, shape: type[T], compute: Callable[[], T]) -> T:
        """A result that depends on `key` and on passflow's own code alone, kept between runs."""
        return self._cache.memo(kind, analyses_version() + key, shape, compute)

    def with_options(self, options: Mapping[str, str]) -> "Workspace":
        """The same tree, as it compiles with these options set."""
        return Workspace(self.tree, self._cache, self._watch, self.options | dict(options))

    def at(self, rev: str) -> "Workspace":
        """The same checkout at another revision."""
        return self._beside(open_tree(self._checkout(), rev))

    def base(self, rev: str) -> "Workspace | None":
        """The commit at which this tree left `rev`. None before the first commit."""
        from passflow.source.history import merge_base

        commit = merge_base(self._checkout(), rev, self.tree.commit)
        return None if commit is None else self.at(commit)

    def _beside(self, tree: Tree) -> "Workspace":
        return Workspace(tree, self._cache, self._watch, self.options)

    def _checkout(self) -> Path:
        if self.tree.is_sample:
            raise PassflowError(message("load.sample.no_revisions"))
        return self.tree.root

    def _without_ir(self, phrase: str) -> PassflowError:
        """Without the IR no pass seems to touch anything, and every order would look safe."""
        return PassflowError(message(phrase, tree=self.tree.name, folder=layout.INTERFACE))

    def _any_model(self) -> Model:
        """For readers that need only the names of the passes."""
        return next(iter(self._models.values()), None) or self.model(declared=True)


def _lacks_the_ir(model: Model) -> bool:
    """Whether pass bodies were read, yet none touches a field."""
    has_fields = any(state.kind == "field" for state in model.states.values())
    return not has_fields and any(found.entry_point for found in model.passes.values())
