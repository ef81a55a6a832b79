"""The name of a dump folder, with an index that the pass no longer has."""

from collections.abc import Iterator

from passflow.graph.order import arch_groups, effective_order
from passflow.lint.rule import Context, Rule
from passflow.lint.wording import listed
from passflow.model import Finding, Place, Related, Text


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
            real = [(f"{at:02d}", listed(arches, 3)) for at, arches in indices[name].items()]
            advice = Text(
                "the index is " + "; ".join(f"{at} on {where.en}" for at, where in real),
                "；".join(f"在 {where.zh} 上序号为 {at}" for at, where in real),
            )
            if len(real) == 1:
                advice = Text(f"the index is {real[0][0]}", f"序号应为 {real[0][0]}")
            yield RULE.finding(
                Text(
                    f"no architecture has a dump folder {written}",
                    f"任何架构下都没有名为 {written} 的 dump 目录",
                ),
                [name],
                Place(file.file, dump.line),
                Related.at(context.entry_place(name), f"{name} runs here", f"{name} 在这里执行"),
                faults=[f"{name} {dump.number}"],
                advice=advice,
            )


RULE = Rule(
    "stale-pass-index",
    "note",
    Text("A dump folder has an old index", "dump 目录名中的序号已过时"),
    "Take the index from `passflow order`, or write Pass_NN_ in its place.",
    check,
    reads="text",
)
