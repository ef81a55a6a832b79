"""The manager's table of strategies, which code may change after it has registered them."""

import re
from collections.abc import Iterable

from passflow.cpp import syntax
from passflow.cpp.constants import library, values, variables
from passflow.cpp.constants.machine import Frame, Machine, Slot, mark
from passflow.cpp.constants.values import Items, String, Unknown, Value
from passflow.cpp.units import Definition, Unit
from passflow.knowledge import declared
from passflow.model import Place, message

_STORES = re.compile(r"(\w+)\s*(?:\[|\.\s*(?:emplace|insert|try_emplace)\w*\s*\()")
_CHANGES = "|".join((*sorted(library.CHANGING), "swap", "resize"))
_ROW = r"(?:\s*\[[^\]]*\]|\s*\.\s*at\s*\([^)]*\))"


def plain_writes(table: str) -> str:
    """A pattern for code that changes `table`, or one of its rows, by name."""
    part = rf"\b{re.escape(table)}\b{_ROW}?"
    return rf"{part}\s*(?:=[^=]|\.\s*(?:{_CHANGES})\s*\()|swap\(\s*{part}"


class StrategyTable:
    """Registration fills the very variable that the code sees, so its edits are followed."""

    def __init__(self, m: Machine, manager: Unit) -> None:
        self._m, self._storing = m, ""
        self.name = ""
        self._slot = Slot([Items([], place=Place(manager.path, 1))])
        self._registering = manager.named(declared.REGISTER_STRATEGY)
        for function in self._registering:
            self._storing += (code := syntax.text(syntax.field(function.node, "body")))
            for word in (declared.STRATEGY_TABLE, *_STORES.findall(code)):
                if not self.name and word in code:
                    self._adopt(word, function)
        if isinstance(self._slot.value, Items):
            self._slot.value.keyed = True

    def _adopt(self, word: str, function: Definition) -> None:
        with self._m.inside(Frame(function.unit, function.scope)):
            slot = variables.named(self._m, (word,))
        if slot and isinstance(slot.value, Items):
            self.name, self._slot = word, slot

    def register(self, name: String, listed: Items) -> None:
        table = self._slot.value
        assert isinstance(table, Items)
        row = next((row for row in table.items if variables.same(values.key_of(row), name)), None)
        earlier = _list_in(row) if row else None
        if self._m.when and earlier:  # the later call replaces the list, if it runs
            either = values.merged(values.under(earlier, values.opposite(self._m.when)), listed)
            assert isinstance(either, Items)
            listed = either
        at = table.items.index(row) if row else len(table.items)
        table.items[at : at + 1] = [Items([name, listed], place=listed.place)]
        values.check_length(len(table.items), listed.place)

    def strategies(self, functions: Iterable[Definition]) -> dict[str, Items]:
        """What it holds once the manager has started. `functions` may change it later still."""
        table = self._slot.value
        assert isinstance(table, Items)
        found: dict[str, Items] = {}
        doubts = [why for function in functions for why in self._later_edits(function)]
        # Registration is taken to store the list that it is given: its body is not run.
        part = rf"\b{self.name}{_ROW}"
        reorders = rf"{part}\s*\.\s*(?:erase|pop_back)\b|(?:swap|reverse|rotate)\(\s*{part}"
        for function in self._registering if self.name else ():
            doubts += self._edits(function, reorders)
        doubts += (
            Unknown(doubt.what, place=doubt.source)
            for doubt in self._m.doubts
            if self.name and self.name in self._line(doubt.source)
        )
        for row in table.items:
            key, listed = values.key_of(row), _list_in(row)
            if isinstance(key, String) and listed:
                found[key.text] = listed
            else:
                what = message("declared.gap.table_edit", table=self.name)
                doubts.append(next(values.unknowns(row), Unknown(what, place=row.place)))
        for listed in found.values():
            for why in doubts:
                mark(listed, Unknown(why.what, place=why.place))
        return found

    def _line(self, place: Place) -> str:
        return "".join(
            self._m.program.unit(place.file).code.split("\n")[place.line - 1 : place.line]
        )

    def _later_edits(self, function: Definition) -> Iterable[Unknown]:
        """Plain writes in a function that its file calls, though not from the constructor."""
        code, call = syntax.text(function.node), rf"\b{re.escape(function.name)}\s*\("
        if not self.name or self.name not in code or function in self._m.entered:
            return
        is_called = len(re.findall(call, function.unit.code)) > 1
        if not is_called or re.search(call, self._storing):
            return
        yield from self._edits(function, plain_writes(self.name))

    def _edits(self, function: Definition, pattern: str) -> Iterable[Unknown]:
        code = syntax.text(function.node)
        for edit in re.finditer(pattern, code):
            line = function.place.line + code.count("\n", 0, edit.start())
            what = message("declared.gap.table_edit", table=self.name)
            yield Unknown(what, place=Place(function.unit.path, line))


def _list_in(row: Value) -> Items | None:
    """A row's list of entries, under the row's own condition. More fields are marks on it."""
    if not isinstance(row, Items) or len(row.items) < 2:
        return None
    _, listed, *marks = row.items
    if not isinstance(listed, Items):
        listed = Items([listed], place=row.place)
    return Items(
        [*listed.items, *marks], place=listed.place, when=values.joined(row.when, listed.when)
    )
