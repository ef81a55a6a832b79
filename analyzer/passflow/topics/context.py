"""The passes around the core: what it needs, and what needs it."""

from collections.abc import Iterator, Sequence

from passflow.graph.flows import dependencies
from passflow.graph.order import timeline
from passflow.model import Model, Text
from passflow.topics.selection import Chosen

_MOST = 5
_SLIGHTEST = 0.3
"""An inferred tie worth less is no reason to show a pass. A declared one is worth about 1."""


def context_passes(core: Sequence[str], model: Model) -> list[Chosen]:
    """The few passes with the most ties to the core, each with its strongest tie as the reason."""
    if not core:
        return []
    running = timeline(model)
    scores: dict[str, float] = {}
    reasons: dict[str, Chosen] = {}
    for worth, chosen in sorted(
        [*_declared(core, model), *_inferred(core, model)], key=lambda tie: -tie[0]
    ):
        if chosen.name in running and chosen.name not in core:
            # Further ties count less, or a pass that touches everything would always win.
            scores[chosen.name] = (
                scores[chosen.name] + worth / 4 if chosen.name in scores else worth
            )
            reasons.setdefault(chosen.name, chosen)
    best = sorted(scores, key=lambda name: (-scores[name], running.index(name)))[:_MOST]
    return [reasons[name] for name in sorted(best, key=running.index)]


def _declared(core: Sequence[str], model: Model) -> Iterator[tuple[float, Chosen]]:
    for name in core:
        found = model.passes[name]
        for needed in found.requires:
            why = Text(f"A declared prerequisite of {name}.", f"{name} 声明的前置依赖。")
            yield 1.0, Chosen(needed, "context", why, found.requires_source)
        for member in found.sequence:
            why = Text(f"In the declared sequence of {name}.", f"属于 {name} 声明的连续执行序列。")
            yield 1.0, Chosen(member, "context", why, found.sequence_source)
        for other, rules in model.passes.items():
            if name in rules.requires:
                why = Text(f"Declares {name} as a prerequisite.", f"声明了对 {name} 的前置依赖。")
                yield 0.8, Chosen(other, "context", why, rules.requires_source)
            if name in rules.sequence:
                why = Text(
                    f"Its declared sequence includes {name}.", f"它声明的连续执行序列包含 {name}。"
                )
                yield 0.9, Chosen(other, "context", why, rules.sequence_source)


def _inferred(core: Sequence[str], model: Model) -> Iterator[tuple[float, Chosen]]:
    for found in dependencies(model):
        producer, consumer, flow = found.producer, found.consumer, found.flows[0]
        worth = min(1.0, found.weight) * (0.75 if found.strength == "needs" else 0.5)
        if worth < _SLIGHTEST:
            continue
        is_opcode = flow.write.kind == "opcode"
        makes, made = ("creates", "创建") if is_opcode else ("writes", "写入")
        takes, taken = ("handles", "处理") if is_opcode else ("reads", "读取")
        if consumer in core:
            why = Text(
                f"Inferred: it {makes} {flow.state}, which {consumer} {takes}.",
                f"推断：它{made}的 {flow.state} 由 {consumer} {taken}。",
            )
            yield worth, Chosen(producer, "context", why, flow.write.source)
        if producer in core:
            why = Text(
                f"Inferred: it {takes} {flow.state}, which {producer} {makes}.",
                f"推断：它{taken} {producer} {made}的 {flow.state}。",
            )
            yield 0.9 * worth, Chosen(consumer, "context", why, flow.read.source)
