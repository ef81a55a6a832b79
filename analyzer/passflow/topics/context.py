"""The passes around the core: what it needs, and what needs it."""

from collections.abc import Iterator, Sequence

from passflow.graph.flows import dependencies
from passflow.graph.order import timeline
from passflow.model import Model, message
from passflow.topics.selection import Chosen

_MOST = 5
_SLIGHTEST = 0.3
"""An inferred tie worth less is no reason to show a pass. A declared one is worth about 1."""
_FURTHER_TIE = 0.25
"""Ties after a pass's strongest count less, or one that touches everything would always win."""
_NEEDED, _USED = 0.75, 0.5
"""The most that an inferred tie is worth: less than any declared one."""
_CONSUMER, _SEQUENCE_OWNER, _REQUIRER = 0.9, 0.9, 0.8
"""What needs the core explains it a little less than what it needs."""


def context_passes(core: Sequence[str], model: Model, arch: str | None = None) -> list[Chosen]:
    """The few passes with the most ties to the core, each with its strongest tie as the reason."""
    if not core:
        return []
    running = timeline(model)
    scores: dict[str, float] = {}
    reasons: dict[str, Chosen] = {}
    for worth, chosen in sorted(
        [*_declared(core, model), *_inferred(core, model, arch)], key=lambda tie: -tie[0]
    ):
        if chosen.name in running and chosen.name not in core:
            scores[chosen.name] = (
                scores[chosen.name] + worth * _FURTHER_TIE if chosen.name in scores else worth
            )
            reasons.setdefault(chosen.name, chosen)
    best = sorted(scores, key=lambda name: (-scores[name], running.index(name)))[:_MOST]
    return [reasons[name] for name in sorted(best, key=running.index)]


def _declared(core: Sequence[str], model: Model) -> Iterator[tuple[float, Chosen]]:
    for name in core:
        found = model.passes[name]
        ties = [(1.0, n, "prerequisite", found.requires_source) for n in found.requires]
        ties += [(1.0, n, "in_sequence", found.sequence_source) for n in found.sequence]
        for other, rules in model.passes.items():
            if name in rules.requires:
                ties.append((_REQUIRER, other, "requires", rules.requires_source))
            if name in rules.sequence:
                ties.append((_SEQUENCE_OWNER, other, "has_sequence", rules.sequence_source))
        for worth, other, key, source in ties:
            why = message(f"topics.context.{key}", name=name)
            yield worth, Chosen(other, "context", why, source)


def _inferred(
    core: Sequence[str], model: Model, arch: str | None
) -> Iterator[tuple[float, Chosen]]:
    for found in dependencies(model, arch):
        producer, consumer, flow = found.producer, found.consumer, found.flows[0]
        worth = min(1.0, found.weight) * (_NEEDED if found.strength == "needs" else _USED)
        if worth < _SLIGHTEST:
            continue
        kind = "opcode" if flow.write.kind == "opcode" else "state"
        if consumer in core:
            why = message(f"topics.context.{kind}_producer", state=flow.state, name=consumer)
            yield worth, Chosen(producer, "context", why, flow.write.source)
        if producer in core:
            why = message(f"topics.context.{kind}_consumer", state=flow.state, name=producer)
            yield _CONSUMER * worth, Chosen(consumer, "context", why, flow.read.source)
