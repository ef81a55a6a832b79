"""Symbolic values: which constant, which object or which truth a piece of code stands for.

None is the value of which nothing is known. The functions here build an expression, fold what is
constant, and give None rather than let it grow without bound.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from typing import ClassVar, Literal

from msgspec import Struct, structs

# What an expression holds, as bits of its `flags`.
BOUND = 1
"""Something that means another thing to a caller: a parameter, or an object made here."""
STATIC = 2
"""Something that may be known without the graph: an option, a parameter, a variable."""
OPCODE = 4
"""The opcode of an operation."""
VARYING = 8
"""A parameter or a variable, whose values are only gradually found."""
_FIRST_PARAMETER, _MOST_PARAMETERS = 4, 56
"""The higher bits say which parameters it holds, starting with `this`."""
_THROUGH_FIELD = ~(STATIC | OPCODE)

_LARGEST = 80
_FEW_CHOICES = 8
_LONGEST_TEXT = 1000  # constants that double each other must not fill the memory
ORDERINGS: dict[str, Callable[[int, int], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "=="}


class Symbolic(Struct, frozen=True, array_like=True, gc=False, cache_hash=True):
    pass


class Const(Symbolic, frozen=True, tag=0):
    """A truth value is a number, and an enumerator is `Enum::MEMBER`."""

    kind: Literal["number", "text", "enumerator", "null"]
    value: str | int
    flags: ClassVar[int] = 0
    size: ClassVar[int] = 1


class Key(Symbolic, frozen=True, tag=1):
    """A string, and the constant that holds it."""

    value: str
    constant: str
    flags: ClassVar[int] = 0
    size: ClassVar[int] = 1


class Param(Symbolic, frozen=True, tag=2):
    index: int
    size: ClassVar[int] = 1

    @property
    def flags(self) -> int:
        return _PARAMETER_FLAGS[min(self.index, _MOST_PARAMETERS) + 1]


_PARAMETER_FLAGS = [
    BOUND | STATIC | VARYING | 1 << _FIRST_PARAMETER + at for at in range(_MOST_PARAMETERS + 2)
]


class Var(Symbolic, frozen=True, tag=3):
    """Whatever is stored in a member or a global that is not the IR's, in any object."""

    name: str
    flags: ClassVar[int] = STATIC | VARYING
    size: ClassVar[int] = 1


class Arch(Symbolic, frozen=True, tag=4):
    flags: ClassVar[int] = STATIC
    size: ClassVar[int] = 1


class Found(Symbolic, frozen=True, tag=5):
    """An object of which only the variable that holds it is known."""

    name: str
    serial: int
    flags: ClassVar[int] = BOUND
    size: ClassVar[int] = 1


class New(Symbolic, frozen=True, tag=6):
    """The object that a line of this function creates, or has a callee create."""

    cls: str
    line: int
    flags: ClassVar[int] = BOUND
    size: ClassVar[int] = 1


class Composite(Symbolic, frozen=True):
    flags: int
    size: int


class Option(Composite, frozen=True, tag=7):
    key: Expr
    fallback: Expr | None


class Read(Composite, frozen=True, tag=8):
    """A field of the IR, or with a `key` an attribute."""

    state: str
    holder: Expr | None
    key: Expr | None


class Item(Composite, frozen=True, tag=9):
    """An element. `index` is as written, or `#name#serial` for a loop's variable.

    If that loop is a callee's, `#line` follows.
    """

    container: Expr | None
    index: str


class Lookup(Composite, frozen=True, tag=10):
    """What searching a container gives."""

    container: Expr | None
    key: Expr | None


class Listed(Composite, frozen=True, tag=11):
    """A container that holds these; if it is `exact`, always and only these."""

    items: tuple[Expr | None, ...]
    exact: bool = True


class Table(Composite, frozen=True, tag=12):
    """A map with an initialiser."""

    keys: tuple[Expr | None, ...]
    values: tuple[Expr | None, ...]
    exact: bool = True


class Either(Composite, frozen=True, tag=13):
    """One of several values, each possible only while its test may hold."""

    choices: tuple[tuple[Expr | None, Expr | None], ...]


class Compare(Composite, frozen=True, tag=14):
    """`==` or an ordering."""

    operator: str
    left: Expr
    right: Expr


class Within(Composite, frozen=True, tag=15):
    item: Expr | None
    container: Expr


class Size(Composite, frozen=True, tag=16):
    container: Expr


class Joined(Composite, frozen=True, tag=19):
    """Two strings, one after the other."""

    left: Expr
    right: Expr


class Not(Composite, frozen=True, tag=17):
    test: Expr


class All(Composite, frozen=True, tag=18):
    """With `partial`, something unknown must hold too."""

    tests: tuple[Expr, ...]
    partial: bool


Expr = (
    Const | Key | Param | Var | Arch | Found | New | Option | Read | Item | Lookup | Listed
    | Table | Either | Compare | Within | Size | Joined | Not | All
)  # fmt: skip
Choice = tuple[Expr | None, Expr | None]

