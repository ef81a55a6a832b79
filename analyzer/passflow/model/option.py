"""A configuration option."""

from passflow.model.basics import Fact, Place, Text


class Setter(Fact, frozen=True):
    """The Python call that sets an option."""

    call: str
    """As a user writes it, with `...` for the value: `pypto.set_pass_options(enable_slice=...)`."""
    source: Place
    dedicated: bool = False
    """Whether the function names this option, rather than taking any key."""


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
    """The place of `setter`."""
    states: tuple[str, ...] = ()
    """The names under which accesses refer to it; first `ParamConfigs::member`, if it has one."""
    setter: Setter | None = None
    read_from_file: Place | None = None
    """Where C++ reads its section straight from the configuration file. What Python's
    `set_global_config` stores does not get there: that call is the `setter` only if Python
    itself reads the option."""
