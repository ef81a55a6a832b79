"""Summarises all code that the passes, the front end and the back end can reach."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property
from itertools import chain

from passflow.cpp.effects import changes
from passflow.cpp.effects.program import Program
from passflow.cpp.effects.summaries import Stored, Summaries
from passflow.cpp.facts import FileFacts
from passflow.cpp.nesting import on_a_deep_stack
from passflow.extract.flow import roots
from passflow.extract.flow.files import cached_facts, needed_files, read_facts
from passflow.extract.flow.general import MANY_PASSES, general_routines
from passflow.extract.flow.snapshots import SnapshotStore
from passflow.knowledge import flow
from passflow.model import Call, Model, Place, message
from passflow.progress import Progress
from passflow.source.cache import Cache
from passflow.source.tree import Tree
from passflow.source.workers import Job

_WORTH_A_WORKER = 500
"""Functions still to summarise."""


class Survey:
    @on_a_deep_stack
    def __init__(self, model: Model, summaries: Summaries, progress: Progress) -> None:
        self.model, self.summaries, self.program = model, summaries, summaries.program
        self.place, self.call = cache(self._place), cache(self._call)  # facts share them
        self.key_names: dict[str, str] = {}
        """All that `key_name` has answered."""
        is_client = self.program.is_client
        self.client = {id for id, f in self.program.functions.items() if is_client(f.file)}
        """The functions under the passes folder."""
        self.roots = {root.name: root for root in roots.pass_roots(model, self.program)}
        front, back = (
            roots.front_end_functions(self.program),
            roots.back_end_functions(self.program),
        )
        self.functions = self._of_passes([*back, *front], progress)
        """All that each pass may call, whatever the conditions."""
        self.users = Counter(chain.from_iterable(self.functions.values()))
        self.front_end = [id for id in front if id not in self.users]
        self.back_end = back
        self.front_end_functions = summaries.reachable(self.front_end, self.client)
        self.back_end_functions = summaries.reachable(back, self.client)

    def _of_passes(self, others: Sequence[int], progress: Progress) -> dict[str, list[int]]:
        """While a spare core summarises the `others`, and the first passes.

        Those lower what the front end has built, and so share most code with it.
        """
        summaries = self.summaries
        first = [name for name in self.roots if self.model.passes[name].stage == "tensor_graph"]

        def reached(name: str) -> list[int]:
            return summaries.reachable(entry.function for entry in self.roots[name].entries())

        def summarise_others() -> dict[int, Stored]:
            summaries.reachable([*others, *self._registered()], self.client)
            for name in first:
                reached(name)
            return summaries.made

        missing = sum(id not in summaries.valid for id in others)
        job = Job(summarise_others, dict[int, Stored]) if missing > _WORTH_A_WORKER else None
        found: dict[str, list[int]] = {}
        for name in sorted(self.roots, key=first.__contains__):
            progress(message("flow.progress.following"), len(found), len(self.roots))
            if job and (job.is_done() or name in first):
                summaries.adopt(job.result())
                job = None
            found[name] = reached(name)
        if job:
            summaries.adopt(job.result())
        return {name: found[name] for name in self.roots}

    def _registered(self) -> Iterable[int]:
        return (row.function.id for rows in self.program.registries.values() for row in rows)

    @cached_property
    def dispatchers(self) -> frozenset[int]:
        """The routines by which many passes have each operation's registered function called."""
        registered, stored = set(self._registered()), self.summaries.valid
        common = (id for id, passes in self.users.items() if passes >= MANY_PASSES)
        return frozenset(
            id for id in common if len(registered.intersection(stored[id].callees)) > 1
        )

    @cached_property
    def overruled(self) -> set[str]:
        return roots.overruled_switches(self.program)

    @cached_property
    def overrides(self) -> frozenset[int]:
        """The virtual methods of the IR that a base or a derived class has too."""
        return frozenset(
            method.id
            for cls in self.program.symbols.classes()
            if cls.role
            for relative in (*cls.lineage[1:], *cls.descendants())
            for name in cls.methods.keys() & relative.methods.keys()
            for method in cls.methods[name]
            if method.is_virtual
        )

    @cached_property
    def general(self) -> frozenset[int]:
        entries = [root.entry.id for root in self.roots.values()]
        return general_routines(
            self.summaries, self.users, self.dispatchers, entries, self.front_end_functions
        )

    @cached_property
    def constants(self) -> dict[str, list[str]]:
        """For each attribute's key, the constants that hold it, the best known first."""
        found: dict[str, dict[str, bool]] = {}
        for id in (*self.users, *self.front_end_functions, *self.back_end_functions):
            for key in self.summaries.valid[id].keys:
                names = found.setdefault(key.value, {})
                names[key.constant] = names.get(key.constant, False) or id in self.users
        return {
            text: sorted(names, key=lambda name: (names[name], "::" in name, name), reverse=True)
            for text, names in found.items()
        }

    def _place(self, function: int, line: int) -> Place:
        defined = self.program.functions[function]
        return Place(defined.file, defined.facts.line + line)

    def _call(self, callee: int, caller: int, line: int) -> Call:
        return Call(self.program.functions[callee].label, self.place(caller, line))

    @cached_property
    def shared(self) -> frozenset[int]:
        """The functions whose refusals are no one pass's affair."""
        common = {id for id, passes in self.users.items() if passes >= MANY_PASSES}
        return self.general | (common - self.client)

    def is_shared(self, id: int) -> bool:
        return id in self.shared

    def key_name(self, text: str) -> str:
        """The state that an attribute's key stands for. Its aliases are one state."""
        if text not in self.key_names:
            self.key_names[text] = self.constants.get(text, (text,))[0]
        return self.key_names[text]


@on_a_deep_stack
def link_program(model: Model, files: Mapping[str, FileFacts]) -> Program:
    entries = [
        (found.class_name, found.source.file, flow.ENTRY_POINT)
        for found in model.passes.values()
        if found.registered
    ]
    return Program(files, roots.CONVENTIONS, entries)


def survey_tree(tree: Tree, model: Model, cache: Cache, progress: Progress) -> Survey:
    """It starts from the summaries of whichever revision of this checkout was read last."""
    digests = needed_files(tree, cache)
    program = link_program(model, read_facts(tree, digests, cache, progress))
    store = SnapshotStore(cache, str(tree.root))
    summaries = changes.resume(program, digests, store.last, lambda old: cached_facts(cache, old))
    survey = Survey(model, summaries, progress)
    store.keep(changes.snapshot(summaries, digests))
    return survey
