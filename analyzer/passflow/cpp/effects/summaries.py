"""Summarises each function once, callees first, and reuses what an edit has left valid."""

import zlib
from collections.abc import Iterable, Mapping, Set

import msgspec

from passflow.cpp.effects.program import Program
from passflow.cpp.effects.summarise import summarise
from passflow.cpp.effects.summary import Summary
from passflow.cpp.effects.symbolic import Key
from passflow.cpp.facts import Record
from passflow.cpp.symbols import Function

_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(Summary).decode


class Stored(Record, frozen=True):
    """A summary as it is cached, and passed between processes."""

    summary: memoryview
    """A view of the cache's entry: an edit looks at few of them."""
    inputs: tuple[int, ...]
    """The functions whose summaries it was made from, or that lie on a cycle with it."""
    callees: tuple[int, ...]
    """All that it may call: overrides too."""
    on_cycle: bool
    works: bool
    """Whether it has events that no caller takes over."""
    keys: tuple[Key, ...]
    """The constants by which it names attributes."""
    digest: int


class Summaries:
    """`earlier` holds those of another revision. Of them, the `edited` functions' own text or the
    meaning of a name in it has changed, and the `doubtful` ones depend on those.
    """

    def __init__(
        self, program: Program, earlier: Mapping[int, Stored], edited: Set[int], doubtful: Set[int]
    ) -> None:
        self.program = program
        self.valid = {id: stored for id, stored in earlier.items() if id not in doubtful}
        self.made: dict[int, Stored] = {}
        """What this object has had to summarise."""
        self._doubtful = {id: earlier[id] for id in doubtful - edited if id in earlier}
        self._earlier = earlier
        self._decoded: dict[int, Summary] = {}
        self._same: dict[int, bool] = {}
        # Cycles are found as Tarjan finds strongly connected components.
        self._open: dict[int, int] = {}
        self._lowest: list[int] = []
        self._inputs: list[dict[int, None]] = []
        self._cycle: Set[int] = frozenset()

    def __getitem__(self, id: int) -> Summary:
        summary = self._decoded.get(id)
        if summary is None:
            self.stored(id)
            summary = self._decoded.get(id) or _decode(self.valid[id].summary)
            self._decoded[id] = summary
        return summary

    def stored(self, id: int) -> Stored:
        if id not in self.valid:
            self._visit(self.program.functions[id])
        return self.valid[id]

    def adopt(self, made: Mapping[int, Stored]) -> None:
        """Take in what another process has summarised."""
        self.valid |= made
        self.made |= made

    def reachable(self, roots: Iterable[int], shunned: Set[int] = frozenset()) -> list[int]:
        """Every function that these may call, whatever the conditions; nearest first."""
        found = list(dict.fromkeys(roots))
        seen, valid = {*found, *shunned}, self.valid
        for id in found:
            for callee in (valid.get(id) or self.stored(id)).callees:
                if callee not in seen:
                    seen.add(callee)
                    found.append(callee)
        return found

    def _of_callee(self, callee: Function) -> Summary | None:
        self._inputs[-1][callee.id] = None
        return self[callee.id] if self._settle(callee) else None

    def _settle(self, callee: Function) -> bool:
        """Have its summary made. False if it lies on a cycle with its caller."""
        id = callee.id
        if id in self._cycle:
            return False
        if id not in self.valid and id not in self._open:
            self._visit(callee)
        if id in self._open:
            self._lowest[-1] = min(self._lowest[-1], self._open[id])
        return id not in self._open

    def _visit(self, function: Function) -> None:
        """Summarise a function. One on a cycle stays open until the whole cycle is known."""
        id, position = function.id, len(self._open)
        self._open[id] = position
        self._lowest.append(position)
        if self._still_holds(id):
            del self._open[id], self._lowest[-1]
            self.valid[id] = self.made[id] = self._doubtful[id]
            return
        summary, inputs = self._summarise(function)
        lowest = self._lowest.pop()
        if lowest < position:
            self._lowest[-1] = min(self._lowest[-1], lowest)
            return
        members = [self._open.popitem()[0] for _ in range(len(self._open) - position)]
        if len(members) == 1:
            self._keep(id, summary, inputs, id in inputs)
            return
        # Read again with no member's summary, so that it does not matter who was asked for first.
        outer, self._cycle = self._cycle, frozenset(members)
        again = [self._summarise(self.program.functions[member]) for member in members]
        self._cycle = outer
        for member, (summary, inputs) in zip(members, again, strict=True):
            self._keep(member, summary, inputs, True)

    def _summarise(self, function: Function) -> tuple[Summary, tuple[int, ...]]:
        self._inputs.append({})
        summary = summarise(self.program, function, self._of_callee)
        return summary, tuple(self._inputs.pop())

    def _still_holds(self, id: int) -> bool:
        """Whether it has an earlier summary, and all that its callees show is as it was."""
        earlier = self._doubtful.get(id)
        if earlier is None or earlier.on_cycle:
            return False
        for callee in earlier.inputs:
            function = self.program.functions.get(callee)
            if function is None or not self._settle(function) or not self._looks_the_same(callee):
                return False
        return True

    def _looks_the_same(self, id: int) -> bool:
        if id not in self._same:
            was = self._earlier[id]
            self._same[id] = self.valid[id] == was or (
                _decode(was.summary).interface == self[id].interface
            )
        return self._same[id]

    def _keep(self, id: int, summary: Summary, inputs: tuple[int, ...], on_cycle: bool) -> None:
        callees = tuple(dict.fromkeys((*inputs, *(edge.callee for edge in summary.edges))))
        keys = {
            e.key: None for e in summary.events if e.about == "attribute" and type(e.key) is Key
        }
        data, works = memoryview(_encode(summary)), summary.interface.works
        stored = Stored(data, inputs, callees, on_cycle, works, tuple(keys), zlib.crc32(data))
        self.valid[id] = self.made[id] = stored
        self._decoded[id] = summary
