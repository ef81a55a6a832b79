"""A prerequisite that is listed, which satisfies upstream's check, and yet does not run."""

from collections.abc import Iterator

from passflow.graph.order import chosen_arches, is_disabled, kept_entries, runs_on
from passflow.knowledge import declared
from passflow.lint.repairs import smallest
from passflow.lint.rule import SEVERAL, Context, Rule, abridged
from passflow.model import (
    Entry,
    Finding,
    Model,
    Related,
    message,
)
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
    rule = Related.at(rules.requires_source or rules.source, message("lint.label.rule"))
    arches = [arch for arch in chosen_arches(model) if runs_on(model, name, arch)]
    if arches and all(is_disabled(model, strategy, e.identifier) for e in before):
        switches = [
            Related.at(override.source, message("lint.inactive-prerequisite.switch", needed=needed))
            for override in model.overrides
            if (override.strategy, override.identifier) == (strategy, before[0].identifier)
            and declared.DISABLE_KEY in override.settings
        ]
        yield RULE.finding(
            message(
                "lint.inactive-prerequisite.disabled", name=name, needed=needed, strategy=strategy
            ),
            (name, needed),
            entry.source,
            *switches[-1:],
            rule,
            strategy=strategy,
        )
    elif lacking := [arch for arch in arches if not runs_on(model, needed, arch)]:
        where, limited = abridged(lacking, SEVERAL), model.passes[needed]
        yield RULE.finding(
            message("lint.inactive-prerequisite.filtered", name=name, needed=needed, arches=where),
            (name, needed),
            entry.source,
            Related.at(limited.arches_source or limited.source, message("lint.label.arches")),
            rule,
            faults=(f"{strategy} {name} {needed} {arch}" for arch in lacking),
            strategy=strategy,
            advice=message(
                "lint.inactive-prerequisite.advice", name=name, needed=needed, arches=where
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


RULE = Rule("inactive-prerequisite", "warning", check, repair)
