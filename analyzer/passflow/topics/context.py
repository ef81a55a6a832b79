"""The passes around the core: what it needs, and what needs it."""

from collections.abc import Iterator, Sequence

from passflow.graph.order import timeline
from passflow.model import Model, Text
from passflow.topics.selection import Chosen

_MOST = 5


def context_passes(core: Sequence[str], model: Model) -> list[Chosen]:
    """The few passes with the most ties to the core, each with its strongest tie as the reason."""
    running = timeline(model)
    scores: dict[str, float] = {}
    reasons: dict[str, Chosen] = {}
    for worth, chosen in sorted(_declared(core, model), key=lambda tie: -tie[0]):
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
