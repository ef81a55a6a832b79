"""Upstream's dependency check, with exactly its semantics. Plain Python: this is the fast path."""

from collections.abc import Iterator, Sequence

from passflow.model import Entry, Finding, Model, Pass, Related

MISSING_PREREQUISITE = "missing-prerequisite"
BROKEN_SEQUENCE = "broken-sequence"
REPEATED_PASS = "repeated-pass"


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


def _repeated(strategy: str, entry: Entry, first: Entry) -> Finding:
    return Finding(
        REPEATED_PASS,
        "error",
        f"{entry.name} directly follows itself in {strategy}",
        (entry.name,),
        entry.source,
        (Related.at(first.source, "the entry before it"),),
        f"{strategy} 中 {entry.name} 连续出现两次",
    )


def _broken_sequence(strategy: str, entry: Entry, rules: Pass, onward: Sequence[Entry]) -> Finding:
    at = next(
        i for i, name in enumerate(rules.sequence) if i >= len(onward) or onward[i].name != name
    )
    wanted, found = rules.sequence[at], onward[at].name if at < len(onward) else None
    after = (
        (f" after {rules.sequence[at - 1]}", f" {rules.sequence[at - 1]} 之后")
        if at
        else ("", "开头")
    )
    but = (f"{strategy} has {found}", f"{strategy} 中却是 {found}")
    if found is None:
        but = (f"{strategy} ends there", f"{strategy} 却已结束")
    return Finding(
        BROKEN_SEQUENCE,
        "error",
        f"the sequence rule of {entry.name} wants {wanted}{after[0]}, but {but[0]}",
        tuple(dict.fromkeys(filter(None, (entry.name, wanted, found)))),
        entry.source,
        (Related.at(rules.sequence_source or rules.source, "the rule that is broken"),),
        f"{entry.name} 的连续顺序规则要求{after[1]}是 {wanted}，{but[1]}",
    )


def _missing(strategy: str, entry: Entry, rules: Pass, missing: list[str]) -> Finding:
    return Finding(
        MISSING_PREREQUISITE,
        "error",
        f"{entry.name} requires {', '.join(missing)} earlier in {strategy}",
        (entry.name, *missing),
        entry.source,
        (Related.at(rules.requires_source or rules.source, "the rule that is broken"),),
        f"{strategy} 中 {entry.name} 之前缺少前置 pass：{'、'.join(missing)}",
    )
