"""Running a schedule on an abstract graph, to see whose requirement is not met.

The graph holds which opcodes may be present, which states are decided, and which of those are
stale because a later pass added operations that lack them.
"""

from collections.abc import Iterator
from copy import copy

from passflow.graph.faults import Fault, FaultKind, PassLine
from passflow.graph.footprint import Footprint
from passflow.graph.pipeline import Pipeline
from passflow.graph.requirements import Requirement
from passflow.graph.schedule import Occurrence, Schedule
from passflow.knowledge import ordering
from passflow.model.flow import Rewrite


def walk(passes: Pipeline, order: Schedule) -> list[Fault]:
    """The faults, in the order in which a compile would meet them."""
    graph = _Graph(passes)
    return [fault for run in order for fault in graph.run(run)]


class Baseline:
    """The walk of the tree's own order, kept at each position. Another order is then walked only
    where it can differ.
    """

    def __init__(self, passes: Pipeline, own: Schedule) -> None:
        self._runs = list(own)
        self._graphs = [_Graph(passes)]
        self.faults: list[Fault] = []
        for run in own:
            self._graphs.append(self._graphs[-1].copy())
            self.faults += self._graphs[-1].run(run)
        # The tree compiles, so what seems to go wrong in its own order was misread.
        self._misread = {fault.line for fault in self.faults}

    def new_faults(self, order: Schedule) -> Iterator[Fault]:
        runs = list(order)
        head, tail = _in_common(runs, self._runs), _in_common(runs[::-1], self._runs[::-1])
        graph = self._graphs[head].copy()
        for at in range(head, len(runs)):
            if len(runs) - at == tail and vars(graph) == vars(self._graphs[-1 - tail]):
                return
            yield from (fault for fault in graph.run(runs[at]) if fault.line not in self._misread)


def _in_common(ours: list[Occurrence], theirs: list[Occurrence]) -> int:
    """How many both begin with."""
    pairs = enumerate(zip(ours, theirs, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(ours), len(theirs)))


