"""The state of an evaluation: frames, variables, open conditions and doubts.

Nothing of the tree is run. The evaluator walks syntax, and where it cannot tell which way the code
goes it takes both ways, noting the condition on what each one adds.
"""

import re
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Literal

from msgspec import Struct
from tree_sitter import Node

from passflow.cpp import syntax
from passflow.cpp.constants import values
from passflow.cpp.constants.program import Program
from passflow.cpp.constants.values import Cursor, Items, Unknown, Value, When
from passflow.cpp.units import Definition, Kind, Scope, Unit
from passflow.errors import PassflowError
from passflow.model import Place, Unresolved, message

Exit = Literal["return", "break", "continue"]
Expression = Callable[["Machine", Node], Value]
Statement = Callable[["Machine", Node], Exit | None]

_MOST_STEPS = 250_000
_WORD = re.compile(r"[A-Za-z_]\w*")


class Slot(Struct, eq=False):
    """A variable, or an item of a list: somewhere that can be assigned to."""

    holder: list[Value]
    index: int = 0
    constant: bool = False
    when: When = ()
    """The conditions under which it was declared."""
    names_literal: bool = False
    """Whether it is only a name for a literal, whose place is then where the name is used."""

    @property
    def value(self) -> Value:
        return self.holder[self.index]


class Frame(Struct, eq=False):
    unit: Unit
    scope: Scope
    variables: ChainMap[str, Slot] = None  # type: ignore[assignment]
    aliases: dict[str, Scope] = {}
    entered: When = ()
    branches: list[str] = []
    exits: list[tuple[Exit, str]] = []
    """For each exit that may have been taken, the condition under which it was not."""
    results: list[Value] = []
    doubts: list[Unresolved] = []
    """What may have changed any list that this function builds."""

    def __post_init__(self) -> None:
        self.variables = self.variables or ChainMap()


class Machine:
    def __init__(
        self,
        program: Program,
        expressions: Mapping[str, Expression],
        statements: Mapping[str, Statement],
    ) -> None:
        self.program = program
        self.frames: list[Frame] = []
        self.hooks: dict[str, Expression] = {}
        """Calls that the reader of a fact wants to see, by the name that is called."""
        self.watched: set[str] = set()
        """The functions that lead to those calls."""
        self.options: dict[str, Value] = {}
        """A call that is given one of these keys stands for reading that option."""
        self.globals: dict[object, Slot] = {}
        self.entered: set[Definition] = set()
        self.runaways: set[Node] = set()
        self.doubts: list[Unresolved] = []
        self.memo: dict[object, object] = {}
        self._expressions, self._statements = expressions, statements
        self._steps = 0

    @property
    def frame(self) -> Frame:
        return self.frames[-1]

    @property
    def when(self) -> When:
        """The conditions under which the code at hand runs."""
        frame = self.frames[-1]
        if not frame.branches and not frame.exits:
            return frame.entered
        return values.joined(frame.entered, tuple(c for _, c in frame.exits), tuple(frame.branches))

    def beyond(self, known: When) -> When:
        return tuple(condition for condition in self.when if condition not in known)

    def place(self, node: Node) -> Place:
        return self.frames[-1].unit.place(node)

    def compiled_when(self, node: Node) -> When:
        """The preprocessor condition of a node."""
        live = self.frames[-1].unit.live
        condition = live.changes and live.condition(syntax.line(node))
        return (condition,) if condition else ()

    def find(self, name: Scope, *kinds: Kind) -> list[Definition]:
        return self.program.find(name, self.frame.unit, self.frame.scope, *kinds)

    def unaliased(self, name: Scope) -> Scope:
        return self.frame.aliases.get(name[0], name[:1]) + name[1:] if name else name

    def type_named(self, name: Scope) -> Definition | None:
        return self.program.type_named(self.unaliased(name), self.frame.unit, self.frame.scope)

    def value(self, node: Node | None) -> Value:
        if node is None:
            return Unknown(message("cpp.gap.incomplete"), place=Place(self.frame.unit.path, 1))
        self.spend(1, node)
        if handler := self._expressions.get(node.type):
            return handler(self, node)
        return self.give_up(node)

    def run(self, node: Node | None) -> Exit | None:
        if node is None:
            return None
        self.spend(1, node)
        handler = self._statements.get(node.type)
        if handler is None:
            self.doubt(self.give_up(node).report)
            return None
        if condition := tuple(c for c in self.compiled_when(node) if c not in self.when):
            self.branch(condition, lambda: handler(self, node))
            return None
        return handler(self, node)

    def branch(self, condition: When, action: Callable[[], Exit | None]) -> Exit | None:
        """Run what happens only under `condition`. If it leaves, what follows has the opposite."""
        frame = self.frame
        with self.assuming(condition):
            if leaves := action():
                frame.exits.append((leaves, values.opposite(tuple(frame.branches))[0]))
        return leaves

    @contextmanager
    def assuming(self, condition: When) -> Iterator[None]:
        branches, count = self.frame.branches, len(self.frame.branches)
        branches += condition
        try:
            yield
        finally:
            del branches[count:]

    @contextmanager
    def inside(self, frame: Frame) -> Iterator[Frame]:
        self.frames.append(frame)
        try:
            yield frame
        finally:
            self.frames.pop()

    def unknown(self, node: Node) -> Unknown:
        what = "cpp.gap.syntax_error_at" if node.has_error else "cpp.gap.code"
        return Unknown(message(what, code=syntax.quoted(node)), place=self.place(node))

    def doubt(self, report: Unresolved) -> None:
        self.doubts.append(report)
        self.frame.doubts.append(report)

    def give_up(self, node: Node, why: Unknown | None = None, code: str = "") -> Unknown:
        """Skip code. Whatever it names may have changed, and what it registers is missed."""
        why = why or self.unknown(node)
        for word in dict.fromkeys(_WORD.findall(f"{syntax.text(node)} {code}")):
            if word in self.hooks or word in self.watched:
                self.doubt(why.report)
            slots = (s for key, s in self.globals.items() if getattr(key, "name", key) == word)
            if slot := self.frame.variables.get(word) or next(slots, None):
                self.spoil(slot, why)
        return why

    def spoil(self, slot: Slot, why: Unknown) -> None:
        value = slot.value
        if slot.constant:
            return
        if isinstance(value, Cursor):
            pointee = value.over.items[value.index : value.index + 1]
            for target in (value.over, *pointee):
                if isinstance(target, Items):
                    mark(target, why)
        elif isinstance(value, Items):
            mark(value, why)
        else:
            slot.holder[slot.index] = why

    def spend(self, steps: int, node: Node) -> None:
        self._steps += steps
        if self._steps > _MOST_STEPS:
            raise PassflowError(
                message("cpp.error.too_many_steps", place=self.place(node), most=_MOST_STEPS)
            )


def mark(target: Items, why: Unknown) -> None:
    """Note in a list that it may not be complete."""
    marks = ((item.report, item.in_place) for item in target.items if isinstance(item, Unknown))
    if (why.report, why.in_place) not in marks:
        target.items.append(why)
