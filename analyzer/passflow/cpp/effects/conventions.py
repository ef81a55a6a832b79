"""What the analysis must be told of a code base. All else it learns from the code."""

from typing import NamedTuple


class Conventions(NamedTuple):
    client_folder: str
    """Code under this folder uses the IR. All other code is its library."""
    config_folder: str
    getter: str
    key_parameter: str
    fallback_word: str
    """A function in that folder reads an option if its name starts so and it has this parameter.
    The one whose name holds the word is its fallback."""
    casts: tuple[str, ...]
    """How the names of the functions end that cast as `std::any_cast` does."""
    opcode_enum: str
    arch_enum: str
    deleted_flag: str
    """An operation with this field set is about to be erased."""
    bypass: str
    """So is the one that this function is given: nothing uses its result any more."""
    attribute_word: str
    """A map from strings holds attributes if its values may have any type, or its name has this."""
    options_class: str
    """The fields of this part of the IR are options."""
    switches_class: str
    """So are the fields of this class, under their names in snake case."""
    success: str
    failure: str
    """The constants that a function returns as its status."""
    opcode_registrar: str
    """This method takes an opcode, and as its first string that opcode's name."""
    name_prefixes: tuple[str, ...]
    """Else a name is the enumerator without the first of these. Another may stand before a name."""
