"""A pass that is misspelt, or that has been removed or renamed."""

from collections.abc import Iterator

from passflow.knowledge import lint as known
from passflow.lint.copies import is_placeholder, nearest_order
from passflow.lint.rule import Context, Rule
from passflow.model import (
    Finding,
    Place,
    message,
)
from passflow.model.mention import FileMentions, Name
from passflow.spelling import closest


def check(context: Context) -> Iterator[Finding]:
    model = context.model
    identifiers = {e.identifier for strategy in model.strategies.values() for e in strategy.entries}
    names = identifiers | {name for name, found in model.passes.items() if found.class_name}
    names |= {found.class_name.rpartition("::")[2] for found in model.passes.values()} - {""}
    yield from _overrides(context)
    for file in context.mentions.files:
        unknown: dict[str, Name] = {}
        for name in _candidates(context, file):
            if name.text not in names and not is_placeholder(name.text):
                unknown.setdefault(name.text, name)
        for name in unknown.values():
            yield _finding(context, name.text, Place(file.file, name.line), names)


def _candidates(context: Context, file: FileMentions) -> Iterator[Name]:
    """The words of a file that are meant as names of passes."""
    for name in file.selected:  # these options also take keywords, which are in lower case
        if name.text[0].isupper() or closest(name.text, context.model.passes):
            yield name
    yield from (*file.dumps, *file.lookalikes, *file.named)
    # Other lists mix passes with their helper classes.
    for items in file.lists:
        if drift := nearest_order(context.model, items):
            yield from drift.extra


def _overrides(context: Context) -> Iterator[Finding]:
    for override in context.model.overrides:
        strategy = context.model.strategies.get(override.strategy)
        if strategy is None or strategy.unresolved:  # tests register strategies of their own
            continue
        name, identifiers = override.identifier, {entry.identifier for entry in strategy.entries}
        if name in identifiers:
            continue
        if name not in context.model.passes:
            yield _finding(context, name, override.source, identifiers)
            continue
        yield RULE.finding(
            message("lint.unknown-pass-name.no_entry", strategy=override.strategy, name=name),
            [name],
            override.source,
            advice=message("lint.unknown-pass-name.delete"),
        )


def _finding(context: Context, name: str, place: Place, names: set[str]) -> Finding:
    was_pass = context.base is not None and name in context.base.model.passes
    meant = context.renamed.get(name) if was_pass else closest(name, sorted(names))
    advice = None
    if meant and was_pass:
        advice = message("lint.unknown-pass-name.renamed", name=meant)
    elif meant:
        advice = message("lint.label.guess", name=meant)
    is_doc = place.file.endswith(known.DOC_SUFFIXES) or (
        place.file.startswith(known.NOTE_FOLDERS) and not place.file.endswith((".py", ".sh"))
    )
    return RULE.finding(
        message(f"lint.unknown-pass-name.{'gone' if was_pass else 'unknown'}", name=name),
        filter(None, (name, meant)),
        place,
        # Not a word of its own, so that the base's fault is not renamed along with the pass.
        faults=[f"unknown:{name}"],
        advice=advice,
        severity="note" if is_doc else None,
    )


RULE = Rule("unknown-pass-name", "warning", check, also_reads_text=True)
