"""How long work tells its caller how far it is, and what else the user should know."""

from collections.abc import Callable
from contextvars import ContextVar

from passflow.model import Message

Progress = Callable[[Message, int, int], None]
"""Called with what is being done, how much is done and how much there is."""

listener: ContextVar[Callable[[Message], None] | None] = ContextVar("listener", default=None)
"""Who hears announcements. The command line prints them as notes."""


def silent(task: Message, done: int, total: int) -> None:
    """The progress that nobody watches."""


def announce(said: Message) -> None:
    """Tell the user of something that is no part of the result, such as a download."""
    if hear := listener.get():
        hear(said)
