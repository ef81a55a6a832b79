"""A prerequisite that is listed, which satisfies upstream's check, and yet does not run."""

from collections.abc import Iterator

from passflow.graph.order import chosen_arches, is_disabled, kept_entries, runs_on
from passflow.knowledge import declared
from passflow.lint.repairs import smallest
from passflow.lint.rule import Context, Rule
from passflow.lint.wording import listed
from passflow.model import Entry, Finding, Model, Related, Text
from passflow.model.finding import Edit, Repair


def check(context: Context) -> Iterator[Finding]:
    model = context.model
    for strategy, declared_list in model.strategies.items():
        earlier: dict[str, list[Entry]] = {}
        for entry in kept_entries(declared_list.entries):
            if not is_disabled(model, strategy, entry.identifier):
                for needed in model.passes[entry.name].requires:
                    if needed in earlier and model.passes[needed].registered:
                        yield from _inactive(model, strategy, entry, earlier[needed])
            earlier.setdefault(entry.name, []).append(entry)


def _inactive(model: Model, strategy: str, entry: Entry, before: list[Entry]) -> Iterator[Finding]:
    name, needed, rules = entry.name, before[0].name, model.passes[entry.name]
    rule = Related.at(rules.requires_source or rules.source, "the rule", "依赖规则")
    arches = [arch for arch in chosen_arches(model) if runs_on(model, name, arch)]
    if arches and all(is_disabled(model, strategy, e.identifier) for e in before):
        switches = [
            Related.at(override.source, f"{needed} is disabled here", f"{needed} 在这里被禁用")
            for override in model.overrides
            if (override.strategy, override.identifier) == (strategy, before[0].identifier)
            and declared.DISABLE_KEY in override.settings
        ]
        yield RULE.finding(
            Text(
                f"{name} requires {needed}, which is disabled in {strategy}",
                f"{name} 依赖 {needed}，但后者在 {strategy} 中被禁用",
            ),
            (name, needed),
            entry.source,
            *switches[-1:],
            rule,
            strategy=strategy,
        )
    elif lacking := [arch for arch in arches if not runs_on(model, needed, arch)]:
        where, limited = listed(lacking), model.passes[needed]
        yield RULE.finding(
            Text(
                f"{name} requires {needed}, which does not run on {where.en}",
                f"{name} 依赖 {needed}，但后者在 {where.zh} 上不执行",
            ),
            (name, needed),
            entry.source,
            Related.at(limited.arches_source or limited.source, "its architectures", "支持的架构"),
            rule,
            faults=(f"{strategy} {name} {needed} {arch}" for arch in lacking),
            strategy=strategy,
            advice=Text(
                f"let {needed} support {where.en}, or limit {name} in the same way",
                f"让 {needed} 支持 {where.zh}，或对 {name} 做同样的架构限制",
            ),
        )


def repair(context: Context, finding: Finding) -> Iterator[Repair]:
    entries = context.model.strategies[finding.strategy].entries
    switches = [
        (Edit("enable", entry.identifier, strategy=finding.strategy),)
        for entry in entries
        if entry.name == finding.passes[1]
    ]
    return smallest(context, finding, switches)


RULE = Rule(
    "inactive-prerequisite",
    "warning",
    Text("A prerequisite is disabled or filtered out", "前置 pass 被禁用或被架构过滤"),
    "Let the prerequisite run wherever the pass that needs it runs.",
    check,
    repair,
)
