"""Inferred dependencies: who produces what for whom. No flow runs backwards in time."""

from collections.abc import Iterator
from typing import Literal

from passflow.graph.memo import per_model
from passflow.graph.order import chosen_arches, runs_on, timeline
from passflow.graph.states import StateUse, front_end_passes, state_uses
from passflow.model import Access, Fact, Model

Strength = Literal["needs", "uses"]

SLIGHTEST = 0.12
"""State that weighs less is touched by so many passes that it links none."""
_EARLY_READERS = 3
_LATER_WRITER = 0.5
_MERE_TEST = 0.4
_NESTED = 0.5
"""The field that holds a structure speaks for it better than its members do."""


class Flow(Fact, frozen=True):
    """One state, from a pass that originates it to a later one that reads it."""

    state: str
    producer: str
    consumer: str
    write: Access
    read: Access
    needed: bool
    """The producer is the state's main originator, and the consumer cannot do without it."""
    weight: float


class Dependency(Fact, frozen=True):
    """All that one pass hands to another, the most telling state first."""

    producer: str
    consumer: str
    states: tuple[str, ...]
    strength: Strength
    weight: float
    flows: tuple[Flow, ...]


@per_model
def flows(model: Model, arch: str | None = None) -> list[Flow]:
    """Each reader gets a state from its main originator, and from the last one before it."""
    arches = chosen_arches(model, arch)
    runs = {p: {a for a in arches if runs_on(model, p, a)} for p in timeline(model)}
    position = {name: at for at, name in enumerate(runs)}
    early = front_end_passes(model)
    return [
        flow
        for use in state_uses(model).values()
        if use.state.kind != "config" and (use.main or use.weight >= SLIGHTEST)
        for flow in _flows_of(use, position, runs, early)
    ]


def _flows_of(
    use: StateUse, position: dict[str, int], runs: dict[str, set[str]], early: set[str]
) -> Iterator[Flow]:
    makers = [name for name in use.originators if name not in early]
    # Passes that look at a field before anyone has set it show that it has a working default.
    too_early = [p for p in use.readers if use.main and position[p] < position[use.main]]
    is_optional = use.state.kind != "opcode" and len(set(too_early) - early) >= _EARLY_READERS
    for consumer, read in use.readers.items() if makers else ():
        earlier = [
            name
            for name in makers
            if position[name] < position[consumer] and runs[name] & runs[consumer]
        ]
        for producer in dict.fromkeys([p for p in earlier if p == use.main] + earlier[-1:]):
            is_main = producer == use.main
            needed = is_main and not is_optional and is_needed(use, consumer)
            weight = use.weight * (1 if is_main else _LATER_WRITER)
            weight *= 1 if needed or read.effect == "use" else _MERE_TEST
            weight *= _NESTED if use.state.nested else 1
            write = use.originators[producer]
            yield Flow(use.state.name, producer, consumer, write, read, needed, round(weight, 3))


def is_needed(use: StateUse, reader: str) -> bool:
    """Whether `reader` takes this state for granted, rather than coping where it is absent."""
    if use.state.kind == "opcode":
        # Testing for an opcode is harmless where there is none. A pass that also makes such
        # operations takes over their management from the one that began it.
        return reader in use.originators
    return reader in use.users and not use.users[reader].guarded


@per_model
def dependencies(model: Model, arch: str | None = None) -> list[Dependency]:
    """The inferred dependencies, strongest first."""
    by_pair: dict[tuple[str, str], list[Flow]] = {}
    for flow in flows(model, arch):
        by_pair.setdefault((flow.producer, flow.consumer), []).append(flow)
    found = []
    for (producer, consumer), shared in by_pair.items():
        shared.sort(key=lambda flow: (not flow.needed, -flow.weight, flow.state))
        # Twenty fields of one structure are not twenty times the evidence.
        weight = sum(flow.weight / rank for rank, flow in enumerate(shared, 1))
        found.append(
            Dependency(
                producer,
                consumer,
                tuple(flow.state for flow in shared),
                "needs" if shared[0].needed else "uses",
                round(weight, 3),
                tuple(shared),
            )
        )
    return sorted(found, key=lambda d: (d.strength != "needs", -d.weight, d.producer, d.consumer))
