"""How the declared pipeline came to be what it is, from git."""

from passflow.history.timeline import Event, History, OpenSince, read_history

__all__ = ["Event", "History", "OpenSince", "read_history"]
