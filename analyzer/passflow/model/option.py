"""A configuration option."""

from passflow.model.basics import Fact, Place, Text


class Option(Fact, frozen=True):
    """An option under its dotted key, such as `pass.pg_lower_bound`."""

    key: str
    default: str
    """The value in the configuration file, as JSON. It beats any fallback in C++."""
    source: Place
    member: str = ""
    """The C++ member that receives it, if one does."""
    member_source: Place | None = None
    description: Text | None = None
    description_source: Place | None = None
    python: Place | None = None
    """Where the Python front end lets users set it, if it does."""
    states: tuple[str, ...] = ()
    """The names under which accesses refer to it."""
