"""What follows from a model, worked out once for all the pages and sections that ask."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from posixpath import basename
from typing import TypeVar

from passflow.graph.anti_dependencies import AntiDependency, anti_dependencies
from passflow.graph.check import BROKEN_SEQUENCE, MISSING_PREREQUISITE, violations
from passflow.graph.edges import DeclaredDependency, declared_dependencies
from passflow.graph.flows import Dependency, Flow, dependencies
from passflow.graph.option_readers import option_readers
from passflow.graph.order import (
    Slot,
    arch_groups,
    chosen_arches,
    declared_order,
    effective_order,
    runs_on,
    strategy_order,
    timeline,
)
from passflow.graph.states import StateUse, state_uses
from passflow.model import Access, Finding, Model, Place
from passflow.model.condition import Condition
from passflow.model.flow import Rewrite
from passflow.model.words import words
from passflow.report.excerpts import Excerpts
from passflow.report.facts import (
    DependencyRule,
    Embedded,
    OptionUse,
    PassAccess,
    PassDependency,
    Position,
    Ranked,
)
from passflow.report.vocabulary import meaning, member_of

T = TypeVar("T")

BORROWED = 0.3
"""The worth of what a pass does only through a shared helper."""
_MANY_BORROWERS = 4
"""A file whose code so many passes run is a shared helper."""


class PipelineView:
    """A model as seen on one architecture, or on all.

    With `everything`, no list is cut. With `unfolds`, a list keeps what is cut from it.
    `read` gives the text of a file, so that its code and comments can be quoted.
    """

    def __init__(
        self,
        model: Model,
        arch: str | None = None,
        *,
        everything: bool = False,
        unfolds: bool = False,
        read: Callable[[str], str | None] = lambda file: None,
    ) -> None:
        self.model = model
        self.arch = arch
        self.arches = chosen_arches(model, arch)
        self.everything = everything
        self.unfolds = unfolds
        self.excerpts = Excerpts(read)
        self.written: dict[str, list[Access]] = {}
        """What `transforms` has worked out of each pass."""
        self._runs_on: dict[str, set[str]] = {}

    def cut(self, ranked: Iterable[T], most: int) -> Ranked[T]:
        return Ranked.of(ranked, None if self.everything else most, self.unfolds)

    @cached_property
    def arch_groups(self) -> tuple[tuple[str, ...], ...]:
        return tuple(arch_groups(self.model, self.arch))

    @cached_property
    def order(self) -> list[str]:
        """The passes of one compile that run on any chosen architecture."""
        return [name for name in timeline(self.model) if self.runs_on(name)]

    def runs_on(self, name: str) -> set[str]:
        if name not in self._runs_on:
            self._runs_on[name] = {a for a in self.arches if runs_on(self.model, name, a)}
        return self._runs_on[name]

    def runs_by_default(self, name: str, when: Condition) -> bool:
        """Whether code of this pass runs on a chosen architecture with the present options."""
        return any(map(when.is_default, self.runs_on(name) or self.arches))

    def is_usual(self, name: str, rewrite: Rewrite) -> bool:
        """Whether it runs by default, on operations that a graph then holds."""
        tests = (t for t in rewrite.when.terms if (t.kind, t.relation) == ("opcode", "in"))
        needed = [(rewrite.opcode,), rewrite.replaces, *(test.values for test in tests)]
        is_idle = any(opcodes and self._held_back.issuperset(opcodes) for opcodes in needed)
        return not is_idle and self.runs_by_default(name, rewrite.when)

    @cached_property
    def _held_back(self) -> set[str]:
        """The opcodes that a switch, now off, would have passes make in place of others.

        Code that only carries them along tests no option, and so seems to run by default.
        """
        chosen: dict[Place, set[str]] = {}
        switched: dict[Place, set[str]] = {}
        for name in self.order:
            for made in (r for r in self.model.passes[name].rewrites if r.action == "creates"):
                if self.runs_by_default(name, made.when):
                    chosen.setdefault(made.source, set()).add(made.opcode)
                elif any(t.values == ("true",) and not t.negated for t in made.when.enabled_by):
                    switched.setdefault(made.source, set()).add(made.opcode)
        lines = chosen.keys() & switched.keys()
        passed_over = Counter(opcode for at in lines for opcode in switched[at] - chosen[at])
        return set(passed_over - Counter(opcode for at in lines for opcode in chosen[at]))

    def can_run(self, name: str, when: Condition) -> bool:
        """Whether it does with any options."""
        return any(map(when.is_possible, self.runs_on(name) or self.arches))

    def time(self, name: str) -> int:
        """A key that sorts passes as a compile runs them, and the others last."""
        return self._times.get(name, len(self._times))

    @cached_property
    def _times(self) -> dict[str, int]:
        return {name: at for at, name in enumerate(timeline(self.model))}

    def share_a_strategy(self, one: str, other: str) -> bool:
        first, second = ({p.strategy for p in self.positions.get(n, ())[:1]} for n in (one, other))
        return bool(first & second)

    def precedes(self, first: str, second: str) -> bool:
        """Whether one compile runs both, in this order."""
        in_order = self.time(first) < self.time(second) < len(self._times)
        return in_order and bool(self.runs_on(first) & self.runs_on(second))

    @cached_property
    def positions(self) -> dict[str, tuple[Position, ...]]:
        """Where each pass runs; the strategies of an ordinary compile come first."""
        arches: dict[Slot, list[str]] = {}
        for strategy in dict.fromkeys((*strategy_order(self.model), *self.model.strategies)):
            for group in self.arch_groups:
                for slot in effective_order(self.model, strategy, group[0]):
                    arches.setdefault(slot, []).extend(group)
        found: dict[str, list[Position]] = {}
        for s, on in arches.items():
            where = tuple(arch for arch in self.arches if arch in on)
            found.setdefault(s.name, []).append(
                Position(
                    s.strategy,
                    where,
                    s.index,
                    s.dump_folder,
                    s.source,
                    s.disabled,
                    s.condition,
                    s.identifier,
                )
            )
        return {name: tuple(each) for name, each in found.items()}

    @cached_property
    def violations(self) -> list[Finding]:
        return violations(self.model)

    @cached_property
    def edges(self) -> list[DeclaredDependency]:
        return declared_dependencies(self.model)

    @cached_property
    def rules(self) -> list[DependencyRule]:
        broken = {(found.rule, found.passes[0]) for found in self.violations}
        rules = []
        for name in sorted(self.model.passes, key=self.time):
            found = self.model.passes[name]
            if found.requires:
                source, fails = found.requires_source, (MISSING_PREREQUISITE, name) in broken
                rules.append(
                    DependencyRule(
                        "prerequisite", name, found.requires, source or found.source, fails
                    )
                )
            if found.sequence:
                source, fails = found.sequence_source, (BROKEN_SEQUENCE, name) in broken
                rules.append(
                    DependencyRule("sequence", name, found.sequence, source or found.source, fails)
                )
        return rules

    def is_broken(self, edge: DeclaredDependency) -> bool:
        """Whether a strategy that breaks this edge's rule does so at this edge."""
        if not any(r.broken and (r.owner, r.kind) == (edge.owner, edge.kind) for r in self.rules):
            return False
        orders = (declared_order(self.model, strategy) for strategy in self.model.strategies)
        return any(
            (edge.before, edge.after) not in pairwise(order)
            if edge.kind == "sequence"
            else edge.before not in order[: order.index(edge.owner)]
            for order in orders
            if edge.owner in order
        )

    def ruled_after(self, name: str) -> set[str]:
        """The passes that the rules put after `name`. Plain Python, as networkx is slow to load."""
        reached: set[str] = set()
        frontier = {name}
        while frontier:
            frontier = {edge.after for edge in self.edges if edge.before in frontier} - reached
            reached |= frontier
        return reached

    @cached_property
    def uses(self) -> dict[str, StateUse]:
        return state_uses(self.model, self.arches[0] if self.arch else None)

    @cached_property
    def dependencies(self) -> list[Dependency]:
        return dependencies(self.model, self.arch)

    @cached_property
    def hazards(self) -> list[AntiDependency]:
        return anti_dependencies(self.model, self.arch)

    def is_borrowed(self, name: str, file: str) -> bool:
        """Whether `file` is a helper that many passes call, and not one named after this pass."""
        if self._runners[file] < _MANY_BORROWERS:
            return False
        found = self.model.passes[name]
        own = basename((found.entry_point or found.source).file).partition(".")[0]
        return not basename(file).startswith(own)

    def distance(self, name: str, file: str) -> int:
        """0 for a pass's own files, 1 for helpers that few passes run, 2 for the others."""
        found = self.model.passes[name]
        own = basename((found.entry_point or found.source).file).partition(".")[0]
        if basename(file).startswith(own):
            return 0
        runners = self._runners[file]
        return 2 if runners >= _MANY_BORROWERS else 0 if runners == 1 else 1

    def is_about(self, name: str, state: str) -> bool:
        """Whether a pass is named after a state, or a statement of its purpose mentions it."""
        own = set(words(member_of(state)))
        if len(own.intersection(words(name))) >= min(len(own), 2):
            return True
        said = meaning(state)
        if said is None or " " not in said.en:
            return False
        thing = said.en.removesuffix(" id")  # merging subgraphs is about their ids
        return any(thing in purpose.text.en for purpose in self.model.passes[name].purposes)

    def by_default(self, name: str, access: Access) -> bool:
        """Whether any place of an access is on the default path."""
        conditions = (access.when, *(site.when for site in access.others))
        return any(self.runs_by_default(name, when) for when in conditions)

    @cached_property
    def _runners(self) -> Counter[str]:
        return Counter(file for found in self.model.passes.values() for file in found.files)

    def worth(self, flow: Flow) -> float:
        """How much a flow tells: most if the consumer's own code often asks for it."""
        worth = math.sqrt(flow.weight) * math.log2(1 + flow.read.sites)
        ends = ((flow.producer, flow.write), (flow.consumer, flow.read))
        borrowed = sum(self.is_borrowed(name, access.source.file) for name, access in ends)
        return worth * BORROWED**borrowed

    def dependency(self, found: Dependency) -> PassDependency:
        return self.link_of(sorted(found.flows, key=lambda f: (not f.needed, -self.worth(f))))

    def link_of(self, flows: Sequence[Flow]) -> PassDependency:
        """The flows of one pair of passes, best first."""
        flow = flows[0]
        return PassDependency(
            flow.producer,
            flow.consumer,
            "needs" if flow.needed else "uses",
            tuple(each.state for each in flows),
            flow.write.source,
            flow.read.source,
            flow.consumer in self.ruled_after(flow.producer),
        )

    def links(self, ranked: Iterable[Dependency], most: int) -> Ranked[PassDependency]:
        return self.cut(ranked, most).map(self.dependency)

    @cached_property
    def options(self) -> dict[str, OptionUse]:
        """Every option, with the passes that read it."""
        readers = option_readers(self.model)
        return {
            key: OptionUse(
                option,
                tuple(
                    PassAccess(name, readers[key][name])
                    for name in sorted(readers.get(key, ()), key=self.time)
                ),
            )
            for key, option in self.model.options.items()
        }

    @cached_property
    def embedded(self) -> list[Embedded]:
        return [
            Embedded(name, embedding.of, embedding.call)
            for name in self.order
            for embedding in self.model.passes[name].embeds
        ]
