"""A real compile's log and dumps, read against the model."""

from passflow.runs.facts import Cause, Change, Difference, Failure, Order, PassTime, Run

__all__ = ["Cause", "Change", "Difference", "Failure", "Order", "PassTime", "Run"]
