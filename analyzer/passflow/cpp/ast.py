"""A function's body, reduced to what bears on its effects. Unlike a syntax tree it can be cached.

Lines count from the line of the function's name, so that moving a function changes nothing here.
Types are kept as written.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeVar

from msgspec import Struct, msgpack, structs


class Syntax(Struct, frozen=True, array_like=True, gc=False, tag_field="tag"):
    pass


class Name(Syntax, frozen=True, tag=0):
    name: str
    line: int


class Member(Syntax, frozen=True, tag=1):
    holder: Code
    name: str
    line: int


class Method(Syntax, frozen=True, tag=2):
    receiver: Code
    name: str
    arguments: list[Code]
    line: int


class Call(Syntax, frozen=True, tag=3):
    name: str
    generic: str
    arguments: list[Code]
    line: int
    template: list[Code] = []
    """The template's arguments, in case they are values."""


class Invoke(Syntax, frozen=True, tag=4):
    callee: Code
    arguments: list[Code]
    line: int


class Index(Syntax, frozen=True, tag=5):
    container: Code
    key: Code
    text: str
    line: int


class Assign(Syntax, frozen=True, tag=6):
    target: Code
    value: Code
    line: int


class Update(Syntax, frozen=True, tag=7):
    """`+=`, `++` and their like."""

    target: Code
    operand: Code
    line: int


class Literal(Syntax, frozen=True, tag=8):
    """A string, an integer, a truth value, or with None the null pointer."""

    value: str | bool | int | None


class Compare(Syntax, frozen=True, tag=9):
    operator: str
    left: Code
    right: Code
    line: int


class Logic(Syntax, frozen=True, tag=10):
    is_and: bool
    left: Test
    right: Test


class Not(Syntax, frozen=True, tag=11):
    operand: Code


class Compute(Syntax, frozen=True, tag=12):
    """Arithmetic, or any construct that has no class of its own."""

    operands: list[Code]


class Plus(Syntax, frozen=True, tag=13):
    left: Code
    right: Code


class Choice(Syntax, frozen=True, tag=14):
    test: Test
    then: Code
    otherwise: Code


class Build(Syntax, frozen=True, tag=15):
    """A new object of `type`, or with no type a braced list."""

    type: str
    arguments: list[Code]
    line: int
    fields: tuple[str, ...] = ()
    """The designators of `{.a = 1}`."""


class Cast(Syntax, frozen=True, tag=16):
    type: str
    operand: Code


class Deref(Syntax, frozen=True, tag=17):
    """Kept so that `*p = x` is not taken to rebind `p`."""

    operand: Code


class Lambda(Syntax, frozen=True, tag=18):
    parameters: list[tuple[int, str]]
    body: Block


class This(Syntax, frozen=True, tag=19):
    pass


class Declare(Syntax, frozen=True, tag=20):
    slots: int | list[int]
    """A list for a structured binding."""
    type: str
    value: Code


class Each(Syntax, frozen=True, tag=21):
    slots: int | list[int]
    type: str
    range: Code
    body: Block


class Loop(Syntax, frozen=True, tag=22):
    setup: Code
    test: Code
    body: Block
    step: Code


class If(Syntax, frozen=True, tag=23):
    test: Test
    then: Block
    otherwise: Block | None
    last: int


class Switch(Syntax, frozen=True, tag=24):
    subject: Test
    cases: list[Case]
    last: int


class Return(Syntax, frozen=True, tag=25):
    value: Code
    line: int


class Jump(Syntax, frozen=True, tag=26):
    """`break`, or else `continue` or `goto`."""

    breaks: bool


class Block(Syntax, frozen=True, tag=27):
    """`first` and `last` leave out lines that it shares with the statement around it."""

    statements: list[Code]
    first: int = 0
    last: int = -1


class Initialise(Syntax, frozen=True, tag=28):
    """A member or a base, in a constructor's list."""

    name: str
    arguments: list[Code]
    line: int


class Assertion(Syntax, frozen=True, tag=29):
    """With no test, a `throw`."""

    test: Test | None
    message: str
    error_code: str
    line: int


class ErrorLog(Syntax, frozen=True, tag=30):
    message: str
    error_code: str
    line: int


class Test(Syntax, frozen=True):
    """An expression that decides something, with its text."""

    code: Code
    text: str
    line: int


class Case(Syntax, frozen=True):
    label: Test | None
    body: Block


class Body(Syntax, frozen=True):
    block: Block
    names: list[str]
    """Of the local variables, by slot. Parameters come first."""
    stepped: list[int]
    """The slots of counters and iterators."""


Code = (
    int  # a local variable's slot
    | Name
    | Member
    | Method
    | Call
    | Invoke
    | Index
    | Assign
    | Update
    | Literal
    | Compare
    | Logic
    | Not
    | Compute
    | Plus
    | Choice
    | Build
    | Cast
    | Deref
    | Lambda
    | This
    | Declare
    | Each
    | Loop
    | If
    | Switch
    | Return
    | Jump
    | Block
    | Initialise
    | Assertion
    | ErrorLog
    | None  # something that has no effect and no known value
)


T = TypeVar("T", bound=Syntax)
decode_body = msgpack.Decoder(Body).decode


def outermost(kind: type[T], code: object) -> Iterator[T]:
    if isinstance(code, kind):
        yield code
    elif isinstance(code, Syntax | list):
        for part in code if isinstance(code, list) else structs.astuple(code):
            yield from outermost(kind, part)
