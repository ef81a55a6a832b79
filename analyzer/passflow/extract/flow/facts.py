"""What one C++ file is reduced to. It depends on the file's bytes alone, so it can be cached.

Types are kept as written. A body is a list of terms: None is a plain literal, an int is a local
variable's slot (parameters come first), and anything else is a sequence that starts with a tag.
"""

from typing import Any

from msgspec import Struct

from passflow.knowledge.flow import ASSERTION

Term = Any

# Expressions
NAME = 0  # name, line
MEMBER = 1  # object, name, line
METHOD = 2  # object, name, arguments, line
CALL = 3  # name, template argument, arguments, line
INVOKE = 4  # callee, arguments, line
INDEX = 5  # object, index, line
ASSIGN = 6  # target, value, line
UPDATE = 7  # target, operand, line: +=, ++ and their like
STRING = 8  # text
BOOL = 9  # value
NULL = 10
COMPARE = 11  # whether it is ==, left, right, line
LOGIC = 12  # whether it is &&, left, right
NOT = 13  # operand
COMPUTE = 14  # operands: arithmetic, or any construct that has no tag of its own
PLUS = 15  # left, right
CHOICE = 16  # condition, then, otherwise
BUILD = 17  # type or "", arguments, line
CAST = 18  # type, operand
DEREF = 19  # operand: kept so that `*p = x` is not taken to rebind `p`
LAMBDA = 20  # [(slot, type)], statements
THIS = 21
# Statements
DECLARE = 22  # slot, type, value
UNPACK = 23  # slots, type, value
EACH = 24  # slot or slots, type, range, statements
IF = 25  # condition, then, otherwise, whether `then` leaves the block
SWITCH = 26  # subject, [(label, statements)]
RETURN = 27  # value, line
BLOCK = 28  # statements
INITIALISE = 29  # member or base, arguments, line
TAGS = 30


def is_assertion(called: str) -> bool:
    return called.isupper() and any(word in called for word in ASSERTION)


class Record(Struct, frozen=True, array_like=True, gc=False):
    pass


class Parameter(Record, frozen=True):
    name: str
    type: str
    optional: bool = False
    default: bool | str | None = None
    """The default, where it is `true`, `false` or an enum's member."""


class FunctionFacts(Record, frozen=True):
    """A definition, or a declaration if `body` is empty."""

    scope: str
    name: str
    line: int
    returns: str
    parameters: tuple[Parameter, ...]
    is_const: bool = False
    is_virtual: bool = False
    file_local: bool = False
    body: bytes = b""
    """The statements as MessagePack, decoded only if a pass reaches them."""
    switches: tuple[int, ...] = ()
    """The bool parameters that a condition tests."""
    selectors: tuple[int, ...] = ()
    """The parameters that a `switch` selects by."""


class VariableFacts(Record, frozen=True):
    """A field, or a variable of a namespace."""

    scope: str
    name: str
    line: int
    type: str
    is_static: bool = False
    is_public: bool = True
    file_local: bool = False
    initial: str = ""
    body: bytes = b""
    """The initialiser, as the body of a function that returns it."""


class TypeFacts(Record, frozen=True):
    """A class with its bases, an enum with its members, or an alias with its one target."""

    scope: str
    name: str
    line: int
    kind: str
    bases: tuple[str, ...] = ()
    members: tuple[tuple[str, int], ...] = ()
    file_local: bool = False


class FileFacts(Record, frozen=True):
    types: tuple[TypeFacts, ...] = ()
    variables: tuple[VariableFacts, ...] = ()
    functions: tuple[FunctionFacts, ...] = ()
    macros: tuple[str, ...] = ()
    """The function-like macros whose text calls something."""
    generics: tuple[str, ...] = ()
    """The names of template parameters."""
    unparsed: tuple[int, ...] = ()
    """The lines of code that the parser could not make sense of."""
    maybe_lost: tuple[str, ...] = ()
    """If there are such lines, the names of all that looks like a function's definition."""
