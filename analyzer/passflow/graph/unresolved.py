"""What a statement about the declared pipeline leaves out."""

from passflow.model import Model, Unresolved


def unresolved_declarations(model: Model) -> list[Unresolved]:
    """Those in strategy lists first. Calls in pass bodies are not among them."""
    in_lists = (gap for strategy in model.strategies.values() for gap in strategy.unresolved)
    return list(dict.fromkeys((*in_lists, *model.unresolved)))


def has_incomplete_strategy(model: Model) -> bool:
    """Whether some list could not be fully evaluated, so that a pass may run unseen."""
    return any(strategy.unresolved for strategy in model.strategies.values())
