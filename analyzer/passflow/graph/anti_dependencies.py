"""Anti-dependencies: nothing is handed over, but a later pass changes what an earlier reads."""

from collections import Counter
from collections.abc import Iterator

from passflow.graph.flows import flows_of
from passflow.graph.order import arch_groups
from passflow.graph.pipeline import Pipeline, pipeline
from passflow.graph.schedule import schedule
from passflow.graph.states import overwrites, state_uses
from passflow.model import Access, Fact, Model, Place

_FEW_PAIRS = 2
"""A state that orders more pairs than this marks a phase of the pipeline, not one pair."""


class AntiDependency(Fact, frozen=True):
    """Inferred: `first` reads what `second` then rewrites or removes.

    The places are those of the first state.
    """

    first: str
    second: str
    removes: bool
    states: tuple[str, ...]
    read: Place
    write: Place
    particular: bool
    """The first state orders few other pairs, so it tells something about this one."""


def anti_dependencies(model: Model, arch: str | None = None) -> list[AntiDependency]:
    """One for each pair of passes that has any; the particular ones first."""
    by_pair: dict[tuple[str, str], dict[str, tuple[Access, Access]]] = {}
    for group in arch_groups(model, arch):
        for reader, writer, read, write in _undone(model, group[0]):
            by_pair.setdefault((reader, writer), {}).setdefault(read.state, (read, write))
    pairs = Counter(state for by_state in by_pair.values() for state in by_state)
    found = []
    for (reader, writer), by_state in by_pair.items():
        states = tuple(sorted(by_state, key=pairs.__getitem__))
        read, write = by_state[states[0]]
        removes, particular = write.effect == "remove", pairs[states[0]] <= _FEW_PAIRS
        found.append(
            AntiDependency(reader, writer, removes, states, read.source, write.source, particular)
        )
    return sorted(found, key=lambda each: pairs[each.states[0]])


def _undone(model: Model, arch: str) -> Iterator[tuple[str, str, Access, Access]]:
    """Where a pass needs what a later one removes, or replaces regardless of what it was."""
    order, uses = schedule(model, arch), state_uses(model, arch)
    changed = (use for use in uses.values() if use.main and use.rewriters)
    needed = [(flow.consumer, flow.state) for flow in flows_of(model, arch, changed) if flow.needed]
    lowered = {old for old, _ in pipeline(model, arch).lowerings}
    for name in order.runs:
        for need in pipeline(model, arch).footprint(name).requirements:
            if need.kind == "accepts":
                needed += [(name, opcode) for opcode in sorted(need.values & lowered)]
    for reader, state in dict.fromkeys(needed):
        if (use := uses.get(state)) and (read := use.readers.get(reader)):
            later = (p for p in use.rewriters if p != reader and order.precedes(reader, p))
            for writer in later:
                write = use.rewriters[writer]
                if use.state.kind == "opcode" and not _takes_all(
                    pipeline(model, arch), writer, state
                ):
                    continue
                if (
                    write.effect == "remove"
                    or overwrites(model, writer, write)
                    or writer not in use.readers
                ):
                    yield reader, writer, read, write
                    break  # a still later one finds nothing left of what was read


def _takes_all(passes: Pipeline, name: str, opcode: str) -> bool:
    """Whether the pass lowers or deletes the opcode as such, not a few redundant operations."""
    step = passes.transfer(name)
    return opcode in step.lowers or opcode in step.deletes
