"""What two passes share by default, so that the order between them can matter."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from passflow.graph.faults import PassLine
from passflow.graph.footprint import Footprint
from passflow.graph.pipeline import Pipeline
from passflow.knowledge import ordering
from passflow.model import Access
from passflow.model.flow import Rewrite

ConflictKind = Literal["rewrite", "flow", "anti", "output", "coverage"]


class Conflict(NamedTuple):
    """`writer` changes `state`, a field, attribute or opcode, and `other` reads or changes it.

    rewrite: both rewrite that kind of operation. flow: the writer ran first. anti: the reader did.
    output: both write it. coverage: the writer sets it in nodes, and the other adds some.
    """

    kind: ConflictKind
    state: str
    writer: PassLine
    other: PassLine


def conflicts(passes: Pipeline, before: str, after: str) -> list[Conflict]:
    """The most telling first. `before` runs first in the tree's own order."""
    first, second = passes.footprint(before), passes.footprint(after)
    if first.is_idle or second.is_idle:
        return []
    ours, theirs = _rewritten(first), _rewritten(second)
    found = [
        Conflict("rewrite", opcode, PassLine(before, rewrite), PassLine(after, theirs[opcode]))
        for opcode, rewrite in ours.items()
        if opcode in theirs
    ]
    found += _shared("flow", before, ours | first.writes, after, second.reads)
    found += _shared("anti", after, theirs | second.writes, before, first.reads)
    found += _shared("output", before, dict(first.writes), after, second.writes)
    if not _meet_at_edges(first, second):
        found = [each for each in found if each.state not in ordering.WIRING]
    found += (*_coverage(before, first, after, second), *_coverage(after, second, before, first))

    def is_vague(each: Conflict) -> tuple[bool, bool]:
        provider = passes.providers.get(each.state)
        is_own = provider is not None and provider.name == each.writer.name
        return each.state in ordering.WIRING, not (is_own and each.kind == "flow")

    return sorted(found, key=is_vague)


def _rewritten(does: Footprint) -> dict[str, Access | Rewrite]:
    found: dict[str, Access | Rewrite] = {}
    for rewrite in does.rewrites:
        for opcode in (rewrite.opcode, *rewrite.replaces):
            found.setdefault(opcode, rewrite)
    return found


def _shared(
    kind: ConflictKind,
    writer: str,
    changed: dict[str, Access | Rewrite],
    other: str,
    touched: dict[str, Access],
) -> Iterator[Conflict]:
    for state, change in changed.items():
        if (access := touched.get(state)) is None:
            continue
        only_for = change.opcodes if isinstance(change, Access) else ()
        if not (only_for and access.opcodes and set(only_for).isdisjoint(access.opcodes)):
            yield Conflict(kind, state, PassLine(writer, change), PassLine(other, access))


def _meet_at_edges(first: Footprint, second: Footprint) -> bool:
    """Whether it matters that both follow the graph's edges, as all passes do.

    A pass cannot tell what is put in beside operations that it never names. But deleting an
    operation joins its neighbours, whatever their opcodes are.
    """
    deletes = ordering.DELETED in first.writes or ordering.DELETED in second.writes
    return deletes or not (_keeps_apart(first, second) or _keeps_apart(second, first))


def _keeps_apart(does: Footprint, other: Footprint) -> bool:
    """Whether a pass changes only operations of certain opcodes, of which `other` names none."""
    named = other.reads.keys() | _rewritten(other).keys()
    return all(write.opcodes and named.isdisjoint(write.opcodes) for write in does.writes.values())


def _coverage(writer: str, does: Footprint, creator: str, other: Footprint) -> Iterator[Conflict]:
    creation = next((each for each in other.rewrites if each.action == "creates"), None)
    for write in does.writes.values():
        if creation and _reaches_what_is_added(write, other):
            lines = PassLine(writer, write), PassLine(creator, creation)
            yield Conflict("coverage", write.state, *lines)
            return


def _reaches_what_is_added(write: Access, creator: Footprint) -> bool:
    """Whether a write can fall on the nodes that another pass adds, or go by way of them."""
    if write.opcodes or write.state in ordering.WIRING:
        return False
    owner = write.state.partition("::")[0]
    if write.kind == "attribute" or owner == ordering.OPERATION:
        return True
    # Where no tensor is added, only a write to the operands of every operation meets the new ones.
    is_blanket = not write.when.more and all(term.kind == "opcode" for term in write.when.terms)
    return owner == ordering.TENSOR and (creator.wires_tensors_in or is_blanket)
