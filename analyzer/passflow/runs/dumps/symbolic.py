"""Symbolic scalars, which a dump writes in prefix order, and the attributes that hold them."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

from passflow.knowledge import runs as known

_ATOM = 9
"""The precedence of what needs no parentheses."""


class _Reader:
    """Takes values from the front of one list. What does not fit raises one of `_MISFITS`."""

    def __init__(self, values: object) -> None:
        if not isinstance(values, list):
            raise ValueError
        self.rest: deque[Any] = deque(values)

    def number(self) -> int:
        if type(value := self.rest.popleft()) is not int:
            raise ValueError
        return value

    def several(self, each: Callable[[], object], count: int | None = None) -> list[str]:
        """Without a `count`, the list has it first."""
        return [str(each()) for _ in range(self.number() if count is None else count)]

    def scalar(self) -> str:
        return _whole(self.rest.popleft(), lambda inner: inner.expression()[0])

    def operand(self) -> str:
        """Of a copy: a scalar, or the index of one of the leaf's parameters."""
        tag = self.number()
        if tag == known.PARAMETER_OPERAND:
            return f"param{self.number()}"
        if tag != known.SCALAR_OPERAND:
            raise ValueError
        return self.scalar()

    def expression(self) -> tuple[str, int]:
        """Its text and its precedence."""
        kind = known.SCALAR_KINDS[self.number()]
        if kind == "immediate":
            value = self.number()  # written without a sign
            return str(value - 2**64 if value >= 2**63 else value), _ATOM
        if kind == "symbol":
            if not isinstance(name := self.rest.popleft(), str):
                raise ValueError
            return name, _ATOM
        sign, count, precedence = known.SCALAR_OPERATORS[self.number()]
        if not precedence:
            arguments = self.several(lambda: self.expression()[0], count)
            return f"{sign or arguments.pop(0)}({','.join(arguments)})", _ATOM
        left = self._within(precedence) if count == 2 else ""
        return f"{left}{sign}{self._within(precedence + 1)}", precedence

    def _within(self, least: int) -> str:
        text, precedence = self.expression()
        return text if precedence >= least else f"({text})"


_MISFITS = (ValueError, LookupError, RecursionError)


def spelt_out(key: str, value: object) -> str | None:
    """A field's value with its scalars as expressions. None if it has no known form."""
    forms = (_view, _copy, _call) if key == known.OPERATION_ATTRIBUTE else ()
    for form in (_scalars,) if key in known.SYMBOLIC_FIELDS else forms:
        try:
            return _whole(value, form)
        except _MISFITS:
            continue
    return None


def _whole(values: object, form: Callable[[_Reader], str]) -> str:
    """A dump does not say which form a list has, but only the right one uses all of it."""
    reader = _Reader(values)
    text = form(reader)
    if reader.rest:
        raise ValueError
    return text


def _scalars(reader: _Reader) -> str:
    return _listed(reader.several(reader.scalar, len(reader.rest)))


def _view(reader: _Reader) -> str:
    """An assemble has the same form."""
    return _labelled(
        _memory(reader),
        offset=reader.several(reader.number),
        dynoffset=reader.several(reader.scalar),
        dynvalidshape=reader.several(reader.scalar),
    )


def _copy(reader: _Reader) -> str:
    if reader.number() not in (0, 1):  # whether it copies out
        raise ValueError
    memory, offset = _memory(reader), reader.several(reader.operand)
    return _labelled(
        memory,
        offset=offset,
        shape=reader.several(reader.operand, len(offset)),
        rawshape=reader.several(reader.operand, len(offset)),
        dynvalidshape=reader.several(reader.operand),
    )


def _call(reader: _Reader) -> str:
    return _labelled(
        f"callee={reader.number()}",
        args=reader.several(lambda: _listed(reader.several(reader.scalar))),
        linear=reader.several(reader.scalar),
    )


def _memory(reader: _Reader) -> str:
    number, (_, names) = reader.number(), known.ENUMERATORS[known.MEMORY_TYPE]
    return f"mem={names[number] if 0 <= number < len(names) else number}"


def _labelled(head: str, **parts: Sequence[str]) -> str:
    return " ".join([head, *(f"{name}={_listed(part)}" for name, part in parts.items() if part)])


def _listed(items: Sequence[str]) -> str:
    return f"[{','.join(items)}]"
