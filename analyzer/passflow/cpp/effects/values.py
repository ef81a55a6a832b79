"""What is known of an expression while its function is being summarised."""

from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct

from passflow.cpp.effects import symbolic
from passflow.cpp.effects.summary import Origin, Source, Trail
from passflow.cpp.effects.symbolic import Expr, Param, Var
from passflow.cpp.types import A_NUMBER, A_TRUTH, NUMBER, OTHER, UNKNOWN, Type


class Cell(Struct, eq=False, gc=False):
    """A piece of the IR that an expression denotes.

    Whether that is a read, and of what kind, is known only when the value is consumed.
    """

    state: str
    line: int
    guard: int
    holder: Expr | None = None
    trail: Trail = ()
    key: Expr | None = None
    is_attribute: bool = False
    is_part: bool = False
    consumed: bool = False

    def origin(self) -> Origin:
        return Origin("", self.key) if self.is_attribute else Origin(self.state)


class Closure(Struct, eq=False):
    """A lambda. It runs where it is called or handed on."""

    run: Callable[[Sequence["Value"]], "Value"]
    guard: int
    ran: bool = False


Part = Source | Cell | Closure
"""One of the things that a value is made from."""
Target = Cell | Param | Var | int
"""What assigning to an expression changes. An int is a local variable's slot."""


class Value(Struct, frozen=True, gc=False):
    type: Type
    sources: tuple[Part, ...] = ()
    targets: tuple[Target, ...] = ()
    expr: Expr | None = None
    braced: tuple["Value", ...] | None = None
    """The members of a braced list, which becomes an object once its type is known."""


FRESH: tuple[Source, ...] = ("computed",)
NOTHING = Value(A_NUMBER)
COMPUTED = Value(A_NUMBER, FRESH)
OPAQUE = Value(UNKNOWN, FRESH)


def truth(test: Expr | None) -> Value:
    return Value(A_TRUTH, FRESH, (), test)


def merged(first: tuple[Part, ...], second: tuple[Part, ...]) -> tuple[Part, ...]:
    return tuple(dict.fromkeys(first + second)) if first and second else first or second


def settled(parts: Iterable[Part]) -> tuple[Source, ...]:
    """Sources as they can outlive their frame: cells become origins."""
    sources: list[Source] = []
    for part in parts:
        if isinstance(part, Cell):
            sources.append(part.origin())
        elif not isinstance(part, Closure):
            sources.append(part)
    return tuple(sources) if len(sources) < 2 else tuple(dict.fromkeys(sources))


def joined(values: Sequence[tuple[Expr | None, Value]]) -> Value:
    """One of several values, each under its test."""
    if not values:
        return NOTHING
    first = values[0][1]
    held, sources, targets = first.type, first.sources, first.targets
    for _, other in values[1:]:
        if held.kind in (OTHER, NUMBER) or (held.named is None and other.type.named):
            held = other.type
        sources = merged(sources, other.sources)
        targets = tuple(dict.fromkeys(targets + other.targets))
    return Value(held, sources, targets, symbolic.either([(test, v.expr) for test, v in values]))
