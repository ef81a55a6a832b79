"""What a team states that pass code must always do, and the places that do not."""

from passflow.model.basics import Fact, Place
from passflow.model.finding import Severity

NEW = "new "
"""In `when`, it stands before the name of a class."""


class Invariant(Fact, frozen=True):
    """An object that is created or written as in `when` must get one of `also`."""

    when: tuple[str, ...]
    also: tuple[str, ...]
    reason: str
    passes: tuple[str, ...] = ()
    """Only their code is checked. Without any, that of every pass."""
    severity: Severity | None = None


class Omission(Fact, frozen=True):
    """A line that creates or writes an object, which then gets none of an invariant's `also`."""

    source: Place
    function: str
    trigger: str
    """The entry of `when` that the line matches."""
    subject: str
    """The class that it creates, or the state that it writes."""
    passes: tuple[str, ...]
    """Those that may call the function, whatever the conditions."""
    origin: Place
    """If the line leaves the creating or writing to a helper, the line there; else `source`."""
    callers: tuple[str, ...] = ()
    """The functions that also have the object, and do not mend it either."""
