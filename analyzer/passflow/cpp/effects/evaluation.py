"""What a symbolic value can be in each world, given what parameters and variables can be."""

from collections.abc import Callable, Iterable

from passflow.cpp.effects import symbolic
from passflow.cpp.effects.possible import (
    CREATED,
    NOTHING_KNOWN,
    Admitted,
    Atom,
    Known,
    Possible,
    combined,
    element_of,
    is_opcode_of,
    knowing,
    length_of,
    mapped,
    narrowed,
    opcode_of,
    union,
)
from passflow.cpp.effects.summary import Guard
from passflow.cpp.effects.symbolic import (
    OPCODE,
    STATIC,
    All,
    Compare,
    Const,
    Either,
    Expr,
    Key,
    Not,
    Read,
    Within,
)
from passflow.cpp.effects.worlds import Default, Setting, Worlds, as_json

Defaults = Callable[[str], Default | None]
"""By the name under which code reads an option."""

# Joined strings matter as names of attributes and opcodes. A recursion could join for ever.
_LONGEST_NAME, _MOST_NAMES = 60, 40


class Evaluator:
    def __init__(self, worlds: Worlds, defaults: Defaults, arch_enum: str) -> None:
        self.worlds, self._defaults = worlds, defaults
        self._all = worlds.all
        self._anything: Possible = {None: worlds.all}
        self._fixed_values: dict[Expr, Possible] = {}
        self._rows: dict[tuple[object, ...], Possible] = {}
        """What a constant table gives for some keys."""
        arches = worlds.of_arch.items()
        self._arch: Possible = {Const("enumerator", f"{arch_enum}::{a}"): m for a, m in arches}

    def parameter(self, function: int, index: int) -> Possible:
        raise NotImplementedError

    def variable(self, function: int, name: str) -> Possible:
        raise NotImplementedError

    def is_valueless_open(self, function: int) -> bool:
        """Whether a test of something that has no value at all may hold."""
        raise NotImplementedError

    def values(self, expr: Expr | None, function: int, known: Known = NOTHING_KNOWN) -> Possible:
        if expr is None:
            return self._anything
        if type(expr) is Const:
            return {expr: self._all}
        if expr.flags & (symbolic.BOUND | symbolic.VARYING) or (known and not expr.flags & STATIC):
            found = self._values(expr, function, known)
        elif (found := self._fixed_values.get(expr, {})) == {}:
            found = self._fixed_values[expr] = self._values(expr, function, NOTHING_KNOWN)
        if known and (tests := known.get(expr)):
            for test in tests:
                found = narrowed(found, self.admitted(test, True, is_opcode_of(expr), function))
        return found

    def _values(self, expr: Expr, function: int, known: Known) -> Possible:
        if type(expr) is symbolic.Param:
            return self.parameter(function, expr.index)
        match expr:
            case Read():
                if not expr.flags & OPCODE:
                    return self._anything
                # It may have been given another since it was tested.
                return mapped(self.values(expr.holder, function, known), opcode_of) | self._anything
            case symbolic.Item():
                return mapped(self.values(expr.container, function, known), element_of)
            case symbolic.Var():
                return self.variable(function, expr.name)
            case symbolic.New():
                return {CREATED: self._all}
            case Key():
                return {Const("text", expr.value): self._all}
            case Either():
                return self._either(expr.choices, function, known)
            case symbolic.Listed():
                return self._either(
                    [(None, x) for x in expr.items or (symbolic.NULL,)], function, known
                )
            case symbolic.Table():
                return self._either([(None, value) for value in expr.values], function, known)
            case symbolic.Lookup():
                return self._looked_up(expr, function, known)
            case symbolic.Option():
                return self._option(expr, function)
            case symbolic.Arch():
                return self._arch or self._anything
            case symbolic.Joined():
                return self._joined(expr, function)
            case symbolic.Size():
                return mapped(self.values(expr.container, function), length_of)
            case Compare() | Within() | Not() | All():
                true, false = self.truth(expr, function)
                return {symbolic.TRUE: true, symbolic.FALSE: false}
        return self._anything

    def _either(self, choices: Iterable[symbolic.Choice], function: int, known: Known) -> Possible:
        found: Possible = {}
        for test, chosen in choices:
            worlds = self._all if test is None else self.truth(test, function)[0]
            if worlds:
                for atom, where in self.values(chosen, function, knowing(known, test)).items():
                    if where := where & worlds:
                        found[atom] = found.get(atom, 0) | where
        return found

    def _looked_up(self, expr: symbolic.Lookup, function: int, known: Known) -> Possible:
        table = expr.container
        if type(table) is not symbolic.Table:
            return mapped(self.values(table, function, known), element_of)
        sought = self.values(expr.key, function, known)
        if table.flags & symbolic.VARYING:
            return self._in_table(table, sought, function)
        if (key := (table, *sought.items())) not in self._rows:
            self._rows[key] = self._in_table(table, sought, function)
        return self._rows[key]

    def _in_table(self, table: symbolic.Table, sought: Possible, function: int) -> Possible:
        found: Possible = {}
        for key, value in zip(table.keys, table.values, strict=True):
            worlds = self._compare("==", sought, self.values(key, function))[0]
            for atom, where in self.values(value, function).items():
                if where := where & worlds:
                    found[atom] = found.get(atom, 0) | where
        # A key that it lacks gives a zero, which matters only if that is what is tested.
        is_scalar = any(type(atom) is Const and atom.kind == "number" for atom in found)
        return found | self._anything if is_scalar or not found else found

    def _joined(self, expr: symbolic.Joined, function: int) -> Possible:
        found: Possible = {}
        for left, here in self.values(expr.left, function).items():
            for right, there in self.values(expr.right, function).items():
                text = (
                    symbolic.joined_text(left, right)
                    if type(left) is Const and type(right) is Const
                    else None
                )
                atom = (
                    text
                    if type(text) is Const
                    and len(str(text.value)) < _LONGEST_NAME
                    and len(found) < _MOST_NAMES
                    else None
                )
                found[atom] = found.get(atom, 0) | here & there
        return found

    def _option(self, expr: symbolic.Option, function: int) -> Possible:
        key, fallback = symbolic.plain(expr.key), expr.fallback
        if type(key) is not Const:
            return self._anything
        found = self._defaults(str(key.value))
        if found is None and type(fallback) is Const and fallback.kind in ("number", "text"):
            found = Default(str(key.value), as_json(fallback.value))
        elif found is None and fallback == symbolic.EMPTY:
            found = Default(str(key.value), "[]")
        return dict(self.worlds.values_of(*found).items()) if found else self._anything

    def truth(self, test: Expr | None, function: int) -> tuple[int, int]:
        """The worlds in which a test may hold, and those in which it may not."""
        every = self._all
        if test is None or not (test.flags & STATIC or type(test) is Const):
            return every, every
        match test:
            case Not():
                return self.truth(test.test, function)[::-1]
            case Compare():
                if type(test.left) is Read:
                    return every, every
                left = self.values(test.left, function)
                return self._compare(test.operator, left, self.values(test.right, function))
            case All():
                true, false = every, every if test.partial else 0
                for part in test.tests:
                    may, may_not = self.truth(part, function)
                    true, false = true & may, false | may_not
                return true, false
            case Within():
                return self._within(test, function)
            case Either():
                true = false = 0
                for condition, chosen in test.choices:
                    worlds = self.truth(condition, function)[0]
                    may, may_not = self.truth(chosen, function)
                    true, false = true | may & worlds, false | may_not & worlds
                return true, false
        return self._compare("==", self.values(test, function), {symbolic.FALSE: every})[::-1]

    def through(self, guard: Guard, function: int, worlds: int) -> int:
        """Those of the worlds in which a guard lets code run.

        That the options are valid is no condition worth telling: a check counts only on the
        architectures where it fails by default.
        """
        may, may_not = self.truth(guard.test, function)
        if valueless := worlds & ~(may | may_not):
            may |= valueless if self.is_valueless_open(function) else 0
        if guard.kind == "check":
            for own in self.worlds.of_arch.values():
                may |= own if may & own & self.worlds.default else 0
        return worlds & may

    def _within(self, test: Within, function: int) -> tuple[int, int]:
        container, every = test.container, self._all
        if type(container) in (symbolic.Option, symbolic.Var):  # nothing is in an empty setting
            size = mapped(self.values(container, function), length_of)
            return self._compare("==", size, {symbolic.FALSE: every})[1], every
        if type(container) is not symbolic.Listed or not container.exact or type(test.item) is Read:
            return every, every
        true = false = 0
        members = [self.values(item, function) for item in container.items]
        for atom, worlds in self.values(test.item, function).items():
            missed = worlds
            for member in members:
                same, different = self._compare("==", {atom: worlds}, member)
                true, missed = true | same, missed & different
            false |= missed
        return true, false

    def _compare(self, relation: str, left: Possible, right: Possible) -> tuple[int, int]:
        true = false = 0
        for one, here in left.items():
            for other, there in right.items():
                if worlds := here & there:
                    result = self._compare_atoms(relation, one, other)
                    true |= 0 if result is False else worlds
                    false |= 0 if result else worlds
        return true, false

    def _compare_atoms(self, relation: str, one: Atom, other: Atom) -> bool | None:
        if type(one) is Const and type(other) is Const:
            if relation == "==":
                return one.value == other.value if one.kind == other.kind else None
            result = symbolic.compare(relation, one, other)
            return None if result is None else result is symbolic.TRUE
        if type(one) is Setting and type(other) is Const:
            return self.worlds.compare(relation, one, other)
        if type(one) is Const and type(other) is Setting and relation == "==":
            return self.worlds.compare(relation, other, one)
        return None

    def admitted(
        self, test: Expr | None, holds: bool, is_subject: Callable[[Read], bool], function: int
    ) -> Admitted:
        """What a test that has come out so says of one field or attribute."""
        match test:
            case Not():
                return self.admitted(test.test, not holds, is_subject, function)
            case All():
                parts = [self.admitted(part, holds, is_subject, function) for part in test.tests]
                return combined(parts + [Admitted({}, self._all)] * test.partial, holds)
            case Either():
                ways = [
                    [self.admitted(condition, True, is_subject, function),
                     self.admitted(chosen, holds, is_subject, function)]
                    for condition, chosen in test.choices
                ]  # fmt: skip
                return combined([combined(way, True) for way in ways], False)
            case Compare(operator="==", left=Read() as subject) if is_subject(subject):
                return self._among((test.right,), holds, function)
            case Within(item=Read() as subject) if is_subject(subject):
                listed = test.container
                if type(listed) is symbolic.Listed:
                    return self._among(listed.items, holds, function)
                return self._among((listed,), holds, function) if holds else Admitted({}, self._all)
            case Read() if is_subject(test):
                return self._among((symbolic.FALSE,), not holds, function)
        return Admitted({}, self.truth(test, function)[not holds])

    def _among(self, members: tuple[Expr | None, ...], holds: bool, function: int) -> Admitted:
        values: dict[Const, int] = {}
        unknown = 0
        for member in members:
            possible = self.values(member, function)
            for atom, worlds in possible.items():
                if type(atom) is not Const:
                    unknown |= worlds
                elif atom.kind == "null" and type(member) is not Const:
                    continue  # it stands for an empty container
                elif holds:
                    values[atom] = values.get(atom, 0) | worlds
                else:  # it is ruled out only where the member can be nothing else
                    rivals = [where for other, where in possible.items() if other != atom]
                    only = worlds & ~union(rivals)
                    values[atom] = values.get(atom, self._all) & ~only
        return (
            Admitted(values, unknown, frozenset(values)) if holds else Admitted(values, self._all)
        )
