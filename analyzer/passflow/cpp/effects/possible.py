"""What a value can be in each world, and what a test leaves of that."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import NamedTuple

from passflow.cpp.effects import symbolic
from passflow.cpp.effects.symbolic import (
    OPCODE,
    All,
    Compare,
    Const,
    Either,
    Expr,
    Not,
    Read,
    Within,
)
from passflow.cpp.effects.worlds import Setting


class IrObject(NamedTuple):
    """An object of the IR: one that was just created, or one that tests have told something of."""

    created: bool
    opcode: str = ""
    skipped: frozenset[str] = frozenset()


Atom = Const | Setting | IrObject | None
"""None is any value, or any object that was there."""
Possible = dict[Atom, int]
"""Each thing that a value can be, and in which worlds."""
Known = Mapping[Expr, tuple[Expr, ...]]
"""The tests that hold of each object's opcode."""

CREATED = IrObject(True)
NOTHING_KNOWN: Known = {}


class Admitted(NamedTuple):
    """The worlds in which a test lets each value through, and those in which it lets all others."""

    values: dict[Const, int]
    others: int
    named: frozenset[Const] = frozenset()
    """The values that it asks for, rather than against."""


def are_created(objects: Possible) -> bool:
    return bool(objects) and all(type(atom) is IrObject and atom.created for atom in objects)


def union(masks: list[int]) -> int:
    every = 0
    for mask in masks:
        every |= mask
    return every


def combined(parts: list[Admitted], is_and: bool) -> Admitted:
    values, others, named = parts[0]
    for part in parts[1:]:
        join = int.__and__ if is_and else int.__or__
        values = {
            value: join(values.get(value, others), part.values.get(value, part.others))
            for value in values | part.values
        }
        others = join(others, part.others)
        named |= {value for value in part.named if part.values.get(value)}
    return Admitted(values, others, frozenset(value for value in named if values.get(value)))


def narrowed(things: Possible, admitted: Admitted) -> Possible:
    opcodes = {str(value.value): worlds for value, worlds in admitted.values.items()}
    found: Possible = {}

    def add(atom: Atom, worlds: int) -> None:
        if worlds:
            found[atom] = found.get(atom, 0) | worlds

    for atom, worlds in things.items():
        if type(atom) is IrObject and (atom.created or atom.opcode):
            add(
                atom,
                worlds & (worlds if atom.created else opcodes.get(atom.opcode, admitted.others)),
            )
        elif atom is None or type(atom) is IrObject:
            skipped = atom.skipped if atom else frozenset[str]()
            for value, where in admitted.values.items():
                if value.value not in skipped:
                    asked_for = where if value in admitted.named else where & ~admitted.others
                    add(IrObject(False, str(value.value)), worlds & asked_for)
            skipped |= {opcode for opcode, where in opcodes.items() if not where & worlds}
            add(IrObject(False, "", skipped) if skipped else None, worlds & admitted.others)
    return found


def mapped(possible: Possible, change: Callable[[Atom], Atom]) -> Possible:
    found: Possible = {}
    for atom, worlds in possible.items():
        changed = change(atom)
        found[changed] = found.get(changed, 0) | worlds
    return found


def opcode_of(thing: Atom) -> Atom:
    return Const("enumerator", thing.opcode) if type(thing) is IrObject and thing.opcode else None


def element_of(atom: Atom) -> Atom:
    """A container stands for what it holds, except for numbers: it may be full of zeros."""
    return (
        None if type(atom) is Setting or (type(atom) is Const and atom.kind == "number") else atom
    )


def length_of(atom: Atom) -> Atom:
    if atom == symbolic.NOTHING_AT_ALL:
        return symbolic.FALSE
    return Setting(atom.option, atom.value, True) if type(atom) is Setting else None


def is_opcode_of(holder: Expr) -> Callable[[Read], bool]:
    return lambda read: bool(read.flags & OPCODE) and read.holder == holder


@lru_cache(maxsize=4096)
def subjects(test: Expr) -> tuple[Read, ...]:
    """The fields and attributes that a test compares with something."""
    if type(test) is Read:
        return (test,)
    inner = symbolic.parts(test) if isinstance(test, Not | All | Either | Compare | Within) else ()
    if isinstance(test, Compare | Within):
        return (inner[0],) if type(inner[0]) is Read else ()
    return tuple(dict.fromkeys(read for part in inner if part for read in subjects(part)))


def knowing(known: Known, test: Expr | None) -> Known:
    if test is None or not test.flags & OPCODE:
        return known
    holders = [read.holder for read in subjects(test) if read.flags & OPCODE and read.holder]
    return {**known, **{holder: (*known.get(holder, ()), test) for holder in holders}}
