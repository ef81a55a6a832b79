"""Inferred dependencies: who produces what for whom. No flow runs backwards in time."""

from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import structs

from passflow.graph.accesses import at_update, is_in_callback, is_update, starts_unset
from passflow.graph.memo import per_model
from passflow.graph.order import chosen_arches, runs_on
from passflow.graph.pipeline import pipeline
from passflow.graph.requirements import skipped_while_unset
from passflow.graph.schedule import Schedule, schedule
from passflow.graph.states import StateUse, front_end_passes, overwrites, state_uses
from passflow.knowledge import ordering
from passflow.model import Access, Fact, Model

Strength = Literal["needs", "uses"]

MIN_WEIGHT = 0.12
"""State that weighs less is touched by so many passes that it links none."""

# These rank the flows for a reader. None decides whether one is needed.
_LATER_WRITER = 0.5
"""It adjusts what another pass has decided."""
_MERE_TEST = 0.4
"""A reader that only asks whether the state is there can do without it."""
_OFF_BY_DEFAULT = 0.25
"""Most compiles never have such a flow, so it is the one to count least."""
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
    """The producer decides the state, and by default the consumer cannot do without it."""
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
    """Each reader gets a state from the pass that decides it, and from the last to change it."""
    uses = state_uses(model, arch and chosen_arches(model, arch)[0]).values()
    return flows_of(model, arch, (use for use in uses if use.main or use.weight >= MIN_WEIGHT))


def flows_of(model: Model, arch: str | None, uses: Iterable[StateUse]) -> list[Flow]:
    """The flows of these states alone."""
    arches = chosen_arches(model, arch)
    order, early = _scheduled(model), front_end_passes(model)
    runs = {p: {a for a in arches if runs_on(model, p, a)} for p in order.runs}
    demanded = {p: pipeline(model, min(on)).demands(p) for p, on in runs.items() if on}
    spared = skipped_while_unset(model)
    found: list[Flow] = []
    for use in uses:
        if use.state.kind == "config":
            continue
        makers = [name for name in use.originators if name not in early]
        for reader in use.readers if makers else ():
            earlier = [
                name
                for name in makers
                if name != reader and order.precedes(name, reader) and runs[name] & runs[reader]
            ]
            if earlier:
                always = [name for name in earlier if runs[name] >= runs[reader]]
                source = _source(model, use, earlier, always)
                is_required = use.state.name in demanded[reader] or (
                    use.state.name not in spared[reader] and is_needed(use, reader)
                )
                found += _flows_to(reader, use, earlier, always, source, is_required)
    return found


def _scheduled(model: Model) -> Schedule:
    """A pass that is switched off still has the dependencies of its place."""
    return schedule(structs.replace(model, overrides=(), pass_defaults={}))


def _flows_to(
    reader: str,
    use: StateUse,
    earlier: list[str],
    always: list[str],
    source: str | None,
    is_required: bool,
) -> Iterator[Flow]:
    read = use.readers[reader]
    if is_required and not read.dereferenced and reader in use.originators:
        read = at_update(use.originators[reader], read)
    active = [name for name in earlier if use.by_default(name, use.originators[name])]
    if source:
        earlier, active = (names[names.index(source) :] for names in (earlier, active))
    # Filling in a new object changes nothing that was there, so it displaces no writer.
    changers = list(filter(use.rewriters.__contains__, active))
    # The last to change it may not run on every architecture that the reader does.
    elsewhere = [name for name in changers if name in always][-1:]
    last = (changers or active or earlier)[-1]
    for producer in dict.fromkeys(filter(None, (source, *elsewhere, last))):
        write = use.originators[producer]
        by_default = producer in active and use.by_default(reader, read)
        needed = producer == source and by_default and is_required
        needed &= producer in (use.main, *changers[-1:])
        weight = use.weight * (1 if producer == source else _LATER_WRITER)
        weight *= 1 if needed or read.effect == "use" else _MERE_TEST
        weight *= (_NESTED if use.state.nested else 1) * (1 if by_default else _OFF_BY_DEFAULT)
        yield Flow(use.state.name, producer, reader, write, read, needed, round(weight, 3))


def _source(model: Model, use: StateUse, writers: list[str], always: list[str]) -> str | None:
    """The main originator, unless one that `always` runs has overwritten all that it wrote."""
    if use.main not in writers or not use.by_default(use.main, use.originators[use.main]):
        return None
    rewriters = use.rewriters
    later = [p for p in writers[writers.index(use.main) :] if p in always and p in rewriters]
    hiding = [name for name in later if _hides(model, use, name)]
    return hiding[-1] if hiding and use.state.kind != "opcode" else use.main


def _hides(model: Model, use: StateUse, name: str) -> bool:
    write, read = use.rewriters[name], use.users.get(name)
    if is_update(write, read):
        return False
    if use.state.initial and use.state.name.startswith(f"{ordering.GRAPH}::"):
        # The graph has just one such value, so no write leaves a part of it as it was.
        return write.overwrites or (read is None and name != use.main)
    return overwrites(model, name, write)


def is_needed(use: StateUse, reader: str) -> bool:
    """Whether `reader` takes this field or attribute for granted, by default."""
    read = use.users.get(reader)
    if read is None or read.guarded or reader in use.testers or not use.by_default(reader, read):
        return False
    if is_in_callback(read) or use.is_optional or use.state.initial in ("true", "false"):
        return False
    main = use.originators.get(use.main or "")
    if main and main.created and _is_of_an_operation(use):
        return False  # it comes with the operations that have it, and is not missed without them
    # What a pass writes too, it may well be reading back.
    write = use.originators.get(reader)
    crashes = read.dereferenced and starts_unset(use.state)
    return write is None or crashes or (is_update(write, read) and not write.created)


def _is_of_an_operation(use: StateUse) -> bool:
    """Whether it is a field of an operation, or of the attributes of one kind of them."""
    return use.state.name.partition("::")[0].endswith(("OpAttribute", ordering.OPERATION))


def last_writers(model: Model, use: StateUse) -> list[str]:
    """The passes whose writes can reach code generation, if that reads the state."""
    active = [name for name, write in use.originators.items() if use.by_default(name, write)]
    source = _source(model, use, active, active)
    return [] if not use.state.back_end else active[active.index(source) :] if source else active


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
