"""The declared facts of a tree, joined into one model."""

import sys
from collections.abc import Iterable

from msgspec import structs

from passflow import limits
from passflow.cpp.constants import values
from passflow.cpp.constants.program import Program
from passflow.cpp.constants.sources import Sources
from passflow.cpp.constants.values import Items, Member, String, Value
from passflow.cpp.nesting import recursion_limit, too_deep
from passflow.cpp.preprocess import all_of
from passflow.errors import PassflowError
from passflow.extract.declared import classes
from passflow.extract.declared.config import PassConfig, read_config
from passflow.extract.declared.files import require
from passflow.extract.declared.names import Names
from passflow.extract.declared.passes import declared_passes, start_survey
from passflow.extract.declared.registrations import Registrations
from passflow.extract.declared.rules import read_rules
from passflow.extract.declared.stops import read_stops
from passflow.knowledge import declared, layout
from passflow.model import Entry, Message, Model, Pass, Strategy, Unresolved, joined, message
from passflow.model.basics import GapPart

_KEY_FILES = {
    layout.PASS_MANAGER: message("cpp.part.strategies"),
    layout.PASS_DEPENDENCY: message("cpp.part.rules"),
    layout.PASS_TYPE: message("cpp.part.names"),
    layout.CONFIG: message("cpp.part.config"),
}
_FRAMES_PER_LEVEL = 12


def assemble(sources: Sources) -> Model:
    for path, holds in _KEY_FILES.items():
        require(sources, path, holds)
    try:
        with recursion_limit(sys.getrecursionlimit() + limits.NESTING * _FRAMES_PER_LEVEL):
            return _model(Program(sources))
    except RecursionError:
        raise too_deep(message("cpp.part.pipeline", tree=sources.tree.name)) from None


def _model(program: Program) -> Model:
    tree = program.sources.tree
    survey = start_survey(program)
    config = read_config(tree.text(layout.CONFIG) or "")
    damage = {path: program.unit(path).damage for path in _KEY_FILES if path != layout.CONFIG}
    registered = Registrations(program)
    if not registered.passes or not registered.strategies:
        raise _nothing_found(program, registered, damage[layout.PASS_MANAGER])
    names = Names(program, registered.passes)
    strategies = {
        name: _strategy(listed, names, damage[layout.PASS_MANAGER])
        for name, listed in registered.strategies.items()
    }
    if names.unresolved and not any(strategy.entries for strategy in strategies.values()):
        raise _nothing_scheduled(program, names)
    rules = read_rules(program, names)
    stops, unresolved = read_stops(program, strategies, names)
    arches = classes.real_arches(program)  # while the survey is still at work
    passes = dict(declared_passes(program, registered.passes, survey(), unresolved))
    for name, place in names.used.items():
        passes.setdefault(name, Pass(False, place))
    for name, rule in rules.requires.items():
        passes[name] = structs.replace(
            passes[name], requires=rule.passes, requires_source=rule.source
        )
    for name, rule in rules.sequence.items():
        passes[name] = structs.replace(
            passes[name], sequence=rule.passes, sequence_source=rule.source
        )
    default = _default_strategy(config, strategies, unresolved)
    parts: dict[GapPart, list[Unresolved]] = {
        "registrations": registered.unresolved,
        "names": names.unresolved + damage[layout.PASS_TYPE],
        "rules": rules.unresolved + damage[layout.PASS_DEPENDENCY],
        "": registered.conditional + config.unresolved,
    }
    in_strategies = {(g.what, g.source) for each in strategies.values() for g in each.unresolved}
    unresolved += (structs.replace(gap, part=part) for part, gaps in parts.items() for gap in gaps)
    running = (*layout.STRATEGIES_BEFORE, default, *layout.STRATEGIES_AFTER)
    return Model(
        strategies={
            name: strategies[name] for name in (*running, *strategies) if name in strategies
        },
        passes=dict(sorted(passes.items())),
        default_strategy=default,
        default_strategy_source=config.strategy_source if default == config.strategy else None,
        arches=arches,
        enumerators=names.enumerators,
        pass_defaults=config.defaults,
        switches=config.switches,
        overrides=config.overrides,
        stage_stops=tuple(stops),
        unresolved=_in_order(g for g in unresolved if (g.what, g.source) not in in_strategies),
    )


