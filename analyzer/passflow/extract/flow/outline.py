"""The shape of a pass's code: its main steps, and the branches that options and chips select."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence

from msgspec import structs

from passflow.cpp.effects.guards import chain
from passflow.cpp.effects.propagation import Way
from passflow.cpp.effects.summary import NEVER, Span
from passflow.cpp.effects.terms import Terms
from passflow.extract.flow.hits import Hit
from passflow.extract.flow.reach import CallTree, Reach
from passflow.model import Branch, Rewrite, Step

_MOST_STEPS = 12
_FEW_STEPS, _LARGE_STEP = 3, 1 / 3
"""Once there are a few steps, only one with this share of the pass's calls is opened up."""
_DEEPEST_STEP = 4


class Outline:
    def __init__(
        self,
        reach: Reach,
        entry: int,
        hits: Iterable[Hit],
        rewrites: Sequence[tuple[list[Hit], Rewrite]],
    ) -> None:
        self._reach, self._entry, self._rewrites = reach, entry, rewrites
        self._writes: dict[int, list[Hit]] = {}
        for hit in hits:
            if hit.key[2] == "write" and hit.key[0] != "opcode" and not hit.created:
                self._writes.setdefault(hit.function, []).append(hit)

    def _written(self, calls: Iterable[Way], worlds: int) -> tuple[str, ...]:
        """What these calls write, with the arguments that they pass."""
        written: dict[str, None] = {}
        for call in calls:
            for function in self._reach.tree([call.edge.callee], worlds):
                for hit in self._writes.get(function, ()):
                    if hit.key[1] not in written and self._reach.leads_to(call, hit, worlds):
                        written[hit.key[1]] = None
        return tuple(written)

    def steps(self, terms: Terms) -> tuple[Step, ...]:
        """The calls that carry the work by default; if there are none, under any options."""
        worlds = self._reach.run.worlds
        return self._steps(terms, worlds.default) or self._steps(terms, worlds.all)

    def _steps(self, terms: Terms, worlds: int) -> tuple[Step, ...]:
        reach = self._reach
        tree = reach.tree([self._entry], worlds)
        ways = self._in_order(self._entry, tree, self._main(tree, worlds), 0)
        return tuple(self._step(terms, way, depth, worlds) for way, depth in ways)

    def _in_order(
        self, caller: int, tree: CallTree, kept: Collection[int], depth: int
    ) -> Iterator[tuple[Way, int]]:
        for way in self._calls(caller, tree):
            if way.edge.callee in kept:
                yield way, depth
                yield from self._in_order(way.edge.callee, tree, kept, depth + 1)

    def _step(self, terms: Terms, way: Way, depth: int, worlds: int) -> Step:
        reach, call = self._reach, self._reach.call(way)
        worlds &= way.worlds
        rewrites = [
            at
            for at, (hits, _) in enumerate(self._rewrites)
            if any(reach.leads_to(way, hit, worlds) for hit in hits)
        ]
        guards = list(chain(reach.run.summaries[way.caller].guards, way.edge.guard))
        return Step(
            call.function,
            call.source,
            reach.place(way.edge.callee, 0),
            depth,
            terms.condition(way.caller, guards, way.worlds),
            self._written([way], worlds),
            tuple(rewrites),
        )

    def _main(self, tree: CallTree, worlds: int) -> set[int]:
        """Those that change the graph, then the largest. A mere wrapper is opened up."""
        reach = self._reach
        weight: Counter[int] = Counter()
        changing = {hits[0].function for hits, _ in self._rewrites}
        for function, way in reversed(tree.items()):
            weight[function] += (1 + reach.run.summaries[function].calls) * reach.is_client(
                function
            )
            if any(hit.worlds & worlds for hit in self._writes.get(function, ())):
                changing.add(function)
            if way is not None:
                weight[way.caller] += weight[function]
                if function in changing:
                    changing.add(way.caller)
        level = [way.edge.callee for way in self._calls(self._entry, tree)]
        kept: set[int] = set()
        for _ in range(_DEEPEST_STEP):
            level.sort(key=lambda function: (function not in changing, -weight[function]))
            level = level[: _MOST_STEPS - len(kept)]
            kept.update(level)
            if len(kept) >= _FEW_STEPS:
                level = [f for f in level if weight[f] > weight[self._entry] * _LARGE_STEP]
            level = [way.edge.callee for caller in level for way in self._calls(caller, tree)]
        return kept

    def _calls(self, caller: int, tree: CallTree) -> list[Way]:
        """The pass's own functions that a function is the first to call."""
        reach = self._reach
        ways = [way for way in reach.run.calls_of(caller) if tree.get(way.edge.callee) == way]
        return sorted(filter(self._does_work, ways), key=lambda way: way.edge.line)

    def _does_work(self, way: Way) -> bool:
        reach, callee = self._reach, way.edge.callee
        is_own = reach.is_client(callee) and reach.functions[callee].is_routine
        return is_own and reach.run.summaries[callee].calls > 0

    def branches(self) -> tuple[Branch, ...]:
        run = self._reach.run
        depths: dict[int, int] = {}
        found: list[Branch] = []
        for function, way in self._reach.tree([self._entry], run.worlds.all).items():
            depths[function] = 0 if way is None else depths[way.caller] + 1
            for span in run.summaries[function].spans if self._reach.is_client(function) else ():
                if span.guard != NEVER and (worlds := run.worlds_at(function, span.guard)):
                    outer = run.worlds.condition(run.worlds_at(function, span.outer))
                    if run.worlds.condition(worlds) != outer:
                        found.append(self._branch(function, span, worlds, depths[function]))
        return tuple(
            sorted(set(found), key=lambda each: (each.depth, each.source, each.first, str(each)))
        )

    def _branch(self, function: int, span: Span, worlds: int, depth: int) -> Branch:
        reach = self._reach
        first = min(span.first, span.last)
        ways = [way for way in reach.run.calls_of(function) if first <= way.edge.line <= span.last]
        ways = [
            way
            for way in ways
            if way.worlds & worlds and way.edge.callee not in reach.survey.general
        ]
        below = reach.tree([way.edge.callee for way in ways], worlds)
        here = (
            hit for hit in self._writes.get(function, ()) if first <= hit.event.line <= span.last
        )
        writes = (
            *(hit.key[1] for hit in here if hit.worlds & worlds),
            *self._written(ways, worlds),
        )
        own = chain(reach.run.summaries[function].guards, span.guard, span.outer)
        truths = (reach.run.truth(guard.test, function) for guard in own if guard.kind != "loop")
        undecided = [not may & ~may_not & worlds for may, may_not in truths]
        return Branch(
            reach.place(function, span.test),
            reach.functions[function].label,
            reach.place(function, first).line,
            structs.replace(reach.run.worlds.condition(worlds), more=sum(undecided)),
            tuple(dict.fromkeys(map(reach.call, filter(self._does_work, ways)))),
            span.ends,
            tuple(dict.fromkeys(writes)),
            depth,
            sum(map(reach.is_client, below)),
        )
