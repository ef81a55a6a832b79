"""Where scripts, configuration and docs repeat what the pipeline declares."""

from passflow.model.basics import Fact


class Name(Fact, frozen=True):
    """A word that is a pass's name, or stands where one should."""

    text: str
    line: int
    number: int | None = None
    """The index that the text gives it."""
    after_arrow: bool = False


class FileMentions(Fact, frozen=True):
    """What one file says. It depends on the file's bytes and the names that were looked for."""

    file: str
    lists: tuple[tuple[Name, ...], ...] = ()
    """Runs of pass names, as written, with the strangers among them."""
    dumps: tuple[Name, ...] = ()
    """Names of dump folders."""
    selected: tuple[Name, ...] = ()
    """Values of options and arguments that take a pass's name."""
    lookalikes: tuple[Name, ...] = ()
    """Words that are nearly the name of a pass."""
    named: tuple[Name, ...] = ()
    """The first use of each name that was looked for."""


class Mentions(Fact, frozen=True):
    files: tuple[FileMentions, ...] = ()
    """Only those that mention something."""
    searched: int = 0
    skipped: tuple[str, ...] = ()
    """Files that are too large or cannot be read."""
