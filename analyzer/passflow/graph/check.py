"""Upstream's dependency check, with exactly its semantics. Plain Python: this is the fast path."""

from collections.abc import Iterator, Sequence

from passflow.model import Entry, Finding, Model, Pass, Related, joined, message

MISSING_PREREQUISITE = "missing-prerequisite"
BROKEN_SEQUENCE = "broken-sequence"
REPEATED_PASS = "repeated-pass"

BROKEN_RULE = message("check.label.broken_rule")


def violations(model: Model) -> list[Finding]:
    return [found for name in model.strategies for found in check_strategy(model, name)]


def check_strategy(model: Model, strategy: str) -> Iterator[Finding]:
    """Check the list as declared: upstream does so before it filters anything."""
    entries = model.strategies[strategy].entries
    seen: set[str] = set()
    for index, entry in enumerate(entries):
        if index and entries[index - 1].name == entry.name:
            yield _repeated(strategy, entry, entries[index - 1])
            continue  # a repeat skips the other two checks
        seen.add(entry.name)
        rules = model.passes.get(entry.name)
        if rules is None:
            continue
        actual = [e.name for e in entries[index : index + len(rules.sequence)]]
        if actual != list(rules.sequence):
            yield _broken_sequence(strategy, entry, rules, entries[index:])
        if missing := [name for name in rules.requires if name not in seen]:
            yield _missing(strategy, entry, rules, missing)


def first_mismatch(sequence: Sequence[str], onward: Sequence[Entry]) -> int:
    """How much of a sequence rule the entries match."""
    astray = (i for i, name in enumerate(sequence) if i >= len(onward) or onward[i].name != name)
    return next(astray, len(sequence))


def _repeated(strategy: str, entry: Entry, first: Entry) -> Finding:
    return Finding(
        REPEATED_PASS,
        "error",
        message("check.finding.repeated", name=entry.name, strategy=strategy),
        (entry.name,),
        entry.source,
        (Related.at(first.source, message("check.label.entry_before")),),
    )


def _broken_sequence(strategy: str, entry: Entry, rules: Pass, onward: Sequence[Entry]) -> Finding:
    at = first_mismatch(rules.sequence, onward)
    wanted, found = rules.sequence[at], onward[at].name if at < len(onward) else ""
    said = message(
        "check.finding.sequence" if at else "check.finding.sequence_start",
        name=entry.name,
        wanted=wanted,
        before=rules.sequence[at - 1],
        but=message(f"check.but.{'has' if found else 'ends'}", strategy=strategy, found=found),
    )
    return Finding(
        BROKEN_SEQUENCE,
        "error",
        said,
        tuple(dict.fromkeys(filter(None, (entry.name, wanted, found)))),
        entry.source,
        (Related.at(rules.sequence_source or rules.source, BROKEN_RULE),),
    )


def _missing(strategy: str, entry: Entry, rules: Pass, missing: list[str]) -> Finding:
    return Finding(
        MISSING_PREREQUISITE,
        "error",
        message("check.finding.missing", name=entry.name, names=joined(missing), strategy=strategy),
        (entry.name, *missing),
        entry.source,
        (Related.at(rules.requires_source or rules.source, BROKEN_RULE),),
    )
