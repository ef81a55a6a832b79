"""The parts of a report. Each says which kind of evidence it is."""

from typing import Literal

from passflow.graph.flows import Strength
from passflow.model import (
    Access,
    Call,
    Fact,
    Finding,
    Message,
    Option,
    Place,
    Purpose,
    Stage,
    StageStop,
    State,
    Text,
    Unresolved,
)
from passflow.model.prose import Disagreement, Statement
from passflow.reference.results import Experiment, NotModelled, Outcome, PassEffect, Run
from passflow.report.ranked import Ranked as Ranked
from passflow.runs.facts import Difference, DumpChange, Failure, PassTime


class Position(Fact, frozen=True):
    """Declared: where a pass runs on architectures that give it the same index."""

    strategy: str
    arches: tuple[str, ...]
    index: int
    dump_folder: str
    source: Place
    disabled: bool = False
    condition: str = ""
    identifier: str = ""
    """What logs and configuration call the entry."""


class PassAccess(Fact, frozen=True):
    """Inferred: what the pass `name` does to a state."""

    name: str
    access: Access
    only: tuple[str, ...] = ()
    """The architectures that run a producer, if its consumer runs on others too."""


class StateFlow(Fact, frozen=True):
    """Inferred: related states that one pass writes, and the later passes that read them."""

    states: tuple[str, ...]
    producer: PassAccess
    """Its write of the first state; `consumers` hold their reads of that state."""
    consumers: tuple[PassAccess, ...]
    """Empty where no later pass reads it. Code generation or the runtime still may."""
    first: bool
    """The producer is the pass that brings the state into being."""
    common: bool = False
    """Most passes write this state, so its readers are not traced to this producer."""


class FanOut(Fact, frozen=True):
    """Inferred: one state, its producer, and the best of its readers."""

    state: str
    producer: PassAccess
    consumers: Ranked[PassAccess]


class PassDependency(Fact, frozen=True):
    """Inferred: all that one pass hands to another. The places are those of the first state."""

    producer: str
    consumer: str
    strength: Strength
    states: tuple[str, ...]
    write: Place
    read: Place
    declared: bool
    """The declared rules demand this order too, directly or through other passes."""


class DependencyRule(Fact, frozen=True):
    """Declared: the prerequisites or the sequence of the pass `owner`."""

    kind: Literal["prerequisite", "sequence"]
    owner: str
    passes: tuple[str, ...]
    source: Place
    broken: bool


class DefUse(Fact, frozen=True):
    """Inferred: a state from its initial value to its last reader, in the order of the compile."""

    state: State
    main: str | None
    writers: Ranked[PassAccess]
    readers: Ranked[PassAccess]


class Note(Fact, frozen=True):
    """Not inferred: the words are passflow's. The place and the options are the tree's."""

    text: Text
    source: Place
    options: tuple[Option, ...]
    related: tuple[Place, ...] = ()


class OptionUse(Fact, frozen=True):
    """An option (declared) and the passes that read it (inferred)."""

    option: Option
    readers: tuple[PassAccess, ...]
    note: Note | None = None
    """Takes the place of the schema's description."""


class Check(Fact, frozen=True):
    call: Call
    switch: str
    """The configuration key that turns it on; empty for a check that needs none."""
    enabled: bool


class Embedded(Fact, frozen=True):
    """Inferred: `host` runs the work of `guest` itself."""

    host: str
    guest: str
    call: Call


class Profile(Fact, frozen=True):
    """One pass. With declared facts only, all from `purposes` on is empty."""

    name: str
    registered: bool
    stage: Stage | None
    source: Place
    arches: tuple[str, ...]
    """Empty means all."""
    arches_source: Place | None
    positions: tuple[Position, ...]
    absent_on: tuple[str, ...]
    """The chosen architectures on which no strategy runs it."""
    rules: tuple[DependencyRule, ...]
    """Its own rules, then those of other passes that name it."""
    purposes: tuple[Purpose, ...]
    """The tree's best in each language, then passflow's own, which has no source."""
    entry_point: Place | None
    steps: Ranked[Call]
    checks: tuple[Check, ...]
    options: Ranked[OptionUse]
    inputs: Ranked[StateFlow]
    outputs: Ranked[StateFlow]
    rewrites: Ranked[Access]
    """Its writes to state that most passes write, such as shapes and operands."""
    looks_for: Ranked[Access]
    """The opcodes that it tests for."""
    deletes: Access | None
    """Where it marks operations as deleted."""
    after: Ranked[PassDependency]
    before: Ranked[PassDependency]
    embedded: tuple[Embedded, ...]
    calls: int
    unresolved: Ranked[Unresolved]


class Member(Fact, frozen=True):
    """A pass of a report, and why it is there."""

    name: str
    role: Literal["core", "context"]
    why: Message
    why_source: Place | None
    profile: Profile


class FlowNode(Fact, frozen=True):
    """Declared: a box of the flow diagram."""

    name: str
    stage: Stage | None
    core: bool
    gap: int = 0
    """How many passes that are not shown run between the step before and this one."""
    only: tuple[str, ...] = ()
    """The architectures that run it, if not all do."""
    disabled: bool = False
    strategy: str = ""
    gap_varies: bool = False
    """Some architecture leaves out a pass of the gap."""


class Quote(Fact, frozen=True):
    name: str
    statement: Statement


class Stop(Fact, frozen=True):
    """Declared: a `compile_stage`, and the core passes that it does not reach."""

    stop: StageStop
    unreached: tuple[str, ...]


class Caveats(Fact, frozen=True):
    violations: tuple[Finding, ...]
    """Broken rules that name a pass of the report."""
    other_violations: int
    disagreements: Ranked[Disagreement]
    embedded: tuple[Embedded, ...]
    unread: Ranked[StateFlow]
    """What core passes write and no later pass reads."""
    unresolved_entries: tuple[Unresolved, ...]
    unresolved_calls: Ranked[Unresolved]
    calls: int


class ModelCheck(Fact, frozen=True):
    """Executed on the reference pipeline, a model on the host."""

    notice: Message | Text
    outcome: Outcome
    kernels: tuple[str, ...]
    trouble: Run | None
    counts: dict[str, int]
    """How many experiments had each outcome."""
    confirmed: int
    """In how many the harm came from the dependency that was broken."""
    experiments: Ranked[Experiment]
    effects: dict[str, PassEffect]
    not_modelled: tuple[NotModelled, ...]


class PassRun(Fact, frozen=True):
    """Executed: what one pass did in a real compile."""

    status: Literal["ran", "skipped", "failed", "absent"]
    time: PassTime | None
    changes: Ranked[DumpChange] | None
    """None where the run has no dumps of it."""


class Observed(Fact, frozen=True):
    """Executed: a real compile. Its `record` places lie in the run, not in the tree."""

    agrees: bool
    summary: Message
    arches: tuple[str, ...]
    difference: Difference | None
    failures: tuple[Failure, ...]
    notes: tuple[Message, ...]
    passes: dict[str, PassRun]


class Origin(Fact, frozen=True):
    """The tree that was read."""

    sample: bool = False
    revision: str | None = None
    head: str | None = None
    """For files on disk, the commit that is checked out; they may differ from it."""
