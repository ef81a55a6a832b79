"""What the passes of a tree provide, lower and demand on one architecture, in whatever order."""

from collections.abc import Iterable
from typing import NamedTuple

from passflow.graph.accesses import is_in_callback, is_update
from passflow.graph.faults import PassLine
from passflow.graph.footprint import Footprint, footprint
from passflow.graph.memo import per_model
from passflow.graph.order import arch_groups
from passflow.graph.states import front_end_passes, state_uses
from passflow.knowledge import ordering
from passflow.model import Access, Model
from passflow.model.flow import Rewrite


class Transfer(NamedTuple):
    """What one pass does to the abstract graph. It is worked out once, and applied in each walk."""

    adds: dict[str, PassLine]
    """The opcodes that it creates or converts to."""
    creates: dict[str, PassLine]
    deletes: dict[str, PassLine]
    """The opcodes of which it leaves none."""
    may_delete: frozenset[str]
    lowers: tuple[str, ...]
    decides: tuple[str, ...]
    invalidates: dict[str, PassLine]
    """The states that the nodes which it adds lack."""
    removes: dict[str, PassLine]
    unchecked_reads: tuple[Access, ...]
    """Its reads of what another pass provides, where it does not ask whether that is there."""


class Pipeline:
    """The passes of one tree on one architecture, ready to be walked in any order."""

    def __init__(self, model: Model, arch: str) -> None:
        self.model, self.arch = model, arch
        self.uses = state_uses(model, arch)
        self.early = front_end_passes(model)
        self._lowerings_to: dict[frozenset[str], list[tuple[str, PassLine]]] = {}
        self._transfers: dict[str, Transfer] = {}
        self._footprints: dict[str, Footprint] = {}
        self.providers = {
            state: PassLine(use.main, use.originators[use.main])
            for state, use in self.uses.items()
            if use.main and use.by_default(use.main, use.originators[use.main])
        }
        self.initial = [s.name for s in model.states.values() if s.kind == "opcode" and s.front_end]
        self.lowerings = [
            (old, PassLine(name, rewrite))
            for name in dict.fromkeys(act.name for act in self.providers.values())
            for rewrite in self.footprint(name).rewrites
            if (provider := self.providers.get(rewrite.opcode)) and provider.name == name
            for old in rewrite.replaces
        ]
        """Each conversion that brings a new kind of operation into the graph, by its old opcode."""
        self.lowerings.sort(key=lambda each: self.rarity(each[0]))

    def rarity(self, opcode: str) -> tuple[int, str]:
        """Of several opcodes, a message names the one that most passes know."""
        use = self.uses.get(opcode)
        return -len(use.readers | use.writers) if use else 0, opcode

    def footprint(self, name: str) -> Footprint:
        if name not in self._footprints:
            self._footprints[name] = footprint(self.model, name, self.arch)
        return self._footprints[name]

    def transfer(self, name: str) -> Transfer:
        if name not in self._transfers:
            self._transfers[name] = self._transfer(name, self.footprint(name))
        return self._transfers[name]

    def _transfer(self, name: str, does: Footprint) -> Transfer:
        def by_opcode(rewrites: Iterable[Rewrite]) -> dict[str, PassLine]:
            return {each.opcode: PassLine(name, each) for each in reversed(list(rewrites))}

        own = [rewrite for rewrite in does.rewrites if not rewrite.copied]
        deletion = does.writes.get(ordering.DELETED)
        fresh = (
            state
            for state, write in does.writes.items()
            if write.overwrites and write.effect == "originate"
            if not is_update(write, does.reads.get(state))
        )
        provided = (state for state, act in self.providers.items() if act.name == name)
        return Transfer(
            adds=by_opcode(each for each in own if each.action != "deletes"),
            creates=by_opcode(each for each in own if each.action == "creates"),
            deletes=by_opcode(r for r in does.rewrites if r.action == "deletes" and _is_total(r)),
            may_delete=frozenset(does.reads if deletion and not deletion.opcodes else ()),
            lowers=tuple(old for old, act in self.lowerings if act.name == name),
            decides=(*fresh, *(s for s in provided if self.uses[s].state.kind != "opcode")),
            invalidates=self._invalidated(name, does),
            removes={
                state: PassLine(name, write)
                for state, write in does.writes.items()
                if write.effect == "remove" and not write.opcodes
            },
            unchecked_reads=tuple(
                read for read in does.reads.values() if self._is_unchecked(name, read)
            ),
        )

    def _invalidated(self, name: str, does: Footprint) -> dict[str, PassLine]:
        creation = next((each for each in does.rewrites if each.action == "creates"), None)
        states = [state for state in self.providers if state.partition("::")[0] in ordering.NODES]
        if creation is None:
            return {}
        if does.rebuilds:
            return dict.fromkeys(states, PassLine(name, does.rebuilds))
        lacking = (s for s in states if s not in does.fills and _adds(does, s.partition("::")[0]))
        return dict.fromkeys(lacking, PassLine(name, creation))

    def _is_unchecked(self, name: str, read: Access) -> bool:
        provider = self.providers.get(read.state)
        if provider is None or provider.name == name or self.uses[read.state].is_optional:
            return False
        return read.effect == "use" and not read.guarded and not is_in_callback(read)

    def lowerings_to(self, opcodes: frozenset[str]) -> list[tuple[str, PassLine]]:
        """Those that make one of these opcodes, once for each old opcode and pass."""
        if opcodes not in self._lowerings_to:
            found = {(old, a.name): a for old, a in self.lowerings[::-1] if a.state in opcodes}
            self._lowerings_to[opcodes] = [
                (old, act) for old, act in self.lowerings if found.get((old, act.name)) is act
            ]
        return self._lowerings_to[opcodes]

    def demands(self, name: str) -> set[str]:
        """The states and opcodes without which the pass would refuse or crash."""
        found: set[str] = set()
        for need in self.footprint(name).requirements:
            makers = {self.providers[each].name for each in need.values & self.providers.keys()}
            if need.kind == "accepts":
                lowered = (act.state for old, act in self.lowerings if old not in need.values)
                found |= need.values.intersection(lowered)
            elif need.kind == "expects" and len(makers) == 1:
                found |= need.values if need.values.isdisjoint(self.initial) else set()
            elif need.kind == "set":
                found.add(need.state)
        return found


def _adds(does: Footprint, kind: str) -> bool:
    """Whether a pass that creates operations adds nodes of this class to the graph as a whole."""
    if kind == ordering.OPERATION:
        return not does.works_on_leaves
    return does.wires_tensors_in


def _is_total(rewrite: Rewrite) -> bool:
    """Whether it takes every operation of its kind."""
    return not rewrite.when.more and all(term.kind == "opcode" for term in rewrite.when.terms)


@per_model
def pipeline(model: Model, arch: str) -> Pipeline:
    return Pipeline(model, arch)


def arch_classes(model: Model, arch: str | None = None) -> list[tuple[str, ...]]:
    """The chosen architectures, grouped by the passes and the code in them that they run."""
    splits = {access.when.off_on for p in model.passes.values() for access in p.accesses}
    splits |= {rewrite.when.off_on for p in model.passes.values() for rewrite in p.rewrites}
    splits |= {refusal.when.off_on for p in model.passes.values() for refusal in p.refusals}
    classes: dict[object, list[str]] = {}
    for group in arch_groups(model, arch):
        for name in group:
            classes.setdefault((group, *(name in split for split in splits)), []).append(name)
    return list(map(tuple, classes.values()))