class _Graph:
    def __init__(self, pipeline: Pipeline) -> None:
        self.pipeline = pipeline
        self.ran: set[str] = set()
        self.present: dict[str, PassLine | None] = dict.fromkeys(pipeline.initial)
        """Each opcode that may be there, with the last pass to make it."""
        self.doubtful: set[str] = set()
        """Opcodes that a pass has looked for and may have deleted."""
        self.lowered: dict[str, tuple[PassLine, ...]] = {}
        """Opcodes that were converted, with the passes that have made more of them since."""
        self.decided: dict[str, tuple[PassLine, ...]] = {}
        """States that are set, with the passes that have since added operations without them."""
        self.removed: dict[str, PassLine] = {}
        self.outlined: PassLine | None = None
        self.orphaned: PassLine | None = None
        self.stranded: tuple[PassLine, ...] = ()

    def copy(self) -> "_Graph":
        twin = copy(self)
        vars(twin).update({k: v.copy() for k, v in vars(self).items() if isinstance(v, dict | set)})
        return twin

    def run(self, run: Occurrence) -> list[Fault]:
        if run.name in self.pipeline.early:
            return []
        does = self.pipeline.footprint(run.name)
        # What is wrong in every kernel comes before what only added operations show.
        found = sorted(self.check(run, does), key=lambda fault: fault.is_partial)
        self.apply(run.name, does)
        return found

    def apply(self, name: str, does: Footprint) -> None:
        step = self.pipeline.transfer(name)
        self.ran.add(name)
        self.present.update(step.adds)
        for opcode in step.creates.keys() & self.lowered.keys():
            self.lowered[opcode] += (step.creates[opcode],)
        for opcode in step.deletes.keys() & self.present.keys():
            del self.present[opcode]
            self.removed[opcode] = step.deletes[opcode]
        self.lowered |= dict.fromkeys(step.lowers, ())
        self.doubtful |= step.may_delete & self.present.keys()
        for state in step.invalidates.keys() & self.decided.keys():
            self.decided[state] += (step.invalidates[state],)
        self.removed |= {state: act for state, act in step.removes.items() if state in self.decided}
        self.decided |= dict.fromkeys(step.decides, ())
        for state in self.removed.keys() & step.decides:
            del self.removed[state]
        deletion = does.writes.get(ordering.DELETED) or does.rebuilds
        if self.outlined and not does.works_on_leaves:
            if deletion and not self.orphaned:
                self.orphaned = PassLine(name, deletion)
            self.stranded += tuple(step.creates.values())[:1]
        if does.outlines:
            self.outlined = self.outlined or PassLine(name, does.writes[ordering.OWNER])

    def check(self, run: Occurrence, does: Footprint) -> Iterator[Fault]:
        for need in does.requirements:
            if not need.under or all(map(self._may_hold, need.under)):
                if need.kind == "set":
                    yield from self._check_state(run, need)
                elif need.kind == "value":
                    yield from self._check_value(run, need)
                elif need.kind == "accepts":
                    yield from self._check_accepted(run, need)
                elif need.kind == "rejects":
                    yield from self._check_rejected(run, need)
                else:
                    yield from self._check_expected(run, need)
        for read in self.pipeline.transfer(run.name).unchecked_reads:
            provider = self.pipeline.providers[read.state]
            if read.state not in self.decided:
                yield Fault("unset", run, read, read.state, provider, certain=False)
            elif remover := self.removed.get(read.state):
                yield Fault("removed", run, read, read.state, provider, remover)
        if does.works_on_leaves:
            yield from self._check_leaves(run, does)

    def _check_leaves(self, run: Occurrence, does: Footprint) -> Iterator[Fault]:
        """Once the leaf functions are made, a change to the whole graph does not reach them."""
        for state in ordering.LINKS if self.orphaned else ():
            if read := does.reads.get(state):
                yield Fault("orphaned", run, read, ordering.OWNER, self.outlined, self.orphaned)
        read = does.reads[ordering.LEAVES]
        for adder in self.stranded:
            yield Fault("stranded", run, read, ordering.LEAVES, self.outlined, adder, certain=False)

    def _may_hold(self, opcodes: frozenset[str]) -> bool:
        return any(each in self.present and each not in self.lowered for each in opcodes)

    def _check_state(self, run: Occurrence, need: Requirement) -> Iterator[Fault]:
        provider = self.pipeline.providers.get(need.state)
        if provider is None or provider.name == run.name:
            return
        if need.state not in self.decided:
            # An attribute that a pass puts on the operations it makes is missed only with those.
            made = self.pipeline.transfer(provider.name).adds.keys()
            is_attribute = self.pipeline.uses[need.state].state.kind == "attribute"
            if not (is_attribute and need.under and made >= need.under[-1]):
                yield Fault("unset", run, need.site, need.state, provider)
        else:
            for act in self.decided[need.state]:
                cause: FaultKind = "stale" if isinstance(act.site, Rewrite) else "rebuilt"
                yield Fault(cause, run, need.site, need.state, provider, act)

    def _check_value(self, run: Occurrence, need: Requirement) -> Iterator[Fault]:
        """Where one pass alone writes an accepted constant into a state that exists already."""
        use = self.pipeline.uses.get(need.state)
        writers = use.rewriters if use and not use.main else {}
        acts = [
            PassLine(p, a) for p, a in writers.items() if a.values and need.values >= set(a.values)
        ]
        if len(acts) == 1 and acts[0].name not in (run.name, *self.ran):
            yield Fault("unset", run, need.site, need.state, acts[0])

    def _check_accepted(self, run: Occurrence, need: Requirement) -> Iterator[Fault]:
        wanted = self.pipeline.lowerings_to(need.values)
        for old, act in wanted:
            if old in self.present and old not in need.values and act.name != run.name:
                if old not in self.lowered:
                    yield Fault("unlowered", run, need.site, old, act)
                for again in self.lowered.get(old, ()):
                    yield Fault("revived", run, need.site, old, act, again)
        for old, act in () if wanted else self.pipeline.lowerings:
            if old in need.values and act.name in self.ran:
                yield Fault("refused", run, need.site, act.state, culprit=act)
                return

    def _check_rejected(self, run: Occurrence, need: Requirement) -> Iterator[Fault]:
        for opcode in () if need.under else sorted(need.values, key=self.pipeline.rarity):
            if maker := self.present.get(opcode):
                is_there = opcode not in self.doubtful
                yield Fault("refused", run, need.site, opcode, culprit=maker, certain=is_there)
                return

    def _check_expected(self, run: Occurrence, need: Requirement) -> Iterator[Fault]:
        for opcode in (
            sorted(need.values, key=self.pipeline.rarity)
            if need.values.isdisjoint(self.present)
            else ()
        ):
            provider = self.pipeline.providers.get(opcode)
            if provider and provider.name != run.name:
                remover = self.removed.get(opcode)
                cause: FaultKind = "removed" if remover else "unset"
                yield Fault(cause, run, need.site, opcode, provider, remover)
                return
