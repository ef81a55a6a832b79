"""A real compile's log and dumps, read against the model."""

from passflow.runs.facts import Cause, Difference, DumpChange, Failure, Order, PassTime, RealRun

__all__ = ["Cause", "Difference", "DumpChange", "Failure", "Order", "PassTime", "RealRun"]
