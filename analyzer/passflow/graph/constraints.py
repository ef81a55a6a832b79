"""What the tree's own order says about any other: which pass should stay before which, and why."""

from collections.abc import Iterator, Mapping
from typing import Literal

from passflow.graph.flows import SLIGHTEST, Flow, flows
from passflow.graph.memo import per_model
from passflow.graph.schedule import Schedule, schedule
from passflow.graph.states import StateUse, front_end_passes, state_uses
from passflow.model import Access, Fact, Model

Cause = Literal["lost", "rewritten", "removed", "shared"]

_REFINERS = 3


class Constraint(Fact, frozen=True):
    """`first` runs before `second` in the tree's own order, and one state depends on that.

    lost: `second` reads what `first` originates. rewritten, removed: `first` reads what `second`
    then rewrites or removes. shared: both write it, or one reads what the other writes.
    """

    first: str
    second: str
    state: str
    cause: Cause
    first_access: Access
    second_access: Access
    breaking: bool
    weight: float
    origin: str | None = None
    """For a removal, the pass that makes the state. Before that there is nothing to remove."""

    def is_broken(self, position: Mapping[str, int]) -> bool:
        """Whether an order goes against it. A pass with no position does not run."""
        first, second = position.get(self.first), position.get(self.second)
        if first is None or second is None:
            return self.cause == "lost" and second is not None
        if self.cause == "removed" and second < position.get(self.origin or "", -1):
            return False
        return second < first


def broken_constraints(
    found: list[Constraint], own: Schedule, other: Schedule
) -> Iterator[Constraint]:
    """Those that `own` keeps and `other` goes against, in any run of their passes."""
    swapped = {(before.name, after.name) for before, after in own.swapped_in(other)}
    for each in found:
        first, second, origin = each.first, each.second, each.origin
        if each.cause == "lost":
            is_broken = second in other and not (
                first in other and other.first(first) < other.first(second)
            )
            is_broken &= (first, second) in swapped or own.runs[first][0] not in other
        elif each.cause == "shared":
            is_broken = (first, second) in swapped or (second, first) in swapped
        else:
            is_broken = (first, second) in swapped
            if each.cause == "removed" and origin and origin in other:
                is_broken &= other.precedes(origin, second)
        if is_broken:
            yield each


@per_model
def constraints(model: Model, arch: str) -> list[Constraint]:
    """The breaking ones first, then by weight."""
    early = front_end_passes(model)
    own = schedule(model, arch)
    position = {name: own.first(name) for name in own.runs if name not in early}
    uses = state_uses(model)
    handed = flows(model, arch)
    founders = {flow.producer for flow in handed if flow.needed}
    found = [
        constraint
        for flow in handed
        if flow.producer in position and flow.consumer in position
        for constraint in _of_flow(flow, uses[flow.state], own, founders)
    ]
    for use in uses.values():
        if use.weight >= SLIGHTEST and use.state.kind != "config":
            found += _of_sharing(use, position)
    return sorted(found, key=lambda c: (not c.breaking, c.cause == "shared", -c.weight, c.state))


def _of_flow(flow: Flow, use: StateUse, own: Schedule, founders: set[str]) -> Iterator[Constraint]:
    # Where the front end has set some values already, a reader finds something to work with.
    breaking = flow.needed and (use.state.front_end is None or use.weight >= SLIGHTEST)
    reader, state = flow.consumer, flow.state
    yield Constraint(
        flow.producer, reader, state, "lost", flow.write, flow.read, breaking, flow.weight
    )
    if flow.producer != use.main:
        return
    # To make more operations of a kind does not change those that are there.
    rewriters = {} if use.state.kind == "opcode" else use.originators
    # Where several passes refine a state in turn, each takes it as it finds it. That does not
    # hold of a founder, a pass that brings something new which others need.
    refiners = use.originators.keys() & use.users.keys()
    takes_turns = len(refiners) >= _REFINERS and reader in refiners
    for writer, write in (use.removers | rewriters).items():
        if writer != reader and own.precedes(reader, writer):
            cause: Cause = "removed" if write.effect == "remove" else "rewritten"
            fatal = breaking and use.weight >= SLIGHTEST
            fatal &= cause == "rewritten" or writer not in use.originators
            fatal &= not (takes_turns and writer in refiners - founders)
            yield Constraint(
                reader, writer, state, cause, flow.read, write, fatal, flow.weight, use.main
            )


def _of_sharing(use: StateUse, position: dict[str, int]) -> Iterator[Constraint]:
    writers = use.removers | use.originators
    for writer, write in writers.items():
        for other, access in (writers | use.readers).items():
            if writer != other and writer in position and other in position:
                pair = [(writer, write), (other, access)]
                (first, one), (second, two) = sorted(pair, key=lambda side: position[side[0]])
                yield Constraint(
                    first, second, use.state.name, "shared", one, two, False, use.weight
                )
