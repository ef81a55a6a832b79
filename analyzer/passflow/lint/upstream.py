"""Upstream's three checks, made careful where a strategy's list is not known for certain."""

from collections.abc import Iterator
from itertools import product

from msgspec import structs

from passflow.graph.check import BROKEN_SEQUENCE, MISSING_PREREQUISITE, check_strategy
from passflow.graph.evidence import in_both_languages
from passflow.graph.links import broken_links
from passflow.model import Entry, Finding, Model, Text

_MOST_CONDITIONS = 6


def upstream_findings(model: Model, rule: str | None = None) -> Iterator[Finding]:
    """A finding is an error only if the list is complete and every build of it has the fault."""
    for name, strategy in model.strategies.items():
        builds = _builds(strategy.entries)
        seen: dict[Finding, list[str]] = {}
        for condition, entries in builds.items():
            built = {name: structs.replace(strategy, entries=entries)}
            for found in check_strategy(structs.replace(model, strategies=built), name):
                if rule in (None, found.rule):
                    seen.setdefault(_described(model, found, name, entries), []).append(condition)
        for found, conditions in seen.items():
            rules = model.passes.get(found.passes[0])
            places = (rules.requires_source, rules.sequence_source) if rules else ()
            if strategy.unresolved or any(gap.source in places for gap in model.unresolved):
                yield _doubtful(
                    found, Text("as far as it could be evaluated", "仅就能够求值的部分而言")
                )
            elif len(set(conditions)) < len(builds) or "?" in builds:
                when = conditions[0].replace("?", "...")
                yield _doubtful(found, Text(f"when `{when}`", f"当 `{when}` 成立时"))
            else:
                yield found


def exclude_each_other(first: Entry, second: Entry) -> bool:
    """Whether two entries stand in different branches of one conditional."""
    ours = dict(_terms(first))
    return any(ours.get(term, holds) != holds for term, holds in _terms(second))


def _builds(entries: tuple[Entry, ...]) -> dict[str, tuple[Entry, ...]]:
    """The list under each combination of its conditions."""
    terms = list(dict.fromkeys(term for entry in entries for term, _ in _terms(entry)))
    if not terms or len(terms) > _MOST_CONDITIONS:
        return {"?" if terms else "": entries}
    builds = {}
    for values in product((True, False), repeat=len(terms)):
        truth = dict(zip(terms, values, strict=True))
        label = " && ".join(term if holds else f"!({term})" for term, holds in truth.items())
        kept = tuple(e for e in entries if all(truth[t] == holds for t, holds in _terms(e)))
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
    related = in_both_languages(found.related)
    return structs.replace(found, strategy=strategy, faults=tuple(faults), related=related)


def _doubtful(found: Finding, why: Text) -> Finding:
    return structs.replace(
        found,
        severity="warning",
        message=f"{found.message}, {why.en}",
        message_zh=f"{found.message_zh}（{why.zh}）",
    )
