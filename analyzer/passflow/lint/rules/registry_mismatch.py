"""The enum, the name map, the registrations, the classes, the strategies and the rules disagree."""

from collections.abc import Iterator

from passflow.knowledge.declared import PASS_ENUM, REGISTER_PASS
from passflow.lint.gaps import softened
from passflow.lint.rule import Context, Rule
from passflow.model import (
    Finding,
    Message,
    Model,
    Place,
    Related,
    message,
)
from passflow.spelling import closest


def check(context: Context) -> Iterator[Finding]:
    model = context.model
    users = _users(model)
    # What seems to be missing may be in the part that was not read.
    names = [gap for gap in model.unresolved if gap.part == "names"]
    registrations = [gap for gap in model.unresolved if gap.part == "registrations"]
    yield from (softened(found, names) for found in _enumerators(model, users))
    yield from (softened(found, names + registrations) for found in _unregistered(model, users))
    yield from _classes(model)


def _users(model: Model) -> dict[str, list[Related]]:
    """Each name that a strategy or a rule uses, and where."""
    users: dict[str, list[Related]] = {}
    for name, strategy in model.strategies.items():
        label = message("lint.label.schedules", strategy=name)
        for entry in strategy.entries:
            users.setdefault(entry.name, []).append(Related.at(entry.source, label))
    label = message("lint.label.named_by_rule")
    for name, found in model.passes.items():
        rules = ((found.requires, found.requires_source), (found.sequence, found.sequence_source))
        for names, place in rules:
            for other in dict.fromkeys((name, *names)) if names else ():
                users.setdefault(other, []).append(Related.at(place or found.source, label))
    return users


def _enumerators(model: Model, users: dict[str, list[Related]]) -> Iterator[Finding]:
    first: dict[str, str] = {}
    for key, member in model.enumerators.items():
        name = member.name or key
        used = users.get(name, [])
        if member.source is None:
            yield RULE.finding(
                message("lint.registry-mismatch.no_enumerator", key=key, enum=PASS_ENUM),
                [name],
                member.name_source or model.passes[name].source,
                faults=[f"{name} no-enumerator"],
                advice=_guess(key, [k for k, m in model.enumerators.items() if m.source])
                or message("lint.registry-mismatch.add_enumerator", key=key),
            )
        elif member.name is None:
            meant = closest(key, model.passes.keys() - {key})
            if used or (meant and model.passes[meant].registered):
                yield RULE.finding(
                    message("lint.registry-mismatch.no_name", key=key),
                    filter(None, (key, meant)),
                    member.source,
                    *used[:1],
                    faults=[f"{key} no-name"],
                    advice=message("lint.registry-mismatch.add_name", key=key, call=REGISTER_PASS),
                )
        elif (twin := first.setdefault(name, key)) != key:
            place = model.enumerators[twin].name_source or member.source
            yield RULE.finding(
                message("lint.registry-mismatch.twins", key=key, twin=twin, name=name),
                [name],
                member.name_source or member.source,
                Related.at(place, message("lint.label.twin")),
                faults=[f"{name} two-enumerators"],
                advice=message("lint.registry-mismatch.part_twins"),
            )


def _unregistered(model: Model, users: dict[str, list[Related]]) -> Iterator[Finding]:
    mapped = {m.name: m.name_source for m in model.enumerators.values() if m.name}
    orphans = [n for n, found in model.passes.items() if found.registered and n not in mapped]
    for name, (use, *others) in users.items():
        found = model.passes[name]
        if found.registered or (name in model.enumerators and name not in mapped):
            continue
        is_scheduled = any(e.name == name for s in model.strategies.values() for e in s.entries)
        said = message("lint.registry-mismatch.in_rule", name=name)
        if is_scheduled:
            said = message("lint.registry-mismatch.skipped", name=name)
        advice = message("lint.registry-mismatch.register", call=REGISTER_PASS, name=name)
        related = others[:1]
        if found.class_name:
            related = [Related.at(found.source, message("lint.label.class"))]
        elif place := mapped.get(name):
            related = [Related.at(place, message("lint.label.name_source"))]
        yield RULE.finding(
            said,
            [name],
            use.place,
            *related,
            faults=[f"{name} unregistered"] + [f"{name} skipped"] * is_scheduled,
            advice=(None if found.class_name else _guess(name, orphans)) or advice,
        )


def _classes(model: Model) -> Iterator[Finding]:
    for name, found in model.passes.items():
        place: Place = found.registered_at or found.source
        if found.registered and not found.class_name:
            yield RULE.finding(
                message("lint.registry-mismatch.no_class", name=name),
                [name],
                place,
                faults=[f"{name} no-class"],
                advice=_guess(name, [n for n, p in model.passes.items() if p.class_name]),
            )
        elif found.registered and found.own_name not in ("", name):
            yield RULE.finding(
                message("lint.registry-mismatch.own_name", name=name, own=found.own_name),
                [name],
                found.source,
                Related.at(place, message("lint.label.registered")),
                faults=[f"{name} own-name"],
                advice=message("lint.registry-mismatch.rename", name=name),
            )


def _guess(name: str, choices: list[str]) -> Message | None:
    meant = closest(name, choices)
    return message("lint.label.guess", name=meant) if meant else None


RULE = Rule("registry-mismatch", "error", check)
