"""Running a schedule on an abstract graph, to see whose requirement is not met.

The graph holds which opcodes may be present, which states are decided, and which of those are
stale because a later pass added operations that lack them.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from passflow.graph.behaviour import Behaviour, Requirement, behaviour, is_update
from passflow.graph.memo import per_model
from passflow.graph.order import arch_groups
from passflow.graph.schedule import Occurrence, Schedule
from passflow.graph.states import front_end_passes, state_uses
from passflow.knowledge import ordering
from passflow.model import Access, Model, Place
from passflow.model.flow import Refusal, Rewrite

Cause = Literal[
    "unset", "stale", "rebuilt", "removed", "unlowered", "revived", "refused", "orphaned"
]


class Act(NamedTuple):
    """A line of a pass."""

    name: str
    site: Access | Rewrite


class Fault(NamedTuple):
    """A requirement of `run` that the graph does not meet.

    unset: `provider` has not set the state, or made the opcode. stale, rebuilt: it has, but then
    `culprit` added operations without it, or built the graph anew. removed: `culprit` took it away.
    unlowered: `provider` has not converted the opcode that is refused. revived: it has, but
    `culprit` made more of them. refused: `culprit` made an opcode that is refused.
    orphaned: `culprit` erased operations which `provider` had given to the leaf functions.
    """

    cause: Cause
    run: Occurrence
    site: Refusal | Access
    state: str
    provider: Act | None = None
    culprit: Act | None = None
    certain: bool = True
    """False if a pass in between may have mended it, or the reader may cope."""

    @property
    def key(self) -> tuple[object, ...]:
        """What makes it the same fault in another order."""
        acts = (act and act.name for act in (self.provider, self.culprit))
        return self.cause, self.run, *acts, self.state

    @property
    def is_partial(self) -> bool:
        return self.cause in ("stale", "revived")

    @property
    def is_in_check(self) -> bool:
        return isinstance(self.site, Refusal) and bool(self.site.check)

    @property
    def line(self) -> tuple[str, Place]:
        return self.run.name, self.site.source


class Pipeline:
    """The passes of one tree on one architecture, ready to be walked in any order."""

    def __init__(self, model: Model, arch: str) -> None:
        self.model, self.arch = model, arch
        self.uses = state_uses(model, arch)
        self.early = front_end_passes(model)
        self._behaviours: dict[str, Behaviour] = {}
        self.providers = {
            state: Act(use.main, use.originators[use.main])
            for state, use in self.uses.items()
            if use.main and use.by_default(use.main, use.originators[use.main])
        }
        self.provided: dict[str, list[str]] = {}
        for state, act in self.providers.items():
            if self.uses[state].state.kind != "opcode":
                self.provided.setdefault(act.name, []).append(state)
        self.initial = [s.name for s in model.states.values() if s.kind == "opcode" and s.front_end]
        self.lowerings = [
            (old, Act(name, rewrite))
            for name in dict.fromkeys(act.name for act in self.providers.values())
            for rewrite in self.behaviour(name).rewrites
            if (provider := self.providers.get(rewrite.opcode)) and provider.name == name
            for old in rewrite.replaces
        ]
        """Each conversion that brings a new kind of operation into the graph, by its old opcode."""
        self.lowerings.sort(key=lambda each: self.obscurity(each[0]))

    def obscurity(self, opcode: str) -> tuple[int, str]:
        """Of several opcodes, a message names the one that most passes know."""
        use = self.uses.get(opcode)
        return -len(use.readers | use.writers) if use else 0, opcode

    def behaviour(self, name: str) -> Behaviour:
        if name not in self._behaviours:
            self._behaviours[name] = behaviour(self.model, name, self.arch)
        return self._behaviours[name]

    def demands(self, name: str) -> set[str]:
        """The states and opcodes without which the pass would refuse or crash."""
        found: set[str] = set()
        for need in self.behaviour(name).requirements:
            makers = {self.providers[each].name for each in need.values & self.providers.keys()}
            if need.kind == "accepts":
                lowered = (_opcode(act) for old, act in self.lowerings if old not in need.values)
                found |= need.values.intersection(lowered)
            elif need.kind == "expects" and len(makers) == 1:
                found |= need.values if need.values.isdisjoint(self.initial) else set()
            elif need.kind == "set":
                found.add(need.state)
        return found

    def faults(self, order: Schedule) -> list[Fault]:
        """In the order in which a compile would meet them."""
        graph = _Graph(self)
        found: list[Fault] = []
        for run in order:
            if run.name not in self.early:
                does = self.behaviour(run.name)
                # What is wrong in every kernel comes before what only added operations show.
                found += sorted(graph.check(run, does), key=lambda fault: fault.is_partial)
                graph.apply(run.name, does)
        return found


@per_model
def pipeline(model: Model, arch: str) -> Pipeline:
    return Pipeline(model, arch)


def arch_classes(model: Model, arch: str | None = None) -> list[tuple[str, ...]]:
    """The chosen architectures, grouped by the passes and the code in them that they run."""
    splits = {access.when.off_on for p in model.passes.values() for access in p.accesses}
    splits |= {rewrite.when.off_on for p in model.passes.values() for rewrite in p.rewrites}
    splits |= {refusal.when.off_on for p in model.passes.values() for refusal in p.refusals}
    classes: dict[object, list[str]] = {}
    for group in arch_groups(model, arch):
        for name in group:
            classes.setdefault((group, *(name in split for split in splits)), []).append(name)
    return list(map(tuple, classes.values()))


class _Graph:
    def __init__(self, pipeline: Pipeline) -> None:
        self.pipeline = pipeline
        self.ran: set[str] = set()
        self.present: dict[str, Act | None] = dict.fromkeys(pipeline.initial)
        """Each opcode that may be there, with the first pass to make it."""
        self.doubtful: set[str] = set()
        """Opcodes that a pass has looked for and may have deleted."""
        self.lowered: dict[str, list[Act]] = {}
        """Opcodes that were converted, with the passes that have made more of them since."""
        self.decided: dict[str, list[Act]] = {}
        """States that are set, with the passes that have since added operations without them."""
        self.removed: dict[str, Act] = {}
        self.outlined: Act | None = None
        self.orphaned: Act | None = None

    def apply(self, name: str, does: Behaviour) -> None:
        self.ran.add(name)
        self._apply_rewrites(name, does)
        for state, write in does.writes.items():
            is_fresh = write.effect == "originate" and not is_update(write, does.reads.get(state))
            if write.overwrites and is_fresh:
                self.decided[state] = []
            if state in self.decided and write.effect == "remove" and not write.opcodes:
                self.removed[state] = Act(name, write)
        for state in self.pipeline.provided.get(name, ()):
            self.decided[state] = []
            self.removed.pop(state, None)
        deletion = does.writes.get(ordering.DELETED)
        if self.outlined and deletion and ordering.LEAVES not in does.reads:
            self.orphaned = self.orphaned or Act(name, deletion)
        if ordering.OWNER in does.writes and ordering.LEAVES in does.writes:
            self.outlined = self.outlined or Act(name, does.writes[ordering.OWNER])

    def _apply_rewrites(self, name: str, does: Behaviour) -> None:
        creation = None
        for rewrite in does.rewrites:
            opcode = rewrite.opcode
            if rewrite.action == "deletes":
                if is_total(rewrite) and opcode in self.present:
                    del self.present[opcode]
                    self.removed[opcode] = Act(name, rewrite)
            elif not (rewrite.copied and opcode not in self.present):
                act = Act(name, rewrite)
                self.present.setdefault(opcode, act)
                if rewrite.action == "creates":
                    creation = creation or act
                    if opcode in self.lowered:
                        self.lowered[opcode].append(act)
        self.lowered |= {old: [] for old, act in self.pipeline.lowerings if act.name == name}
        if (deletion := does.writes.get(ordering.DELETED)) and not deletion.opcodes:
            self.doubtful |= does.reads.keys() & self.present.keys()
        emptied = does.writes.get(ordering.OPERATIONS)
        if creation and emptied and emptied.effect == "remove":
            for spoilers in self.decided.values():
                spoilers.append(Act(name, emptied))
        elif creation:
            for state, spoilers in self.decided.items():
                if state not in does.fills and _adds_nodes(does, state.partition("::")[0]):
                    spoilers.append(creation)

    def check(self, run: Occurrence, does: Behaviour) -> Iterator[Fault]:
        for need in does.requirements:
            if all(self._may_hold(opcodes) for opcodes in need.under):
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
        for state, read in does.reads.items():
            if read.effect == "use" and not read.guarded and state in self.pipeline.providers:
                yield from self._check_read(run, read)
        if self.orphaned and ordering.LEAVES in does.reads:
            for state in filter(does.reads.__contains__, ordering.LINKS):
                read = does.reads[state]
                yield Fault("orphaned", run, read, ordering.OWNER, self.outlined, self.orphaned)

    def _may_hold(self, opcodes: frozenset[str]) -> bool:
        return any(each in self.present and each not in self.lowered for each in opcodes)

    def _check_read(self, run: Occurrence, read: Access) -> Iterator[Fault]:
        provider = self.pipeline.providers[read.state]
        if provider.name == run.name:
            return
        if read.state not in self.decided:
            yield Fault("unset", run, read, read.state, provider, certain=False)
        elif remover := self.removed.get(read.state):
            yield Fault("removed", run, read, read.state, provider, remover)

    def _check_state(self, run: Occurrence, need: Requirement) -> Iterator[Fault]:
        provider = self.pipeline.providers.get(need.state)
        if provider is None or provider.name == run.name:
            return
        if need.state not in self.decided:
            yield Fault("unset", run, need.site, need.state, provider)
        elif need.state.partition("::")[0] in ordering.NODES:
            for act in self.decided[need.state]:
                cause: Cause = "stale" if isinstance(act.site, Rewrite) else "rebuilt"
                yield Fault(cause, run, need.site, need.state, provider, act)

    def _check_value(self, run: Occurrence, need: Requirement) -> Iterator[Fault]:
        """Where one pass alone writes an accepted constant into a state that exists already."""
        use = self.pipeline.uses.get(need.state)
        writers = use.rewriters if use and not use.main else {}
        acts = [Act(p, a) for p, a in writers.items() if a.values and need.values >= set(a.values)]
        if len(acts) == 1 and acts[0].name not in (run.name, *self.ran):
            yield Fault("unset", run, need.site, need.state, acts[0])

    def _check_accepted(self, run: Occurrence, need: Requirement) -> Iterator[Fault]:
        lowerings = [(old, act, _opcode(act)) for old, act in self.pipeline.lowerings]
        wanted = [(old, act) for old, act, new in lowerings if new in need.values]
        for old, act in wanted:
            if old in self.present and old not in need.values and act.name != run.name:
                if old not in self.lowered:
                    yield Fault("unlowered", run, need.site, old, act)
                for again in self.lowered.get(old, ()):
                    yield Fault("revived", run, need.site, old, act, again)
        for old, act, new in () if wanted else lowerings:
            if old in need.values and act.name in self.ran:
                yield Fault("refused", run, need.site, new, culprit=act)
                return

    def _check_rejected(self, run: Occurrence, need: Requirement) -> Iterator[Fault]:
        for opcode in () if need.under else sorted(need.values, key=self.pipeline.obscurity):
            if maker := self.present.get(opcode):
                is_there = opcode not in self.doubtful
                yield Fault("refused", run, need.site, opcode, culprit=maker, certain=is_there)
                return

    def _check_expected(self, run: Occurrence, need: Requirement) -> Iterator[Fault]:
        for opcode in (
            sorted(need.values, key=self.pipeline.obscurity)
            if need.values.isdisjoint(self.present)
            else ()
        ):
            provider = self.pipeline.providers.get(opcode)
            if provider and provider.name != run.name:
                remover = self.removed.get(opcode)
                cause: Cause = "removed" if remover else "unset"
                yield Fault(cause, run, need.site, opcode, provider, remover)
                return


def _adds_nodes(does: Behaviour, kind: str) -> bool:
    """Whether a pass that creates operations adds nodes of this class to the graph as a whole."""
    if kind == ordering.OPERATION:
        return ordering.LEAVES not in does.reads
    # A new tensor has to be wired in. Without that, the operation hangs on tensors that exist.
    operands = (does.writes.get(state) for state in ordering.OPERANDS)
    return any(write and write.effect != "remove" for write in operands)


def _opcode(act: Act) -> str:
    return act.site.opcode if isinstance(act.site, Rewrite) else act.site.state


def is_total(rewrite: Rewrite) -> bool:
    """Whether it takes every operation of its kind."""
    return not rewrite.when.more and all(term.kind == "opcode" for term in rewrite.when.terms)