TRUE, FALSE, NULL = Const("number", 1), Const("number", 0), Const("null", 0)
SUCCEEDED, FAILED = Const("enumerator", "success"), Const("enumerator", "failure")
NOTHING_AT_ALL = Const("null", 1)
"""A container that is sure to be empty."""
NO_TEXT = Const("text", "")
CAST = "#cast"
"""The index of what a dynamic cast gives: the same object, or null though it is there."""
ARCH = Arch()
THIS = Param(-1)
EMPTY = Listed(0, 1, (), False)


def _measure(parts: Iterable[Expr | None]) -> tuple[int, int]:
    flags, size = 0, 1
    for part in parts:
        if part is not None:
            flags |= part.flags
            size += part.size
    return flags, size


def option(key: Expr, fallback: Expr | None) -> Expr:
    flags, size = _measure((key, fallback))
    return Option(flags | STATIC, size, key, fallback)


def read(state: str, holder: Expr | None, key: Expr | None = None, flags: int = 0) -> Read:
    size = 1
    if holder is not None:
        if holder.size < _LARGEST:
            flags |= holder.flags & _THROUGH_FIELD
            size += holder.size
        else:
            holder = None
    if key is not None:
        flags |= key.flags & _THROUGH_FIELD
        size += key.size
    return Read(flags, size, state, holder, key)


def item(container: Expr | None, index: str) -> Expr:
    if container is None or container.size > _LARGEST:
        return Item(0, 1, None, index)
    return Item(container.flags, container.size + 1, container, index)


def lookup(container: Expr | None, key: Expr | None) -> Expr | None:
    if container is None:
        return None
    if (
        type(container) is Table
        and container.exact
        and key in container.keys
        and type(key) is Const
    ):
        return container.values[container.keys.index(key)]
    flags, size = _measure((container, key))
    return Lookup(flags, size, container, key) if size <= _LARGEST else None


def listed(items: Iterable[Expr | None], exact: bool = False) -> Expr | None:
    every = tuple(items)
    if not every:
        return EMPTY
    flags, size = _measure(part for part in every if type(part) is not Const)
    return Listed(flags, size, every, exact) if size <= _LARGEST else None


def table(keys: tuple[Expr | None, ...], values: tuple[Expr | None, ...]) -> Expr:
    flags, _ = _measure((*keys, *values))
    if flags & BOUND:  # a size of 1 would let nested tables double
        return Listed(0, 1, (None,), False)
    return Table(flags, 1, keys, values)


def either(choices: Iterable[Choice]) -> Expr | None:
    kept: list[Choice] = []
    for test, value in choices:
        if type(test) is Const:
            if not test.value:
                continue
            test = None
        if test is None and type(value) is Either:
            kept += value.choices
        else:
            kept.append((test, value))
    if len(kept) > 1:
        kept = list(dict.fromkeys(kept))
    if len(kept) == 1 and kept[0][0] is None:
        return kept[0][1]
    if all(value is None for _, value in kept):
        return None
    flags, size = _measure(part for choice in kept for part in choice)
    if size > _LARGEST:
        if any(test for test, _ in kept):
            return either(_weakened(kept))
        return Either(0, 1, tuple(kept)) if all(type(v) is Const for _, v in kept) else None
    return Either(flags, size, tuple(kept))


def _weakened(choices: list[Choice]) -> list[Choice]:
    """With less in their tests. Last to go is the opcode that a predicate needs to hold."""
    if len(choices) > _FEW_CHOICES:
        few = [(_on_opcodes(t) if t and value != FALSE else None, value) for t, value in choices]
        return few if few != choices else [(None, value) for _, value in choices]

    def rank(choice: Choice) -> tuple[bool, bool, int]:
        test, value = choice
        is_spare = test is not None and (value == FALSE or _on_opcodes(test) != test)
        return test is not None, is_spare, test.size if test else 0

    worst = max(choices, key=rank)
    less = worst[0] and _on_opcodes(worst[0])
    return [(None if less == c[0] else less, c[1]) if c is worst else c for c in choices]


def _on_opcodes(test: Expr) -> Expr | None:
    """What a test says of opcodes."""
    if type(test) is not All:
        return test if test.flags & OPCODE else None
    kept = [each for each in test.tests if each.flags & OPCODE]
    return test if len(kept) == len(test.tests) else conjunction([*kept, None])


def changing(container: Expr | None) -> Expr | None:
    """A container that may gain or lose elements: it decides no test."""
    if type(container) is Listed or type(container) is Table:
        return structs.replace(container, exact=False)
    return container


