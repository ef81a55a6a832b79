"""The one error that users see."""

import errno
from collections.abc import Iterable

from passflow.model.message import Message, joined, message
from passflow.spelling import closest, fold
from passflow.wording import word

_MOST_LISTED = 8
_WORDED = ("EACCES", "EISDIR", "ELOOP", "ENOENT", "ENOSPC", "ENOTDIR", "EROFS")
_NOTHING = joined(())


class PassflowError(Exception):
    """The input cannot be analysed. The message says what was looked for and what to do."""

    def __init__(self, message: Message = _NOTHING) -> None:
        """passflow's own errors are messages. Plain text from a Python caller works too."""
        super().__init__(message)
        self.message = message

    def __str__(self) -> str:
        return english(self.message)

    @property
    def args(self) -> tuple[str]:  # type: ignore[override]
        return (str(self),)


def english(said: Message | str) -> str:
    """For Python callers, who have no --lang."""
    return word(said, "en")


def system_reason(error: OSError) -> Message | str:
    """Why the system refused: the usual reasons in the user's language, others as it gives them."""
    name = errno.errorcode.get(error.errno or 0)
    return message(f"load.errno.{name}") if name in _WORDED else error.strerror or str(error)


def unknown(what: str, name: str, choices: Iterable[str]) -> PassflowError:
    """The error for a name that is not among `choices`. `what` is a key of `load.unknown`."""
    known = list(choices)
    said = [message(f"load.unknown.{what}", name=repr(name))]
    if guess := closest(name, known):
        said.append(message("load.hint.guess", name=repr(guess)))
    if 0 < len(known) <= _MOST_LISTED:
        said.append(message("load.hint.choices", names=joined(known)))
    return PassflowError(joined(said, "sentence"))


def choose(what: str, name: str, choices: Iterable[str]) -> str:
    """The choice that a user means by `name`; letter case and underscores do not matter."""
    known = list(choices)
    if name in known:
        return name
    for choice in known:
        if fold(choice) == fold(name):
            return choice
    raise unknown(what, name, known)
