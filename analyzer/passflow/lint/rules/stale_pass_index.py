"""The name of a dump folder, with an index that the pass no longer has."""

from collections.abc import Iterator

from passflow.graph.order import arch_groups, effective_order
from passflow.lint.rule import Context, Rule, abridged
from passflow.model import (
    Finding,
    Place,
    joined,
    message,
)


def check(context: Context) -> Iterator[Finding]:
    model = context.model
    indices: dict[str, dict[int, list[str]]] = {}
    for name, strategy in model.strategies.items():
        is_certain = not strategy.unresolved and not any(e.condition for e in strategy.entries)
        for arches in arch_groups(model) if is_certain else ():
            for slot in effective_order(model, name, arches[0]):
                indices.setdefault(slot.name, {}).setdefault(slot.index, []).extend(arches)
    for file in context.mentions.files:
        for dump in file.dumps:
            if dump.text not in indices or dump.number in indices[dump.text]:
                continue
            name, written = dump.text, f"Pass_{dump.number:02d}_{dump.text}"
            real = [
                message("lint.stale-pass-index.on", index=f"{at:02d}", arches=abridged(arches))
                for at, arches in indices[name].items()
            ]
            advice = message("lint.stale-pass-index.each", indices=joined(real, "clause"))
            if len(real) == 1:
                advice = message("lint.stale-pass-index.only", index=f"{min(indices[name]):02d}")
            yield RULE.finding(
                message("lint.stale-pass-index.found", folder=written),
                [name],
                Place(file.file, dump.line),
                context.runs_here(name),
                faults=[f"{name} {dump.number}"],
                advice=advice,
            )


RULE = Rule("stale-pass-index", "note", check, reads="text")
