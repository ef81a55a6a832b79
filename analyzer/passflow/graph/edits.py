"""Changes to a pipeline, made on the model alone. Each returns an edited copy."""

from collections.abc import Collection

from passflow.errors import PassflowError, choose
from passflow.graph.order import strategy_order, with_disabled, with_entries
from passflow.model import Entry, Fact, Message, Model, message


class Candidate(Fact, frozen=True):
    """A pipeline to judge, and what to call it."""

    label: Message | str
    model: Model


def pass_named(model: Model, name: str) -> str:
    """The pass that a user means: by its name in any letter case, or by its enumerator."""
    return _chosen(model, name, model.passes)


def entry_or_pass_named(model: Model, name: str) -> str:
    """The same, or else the identifier under which a pass runs a second time."""
    identifiers = (e.identifier for found in model.strategies.values() for e in found.entries)
    return _chosen(model, name, dict.fromkeys((*model.passes, *identifiers)))


def _chosen(model: Model, name: str, choices: Collection[str]) -> str:
    bare = name.strip().rpartition("::")[2] or name
    enumerator = None if bare in choices else model.enumerators.get(bare)
    return choose("pass", (enumerator and enumerator.name) or bare, choices)


def strategies_with(model: Model, name: str) -> list[str]:
    """The strategies that list this pass or identifier, those of an ordinary compile first."""
    return [
        strategy
        for strategy in dict.fromkeys((*strategy_order(model), *model.strategies))
        if any(name in (e.name, e.identifier) for e in model.strategies[strategy].entries)
    ]


def entry_named(model: Model, strategy: str, name: str) -> Entry:
    """The entry with this identifier, or else the first that runs this pass."""
    listed = [e for e in model.strategies[strategy].entries if name in (e.name, e.identifier)]
    return min(listed, key=lambda entry: entry.identifier != name)


def drop(model: Model, name: str) -> Model:
    """Take the pass out of every strategy; given an identifier, that run of it alone."""
    for strategy in _scheduled(model, name, message("edits.unscheduled.drop", name=name)):
        entries = model.strategies[strategy].entries
        rest = [entry for entry in entries if name not in (entry.name, entry.identifier)]
        model = with_entries(model, strategy, rest)
    return model


def disable(model: Model, name: str) -> Model:
    """Switch the pass off. It keeps its place, so the declared rules still see it."""
    _scheduled(model, name, message("edits.unscheduled.disable", name=name))
    return with_disabled(model, [name])


def move(model: Model, name: str, anchor: str, after: bool) -> Model:
    """Put one run of a pass next to `anchor`, in its strategy. An unscheduled pass is inserted."""
    unscheduled = message("edits.unscheduled.anchor", name=anchor, moved=name)
    target = _scheduled(model, anchor, unscheduled)[0]
    homes, compiled = strategies_with(model, name), strategy_order(model)
    if target not in homes:
        homes = [home for home in homes if home in compiled and target in compiled]
    moved = Entry(name, name, model.strategies[target].source)
    for home in [target] if target in homes else homes:
        moved = entry_named(model, home, name)
        if home == target and moved == entry_named(model, target, anchor):
            raise PassflowError(message("edits.error.itself", name=name))
        rest = [e for e in model.strategies[home].entries if e.identifier != moved.identifier]
        model = with_entries(model, home, rest)
    if not homes and name not in model.passes:  # an identifier of a strategy that no compile runs
        moved = entry_named(model, strategies_with(model, name)[0], name)
    entries = list(model.strategies[target].entries)
    entries.insert(entries.index(entry_named(model, target, anchor)) + after, moved)
    return with_entries(model, target, entries)


def _scheduled(model: Model, name: str, otherwise: Message) -> list[str]:
    if strategies := strategies_with(model, name):
        return strategies
    raise PassflowError(otherwise)