def compare(relation: str, left: Expr | None, right: Expr | None) -> Expr | None:
    if left is None or right is None:
        return None
    if relation == "!=":
        return negation(compare("==", left, right))
    if _is_constant(left) or (type(right) is Read and type(left) is not Read):
        if _is_constant(left) and _is_constant(right):
            return _compare_constants(relation, left, right)
        relation, left, right = _MIRRORED[relation], right, left
    if type(right) is Const and right.kind == "number" and isinstance(left, Within | Compare | Not):
        # `count(x) > 0`, `found == false`
        when_true, when_false = (_compare_constants(relation, c, right) for c in (TRUE, FALSE))
        return (
            when_true if when_true == when_false else left if when_true is TRUE else negation(left)
        )
    flags, size = left.flags | right.flags, left.size + right.size + 1
    if type(left) is Read and right.flags & STATIC and not left.flags & OPCODE:
        flags &= ~STATIC
    return Compare(flags, size, relation, left, right) if size <= _LARGEST else None


def _is_constant(value: Expr) -> bool:
    return type(value) is Const or type(value) is Key


def plain(value: Expr) -> Expr:
    """A string without the name of its constant."""
    return Const("text", value.value) if type(value) is Key else value


def _compare_constants(relation: str, left: Expr, right: Expr) -> Expr | None:
    left, right = plain(left), plain(right)
    if type(left) is not Const or type(right) is not Const or left.kind != right.kind:
        return None
    if relation == "==":
        return TRUE if left.value == right.value else FALSE
    if type(left.value) is int and type(right.value) is int:
        return TRUE if ORDERINGS[relation](left.value, right.value) else FALSE
    return None


def within(sought: Expr | None, container: Expr | None) -> Expr | None:
    if container is None:
        return None
    if type(container) is Table:
        container = Listed(container.flags, 1, container.keys, container.exact)
    members = container.items if type(container) is Listed and container.exact else (None,)
    if sought is not None and _is_constant(sought) and all(m and _is_constant(m) for m in members):
        equal = [_compare_constants("==", sought, member) for member in members if member]
        return TRUE if TRUE in equal else None if None in equal else FALSE
    flags, size = _measure((sought, container))
    return Within(flags, size, sought, container) if size <= _LARGEST else None


def size_of(container: Expr | None) -> Expr | None:
    if container == NOTHING_AT_ALL:
        return FALSE
    if container is None or not container.flags & STATIC:
        return None
    return Size(container.flags, container.size + 1, container)


def joined_text(left: Expr | None, right: Expr | None) -> Expr | None:
    if left is None or right is None:
        return None
    left, right = plain(left), plain(right)
    if type(left) is Const and type(right) is Const:
        is_text = left.kind == right.kind == "text"
        return Const("text", f"{left.value}{right.value}"[:_LONGEST_TEXT]) if is_text else None
    flags, size = _measure((left, right))
    is_knowable = all(type(part) is Const or part.flags & STATIC for part in (left, right))
    return Joined(flags, size, left, right) if is_knowable and size <= _LARGEST else None


def negation(test: Expr | None) -> Expr | None:
    if test is None:
        return None
    if type(test) is Const:
        return None if test.kind in ("text", "enumerator") else FALSE if test.value else TRUE
    return test.test if type(test) is Not else Not(test.flags, test.size + 1, test)


def conjunction(tests: Iterable[Expr | None]) -> Expr | None:
    kept: list[Expr] = []
    partial, size = False, 1
    for test in tests:
        if type(test) is Const and test.kind in ("number", "null"):
            if not test.value:
                return FALSE
        elif test is None or size + test.size > _LARGEST:
            partial = True
        else:
            size += test.size
            if type(test) is All:
                kept += test.tests
                partial |= test.partial
            else:
                kept.append(test)
    if not kept:
        return None if partial else TRUE
    if len(kept) == 1 and not partial:
        return kept[0]
    return All(_measure(kept)[0], size, tuple(kept), partial)


def disjunction(tests: Iterable[Expr | None]) -> Expr | None:
    return negation(conjunction(map(negation, tests)))


def parts(value: Expr) -> tuple[Expr | None, ...]:
    """The expressions directly inside one."""
    match value:
        case Read():
            return value.holder, value.key
        case Either():
            return tuple(part for choice in value.choices for part in choice)
        case Compare() | Joined():
            return value.left, value.right
        case Not():
            return (value.test,)
        case All():
            return value.tests
        case Item() | Size():
            return (value.container,)
        case Lookup():
            return value.container, value.key
        case Within():
            return value.item, value.container
        case Listed():
            return value.items
        case Option():
            return value.key, value.fallback
    return ()


def tests_arguments(test: Expr) -> bool:
    """Whether a caller's constants may decide it."""
    return bool(test.flags & STATIC) and holds_parameter(test)


def holds_parameter(value: Expr) -> bool:
    return bool(value.flags >> _FIRST_PARAMETER)


def parameters_in(flags: int, count: int) -> tuple[int, ...]:
    """Those of `this` and of `count` parameters that expressions with these flags hold."""
    return tuple(
        at
        for at in range(-1, count)
        if flags & Param(at).flags >> _FIRST_PARAMETER << _FIRST_PARAMETER
    )
