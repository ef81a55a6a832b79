"""A hand-kept copy of the order that no architecture runs any more."""

from collections.abc import Iterator

from passflow.lint.copies import ListDrift, nearest_order
from passflow.lint.rule import SEVERAL, Context, Rule, abridged
from passflow.model import (
    Finding,
    Message,
    Place,
    joined,
    message,
)
from passflow.model.mention import Name


def check(context: Context) -> Iterator[Finding]:
    for file in context.mentions.files:
        seen: set[int] = set()
        for items in sorted(file.lists, key=len, reverse=True):
            lines = {item.line for item in items}
            if seen.isdisjoint(lines) and (drift := nearest_order(context.model, items)):
                seen |= lines
                if drift.size:
                    yield _finding(context, file.file, items, drift)


def _finding(context: Context, file: str, items: tuple[Name, ...], drift: ListDrift) -> Finding:
    wrong = {
        "missing": drift.missing,
        "misplaced": [item.text for item in drift.misplaced],
        "extra": [item.text for item in drift.extra],
        "misnumbered": [item.text for item, _ in drift.misnumbered],
    }
    how = [
        message(f"lint.stale-pass-list.{kind}", names=abridged(names, SEVERAL))
        for kind, names in wrong.items()
        if names
    ]
    passes = [name for names in wrong.values() for name in names]
    old = _wrong_before(context, file)
    subject = next((name for name in passes if name not in old), passes[0])
    passes.sort(key=lambda name: name != subject)
    line_of = {item.text: item.line for item in items}
    # A missing pass is pointed at where it belongs: at the entry that should follow it.
    onward = drift.order[drift.order.index(subject) :] if subject in drift.missing else passes
    line = next((line_of[name] for name in onward if name in line_of), items[-1].line)
    real = [name for name in passes if name in drift.order][:1]
    return RULE.finding(
        message("lint.stale-pass-list.found", strategy=drift.strategy, how=joined(how, "clause")),
        passes,
        Place(file, line),
        *map(context.runs_here, real),
        faults=(f"{kind} {name}" for kind, names in wrong.items() for name in names),
        strategy=drift.strategy,
        advice=_advice(drift, items),
    )


def _wrong_before(context: Context, file: str) -> set[str]:
    """The passes that this file had wrong in the base. A finding points at a new fault first."""
    findings = check(context.base) if context.base else ()
    names = (name for found in findings if found.source.file == file for name in found.passes)
    return {context.renamed.get(name, name) for name in names}


def _advice(drift: ListDrift, items: tuple[Name, ...]) -> Message:
    steps = [message("lint.stale-pass-list.remove", name=item.text) for item in drift.extra]
    unplaced = {*drift.missing, *(item.text for item in drift.misplaced)}
    for at, name in enumerate(drift.order):
        if name in unplaced and at:
            steps.append(message("lint.stale-pass-list.put", name=name, before=drift.order[at - 1]))
        elif name in unplaced:
            steps.append(message("lint.stale-pass-list.put_first", name=name))
    if len(steps) > 3:
        command = "passflow order" + "".join(f" --arch {arch}" for arch in drift.arches[:1])
        return message("lint.stale-pass-list.copy", command=command)
    if items[-1].number is not None:
        steps.append(message("lint.stale-pass-list.renumber"))
    said = joined(steps, "clause")
    if not drift.arches:
        return said
    return message("lint.stale-pass-list.to_match", arches=abridged(drift.arches), steps=said)


RULE = Rule("stale-pass-list", "warning", check, reads="text")
