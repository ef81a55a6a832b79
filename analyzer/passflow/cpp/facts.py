"""What one C++ file is reduced to. It depends on the file's bytes alone, so it can be cached.

Types are kept as written.
"""

from msgspec import Struct


class Record(Struct, frozen=True, array_like=True, gc=False):
    pass


class Parameter(Record, frozen=True):
    name: str
    type: str
    optional: bool = False
    default: bool | str | None = None
    """The default, where it is a truth value, `{}` or a qualified name."""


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
    """An `ast.Body` as MessagePack, decoded only if something reaches it."""
    first: int = 0
    last: int = 0
    key: int = 0
    """Tells it from the file's other functions, wherever in the file it moves."""
    template: tuple[Parameter, ...] = ()
    """Its template's parameters, which follow the others in the body. A type's has no name."""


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
    key: int = 0


class TypeFacts(Record, frozen=True):
    """A class with its bases, an enum with its members, or an alias with its one target."""

    scope: str
    name: str
    line: int
    kind: str
    bases: tuple[str, ...] = ()
    members: tuple[tuple[str, int], ...] = ()
    file_local: bool = False
    is_open: bool = False
    """Whether an enum's members need no qualifier."""


class Registrar(Record, frozen=True):
    """A macro that hands two of its arguments, a key and a function, to a method at start-up."""

    name: str
    method: str
    key: int
    function: int


class MacroUse(Record, frozen=True):
    """A macro that is used outside any function. Its arguments are as written."""

    name: str
    scope: str
    arguments: tuple[str, ...]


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
    registrars: tuple[Registrar, ...] = ()
    macro_uses: tuple[MacroUse, ...] = ()
