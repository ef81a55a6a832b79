"""A real compile's log and dumps, read against the model."""

from passflow.runs.facts import Cause, Change, Difference, Failure, Order, PassTime, Run
from passflow.runs.observation import observe

__all__ = ["Cause", "Change", "Difference", "Failure", "Order", "PassTime", "Run", "observe"]
