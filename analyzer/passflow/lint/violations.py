"""Upstream's three checks, made careful where a strategy's list is not known for certain."""

from collections.abc import Iterator
from itertools import product

from msgspec import structs

from passflow.graph.check import (
    BROKEN_SEQUENCE,
    MISSING_PREREQUISITE,
    REPEATED_PASS,
    check_strategy,
    first_mismatch,
)
from passflow.graph.links import broken_links
from passflow.lint.gaps import softened
from passflow.model import Entry, Finding, Model, Unresolved, message

_MOST_CONDITIONS = 6
_TOO_MANY = "..."


def rule_violations(model: Model, rule: str) -> Iterator[Finding]:
    """A finding is an error if every build of the list has it, and no gap could change it."""
    for name, strategy in model.strategies.items():
        builds = _builds(strategy.entries)
        first_seen: dict[Finding, str] = {}
        broken_in: dict[int, set[str]] = {}
        for condition, entries in builds.items():
            built = {name: structs.replace(strategy, entries=entries)}
            for found in check_strategy(structs.replace(model, strategies=built), name):
                if found.rule == rule:
                    found = _described(model, found, name, entries)
                    first_seen.setdefault(found, condition)
                    broken_in.setdefault(_index(model, found), set()).add(condition)
        for found, condition in first_seen.items():
            is_certain = len(broken_in[_index(model, found)]) == len(builds)
            if condition == _TOO_MANY:
                is_certain = not any(entry.condition for entry in _involved(model, found))
            if gaps := _gaps_that_bear(model, found):
                yield softened(found, gaps)
            elif is_certain:
                yield found
            else:
                said = message("lint.doubt.when", finding=found.message, when=condition)
                yield structs.replace(found, severity="warning", message=said)


def _index(model: Model, found: Finding) -> int:
    entries = model.strategies[found.strategy].entries
    wanted = (found.passes[0], found.source)
    alike = [at for at, entry in enumerate(entries) if (entry.name, entry.source) == wanted]
    return alike[-1] if found.rule == REPEATED_PASS else alike[0]


def _openings(model: Model, found: Finding) -> range:
    """The positions in the list at which one more entry could mend a finding."""
    at = _index(model, found)
    if found.rule == MISSING_PREREQUISITE:
        return range(at + 1)
    if found.rule == REPEATED_PASS:
        return range(at, at + 1)
    onward = model.strategies[found.strategy].entries[at:]
    return range(at + 1, at + 1 + first_mismatch(model.passes[found.passes[0]].sequence, onward))


def _involved(model: Model, found: Finding) -> tuple[Entry, ...]:
    """The entries whose absence from a build could mend a finding."""
    entries, at = model.strategies[found.strategy].entries, _index(model, found)
    if found.rule == BROKEN_SEQUENCE:
        return entries[at : _openings(model, found).stop]
    return entries[at - (found.rule == REPEATED_PASS) : at + 1]


def _gaps_that_bear(model: Model, found: Finding) -> list[Unresolved]:
    gaps = [
        gap
        for gap in model.strategies[found.strategy].unresolved
        if not gap.positions or any(at in _openings(model, found) for at in gap.positions)
    ]
    subject, *others = found.passes
    for gap in (gap for gap in model.unresolved if gap.rule[:1] == (subject,)):
        if found.rule == MISSING_PREREQUISITE and set(others) <= set(gap.rule[1:]):
            gaps.append(gap)
        if found.rule == BROKEN_SEQUENCE and not gap.rule[1:]:
            gaps.append(gap)
    return gaps


def exclude_each_other(first: Entry, second: Entry) -> bool:
    """Whether two entries stand in different branches of one conditional."""
    ours = dict(_terms(first))
    return any(ours.get(term, holds) != holds for term, holds in _terms(second))


def _builds(entries: tuple[Entry, ...]) -> dict[str, tuple[Entry, ...]]:
    """The list under each combination of its conditions."""
    terms = list(dict.fromkeys(term for entry in entries for term, _ in _terms(entry)))
    if not terms or len(terms) > _MOST_CONDITIONS:
        return {_TOO_MANY if terms else "": entries}
    builds = {}
    for values in product((True, False), repeat=len(terms)):
        truth = dict(zip(terms, values, strict=True))
        label = " && ".join(term if holds else f"!({term})" for term, holds in truth.items())
        kept = tuple(e for e in entries if all(truth[t] == holds for t, holds in _terms(e)))
        if kept:  # a build without the strategy says nothing in its favour
            builds[label] = kept
    return builds


def _terms(entry: Entry) -> list[tuple[str, bool]]:
    """The parts of an entry's condition, each with whether it must hold."""
    parts, pending = [], ""
    for piece in entry.condition.split(" && ") if entry.condition else ():
        pending += f" && {piece}" if pending else piece
        if pending.count("(") == pending.count(")"):
            term = pending.removeprefix("!")
            parts.append((term[1:-1] if term[:1] + term[-1:] == "()" else term, term == pending))
            pending = ""
    return parts


def _described(model: Model, found: Finding, strategy: str, entries: tuple[Entry, ...]) -> Finding:
    subject, *others = found.passes
    faults = [f"{strategy} {subject}"]
    if found.rule == MISSING_PREREQUISITE:
        faults = [f"{strategy} {subject} {name}" for name in others]
    elif found.rule == BROKEN_SEQUENCE:
        links = broken_links(model.passes[subject].sequence, [entry.name for entry in entries])
        astray = dict.fromkeys((*others[:1], *(name for _, name in links))) or [subject]
        faults = [f"{strategy} {subject} {name}" for name in astray]
        found = structs.replace(found, passes=tuple(dict.fromkeys((*found.passes, *astray))))
    return structs.replace(found, strategy=strategy, faults=tuple(faults))