def _strategy(listed: Items, names: Names, damage: list[Unresolved]) -> Strategy:
    entries: list[Entry] = []
    # Where each gap stands among the entries; None if it may have changed any of them.
    gaps: dict[Unresolved, list[int | None]] = {gap: [None] for gap in damage}
    for item in listed.items:
        fields = item.items if isinstance(item, Items) else [item]
        entry = _entry(item, fields, listed.when, names)
        if unknown := list(values.unknowns(item)):
            why = unknown[-1]  # the pass comes last, and its identifier from it
            gaps.setdefault(why.report, []).append(len(entries) if why.in_place else None)
        elif entry is None or len(fields) > 2:
            place = entry.source if entry else (fields or [item])[-1].place
            gap = Unresolved(message("declared.gap.not_an_entry"), place)
            gaps.setdefault(gap, []).append(len(entries))
        entries += [entry] if entry else []
    unresolved = (
        gap if None in at else structs.replace(gap, positions=tuple(dict.fromkeys(at)))
        for gap, at in gaps.items()
    )
    return Strategy(tuple(entries), listed.place, _in_order(unresolved))


def _entry(item: Value, fields: list[Value], when: values.When, names: Names) -> Entry | None:
    """An entry is a pass, or an identifier and a pass; the pass is an enumerator or a string."""
    members = [part for part in fields if isinstance(part, Member) and part.enum == names.enum]
    candidates = members or (fields[-1:] if len(fields) <= 2 else [])
    if len(candidates) != 1 or (name := names.of(subject := candidates[0])) is None:
        return None
    label = next((part for part in fields if isinstance(part, String)), None)
    is_written = label is not None and label.literal == label.place
    # Enumerators without a name all get one fallback text, which would make them repeats.
    is_nameless = isinstance(subject, Member) and name == subject.name
    identifier = label.text if label and (is_written or not is_nameless) else name
    return Entry(name, identifier, subject.place, all_of(*when, *item.when, *subject.when))


def _default_strategy(
    config: PassConfig, strategies: dict[str, Strategy], unresolved: list[Unresolved]
) -> str:
    if config.strategy is not None and config.strategy in strategies:
        default = strategies[config.strategy]
        if not default.entries and not default.unresolved:
            what = message("declared.gap.default_empty", name=config.strategy)
            unresolved.append(Unresolved(what, default.source, "default"))
        return config.strategy
    longest = max(strategies, key=lambda name: len(strategies[name].entries))
    problem = "default_unregistered" if config.strategy else "default_unset"
    what = message(f"declared.gap.{problem}", name=repr(config.strategy), longest=longest)
    unresolved.append(Unresolved(what, config.strategy_source, "default"))
    return longest


def _nothing_found(
    program: Program, registered: Registrations, damage: list[Unresolved]
) -> PassflowError:
    what, call = "no_strategy", declared.REGISTER_STRATEGY
    if not registered.passes:
        what, call = "no_pass", declared.REGISTER_PASS
    tree = program.sources.tree.name
    said = message(
        f"declared.error.{what}",
        tree=tree,
        call=call,
        file=layout.PASS_MANAGER,
        folder=layout.PASSES,
    )
    return _incomplete(said, [*damage, *registered.unresolved])


def _nothing_scheduled(program: Program, names: Names) -> PassflowError:
    said = message("declared.error.no_entries", tree=program.sources.tree.name)
    return _incomplete(said, names.unresolved)


def _incomplete(said: Message, gaps: list[Unresolved]) -> PassflowError:
    cause = [message("declared.error.cause", place=gap.source, gap=gap.what) for gap in gaps[:1]]
    return PassflowError(joined((*cause, said, message("declared.error.check")), "sentence"))


def _in_order(items: Iterable[Unresolved]) -> tuple[Unresolved, ...]:
    return tuple(sorted(set(items), key=lambda item: (item.source, str(item.what))))
