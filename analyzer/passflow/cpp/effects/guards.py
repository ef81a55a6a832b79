"""The tests that lead to the point at which a function is being read."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Literal

from passflow.cpp.effects import symbolic
from passflow.cpp.effects.summary import ALWAYS, Guard, Origin
from passflow.cpp.effects.symbolic import OPCODE, STATIC, Expr

ROOT = Guard(ALWAYS, "loop")


class Guards:
    def __init__(self) -> None:
        self.rows = [ROOT]
        self.now = ALWAYS

    def push(
        self,
        kind: Literal["test", "check", "loop"],
        test: Expr | None = None,
        text: str = "",
        holds: bool = True,
        function: int = 0,
        line: int = 0,
        states: tuple[Origin, ...] = (),
    ) -> None:
        parent, index = self.rows[self.now], len(self.rows)
        flags = 0 if test is None else test.flags
        static = index if flags & STATIC else parent.static
        on_opcode = index if flags & OPCODE else parent.on_opcode
        depth = parent.depth + (kind == "test")
        self.rows.append(
            Guard(
                self.now, kind, test, text, holds, function, line, states, static, on_opcode, depth
            )
        )
        self.now = index

    def since(self, start: int, wanted: int = STATIC | OPCODE) -> Expr | None:
        """What has been found true after `start`. With no flags `wanted`, of every kind."""
        if self.now <= start:
            return symbolic.TRUE
        tests: list[Expr | None] = []
        for guard in chain(self.rows, self.now, start):
            if guard.test is not None and (not wanted or guard.test.flags & wanted):
                if guard.kind != "check" or guard.test.flags & OPCODE:
                    tests.append(guard.test)
            elif guard.kind != "check":
                tests.append(None)
        return symbolic.conjunction(reversed(tests))

    def repeat(self, at: int) -> None:
        """What was found on the way to another guard holds here too."""
        earlier = takewhile(lambda index: not self.is_under(index), _indices(self.rows, at))
        for index in reversed(list(earlier)):
            if (guard := self.rows[index]).kind == "test":
                self.push("test", guard.test, guard.text, guard.holds, guard.function, guard.line)

    def is_under(self, ancestor: int) -> bool:
        at = self.now
        while at > ancestor:
            at = self.rows[at].parent
        return at == ancestor

    def contradict(self, test: Expr | None) -> bool:
        """Whether the opposite of `test` has been found."""
        opposite = symbolic.negation(test)
        return opposite is not None and any(g.test == opposite for g in chain(self.rows, self.now))


def _indices(rows: Sequence[Guard], at: int) -> Iterator[int]:
    while at != ALWAYS:
        yield at
        at = rows[at].parent


def chain(rows: Sequence[Guard], at: int, start: int = ALWAYS) -> Iterator[Guard]:
    """A guard and those before it, the innermost first."""
    while at > start:
        guard = rows[at]
        yield guard
        at = guard.parent
